"""A throwaway workspace, which has no secret, no trust and no history of the real one's."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sendoff.engine.session import Session
from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.settings import Limits
from sendoff.workspace import disk
from sendoff.workspace.home import Home
from sendoff.workspace.workspace import Workspace

VERIFIER = Caller("person", "verifier", network=NetworkPolicy(only_local=True))


@asynccontextmanager
async def scratch_session(limits: Limits) -> AsyncIterator[Session]:
    with disk.writing("a temporary folder"):
        temporary = TemporaryDirectory(prefix="sendoff-", ignore_cleanup_errors=True)
    with temporary as folder:
        root = Path(folder, "workspace")
        Workspace.create(root, limits).close()
        session = Session(root, Home(Path(folder, "home")))
        try:
            yield session
        finally:
            await session.close()
