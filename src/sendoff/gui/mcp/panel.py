"""The MCP area's list. Anything else that belongs in it is one line of `_OTHER_LISTS`."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.mcp import commands, trusting
from sendoff.gui.mcp.section import ICON
from sendoff.gui.mcp_testing import mocks
from sendoff.gui.runner.entries import DELETE, Action, Entry, EntryList
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.panel import Panel
from sendoff.model.errors import Problem
from sendoff.operations.areas.mcp_servers import McpServerSummary, list_mcp_servers
from sendoff.operations.arguments import Paged

Lister = Callable[[QWidget, Backend], Awaitable[list[Entry]]]

_OTHER_LISTS = {"Mocks": "sendoff.gui.mcp_testing.mocks:entries"}
"""By heading, the name of a `Lister`."""


class McpPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        entries, new = EntryList("MCP servers"), IconButton("plus", "Add an MCP server")
        new_mock = IconButton(mocks.ICON, "New MCP mock")
        super().__init__("MCP servers", [new_mock, new], entries)
        self._backend = backend
        self._list = entries
        self._groups: dict[str, list[Entry]] = {}

        new.clicked.connect(lambda: dialogs.attempt(self, commands.add(self, backend)))
        new_mock.clicked.connect(lambda: dialogs.attempt(self, mocks.create(self, backend)))
        self.filter.textChanged.connect(self._show)
        backend.refreshed.connect(self._reload)
        backend.trust_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        async def read() -> None:
            listed = await self._backend.run(list_mcp_servers, Paged().unpaged())
            groups = {
                "Servers": [*map(self._entry_of_problem, listed.problems), *map(self._entry, listed.items)]
            }
            for heading, name in _OTHER_LISTS.items():
                lister: Lister = resolve_name(name)
                groups[heading] = await lister(self, self._backend)
            self._groups = groups
            self._show()

        if self.isVisible():
            tasks.start(self, read(), self.show_problem)

    def _show(self) -> None:
        words = self.filter.text().casefold().split()
        entries: list[Entry | str] = []
        for heading, group in self._groups.items():
            if shown := [
                it for it in group if all(word in f"{it.title} {it.detail}".casefold() for word in words)
            ]:
                entries += heading, *shown
        self._list.show_entries(entries)

        if any(self._groups.values()):
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say(ICON, "No MCP servers yet", "Add one with +, by its command or its URL.")
        self.set_empty(not entries)

    def _entry(self, server: McpServerSummary) -> Entry:
        backend, name = self._backend, server.name
        actions: dict[str, Action] = {
            "Open": lambda: backend.go_to(server.ref),
            "Edit…": lambda: dialogs.attempt(self, commands.edit(self, backend, name)),
            "Record a mock…": lambda: dialogs.attempt(self, mocks.record(self, backend, name)),
        }
        if server.awaits_trust:
            actions["Review and trust…"] = lambda: dialogs.attempt(self, trusting.review(self, backend, name))
        elif server.transport == "stdio" or server.variables:
            actions["Stop trusting"] = lambda: dialogs.attempt(self, trusting.distrust(backend, name))
        actions[DELETE] = lambda: dialogs.attempt(self, commands.remove(self, backend, server))

        key, target = f"{server.file} {name}", server.target or ""
        if server.problem:
            return Entry(key, name, server.problem.message, "warning", "bad", actions)
        icon = "terminal-window" if server.transport == "stdio" else "globe-simple"
        if server.awaits_trust:
            return Entry(key, name, target, icon, "warning", actions, note="not trusted")
        return Entry(key, name, target, icon, "muted", actions)

    def _entry_of_problem(self, problem: Problem) -> Entry:
        actions: dict[str, Action] = {"Show the problem": lambda: dialogs.report(self, problem)}
        return Entry(problem.message, "A file cannot be read", problem.message, "warning", "bad", actions)
