"""What is kept of a variable outside the files, and has to follow it to a new name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace

from sendoff.engine.current_values import CurrentValue, place_and_name, placed
from sendoff.engine.session import Session
from sendoff.model.documents import Environment
from sendoff.model.errors import SendoffError, StorageError
from sendoff.model.mentions.templates import mentions_in_template
from sendoff.safety.grants import Granted, Slot
from sendoff.safety.secrets import PREFIX, Secret, key_for, variables_for

Owner = Environment | None


class Kept:
    """Its values in the keyring, the origins that they may go to, and its current values."""

    def __init__(self, session: Session, old: str, new: str) -> None:
        self._session, self._old, self._new = session, old, new
        self._owners: list[Owner] = [None, *session.workspace.environments.usable()]
        self.declared_by = [owner for name, owner in session.declared_secrets() if name == old]
        self.in_keyring = [
            (owner, value) for owner in self.declared_by if (value := session.secrets.saved(old, owner))
        ]
        if self.declared_by and session.keychain.is_out_of_reach:
            message = f"The secret's value could not move to the new name. {session.keychain.failure}"
            raise StorageError("no_keyring", message, "Unlock the keyring and try again.")
        self._granted = session.grants.read()
        self._current = [(owner, session.current_values.read(owner)) for owner in self._owners]

    @property
    def owners_of_values(self) -> list[Owner]:
        """Those that have a current value which changes."""
        return [owner for owner, values in self._current if self._renamed(values)]

    @property
    def has_rival_value(self) -> bool:
        """Whether the new name has a current value, other than a copy that an interrupted rename left."""
        return any(
            place_and_name(key)[1] == self._new and self._renamed(values).get(key) != value
            for _, values in self._current
            for key, value in values.items()
        )

    @property
    def has_rival_origins(self) -> bool:
        """Whether a secret of the new name has been bound, and to other origins."""
        origins_of = self._granted.origins_of
        return any(origins_of(new) not in (None, origins_of(old)) for old, new in self._slots())

    @contextmanager
    def moving(self, *, forgets_origins: bool) -> Iterator[None]:
        """Both names have it all while the files change, so that no failure or kill can lose a value."""
        try:
            self._copy()
            yield
        except BaseException:
            with suppress(SendoffError):  # the first error is the one to report
                self._forget(self._new)
                self._bind({new: self._granted.origins_of(new) for _, new in self._slots()})
            raise

        # The rename stands, and what is left under the old name is read by nothing.
        with suppress(SendoffError):
            for owner, values in self._current:
                self._session.current_values.write(self._renamed(values), owner)
            self._forget(self._old)
            if self._new.casefold() == self._old.casefold():  # to Windows, those two were one entry
                self._save_in_keyring()
            if forgets_origins:
                self._bind(dict.fromkeys(self._abandoned_slots()))

    def _copy(self) -> None:
        self._save_in_keyring()
        self._bind({new: self._granted.origins_of(old) for old, new in self._slots()})
        for owner, values in self._current:
            copies = {key: value for key, value in self._renamed(values).items() if key not in values}
            self._session.current_values.write(copies, owner)

    def _save_in_keyring(self) -> None:
        for owner, value in self.in_keyring:
            self._session.secrets.save(self._new, owner, value)

    def _bind(self, origins: Mapping[Slot, list[str] | None]) -> None:
        def bind(granted: Granted) -> Granted:
            for slot, wanted in origins.items():
                if granted.origins_of(slot) != wanted:
                    granted = granted.with_origins(slot, wanted)
            return granted

        self._session.grants.edit(bind)

    def _forget(self, name: str) -> None:
        for owner, _ in self.in_keyring:
            self._session.secrets.delete(name, owner)
        for owner, values in self._current:
            keys = [key for key in (*values, *self._renamed(values)) if place_and_name(key)[1] == name]
            self._session.current_values.write(dict.fromkeys(keys), owner)

    def _abandoned_slots(self) -> Iterator[Slot]:
        """A list stays while something else goes by it. Without one, a secret would be bound anew."""
        session, key = self._session, key_for(self._old)
        in_use = {Slot.of(owner, key_for(name)) for name, owner in session.declared_secrets()}
        for owner, _ in self.in_keyring:
            slot = Slot.of(owner, key)
            if slot not in in_use and not session.secrets.find(self._old, owner, owner):
                yield slot

    def _slots(self) -> Iterator[tuple[Slot, Slot]]:
        for owner in self._owners:
            yield Slot.of(owner, key_for(self._old)), Slot.of(owner, key_for(self._new))
            if owner:
                old, new = (variables_for(name, owner)[0] for name in (self._old, self._new))
                yield Slot("", old.removeprefix(PREFIX)), Slot("", new.removeprefix(PREFIX))

    def _renamed(self, values: dict[str, CurrentValue]) -> dict[str, CurrentValue]:
        """Those that change, under the keys that they will have."""
        changed = {}
        for key, value in values.items():
            place, name = place_and_name(key)
            following = self._following(value)
            if name == self._old or following != value:
                changed[placed(place, self._new) if name == self._old else key] = following
        return changed

    def _following(self, value: CurrentValue) -> CurrentValue:
        if isinstance(value, Secret):
            return replace(
                self._renamed_secret(value), held_to=tuple(map(self._renamed_secret, value.held_to))
            )
        if isinstance(value, str):
            spans = [found.span for found in mentions_in_template(value) if found.name == self._old]
            for start, end in sorted(spans, reverse=True):
                value = value[:start] + self._new + value[end:]
        return value

    def _renamed_secret(self, secret: Secret) -> Secret:
        is_meant = secret.name == self._old and secret.key == key_for(self._old)
        return replace(secret, name=self._new, key=key_for(self._new)) if is_meant else secret
