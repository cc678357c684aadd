"""The screen of an open workspace: its parts, and the commands that join them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.assist.offers import open_task
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination, Screen
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.edits.commands import bind_edit_commands
from sendoff.gui.environments.panel import EnvironmentsPanel
from sendoff.gui.git.commands import bind_git_commands, git_panel
from sendoff.gui.history.panel import HistoryPanel
from sendoff.gui.monitors.keeper import Keeper
from sendoff.gui.page import Page
from sendoff.gui.shell import late_panels, offers, pages
from sendoff.gui.shell.documents import Documents
from sendoff.gui.shell.drawer import AGENTS, CONSOLE, PROBLEMS, Drawer, StatusBar
from sendoff.gui.shell.finder import Finder
from sendoff.gui.shell.header import Header
from sendoff.gui.shell.info import InfoPanel
from sendoff.gui.shell.layout import Layout
from sendoff.gui.shell.navigator import Navigator
from sendoff.gui.shell.rail import Area, Rail
from sendoff.gui.shell.refresher import Refresher
from sendoff.gui.shell.stand_ins import state_of
from sendoff.gui.shell.state import Memory, WorkbenchState
from sendoff.gui.shell.toast import Toast
from sendoff.gui.shell.vacancy import Vacancy
from sendoff.gui.tests_area.commands import bind_test_commands, panel_of_tests
from sendoff.gui.tree.panel import CollectionsPanel
from sendoff.gui.widgets.layouts import column
from sendoff.gui.widgets.notices import Banner, LastingNotice
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.operations.areas.window import list_own_runs
from sendoff.operations.arguments import Arguments

_SETTLING_MS = 300
_RAIL_SHORTCUTS = {Command.SHOW_COOKIES: "cookie", Command.SHOW_SETTINGS: "gear-six"}
_SCREENS: dict[Command, Screen] = {
    Command.NEW_REQUEST: "new request",
    Command.SHOW_HOME: "home",
    Command.SHOW_MATRIX: "matrix",
    Command.SHOW_TEST_RUNNER: "test runner",
    Command.SHOW_FLAKY: "flaky tests",
    Command.ANALYSE_FLAKY: "flaky tests",
    Command.SHOW_PROPOSALS: "proposals",
    Command.SHOW_COOKIES: "cookies",
    Command.SHOW_TRASH: "trash",
    Command.SHOW_SETTINGS: "settings",
    Command.SHOW_TRACE: "trace",
    Command.SHOW_MODELS: "models",
}
"""The commands that only open a screen."""


class Workbench(QWidget):
    def __init__(self, backend: Backend, window_actions: Actions) -> None:
        super().__init__()
        self.backend = backend
        self._actions = actions = Actions(self, inherited=window_actions)
        self._vacancy = Vacancy(backend, actions)
        self._documents = Documents(actions, self._vacancy)
        self._navigator = Navigator(backend, self._documents)
        self._collections = CollectionsPanel(backend, actions)
        self._is_on_a_new_request = False
        self._tests_area = Area(Command.SHOW_TESTS, "flow-arrow", lambda: panel_of_tests(backend))
        self._rail = Rail(actions, self._areas(), _RAIL_SHORTCUTS)
        self._drawer = Drawer(backend)
        self._info = InfoPanel(backend)
        self._layout = Layout(backend.arrangement, self._rail, self._documents, self._drawer, self._info)
        self._header = Header(backend, actions)
        self._banner = Banner(margins=(8, 8, 8, 8))
        self._notice = LastingNotice()
        status_bar = StatusBar(actions, self._drawer, backend.agents)
        parts = self._header, self._banner, self._notice, self._layout, status_bar
        self.setLayout(column(*parts, grows=self._layout))

        self._toast = Toast(self)
        self.finder = Finder(self, self._command_offers)
        self.memory = Memory(self, backend, self._observe)
        self.refresher = Refresher(self, backend)
        self._keeper = Keeper(self, backend)
        self._connect()
        self._bind_page_commands()
        self._bind_window_commands()
        bind_git_commands(backend, actions, self._navigator.on_current)
        bind_test_commands(backend, actions, lambda: self._rail.show_area(self._tests_area))
        bind_edit_commands(
            backend, actions, lambda: self._collections.selected_place, self._navigator.on_current
        )

    async def resume(self, state: WorkbenchState | None, ref: Ref | None) -> None:
        """Put everything as it was left, and go to `ref`, or on a first visit to the first request."""
        self._layout.restore((state or WorkbenchState()).layout)
        if state:
            if state.open_folders is not None:
                self._collections.reopen(state.open_folders)
            await self._navigator.restore(state.tabs, state.current_tab)
        if wanted := ref or (None if state else next(self._readable_requests(), None)):
            self._navigator.go_to(Destination(ref=wanted))
        self._collections.tree.setFocus()
        self.memory.begin()
        self.refresher.begin()
        self.backend.agents.begin()
        QTimer.singleShot(_SETTLING_MS, self, lambda: dialogs.attempt(self, pages.import_all(self.backend)))
        QTimer.singleShot(_SETTLING_MS, self, self._vacancy.begin)
        QTimer.singleShot(_SETTLING_MS, self, self._keeper.begin)

    async def settle(self) -> None:
        """Get ready to go. Drafts are kept for next time, and asked about only where that fails."""
        if (await self.backend.run(list_own_runs, Arguments())).run_ids:
            options = [CANCEL, Option("Stop it", "danger")]
            await Dialog(self, "A run is going on", "Its results so far will be kept.", options).choice()
        try:
            await self.memory.write()
        except SendoffError:
            await self._documents.settle_unsaved()

    def leave(self) -> None:
        self._keeper.stop()
        for page in self._documents.pages:
            page.leave()
        self.backend.leave()

    def begin_import(self, sources: Sequence[str] = ()) -> None:
        """What is dropped while an update is being set up is meant for that."""
        current = self._documents.current
        if not (sources and current and current.destination.screen == "update"):
            self.backend.go_to(screen="import")
        self._navigator.on_current(
            lambda page: page.take_sources(sources) if sources else page.focus_address()
        )

    def _areas(self) -> list[Area]:
        backend = self.backend
        environments = EnvironmentsPanel(backend, self._actions)  # now, since it binds a command
        environments.setParent(self)  # so that it ends with the workspace, shown or not
        environments.hide()
        return [
            Area(Command.SHOW_COLLECTIONS, "stack", lambda: self._collections),
            Area(Command.SHOW_ENVIRONMENTS, "globe-simple", lambda: environments),
            Area(Command.SHOW_RUNS, "play-circle", lambda: late_panels.runs_panel(backend)),
            Area(Command.SHOW_HISTORY, "clock-counter-clockwise", lambda: HistoryPanel(backend)),
            Area(
                Command.SHOW_SEARCH,
                "magnifying-glass",
                lambda: late_panels.search_panel(backend, self._show_section),
            ),
            Area(Command.SHOW_GIT, "git-branch", lambda: git_panel(backend)),
            self._tests_area,
            Area(Command.SHOW_MONITORS, "activity", lambda: late_panels.monitors_panel(backend)),
            Area(Command.SHOW_APIS, "book-open", lambda: late_panels.apis_panel(backend)),
            Area(Command.SHOW_MCP, "robot", lambda: late_panels.mcp_panel(backend)),
            Area(Command.SHOW_TRAFFIC, "broadcast", lambda: late_panels.traffic_panel(backend)),
        ]

    def _connect(self) -> None:
        self.backend.remarked.connect(self._toast.say)
        self.backend.noticed.connect(self._notice.warn)
        self.backend.agents.changed.connect(self._prepare_card)
        self._drawer.activity.settings_wanted.connect(self._open_agent_settings)
        self.backend.refreshed.connect(self._banner.hide)
        self.backend.refreshed.connect(self._follow_first_save)
        self.refresher.failed.connect(self._banner.report)
        self.refresher.finished.connect(self._header.read_branch)
        self.memory.failed.connect(self._banner.report)
        self._documents.current_changed.connect(self._follow_current)
        self._documents.changed.connect(lambda: self._info.follow(self._current_item))
        self._documents.changed.connect(self.memory.note_change)
        self._layout.changed.connect(self.memory.note_change)

    def _bind_page_commands(self) -> None:
        documents = self._documents
        acts: dict[Command, Callable[[Page], object]] = {
            Command.SEND: lambda page: page.send(),
            Command.CANCEL: lambda page: page.cancel(),
            Command.FOCUS_ADDRESS: lambda page: page.focus_address(),
            Command.SAVE: lambda page: dialogs.attempt(page, page.save()),
            Command.CLOSE_TAB: lambda page: documents.close_pages([page]),
            Command.CLOSE_OTHER_TABS: lambda page: documents.close_pages(
                p for p in documents.pages if p is not page
            ),
            Command.CLOSE_ALL_TABS: lambda _: documents.close_pages(documents.pages),
        }
        self._actions.bind(
            {command: partial(self._navigator.on_current, act) for command, act in acts.items()}
        )

    def _bind_window_commands(self) -> None:
        backend = self.backend
        self._actions.bind({area.command: partial(self._rail.open, area) for area in self._rail.areas})
        self._actions.bind({command: partial(backend.go_to, screen=it) for command, it in _SCREENS.items()})
        self._actions.bind(
            {
                Command.RUN: lambda: self._open_runner(lambda page: page.send()),
                Command.SET_UP_RUN: lambda: self._open_runner(lambda page: page.show_options()),
                Command.IMPORT: self.begin_import,
                Command.QUICK_OPEN: self._quick_open,
                Command.PALETTE: lambda: self.finder.ask("Run a command", self._command_offers()),
                Command.CHOOSE_ENVIRONMENT: lambda: self.finder.ask(
                    "Choose the environment", list(offers.environments(backend))
                ),
                Command.CHECK_CERTIFICATE: self._open_certificates,
                Command.TRIAGE_RUN: lambda: open_task(backend, Command.TRIAGE_RUN, None),
                Command.CONNECT_AGENT: self._open_agent_settings,
                Command.TOGGLE_SIDEBAR: self._rail.toggle,
                Command.TOGGLE_CONSOLE: lambda: self._drawer.toggle(CONSOLE),
                Command.TOGGLE_PROBLEMS: lambda: self._drawer.toggle(PROBLEMS),
                Command.TOGGLE_AGENTS: lambda: self._drawer.toggle(AGENTS),
                Command.TOGGLE_INFO: self._layout.toggle_info,
                Command.TOGGLE_STACKING: self._layout.toggle_stacking,
                Command.NEXT_TAB: lambda: self._documents.step(1),
                Command.PREVIOUS_TAB: lambda: self._documents.step(-1),
                Command.REOPEN_TAB: self._navigator.reopen_closed,
            }
        )

    def _prepare_card(self) -> None:
        """Most windows never show one, so it is built when the first is due."""
        if self.backend.agents.desk.waiting:
            from sendoff.gui.agents.card import ApprovalCard

            self.backend.agents.changed.disconnect(self._prepare_card)
            ApprovalCard(self, self.backend.agents, self._actions)

    def _quick_open(self) -> None:
        others = (page for page in reversed(self._documents.pages) if page is not self._documents.current)
        open_refs = [page.destination.ref for page in others if page.destination.ref]
        offered = offers.items(self.backend, open_refs)
        self.finder.ask("Go to a request, folder, test or environment, or type > for commands", offered)
        tasks.start(self, self._offer_more(offered), self._banner.report)

    async def _offer_more(self, offered: list[offers.Offer]) -> None:
        from sendoff.gui.apis.offers import offers_of_endpoints  # the app starts without these
        from sendoff.gui.tests_area.offers import offers_of_tests

        self.finder.extend(offered, await offers_of_tests(self.backend))
        self.finder.extend(offered, await offers_of_endpoints(self.backend))

    def _command_offers(self) -> list[offers.Offer]:
        page = self._documents.current
        tables = (self._actions, *(page.own_actions if page else ()))
        commands = (offer for actions in tables for offer in offers.commands(actions))
        return [*commands, *offers.environments(self.backend, "Use the environment ")]

    def _open_runner(self, then: Callable[[Page], object]) -> None:
        self.backend.go_to(self._collections.selected_place, "runner")
        self._navigator.on_current(lambda page: page.destination.screen == "runner" and then(page))

    def _open_agent_settings(self) -> None:
        self.backend.go_to(screen="settings")
        self._show_section("AI agents")

    def _show_section(self, title: str) -> None:
        self._navigator.on_current(lambda page: page.show_section(title))

    def _open_certificates(self) -> None:
        self.backend.go_to(screen="home")
        self._navigator.on_current(lambda page: page.focus_address())

    def _readable_requests(self) -> Iterator[Ref]:
        return (
            item.ref for item, _ in self.backend.items() if item.ref.kind == "request" and not item.problem
        )

    @property
    def _current_item(self) -> Ref | None:
        page = self._documents.current
        return page.destination.ref if page and page.destination.screen == "item" else None

    def _follow_current(self) -> None:
        page = self._documents.current
        self._is_on_a_new_request = page is not None and page.destination.screen == "new request"
        if (ref := self._current_item) and ref.collection_id:
            self._collections.reveal(ref)

    def _follow_first_save(self) -> None:
        """Run is for what is selected, which must not be the collection of some earlier tab."""
        ref = self._current_item
        if self._is_on_a_new_request and ref and ref in self._collections.tree.outline:
            self._follow_current()

    def _observe(self) -> WorkbenchState:
        opened, current = self._documents.pages, self._documents.current
        return WorkbenchState(
            layout=self._layout.state,
            open_folders=self._collections.open_folders,
            tabs=[state_of(page) for page in opened],
            current_tab=opened.index(current) if current else 0,
        )
