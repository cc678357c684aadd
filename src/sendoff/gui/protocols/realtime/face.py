"""The sections of a connection, which go by its mode."""

from sendoff.gui.backend import Backend
from sendoff.gui.protocols.face import Counts, Face, Makers, Talk, mark
from sendoff.gui.protocols.realtime.composer import Composer
from sendoff.gui.protocols.realtime.options import OptionsSection, given_options
from sendoff.gui.protocols.realtime.subscriptions import SubscriptionsSection
from sendoff.gui.request.body import BodySection
from sendoff.gui.request.draft import RequestDraft
from sendoff.model.calls.connection import MODES, Connection, Mode
from sendoff.model.templates import PLACEHOLDER, name_in

_EXAMPLES: dict[Mode, str] = {
    "websocket": "wss://example.com/feed",
    "socketio": "https://example.com, or with a namespace: https://example.com/chat",
    "mqtt": "mqtt://localhost:1883, or mqtts://, ws:// or wss://",
    "kafka": "kafka://localhost:9092, or kafkas:// for TLS",
    "sse": "https://example.com/events",
}


class ConnectionFace(Face[Connection]):
    def __init__(self, draft: RequestDraft, backend: Backend, talk: Talk) -> None:
        super().__init__(draft, backend, talk)
        self.mode = mode = _mode_of(draft) or "websocket"
        self._subscriptions = "Topics" if mode in ("mqtt", "kafka") else "Events"
        draft.variables.changed.connect(self._follow_variables)

    @property
    def is_current(self) -> bool:
        return _mode_of(self.draft) == self.mode

    @property
    def example_address(self) -> str:
        return _EXAMPLES[self.mode]

    @property
    def actions(self) -> tuple[str, str]:
        return "Connect", "Disconnect"

    def sections(self) -> Makers:
        mode, keys = self.mode, MODES[self.mode].keys
        makers: Makers = {}
        if "messages" in keys:
            makers["Messages"] = lambda: Composer(self, mode).shown()
        if "subscribe" in keys:
            makers[self._subscriptions] = lambda: SubscriptionsSection(self, mode).shown()
        makers["Options"] = lambda: OptionsSection(self, mode).shown()
        if "body" in keys:
            makers["Body"] = lambda: BodySection(self.draft, self.backend.root).shown()
        return makers

    def counts(self) -> Counts:
        call = self.value
        return {
            "Messages": len(call.send) + len(call.messages) + len(call.saved_messages),
            self._subscriptions: len(call.subscribe),
            "Options": mark(given_options(call)),
            "Body": mark(call.body is not None or call.json_body is not None),
        }

    def most_telling(self) -> str:
        counts = self.counts()
        return next((title for title in self.sections() if counts[title]), super().most_telling())

    def _follow_variables(self) -> None:
        if not self.is_current:
            self.draft.edited.emit()  # at which the editor takes another face


def _mode_of(draft: RequestDraft) -> Mode | None:
    """The scheme that decides it may be in a variable."""
    call = draft.value
    if not isinstance(call, Connection):
        return None
    start = PLACEHOLDER.match(call.url)
    known = draft.variables.known.get(name_in(start[0])) if start else None
    return call.mode_at(known.value if known else call.url)
