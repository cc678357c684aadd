"""The draft of a test file, with the way back through its edits."""

from collections import deque
from collections.abc import Callable, Hashable
from pathlib import PurePosixPath

from PySide6.QtCore import Signal

from sendoff.gui.editing.draft import Draft
from sendoff.model.flows.designs import Design, combine_designs
from sendoff.model.flows.files import Flow, OneStepFlow
from sendoff.model.flows.graph import Graph
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_designing import Review

Change = Callable[[Flow], Flow]

_UNDO_DEPTH = 200
_EMPTY = Flow.model_construct()


class FlowDraft(Draft[Design]):
    reviewed = Signal()

    def __init__(self, design: Design, ref: Ref) -> None:
        super().__init__(design, ref)
        self.review = Review(written=design, findings=[], saved={})
        """The latest, which may be of the draft as it was a moment ago."""

        self.found_scripts = design.scripts
        self._past = deque[Design](maxlen=_UNDO_DEPTH)
        self._future: list[Design] = []
        self._field: Hashable = None
        self._graph = (_EMPTY.tests, Graph(()))

    @property
    def path(self) -> str:
        return (self.ref and self.ref.path) or ""

    @property
    def flow(self) -> Flow:
        """Empty while the text is broken."""
        return self.value.flow or _EMPTY

    @property
    def name(self) -> str:
        flow = self.value.flow or self.base.flow or _EMPTY
        is_one_step = isinstance(flow, OneStepFlow) and len(flow.tests) == 1
        return flow.name or (is_one_step and flow.tests[0].name) or PurePosixPath(self.path).stem

    @property
    def graph(self) -> Graph:
        if self._graph[0] is not self.flow.tests:
            self._graph = (self.flow.tests, Graph(self.flow.tests))
        return self._graph[1]

    @property
    def is_modified(self) -> bool:
        return self.value.text != self.base.text or not self.value.has_flow_of(self.base)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def change(self, change: Change, field: Hashable = None) -> None:
        """What is typed into one `field` without a break is undone as one."""
        if self.value.flow and (changed := change(self.flow)) is not self.flow:
            self._remember(field)
            self.edit(flow=changed)

    def type_text(self, text: str) -> None:
        self._remember("text")
        self.edit(text=text, flow=None)

    def take_review(self, review: Review) -> None:
        self.review = review
        if self.value.flow is None and review.written.flow:
            self.edit(flow=review.written.flow)
        self.reviewed.emit()

    def undo(self) -> None:
        if self._past:
            self._future.append(self.value)
            self._go_to(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.value)
            self._go_to(self._future.pop())

    def reset(self, stored: Design) -> None:
        self._take_base(stored)
        self.replace(stored)

    def rebase(self, stored: Design) -> None:
        combined, _ = combine_designs(self.base, self.value, stored)
        self._take_base(stored)
        self.replace(combined)

    def mark_saved(self, sent: Design, stored: Design) -> None:
        if sent.flow and sent.has_flow_of(stored):
            self.base = stored
            self.found_scripts |= stored.scripts
        else:
            self._take_base(stored)
        self._go_to(stored if self.value is sent else combine_designs(sent, self.value, stored)[0])

    def _take_base(self, stored: Design) -> None:
        """Undoing past somebody else's change would take that back too."""
        self.base, self._field = stored, None
        self.found_scripts |= stored.scripts
        self._past.clear()
        self._future.clear()

    def _remember(self, field: Hashable) -> None:
        if field is None or field != self._field:
            self._past.append(self.value)
        self._field = field
        self._future.clear()

    def _go_to(self, design: Design) -> None:
        previous, self.value, self._field = self.value, design, None
        if not (previous.flow and previous.has_flow_of(design)):
            self.replaced.emit()
        self.edited.emit()
