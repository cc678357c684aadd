"""The window: which workspace it shows, and how it closes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.shell.welcome import Welcome
from sendoff.gui.shell.workbench import Workbench
from sendoff.gui.widgets.layouts import order_focus_as_laid_out
from sendoff.model.errors import Problem, SendoffError
from sendoff.operations.dispatcher import Dispatcher
from sendoff.operations.opening import create_workspace, open_workspace

_SIZE = QSize(1360, 820)


class Window(QMainWindow):
    def __init__(self, root: Path | None) -> None:
        super().__init__()
        self._engine = EngineThread(self)
        self._backend: Backend | None = None
        self._workbench: Workbench | None = None
        self._may_close = False

        self.setWindowTitle("Sendoff")
        self.setMinimumSize(960, 560)
        self.resize(self.screen().availableSize().boundedTo(_SIZE))

        self._actions = Actions(self)
        self._actions.bind(
            {
                Command.OPEN_WORKSPACE: lambda: dialogs.attempt(self, self._open_chosen()),
                Command.NEW_WORKSPACE: lambda: dialogs.attempt(self, self._create_chosen()),
                Command.QUIT: self.close,
            }
        )

        if root is None:
            self._show_welcome()
        else:
            tasks.start(self, self._enter(lambda: open_workspace(root, remember=True)), self._show_welcome)

    def shut_down(self) -> None:
        """Cancel what is going on, let it record how far it got, and close the workspace."""
        self._engine.stop(self._backend.close if self._backend else None)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self._workbench:
            self._workbench.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._workbench and self._workbench.documents.has_unsaved and not self._may_close:
            event.ignore()
            dialogs.attempt(self, self._close_once_settled())

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_focus_as_laid_out(self)
        return super().focusNextPrevChild(forwards)

    def _show_welcome(self, problem: Problem | None = None) -> None:
        welcome = Welcome(self._actions)
        self.setCentralWidget(welcome)
        if problem:
            welcome.banner.report(problem)

    async def _open_chosen(self) -> None:
        folder = await dialogs.choose_folder(self, "Open a workspace")
        await self._settle_unsaved()
        await self._enter(lambda: open_workspace(folder, remember=True))

    async def _create_chosen(self) -> None:
        folder = await dialogs.choose_folder(self, "Choose a folder for the new workspace")
        await self._settle_unsaved()
        await self._enter(lambda: create_workspace(folder))

    async def _enter(self, opener: Callable[[], Dispatcher]) -> None:
        """The workspace that is open stays so unless the new one can be read."""
        backend = Backend(self, self._engine, await self._engine.compute(opener))
        workbench = Workbench(backend, self._actions)
        try:
            await backend.refresh()
        except SendoffError:
            workbench.deleteLater()
            await self._engine.submit(backend.close)
            raise

        if self._workbench:
            self._workbench.documents.remove_all()  # which cancels their sends and runs
        left, self._backend, self._workbench = self._backend, backend, workbench
        self.setCentralWidget(workbench)
        self.setWindowTitle(f"{backend.name} - Sendoff")
        if left:
            await self._engine.submit(left.close)
            left.deleteLater()
        await workbench.open_first_request()

    async def _settle_unsaved(self) -> None:
        if self._workbench:
            await self._workbench.documents.settle_unsaved()

    async def _close_once_settled(self) -> None:
        await self._settle_unsaved()
        self._may_close = True
        self.close()
