"""The APIs area: the providers, and the documents that no collection is bound to."""

from PySide6.QtGui import QShowEvent

from sendoff.gui import dialogs, tasks
from sendoff.gui.apis.binding import bind
from sendoff.gui.backend import Backend
from sendoff.gui.runner.entries import Action, Entry, EntryList
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.panel import Panel
from sendoff.model.wording import counted
from sendoff.operations.areas.apis import ApiSummary, list_providers
from sendoff.operations.arguments import Paged

ICON = "book-open"


class ApisPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        entries, new = EntryList("APIs"), IconButton("plus", "Import an OpenAPI document")
        super().__init__("APIs", [new], entries)
        self._backend = backend
        self._list = entries
        self._apis: list[ApiSummary] = []

        new.clicked.connect(lambda: backend.go_to(screen="import"))
        self.filter.textChanged.connect(self._show)
        backend.refreshed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        async def read() -> None:
            self._apis = (await self._backend.run(list_providers, Paged().unpaged())).items
            self._show()

        if self.isVisible():
            tasks.start(self, read(), self.show_problem)

    def _show(self) -> None:
        words = self.filter.text().casefold().split()
        shown = [it for it in self._apis if all(word in f"{it.name} {it.spec}".casefold() for word in words)]
        entries: list[Entry | str] = []
        for heading, is_provider in (("Providers", True), ("Other documents", False)):
            if group := [self._entry(it) for it in shown if it.is_provider == is_provider]:
                entries += heading, *group
        self._list.show_entries(entries)

        if self._apis:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say(
                ICON, "No APIs yet", "Import an OpenAPI document with +, or put one in specs/."
            )
        self.set_empty(not shown)

    def _entry(self, api: ApiSummary) -> Entry:
        backend, key = self._backend, f"{api.ref.collection_id} {api.spec}"
        actions: dict[str, Action] = {"Open": lambda: backend.go_to(api.ref)}
        if api.problem:
            return Entry(key, api.name, api.problem.message, "warning", "bad", actions)

        actions["Bind to a collection…"] = lambda: dialogs.attempt(self, bind(self, backend, api))
        detail = " · ".join(filter(None, (counted(api.endpoints or 0, "endpoint"), api.version)))
        return Entry(key, api.name, detail, ICON if api.is_provider else "file-text", "muted", actions)
