"""Long work on the window's own thread, done a slice at a time between its events.

Unlike work on another thread, it can touch widgets, stops the moment it is dropped, and needs no lock.
"""

from collections.abc import Iterator
from time import perf_counter

from PySide6.QtCore import QObject, QTimer, Signal

_SLICE_SECONDS = 0.008


class Chore(QObject):
    progressed = Signal()
    """A slice has been done, perhaps the last."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[object] | None = None
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._work)

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def start(self, steps: Iterator[object]) -> None:
        """Replaces any that is under way. The first slice is done at once, so small work does not flicker."""
        self._steps = steps
        self._timer.start()
        self._work()

    def stop(self) -> None:
        self._steps = None
        self._timer.stop()

    def _work(self) -> None:
        steps, until = self._steps, perf_counter() + _SLICE_SECONDS
        for _ in steps or ():
            if perf_counter() > until or steps is not self._steps:
                break
        else:
            if steps is self._steps:
                self.stop()
        self.progressed.emit()
