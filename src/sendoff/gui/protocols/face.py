"""What a protocol adds to the request editor, around the sections that all of them share."""

from collections.abc import Callable
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.sections import Section
from sendoff.model.documents import Request
from sendoff.model.exact_json import Json
from sendoff.operations.areas.conversing import Say, say
from sendoff.operations.calling import DraftCall

R = TypeVar("R", bound=Request)

Makers = dict[str, Callable[[], QWidget]]
Counts = dict[str, int | str]

HAS_CONTENT = "•"


class Talk(QObject):
    """The conversation that the editor's Send has opened. A step of a flow never has one."""

    changed = Signal()
    """It has opened, or ended."""

    message_wanted = Signal()
    """The person pressed the keys for Send while it is open."""

    can_open = False

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._history_id = ""

    @property
    def is_open(self) -> bool:
        return bool(self._history_id)

    def follow(self, history_id: str) -> None:
        if history_id != self._history_id:
            self._history_id = history_id
            self.changed.emit()

    async def say(self, message: dict[str, Json]) -> bool:
        """False if it was too late."""
        return (await self._backend.run(say, Say(history_id=self._history_id, message=message))).was_sent


class Face(QObject, Generic[R]):
    """It lasts until the draft takes another protocol. Its widgets last no longer."""

    section_wanted = Signal(str)

    address_key = "url"
    """The field that the address bar edits."""

    headers_title = "Headers"

    lacks: tuple[str, ...] = ()
    """The shared sections that mean nothing to it."""

    def __init__(self, draft: RequestDraft, backend: Backend, talk: Talk) -> None:
        super().__init__()
        self.draft = draft
        self.backend = backend
        self.talk = talk
        self._latest = draft.value

    @property
    def is_current(self) -> bool:
        return type(self.draft.value) is type(self._latest)

    @property
    def value(self) -> R:
        """The draft's. Once that is of another protocol, the last one that was of this."""
        if self.is_current:
            self._latest = self.draft.value
        return cast(R, self._latest)

    @property
    def example_address(self) -> str:
        raise NotImplementedError

    @property
    def actions(self) -> tuple[str, str]:
        """What the button says: to begin, and to stop."""
        return "Send", "Cancel"

    def as_drafted(self) -> DraftCall:
        """For an operation that asks its server something, as a send would."""
        environment, sender = self.backend.environment_id, self.draft.other_sender
        return DraftCall(draft=self.value, ref=self.draft.ref, environment=environment, sender=sender)

    def addresses(self) -> list[str]:
        """To complete in the address bar."""
        return []

    def sections(self) -> Makers:
        """They come first. Headers follow, unless they are among them."""
        raise NotImplementedError

    def counts(self) -> Counts:
        """For the tabs of its own sections."""
        return {}

    def most_telling(self) -> str:
        return next(iter(self.sections()))


class CallSection(Section[Request], Generic[R]):
    """A section that shows keys of one protocol."""

    def __init__(self, face: Face[R]) -> None:
        super().__init__(face.draft)
        self.face = face

    @property
    def call(self) -> R:
        return self.face.value


def mark(content: object) -> str:
    return HAS_CONTENT if content else ""
