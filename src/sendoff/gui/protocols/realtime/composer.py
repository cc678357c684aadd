"""The Messages section: a connection's messages, of which one is being edited and can be sent."""

from typing import NamedTuple

from PySide6.QtWidgets import QComboBox

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.protocols.realtime.message_form import MessageForm
from sendoff.gui.widgets.controls import Button, IconButton, Tick, text_field
from sendoff.gui.widgets.layouts import PADDING, column, form, row, ticked
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.calls.connection import Connection, Mode
from sendoff.model.calls.outbound import Outbound
from sendoff.model.exact_json import Json
from sendoff.model.wording import shortened

_LONGEST_TITLE = 40


class _Listed(NamedTuple):
    message: Outbound
    is_opening: bool


class Composer(CallSection[Connection]):
    def __init__(self, face: Face[Connection], mode: Mode) -> None:
        super().__init__(face)
        self._mode = mode
        self._blank = _Listed(Outbound(), is_opening=not face.talk.can_open)
        self._listed: list[_Listed] = []
        self._index = 0

        self._picker = Choice("Saved messages")
        self._picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._name = text_field("Name of this message", "Name")
        self._add, self._delete = (
            IconButton("plus", "New message"),
            IconButton("trash", "Delete this message"),
        )
        self._form = MessageForm(self.draft.variables, mode)
        self._opening = Tick("Send it on connecting")
        self._send = Button("Send")
        self._send.setAccessibleName("Send this message")
        self._banner = Banner((PADDING, 0, PADDING, 0))
        self._lay_out()
        self._connect()
        self._show_talk()

    def show_draft(self) -> None:
        if self._listed and self._as_keys() == {key: getattr(self.call, key) for key in self._as_keys()}:
            return  # a new editor would lose the caret

        opening = (_Listed(message, True) for message in self.call.opening_messages)
        saved = (_Listed(message, False) for message in self.call.saved_messages)
        self._listed = [*opening, *saved] or [self._blank]
        self._choose(min(self._index, len(self._listed) - 1))

    def _lay_out(self) -> None:
        top = row(spacing=8)
        for widget, share in ((self._picker, 3), (self._name, 2), (self._add, 0), (self._delete, 0)):
            top.addWidget(widget, share)
        fields = form(column(top, self._form, spacing=12, grows=self._form), grows=True)
        opening = ticked(self._opening)
        bottom = row(opening, self._send, margins=(PADDING - 6, 4, PADDING, 12), grows=opening)
        self.setLayout(column(fields, self._banner, bottom, grows=fields))
        for control in (opening, self._send):  # in a flow, every message is sent on connecting
            control.setVisible(self.face.talk.can_open)

    def _connect(self) -> None:
        self._picker.chosen.connect(lambda key: self._choose(int(key)))
        self._name.textEdited.connect(lambda name: self._change(self._current.message.replace(name=name)))
        self._form.edited.connect(lambda message: self._change(message.replace(name=self._name.text())))
        self._opening.clicked.connect(lambda: self._change(self._current.message))
        self._add.clicked.connect(self._add_one)
        self._delete.clicked.connect(self._delete_one)
        self._send.clicked.connect(self._send_current)
        self.face.talk.changed.connect(self._show_talk)
        self.face.talk.message_wanted.connect(self._send_current)

    @property
    def _current(self) -> _Listed:
        return self._listed[self._index]

    def _choose(self, index: int) -> None:
        self._index = index
        self._name.setText(self._current.message.name)
        self._opening.setChecked(self._current.is_opening)
        self._form.show_message(self._current.message, self.call)
        self._show_titles()

    def _change(self, message: Outbound) -> None:
        self._listed[self._index] = _Listed(message, self._opening.isChecked())
        self._show_titles()
        self._keep()

    def _add_one(self) -> None:
        """It goes where the present one goes."""
        like = self._current.message
        self._listed.append(self._blank._replace(message=Outbound(topic=like.topic, event=like.event)))
        self._choose(len(self._listed) - 1)
        self._keep()

    def _delete_one(self) -> None:
        del self._listed[self._index]
        self._listed = self._listed or [self._blank]
        self._choose(max(self._index - 1, 0))
        self._keep()

    def _keep(self) -> None:
        """At an http address, having messages is what makes it a WebSocket, so then the mode is written."""
        keys = self._as_keys()
        is_same_mode = self.call.replace(**keys).mode_at("http://") == self.call.mode_at("http://")
        is_at_stake = not is_same_mode and not self.call.url.lower().startswith(("ws", "mqtt", "kafka"))
        self.draft.edit(**keys, **({"mode": self._mode} if is_at_stake else {}))

    def _as_keys(self) -> dict[str, tuple[Json, ...]]:
        """The short form, `send`, is used for as long as it can say everything."""
        listed = [it for it in self._listed if it != self._blank]
        opening = tuple(it.message for it in listed if it.is_opening)
        saved = tuple(it.message for it in listed if not it.is_opening)
        bare = tuple(it.text if it.json_data is None else it.json_data for it in opening)
        is_short = tuple(map(Outbound.of, bare)) == opening and not getattr(self.draft.base, "messages", ())
        return {
            "send": bare if is_short else (),
            "messages": () if is_short else opening,
            "saved_messages": saved,
        }

    def _show_titles(self) -> None:
        self._picker.offer(
            Alternative(str(index), _title_of(it.message), note="on connecting" if it.is_opening else "")
            for index, it in enumerate(self._listed)
        )
        self._picker.select(str(self._index))

    def _show_talk(self) -> None:
        is_open = self.face.talk.is_open
        self._send.setEnabled(is_open)
        tooltip = Command.SEND.tooltip if is_open else "Connect first."
        self._send.become("Send", "primary" if is_open else "plain", tooltip)
        self._banner.hide()

    def _send_current(self) -> None:
        self._banner.hide()
        tasks.start(self, self.face.talk.say(self._current.message.as_written()), self._banner.report)


def _title_of(message: Outbound) -> str:
    content = " ".join(message.as_text[: 4 * _LONGEST_TITLE].split())
    return shortened(
        message.name or content or message.event or message.topic or "New message", _LONGEST_TITLE
    )
