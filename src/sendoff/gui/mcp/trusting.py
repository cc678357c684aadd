"""Saying that a server cannot be used yet, and letting the person read and trust its entry."""

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import column, frame
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.errors import Problem
from sendoff.model.wording import counted
from sendoff.operations.areas.mcp_servers import (
    McpServerSummary,
    ReviewMcpServers,
    TrustMcpServers,
    review_mcp_servers,
    trust_mcp_servers,
)

_TRUST = Option("Trust", "danger")
_SOURCE_SIZE = (640, 280)


class ServerNotice(Banner):
    """It takes no room while nothing stands in the server's way."""

    def __init__(self, backend: Backend, margins: tuple[int, int, int, int]) -> None:
        button = Button("Review…", kind="quiet")
        super().__init__(margins, button)
        self._backend = backend
        self._review = button
        self._untrusted = ""
        button.clicked.connect(lambda: dialogs.attempt(self, self.settle()))

    def show_server(self, server: McpServerSummary | None) -> None:
        self._untrusted = server.name if server and server.awaits_trust else ""
        self._review.setVisible(bool(self._untrusted))
        if server and server.problem:
            self.report(server.problem)
        elif server and server.awaits_trust:
            stopped = "its command does not run" if server.transport == "stdio" else "it gets no variables"
            self.warn(f"This server is not trusted, so {stopped}.")
        elif server and server.missing_variables:
            names = ", ".join(server.missing_variables)
            self.warn(
                f"Not set: {names}. Set that before Sendoff starts, or edit the server and type the value."
            )
        else:
            self.hide()

    def report_only(self, problem: Problem) -> None:
        self.show_server(None)
        self.report(problem)

    async def settle(self) -> None:
        """Returns once the server needs no more trust."""
        if self._untrusted:
            await review(self, self._backend, self._untrusted)


async def review(parent: QWidget, backend: Backend, name: str) -> None:
    for server in (await backend.run(review_mcp_servers, ReviewMcpServers(server=name))).servers:
        source = TextViewer("Entry of the server")
        source.setProperty("role", "code")
        source.setFixedSize(*_SOURCE_SIZE)
        source.show_text(server.source, "json")
        length = Label(counted(len(server.source.splitlines()), "line"), tone="muted", role="note")
        where = Label(f"{server.name} in {server.file}", role="caption", wraps=True)

        stakes = f"{server.stakes} Trust ends when its entry changes."
        listing = frame(column(where, source, length, spacing=8))
        await Dialog(parent, "Trust this MCP server?", stakes, [CANCEL, _TRUST], [listing]).choice()
        await backend.run(trust_mcp_servers, TrustMcpServers(fingerprints=[server.fingerprint]))
        backend.trust_changed.emit()


async def distrust(backend: Backend, name: str) -> None:
    servers = (await backend.run(review_mcp_servers, ReviewMcpServers(server=name))).servers
    fingerprints = [server.fingerprint for server in servers]
    await backend.run(trust_mcp_servers, TrustMcpServers(fingerprints=fingerprints, revoke=True))
    backend.trust_changed.emit()
