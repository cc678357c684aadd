"""Which page shows each destination. A page is imported when it is needed, to keep the start short."""

from pkgutil import resolve_name

from PySide6.QtCore import QTimer

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.shell.stand_ins import ProblemPage
from sendoff.gui.shell.state import TabState
from sendoff.model.errors import SendoffError
from sendoff.model.load.results import is_load_test
from sendoff.model.refs import Ref
from sendoff.operations.registry import all_operations, import_everyday_operations

_BETWEEN_IMPORTS_MS = 10
_PAGES = {
    "new request": "request.page:RequestPage",
    "request": "request.page:RequestPage",
    "collection": "folder.page:FolderPage",
    "folder": "folder.page:FolderPage",
    "environment": "environments.page:EnvironmentPage",
    "workspace": "environments.shared:SharedVariablesPage",
    "matrix": "environments.matrix:MatrixPage",
    "cookies": "environments.cookies:CookiesPage",
    "runner": "runner.page:RunPage",
    "test runner": "test_runs.page:RunnerPage",
    "test history": "test_runs.history:HistoryPage",
    "flaky tests": "test_runs.history:FlakyPage",
    "load test": "load.page:LoadPage",
    "past load test": "load.past:PastLoadPage",
    "run": "runner.past:PastRunPage",
    "test": "designer.page:DesignerPage",
    "suite": "tests_area.suite:SuitePage",
    "monitor": "monitors.page:MonitorPage",
    "evaluation": "evaluations.page:EvaluationPage",
    "assist": "assist.page:AssistPage",
    "proposals": "assist.proposals:ProposalsPage",
    "drift": "drift.page:DriftPage",
    "api": "apis.page:ApiPage",
    "mcp": "mcp.page:ServerPage",
    "mcp mock": "mcp_testing.mock_page:MockPage",
    "capture": "capture.page:CapturePage",
    "dataset": "runner.dataset:DatasetPage",
    "history": "history.page:ExchangePage",
    "home": "home.page:HomePage",
    "health": "home.health:HealthPage",
    "across environments": "response.across:AcrossPage",
    "replace": "edits.replace:ReplacePage",
    "review": "edits.review:ReviewPage",
    "usages": "edits.usages:UsagesPage",
    "import": "importing.page:ImportPage",
    "update": "importing.page:UpdatePage",
    "git": "git.page:GitPage",
    "commits": "git.log:CommitsPage",
    "export": "exporting.page:ExportPage",
    "sandbox": "sandbox.page:SandboxPage",
    "trace": "traces.page:TracePage",
    "trash": "tree.trash:TrashPage",
    "settings": "settings.page:SettingsPage",
}
_OCCASIONAL = (
    "evaluation",
    "trace",
    "load test",
    "past load test",
    "assist",
    "proposals",
    "api",
    "mcp",
    "mcp mock",
    "capture",
    "drift",
    "sandbox",
)
"""These would cost every window memory, so they wait until one is opened."""


def _class_for(kind: str) -> type[Page]:
    found: type[Page] = resolve_name(f"sendoff.gui.{_PAGES[kind]}")
    return found


async def import_all(backend: Backend) -> None:
    """Once the window is up, so that neither a first page nor a first send waits.

    Only what is free of Qt is imported on another thread: PySide makes its classes on first use, and
    crashes if two threads do so at once.
    """
    await backend.compute(import_everyday_operations)
    _import_in_turns(backend, [kind for kind in _PAGES if kind not in _OCCASIONAL])


def _import_in_turns(backend: Backend, kinds: list[str]) -> None:
    if kinds:
        _class_for(kinds[0])
        QTimer.singleShot(_BETWEEN_IMPORTS_MS, backend, lambda: _import_in_turns(backend, kinds[1:]))


def _kind_of_test(ref: Ref) -> str:
    """A folder can only be run."""
    path = (ref.path or "").lower()
    if not path.endswith((".yaml", ".yml", ".json")):
        return "test runner"
    return "suite" if path.rpartition(".")[0].endswith(".suite") else "test"


async def page_for(tab: TabState, backend: Backend) -> Page:
    """The tab's page with its draft taken up, or else a page that says why it cannot be opened."""
    destination = tab.destination
    ref = destination.ref if destination.screen == "item" else None
    if ref and (broken := backend.broken_item(ref)):
        return ProblemPage(tab.replace(title=broken[0]), broken[1])

    kind: str = ref.kind if ref else destination.screen
    if ref and ref.kind == "test":
        kind = _kind_of_test(ref)
        destination = destination.replace(screen="test runner") if kind == "test runner" else destination
    if ref and is_load_test(ref.run_id):
        kind = "past load test"
    if kind in _OCCASIONAL:
        await backend.compute(all_operations)
    try:
        page = await _class_for(kind).open(backend, destination)
    except SendoffError as error:
        if kind == "request" and tab.draft and error.problem.code == "not_found":
            return await page_for(tab.replace(destination=Destination(screen="new request")), backend)
        return ProblemPage(tab, error.problem)

    if tab.draft:
        page.recover(tab.draft)
    return page
