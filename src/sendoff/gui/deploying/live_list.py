"""Lines that follow the workspace for as long as they can be seen."""

from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import Slot, column, frame
from sendoff.gui.widgets.notices import Banner

Item = TypeVar("Item")


class LiveList(QWidget, Generic[Item]):
    """A subclass reads the items, and makes the line of each."""

    def __init__(self, backend: Backend, when_empty: str) -> None:
        super().__init__()
        self._backend = backend
        self._when_empty = when_empty
        self._shown: list[Item] | None = None
        self._lines, self._problem = Slot(), Banner((0, 0, 0, 0))
        self.setLayout(column(self._lines, self._problem, spacing=8))
        backend.refreshed.connect(self._renew)

    def showEvent(self, event: QShowEvent) -> None:
        self._renew()

    async def _read(self) -> list[Item]:
        raise NotImplementedError

    def _line(self, item: Item, /) -> QWidget:
        raise NotImplementedError

    def _renew(self) -> None:
        if self.isVisible():
            tasks.start(self, self._show_items(), self._problem.report)

    async def _show_items(self) -> None:
        items = await self._read()
        if items != self._shown:
            self._shown = items
            lines = list(map(self._line, items)) or [Label(self._when_empty, tone="muted", wraps=True)]
            self._lines.put(frame(column(*lines, spacing=8)))
