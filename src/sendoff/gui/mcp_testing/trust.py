"""Asking for trust before a server is tested or recorded."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.mcp import trusting
from sendoff.operations.areas.mcp_servers import NamesServer, open_mcp_server


async def settle_trust(parent: QWidget, backend: Backend, server: str) -> None:
    """Returns once the server needs no more of it."""
    if (await backend.run(open_mcp_server, NamesServer(server=server))).awaits_trust:
        await trusting.review(parent, backend, server)
