"""The window: which workspace it shows, and how it closes."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.dropping import DropTarget
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.presence import Presence, hand_over
from sendoff.gui.shell.offers import Offer
from sendoff.gui.shell.start import StartScreen, shortened
from sendoff.gui.shell.workbench import Workbench
from sendoff.gui.tasks import CancelledError, Task
from sendoff.gui.widgets.focus import move_focus_as_laid_out
from sendoff.model import links
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.refs import Ref
from sendoff.operations import opening, start
from sendoff.operations.dispatcher import Dispatcher

_SIZE = QSize(1360, 820)
_RETRY_MS = 50


class Window(QMainWindow):
    def __init__(self, root: Path | None, ref: Ref | None = None) -> None:
        """With a `ref`, the workspace opens at that item."""
        super().__init__()
        self._engine = EngineThread(self)
        self._presence = Presence(self)
        self._geometry = QSettings(str(start.user_folder() / "window.ini"), QSettings.Format.IniFormat, self)
        self._workbench: Workbench | None = None
        self._sample = ExitStack()
        self._is_sample_served = False
        self._is_entering = False
        self._may_close = False

        self._show_title()
        self.setMinimumSize(960, 560)
        self.resize(self.screen().availableSize().boundedTo(_SIZE))
        if self._geometry.contains("geometry"):
            self.restoreGeometry(self._geometry.value("geometry"))

        self._actions = Actions(self)
        self._actions.bind(
            {
                Command.OPEN_WORKSPACE: lambda: self._attempt(self._browse()),
                Command.SWITCH_WORKSPACE: self._offer_recent,
                Command.SHOW_START: lambda: self._attempt(self._close_workspace()),
                Command.CLONE: lambda: self._attempt(self._clone()),
                Command.QUIT: self.close,
            }
        )
        DropTarget(self).dropped.connect(self._take_drop)
        self._presence.summoned.connect(self._come_forward)

        if root is None:
            self._show_start()
        else:
            self._attempt(self._open(root, ref))

    def shut_down(self) -> None:
        """Cancel what is going on, let it record how far it got, and close the workspace."""
        workbench, self._workbench = self._workbench, None
        self._presence.announce(None)
        self._engine.stop(
            partial(workbench.backend.close, workbench.memory.unwritten()) if workbench else None
        )
        self._sample.close()

    def follow_link(self, text: str) -> None:
        if self._is_entering:  # a link that started the app comes while the last workspace is opening
            QTimer.singleShot(_RETRY_MS, self, partial(self.follow_link, text))
        else:
            self._attempt(self._follow(text))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self._workbench:
            self._workbench.refresher.refresh()  # for what no watch sees: the branch, trust, the keyring

    def closeEvent(self, event: QCloseEvent) -> None:
        self._geometry.setValue("geometry", self.saveGeometry())
        if self._workbench and not self._may_close:
            event.ignore()
            dialogs.attempt(self, self._close_once_settled(self._workbench))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus_as_laid_out(self, forwards)

    def _attempt(self, task: Task) -> None:
        tasks.start(self, task, self._report)

    def _report(self, problem: Problem) -> None:
        if self._workbench:
            dialogs.report(self, problem)
        else:
            shown = self.centralWidget()
            (shown if isinstance(shown, StartScreen) else self._show_start()).banner.report(problem)

    def _show_start(self) -> StartScreen:
        screen = StartScreen()
        screen.scratch_wanted.connect(lambda: self._attempt(self._scratch()))
        screen.browsing_wanted.connect(lambda: self._attempt(self._browse()))
        screen.clone_wanted.connect(lambda: self._attempt(self._clone()))
        screen.import_wanted.connect(lambda: self._attempt(self._import()))
        screen.sample_wanted.connect(lambda: self._attempt(self._open(opening.sample_folder())))
        screen.workspace_chosen.connect(lambda root: self._attempt(self._open(root)))
        screen.creation_wanted.connect(
            lambda folder, name: self._attempt(self._enter(partial(opening.create_workspace, folder, name)))
        )
        Actions(screen).bind({Command.NEW_REQUEST: screen.scratch_wanted.emit})
        self.setCentralWidget(screen)
        self._show_title()
        return screen

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self._workbench.backend.name} - Sendoff" if self._workbench else "Sendoff")

    def _offer_recent(self) -> None:
        if workbench := self._workbench:
            others = (
                known for known in start.recent_workspaces() if Path(known.path) != workbench.backend.root
            )
            offers = [
                Offer(
                    known.name,
                    partial(self._switch_to, Path(known.path)),
                    shortened(known.path),
                    icon="folder",
                )
                for known in others
            ]
            start_screen = Offer(
                "New, sample or import…", self._actions[Command.SHOW_START].trigger, icon="plus"
            )
            workbench.finder.ask("Switch to a workspace", [*offers, start_screen])

    def _switch_to(self, root: Path) -> None:
        self._attempt(self._open(root))

    def _come_forward(self, ref: Ref | None) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        if ref and self._workbench:
            self._workbench.backend.go_to(ref)

    async def _follow(self, text: str) -> None:
        link = links.read_link(text)
        root = self._workbench.backend.root if self._workbench else None
        if link.workspace_id or root is None:
            root = start.workspace_with_id(link.workspace_id, preferred=root)
        await self._open(root, link.ref)

    async def _browse(self) -> None:
        await self._open(await dialogs.choose_folder(self, "Open a workspace"))

    async def _clone(self) -> None:
        from sendoff.gui.git.cloning import clone  # the app starts without git

        await self._open(await clone(self, self._engine))

    async def _scratch(self) -> None:
        (await self._enter_scratch_pad()).backend.go_to(screen="new request")

    async def _import(self, sources: Sequence[str] = ()) -> None:
        (self._workbench or await self._enter_scratch_pad()).begin_import(sources)

    def _take_drop(self, sources: list[str]) -> None:
        """A folder that is a workspace is opened, and anything else is offered for import."""
        if len(sources) == 1 and opening.is_workspace(sources[0]):
            self._attempt(self._open(Path(sources[0])))
        else:
            self._attempt(self._import(sources))

    async def _enter_scratch_pad(self) -> Workbench:
        if hand_over(start.scratch_folder()):  # two windows would write over each other's drafts
            raise SendoffError("already_open", "The Scratch pad is open in another window.", "Go on there.")
        return await self._enter(start.open_scratch_pad)

    async def _open(self, root: Path, ref: Ref | None = None) -> None:
        if hand_over(root, ref):
            return
        if root.resolve() == opening.sample_folder() and not self._is_sample_served:
            await self._engine.compute(lambda: self._sample.enter_context(opening.running_demo(keep=True)))
            self._is_sample_served = True

        await self._enter(partial(opening.open_workspace, root, remember=True), ref)

    async def _enter(self, opener: Callable[[], Dispatcher], ref: Ref | None = None) -> Workbench:
        if self._is_entering:  # a double click
            raise CancelledError
        self._is_entering = True
        try:
            if self._workbench:
                await self._workbench.settle()
            workbench = await self._build(opener)
            state = await workbench.memory.read()  # before it shows, or this could undo a quick first click
            await self._leave()
        finally:
            self._is_entering = False

        self._workbench = workbench
        self._presence.announce(workbench.backend.root)
        self.setCentralWidget(workbench)
        workbench.backend.refreshed.connect(self._show_title)
        self._show_title()
        await workbench.resume(state, ref)
        return workbench

    async def _build(self, opener: Callable[[], Dispatcher]) -> Workbench:
        """The workspace that is open stays so unless the new one can be read."""
        backend = Backend(self, self._engine, await self._engine.compute(opener))
        workbench = Workbench(backend, self._actions)
        try:
            await backend.refresh()
        except SendoffError:
            workbench.leave()
            workbench.deleteLater()
            await self._engine.submit(backend.close)
            backend.deleteLater()
            raise
        return workbench

    async def _leave(self) -> None:
        left, self._workbench = self._workbench, None
        self._presence.announce(None)
        if left:
            left.leave()
            left.setEnabled(False)
            await self._engine.submit(left.backend.close)
            left.backend.deleteLater()

    async def _close_workspace(self) -> None:
        if self._workbench:
            await self._workbench.settle()
            await self._leave()
            self._show_start()

    async def _close_once_settled(self, workbench: Workbench) -> None:
        await workbench.settle()
        self._may_close = True
        QTimer.singleShot(0, self, self.close)  # Qt ignores a close from within `closeEvent`
