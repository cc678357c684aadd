"""The flows that are tools, for Settings > AI agents."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.deploying import exposing
from sendoff.gui.deploying.lines import deployment_line
from sendoff.gui.deploying.live_list import LiveList
from sendoff.gui.dialogs import attempt
from sendoff.gui.widgets.controls import Button
from sendoff.operations.areas.deploying import list_flows
from sendoff.operations.arguments import Paged
from sendoff.operations.deployments import ExposedFlow

_MOST_SHOWN = 50
_NONE_YET = 'None yet. In the Tests area, choose "Expose as MCP tool…" from a file\'s menu.'


class ToolList(LiveList[ExposedFlow]):
    def __init__(self, backend: Backend) -> None:
        super().__init__(backend, _NONE_YET)

    async def _read(self) -> list[ExposedFlow]:
        page = await self._backend.run(list_flows, Paged(limit=_MOST_SHOWN))
        self._problem.inform(f"sendoff flows lists all {page.total}." if page.next_cursor else "")
        return page.items

    def _line(self, tool: ExposedFlow) -> QWidget:
        button = Button("Edit…" if tool.tool else "Open")
        button.setAccessibleName(f"Edit {tool.tool}" if tool.tool else f"Open {tool.file}")
        button.clicked.connect(partial(self._edit, tool))
        detail = " · ".join(filter(None, (tool.file, tool.description)))
        return deployment_line("robot", tool.signature or tool.file, detail, tool.problem, button)

    def _edit(self, tool: ExposedFlow) -> None:
        if tool.tool:
            attempt(self.window(), exposing.show(self.window(), self._backend, tool.ref.path or ""))
        else:
            self._backend.go_to(tool.ref)
