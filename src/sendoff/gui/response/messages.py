"""A log of messages: a row for each, above the whole of the one that is chosen."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import QModelIndex, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Actions, Command
from sendoff.gui.look.tokens import Token
from sendoff.gui.response.body.grid import Grid, GridModel
from sendoff.gui.response.footnote import Footnote
from sendoff.gui.widgets.controls import ElidedLabel, IconButton, text_field
from sendoff.gui.widgets.layouts import PADDING, column, frame, row, side_by_side
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model import exact_json
from sendoff.model.json_layout import laid_out, starts_as_json
from sendoff.model.messages import DROPPED, Direction, Message, MessageLog
from sendoff.model.results import Exchange
from sendoff.model.wording import counted

_LONGEST_CELL = 300
_LONGEST_TOPIC = 24
_BETWEEN_LOOKS_MS = 100
_ARROW, _TIME, _TOPIC, _DATA = range(4)
_ARROWS: dict[Direction, tuple[str, Token]] = {
    "sent": ("↑", "warning"),
    "received": ("↓", "good"),
    "note": ("•", "faint"),
}
_DIRECTIONS = {"": "All", "received": "Received", "sent": "Sent"}


class _Model(GridModel):
    def __init__(self, parent: QObject, topic: str) -> None:
        super().__init__(parent, ["", "Time", topic, "Data"])
        self.messages: Sequence[Message] = ()

    def height(self) -> int:
        return len(self.messages)

    def cell(self, row: int, column: int) -> tuple[str, Token]:
        message = self.messages[row]
        if column == _ARROW:
            return _ARROWS[message.direction]
        if column == _TIME:
            time = datetime.fromtimestamp(message.time).astimezone()
            return f"{time:%H:%M:%S}.{time.microsecond // 1000:03}", "muted"
        if column == _TOPIC:
            return message.topic[:_LONGEST_CELL], "blue"
        text = message.data[:_LONGEST_CELL].replace("\n", " ⏎ ")
        if message.is_binary:
            return f"base64: {text}", "violet"
        return text, "muted" if message.direction == "note" else "text"

    def show(self, messages: Sequence[Message]) -> None:
        """Without a reset, which would take the scroll position with it."""
        before, after = len(self.messages), len(messages)
        if after > before:
            self.beginInsertRows(QModelIndex(), before, after - 1)
        elif after < before:
            self.beginRemoveRows(QModelIndex(), after, before - 1)
        self.messages = messages
        if after != before:
            (self.endInsertRows if after > before else self.endRemoveRows)()
        if after:
            self.dataChanged.emit(self.index(0, 0), self.index(after - 1, _DATA))


class MessageLogView(QWidget):
    """It looks at a live log ten times a second, so a flood costs the window no more than a trickle."""

    def __init__(self, topic: str = "Topic") -> None:
        super().__init__()
        self._log: MessageLog | None = None
        self._seen = 0
        self._messages: Sequence[Message] = ()
        self._chosen: Message | None = None
        self._model = _Model(self, topic)
        self._looking = QTimer(self, interval=_BETWEEN_LOOKS_MS)

        self._search = text_field("Find messages", "Find words in the messages")
        self._direction = Choice("Direction", (Alternative(*pair) for pair in _DIRECTIONS.items()), "quiet")
        self._pause = IconButton("pause", "Hold the list still")
        self._grid = Grid("Messages")
        self._details = ElidedLabel(tone="muted", role="note")
        self._data = TextViewer("Data of the message")
        self._whole = frame(column(row(self._details, margins=(PADDING, 4, PADDING, 0)), self._data))
        self._footnote = Footnote("No messages yet")
        self._lay_out()

        self._looking.timeout.connect(self._look)
        self._search.textChanged.connect(self._list)
        self._direction.chosen.connect(self._list)
        self._grid.selectionModel().currentRowChanged.connect(self._choose)
        Actions(self).bind({Command.FIND: self.open_search}, within=self._grid)

    def follow(self, log: MessageLog) -> None:
        self._log, self._seen = log, -1
        self._pause.setChecked(False)
        self._pause.show()
        self._looking.start()
        self._look()

    def show_messages(self, messages: Sequence[Message]) -> None:
        """Those of a conversation that has ended."""
        self._looking.stop()
        self._pause.hide()
        self._log, self._messages = None, messages
        self._list()

    def show_exchange(self, exchange: Exchange) -> None:
        self.show_messages(exchange.messages or ())

    def hide_times(self) -> None:
        self._grid.hideColumn(_TIME)

    def open_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def _lay_out(self) -> None:
        grid = self._grid
        grid.setModel(self._model)
        grid.setShowGrid(False)
        grid.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        grid.verticalHeader().hide()
        grid.setColumnWidth(_ARROW, grid.room_for(1))
        grid.setColumnWidth(_TIME, grid.room_for(12))
        grid.hideColumn(_TOPIC)
        self._pause.setCheckable(True)
        self._pause.hide()
        self._whole.hide()

        tools = row(self._search, self._direction, self._pause, spacing=4, margins=(12, 4, 8, 4))
        parts = side_by_side(grid, self._whole, (600, 400))
        parts.setOrientation(Qt.Orientation.Vertical)
        self.setLayout(column(frame(tools, "tool-row"), parts, self._footnote, grows=parts))
        self.setFocusProxy(grid)

    def _look(self) -> None:
        if self._log and self._log.total != self._seen and not self._pause.isChecked():
            bar = self._grid.verticalScrollBar()
            is_following = bar.value() == bar.maximum()
            self._seen, self._messages = self._log.total, self._log.kept()
            self._list()
            if is_following:
                self._grid.scrollToBottom()

    def _list(self) -> None:
        phrase, direction = self._search.text().casefold(), self._direction.key
        listed = [
            it
            for it in self._messages
            if direction in ("", it.direction) and (not phrase or phrase in _searched(it))
        ]
        chosen = self._chosen
        self._model.show(listed)
        self._keep_chosen(chosen, listed)
        self._fit_topics(listed)

        total = sum(map(_count_of, self._messages))
        found = f"{len(listed):,} found among " if phrase or direction else ""
        self._footnote.say(f"{found}{counted(total, 'message')}" if total else "No messages yet")

    def _keep_chosen(self, chosen: Message | None, listed: list[Message]) -> None:
        """Its row moves as older ones are dropped."""
        position = next((row for row, it in enumerate(listed) if it is chosen), None)
        if position is None:
            self._grid.selectionModel().clear()
        elif position != self._grid.currentIndex().row():
            self._grid.selectRow(position)

    def _fit_topics(self, listed: list[Message]) -> None:
        longest = max((len(it.topic) for it in listed), default=0)
        self._grid.setColumnHidden(_TOPIC, not longest)
        width = self._grid.room_for(min(max(longest, len(self._model.titles[_TOPIC])), _LONGEST_TOPIC))
        if longest and width != self._grid.columnWidth(_TOPIC):
            self._grid.setColumnWidth(_TOPIC, width)

    def _choose(self, index: QModelIndex) -> None:
        message = self._model.messages[index.row()] if index.isValid() else None
        is_same, self._chosen = message is self._chosen, message
        self._whole.setVisible(message is not None)
        if message is None or is_same:
            return
        details = (f"{name} {exact_json.text_of(value)}" for name, value in message.details.items())
        self._details.setText(
            "  ·  ".join(filter(None, (message.direction.capitalize(), message.topic, *details)))
        )
        if message.data.lstrip().startswith(("{", "[")) and starts_as_json(message.data, is_whole=True):
            self._data.show_pieces(laid_out([message.data]), "json")
        else:
            self._data.show_text(message.data)


def _searched(message: Message) -> str:
    return f"{message.topic} {message.data} {' '.join(map(str, message.details.values()))}".casefold()


def _count_of(message: Message) -> int:
    return int(message.details.get(DROPPED, 0)) if message.direction == "note" else 1
