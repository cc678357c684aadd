"""The page of a test file."""

from collections.abc import Sequence
from typing import Self

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from sendoff.gui import tasks
from sendoff.gui.actions import Actions
from sendoff.gui.backend import Backend
from sendoff.gui.designer.board import Board
from sendoff.gui.designer.deploy_button import deploy_button
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.inspector import Inspector
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.report import PROBLEMS, VARIABLES, Report
from sendoff.gui.designer.running import RunControls
from sendoff.gui.designer.views import CANVAS, TEXT, Views
from sendoff.gui.destination import Destination
from sendoff.gui.editing.page import NOTICE_MARGINS, EditingPage
from sendoff.gui.trust import TrustNotice
from sendoff.gui.widgets.controls import ElidedLabel, IconButton
from sendoff.gui.widgets.layouts import column, frame, row, side_by_side
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import HEIGHT, Caption
from sendoff.model.errors import Problem, UsageError
from sendoff.model.flows.designs import Design
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_designing import Finding, NamesFile, SaveDesign, open_design, save_design

_INSPECTOR_WIDTH = 460


class DesignerPage(EditingPage[Design]):
    draft: FlowDraft

    def __init__(self, backend: Backend, draft: FlowDraft) -> None:
        super().__init__(backend, draft, "test")
        self._actions = actions = Actions(self)
        self._playback = playback = Playback(self, backend)
        self._board = Board(backend, draft, playback, actions)
        self._canvas = canvas = self._board.canvas
        self._controls = RunControls(backend, draft, playback, canvas.selection, actions, self._save_for_run)
        self._inspector = Inspector(backend, draft, playback, canvas, actions)
        self._report = Report(backend, draft, playback, canvas.selection)
        self._views = Views(backend, draft, self._board)
        self._panes = _split(self._views, self._report, Qt.Orientation.Vertical, HEIGHT + 1)
        self._title = ElidedLabel(tone="muted", role="note")
        self._remark = Banner(NOTICE_MARGINS)
        self._trust = TrustNotice(backend, NOTICE_MARGINS)

        self._lay_out()
        self._connect()
        self._show_title()
        self._make_room(HEIGHT + 1)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        ref = Ref(kind="test", path=destination.ref.path if destination.ref else "")
        page = cls(backend, FlowDraft(await backend.run(open_design, NamesFile(path=ref.path or "")), ref))
        await page._report.read_runs()
        return page

    @property
    def destination(self) -> Destination:
        return Destination(ref=self.draft.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self.draft.name, icon="flow-arrow", is_unsaved=self.draft.is_modified)

    @property
    def own_actions(self) -> Sequence[Actions]:
        return (self._actions, self._board.commands) if self._board.isVisible() else (self._actions,)

    def send(self) -> None:
        self._controls.run()

    def cancel(self) -> None:
        if self._playback.is_going:
            self._playback.stop()
        elif self._inspector.isAncestorOf(self.focusWidget()):
            self._canvas.setFocus()
        elif self._canvas.hasFocus():
            self._canvas.selection.choose(())

    def focus_address(self) -> None:
        (self._views.source if self._views.shows_text else self._canvas).setFocus()

    def show_step(self, name: str) -> None:
        if keys := self.draft.graph.keys_called(name):
            self._select(keys[0])

    def showEvent(self, event: QShowEvent) -> None:
        self._check_trust()

    async def read(self, ref: Ref) -> Design:
        stored = await self.backend.run(open_design, NamesFile(path=ref.path or ""))
        return self.draft.base if stored.text == self.draft.base.text else stored  # which is quick to compare

    async def write(self, ref: Ref, base: Design, edited: Design) -> Design:
        if problem := self._typing_problem:
            raise UsageError(problem.code, f"Nothing was saved. {problem.message}", problem.hint)
        found = list(self.draft.found_scripts)
        return await self.backend.run(
            save_design, SaveDesign(path=self.draft.path, base=base, design=edited, found_scripts=found)
        )

    @property
    def _typing_problem(self) -> Problem | None:
        """Why something that is typed in a form is not in the draft."""
        return self._inspector.problem or self._views.problem

    def _lay_out(self) -> None:
        deploy = deploy_button(self.backend, lambda: self.draft.path)
        runner = IconButton("sliders-horizontal", "Run with data, or in several environments…")
        runner.clicked.connect(lambda: tasks.start(self, self._open_runner(), self.banner.report))
        self._views.bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._views.bar.setUsesScrollButtons(False)

        tools = row(self._views.bar, self._title, deploy, self.save_button, runner, self._controls, spacing=4)
        tools.insertSpacing(1, 12)
        notices = column(self.notices, self._remark, self._trust, margins=(8, 0, 4, 0))
        top = frame(column(tools, notices, margins=(8, 4, 12, 4)), "strip")
        body = _split(self._panes, self._inspector, Qt.Orientation.Horizontal, _INSPECTOR_WIDTH)
        self.setLayout(column(top, body, grows=body))

    def _make_room(self, height: int) -> None:
        self._panes.setSizes([max(self._panes.height() - height - 1, height), height])
        self._panes.handle(1).setEnabled(height > HEIGHT + 1)

    def _connect(self) -> None:
        canvas, playback, report = self._canvas, self._playback, self._report
        self.changed.connect(self._show_title)
        self.draft.edited.connect(self._remark.hide)
        self.backend.trust_changed.connect(self._check_trust)
        self.backend.refreshed.connect(self._check_trust)

        canvas.editing.refused.connect(self._refuse)
        canvas.editing.added.connect(self._views.review_now)
        canvas.editing.added.connect(self._reveal_selection)
        self._views.canvas_left.connect(lambda: canvas.selection.choose(()))
        self._views.broken.connect(lambda: report.unfold(PROBLEMS))
        report.height_wanted.connect(self._make_room)
        report.finding_chosen.connect(self._go_to_finding)
        report.step_chosen.connect(self._show_result_of)

        for failed in (self._views.failed, self._controls.failed, playback.failed):
            failed.connect(self._remark.report)
        playback.started.connect(self._follow_start)
        playback.paused.connect(self._follow_pause)
        playback.ended.connect(self._follow_end)

    def _show_title(self) -> None:
        self._title.setText(self.draft.path)

    def _check_trust(self) -> None:
        if self.isVisible():
            self._trust.check(self.draft.ref)

    async def _save_for_run(self) -> bool:
        if self.draft.is_modified or self.is_file_gone or self._typing_problem:
            await self.save()
        return not (self.draft.is_modified or self._typing_problem)

    async def _open_runner(self) -> None:
        if await self._save_for_run():
            self.backend.go_to(self.draft.ref, "test runner")

    def _refuse(self, problem: Problem) -> None:
        self.backend.remark(problem.message)

    def _select(self, key: str) -> None:
        if key in self.draft.graph.nodes:
            self._views.turn_to(CANVAS)
            self._canvas.selection.choose_steps([key])
            self._reveal_selection()

    def _reveal_selection(self) -> None:
        QTimer.singleShot(0, self, self._canvas.reveal_selection)  # by when the inspector has taken its room

    def _show_result_of(self, key: str) -> None:
        self._select(key)
        self._inspector.show_result()

    def _go_to_finding(self, finding: Finding) -> None:
        if finding.step and not self._views.shows_text:
            self.show_step(finding.step)
        else:
            self._views.turn_to(TEXT, finding.line)

    def _follow_start(self) -> None:
        self._remark.hide()
        self._report.unfold()

    def _follow_pause(self, key: str) -> None:
        self._report.unfold(VARIABLES)
        if key in self._canvas.diagram.cards:
            self._canvas.camera.reveal(self._canvas.diagram.cards[key])

    def _follow_end(self) -> None:
        playback = self._playback
        of_the_file = (result.error for result in playback.results if result.step and not result.step.key)
        if problem := next(filter(None, of_the_file), None):
            self._remark.report(problem)
        elif playback.run:
            self._remark.warn("\n".join(playback.run.warnings))

        if self._board.isVisible() and (key := playback.first_failure or self._canvas.selection.step):
            self._show_result_of(key)
        self._check_trust()


def _split(main: QWidget, side: QWidget, orientation: Qt.Orientation, size: int) -> QSplitter:
    """`main` takes any room that a larger window brings."""
    splitter = side_by_side(main, side, (size, size))
    splitter.setOrientation(orientation)
    splitter.setStretchFactor(0, 1)
    return splitter
