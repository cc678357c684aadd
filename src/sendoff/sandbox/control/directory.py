"""The running sandboxes, as files in the user's own folder. Each is alive for as long as its lock is held."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.workspace import disk
from sendoff.workspace.home import Home
from sendoff.workspace.naming import distinct

_HOW_TO_START = "A person can start one with `sendoff sandbox up SPEC`, or on the app's Sandbox page."


class Listing(Model):
    name: str
    url: str
    control_port: int
    token: str

    def is_called(self, name: str) -> bool:
        return name.casefold() in (self.name.casefold(), self.url, self.url.rpartition(":")[2])


class Directory:
    def __init__(self, home: Home) -> None:
        self._folder = home.root / "sandboxes"
        self._lock = home.root / "sandboxes.lock"

    @contextmanager
    def listed(self, name: str, url: str, control_port: int) -> Iterator[Listing]:
        """A name that is taken gets a number."""
        file = self._folder / f"{secrets.token_hex(8)}.json"
        alive = FileLock(file.with_suffix(".lock"), thread_local=False)
        with disk.locked(self._lock), disk.writing(file):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            name = distinct(name, (it.name for it in self.running()), "-")
            listing = Listing(name=name, url=url, control_port=control_port, token=secrets.token_hex(32))
            alive.acquire()
            disk.write_atomically(file, listing.model_dump_json().encode())
        try:
            yield listing
        finally:
            alive.release()
            _remove(file)

    def running(self) -> list[Listing]:
        """What a killed process left is removed, so its port is never called once another program has it."""
        if not self._folder.is_dir():
            return []
        found = []
        with disk.locked(self._lock):
            for file in self._folder.glob("*.json"):
                with suppress(OSError, ValidationError):
                    if _is_alive(file):
                        found.append(Listing.model_validate_json(file.read_bytes()))
                    else:
                        _remove(file)
        return sorted(found, key=lambda it: it.name)

    def find(self, name: str) -> Listing:
        """By its name or its port. Blank means the only one."""
        if not (running := self.running()):
            raise UsageError("no_sandbox", "No sandbox is running.", _HOW_TO_START)
        if not name and len(running) > 1:
            hint = f"Name one of: {', '.join(it.name for it in running)}."
            raise UsageError("ambiguous_name", "More than one sandbox is running.", hint)
        if found := next((it for it in running if not name or it.is_called(name)), None):
            return found
        raise NotFoundError("running sandbox", name, (it.name for it in running))


def _is_alive(file: Path) -> bool:
    try:
        with FileLock(file.with_suffix(".lock"), blocking=False):
            return False
    except TimeoutError:
        return True


def _remove(file: Path) -> None:
    for path in (file, file.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()
