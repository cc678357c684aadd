"""Which requests failed when a collection last ran. Kept for each user, as a file has no workspace."""

from collections.abc import Hashable
from contextlib import suppress
from hashlib import sha256

from pydantic import ValidationError

from sendoff.model.base import Model
from sendoff.model.errors import StorageError
from sendoff.workspace import disk
from sendoff.workspace.home import Home


class Noted(Model):
    failures: dict[int, set[str]] = {}
    """For each iteration that had any, hashes of the requests' names."""

    was_cut_short: bool = False


class LastFailures:
    def __init__(self, home: Home, run_of: Hashable) -> None:
        self._path = home.cache / "failures" / f"{sha256(ascii(run_of).encode()).hexdigest()[:32]}.json"

    def read(self) -> Noted:
        try:
            return Noted.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return Noted()

    def write(self, noted: Noted) -> None:
        """Failing to is no error: CI often has a home folder that cannot be written."""
        with suppress(OSError, StorageError):
            if noted.failures:
                disk.write_atomically(self._path, noted.model_dump_json().encode())
            else:
                self._path.unlink(missing_ok=True)
