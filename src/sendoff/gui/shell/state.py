"""How a workspace's window was left, and keeping that up to date."""

from collections.abc import Callable
from contextlib import suppress

from pydantic import ConfigDict, ValidationError
from PySide6.QtCore import QObject, QTimer, Signal

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.model.base import Model
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.operations.areas.window import SaveWindowState, read_window_state, save_window_state
from sendoff.operations.arguments import Arguments

_DELAY_MS = 400


class _Kept(Model):
    model_config = ConfigDict(extra="ignore")  # a newer Sendoff may have written more


class TabState(_Kept):
    destination: Destination
    title: str = ""
    method: str = ""
    icon: str = ""
    draft: str = ""


class LayoutState(_Kept):
    area: str = ""
    sidebar_width: int = 240
    is_sidebar_shown: bool = True
    drawer: str = ""
    drawer_height: int = 200
    is_info_shown: bool = False
    is_stacked: bool = False
    first_share: float = 0.5


class WorkbenchState(_Kept):
    layout: LayoutState = LayoutState()
    open_folders: list[Ref] | None = None
    tabs: list[TabState] = []
    current_tab: int = 0


class Memory(QObject):
    """Writes the state soon after each change, so that a crash loses a moment's typing at most."""

    failed = Signal(object)

    def __init__(self, parent: QObject, backend: Backend, observe: Callable[[], WorkbenchState]) -> None:
        super().__init__(parent)
        self._backend = backend
        self._observe = observe
        self._written: str | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(lambda: tasks.start(self, self.write(), self.failed.emit))

    async def read(self) -> WorkbenchState | None:
        """None on a first visit. Nothing is written until `begin`, so half a restoration is never kept."""
        with suppress(SendoffError, ValidationError):
            text = (await self._backend.run(read_window_state, Arguments())).text
            return WorkbenchState.model_validate_json(text)
        return None

    def begin(self) -> None:
        self._written = ""
        self.note_change()

    def note_change(self) -> None:
        if not self._timer.isActive():  # restarting it would put the write off for as long as typing goes on
            self._timer.start()

    def unwritten(self) -> SaveWindowState | None:
        text = self._observe().model_dump_json(exclude_defaults=True)
        return None if self._written in (None, text) else SaveWindowState(text=text)

    async def write(self) -> None:
        if state := self.unwritten():
            self._written = (await self._backend.run(save_window_state, state)).text
