"""The row in which a JSONPath narrows the body."""

from PySide6.QtCore import QTimer, Signal

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import restyle
from sendoff.gui.widgets.tool_row import ToolRow
from sendoff.model.content import Content
from sendoff.model.errors import Problem
from sendoff.operations.areas.bodies import FilterBody, FilteredBody, filter_body

_TYPING_PAUSE_MS = 300


class FilterRow(ToolRow):
    filtered = Signal(object)
    """Carries a `FilteredBody`, or `None` for the whole body."""

    complained = Signal(str)
    """Says what is wrong with the path, or nothing when it has been mended."""

    def __init__(self, backend: Backend) -> None:
        super().__init__("JSONPath", "$.items[?@.price > 10].name", "Close the filter")
        self._backend = backend
        self._content: Content | None = None
        self._job: Job[FilteredBody] | None = None
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self.field.setFont(theme.data_font())

        self.field.textChanged.connect(lambda: self._typing_pause.start())
        self.field.returnPressed.connect(self._apply)
        self._typing_pause.timeout.connect(self._apply)
        self.closed.connect(self._apply)

    def narrow(self, content: Content | None) -> None:
        """The path stays from one response to the next, unless that is not JSON."""
        self._content = content
        if content is None:
            self.hide()
        self._apply()

    def _apply(self) -> None:
        self._typing_pause.stop()
        if self._job:
            self._job.cancel()
        self._job = None

        path = "" if self.isHidden() else self.field.text().strip()
        if path and self._content:
            self._say("Filtering…")
            self._job = self._backend.run(filter_body, FilterBody(content=self._content, path=path))
            tasks.start(self, self._show(self._job), self._report)
        else:
            self._say("")
            self.filtered.emit(None)

    async def _show(self, job: Job[FilteredBody]) -> None:
        found = await job
        if job is self._job:
            self._say(f"{found.matches:,} match{'' if found.matches == 1 else 'es'}")
            self.filtered.emit(found)

    def _report(self, problem: Problem) -> None:
        if self._job:
            self._say("", complaint=f"{problem.message} {problem.hint}".strip())

    def _say(self, tally: str, complaint: str = "") -> None:
        self.tally.setText(tally)
        if bool(complaint) != bool(self.field.property("invalid")):
            restyle(self.field, invalid=bool(complaint))
        self.complained.emit(complaint)
