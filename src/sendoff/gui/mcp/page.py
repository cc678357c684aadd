"""A server's tab: the inspector. A new section is one line of `_SECTIONS`."""

from functools import partial
from pkgutil import resolve_name
from typing import Self

from PySide6.QtGui import QShowEvent

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.look.tokens import Token
from sendoff.gui.mcp import commands
from sendoff.gui.mcp.inspection import Inspection, State
from sendoff.gui.mcp.section import ICON, Section
from sendoff.gui.mcp.trusting import ServerNotice
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button, ElidedLabel, IconButton, Label
from sendoff.gui.widgets.folding_tabs import FoldingSections
from sendoff.gui.widgets.layouts import PADDING, column, row
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.calls.mcp import McpCall
from sendoff.model.mcp.offers import McpOffers
from sendoff.operations.areas.mcp_servers import NamesServer, OpenedMcpServer, open_mcp_server
from sendoff.operations.areas.variables import DescribeVariables, describe_variables

_SECTIONS = {
    "Tools": "sendoff.gui.mcp.offered:ToolsSection",
    "Resources": "sendoff.gui.mcp.offered:ResourcesSection",
    "Prompts": "sendoff.gui.mcp.offered:PromptsSection",
    "Auto test": "sendoff.gui.mcp_testing.auto_test:AutoTestSection",
    "Trace": "sendoff.gui.mcp.records:TraceSection",
    "Usage": "sendoff.gui.mcp.records:UsageSection",
    "About": "sendoff.gui.mcp.records:AboutSection",
}
_STANDINGS: dict[State, tuple[str, Token]] = {
    "closed": ("", "muted"),
    "connecting": ("Connecting…", "muted"),
    "open": ("Connected", "good"),
    "lost": ("Connection lost", "bad"),
}


class ServerPage(Page):
    """It connects only when asked to, since that may start a program."""

    def __init__(self, backend: Backend, server: OpenedMcpServer) -> None:
        super().__init__()
        self._backend = backend
        self._server = server
        self._inspection = Inspection(self, backend, server.name)
        self._made: dict[str, Section] = {}
        self._title, self._facts = ElidedLabel(role="title"), ElidedLabel(tone="muted", role="note")
        self._standing = Label(role="pill")
        self._again = IconButton("arrows-clockwise", "List again")
        self._import = Button("Import as collection", kind="quiet")
        self._edit = Button("Edit…", kind="quiet")
        self._switch = Button("Connect", kind="primary")
        self._notice = ServerNotice(backend, (PADDING, 4, PADDING, 4))
        makers = {title: partial(self._make, title) for title in _SECTIONS}
        self._sections = FoldingSections("Parts of the server", makers, "Tools")

        self._lay_out()
        self._connect()
        self._show_server()
        self._show_state()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        name = destination.ref.path if destination.ref else None
        return cls(backend, await backend.run(open_mcp_server, NamesServer(server=name or "?")))

    @property
    def destination(self) -> Destination:
        return Destination(ref=self._server.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self._server.name, icon=ICON)

    def send(self) -> None:
        for section in self._made.values():
            if section.isVisible():
                section.send()

    def cancel(self) -> None:
        if self._inspection.state == "connecting":
            self._inspection.close()
        for section in self._made.values():
            section.cancel()

    def leave(self) -> None:
        self.cancel()
        self._inspection.close()

    def show_section(self, title: str) -> None:
        self._sections.bring_forward(title)

    def showEvent(self, event: QShowEvent) -> None:
        self._describe_variables()

    def _make(self, title: str) -> Section:
        kind: type[Section] = resolve_name(_SECTIONS[title])
        return self._made.setdefault(title, kind(self._inspection))

    def _lay_out(self) -> None:
        self._standing.setFixedHeight(24)
        titles = column(self._title, self._facts, spacing=2)
        tools = self._standing, self._again, self._import, self._edit, self._switch
        heading = row(titles, *tools, spacing=8, margins=(PADDING, 12, PADDING, 4))
        self.setLayout(column(heading, self._notice, self._sections, grows=self._sections))

    def _connect(self) -> None:
        backend = self._backend
        self._switch.clicked.connect(self._toggle)
        self._again.clicked.connect(self._open)
        self._edit.clicked.connect(
            lambda: dialogs.attempt(self, commands.edit(self, backend, self._server.name))
        )
        self._import.clicked.connect(
            lambda: dialogs.attempt(self, commands.import_tools(backend, self._server.name))
        )
        self._inspection.changed.connect(self._show_state)
        self._inspection.open_wanted.connect(self._open)
        backend.refreshed.connect(self._reload)
        backend.trust_changed.connect(self._reload)
        backend.variables_changed.connect(self._describe_variables)

    def _toggle(self) -> None:
        if self._inspection.state == "closed":
            self._open()
        else:
            self.leave()

    def _open(self) -> None:
        async def open_once_trusted() -> None:
            await self._notice.settle()
            await self._inspection.open()

        dialogs.attempt(self, open_once_trusted())

    def _reload(self) -> None:
        async def read() -> None:
            former = self._server
            self._server = await self._backend.run(open_mcp_server, NamesServer(server=former.name))
            if self._server.entry != former.entry or (self._server.awaits_trust and not former.awaits_trust):
                self.leave()
            self._show_server()

        tasks.start(self, read(), self._notice.report_only)

    def _describe_variables(self) -> None:
        async def describe() -> None:
            call = McpCall(server=self._server.name)
            scope = DescribeVariables(draft=call, environment=self._backend.environment_id)
            self._inspection.variables.learn((await self._backend.run(describe_variables, scope)).variables)

        if self.isVisible():  # without them, variables just have no colour
            tasks.start(self, describe(), lambda _: self._inspection.variables.learn(()))

    def _show_server(self) -> None:
        server = self._server
        self._title.setText(server.name)
        self._facts.setText("  ·  ".join(filter(None, (server.file, server.transport, server.target))))
        self._notice.show_server(server)

    def _show_state(self) -> None:
        state, offers = self._inspection.state, self._inspection.offers or McpOffers()
        self._standing.say(*_STANDINGS[state])
        self._switch.become(*(("Connect", "primary") if state == "closed" else ("Disconnect", "plain")), "")
        self._again.setVisible(self._inspection.offers is not None)
        self._import.setVisible(bool(offers.tools))
        self._sections.set_count("Tools", len(offers.tools))
        self._sections.set_count("Resources", len(offers.resources) + len(offers.resource_templates))
        self._sections.set_count("Prompts", len(offers.prompts))
