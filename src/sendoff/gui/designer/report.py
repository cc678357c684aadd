"""The pane under the canvas: a run's timeline and variables, lint's findings, and the runs from before."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRect, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.selection import Selection
from sendoff.gui.look import theme
from sendoff.gui.runner.wording import SEPARATOR, standing_of, totals_text, when_text
from sendoff.gui.widgets.controls import ElidedLabel, IconButton, Label, plain_tooltip
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Switch, column, frame
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.gui.widgets.tabs import HEIGHT, Sections
from sendoff.gui.widgets.timeline import TimelineChart
from sendoff.model.errors import SendoffError
from sendoff.model.flows.timeline import timeline_of
from sendoff.model.runs import Run, StepValue
from sendoff.operations.areas.flow_designing import Finding, NamesFile, list_runs_of_file

TIMELINE, VARIABLES, PROBLEMS = "Timeline", "Variables", "Problems"

_OPEN_HEIGHT = 204
_NAME_WIDTH = 200
_REDRAWING_MS = 150


class _FindingDelegate(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        finding: Finding = index.data(SUBJECT)
        line = Line(painter, area)
        line.icon(*(("x-circle", "bad") if finding.level == "error" else ("warning", "warning")))
        line.text(f"line {finding.line}" if finding.line else "", "muted", theme.data_font(11), width=60)
        line.text(finding.rule, "faint", theme.data_font(11), at_end=True)
        line.text(finding.message)
        line.text(finding.hint, "muted", theme.text_font(12))


class _Part(Switch):
    """Its content, or a line that says why there is none."""

    def __init__(self, content: QWidget, excuse: str) -> None:
        vacancy = frame(column(Label(excuse, tone="muted"), STRETCH, margins=PADDING))
        super().__init__(vacancy, content)
        self._content, self._vacancy = content, vacancy

    def set_filled(self, is_filled: bool) -> None:
        self.show_only(self._content if is_filled else self._vacancy)


class Report(Sections):
    finding_chosen = Signal(object)
    step_chosen = Signal(str)
    height_wanted = Signal(int)

    def __init__(self, backend: Backend, draft: FlowDraft, playback: Playback, selection: Selection) -> None:
        chart, sheet, findings = TimelineChart(), Sheet("Variables of the run"), QListWidget()
        parts = {
            TIMELINE: _Part(chart, f"Run the flow ({Command.SEND.shortcut}) to see when each step ran."),
            VARIABLES: _Part(sheet, "No step has set a variable yet."),
            PROBLEMS: _Part(findings, "Lint finds nothing wrong."),
        }
        super().__init__(
            "Run and problems", {title: partial(parts.__getitem__, title) for title in parts}, TIMELINE
        )
        for title in (VARIABLES, PROBLEMS):
            parts[title].setParent(self)  # so that it is destroyed with the pane, opened or not
            parts[title].hide()
        self._backend, self._draft, self._playback, self._selection = backend, draft, playback, selection
        self._chart, self._sheet, self._findings = chart, sheet, findings
        self._parts = parts
        self._charted = ("", 0)
        show_as_rows(findings, "Findings", _FindingDelegate)

        self._verdict = Label(role="pill")
        self._verdict.setFixedHeight(24)
        self._totals = ElidedLabel(tone="muted", role="note")
        self._runs = Choice("Run to show", role="quiet", prompt="Past runs")
        self._fold = IconButton("rows", "Show or hide this pane")
        self._fold.setCheckable(True)
        self._redrawing = QTimer(self, singleShot=True, interval=_REDRAWING_MS)
        self._bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.strip.setSpacing(8)
        self.strip.addSpacing(8)
        for widget in (self._verdict, self._totals, self._runs, self._fold):
            self.strip.addWidget(widget)

        self._connect()
        self._set_open(is_open=False)
        self._show_run()

    def unfold(self, title: str | None = None) -> None:
        self._fold.setChecked(True)
        if title:
            self.bring_forward(title)

    async def read_runs(self) -> None:
        runs: list[Run] = []
        with suppress(SendoffError):  # a file can be edited without its past
            runs = (await self._backend.run(list_runs_of_file, NamesFile(path=self._draft.path))).runs
        self._runs.offer(
            Alternative(run.run_id, when_text(run), note=f"{standing_of(run).word}  {run.environment or ''}")
            for run in runs
        )
        shown = self._playback.run
        self._runs.select(next((run.run_id for run in runs if shown and run.run_id == shown.run_id), ""))
        self._runs.setVisible(bool(runs))

    def _connect(self) -> None:
        self._fold.toggled.connect(self._set_open)
        self._bar.tabBarClicked.connect(lambda: self.unfold())
        self._bar.currentChanged.connect(lambda: self.unfold())
        self._runs.chosen.connect(self._recall)
        self._chart.chosen.connect(lambda span: self.step_chosen.emit(span.key))
        for signal in (self._findings.itemClicked, self._findings.itemActivated):
            signal.connect(lambda item: self.finding_chosen.emit(item.data(SUBJECT)))
        self._redrawing.timeout.connect(self._show_run)
        self._playback.changed.connect(self._redraw_soon)
        self._selection.changed.connect(self._redraw_soon)
        self._draft.reviewed.connect(self._show_findings)
        self._backend.history_changed.connect(self._follow_history)

    def _follow_history(self) -> None:
        dialogs.attempt(self, self.read_runs())

    def _set_open(self, is_open: bool) -> None:
        self._switch.setVisible(is_open)
        self.height_wanted.emit(_OPEN_HEIGHT if is_open else HEIGHT + 1)

    def _recall(self, run_id: str) -> None:
        self.unfold()
        dialogs.attempt(self, self._playback.recall(self._draft.path, run_id))

    def _redraw_soon(self) -> None:
        if not self._redrawing.isActive():
            self._redrawing.start()

    def _show_run(self) -> None:
        playback, run = self._playback, self._playback.run
        self._runs.setEnabled(not playback.is_going)
        self._show_standing()

        if self._charted != (charted := (run.run_id if run else "", len(playback.results))):
            self._charted = charted
            self._chart.show_timeline(timeline_of(playback.results))
        self._parts[TIMELINE].set_filled(bool(playback.results))
        groups = self._variables()
        self._sheet.show_groups(groups)
        self._parts[VARIABLES].set_filled(any(group.facts for group in groups))

    def _show_standing(self) -> None:
        playback, totals = self._playback, ""
        if playback.pause:
            self._verdict.say("Paused", "warning")
        elif playback.is_going:
            self._verdict.say("Running", "accent")
        elif playback.run:
            standing, ended = standing_of(playback.run), playback.flow_pass
            self._verdict.say(standing.word, standing.tone)
            row = f"row {ended.iteration}{SEPARATOR}" if ended and ended.row else ""
            totals = row + totals_text(playback.run)
        self._verdict.setVisible(playback.is_going or playback.run is not None)
        self._totals.setText(totals)

    def _variables(self) -> list[Group]:
        playback, nodes, key = self._playback, self._draft.graph.nodes, self._selection.step

        def name_of(key: str) -> str:
            return nodes[key].name if key in nodes else key

        def group(heading: str, values: Iterable[StepValue], fresh: Iterable[StepValue] = ()) -> Group:
            names = {value.name for value in fresh}
            facts = [Fact(it.name, it.value, "accent" if it.name in names else "muted") for it in values]
            return Group(heading, facts, name_width=_NAME_WIDTH)

        if key and (results := playback.results_of(key)):
            own = [value for result in results if result.step for value in result.step.values]
            return [group(f'After "{name_of(key)}"', playback.values_after(key), own)]
        if playback.pause:
            return [group(f'Before "{name_of(playback.pause.key)}"', playback.pause.variables)]
        output = playback.flow_pass.output if playback.flow_pass else ()
        return [group("Output", output), group("Set by the steps", playback.values_after(None))]

    def _show_findings(self) -> None:
        findings = self._draft.review.findings
        self._findings.clear()
        for finding in findings:
            item = QListWidgetItem(f"line {finding.line}: {finding.message}", self._findings)
            item.setData(SUBJECT, finding)
            item.setToolTip(plain_tooltip(f"{finding.message}\n{finding.hint}"))
            item.setSizeHint(_FindingDelegate.row_size())
        has_error = any(finding.level == "error" for finding in findings)
        self.set_count(PROBLEMS, len(findings), "bad" if has_error else "warning")
        self._parts[PROBLEMS].set_filled(bool(findings))
