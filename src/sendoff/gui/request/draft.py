"""The draft of a request or a folder, with what it has from the places above it."""

from typing import TypeVar

from PySide6.QtCore import Signal

from sendoff.gui.editing.draft import Draft
from sendoff.gui.widgets.highlighting import Variables
from sendoff.model.address import Query
from sendoff.model.documents import Auth, Folder, Request
from sendoff.model.refs import Ref
from sendoff.operations.inheritance import Inheritance

Inheriting = TypeVar("Inheriting", bound=Request | Folder)


class InheritingDraft(Draft[Inheriting]):
    inheritance_changed = Signal()

    def __init__(self, value: Inheriting, ref: Ref | None, inherited: Inheritance) -> None:
        super().__init__(value, ref)
        self.inherited = inherited
        self.variables = Variables(self)
        self._sender: tuple[Auth | None, str] = (None, "")

    @property
    def auth(self) -> Auth | None:
        """Its own, or else the one that it inherits."""
        own = self.value.auth
        return own if own and own.type != "inherit" else self.inherited.auth

    @property
    def other_sender(self) -> str:
        """Whom to send as, if not the usual one. It is not saved, and lapses with the auth it is for."""
        auth, sender = self._sender
        return sender if auth == self.auth else ""

    def send_as(self, sender: str) -> None:
        self._sender = (self.auth, sender)
        self.edited.emit()

    def inherit(self, inherited: Inheritance) -> None:
        if inherited != self.inherited:
            self.inherited = inherited
            self.inheritance_changed.emit()


class RequestDraft(InheritingDraft[Request]):
    """Until it is saved, its `ref` is the place that it inherits from, if any."""

    examples_changed = Signal()

    example_count = 0

    @property
    def saved_ref(self) -> Ref | None:
        return self.ref if self.ref and self.ref.kind == "request" else None

    @property
    def query(self) -> Query:
        return Query(self.value.url, self.value.params)

    def edit_query(self, query: Query) -> None:
        self.edit(url=query.url, params=query.params)

    def count_examples(self, count: int) -> None:
        self.example_count = count
        self.examples_changed.emit()
