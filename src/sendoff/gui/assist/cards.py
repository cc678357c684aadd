"""The parts of a task's result. What a model or a server wrote is only ever shown as plain text."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow
from sendoff.gui.look.tokens import Token, status_tone
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import STRETCH, Item, column, frame, row
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.assist import Assistance, DryRun, FailureGroup, Finding, Flakiness
from sendoff.model.wording import counted

_ROW_HEIGHT = 32
_MOST_ROWS = 8
_LINE_HEIGHT = 20
_MOST_LINES = 18
_MOST_GROUPS = 30


def card(*items: Item) -> QFrame:
    return frame(column(*items, spacing=8, margins=12), "card")


def prose(text: str, tone: Token = "text") -> Label:
    return Label(text, tone=tone, wraps=True, selectable=True)


def pill(text: str, tone: Token = "muted") -> Label:
    label = Label(text, tone=tone, role="pill")
    label.setFixedHeight(24)
    return label


def heading(title: str, *beside: QWidget, before: Sequence[QWidget] = ()) -> QFrame:
    label = Label(title, role="strong", wraps=True, selectable=True)
    line = row(*before, label, *beside, spacing=8, grows=label)
    for widget in (*before, *beside):
        line.setAlignment(widget, Qt.AlignmentFlag.AlignVCenter)
    return frame(line)


def text_view(name: str, text: str, language: str = "") -> TextViewer:
    viewer = TextViewer(name)
    viewer.show_text(text, language)
    viewer.setFixedHeight(_LINE_HEIGHT * (min(text.count("\n") + 1, _MOST_LINES) + 1))
    return viewer


def model_cards(result: Assistance, backend: Backend) -> Iterator[QWidget]:
    """All that is in a model's words, each labelled so."""

    def label() -> Label:
        return pill(f"AI: {result.model}", "violet")

    if result.answer:
        yield card(heading("Explanation", pill("Not verified"), label()), prose(result.answer))
    for finding in result.findings or ():
        yield card(heading(finding.heading, pill("Not verified"), label()), *_of_finding(finding, backend))
    if result.assumptions:
        yield card(heading("Assumptions", label()), *(prose(f"•  {it}") for it in result.assumptions))


def rule_cards(result: Assistance, backend: Backend) -> Iterator[QWidget]:
    groups = result.groups or []
    yield from (_group_card(group, backend) for group in groups[:_MOST_GROUPS])
    if len(groups) > _MOST_GROUPS:
        yield prose(f"`sendoff ai triage` lists the other {len(groups) - _MOST_GROUPS:,} groups.", "muted")
    if result.flakiness:
        yield _flakiness_card(result.flakiness)


def dry_run_cards(dry_run: DryRun) -> Iterator[QWidget]:
    cut = [it.name for it in dry_run.sections if it.is_cut]
    told = f"Nothing has been sent. {dry_run.in_words}" + (f" Cut to fit: {', '.join(cut)}." if cut else "")
    yield prose(told, "muted")
    for message in dry_run.messages:
        yield card(heading(f"{message.role.capitalize()} message"), prose(message.content))


def _of_finding(finding: Finding, backend: Backend) -> Iterator[Item]:
    yield prose(finding.cause)
    if finding.evidence:
        yield prose(finding.evidence, "muted")
    if report := finding.bug_report:

        def copy() -> None:
            QGuiApplication.clipboard().setText(report)
            backend.remark("Copied the bug report")

        button = Button("Copy", kind="quiet")
        button.clicked.connect(copy)
        yield row(Label("Bug report", tone="muted", role="caption"), STRETCH, button)
        yield prose(report)


def _group_card(group: FailureGroup, backend: Backend) -> QFrame:
    rows = [
        [
            Cell(it.title, icon="arrow-elbow-down-right" if it.is_knock_on else "x-circle"),
            Cell(str(it.status), status_tone(it.status), is_data=True) if it.status else NOTHING,
            Cell(it.message, "muted"),
        ]
        for it in group.failures
    ]
    grid = _grid(f"Failures of group {group.number}", {"Test": 280, "Status": 68, "Failure": 0}, rows)

    def open_selected() -> None:
        for member in (group.failures[int(key)] for key in grid.selected_keys):
            if ref := member.response or member.ref:
                backend.go_to(ref)

    grid.opened.connect(open_selected)
    parts: list[QWidget] = [grid]
    if group.changes:
        changed = [[Cell(it.path, is_data=True), _data(it.before), _data(it.after)] for it in group.changes]
        columns = {"Field": 280, "When it last passed": 0, "Now": 0}
        parts.insert(0, _grid(f"Changes of group {group.number}", columns, changed))
    title = heading(f"{group.number}. {group.title}", pill(counted(group.count, "failure"), "bad"))
    fold = Fold("Evidence", *parts)
    if group.number == 1:
        fold.unfold()
    return card(title, prose(group.likely_cause), fold)


def _flakiness_card(flakiness: Flakiness) -> QFrame:
    standing = pill("Flaky", "warning") if flakiness.is_flaky else pill("Not flaky")
    parts: list[Item] = [
        heading(f"Likely pattern: {flakiness.likely_pattern}", standing),
        prose(flakiness.why),
        prose(
            f"{flakiness.in_words}\nPassed: {flakiness.passed.in_words}\nFailed: {flakiness.failed.in_words}",
            "muted",
        ),
    ]
    if rows := [[_data(it.what), _data(it.passing), _data(it.failing)] for it in flakiness.signature]:
        parts.append(_grid("Signature", {"What differs": 280, "In passes": 0, "In failures": 0}, rows))
    return card(*parts)


def _data(text: str | None) -> Cell:
    return Cell(text, is_data=True) if text else NOTHING


def _grid(name: str, columns: dict[str, int], rows: list[list[Cell]]) -> Grid:
    grid = Grid(name)
    grid.show_table(columns, [GridRow(str(number), it) for number, it in enumerate(rows)])
    grid.setFixedHeight(_ROW_HEIGHT * (min(len(rows), _MOST_ROWS) + 1) + 4)
    return grid
