"""Which page shows each destination."""

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.cookies import CookiesPage
from sendoff.gui.environments.matrix import MatrixPage
from sendoff.gui.environments.page import EnvironmentPage
from sendoff.gui.folder.page import FolderPage
from sendoff.gui.history.page import ExchangePage
from sendoff.gui.page import Page, ProblemPage
from sendoff.gui.request.page import RequestPage
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.page import RunPage
from sendoff.gui.settings.page import SettingsPage
from sendoff.gui.tree.trash import TrashPage

_PAGES = {
    "new request": RequestPage.open,
    "request": RequestPage.open,
    "collection": FolderPage.open,
    "folder": FolderPage.open,
    "environment": EnvironmentPage.open,
    "history": ExchangePage.open,
    "matrix": MatrixPage.open,
    "cookies": CookiesPage.open,
    "trash": TrashPage.open,
    "settings": SettingsPage.open,
}


async def page_at(destination: Destination, backend: Backend, runs: LiveRuns) -> Page:
    ref = destination.ref if destination.screen == "item" else None
    if ref and (broken := backend.broken_item(ref)):
        return ProblemPage(destination, *broken)

    kind = ref.kind if ref else destination.screen
    if kind in ("runner", "run"):
        return await RunPage.open(backend, destination, runs)
    return await _PAGES[kind](backend, destination)
