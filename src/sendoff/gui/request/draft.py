"""The request that is being edited."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from sendoff.gui.widgets.highlighting import Variables
from sendoff.model.documents import Auth, Request
from sendoff.model.exact_json import identical
from sendoff.model.refs import Ref


class Inheritance(NamedTuple):
    auth: Auth | None
    source: str | None


class Draft(QObject):
    """A field changes only the key that it shows, so the rest stays exactly as the file had it."""

    edited = Signal()
    replaced = Signal()
    """The request came from elsewhere, such as the disk, and every field should show it anew."""

    inheritance_changed = Signal()

    def __init__(self, parent: QObject, request: Request, ref: Ref | None) -> None:
        super().__init__(parent)
        self.request = request
        self.base = request
        """The request as it was last read or saved."""

        self.ref = ref
        """The saved request, or the place whose variables and auth a new one inherits."""

        self.variables = Variables(self)
        self.inheritance: Inheritance | None = None
        """None until the request has been saved somewhere."""

        self._sender: tuple[Auth | None, str] = (None, "")

    @property
    def auth(self) -> Auth | None:
        """Its own, or else the one that it inherits."""
        own = self.request.auth
        if own and own.type != "inherit":
            return own
        return self.inheritance.auth if self.inheritance else None

    @property
    def other_sender(self) -> str:
        """Whom to send as, if not the usual one. It is not saved, and lapses with the auth it is for."""
        auth, sender = self._sender
        return sender if auth == self.auth else ""

    def send_as(self, sender: str) -> None:
        self._sender = (self.auth, sender)
        self.edited.emit()

    @property
    def is_modified(self) -> bool:
        return not same(self.request, self.base)

    def edit(self, **changes: object) -> None:
        self.request = self.request.replace(**changes)
        self.edited.emit()

    def replace(self, request: Request) -> None:
        previous, self.request = self.request, request
        if not same(previous, request):
            self.replaced.emit()
        self.edited.emit()

    def inherit(self, inheritance: Inheritance) -> None:
        if inheritance != self.inheritance:
            self.inheritance = inheritance
            self.inheritance_changed.emit()

    def reset(self, stored: Request) -> None:
        self.base = stored
        self.replace(stored)

    def mark_saved(self, sent: Request, stored: Request) -> None:
        """`stored` may have others' changes merged in. What was typed during the save stays unsaved."""
        if self.request is sent:
            self.reset(stored)
        else:
            self.base = sent
            self.edited.emit()


def same(left: Request, right: Request) -> bool:
    """Stricter than `==`, to which `1.10` is `1.1` and `true` is `1`."""
    return left is right or identical(left.as_written(), right.as_written())
