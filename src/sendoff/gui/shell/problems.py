"""The list of what needs the person's hand."""

from PySide6.QtCore import QRect, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import screen_for
from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.layouts import Switch
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.attention import Finding
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref
from sendoff.operations.areas.problems import list_problems
from sendoff.operations.areas.variables import InEnvironment

_DELAY_MS = 300
_MOST_ROWS = 500


class _FindingDelegate(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        finding: Finding = index.data(SUBJECT)
        line = Line(painter, area)
        if finding.level == "error":
            line.icon("x-circle", "bad")
        else:
            line.icon("warning", "warning")
        line.text(finding.place, "muted", width=min(240, area.width() // 4))
        line.text(finding.message)
        line.text(finding.hint, "muted", theme.text_font(12))


class Problems(Switch):
    counted = Signal(int, int)
    """Errors and warnings."""

    def __init__(self, backend: Backend) -> None:
        empty = Placeholder()
        super().__init__(empty)
        self._empty = empty
        self._backend = backend
        self._findings: list[Finding] = []
        self._words: list[str] = []
        self._list = QListWidget()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        show_as_rows(self._list, "Problems found", _FindingDelegate)
        self.add(self._list)
        self._show()

        self._list.itemClicked.connect(self._open)
        self._list.itemActivated.connect(self._open)
        self._timer.timeout.connect(lambda: tasks.start(self, self._load(), self._report))
        backend.variables_changed.connect(self._timer.start)  # as it is after any refresh or send

    def narrow(self, query: str) -> None:
        self._words = query.casefold().split()
        self._show()

    async def _load(self) -> None:
        arguments = InEnvironment(environment=self._backend.environment_id)
        self._take((await self._backend.run(list_problems, arguments)).findings)

    def _report(self, problem: Problem) -> None:
        said = {"message": problem.message, "hint": problem.hint}
        self._take(
            [Finding(level="error", kind="workspace", place="Workspace", ref=Ref(kind="workspace"), **said)]
        )

    def _take(self, findings: list[Finding]) -> None:
        if findings != self._findings:
            self._findings = findings
            errors = sum(finding.level == "error" for finding in findings)
            self.counted.emit(errors, len(findings) - errors)
            self._show()

    def _show(self) -> None:
        self._list.clear()
        for finding in self._findings:
            text = f"{finding.place}: {finding.message}"
            if self._list.count() < _MOST_ROWS and all(word in text.casefold() for word in self._words):
                item = QListWidgetItem(text)
                item.setData(SUBJECT, finding)
                item.setToolTip(plain_tooltip(f"{text}\n{finding.hint}".strip()))
                item.setSizeHint(_FindingDelegate.row_size())
                self._list.addItem(item)

        if self._findings:
            self._empty.say("magnifying-glass", "Nothing matches")
        else:
            self._empty.say("check-circle", "No problems", "Broken files and failing requests show here.")
        self.show_only(self._list if self._list.count() else self._empty)

    def _open(self, item: QListWidgetItem) -> None:
        finding: Finding = item.data(SUBJECT)
        self._backend.go_to(finding.ref, screen_for(finding))
