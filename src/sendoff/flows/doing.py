"""One go at one step, as its type's performer is given it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from sendoff.engine.options import Turn
from sendoff.engine.pipeline import Action, Pipeline
from sendoff.engine.reply import Reply
from sendoff.engine.sent import Sent
from sendoff.flows.values import Evaluator
from sendoff.model.events import RequestFinished
from sendoff.model.flows.expressions import as_javascript
from sendoff.model.flows.steps import FlowStep
from sendoff.model.tree import Step
from sendoff.safety.redaction import Redactor

if TYPE_CHECKING:
    from sendoff.flows.passing import Pass

S_co = TypeVar("S_co", bound=FlowStep, covariant=True)


@dataclass
class Doing(Generic[S_co]):
    step: S_co
    key: str
    request: Step
    turn: Turn
    reply: Reply | None
    """That of the step that it waited for."""

    pipeline: Pipeline
    within: "Pass"
    is_ready: Callable[[Sent], Awaitable[bool]] | None = None
    """With `until`, it must be asked about the response before that is tested."""

    branch: bool | None = None
    inner: list[RequestFinished] = field(default_factory=list)
    """The results of the steps of a sub-flow."""

    @property
    def redactor(self) -> Redactor:
        return self.within.course.session.redactor

    @property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.pipeline.surroundings, self.redactor, self.request, self.turn.row)

    async def act(self, action: Action) -> Sent:
        """For a step that sends nothing. Its scripts run around `action`, and then its checks."""
        sent = await self.pipeline.act(self.request, self.turn, self.reply, action)
        if self.is_ready and not sent.error:
            await self.is_ready(sent)
        return sent

    async def holds(self, expression: str, reply: Reply | None) -> bool:
        holds, warnings = await self.pipeline.holds(as_javascript(expression), self.request, self.turn, reply)
        self.within.course.warn(warnings)
        return holds


Performer = Callable[[Doing[S_co]], Awaitable[Sent]]
