"""What a request inherits from around it: variables, settings, headers and auth."""

import os
import shlex
from collections.abc import Mapping
from functools import reduce

from sendoff.engine.current_values import CurrentValue
from sendoff.engine.session import Session
from sendoff.engine.variables import Found, Renderer, Scope, Scopes, Unavailable, Value, Verbatim
from sendoff.model.documents import Environment, Request
from sendoff.model.entries import Entry, values_of
from sendoff.model.errors import StorageError
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.safety.secrets import Secret, from_variables, key_for, variables_for

ENV_PREFIX = "$env."


class Surroundings:
    """A workspace as seen from one environment, read once for a send or a whole run."""

    def __init__(self, session: Session, environment: Environment | None) -> None:
        self.environment = environment
        self.environments = session.workspace.environments.usable()
        self.globals: dict[str, Value] = dict(values_of(session.home.settings.variables))
        self.current = session.current_values.read(environment)
        self.runtime: dict[str, Value] = {}

        self._session = session
        self.manifest = session.workspace.manifest()
        self._allowed_variables = session.grants.read().environment_variables
        self._workspace_values = self._values(self.manifest.variables, self.manifest.secrets, None)
        self._environment_values = (
            self._values(environment.variables, environment.secrets, environment) if environment else {}
        )
        for name, value in self.current.items():
            self._protect(name, value)

    def scopes(self, step: Step | None = None, row: Mapping[str, str] | None = None) -> Scopes:
        collection, *folders = step.ancestors if step and step.ancestors else (None,)
        environment = (
            f'environment "{self.environment.name}"' if self.environment else "environment (none chosen)"
        )
        layers = [
            Scope("global", self.globals),
            Scope("workspace", self._workspace_values),
            *([Scope("collection", values_of(collection.variables))] if collection else []),
            Scope(environment, self._environment_values),
            *(Scope("folder", values_of(folder.variables)) for folder in folders if folder),
            *([Scope("request", values_of(step.request.vars))] if step else []),
            # Values left by earlier sends rank below a data row; those of this very run rank above it.
            Scope("current values", self.current),
            *([Scope("data row", {name: Verbatim(text) for name, text in row.items()})] if row else []),
            Scope("runtime", self.runtime),
        ]
        return Scopes(layers, self._outside)

    def renderer(
        self, step: Step | None = None, row: Mapping[str, str] | None = None, *, lenient: bool = False
    ) -> Renderer:
        return Renderer(self.scopes(step, row), self._session.redactor, self._session.limits, lenient=lenient)

    def inherit(self, step: Step) -> Request:
        """The request with the auth, headers and settings of its folders, collection and workspace."""
        request = step.request
        auth = source.auth if (source := step.auth_source) else None

        headers = request.headers
        for folder in reversed(step.ancestors):
            nearer = {header.name.lower() for header in headers if header.enabled}
            headers = (*(header for header in folder.headers if header.name.lower() not in nearer), *headers)

        layers = (item.settings for item in step.lineage)
        settings = reduce(HttpSettings.overlaid_with, layers, self.manifest.settings)
        return request.replace(auth=auth, headers=headers, settings=settings)

    def set(self, name: str, value: CurrentValue | None) -> None:
        """Set a variable for the rest of this send or run. None takes away what earlier sends left."""
        self.current.pop(name, None)
        if value is None:
            self.runtime.pop(name, None)
        else:
            self.runtime[name] = value
            self._protect(name, value)

    def is_declared_secret(self, name: str) -> bool:
        return name in self.manifest.secrets or bool(self.environment and name in self.environment.secrets)

    def _protect(self, name: str, value: CurrentValue) -> None:
        if isinstance(value, Secret):
            self._session.redactor.learn(value.value, slot=("issued", value.owner and value.owner.id, name))

    def _values(
        self, variables: tuple[Entry, ...], secrets: tuple[str, ...], owner: Environment | None
    ) -> dict[str, Value]:
        values: dict[str, Value] = dict(values_of(variables))
        for name in secrets:
            secret = self._session.secrets.find(name, self.environment, owner)
            values[name] = secret or _unset(name, owner, self._session.keychain.failure)
        return values

    def _outside(self, name: str) -> Found | None:
        if name.startswith(ENV_PREFIX):
            return Found("process", self._process_variable(name))
        # A name that some environment declares belongs to that environment alone.
        if any(
            key_for(name) == key_for(declared) for other in self.environments for declared in other.secrets
        ):
            return None
        secret = from_variables(name, self.environment, owner=None)
        return Found("process", secret) if secret else None

    def _process_variable(self, name: str) -> Secret | Unavailable:
        variable = name.removeprefix(ENV_PREFIX)
        if variable not in self._allowed_variables:
            hint = f"A person can allow it with: sendoff allow env {shlex.quote(variable)}"
            return Unavailable("reads an environment variable that this workspace may not read", hint)
        if variable not in os.environ:
            return Unavailable(
                "reads an environment variable that is not set", f"Set {variable} and restart."
            )
        self._session.redactor.learn(os.environ[variable], slot=name)
        return Secret(name, os.environ[variable], "variable", None, key_for(name))


def _unset(name: str, owner: Environment | None, keyring_failure: StorageError | None) -> Unavailable:
    command = shlex.join(["sendoff", "secret", "set", name, "-e", owner.name if owner else ""])
    variable = variables_for(name, owner)[-1]
    otherwise = f"a person can run: {command}"
    if keyring_failure:
        otherwise = f"make a keyring available and run `{command}` if need be. {keyring_failure}"
    return Unavailable("is a secret that has no value here", f"Set {variable}, or {otherwise}")
