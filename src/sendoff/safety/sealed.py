"""A shelf for secrets: encrypted under the keyring's key, or, with no keyring, kept in memory."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from sendoff.safety.keychain import Keychain
from sendoff.workspace.shelves import Shelf


class SealedShelf:
    def __init__(self, shelf: Shelf, keychain: Keychain) -> None:
        self._shelf = shelf
        self._keychain = keychain
        self._memory: defaultdict[str, dict[str, str]] = defaultdict(dict)

    @property
    def is_volatile(self) -> bool:
        """Whether it holds something that will be gone when this process ends."""
        return any(self._memory.values())

    def read(self, environment_id: str) -> dict[str, str]:
        contents: dict[str, str] = {}
        sealed = self._shelf.read(environment_id)
        if sealed and (cipher := self._keychain.cipher):
            from cryptography.fernet import InvalidToken

            for name, token in sealed.items():
                with suppress(InvalidToken):  # sealed by another user, or under a key that is gone
                    contents[name] = cipher.decrypt(token).decode()
        return contents | self._memory[environment_id]

    def write(self, changes: Mapping[str, str | None], environment_id: str) -> None:
        sealed: dict[str, str | None] = {}
        for name, content in changes.items():
            if content is None:
                self._memory[environment_id].pop(name, None)
                sealed[name] = None
            elif cipher := self._keychain.cipher:
                sealed[name] = cipher.encrypt(content.encode()).decode()
            else:
                self._memory[environment_id][name] = content
        self._shelf.write(sealed, environment_id)
