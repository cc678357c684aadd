"""The selected step: its name, above tabs for what it does, when it runs, and its result."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from sendoff.gui.designer.blocks import BLOCKS
from sendoff.gui.designer.control_form import control_form
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.request_form import RequestForm
from sendoff.gui.designer.result import ResultView
from sendoff.gui.designer.step_draft import StepDraft
from sendoff.gui.designer.step_forms import FORMS
from sendoff.gui.look import theme
from sendoff.gui.request.checks import ChecksSection
from sendoff.gui.request.extract import ExtractSection
from sendoff.gui.request.sections import ScriptsSection, VariablesSection
from sendoff.gui.widgets.controls import Glyph, text_field
from sendoff.gui.widgets.folding_tabs import FoldingSections
from sendoff.gui.widgets.layouts import PADDING, column, row
from sendoff.gui.widgets.notices import Banner
from sendoff.model.flows.steps import AssertStep

STEP, CONTROL, RESULT = "Step", "Control", "Result"

_FINDINGS_SHOWN = 2


class StepTabs(FoldingSections):
    @property
    def current(self) -> str:
        return self._titles[self._bar.currentIndex()]


class StepPanel(QWidget):
    run_wanted = Signal()

    def __init__(self, draft: StepDraft, playback: Playback, first: str, *tools: QWidget) -> None:
        super().__init__()
        self.draft = draft
        draft.setParent(self)
        self._playback = playback
        self._result: ResultView | None = None

        block = BLOCKS[draft.step.kind]
        self.name = text_field("Step name", draft.node.key, draft.step.name)
        self.name.setProperty("role", "heading")
        self.name.setFont(theme.text_font(15, QFont.Weight.DemiBold))
        makers = self._makers()
        self.tabs = StepTabs("Parts of the step", makers, first if first in makers else STEP)
        self._banner = Banner((PADDING, 8, PADDING, 12))
        head = row(
            Glyph(block.icon, block.tone, 20), self.name, *tools, spacing=4, margins=(PADDING, 8, 8, 0)
        )
        self.setLayout(column(head, self.tabs, self._banner, grows=self.tabs))

        self.name.textEdited.connect(lambda text: draft.edit({"name": text or None}))
        draft.edited.connect(self._show_trouble)
        draft.reviewed.connect(self._show_trouble)
        playback.changed.connect(self._show_result)
        self._show_trouble()
        self._show_result()

    def _makers(self) -> dict[str, Callable[[], QWidget]]:
        draft, request = self.draft, self.draft.request
        makers = {STEP: self._step_form, CONTROL: lambda: control_form(draft), RESULT: self._result_view}
        if not draft.step.sends:  # a request's editor has these
            if not isinstance(draft.step, AssertStep):
                makers["Checks"] = lambda: ChecksSection(request, draft.backend)
            makers |= {
                "Extract": lambda: ExtractSection(request).shown(),
                "Scripts": lambda: ScriptsSection(request).shown(),
                "Variables": lambda: VariablesSection(
                    request, "vars", "Of this step", "They win over the file's."
                ).shown(),
            }
        return makers

    def _step_form(self) -> QWidget:
        made = FORMS[self.draft.step.kind](self.draft)
        if isinstance(made, RequestForm):
            made.run_wanted.connect(self.run_wanted)
        return made

    def _result_view(self) -> QWidget:
        self._result = ResultView(self.draft.backend, self._playback)
        self._result.show_step(self.draft.node.key)
        return self._result

    def _show_result(self) -> None:
        standing = self._playback.standing_of(self.draft.node.key)
        self.tabs.set_count(
            RESULT,
            standing.word if standing and standing.is_lit else "",
            standing.tone if standing else "muted",
        )
        if self._result:
            self._result.show_step(self.draft.node.key)

    def _show_trouble(self) -> None:
        """It is below the fields, so that it moves none of them when it appears during typing."""
        findings = [it for it in self.draft.flow_draft.review.findings if it.step == self.draft.node.key]
        if self.draft.problem:
            self._banner.report(self.draft.problem)
        else:
            self._banner.warn(
                "\n".join(f"{it.message} {it.hint}".strip() for it in findings[:_FINDINGS_SHOWN])
            )
