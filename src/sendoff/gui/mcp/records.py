"""The sections that are only read: the trace, the usage, and what the server says of itself."""

from PySide6.QtGui import QShowEvent

from sendoff.gui import tasks
from sendoff.gui.environments.grid import Cell, Grid, GridRow, time_cell
from sendoff.gui.mcp.inspection import Inspection
from sendoff.gui.mcp.section import Section
from sendoff.gui.response.messages import MessageLogView
from sendoff.gui.widgets.layouts import PADDING, Switch, column, frame
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.errors import Problem
from sendoff.model.messages import MessageLog
from sendoff.operations.areas.mcp_usage import McpToolUsage, ToolUsage, mcp_tool_usage

_USAGE_COLUMNS = {"Tool, in the last 30 days": 0, "Calls": 90, "Failures": 90, "Median": 110, "p95": 110}
_NAME_WIDTH = 120


class TraceSection(Section):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._followed: MessageLog | None = None
        self._messages = MessageLogView("Method")
        self._switch = Switch(Placeholder("robot", "Connect to see the JSON-RPC messages"), self._messages)
        self.setLayout(column(self._switch))
        inspection.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if (log := self.inspection.log) and log is not self._followed:
            self._followed = log
            self._messages.follow(log)
            self._switch.show_only(self._messages)


class UsageSection(Section):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._grid, self._placeholder = Grid("Usage of the tools"), Placeholder("hourglass", "Reading")
        self._table = frame(column(self._grid, margins=PADDING))
        self._switch = Switch(self._placeholder, self._table)
        self.setLayout(column(self._switch))
        self.backend.history_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        async def read() -> None:
            used = (await self.backend.run(mcp_tool_usage, McpToolUsage(server=self.server).unpaged())).items
            self._grid.show_table(_USAGE_COLUMNS, list(map(_row_of, used)))
            advice = "Calls from here, from tests, from commands and from agents all count."
            self._placeholder.say("chart-bar", "No tool was called in the last 30 days", advice)
            self._switch.show_only(self._table if used else self._placeholder)

        if self.isVisible():
            tasks.start(self, read(), self._report)

    def _report(self, problem: Problem) -> None:
        self._placeholder.report(problem)
        self._switch.show_only(self._placeholder)


def _row_of(used: ToolUsage) -> GridRow:
    failures = Cell(f"{used.failures:,}", "bad" if used.failures else "faint", is_data=True)
    counts = Cell(used.tool, is_data=True), Cell(f"{used.calls:,}", is_data=True), failures
    return GridRow(used.tool, [*counts, time_cell(used.median_ms), time_cell(used.p95_ms)])


class AboutSection(Section):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._sheet, self._placeholder = Sheet("About the server"), Placeholder()
        self._switch = Switch(self._placeholder, self._sheet)
        self.setLayout(column(self._switch))
        inspection.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        offers = self.inspection.offers
        self._switch.show_only(self._sheet if offers else self._placeholder)
        if offers is None:
            self.say_why_unknown(self._placeholder)
            return
        facts = {
            "Name": offers.server_name,
            "Version": offers.server_version,
            "Protocol": offers.protocol_version,
            "Capabilities": ", ".join(offers.capabilities),
            "Instructions": offers.instructions,
        }
        said = [Fact(name, value) for name, value in facts.items() if value]
        self._sheet.show_groups([Group("", said, name_width=_NAME_WIDTH)])
