"""The providers whose endpoints are tools, for Settings > AI agents."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.deploying.lines import deployment_line
from sendoff.gui.deploying.live_list import LiveList
from sendoff.gui.widgets.controls import Button
from sendoff.model.wording import counted
from sendoff.operations.areas.api_publishing import PublishedApi, list_publications
from sendoff.operations.arguments import Paged

_MOST_NAMED = 30
_NONE_YET = 'None yet. In the APIs area, open a provider\'s "Tools" and turn them on.'


class PublishedList(LiveList[PublishedApi]):
    def __init__(self, backend: Backend) -> None:
        super().__init__(backend, _NONE_YET)

    async def _read(self) -> list[PublishedApi]:
        page = await self._backend.run(list_publications, Paged().unpaged())
        return page.items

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
