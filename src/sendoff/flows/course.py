"""What all the passes of one run have in common."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from sendoff.engine.pipeline import Pipeline
from sendoff.engine.running import Listener
from sendoff.engine.session import Session
from sendoff.flows.data import Datasets
from sendoff.flows.debugging import Debugger
from sendoff.flows.program import Programs


@dataclass(frozen=True)
class Course:
    run_id: str
    session: Session
    pipeline: Pipeline
    """Each pass makes its own from this one."""

    programs: Programs
    datasets: Datasets
    places: asyncio.Semaphore
    """One is held for each request in flight."""

    retries: int
    debugger: Debugger | None
    listener: Listener
    warn: Callable[[list[str]], None]
    elapsed_ms: Callable[[], float]
    is_stopping: Callable[[], bool]
