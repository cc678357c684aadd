"""Keeping the monitors' schedule while a workspace is open."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import QObject

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.model.errors import Problem
from sendoff.model.events import MonitorRan, RunEvent
from sendoff.model.refs import Ref


class Keeper(QObject):
    """It costs a workspace without monitors nothing, not even the import."""

    def __init__(self, parent: QObject, backend: Backend) -> None:
        super().__init__(parent)
        self._backend = backend
        self._job: Job[Any] | None = None
        self._failing: set[str] = set()

    def begin(self) -> None:
        self._backend.refreshed.connect(self._start)
        self._start()

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _start(self) -> None:
        if self._job is None and (self._backend.root / "monitors").is_dir():
            self._job = self._backend.compute(_import_the_schedule)
            tasks.start(self, self._keep(self._job), self._give_up)

    async def _keep(self, importing: Job[object]) -> None:
        await importing
        from sendoff.operations.areas.monitor_running import KeepSchedule, keep_schedule

        self._job = job = self._backend.run(keep_schedule, KeepSchedule(is_app=True), self._hear)
        await job

    def _hear(self, event: RunEvent) -> None:
        if not isinstance(event, MonitorRan):
            return
        result, backend = event.result, self._backend
        has_failed = result.status == "failed"
        if has_failed != (result.path in self._failing):
            self._failing ^= {result.path}
            news = f'"{result.monitor}" {"is failing" if has_failed else "has recovered"}.'
            backend.remark(news, "Show", lambda: backend.go_to(Ref(kind="monitor", path=result.path)))
        backend.history_changed.emit()

    def _give_up(self, problem: Problem) -> None:
        self._job = None  # the next change of a file tries again
        self._backend.remark(f"Monitors have stopped. {problem.message}")


def _import_the_schedule() -> object:
    return import_module("sendoff.operations.areas.monitor_running")
