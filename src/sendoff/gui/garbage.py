"""Keep garbage collection on the window's thread."""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 250


class GarbageCollector(QTimer):
    """Python collects on whichever thread allocates, and Qt objects must not be destroyed on the engine's."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.timeout.connect(self._collect_what_is_due)
        self.start(_INTERVAL_MS)

    def hand_back(self) -> None:
        self.stop()
        gc.enable()

    def _collect_what_is_due(self) -> None:
        generations = enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
        due = [generation for generation, (count, threshold) in generations if count > threshold]
        if due:
            gc.collect(max(due))
