"""The Monitors area: each monitor, and how it stands."""

from PySide6.QtGui import QShowEvent

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.monitors import commands
from sendoff.gui.monitors.wording import STANDINGS, is_on, switch_title
from sendoff.gui.runner.entries import DELETE, Action, Entry, EntryList
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.panel import Panel
from sendoff.operations.areas.monitors import MonitorSummary, list_monitors
from sendoff.operations.arguments import Paged


class MonitorsPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        entries, new = EntryList("Monitors and their states"), IconButton("plus", "New monitor")
        super().__init__("Monitors", [new], entries)
        self._backend = backend
        self._list = entries
        self._monitors: list[MonitorSummary] = []

        new.clicked.connect(lambda: dialogs.attempt(self, commands.create(self, backend)))
        self.filter.textChanged.connect(self._show)
        backend.history_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        async def read() -> None:
            self._monitors = (await self._backend.run(list_monitors, Paged().unpaged())).items
            self._show()

        if self.isVisible():
            tasks.start(self, read(), self.show_problem)

    def _show(self) -> None:
        words = self.filter.text().casefold().split()
        shown = [
            it for it in self._monitors if all(word in f"{it.name} {it.subject}".casefold() for word in words)
        ]
        self._list.show_entries(list(map(self._entry, shown)))
        if self._monitors:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            detail = "A monitor runs a flow or a collection on a schedule. Add one with +."
            self.placeholder.say("activity", "No monitors yet", detail)
        self.set_empty(not shown)

    def _entry(self, monitor: MonitorSummary) -> Entry:
        backend, standing = self._backend, STANDINGS[monitor.state]
        actions: dict[str, Action] = {"Open": lambda: backend.go_to(monitor.ref)}
        if monitor.settings:
            actions |= {
                "Run now": lambda: dialogs.attempt(self, commands.run_now(backend, monitor)),
                "Edit…": lambda: dialogs.attempt(self, commands.edit(self, backend, monitor)),
                switch_title(monitor): lambda: dialogs.attempt(self, commands.switch(backend, monitor)),
            }
        if monitor.settings and monitor.settings.alert:
            actions["Send a test alert"] = lambda: dialogs.attempt(self, commands.try_alert(backend, monitor))
        actions[DELETE] = lambda: dialogs.attempt(self, commands.delete(backend, monitor))

        timing = monitor.schedule.capitalize() if is_on(monitor) else "Off"
        detail = monitor.problem.message if monitor.problem else f"{timing} · {monitor.subject}"
        return Entry(monitor.path, monitor.name, detail, standing.icon, standing.tone, actions, standing.word)
