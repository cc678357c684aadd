"""The fields of one message: its content, and what its mode lets it carry besides."""

from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.protocols.json_keys import text_of_key
from sendoff.gui.request.entries import Wording, entry_table, filled
from sendoff.gui.widgets.code.pane import CodePane
from sendoff.gui.widgets.controls import Tick
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import Slot, captioned, column, frame, labelled, row, ticked
from sendoff.gui.widgets.numbers import NumberField
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model import exact_json
from sendoff.model.calls.connection import MODES, Connection, Mode
from sendoff.model.calls.outbound import FORMATS, JSON_TEXTS, Format, Outbound

QOS_TITLES = {"0": "0: at most once", "1": "1: at least once", "2": "2: exactly once"}

_FORMAT_TITLES: dict[Format, str] = {"text": "Text", "json": "JSON", "base64": "Binary", "args": "Arguments"}
_EXAMPLES: dict[Format, str] = {
    "text": "ping",
    "json": '{"op": "ping"}',
    "base64": "Its bytes in base64, such as AP8=",
    "args": '["lobby", {"muted": true}]',
}
_LEAST_EDITOR_HEIGHT = 120


class MessageForm(QWidget):
    edited = Signal(object)

    def __init__(self, variables: Variables, mode: Mode) -> None:
        super().__init__()
        self._variables, self._keys = variables, MODES[mode].message_keys
        self._message = Outbound()
        self._format: Format = "text"
        self._text = ""
        self._is_data = False

        offered = (it for it in _FORMAT_TITLES.items() if it[0] != "args" or "args" in self._keys)
        self._formats = Choice("Message format", (Alternative(*pair) for pair in offered))
        self._content = Slot()
        self._content.setMinimumHeight(_LEAST_EDITOR_HEIGHT)
        self._texts = {key: LineEditor(key.capitalize(), variables) for key in ("topic", "event", "key")}
        self._ack, self._retain = Tick("Wait for its acknowledgement"), Tick("Retain it")
        qualities = {"": "As the connection", **QOS_TITLES}
        self._qos = Choice("QoS of this message", (Alternative(*pair) for pair in qualities.items()))
        self._partition = NumberField("Partition", 0, example="By its key")
        self._after = NumberField("On connecting, hold it until this many have come", 0)
        self._headers = entry_table(variables, Wording("message header"))
        self._lay_out()
        self._connect()

    def show_message(self, message: Outbound, call: Connection) -> None:
        self._message = message
        content = getattr(message, FORMATS[message.format or "text"])
        self._is_data = not isinstance(content, str | None)
        self._show_content(message.format or "text", text_of_key(content))

        examples = {"topic": call.topic or "orders", "event": call.event or "message", "key": "None"}
        for key, editor in self._texts.items():
            editor.show_text(getattr(message, key) or "")
            editor.setPlaceholderText(examples[key])
        self._ack.setChecked(call.ack if message.ack is None else message.ack)
        self._retain.setChecked(message.retain)
        self._qos.select("" if message.qos is None else str(message.qos))
        self._partition.setText("" if message.partition is None else str(message.partition))
        self._after.setText(str(message.after or ""))
        self._headers.show_values(message.headers)

    def _lay_out(self) -> None:
        addressing = [labelled(key.capitalize(), it) for key, it in self._texts.items()]
        rare = {
            "ack": ticked(self._ack),
            "qos": labelled("QoS", self._qos),
            "retain": ticked(self._retain),
            "partition": labelled("Partition", self._partition),
            "headers": labelled("Headers" if "key" in self._keys else "Headers, in MQTT 5", self._headers),
        }
        top = row(*addressing, labelled("Format", self._formats), spacing=12)
        more = Fold("More", *rare.values(), captioned(self._after))
        if not self._keys:
            top.addStretch(1)
        self.setLayout(column(frame(top), self._content, more, spacing=8, grows=self._content))
        for key, field in (*zip(self._texts, addressing, strict=True), *rare.items()):
            field.setVisible(key in self._keys)

    def _connect(self) -> None:
        self._formats.chosen.connect(self._choose_format)
        self._texts["topic"].edited.connect(lambda text: self._edit(topic=text))
        self._texts["event"].edited.connect(lambda text: self._edit(event=text))
        self._texts["key"].edited.connect(lambda text: self._edit(key=text or None))
        self._ack.clicked.connect(lambda is_on: self._edit(ack=is_on))
        self._retain.clicked.connect(lambda is_on: self._edit(retain=is_on))
        self._qos.chosen.connect(lambda key: self._edit(qos=int(key) if key else None))
        self._partition.textEdited.connect(lambda: self._edit(partition=self._partition.given))
        self._after.textEdited.connect(lambda: self._edit(after=self._after.value or None))
        self._headers.edited.connect(lambda entries: self._edit(headers=filled(entries)))

    def _show_content(self, kind: Format, text: str) -> None:
        self._format, self._text = kind, text
        self._formats.select(kind)
        language = "json" if kind in JSON_TEXTS else ""
        pane = CodePane("Message", self._variables, _EXAMPLES[kind], language, text)
        pane.edited.connect(self._take_content)
        self._content.put(pane)

    def _choose_format(self, kind: Format) -> None:
        self._is_data = False
        self._show_content(kind, self._text)
        self._take_content(self._text)

    def _take_content(self, text: str) -> None:
        """What the file had as data stays data. Anything else is kept, and so sent, as it was typed."""
        self._text = text
        content: object = text if text or self._format != "text" else None
        with suppress(ValueError):
            if self._is_data and isinstance(data := exact_json.loads(text), dict | list):
                content = data
        self._edit(**dict.fromkeys(FORMATS.values()) | {FORMATS[self._format]: content})

    def _edit(self, **changes: object) -> None:
        self._message = self._message.replace(**changes)
        self.edited.emit(self._message)
