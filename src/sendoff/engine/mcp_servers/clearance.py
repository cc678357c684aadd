"""Whether a server may be started and read its variables, and what those variables hold.

Trust is in the whole entry: what runs, where, and which variables go with it. It is kept for the folder of
the entry's file, so it holds in each workspace below that folder, and without one.
"""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sendoff.engine.binding import bind_saved_secrets
from sendoff.engine.mcp_servers.literals import Credential, without_literals
from sendoff.engine.session import Session
from sendoff.engine.surroundings import ENV_PREFIX
from sendoff.model import exact_json
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.mcp.expansion import expand
from sendoff.model.origins import origin_of
from sendoff.model.templates import has_placeholder
from sendoff.safety import trust
from sendoff.safety.grants import Grants
from sendoff.safety.secrets import Secret, SecretStore, Source, key_for
from sendoff.workspace.mcp_files import KnownServer


def fingerprint(known: KnownServer) -> str:
    entry = known.server.model_dump(mode="json", exclude={"type", "protocol_version"}, exclude_defaults=True)
    return trust.fingerprint(exact_json.dumps([known.name, entry]))


def kept_values(session: Session, folder: Path) -> SecretStore:
    """Credentials that were typed in. They go by the folder, since a clone chooses its own workspace id."""
    return SecretStore(session.keychain, f"mcp {folder}")


@dataclass(frozen=True)
class Clearance:
    session: Session
    known: KnownServer
    trusts_all: bool = False
    """As with --trust-scripts."""

    @property
    def is_trusted(self) -> bool:
        return self.trusts_all or fingerprint(self.known) in self._grants.read().servers

    @property
    def awaits_trust(self) -> bool:
        """An address needs none, unless it would be sent a variable that is not allowed otherwise."""
        return not self.is_trusted and bool(self.known.server.command or self._unallowed())

    def set_trusted(self, is_trusted: bool) -> None:
        own = {fingerprint(self.known)}
        self._grants.edit(
            lambda it: it.replace(servers=sorted({*it.servers, *own} if is_trusted else {*it.servers} - own))
        )
        if is_trusted and has_placeholder(self.known.server.url):
            names = [ENV_PREFIX + name for name in self.known.server.variables]
            bind_saved_secrets(self.session, names, owner=None, only_where_used=True)

    def missing(self) -> list[str]:
        values = self._values()
        lacking = (it.name for it in self.known.server.references if it.default is None)
        return [name for name in dict.fromkeys(lacking) if name not in values]

    def secrets(self) -> dict[str, Secret]:
        """The variables that have a value, by name. Raises unless the server may be used."""
        self._insist_on_trust()
        if missing := self.missing():
            said = "a variable that is" if len(missing) == 1 else "variables that are"
            message = f'The MCP server "{self.known.name}" needs {said} not set: {", ".join(missing)}.'
            hint = "Set each where Sendoff starts, or give it a default in mcp.json, as in ${NAME:-default}."
            raise UsageError("unresolved_variable", message, hint)

        values = self._values()
        approved = self._approved_origins({name: value for name, (value, _) in values.items()})
        self._teach_redactor((name, value) for name, (value, _) in values.items())
        return {
            name: Secret(
                ENV_PREFIX + name, value, source, None, key_for(ENV_PREFIX + name), bound_to=approved
            )
            for name, (value, source) in values.items()
        }

    @property
    def _grants(self) -> Grants:
        return Grants(self.session.home, self.known.file.folder)

    def _unallowed(self) -> list[str]:
        allowed = self.session.grants.read().environment_variables
        return [name for name in self.known.server.variables if name not in allowed]

    def _values(self) -> dict[str, tuple[str, Source]]:
        """An empty one counts as unset: that is what CI systems pass for a secret that does not exist."""
        kept = kept_values(self.session, self.known.file.folder)
        values: dict[str, tuple[str, Source]] = {}
        for name in self.known.server.variables:
            if value := os.environ.get(name):
                values[name] = value, "variable"
            elif value := kept.saved(name, None):
                values[name] = value, "keyring"
        return values

    def _approved_origins(self, values: dict[str, str]) -> tuple[str, ...]:
        """Whoever trusted the entry saw its origin. One that a {{variable}} makes can change, and is none."""
        origin = origin_of(expand(self.known.server.url, values))
        return (origin,) if origin and self.is_trusted else ()

    def _teach_redactor(self, values: Iterable[tuple[str, str]]) -> None:
        redactor = self.session.redactor

        def learn(typed: Credential) -> str:
            redactor.learn(typed.value, slot=("mcp", self.known.name, typed.field))
            return typed.value

        without_literals(self.known.server, redactor, learn)
        for name, value in values:
            redactor.learn(value, slot=ENV_PREFIX + name)

    def _insist_on_trust(self) -> None:
        if not self.awaits_trust:
            return
        name = self.known.name
        if self.known.server.command:
            message = f'The command of the MCP server "{name}" is not trusted, so it was not started.'
        else:
            message = f'The MCP server "{name}" is not trusted with {", ".join(self._unallowed())}.'
        command = shlex.join(["sendoff", "mcp", "trust", name])
        hint = f"Only a person can trust it: in the app, with `{command}`, or once with --trust-scripts."
        raise RefusedError("untrusted_server", message, hint)
