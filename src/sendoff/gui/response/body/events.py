"""Server-sent events as they arrive: a row for each, above the data of the one that is chosen."""

from collections.abc import Iterator
from datetime import datetime

from PySide6.QtCore import QModelIndex, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from sendoff.gui.look.tokens import Token
from sendoff.gui.response.body.grid import Grid, GridModel
from sendoff.gui.response.footnote import Footnote
from sendoff.gui.widgets.chores import Chore
from sendoff.gui.widgets.layouts import column, side_by_side
from sendoff.gui.widgets.tool_row import ToolRow
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.content import Content
from sendoff.model.event_stream import EventParser, ServerEvent
from sendoff.model.json_layout import laid_out, starts_as_json
from sendoff.model.wording import counted

MOST_EVENTS = 10_000

_LONGEST_CELL = 300
_GATHERING_MS = 50
_TIME, _NAME, _ID, _DATA = range(4)


class _Model(GridModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, ["Time", "Event", "Id", "Data"])
        self.events: list[ServerEvent] = []

    def height(self) -> int:
        return len(self.events)

    def cell(self, row: int, column: int) -> tuple[str, Token]:
        event = self.events[row]
        if column == _TIME:
            time = datetime.fromtimestamp(event.arrived_at or 0).astimezone()
            return f"{time:%H:%M:%S}.{time.microsecond // 1000:03}", "muted"
        text = {_NAME: event.name, _ID: event.id, _DATA: event.data}[column]
        return text[:_LONGEST_CELL].replace("\n", " ⏎ "), "blue" if column == _NAME else "text"

    def add(self, events: list[ServerEvent]) -> None:
        if events := events[-MOST_EVENTS:]:
            self.beginInsertRows(QModelIndex(), len(self.events), len(self.events) + len(events) - 1)
            self.events += events
            self.endInsertRows()
            self.drop_oldest(len(self.events) - MOST_EVENTS)

    def drop_oldest(self, count: int) -> None:
        if count > 0:
            self.beginRemoveRows(QModelIndex(), 0, count - 1)
            del self.events[:count]
            self.endRemoveRows()


class EventsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._kept: list[ServerEvent] = []
        self._waiting: list[ServerEvent] = []
        self._count = 0
        self._model = _Model(self)
        self._reading = Chore(self)
        self._gathering = QTimer(self, singleShot=True, interval=_GATHERING_MS)

        self._search = ToolRow("Find events", "Words in the name or the data", "Close the search")
        self._grid = Grid("Events received")
        self._data = TextViewer("Data of the event")
        self._footnote = Footnote("No events yet")
        self._lay_out()

        self._gathering.timeout.connect(self._show_waiting)
        self._grid.selectionModel().currentRowChanged.connect(self._show_data)
        self._search.field.textChanged.connect(self._narrow)
        self._search.closed.connect(self._search.field.clear)
        self._search.closed.connect(self._grid.setFocus)

    def read(self, content: Content) -> None:
        """A stream that has ended, as history has it."""

        def steps() -> Iterator[None]:
            parser = EventParser()
            for text in content.texts():
                self.add(parser.feed(text))
                yield

        self._grid.hideColumn(_TIME)
        self._reading.start(steps())

    def add(self, events: list[ServerEvent]) -> None:
        self._waiting += events
        if not self._gathering.isActive():
            self._gathering.start()

    def open_search(self) -> None:
        self._search.open()

    def _lay_out(self) -> None:
        grid = self._grid
        grid.setModel(self._model)
        grid.setShowGrid(False)
        grid.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        grid.verticalHeader().hide()
        grid.hideColumn(_ID)
        for index, characters in ((_TIME, 12), (_NAME, 10), (_ID, 4)):
            grid.setColumnWidth(index, grid.room_for(characters))

        parts = side_by_side(grid, self._data, (600, 400))
        parts.setOrientation(Qt.Orientation.Vertical)
        self._data.hide()
        self.setLayout(column(self._search, parts, self._footnote, grows=parts))
        self.setFocusProxy(grid)

    def _show_waiting(self) -> None:
        events, self._waiting = self._waiting, []
        self._count += len(events)
        self._kept = (self._kept + events)[-MOST_EVENTS:]
        if any(event.id for event in events):
            self._grid.showColumn(_ID)
        self._append(events[-MOST_EVENTS:])

    def _narrow(self) -> None:
        self._grid.selectionModel().clear()
        self._model.drop_oldest(self._model.height())
        self._append(self._kept)

    def _append(self, events: list[ServerEvent]) -> None:
        """It follows the stream, unless the person has scrolled up."""
        phrase, bar = self._search.field.text().casefold(), self._grid.verticalScrollBar()
        is_following = bar.value() == bar.maximum() and any(event.arrived_at for event in events)
        self._model.add([it for it in events if not phrase or phrase in f"{it.name} {it.data}".casefold()])
        if is_following:
            self._grid.scrollToBottom()

        dropped = f", of which the last {MOST_EVENTS:,} are listed" if self._count > MOST_EVENTS else ""
        self._footnote.say(counted(self._count, "event") + dropped)
        self._search.tally.setText(f"{self._model.height():,} found" if phrase else "")

    def _show_data(self, index: QModelIndex) -> None:
        self._data.setVisible(index.isValid())
        data = self._model.events[index.row()].data if index.isValid() else ""
        if data.lstrip().startswith(("{", "[")) and starts_as_json(data, is_whole=True):
            self._data.show_pieces(laid_out([data]), "json")
        else:
            self._data.show_text(data)
