"""Which page shows each destination."""

from collections.abc import Awaitable, Callable

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.cookies import CookiesPage
from sendoff.gui.environments.matrix import MatrixPage
from sendoff.gui.environments.page import EnvironmentPage
from sendoff.gui.environments.shared import SharedVariablesPage
from sendoff.gui.folder.page import FolderPage
from sendoff.gui.history.page import ExchangePage
from sendoff.gui.page import Page
from sendoff.gui.request.page import RequestPage
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.page import RunPage
from sendoff.gui.settings.page import SettingsPage
from sendoff.gui.shell.stand_ins import ProblemPage
from sendoff.gui.shell.state import TabState
from sendoff.gui.tree.trash import TrashPage
from sendoff.model.errors import SendoffError

_PAGES: dict[str, Callable[[Backend, Destination], Awaitable[Page]]] = {
    "new request": RequestPage.open,
    "request": RequestPage.open,
    "collection": FolderPage.open,
    "folder": FolderPage.open,
    "environment": EnvironmentPage.open,
    "workspace": SharedVariablesPage.open,
    "history": ExchangePage.open,
    "matrix": MatrixPage.open,
    "cookies": CookiesPage.open,
    "trash": TrashPage.open,
    "settings": SettingsPage.open,
}


async def page_for(tab: TabState, backend: Backend, runs: LiveRuns) -> Page:
    """The tab's page with its draft taken up, or else a page that says why it cannot be opened."""
    destination = tab.destination
    ref = destination.ref if destination.screen == "item" else None
    if ref and (broken := backend.broken_item(ref)):
        return ProblemPage(tab.replace(title=broken[0]), broken[1])

    kind = ref.kind if ref else destination.screen
    try:
        if kind in ("runner", "run"):
            return await RunPage.open(backend, destination, runs)
        page = await _PAGES[kind](backend, destination)
    except SendoffError as error:
        if kind == "request" and tab.draft and error.problem.code == "not_found":
            return await page_for(tab.replace(destination=Destination(screen="new request")), backend, runs)
        return ProblemPage(tab, error.problem)

    if tab.draft:
        page.recover(tab.draft)
    return page
