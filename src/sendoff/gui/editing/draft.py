"""A document while it is being edited."""

from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.revisions import combine, is_same

D = TypeVar("D", bound=Model)


class Draft(QObject, Generic[D]):
    """A field changes only the key that it shows, so the rest stays exactly as the file had it."""

    edited = Signal()
    """After any change, whoever made it."""

    replaced = Signal()
    """The change came from outside the fields, such as from the disk, so each should show it anew."""

    def __init__(self, value: D, ref: Ref | None) -> None:
        super().__init__()
        self.value = value
        self.base = value
        """As it was last read or saved."""

        self.ref = ref
        self._compared = (value, value, False)

    @property
    def is_modified(self) -> bool:
        """Worked out once for each edit, since tabs ask often and a body can be long."""
        value, base, is_modified = self._compared
        if value is not self.value or base is not self.base:
            is_modified = not is_same(self.value, self.base)
            self._compared = (self.value, self.base, is_modified)
        return is_modified

    def edit(self, **changes: object) -> None:
        self.value = self.value.replace(**changes)
        self.edited.emit()

    def replace(self, value: D) -> None:
        previous, self.value = self.value, value
        if not is_same(previous, value):
            self.replaced.emit()
        self.edited.emit()

    def reset(self, stored: D) -> None:
        """Drop the edits."""
        self.base = stored
        self.replace(stored)

    def rebase(self, stored: D) -> None:
        """Carry the edits over to a newer version. Where both changed one thing, the edit wins."""
        combined, _ = combine(self.base, self.value, stored)
        self.base = stored
        self.replace(combined)

    def take_rework(self, sent: D, reworked: D) -> None:
        """Take what an operation made of `sent`, and keep what was typed while it ran."""
        self.replace(reworked if self.value is sent else combine(sent, self.value, reworked)[0])

    def mark_saved(self, sent: D, stored: D) -> None:
        """`stored` may have others' changes merged in. What was typed during the save stays unsaved."""
        self.base = stored
        self.take_rework(sent, stored)
