"""A keyring that a test shares with its child processes, and that leaves the machine's own alone."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class FileKeyring(KeyringBackend):
    priority = 1

    def get_password(self, service: str, username: str) -> str | None:
        return self._read().get(f"{service} {username}")

    def set_password(self, service: str, username: str, password: str | None) -> None:
        self._file.write_text(json.dumps(self._read() | {f"{service} {username}": password}))

    def delete_password(self, service: str, username: str) -> None:
        self.set_password(service, username, None)

    @property
    def _file(self) -> Path:
        return Path(os.environ["TEST_KEYRING_FILE"])

    def _read(self) -> dict[str, str | None]:
        return json.loads(self._file.read_text()) if self._file.exists() else {}


class LockedKeyring(FileKeyring):
    def get_password(self, service, username):
        raise KeyringLocked("it is locked")
