"""The Traffic area: the way to the pages that watch traffic, and to the one that stands in for a server."""

from functools import partial

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Screen
from sendoff.gui.runner.entries import Entry, EntryList
from sendoff.gui.widgets.panel import Panel

_PAGES: dict[Screen, tuple[str, str]] = {
    "capture": ("broadcast", "Watch what programs send"),
    "drift": ("git-diff", "See what a provider changed"),
    "sandbox": ("cube", "An API that breaks on demand"),
}


class TrafficPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        pages = EntryList("Traffic pages")
        super().__init__("Traffic", [], pages)
        self._list = pages
        self._entries = [
            Entry(
                screen,
                screen.capitalize(),
                detail,
                icon,
                "muted",
                {"Open": partial(backend.go_to, None, screen)},
            )
            for screen, (icon, detail) in _PAGES.items()
        ]
        self.placeholder.say("magnifying-glass", "Nothing matches")
        self.filter.textChanged.connect(self._show)
        self._show()

    def _show(self) -> None:
        words = self.filter.text().casefold().split()
        shown = [
            it for it in self._entries if all(word in f"{it.title} {it.detail}".casefold() for word in words)
        ]
        self._list.show_entries(shown)
        self.set_empty(not shown)
