"""What a request inherits from around it: variables, settings, headers and auth."""

import os
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import reduce
from typing import Literal, Self

from sendoff.engine.current_values import CurrentValue, place_and_name, placed
from sendoff.engine.options import LOOP_NAMES, Row, SendOptions
from sendoff.engine.session import Session
from sendoff.engine.variables import Found, Renderer, Scope, Scopes, Unavailable, Value, Verbatim
from sendoff.model.bodies import METHODS_WITHOUT_BODY
from sendoff.model.documents import Environment, Request
from sendoff.model.entries import Entry, values_of
from sendoff.model.errors import StorageError
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import VAULT_PREFIX
from sendoff.model.tree import Step
from sendoff.safety.secrets import Secret, from_variables, key_for, variables_for

ENV_PREFIX = "$env."
CURRENT_SCOPE = "current values"

Store = Literal[
    "local", "environment", "collection", "globals", "data", "vault", "extracted", "folder", "request"
]
"""Where a script, or `extract`, reads or sets a variable."""

Values = dict[str, Value]
Witness = Callable[[str, CurrentValue | None], None]
"""Hears of each variable that is set or taken away."""


class Surroundings:
    """A workspace as seen from one environment, read once for a send or a whole run."""

    def __init__(self, session: Session, environment: Environment | None) -> None:
        self.environment = environment
        self.environments = session.workspace.environments.usable()
        self.manifest = session.workspace.manifest()
        self._session = session
        self._allowed_variables = session.grants.read().environment_variables

        self._global: Values = dict(values_of(session.home.settings.variables))
        self._workspace = self._values(self.manifest.variables, self.manifest.secrets, None)
        self._collections: dict[str, Values] = {}
        self._environment = (
            self._values(environment.variables, environment.secrets, environment) if environment else {}
        )
        self._current: Values = {}
        self._extracted: Values = {}
        self._runtime: Values = {}

        self._inputs: Values = {}
        self._witness: Witness | None = None
        self._lane = 0

        self._changes: dict[str, CurrentValue | None] = {}
        self._left_by_scripts: defaultdict[str, Values] = defaultdict(dict)
        for key, value in session.current_values.read(environment).items():
            place, name = place_and_name(key)
            (self._left_by_scripts[place] if place else self._current)[name] = value
            self._protect(key, value)
        self._workspace |= self._left_by_scripts["globals"]

    def lay_over(self, options: SendOptions) -> None:
        self._global.update(options.globals)
        self._current.update(options.environment_values)
        self._runtime.update(options.variables)

    def apart(self, inputs: Mapping[str, Value], hiding: Iterable[str], witness: Witness, lane: int) -> Self:
        """A copy for one pass through a test file. What it extracts ends with it.

        It does not see what earlier sends left under the names in `hiding`. No two passes that are going on
        at once may have one `lane`, or the redactor would forget the first one's tokens.
        """
        other = copy(self)
        other._global, other._workspace = dict(self._global), dict(self._workspace)
        other._environment, other._current = dict(self._environment), dict(self._current)
        other._collections, other._extracted, other._runtime = {}, {}, {}
        other._inputs, other._witness, other._lane = dict(inputs), witness, lane
        for name in hiding:
            other._current.pop(name, None)
        return other

    def copied_for(self, session: Session) -> Self:
        """A copy for one user of a load test, who has a session of their own and shares no change."""
        other = copy(self)
        other._session, other._changes, other._collections = session, {}, {}
        other._global, other._workspace = dict(self._global), dict(self._workspace)
        other._environment, other._current = dict(self._environment), dict(self._current)
        other._extracted, other._runtime = dict(self._extracted), dict(self._runtime)
        return other

    def scopes(self, step: Step | None = None, row: Row | None = None) -> Scopes:
        environment = (
            f'environment "{self.environment.name}"' if self.environment else "environment (none chosen)"
        )
        folders = step.ancestors[1:] if step else ()
        nearby = [
            *(Scope("folder", values_of(folder.variables)) for folder in folders),
            *([Scope("request", values_of(step.request.vars))] if step else []),
        ]
        # Values left by earlier sends rank below a data row, and below all that a test file says itself.
        current = Scope(CURRENT_SCOPE, self._current)
        layers = [
            Scope("global", self._global),
            Scope("workspace", self._workspace),
            *([Scope("collection", self._collection(step))] if step and step.ancestors else []),
            Scope(environment, self._environment),
            *([current, *nearby] if self._witness else [*nearby, current]),
            *([Scope("data row", _verbatim(row))] if row else []),
            *([Scope("inputs", self._inputs)] if self._inputs else []),
            Scope("runtime", self._extracted),
            Scope("runtime", self._runtime),
        ]
        return Scopes(layers, self._outside)

    def scopes_of(self, store: Store, step: Step, row: Row | None = None) -> Scopes:
        """What one of a script's stores holds. A secret of the whole workspace can be read through any."""
        if store in ("local", "vault"):
            return self.scopes(step, row)
        if store == "data":
            cells = {name: it for name, it in (row or {}).items() if name.partition(".")[0] not in LOOP_NAMES}
            return Scopes([Scope("data row", _verbatim(cells))])
        return Scopes([Scope(store, values) for values in self._layers_of(store, step)], self._shared_secret)

    def renderer(
        self, step: Step | None = None, row: Row | None = None, *, lenient: bool = False
    ) -> Renderer:
        return Renderer(self.scopes(step, row), self._session.redactor, self._session.limits, lenient=lenient)

    def inherit(self, step: Step) -> Request:
        """The request with the auth, headers and settings of its folders, collection and workspace."""
        request = step.request
        layers = (item.settings for item in step.lineage)
        settings = reduce(HttpSettings.overlaid_with, layers, self.manifest.settings)
        if settings.prune_body and request.method in METHODS_WITHOUT_BODY:
            request = request.replace(body=None, json_body=None)
        return request.replace(auth=step.auth, headers=step.headers, settings=settings)

    def assign(self, store: Store, step: Step, name: str, value: CurrentValue | None) -> None:
        """Set a variable, or with None take it away. Only `local` ones end with the send or the run."""
        layers = self._layers_of(store, step)
        for values in layers if value is None else layers[-1:]:
            values.pop(name, None)
        if store == "environment":
            self._extracted.pop(name, None)
        if store == "extracted":
            self._current.pop(name, None)

        key = placed(_place_of(store, step), name)
        if value is not None and layers:
            (self._current if store in ("environment", "vault") else layers[-1])[name] = value
            self._protect(f"{store} {key}" if store == "local" else key, value)
        if self._witness and layers:
            self._witness(name, value)
        if self._witness and store == "extracted":
            self._runtime.pop(name, None)
        elif store not in ("local", "data"):
            self._changes[key] = value

    def take_changes(self) -> dict[str, CurrentValue | None]:
        """What to write to the current values to bring them up to date."""
        changes = dict(self._changes)
        self._changes.clear()  # in place, since every copy made by `apart` adds to it
        return changes

    def is_secret_name(self, name: str) -> bool:
        declared = (*self.manifest.secrets, *(self.environment.secrets if self.environment else ()))
        return name in self._session.redactor.names or name in declared

    def _layers_of(self, store: Store, step: Step) -> list[Values]:
        match store:
            case "environment":
                return [self._environment, self._current, self._extracted]
            case "vault":
                return [self._current]
            case "collection":
                return [self._collection(step)]
            case "globals":
                return [self._global, self._workspace]
            case "extracted":
                return [self._current, self._extracted]
            case "folder":
                return [dict(values_of(folder.variables)) for folder in step.ancestors[1:]]
            case "request":
                return [dict(values_of(step.request.vars))]
            case "local":
                return [self._runtime]
            case _:
                return []

    def _collection(self, step: Step) -> Values:
        place = _place_of("collection", step)
        if place not in self._collections:
            written = values_of(step.ancestors[0].variables) if step.ancestors else {}
            self._collections[place] = {**written, **self._left_by_scripts[place]}
        return self._collections[place]

    def _shared_secret(self, name: str) -> Found | None:
        value = self._workspace.get(name)
        return Found("workspace", value) if isinstance(value, Secret) else self._outside(name)

    def _protect(self, name: str, value: CurrentValue) -> None:
        if isinstance(value, Secret):
            slot = ("issued", value.owner and value.owner.id, name, self._lane)
            self._session.redactor.learn(value.value, slot)

    def _values(
        self, variables: tuple[Entry, ...], secrets: tuple[str, ...], owner: Environment | None
    ) -> dict[str, Value]:
        values: dict[str, Value] = dict(values_of(variables))
        for name in secrets:
            secret = self._session.secrets.find(name, self.environment, owner)
            values[name] = secret or _unset(name, owner, self._session.keychain.failure)
        return values

    def _outside(self, name: str) -> Found | None:
        if name.startswith(VAULT_PREFIX):
            return self.scopes().find(name.removeprefix(VAULT_PREFIX))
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


def _verbatim(row: Row) -> Values:
    return {name: cell if isinstance(cell, Secret) else Verbatim(cell) for name, cell in row.items()}


def _place_of(store: Store, step: Step) -> str:
    if store == "collection":
        return f"collection {step.ancestors[0].id if step.ancestors else ''}"
    return "globals" if store == "globals" else ""


def _unset(name: str, owner: Environment | None, keyring_failure: StorageError | None) -> Unavailable:
    command = shlex.join(["sendoff", "secret", "set", name, "-e", owner.name if owner else ""])
    variable = variables_for(name, owner)[-1]
    otherwise = f"a person can run: {command}"
    if keyring_failure:
        otherwise = f"make a keyring available and run `{command}` if need be. {keyring_failure}"
    return Unavailable("is a secret that has no value here", f"Set {variable}, or {otherwise}")
