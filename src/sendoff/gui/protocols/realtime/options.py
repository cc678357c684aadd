"""The Options section: what a connection's mode lets one choose."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.protocols.json_keys import JsonKeyEditor
from sendoff.gui.protocols.listening import ListeningFields
from sendoff.gui.protocols.realtime.message_form import QOS_TITLES
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import Tick
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.layouts import column, form, labelled, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.calls.connection import MODES, Connection, Mode
from sendoff.model.wording import comma_separated

_TEXTS = {
    "topic": ("Topic, for a message that names none", "orders"),
    "event": ("Event, for a message that names none", "message"),
    "path": ("Path", "/socket.io"),
    "namespace": ("Namespace", "The path of the address"),
    "client_id": ("Client id", "Made up on connecting"),
    "last_event_id": ("Resume after the event with this id", ""),
}
_TICKS = {"ack": "Ask for acknowledgements, and give them", "from_beginning": "Read from the beginning"}
_CHOICES: dict[str, tuple[str, Mapping[object, str]]] = {
    "qos": ("QoS", {int(key): title for key, title in QOS_TITLES.items()}),
    "mqtt_version": ("MQTT version", {"3.1.1": "3.1.1", "5": "5"}),
    "sasl": ("SASL", {it: it.upper() for it in ("plain", "scram-sha-256", "scram-sha-512", "oauthbearer")}),
    "method": ("HTTP method", {it: it for it in ("GET", "POST", "PUT", "PATCH", "DELETE")}),
    "reconnect": (
        "When the stream ends",
        {None: "Reconnect in the app, after GET", True: "Reconnect", False: "Stop"},
    ),
}
_OPTIONS = (*_TEXTS, *_TICKS, *_CHOICES, "subprotocols", "auth_payload", "wait", "count")
_ABOUT_LOGINS = "Basic auth, under Auth, is the login at the broker."
_PAYLOAD_HEIGHT = 120


def given_options(call: Connection) -> list[str]:
    return [key for key in _OPTIONS if getattr(call, key) != Connection.model_fields[key].default]


class OptionsSection(CallSection[Connection]):
    def __init__(self, face: Face[Connection], mode: Mode) -> None:
        super().__init__(face)
        self._showers: list[Callable[[], object]] = []
        makers: dict[str, Callable[[], QWidget]] = {
            **{key: partial(self._text, key) for key in _TEXTS},
            **{key: partial(self._tick, key) for key in _TICKS},
            **{key: partial(self._choice, key) for key in _CHOICES},
            "subprotocols": self._subprotocols,
            "auth_payload": self._auth_payload,
        }
        fields = [makers[key]() for key in MODES[mode].keys if key in makers]
        if mode in ("mqtt", "kafka"):
            fields.append(note(_ABOUT_LOGINS))
        self.setLayout(column(form(*fields, ListeningFields(face))))

    def show_draft(self) -> None:
        for show in self._showers:
            show()

    def _text(self, key: str) -> QWidget:
        caption, example = _TEXTS[key]
        editor = LineEditor(caption, self.draft.variables, example)
        editor.edited.connect(lambda text: self.draft.edit(**{key: text}))
        self._showers.append(lambda: editor.show_text(getattr(self.call, key)))
        return labelled(caption, editor)

    def _tick(self, key: str) -> QWidget:
        tick = Tick(_TICKS[key])
        tick.clicked.connect(lambda is_on: self.draft.edit(**{key: is_on}))
        self._showers.append(lambda: tick.setChecked(getattr(self.call, key)))
        return ticked(tick)

    def _choice(self, key: str) -> QWidget:
        caption, titles = _CHOICES[key]
        values = {str(value): value for value in titles}
        choice = Choice(caption, (Alternative(str(value), title) for value, title in titles.items()))
        choice.chosen.connect(lambda chosen: self.draft.edit(**{key: values.get(chosen, chosen)}))
        self._showers.append(lambda: choice.select(str(getattr(self.call, key))))
        return labelled(caption, choice)

    def _subprotocols(self) -> QWidget:
        def take(text: str) -> None:
            self.draft.edit(subprotocols=comma_separated(text))

        editor = LineEditor("Subprotocols", self.draft.variables, "chat.v2, chat.v1")
        editor.edited.connect(take)
        self._showers.append(lambda: editor.show_text(", ".join(self.call.subprotocols)))
        return labelled("Subprotocols to offer", editor)

    def _auth_payload(self) -> QWidget:
        editor = JsonKeyEditor(self.face, "auth_payload", "Auth payload", '{"token": "{{accessToken}}"}')
        editor.setFixedHeight(_PAYLOAD_HEIGHT)
        return labelled("Auth payload", editor)
