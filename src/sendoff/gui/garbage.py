"""Keep garbage collection on the window's thread."""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 250
_BULK = 100_000
_MOST_POSTPONEMENTS = 120


class GarbageCollector(QTimer):
    """Python collects on whichever thread allocates, and Qt objects must not be destroyed on the engine's."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._postponements = 0
        gc.disable()
        self.timeout.connect(self._collect_what_is_due)
        self.start(_INTERVAL_MS)

    def hand_back(self) -> None:
        self.stop()
        gc.enable()

    def _collect_what_is_due(self) -> None:
        # So many new objects at once are a large body, parsed for its checks and soon let go.
        if gc.get_count()[0] > _BULK and self._postponements < _MOST_POSTPONEMENTS:
            self._postponements += 1
            return

        self._postponements = 0
        generations = enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
        due = [generation for generation, (count, threshold) in generations if count > threshold]
        if due:
            gc.collect(max(due))
