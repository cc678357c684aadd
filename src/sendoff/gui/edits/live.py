"""A report that keeps up with the files, and with what is typed."""

from collections.abc import Awaitable, Callable, Iterable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.edits.report import Report
from sendoff.gui.edits.rows import Row
from sendoff.gui.widgets.layouts import Switch, column
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.model.errors import Problem, SendoffError

UNDER_WAY = "Changing the files…"

_TYPING_PAUSE_MS = 150


class LiveReport(QWidget):
    """`read` fetches and shows. It is called only while this is on screen, and never twice at once."""

    changed = Signal()
    """Its ticks, or whether it is current."""

    def __init__(self, name: str, backend: Backend, read: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self.report = Report(name)
        self.banner = Banner((0, 0, 0, 8))
        self.placeholder = Placeholder("hourglass", "Reading the files…")
        self.is_current = False
        """Whether it shows the answer to what is asked now, so that its ticks may be acted on."""

        self._backend = backend
        self._read = read
        self._reading = tasks.Reading(self, self._catch_up, self.banner.report)
        self._refusal: Problem | None = None
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._switch = Switch(self.placeholder, self.report)
        self.setLayout(column(self.banner, self._switch, grows=self._switch))

        self._pause.timeout.connect(self.reload)
        self.report.ticks_changed.connect(self.changed)
        backend.refreshed.connect(self.reload)

    def show_rows(self, rows: Iterable[Row], *warnings: str | None, keeps_ticks: bool = True) -> None:
        """With no rows, the placeholder is shown."""
        self.report.show_rows(rows, keeps_ticks=keeps_ticks)
        self.banner.warn("\n".join(filter(None, warnings)))
        self._switch.show_only(self.report if self.report.rows else self.placeholder)

    def follow_typing(self) -> None:
        self._set_current(False)
        self._pause.start()

    def reload(self) -> None:
        self._reading.ask(now=self.isVisible())

    def attempt(self, change: tasks.Task) -> None:
        """Make a change. Nothing else can be started until the files have been read again."""

        async def make() -> None:
            self._set_current(False)
            self._backend.remark(UNDER_WAY)
            try:
                await change
            except SendoffError as error:
                self._refusal = error.problem  # shown after the reading, which would take it down
                self._reading.ask()

        tasks.start(self, make(), self.banner.report)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    async def _catch_up(self) -> None:
        is_sound = True
        try:
            await self._read()
        except SendoffError as error:
            self.show_rows([])
            self.placeholder.report(error.problem)
            is_sound = False
        if self._reading.is_due:
            return

        self._set_current(is_sound and not self._pause.isActive())
        if refusal := self._refusal:
            self._refusal = None
            self.banner.report(refusal)

    def _set_current(self, is_current: bool) -> None:
        self.is_current = is_current
        self.changed.emit()
