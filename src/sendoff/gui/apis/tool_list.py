"""The providers whose endpoints are tools, for Settings > AI agents."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.deploying.lines import deployment_line
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import Slot, column, frame
from sendoff.gui.widgets.notices import Banner
from sendoff.model.wording import counted
from sendoff.operations.areas.api_publishing import PublishedApi, list_publications
from sendoff.operations.arguments import Paged

_MOST_NAMED = 30
_NONE_YET = 'None yet. In the APIs area, open a provider\'s "Tools" and turn them on.'


class PublishedList(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._shown: list[PublishedApi] | None = None
        self._lines, self._problem = Slot(), Banner((0, 0, 0, 0))
        self.setLayout(column(self._lines, self._problem, spacing=8))
        backend.refreshed.connect(self._renew)

    def showEvent(self, event: QShowEvent) -> None:
        self._renew()

    def _renew(self) -> None:
        if self.isVisible():
            tasks.start(self, self._read(), self._problem.report)

    async def _read(self) -> None:
        page = await self._backend.run(list_publications, Paged().unpaged())
        if page.items != self._shown:
            self._shown = page.items
            lines = list(map(self._line, page.items)) or [Label(_NONE_YET, tone="muted", wraps=True)]
            self._lines.put(frame(column(*lines, spacing=8)))

    def _line(self, published: PublishedApi) -> QWidget:
        button = Button("Edit…")
        button.setAccessibleName(f"Edit the tools of {published.api}")
        button.clicked.connect(partial(self._edit, published))
        names, more = published.tools[:_MOST_NAMED], len(published.tools) - _MOST_NAMED
        detail = ", ".join(names) + (f" and {more:,} more" if more > 0 else "") or "No endpoint is in scope."
        title = f"{published.api}: {counted(len(published.tools), 'tool')}"
        return deployment_line("robot", title, detail, published.problem, button)

    def _edit(self, published: PublishedApi) -> None:
        self._backend.go_to(published.ref, "published tools")
