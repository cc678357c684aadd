"""The Message section: which method, what is sent to it, and the controls of an open stream."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.protocols.grpc.loading import MethodLoader
from sendoff.gui.protocols.json_keys import JsonKeyEditor
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label, Tick
from sendoff.gui.widgets.layouts import PADDING, column, frame, row, ticked
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model import exact_json
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.exact_json import Json


class MessageSection(CallSection[GrpcCall]):
    def __init__(self, face: Face[GrpcCall], loader: MethodLoader) -> None:
        super().__init__(face)
        self._loader = loader
        self._has_ended_stream = False

        self._method = Choice("gRPC method", prompt="Load the methods, and choose one")
        self._method.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._state = ElidedLabel(tone="muted", role="note")
        self._load = Button("Load the methods", kind="link")
        self._banner = Banner((0, 4, 0, 0))
        self._example = Button("Use the example", kind="link")
        self._message = JsonKeyEditor(face, "message", "gRPC message", '{"id": 1}')
        self._keep_open = Tick("Keep the stream open")
        self._more, self._end = Button("Send", tooltip=Command.SEND.tooltip), Button("End the stream")
        self._more.setAccessibleName("Send this message")
        self._streaming = frame(row(ticked(self._keep_open), None, self._end, self._more, spacing=8))
        self._lay_out()
        self._connect()

    def show_draft(self) -> None:
        self._keep_open.setChecked(self.call.keep_open)
        self._show_methods()
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._loader.follow()

    def _lay_out(self) -> None:
        method, message = (Label(it, tone="muted", role="caption") for it in ("Method", "Message"))
        layout = column(
            row(method, self._state, self._load, spacing=12, grows=self._state),
            self._method,
            self._banner,
            row(message, None, self._example, margins=(0, 8, 0, 0)),
            self._message,
            self._streaming,
            spacing=4,
            margins=(PADDING, 8, PADDING, PADDING),
            grows=self._message,
        )
        self.setLayout(layout)

    def _connect(self) -> None:
        self._method.chosen.connect(self._choose)
        self._load.clicked.connect(self._loader.load)
        self._example.clicked.connect(self._use_example)
        self._keep_open.clicked.connect(lambda: self.draft.edit(keep_open=self._keep_open.isChecked()))
        self._more.clicked.connect(self._send_more)
        self._end.clicked.connect(self._end_stream)
        self._loader.changed.connect(self._show_methods)
        self.draft.edited.connect(self._follow)
        self.face.talk.changed.connect(self._follow_talk)
        self.face.talk.message_wanted.connect(self._send_more)

    def _follow(self) -> None:
        if self.isVisible():  # so that no path is compiled while it is being typed
            self._loader.follow()

    def _show_methods(self) -> None:
        loader = self._loader
        self._method.offer(Alternative(it.name, it.name, note=it.kind) for it in loader.methods.values())
        self._method.select(loader.chosen.name if loader.chosen else self.call.method)
        self._load.setText("Reload the methods" if loader.methods else "Load the methods")
        if loader.problem:
            self._banner.report(loader.problem)
        else:
            self._banner.hide()
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self._loader.chosen
        kind = f"{chosen.kind}{', read-only' * chosen.is_read}" if chosen else ""
        self._state.say("Loading…" if self._loader.is_loading else kind, "muted")
        self._example.setEnabled(chosen is not None)
        takes_stream = chosen.takes_stream if chosen else self.call.keep_open
        self._streaming.setVisible(takes_stream and self.face.talk.can_open)
        for button in (self._more, self._end):
            button.setEnabled(self._takes_more)

    @property
    def _takes_more(self) -> bool:
        return self.face.talk.is_open and self.call.keep_open and not self._has_ended_stream

    def _choose(self, name: str) -> None:
        """A message that the person wrote is kept."""
        before, chosen = self._loader.chosen, self._loader.methods.get(name)
        is_untouched = self.call.message in (None, before and exact_json.loads(before.example))
        keep_open = bool(chosen and chosen.takes_stream and self.face.talk.can_open)
        self.draft.edit(method=name, keep_open=keep_open)
        self._keep_open.setChecked(keep_open)
        if is_untouched:
            self._use_example()
        self._show_chosen()

    def _use_example(self) -> None:
        if chosen := self._loader.chosen:
            self._message.put(exact_json.loads(chosen.example))

    def _follow_talk(self) -> None:
        self._has_ended_stream = False
        self._show_chosen()

    def _send_more(self) -> None:
        if self._takes_more:
            self._say({"message": {} if self.call.message is None else self.call.message})

    def _end_stream(self) -> None:
        self._say({"end": True})
        self._has_ended_stream = True
        self._show_chosen()

    def _say(self, said: dict[str, Json]) -> None:
        self._banner.hide()
        tasks.start(self, self.face.talk.say(said), self._banner.report)
