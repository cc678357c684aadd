"""Reading the workspace again whenever something else changes it."""

from PySide6.QtCore import QObject, Signal

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.operations.watching import Change


class Refresher(QObject):
    finished = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject, backend: Backend) -> None:
        super().__init__(parent)
        self._backend = backend
        self._reading = tasks.Reading(self, self._read, self.failed.emit)

    def begin(self) -> None:
        self._backend.watch(self._hear)
        self._backend.environment_switched.connect(self._name_the_environment)
        self.finished.emit()

    def refresh(self) -> None:
        self._reading.ask()

    def _hear(self, change: Change) -> None:
        if Change.AGENT_CALLS in change:
            self._backend.agents.called.emit()
        if Change.FILES in change:
            self.refresh()
        elif Change.LOCAL_STATE in change:
            self._backend.announce_sends()

    async def _read(self) -> None:
        await self._backend.refresh()
        self.finished.emit()

    def _name_the_environment(self) -> None:
        """The next send goes somewhere else."""
        now = self._backend.environment
        self._backend.remark(
            f'The active environment is now "{now.name}".' if now else "No environment is active now."
        )
