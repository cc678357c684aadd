"""Where a secret's value comes from: the process's environment first, then the keyring."""

import os
import re
from dataclasses import dataclass, field
from typing import Literal

from sendoff.model.documents import Environment
from sendoff.safety.keychain import Keychain

PREFIX = "SENDOFF_SECRET_"
MODEL_KEY_PREFIX = "SENDOFF_MODEL_KEY_"

Source = Literal["variable", "keyring", "issued"]


@dataclass(frozen=True)
class Secret:
    name: str
    value: str = field(repr=False)
    source: Source
    owner: Environment | None = field(compare=False)
    """The environment that declares it or that it was issued in. None for one of the whole workspace."""

    key: str
    """Its name in the list of origins. Two names that read one variable share one key."""

    variable: str = ""
    issuer: str = ""
    bound_to: tuple[str, ...] = ()
    """Origins that a person approved it for in some other way than by its list."""

    held_to: tuple["Secret", ...] = ()
    """The secrets that a script had read when it made this one. It may go only where all of them may."""


def key_for(name: str) -> str:
    return re.sub(r"[^A-Z0-9]", "_", name.upper())


def variables_for(name: str, environment: Environment | None) -> list[str]:
    """The environment variables that can supply a secret, strongest first."""
    specific = [f"{PREFIX}{key_for(environment.name)}_{key_for(name)}"] if environment else []
    return [*specific, PREFIX + key_for(name)]


def supplied_variables() -> dict[str, str]:
    # An empty one counts as unset: that is what CI systems pass for a secret that does not exist.
    return {name: value for name, value in os.environ.items() if name.startswith(PREFIX) and value}


def confidential_variables() -> dict[str, str]:
    """Those that supply a secret or a model's key. They are masked everywhere, and kept from children."""
    keys = {name: value for name, value in os.environ.items() if name.startswith(MODEL_KEY_PREFIX) and value}
    return supplied_variables() | keys


def from_variables(name: str, environment: Environment | None, owner: Environment | None) -> Secret | None:
    for variable in variables_for(name, environment):
        if value := os.environ.get(variable):
            key = key_for(name) if owner else variable.removeprefix(PREFIX)
            return Secret(name, value, "variable", owner, key, variable)
    return None


class SecretStore:
    def __init__(self, keychain: Keychain, workspace_id: str) -> None:
        self._keychain = keychain
        self._workspace_id = workspace_id

    def find(self, name: str, environment: Environment | None, owner: Environment | None) -> Secret | None:
        """The value of a declared secret while `environment` is in use."""
        if secret := from_variables(name, environment, owner):
            return secret
        value = self.saved(name, owner)
        return None if value is None else Secret(name, value, "keyring", owner, key_for(name))

    def saved(self, name: str, owner: Environment | None) -> str | None:
        """What the keyring has, whether or not a variable of the process wins over it."""
        return self._keychain.get(self._account(name, owner))

    def save(self, name: str, owner: Environment | None, value: str) -> None:
        self._keychain.set(self._account(name, owner), value)

    def delete(self, name: str, owner: Environment | None) -> None:
        self._keychain.delete(self._account(name, owner))

    def _account(self, name: str, owner: Environment | None) -> str:
        return f"{self._workspace_id}/{owner.id if owner else ''}/{name}"
