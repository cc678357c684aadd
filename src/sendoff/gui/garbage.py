"""Keep garbage collection on the window's thread."""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 250
_BULK = 100_000
_MOST_POSTPONEMENTS = 120
_NEW_OBJECTS_PER_ROUND = 5000
_ROUNDS_PER_FULL_SEARCH = 10
_QUIET_TICKS_BEFORE_IT = 40


class GarbageCollector(QTimer):
    """Python collects on whichever thread allocates, and Qt objects must not be destroyed on the engine's.

    New objects are searched a few at a time. Searching all of them is a pause that grows with what is open,
    such as a long run's results, so it waits for a quiet spell.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._postponements = 0
        self._quiet_ticks = 0
        gc.disable()
        gc.freeze()  # what the imports made is never garbage
        self.timeout.connect(self._collect_what_is_due)
        self.start(_INTERVAL_MS)

    def hand_back(self) -> None:
        self.stop()
        gc.unfreeze()
        gc.enable()

    def _collect_what_is_due(self) -> None:
        new_objects, _, rounds = gc.get_count()

        # So many new objects at once are a large body, parsed for its checks and soon let go.
        if new_objects > _BULK and self._postponements < _MOST_POSTPONEMENTS:
            self._postponements += 1
            return

        self._postponements = 0
        self._quiet_ticks += 1
        if new_objects > _NEW_OBJECTS_PER_ROUND:
            self._quiet_ticks = 0
            gc.collect(1)
        elif rounds > _ROUNDS_PER_FULL_SEARCH and self._quiet_ticks > _QUIET_TICKS_BEFORE_IT:
            gc.collect()
