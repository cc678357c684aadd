"""The runs that this window started. They belong to the workspace, and outlive their tabs."""

from PySide6.QtCore import QObject

from sendoff.gui.backend import Backend


class LiveRuns(QObject):
    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._backend = backend

    @property
    def is_any_going(self) -> bool:
        return False
