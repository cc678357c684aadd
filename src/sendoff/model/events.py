"""What a run reports as it goes. Every run ends with `RunFinished`, also when it is cancelled."""

from dataclasses import dataclass

from sendoff.model.results import Exchange, RequestResult, Run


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
    exchange: Exchange
    """Masked, as in history. It holds the bodies, so a listener should not keep it."""


@dataclass(frozen=True)
class RunFinished:
    run: Run


RunEvent = RunStarted | RequestStarted | RequestFinished | RunFinished
