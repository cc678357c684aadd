"""One process's use of one workspace: what outlives a single call."""

import asyncio
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sendoff.engine.auth.tokens import TokenStore
from sendoff.engine.current_values import CurrentValues
from sendoff.engine.protocols.kept import Kept
from sendoff.model.documents import Environment
from sendoff.model.errors import SendoffError
from sendoff.model.runs import Run
from sendoff.safety.grants import FIRST_START, Grants
from sendoff.safety.keychain import Keychain
from sendoff.safety.paths import confine
from sendoff.safety.redaction import Redactor
from sendoff.safety.sealed import SealedShelf
from sendoff.safety.secrets import SecretStore, confidential_variables
from sendoff.workspace.home import Home
from sendoff.workspace.workspace import Workspace

if TYPE_CHECKING:
    from sendoff.engine.protocols.conversation import Conversation
    from sendoff.engine.protocols.http.transport import Transport
    from sendoff.workspace.mcp_files import McpFiles


class Session:
    def __init__(self, root: Path, home: Home, keychain: Keychain | None = None) -> None:
        self.home = home
        self.limits = home.settings.limits
        self.workspace = Workspace(root, self.limits)
        self.grants = Grants(home, self.workspace.root)
        self.keychain = keychain or Keychain(home.root)
        self.secrets = SecretStore(self.keychain, self.workspace.manifest().id or str(self.workspace.root))
        self.redactor = Redactor()
        self.runs: dict[str, asyncio.Task[Run]] = {}
        """The runs that are going on in this process, by id."""

        self.conversations: dict[str, Conversation] = {}
        """Those that a person has open in the window, by their id in history."""

        self.services: set[asyncio.Task[None]] = set()
        """The servers that it runs, such as mocks. Each stops when it is cancelled."""

        self.inspections: dict[str, Kept] = {}
        """The connections that the app's MCP inspectors hold, by id."""

        self._grants_revision: str | None = None

    @cached_property
    def transport(self) -> "Transport":
        from sendoff.engine.protocols.http.transport import Transport

        return Transport(self.limits)

    @cached_property
    def mcp_files(self) -> "McpFiles":
        """A command that has no workspace sets this to those of the current folder."""
        return self.workspace.mcp_files

    @cached_property
    def current_values(self) -> CurrentValues:
        return CurrentValues(self.workspace.shelf("values"), self._sealed("secret values"))

    @cached_property
    def cookies(self) -> SealedShelf:
        return self._sealed("cookies")

    @cached_property
    def flow_secrets(self) -> SealedShelf:
        """The secret values and cookies of each test file's latest run, for running it from the middle."""
        return self._sealed("flow secrets")

    @cached_property
    def tokens(self) -> TokenStore:
        return TokenStore(self._sealed("tokens"), self.redactor)

    def confine(self, path: str) -> Path:
        return confine(path, self.workspace.root, self.grants.read().paths)

    def declared_secrets(self) -> list[tuple[str, Environment | None]]:
        """Each secret's name, with the environment that declares it, or None if the workspace does."""
        environments = self.workspace.environments.usable()
        return [
            *((name, None) for name in self.workspace.manifest().secrets),
            *((name, owner) for owner in environments for name in owner.secrets),
        ]

    def has_unbound_secrets(self) -> bool:
        granted = self.grants.read()
        return granted.origins_of(FIRST_START) is None or bool(granted.unseen_variables())

    async def learn_secrets(self) -> None:
        """Teach the redactor every secret of the workspace, since any of them may turn up in any result."""
        for variable, value in confidential_variables().items():
            self.redactor.learn(value, slot=variable)

        self.redactor.follow(self.workspace.manifest().redact)
        revision = self.grants.read().revision
        if revision != self._grants_revision:
            self._grants_revision = revision
            self.keychain.forget_cached()

        if declared := self.declared_secrets():
            # A locked keyring waits for a person, and the event loop must not wait with it.
            found = await asyncio.to_thread(
                lambda: [self.secrets.find(name, owner, owner) for name, owner in declared]
            )
            for secret in filter(None, found):
                self.redactor.learn(secret.value, slot=(secret.owner and secret.owner.id, secret.name))

    async def close(self) -> None:
        """Cancel any runs, which then record how far they got, and let go of connections and files."""
        runs = list(self.runs.values())
        for run in runs:
            run.cancel()
        await asyncio.gather(*runs, return_exceptions=True)
        for service in self.services:
            service.cancel()
        await asyncio.gather(*self.services, return_exceptions=True)

        while self.inspections:
            await self.inspections.popitem()[1].aclose()

        if "transport" in vars(self):
            await self.transport.close()
            with suppress(SendoffError):
                self.workspace.history.prune()
        self.workspace.close()

    def _sealed(self, name: str) -> SealedShelf:
        return SealedShelf(self.workspace.shelf(name), self.keychain)
