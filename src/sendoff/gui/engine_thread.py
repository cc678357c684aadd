"""The one worker thread, on which the asyncio engine runs. Nothing else in the app crosses threads."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal

from sendoff.gui.garbage import GarbageCollector
from sendoff.gui.tasks import CancelledError, Pending
from sendoff.model.events import RunEvent
from sendoff.operations.definition import Listener

T = TypeVar("T")

# One repaint takes the interpreter lock hundreds of times. By default it would wait 5 ms for a busy engine
# at each of them.
_SWITCH_INTERVAL_SECONDS = 0.0002
_BATCH_SECONDS = 0.1
_JOB = "job"


class Job(Pending[T]):
    """Work on the engine's thread. A cancelled job is settled only once it has cleaned up."""

    _task: "asyncio.Task[T]"

    def __init__(self, engine: "EngineThread", work: Callable[[], Awaitable[T]]) -> None:
        super().__init__()
        self._engine = engine
        engine.post_to_engine(lambda: self._begin(work))

    def cancel(self) -> None:
        self._engine.post_to_engine(lambda: self._task.cancel())

    def _begin(self, work: Callable[[], Awaitable[T]]) -> None:
        async def run() -> T:
            return await work()

        self._task = asyncio.create_task(run(), name=_JOB)
        self._task.add_done_callback(self._conclude)

    def _conclude(self, task: "asyncio.Task[T]") -> None:
        """An error is taken here, or asyncio would print one that a closing window never came for."""
        if error := CancelledError() if task.cancelled() else task.exception():
            self._engine.post_to_window(partial(self.fail, error))
        else:
            self._engine.post_to_window(partial(self.resolve, task.result()))


class EngineThread(QObject):
    _posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
        self._collector = GarbageCollector(self)
        self._calls = SimpleQueue[Callable[[], object]]()
        self._is_stopped = False
        self._jobs = WeakSet[Job[Any]]()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="engine", daemon=True)
        self._thread.start()

    def submit(self, work: Callable[[], Awaitable[T]]) -> Job[T]:
        self._jobs.add(job := Job(self, work))
        return job

    def compute(self, work: Callable[[], T]) -> Job[T]:
        """For slow work that is no coroutine, and should hold up neither the window nor the engine."""
        return self.submit(lambda: asyncio.to_thread(work))

    def post_to_engine(self, call: Callable[[], object]) -> None:
        if not self._is_stopped:
            self._loop.call_soon_threadsafe(call)

    def post_to_window(self, call: Callable[[], object]) -> None:
        self._calls.put(call)
        self._posted.emit()

    def stop(self, last: Callable[[], Awaitable[None]] | None) -> None:
        """Cancel every job, wait for them and then for `last`, and end the thread."""
        if self._is_stopped:
            return
        self._is_stopped = True
        try:
            asyncio.run_coroutine_threadsafe(_wind_down(last), self._loop).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
            for job in list(self._jobs):
                job.abandon()
            self._collector.hand_back()

    def _deliver(self) -> None:
        call = self._calls.get_nowait()
        if not self._is_stopped:
            call()


class EventRelay:
    """Takes a run's events to the window in batches, so that a fast run does not repaint for each one."""

    def __init__(self, engine: EngineThread, listener: Listener) -> None:
        self._engine = engine
        self._listener = listener
        self._events: list[RunEvent] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._flush()

    def hear(self, event: RunEvent) -> None:
        if not self._events:
            asyncio.get_running_loop().call_later(_BATCH_SECONDS, self._flush)
        self._events.append(event)

    def _flush(self) -> None:
        events, self._events = self._events, []

        def deliver() -> None:
            for event in events:
                self._listener(event)

        if events:
            self._engine.post_to_window(deliver)


async def _wind_down(last: Callable[[], Awaitable[None]] | None) -> None:
    # Jobs go first, and alone: one that is starting a process needs asyncio's own tasks to clean up.
    await _cancel({task for task in asyncio.all_tasks() if task.get_name() == _JOB})
    if last:
        await last()
    await _cancel({task for task in asyncio.all_tasks() if task is not asyncio.current_task()})


async def _cancel(tasks: "set[asyncio.Task[object]]") -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
