"""Measure how long Qt's event loop goes without a turn, which is how long the window is frozen."""

from collections.abc import Callable
from time import perf_counter, process_time
from typing import NamedTuple, Self

from PySide6.QtCore import QEventLoop, Qt, QTimer

_BEAT_MS = 2


class Pause(NamedTuple):
    milliseconds: float = 0
    cpu_milliseconds: float = 0
    """What all threads of this process used meanwhile. Much less than the pause means a busy machine."""

    def __str__(self) -> str:
        return f"{self.milliseconds:.0f} ms ({self.cpu_milliseconds:.0f} ms of CPU)"


class Pauses:
    """`with Pauses() as pauses: wait_until(...)`, and then read `pauses.longest`."""

    def __init__(self) -> None:
        self.all: list[Pause] = []
        self._timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)

    def __enter__(self) -> Self:
        self._last = perf_counter(), process_time()
        self._timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._beat()
        self._timer.stop()

    @property
    def longest(self) -> Pause:
        return max(self.all, default=Pause())

    @property
    def busiest(self) -> Pause:
        """The pause in which this process worked most. Other programs hardly change it."""
        return max(self.all, key=lambda pause: pause.cpu_milliseconds, default=Pause())

    def _beat(self) -> None:
        (wall, cpu), self._last = self._last, (perf_counter(), process_time())
        self.all.append(Pause((self._last[0] - wall) * 1000, (self._last[1] - cpu) * 1000))


def wait_until(condition: Callable[[], object], patience_seconds: float = 120) -> float:
    """Run a real event loop until `condition` holds, and give the seconds that it took.

    `QTest.qWait` would not do: it keeps the interpreter lock, and so starves the engine's thread.
    """
    began, loop, poll = perf_counter(), QEventLoop(), QTimer(interval=5)

    def look() -> None:
        if condition():
            loop.exit(0)
        elif perf_counter() - began > patience_seconds:
            loop.exit(1)

    poll.timeout.connect(look)
    poll.start()
    has_given_up = loop.exec()
    poll.stop()
    if has_given_up:
        raise TimeoutError(f"still waiting after {patience_seconds} s")
    return perf_counter() - began
