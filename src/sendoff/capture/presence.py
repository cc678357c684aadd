"""How any process finds a workspace's running proxy, and asks it to stop: by files in the user's folder."""

import asyncio
import os
from contextlib import AbstractContextManager, suppress

import psutil

from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.capture import Running
from sendoff.model.errors import SendoffError, UsageError
from sendoff.workspace import disk

_STOP_SECONDS = 15
_PAUSE_SECONDS = 0.05


class _Claim(Model):
    pid: int
    born: float
    """Of the process, since its id may be given to another once it is dead."""

    running: Running | None = None
    """Absent while it starts."""


class Presence:
    def __init__(self, session: Session) -> None:
        folder = session.home.folder_for(session.workspace.root) / "capture"
        self._file, self._stop_file = folder / "proxy.json", folder / "stop"

    def running(self) -> Running | None:
        claim = self._live_claim()
        return claim.running if claim else None

    def claim(self) -> None:
        with self._locked():
            if other := self._live_claim():
                where = f" at {other.running.url}" if other.running else ""
                hint = "Use that one, or stop it with `sendoff capture stop`."
                raise UsageError("already_running", f"This workspace is being captured already{where}.", hint)
            self._stop_file.unlink(missing_ok=True)
            self.announce(None)

    def announce(self, running: Running | None) -> None:
        claim = _Claim(pid=os.getpid(), born=psutil.Process().create_time(), running=running)
        disk.write_atomically(self._file, claim.model_dump_json().encode())

    def withdraw(self) -> None:
        with suppress(OSError):
            self._file.unlink()

    @property
    def is_asked_to_stop(self) -> bool:
        return self._stop_file.exists()

    async def stop(self) -> None:
        """Returns once it has stopped, and stored all that it saw."""
        with self._locked():
            if (asked := self._live_claim()) is None:
                return
            disk.write_atomically(self._stop_file, b"")
        try:
            async with asyncio.timeout(_STOP_SECONDS):
                while self._live_claim() and self.is_asked_to_stop:
                    await asyncio.sleep(_PAUSE_SECONDS)
        except TimeoutError:
            message = f"The capture in process {asked.pid} did not stop."
            raise SendoffError("timeout", message, "Stop it where it was started.") from None

    def _locked(self) -> AbstractContextManager[None]:
        return disk.locked(self._file.with_suffix(".lock"))

    def _live_claim(self) -> _Claim | None:
        with suppress(OSError, ValueError, psutil.Error):
            claim = _Claim.model_validate_json(self._file.read_bytes())
            process = psutil.Process(claim.pid)
            if abs(process.create_time() - claim.born) < 2 and process.status() != psutil.STATUS_ZOMBIE:
                return claim
        return None
