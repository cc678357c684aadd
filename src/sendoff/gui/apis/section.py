"""What the sections of an API's page have in common."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, Grid, GridRow
from sendoff.gui.look.tokens import VERDICT_TONES, method_tone
from sendoff.gui.widgets.controls import ElidedLabel, FilterField, Label
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Item, Switch, column, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict

ENDPOINT_COLUMNS = {"Method": 80, "Path": 0}

_FILTER_WIDTH = 200


class Section(QWidget):
    """A subclass gives `read`, which is called when it comes into view, and then whenever files change."""

    def __init__(self, backend: Backend, ref: Ref) -> None:
        super().__init__()
        self.backend = backend
        self.ref = ref
        self.spec = ref.collection_id or ref.path or ""
        """What operations call this API."""

        self.banner = Banner((0, 0, 0, 0))
        backend.refreshed.connect(self.reload)

    async def read(self) -> None:
        raise NotImplementedError

    def send(self) -> None:
        """Ctrl+Enter."""

    def cancel(self) -> None:
        """Esc, or the tab is closing."""

    def attempt(self, task: tasks.Task) -> None:
        self.banner.hide()
        tasks.start(self, task, self.banner.report)

    def reload(self) -> None:
        if self.isVisible():
            self.banner.hide()
            tasks.start(self, self.read(), self.report_unreadable)

    def report_unreadable(self, problem: Problem) -> None:
        self.banner.report(problem)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()


class GridSection(Section):
    """Tools, a verdict with its reason, and a grid that can be filtered, or else why that is empty."""

    def __init__(self, backend: Backend, ref: Ref, name: str, columns: dict[str, int]) -> None:
        """`columns` has each title's width. Those with 0 share what is left."""
        super().__init__(backend, ref)
        self.grid = Grid(name)
        self.filter = FilterField(f"Filter the {name.lower()}")
        self.filter.setMaximumWidth(_FILTER_WIDTH)
        self._columns = columns
        self._rows: Sequence[GridRow] = ()
        self._why_empty = "hourglass", "Reading", ""
        self._verdict, self._summary = Label(role="pill"), ElidedLabel(tone="muted")
        self._verdict.setFixedHeight(24)
        self._outcome = frame(row(self._verdict, self._summary, spacing=12, grows=self._summary))
        self._placeholder = Placeholder(*self._why_empty)
        self.listing = Switch(self._placeholder, self.grid)

        self.filter.textChanged.connect(self._show_matching)
        self.filter.returnPressed.connect(self.grid.setFocus)

    def lay_out(self, *tools: Item, body: QWidget | None = None) -> None:
        """A `body` takes the place of `listing`, and has it inside."""
        parts = row(self.filter, STRETCH, *tools, spacing=8), self._outcome, self.banner, body or self.listing
        self.setLayout(column(*parts, spacing=12, margins=(PADDING, 12, PADDING, PADDING), grows=parts[-1]))
        self._outcome.hide()
        self.listing.show_only(self._placeholder)

    def show_outcome(self, verdict: Verdict | None, summary: str) -> None:
        title, tone = (verdict.capitalize(), VERDICT_TONES[verdict]) if verdict else ("", None)
        self._verdict.say(title, tone)
        self._summary.setText(summary)
        self._outcome.setVisible(bool(verdict or summary))

    def show_rows(self, rows: Sequence[GridRow], icon: str, if_empty: str, advice: str = "") -> None:
        self._rows, self._why_empty = rows, (icon, if_empty, advice)
        self._show_matching()

    def report_unreadable(self, problem: Problem) -> None:
        """What was shown, and above all a verdict, is of a document that is no longer there."""
        self.show_outcome(None, "")
        self.show_rows((), "warning-circle", problem.message, problem.hint)
        self._placeholder.report(problem)

    def _show_matching(self) -> None:
        words = self.filter.text().casefold().split()

        def matches(candidate: GridRow) -> bool:
            text = " ".join(cell.text for cell in candidate.cells).casefold()
            return len(candidate.cells) > 1 and all(word in text for word in words)

        rows = list(filter(matches, self._rows)) if words else self._rows
        self.grid.show_table(self._columns, rows)
        self._placeholder.say(*(("magnifying-glass", "Nothing matches") if self._rows else self._why_empty))
        self.listing.show_only(self.grid if rows else self._placeholder)


def endpoint_cells(key: str) -> list[Cell]:
    """The method and the path, for the columns of `ENDPOINT_COLUMNS`."""
    method, _, path = key.partition(" ")
    return [Cell(method, method_tone(method), is_data=True), Cell(path, is_data=True)]
