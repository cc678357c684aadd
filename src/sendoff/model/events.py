"""What a send or a run reports as it goes. Every run ends with `RunFinished`, also when it is cancelled."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sendoff.model.errors import Problem
from sendoff.model.event_stream import ServerEvent
from sendoff.model.flows.passes import FlowPass
from sendoff.model.messages import Message, MessageLog
from sendoff.model.monitors import MonitorResult
from sendoff.model.results import Exchange
from sendoff.model.runs import RequestResult, Run, StepValue

if TYPE_CHECKING:
    from sendoff.model.load.results import LoadResult


@dataclass(frozen=True)
class RunStarted:
    run: Run
    planned: int
    """How many requests will be sent, over all iterations. `setNextRequest` can make it more or fewer."""

    iterations: int


@dataclass(frozen=True)
class RequestStarted:
    name: str
    folder: str
    iteration: int


@dataclass(frozen=True)
class RequestFinished:
    result: RequestResult
    exchange: Exchange | None
    """Masked, as in history. It holds the bodies, so a listener should not keep it."""


@dataclass(frozen=True)
class StepStarted:
    """In a run of test files, it comes in place of `RequestStarted`."""

    path: str
    key: str
    name: str
    iteration: int
    within: tuple[str, ...] = ()


@dataclass(frozen=True)
class StepPaused:
    """A run waits at a breakpoint, before this step."""

    run_id: str
    path: str
    key: str
    variables: list[StepValue]


@dataclass(frozen=True)
class PassFinished:
    flow_pass: FlowPass


@dataclass(frozen=True)
class RunFinished:
    run: Run


@dataclass(frozen=True)
class ResponseArrived:
    """A stream has opened, or a large body is in. Its scripts and checks are still to come."""

    exchange: Exchange
    is_streaming: bool


@dataclass(frozen=True)
class EventsArrived:
    events: list[ServerEvent]


@dataclass(frozen=True)
class ConversationOpened:
    """It stays open until the send is cancelled, or the other side ends it."""

    exchange: Exchange
    """Its `history_id` names the conversation, for saying something in it."""

    log: MessageLog


@dataclass(frozen=True)
class TextArrived:
    """The next words of a model's answer."""

    text: str


SendEvent = ResponseArrived | EventsArrived | ConversationOpened | TextArrived
"""Unmasked, and so only for a person at the window."""


@dataclass(frozen=True)
class MessagePassed:
    message: Message
    """Masked, for the terminal."""


@dataclass(frozen=True)
class MonitorRan:
    result: MonitorResult


@dataclass(frozen=True)
class MonitorStalled:
    """A schedule cannot run a monitor, as when its file is broken. Each problem is told once."""

    problem: Problem


@dataclass(frozen=True)
class LoadMeasured:
    """A load test's figures so far. They come each second, and once more when it has ended."""

    result: "LoadResult"


ScheduleEvent = MonitorRan | MonitorStalled

FlowEvent = StepStarted | StepPaused | PassFinished

RunEvent = (
    RunStarted
    | RequestStarted
    | RequestFinished
    | RunFinished
    | FlowEvent
    | ScheduleEvent
    | SendEvent
    | MessagePassed
    | LoadMeasured
)
