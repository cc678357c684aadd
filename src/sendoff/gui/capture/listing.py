"""The live list of captured exchanges, with its search."""

from bisect import bisect_left

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow, time_cell
from sendoff.gui.look.tokens import Token, method_tone
from sendoff.gui.widgets.controls import FilterField, Tick
from sendoff.gui.widgets.layouts import PADDING, Switch, column, row, ticked
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.capture import TUNNEL, Colour, Line
from sendoff.model.errors import Problem
from sendoff.model.wording import local_time, size_text
from sendoff.operations.areas.capture_reading import Followed, Follows, follow_capture

_PAUSE_MS = 250
_CATCHING_UP_MS = 20
_AT_A_TIME = 200
_COLUMNS = {"Status": 84, "Method": 80, "URL": 0, "Time": 84, "Size": 80, "Program": 110, "Began": 88}
_ROOM_FOR_ALL = 820
_LEAST_NEEDED = ("Size", "Began")
_ANY = "any"
_STATUSES = {_ANY: "Any status", "failed": "Failed", "2xx": "2xx", "3xx": "3xx", "4xx": "4xx", "5xx": "5xx"}
_TONES: dict[Colour, Token] = {
    "red": "bad",
    "orange": "warning",
    "green": "good",
    "blue": "blue",
    "purple": "violet",
}
_WASHES: dict[Colour | None, Token] = {"red": "bad_wash", "orange": "warning_wash"}


class Listing(QWidget):
    followed = Signal(object)
    """Carries the `CaptureState`, each time that it has looked."""

    def __init__(self, backend: Backend, *tools: QWidget) -> None:
        super().__init__()
        self._backend = backend
        self._positions: list[int] = []
        self._reached = self._wanted = ""
        self._edition = 0
        self._is_reading = False

        self.grid = Grid("Captured exchanges")
        self.grid.setSelectionMode(Grid.SelectionMode.ExtendedSelection)
        self.search, self._deep = FilterField("Search the traffic"), Tick("In bodies")
        self._status = Choice("Status", (Alternative(key, title) for key, title in _STATUSES.items()))
        self._empty = Placeholder()
        self._switch = Switch(self._empty, self.grid)
        controls = row(self.search, ticked(self._deep), self._status, *tools, spacing=8, grows=self.search)
        self.setLayout(
            column(controls, self._switch, spacing=8, margins=(PADDING, 8, PADDING, 8), grows=self._switch)
        )

        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)
        for signal in (self.search.textChanged, self._deep.toggled, self._status.chosen):
            signal.connect(self.start_over)
        self.start_over()

    @property
    def is_narrowed(self) -> bool:
        return bool(self.search.text().strip()) or self._status.key != _ANY

    @property
    def shown_ids(self) -> list[str]:
        return [f"c{position}" for position in self._positions]

    def start_over(self) -> None:
        """After a change to the search, or to the rules that colour the rows."""
        self._edition += 1
        self._reached = ""
        self._timer.start(_CATCHING_UP_MS)

    def go_to(self, exchange_id: str) -> None:
        """It is selected once the list has got that far."""
        self._wanted = exchange_id
        self.search.clear()
        self._status.select(_ANY)
        self.start_over()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start(0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def _fit_columns(self) -> None:
        for number, title in enumerate(_COLUMNS):
            self.grid.setColumnHidden(number, title in _LEAST_NEEDED and self.width() < _ROOM_FOR_ALL)

    def _look(self) -> None:
        """One look at a time, and a bounded one, so that a flood can pile nothing up."""
        if self._is_reading or not self.isVisible():
            return
        status, edition = self._status.key, self._edition
        wanted = Follows(
            search=self.search.text(),
            deep=self._deep.isChecked(),
            status="" if status == _ANY else status,
            after=self._reached,
            limit=_AT_A_TIME,
        )

        async def read() -> None:
            followed = await self._backend.run(follow_capture, wanted)
            self._is_reading = False
            if edition == self._edition:
                self._take(followed)
            self._timer.start(_CATCHING_UP_MS if followed.is_behind or not self._reached else _PAUSE_MS)

        self._is_reading = True
        tasks.start(self, read(), self._report)

    def _take(self, followed: Followed) -> None:
        if not self._reached:
            self._wanted = self._wanted or next(iter(self.grid.selected_keys), "")
            self._positions = []
            self.grid.show_table(_COLUMNS, [])
            self._fit_columns()

        gone = bisect_left(self._positions, followed.first) if followed.first else len(self._positions)
        if gone or followed.lines:
            self._positions = self._positions[gone:] + [int(line.id[1:]) for line in followed.lines]
            self.grid.shift_rows(gone, list(map(_row_of, followed.lines)))
        if any(line.id == self._wanted for line in followed.lines):
            self.grid.select(self._wanted)
            self.grid.scrollTo(self.grid.currentIndex())
        self._reached, self._wanted = followed.reached, self._wanted if followed.is_behind else ""

        if followed.state.exchanges:
            self._empty.say("magnifying-glass", "Nothing matches")
        elif followed.state.proxy:
            self._empty.say(
                "broadcast", "Waiting for traffic", f"Set a program's proxy to {followed.state.proxy.url}."
            )
        else:
            self._empty.say(
                "broadcast",
                "No traffic yet",
                "Start the proxy, or open a HAR file.",
                keys=Command.SEND.shortcut,
            )
        self._switch.show_only(self.grid if self._positions else self._empty)
        self.followed.emit(followed.state)

    def _report(self, problem: Problem) -> None:
        self._is_reading = False
        self._empty.report(problem)
        self._switch.show_only(self._empty)
        self._timer.start(4 * _PAUSE_MS)


def _status_of(line: Line) -> Cell:
    if line.status:
        tone: Token = "bad" if line.status >= 400 else "good" if line.status < 300 else "muted"
        return Cell(str(line.status), tone, "magic-wand" if line.rules else "", is_data=True)
    return Cell("Tunnel", "muted") if line.method == TUNNEL and not line.error else Cell("Failed", "bad")


def _row_of(line: Line) -> GridRow:
    tone, flag = (_TONES[line.highlight], "flag") if line.highlight else ("text", "")
    cells = (
        _status_of(line),
        Cell(line.method, method_tone(line.method), is_data=True),
        Cell(line.url, tone, flag, is_data=True),
        time_cell(line.duration_ms),
        Cell(size_text(line.body_bytes), "muted", is_data=True) if line.body_bytes else NOTHING,
        Cell(line.program_name, "muted") if line.program else NOTHING,
        Cell(f"{local_time(line.time):%H:%M:%S}", "muted", is_data=True),
    )
    wash = _WASHES.get(line.highlight)
    return GridRow(line.id, [cell._replace(wash=wash) for cell in cells] if wash else cells)
