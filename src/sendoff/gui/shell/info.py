"""The panel beside the pages that says where the current item is, what it uses and how it last went."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QListWidget, QListWidgetItem, QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.history.rows import SendDelegate, send_item
from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label, plain_tooltip
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, column, form, frame, labelled, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.rows import SUBJECT, show_as_rows
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref
from sendoff.model.results import HistoryEntry
from sendoff.model.wording import counted, duration_text
from sendoff.operations.areas.items import ItemInfo, NamesItem, item_info
from sendoff.operations.areas.variables import DescribeVariables, VariableInfo, describe_variables

_WIDTH = 260


class InfoPanel(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._ref: Ref | None = None
        self._shown: object = None
        self._slot = Slot()

        heading = frame(row(Label("Info", role="strong"), margins=(PADDING, 0, 0, 0)), "strip", height=37)
        self.setProperty("role", "info")
        self.setFixedWidth(_WIDTH)
        self.setLayout(column(heading, self._slot, grows=self._slot))
        self.hide()
        backend.variables_changed.connect(self._reload)

    def follow(self, ref: Ref | None) -> None:
        if ref != self._ref:
            self._ref = ref
            self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if self.isVisible() and self._ref:
            tasks.start(self, self._load(self._ref), self._report)
        elif self.isVisible():
            self._shown = None
            self._slot.put(Placeholder("info", "No saved item is open", "Its file and history show here."))

    async def _load(self, ref: Ref) -> None:
        backend = self._backend
        info = await backend.run(item_info, NamesItem(ref=ref))
        scope = DescribeVariables(ref=None if ref.kind == "test" else ref, environment=backend.environment_id)
        known = (await backend.run(describe_variables, scope)).variables if info.variables else []
        times = await self._response_times(ref) if info.recent_sends else {}
        if ref == self._ref and (info, known, times) != self._shown:
            self._shown = info, known, times
            self._slot.put(self._sheet(info, {variable.name: variable for variable in known}, times))

    async def _response_times(self, ref: Ref) -> dict[str, float]:
        from sendoff.operations.areas import figures  # the app starts without them

        times = await self._backend.run(figures.response_time_stats, figures.ResponseTimeStats.of(ref))
        return {name: time for name, time in times.figures().items() if time is not None}

    def _report(self, problem: Problem) -> None:
        self._shown = None
        self._slot.put(Placeholder("warning-circle", problem.message, problem.hint))

    def _sheet(self, info: ItemInfo, known: dict[str, VariableInfo], times: dict[str, float]) -> QWidget:
        size = "" if info.requests is None else f" of {counted(info.requests, 'request')}"
        name = Label(info.name, role="title", wraps=True, selectable=True)
        kind = Label(info.ref.kind.capitalize() + size, tone="muted", role="note")
        parts: list[QWidget] = [frame(column(name, kind, self._buttons(info), spacing=8))]
        if info.file:
            # A path has no spaces, at which alone a label would wrap it.
            parts.append(labelled("File", Label(info.file.replace("/", "/\u200b"), wraps=True)))
        if info.variables:
            lines = (_variable_line(name, known.get(name), info.ref) for name in info.variables)
            parts.append(labelled("Variables it uses", frame(column(*lines, spacing=6))))
        if times:
            parts.append(labelled("Response times", _time_lines(times)))
        if info.ref.kind == "request":
            parts.append(labelled("Latest sends", self._sends(info.recent_sends)))
        return form(*parts)

    def _buttons(self, info: ItemInfo) -> QWidget:
        copy = Button("Copy link")
        copy.clicked.connect(lambda: self._copy(info.link))
        if info.file is None:
            return frame(row(copy, STRETCH))

        folder = QUrl.fromLocalFile((self._backend.root / info.file).parent)
        show = Button("Open folder")
        show.clicked.connect(lambda: QDesktopServices.openUrl(folder))
        return frame(row(copy, show, spacing=8))

    def _copy(self, link: str) -> None:
        QApplication.clipboard().setText(link)
        self._backend.remark("The link is on the clipboard.")

    def _sends(self, entries: list[HistoryEntry]) -> QWidget:
        if not entries:
            return Label("It has not been sent yet.", tone="faint")

        def open_entry(item: QListWidgetItem) -> None:
            self._backend.go_to(item.data(SUBJECT).ref)

        sends = QListWidget()
        show_as_rows(sends, "Latest sends", SendDelegate)
        for entry in entries:
            sends.addItem(send_item(entry))
        sends.setFixedHeight(len(entries) * SendDelegate.height)
        sends.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        sends.itemClicked.connect(open_entry)
        sends.itemActivated.connect(open_entry)
        return sends


def _time_lines(times: dict[str, float]) -> QWidget:
    lines = (
        row(Label(name, tone="muted"), STRETCH, Label(duration_text(time))) for name, time in times.items()
    )
    return frame(column(*lines, spacing=6))


def _variable_line(name: str, variable: VariableInfo | None, user: Ref) -> QWidget:
    is_resolved = variable is not None and variable.is_resolved
    is_left_to_a_run = user.kind == "test"  # whose steps set variables of their own
    label = ElidedLabel(name, tone="good" if is_resolved else "text" if is_left_to_a_run else "bad")
    label.setFont(theme.data_font())
    label.setToolTip(plain_tooltip(variable.value if variable else ""))
    scope = variable.scope if variable and is_resolved else "" if is_left_to_a_run else "not set"
    return frame(row(label, Label(scope, tone="muted", role="note"), spacing=8))
