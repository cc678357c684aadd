"""The three views of one draft: the canvas, the flow's settings, and the text."""

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.settings import FlowSettings, describe_file
from sendoff.gui.designer.source import SourceEditor
from sendoff.gui.widgets.layouts import Slot, Switch, column, frame
from sendoff.gui.widgets.tabs import Caption, TabBar
from sendoff.model.errors import Problem
from sendoff.operations.areas.flow_designing import ReviewDesign, review_design

CANVAS, SETTINGS, TEXT = range(3)

_TYPING_PAUSE_MS = 300


class Views(Switch):
    """It keeps the draft reviewed. While the text is broken, that is the only view there can be."""

    broken = Signal()
    """The text is shown because no other view can be."""

    canvas_left = Signal()

    failed = Signal(object)
    """Carries the `Problem` that kept the draft from being reviewed."""

    def __init__(self, backend: Backend, draft: FlowDraft, board: QWidget) -> None:
        super().__init__(board)
        self._backend = backend
        self._draft = draft
        self._current = CANVAS
        self._settings: FlowSettings | None = None
        self._settings_slot = Slot()
        self.source = SourceEditor(draft)
        self._views = [board, self._settings_slot, frame(column(self.source, margins=12))]
        for view in self._views[1:]:
            self.add(view)

        self.bar = TabBar("Views of the file")
        for title in ("Canvas", "Settings", "JSON" if draft.path.lower().endswith(".json") else "YAML"):
            self.bar.set_caption(self.bar.addTab(""), Caption(title))
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)

        self.bar.currentChanged.connect(self.turn_to)
        self._typing_pause.timeout.connect(self.review_now)
        draft.edited.connect(self._typing_pause.start)
        draft.replaced.connect(self._follow_replacement)
        backend.refreshed.connect(self._review_if_shown)

    @property
    def problem(self) -> Problem | None:
        return self._settings.problem if self._settings else None

    @property
    def shows_text(self) -> bool:
        return self._current == TEXT

    def showEvent(self, event: QShowEvent) -> None:
        if self._draft.value.flow is None and not self.shows_text:
            self._fall_back()
        self.review_now()

    def review_now(self) -> None:
        tasks.start(self, self._review(), self.failed.emit)

    def turn_to(self, view: int, line: int | None = None) -> None:
        """The text and the flow are first brought into step."""

        async def turn() -> None:
            is_in_step = view != TEXT and self._draft.value.flow is not None
            while not is_in_step:
                is_in_step = await self._review()
            if view != TEXT and self._draft.value.flow is None:
                self._fall_back()
            elif view != self._current:
                self._show(view)
            if line:
                self.source.go_to_line(line)

        def give_up(problem: Problem) -> None:
            self._show(self._current)
            self.failed.emit(problem)

        tasks.start(self, turn(), give_up)

    async def _review(self) -> bool:
        """False if the draft changed meanwhile, which brings a review of its own."""
        draft, sent = self._draft, self._draft.value
        self._typing_pause.stop()
        review = await self._backend.run(review_design, ReviewDesign(path=draft.path, design=sent))
        if draft.value is not sent:
            return False
        draft.take_review(review)
        self._typing_pause.stop()
        if self.shows_text:
            self._show_text()
        return True

    def _review_if_shown(self) -> None:
        if self.isVisible():
            self._typing_pause.start()

    def _follow_replacement(self) -> None:
        if self._draft.value.flow is None:
            self._fall_back()
        elif self._current == SETTINGS:
            self._show(SETTINGS)
        elif self.shows_text:
            self.source.show_source(self._draft.value.text)
        self.review_now()

    def _fall_back(self) -> None:
        self._show(TEXT)
        self.broken.emit()

    def _show(self, view: int) -> None:
        if self.problem:
            self._backend.remark(f"An edit of the settings was not kept. {self.problem.message}")
        self._current = view
        with QSignalBlocker(self.bar):
            self.bar.setCurrentIndex(view)
        self._settings = FlowSettings(self._backend, self._draft) if view == SETTINGS else None
        self.show_only(self._views[view])
        self._settings_slot.put(self._settings or QWidget())
        if view != CANVAS:
            self.canvas_left.emit()
        if view == TEXT:
            self._show_text()

    def _show_text(self) -> None:
        draft = self._draft
        self.source.show_source(draft.review.written.text if draft.value.flow else draft.value.text)
        describe_file(self, self._backend, draft, self.source.variables)
