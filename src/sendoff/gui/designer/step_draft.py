"""One step of the draft, as its forms edit it."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, QTimer, Signal

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.designer.draft import Change, FlowDraft
from sendoff.gui.request.draft import RequestDraft
from sendoff.model.calls.base import Call
from sendoff.model.documents import Request
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.flows.edits import update_step
from sendoff.model.flows.graph import Node
from sendoff.model.flows.requests import keys_shared_with, request_of
from sendoff.model.flows.steps import FlowStep, HttpStep
from sendoff.operations.areas.flow_designing import DescribeStep, SavedRequest, describe_step
from sendoff.operations.inheritance import Inheritance

_TYPING_PAUSE_MS = 250


class StepDraft(QObject):
    """What would make the step invalid is held back, so the flow itself can always be drawn and written."""

    edited = Signal()
    """A form changed the step, or tried to. Its key may be another now."""

    reviewed = Signal()
    """The typing has paused, or something else that the step depends on has changed."""

    def __init__(self, backend: Backend, flow_draft: FlowDraft, key: str) -> None:
        super().__init__()
        self.backend = backend
        self.flow_draft = flow_draft
        self.node: Node = flow_draft.graph.nodes[key]
        self.problem: Problem | None = None
        """Why what is typed is not in the flow."""

        self.is_editing = False
        self._held_back: dict[str, Json] = {}
        self._shown_request = self._with_usual_method(request_of(self.step))
        self.request = RequestDraft(
            self._shown_request, self.saved.ref if self.saved else None, Inheritance()
        )
        self.request.setParent(self)
        self.variables = self.request.variables
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)

        self.request.edited.connect(self._take_request)
        self._typing_pause.timeout.connect(self._describe)
        flow_draft.reviewed.connect(self._follow_review)
        backend.variables_changed.connect(self._typing_pause.start)
        self._describe()

    @property
    def step(self) -> FlowStep:
        return self.node.step

    @property
    def saved(self) -> SavedRequest | None:
        name = self.step.request if isinstance(self.step, HttpStep) else ""
        return self.flow_draft.review.saved.get(name)

    def written(self, key: str) -> Json:
        """The value of a key as the file has it, or None."""
        return (self.step.as_written() | self._held_back).get(key)

    def edit(self, changes: Mapping[str, Json]) -> None:
        """By their names in the file. None removes a key."""

        def update(wanted: Mapping[str, Json]) -> Problem | None:
            return self.apply(lambda flow: update_step(flow, self.node.key, wanted), tuple(changes))

        others = {key: value for key, value in self._held_back.items() if key not in changes}
        self._held_back |= changes
        self.problem = update(self._held_back)
        if self.problem is None:
            self._held_back = {}
        elif others and update(changes) is None:  # one field's fault does not hold back the next field
            self._held_back = others
        self.edited.emit()

    def apply(self, change: Change, keys: tuple[str, ...] = ()) -> Problem | None:
        self.is_editing = True
        try:
            self.flow_draft.change(change, (self.node.position, keys) if keys else None)
        except SendoffError as error:
            return error.problem
        finally:
            self.is_editing = False
        self.node = list(self.flow_draft.graph.nodes.values())[self.node.position]
        self._typing_pause.start()
        return None

    @property
    def _usual_method(self) -> str:
        return self.saved.method if self.saved else "GET"

    def _with_usual_method(self, request: Request) -> Request:
        has_its_own = isinstance(request, Call) or (isinstance(self.step, HttpStep) and self.step.method)
        return request if has_its_own else request.replace(method=self._usual_method)

    def _take_request(self) -> None:
        before, self._shown_request = self._shown_request, self.request.value
        now, changes = self._shown_request, dict[str, Json]()
        if type(now) is not type(before):  # the keys of the old protocol go
            changes = dict.fromkeys(_key_in(before, name) for name in keys_shared_with(before))
            changes["type"] = now.protocol if isinstance(now, Call) else None
        for name in keys_shared_with(now):
            if type(now) is not type(before) or getattr(now, name) is not getattr(before, name):
                key = _key_in(now, name)
                changes[key] = now.model_dump(include={name}, exclude_defaults=True).get(key)
        if "method" in changes and not isinstance(now, Call):
            changes["method"] = None if now.method == self._usual_method else now.method
        if changes:
            self.edit(changes)

    def _follow_review(self) -> None:
        self.request.ref = self.saved.ref if self.saved else None
        if (shown := self._with_usual_method(self._shown_request)).method != self._shown_request.method:
            self._shown_request = shown
            self.request.replace(shown)
        self.reviewed.emit()

    def _describe(self) -> None:
        draft = self.flow_draft

        async def describe() -> None:
            environment = self.backend.environment_id
            wanted = DescribeStep(
                path=draft.path, flow=draft.flow, step=self.node.key, environment=environment
            )
            found = await self.backend.run(describe_step, wanted)
            self.variables.learn(found.variables)
            self.request.inherit(found.inherited)

        # Variables then just have no colour. A run meets the same problem, and reports it.
        tasks.start(self, describe(), lambda _: self.variables.learn(()))


def _key_in(request: Request, name: str) -> str:
    return type(request).model_fields[name].alias or name
