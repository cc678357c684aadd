"""The operating system's keyring. Nothing else stores a secret, and there is no plain-text fallback."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from sendoff.model.errors import StorageError
from sendoff.workspace import disk

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

_SERVICE = "sendoff"
_STATE_KEY = "local-state-key"
_RETRY_SECONDS = 10  # a locked keyring may be unlocked meanwhile, but should not prompt for every secret
_CURE = (
    "Supply the value in the environment variable SENDOFF_SECRET_<NAME>, or SENDOFF_SECRET_<ENV>_<NAME> "
    "for one environment. Or unlock or install a keyring (GNOME Keyring, KWallet), or choose another of "
    "keyring's backends with PYTHON_KEYRING_BACKEND."
)


class Keychain:
    """A lookup takes tens of milliseconds and the import more, so both happen late and once."""

    def __init__(self, home: Path) -> None:
        self._lock = home / "keyring.lock"
        self._cache: dict[str, str | None] = {}
        self._retry_at = 0.0
        self.failure: StorageError | None = None
        """Why the last lookup failed, if it did."""

    def get(self, account: str) -> str | None:
        """The stored value, or None when there is none or no keyring to ask."""
        if account not in self._cache and monotonic() >= self._retry_at:
            try:
                self._cache[account], self.failure = self._read(account), None
            except StorageError as error:
                self.failure, self._retry_at = error, monotonic() + _RETRY_SECONDS
        return self._cache.get(account)

    def set(self, account: str, value: str) -> None:
        import keyring

        with _translated():
            keyring.set_password(_SERVICE, account, value)
        if self._read(account) != value:  # the null backend accepts a value and drops it
            raise StorageError("no_keyring", "The keyring did not keep the value.", _CURE)
        self._cache[account] = value

    def delete(self, account: str) -> None:
        import keyring

        if self.get(account) is not None:
            with _translated():
                keyring.delete_password(_SERVICE, account)
        self._cache[account] = None

    def looked_up(self) -> dict[str, str | None]:
        """The secrets that were asked for so far, for a process that is not to ask again."""
        return {account: value for account, value in self._cache.items() if account != _STATE_KEY}

    def forget_cached(self) -> None:
        self._cache.clear()

    def trouble(self) -> StorageError | None:
        """Why nothing can be kept here, if that is so. Like any lookup, it is not repeated."""
        self.get(_STATE_KEY)
        return self.failure

    @property
    def is_out_of_reach(self) -> bool:
        """Whether there is a keyring, which may hold values, and the last lookup in it failed."""
        from keyring.errors import NoKeyringError

        return self.failure is not None and not isinstance(self.failure.__cause__, NoKeyringError)

    def refuse_if_out_of_reach(self) -> None:
        """Before a person removes a value, which would stay in a locked keyring."""
        if (trouble := self.trouble()) and self.is_out_of_reach:
            raise StorageError("no_keyring", f"Nothing was removed. {trouble}", "Unlock it, and try again.")

    def backend(self) -> str:
        """The name of the keyring in use. Raises when it does not answer."""
        import keyring

        self._read(_STATE_KEY)
        return str(keyring.get_keyring().name)

    @cached_property
    def cipher(self) -> "Fernet | None":
        """Encrypts captured tokens and cookies at rest. None without a keyring to hold its key."""
        try:
            key = self._read(_STATE_KEY) or self._create_key()
        except StorageError:
            return None

        from cryptography.fernet import Fernet

        return Fernet(key)

    def _create_key(self) -> str:
        from cryptography.fernet import Fernet

        with disk.locked(self._lock):
            key = self._read(_STATE_KEY) or Fernet.generate_key().decode()
            self.set(_STATE_KEY, key)
        return key

    @staticmethod
    def _read(account: str) -> str | None:
        import keyring

        with _translated():
            return keyring.get_password(_SERVICE, account)


@contextmanager
def _translated() -> Iterator[None]:
    from keyring.errors import NoKeyringError

    try:
        yield
    except NoKeyringError as error:
        raise StorageError("no_keyring", "This machine has no keyring to keep a secret in.", _CURE) from error
    except Exception as error:  # each backend raises its own platform's errors
        raise StorageError("no_keyring", f"The keyring cannot be used: {error}", _CURE) from error
