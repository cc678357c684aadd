"""The one table of commands. Keys, menus, tooltips and empty states all read it."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


class Command(Enum):
    SEND = ("Send", "Ctrl+Return", "Ctrl+Enter")
    CANCEL = ("Cancel or stop", "Esc")
    SAVE = ("Save", "Ctrl+S")
    FOCUS_ADDRESS = ("Go to the address", "Ctrl+L")
    RUN = ("Run", "Ctrl+R")
    SET_UP_RUN = ("Run with options…", "Ctrl+Shift+R")

    FIND = ("Find", "Ctrl+F")
    FORMAT = ("Format", "Ctrl+Shift+F")
    TOGGLE_COMMENT = ("Comment lines out or in", "Ctrl+/")

    NEW_REQUEST = ("New request", "Ctrl+N")
    NEW_REQUEST_HERE = ("New request here",)
    NEW_GRAPHQL = ("New GraphQL operation",)
    NEW_GRPC = ("New gRPC call",)
    NEW_CONNECTION = ("New WebSocket or broker connection",)
    NEW_MCP_CALL = ("New MCP call",)
    NEW_PROMPT = ("New prompt to a model",)
    NEW_FOLDER = ("New folder",)
    NEW_COLLECTION = ("New collection", "Ctrl+Shift+N")
    NEW_ENVIRONMENT = ("New environment",)
    NEW_FLOW = ("New flow",)
    NEW_SUITE = ("New suite of tests",)
    SAVE_AS_TEST = ("Save as test…",)
    GENERATE_FLOWS = ("Generate flows…",)
    IMPORT = ("Import…", "Ctrl+I")
    EXPORT = ("Export…",)
    RUN_IN_CI = ("Run in CI…",)
    LOAD_TEST = ("Load test…",)
    NEW_MONITOR = ("Monitor…",)
    UPDATE_FROM_SPEC = ("Update from OpenAPI…",)

    OPEN_PLACE = ("Variables, auth and docs",)
    RENAME = ("Rename", "F2")
    DUPLICATE = ("Duplicate", "Ctrl+D")
    MOVE_UP = ("Move up", "Alt+Up")
    MOVE_DOWN = ("Move down", "Alt+Down")
    MOVE_TO = ("Move to…",)
    COPY_LINK = ("Copy link",)
    DELETE = ("Delete", "Del")
    UNDO_DELETE = ("Undo the last deletion", "Ctrl+Z")
    COLLAPSE_ALL = ("Collapse all",)
    ACTIVATE = ("Make active", "Space")

    ADD_STEP = ("Add a step", "A")
    ADD_NOTE = ("Add a note", "N")
    ADD_FRAME = ("Put a frame around the steps", "G")
    TOGGLE_PARALLEL = ("Run in parallel, or not", "P")
    TOGGLE_FINALLY = ("Run finally, or not", "F")
    SELECT_ALL = ("Select all", "Ctrl+A")
    REDO = ("Redo", "Ctrl+Shift+Z", "Ctrl+Y")
    ARRANGE = ("Lay the steps out", "L")
    FIT = ("Fit into view", "0")
    ZOOM_IN = ("Zoom in", "+", "=")
    ZOOM_OUT = ("Zoom out", "-")

    RUN_STEP = ("Run this step", "F6")
    RUN_FROM_STEP = ("Run from this step", "Shift+F6")
    RUN_TO_STEP = ("Run this step and those that it needs",)
    REPLAY = ("Replay from the failure", "Shift+F5")
    TOGGLE_BREAKPOINT = ("Set or clear a breakpoint", "F9")
    NEXT_STEP = ("Go one step at a time", "F10")
    PAUSE = ("Pause before the next step", "F8")
    CONTINUE = ("Continue", "F5")

    REPLACE = ("Find and replace…", "Ctrl+Shift+H")
    SHOW_VARIABLE_FLOW = ("Variable flow",)
    TIDY = ("Tidy",)
    REVIEW_SECURITY = ("Security review",)
    MOVE_VARIABLES = ("Move variables to environments…",)
    SHOW_USAGES = ("Variable usages and renaming",)
    SHOW_UNUSED = ("Unused variables",)

    WRITE_REQUEST = ("Assist: write a request…",)
    SUGGEST_CHECKS = ("Assist: suggest checks",)
    EXPLAIN_RESPONSE = ("Assist: explain the response",)
    PROPOSE_FLOW = ("Assist: generate a flow",)
    TRIAGE_RUN = ("Assist: triage the last failed run",)
    ANALYSE_FLAKY = ("Assist: analyse a flaky test",)
    SHOW_PROPOSALS = ("Assist: proposals",)

    COMMIT = ("Commit to git…",)
    SYNC = ("Sync with git", "Ctrl+Shift+Y")
    NEW_BRANCH = ("New git branch…",)
    SHOW_COMMITS = ("Git history",)

    QUICK_OPEN = ("Go to anything", "Ctrl+P")
    PALETTE = ("Run a command", "Ctrl+K", "Ctrl+Shift+P")
    CHOOSE_ENVIRONMENT = ("Choose the environment", "Ctrl+E")
    SHOW_HOME = ("Home", "Ctrl+0")
    SHOW_COLLECTIONS = ("Collections", "Ctrl+1")
    SHOW_ENVIRONMENTS = ("Environments", "Ctrl+2")
    SHOW_RUNS = ("Runs", "Ctrl+3")
    SHOW_HISTORY = ("History", "Ctrl+4")
    SHOW_SEARCH = ("Search the workspace", "Ctrl+5")
    SHOW_GIT = ("Git", "Ctrl+6")
    SHOW_TESTS = ("Tests", "Ctrl+7")
    SHOW_MONITORS = ("Monitors", "Ctrl+8")
    SHOW_APIS = ("APIs", "Ctrl+9")
    SHOW_MCP = ("MCP servers",)
    SHOW_TRAFFIC = ("Traffic",)
    SHOW_SHARED_VARIABLES = ("Workspace and global variables",)
    SHOW_MATRIX = ("Compare environments",)
    SHOW_TEST_RUNNER = ("Run all tests…",)
    SHOW_FLAKY = ("Flaky tests",)
    SHOW_HEALTH = ("Health and timing",)
    COMPARE_ACROSS = ("Compare across environments",)
    CHECK_CERTIFICATE = ("Check a certificate",)
    SHOW_COOKIES = ("Cookies",)
    SHOW_TRASH = ("Recently deleted",)
    SHOW_SETTINGS = ("Settings", "Ctrl+,")
    CONNECT_AGENT = ("Connect an AI agent",)
    SHOW_TRACE = ("Show the trace of the last send or run",)
    SHOW_MODELS = ("Set up language models, and see their use",)

    TOGGLE_SIDEBAR = ("Show or hide the sidebar", "Ctrl+B")
    TOGGLE_CONSOLE = ("Show or hide the console", "Ctrl+J")
    TOGGLE_PROBLEMS = ("Show or hide the problems", "Ctrl+Shift+M")
    TOGGLE_AGENTS = ("Show or hide agent activity", "Ctrl+Shift+G")
    TOGGLE_INFO = ("Show or hide Info", "Ctrl+Shift+I")
    TOGGLE_STACKING = ("Put the response beside or below",)

    ALLOW = ("Allow what the agent wants", "Ctrl+Shift+Return", "Ctrl+Shift+Enter")
    DENY = ("Deny what the agent wants", "Ctrl+Shift+D")
    ALLOW_RUN = ("Allow the agent's whole run", "Ctrl+Alt+R")
    ALLOW_ALL = ("Allow all from this agent", "Ctrl+Alt+Return", "Ctrl+Alt+Enter")

    NEXT_TAB = ("Next tab", "Ctrl+PgDown", "Ctrl+Tab")
    PREVIOUS_TAB = ("Previous tab", "Ctrl+PgUp", "Ctrl+Shift+Tab")
    CLOSE_TAB = ("Close tab", "Ctrl+W")
    CLOSE_OTHER_TABS = ("Close other tabs",)
    CLOSE_ALL_TABS = ("Close all tabs",)
    REOPEN_TAB = ("Reopen the closed tab", "Ctrl+Shift+T")

    SHOW_START = ("Close the workspace",)
    SWITCH_WORKSPACE = ("Switch workspace", "Ctrl+Shift+O")
    OPEN_WORKSPACE = ("Open a workspace…", "Ctrl+O")
    CLONE = ("Clone a workspace…",)
    QUIT = ("Quit", "Ctrl+Q")

    def __init__(self, title: str, *keys: str) -> None:
        self.title = title
        self.keys = keys

    @property
    def shortcut(self) -> str:
        """Its main key as this system writes it, or nothing."""
        if not self.keys:
            return ""
        return (
            QKeySequence(self.keys[0])
            .toString(QKeySequence.SequenceFormat.NativeText)
            .replace("Return", "Enter")
        )

    @property
    def tooltip(self) -> str:
        return f"{self.title} ({self.shortcut})" if self.keys else self.title


class Submenu(NamedTuple):
    title: str
    commands: tuple[Command, ...]


class Actions:
    """The commands that work while `owner` is on screen."""

    def __init__(self, owner: QWidget, inherited: "Actions | None" = None) -> None:
        self._owner = owner
        self._actions: dict[Command, QAction] = dict(inherited._actions) if inherited else {}
        self._bound: set[Command] = set(inherited._bound) if inherited else set()

    def __getitem__(self, command: Command) -> QAction:
        if command not in self._actions:
            self._actions[command] = action = QAction(command.title, self._owner)
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            action.setShortcutVisibleInContextMenu(True)
        return self._actions[command]

    def bind(self, handlers: Mapping[Command, Callable[[], object]], within: QWidget | None = None) -> None:
        """With `within`, the keys work only while that widget has the focus.

        A widget with a meaning of its own for a command, such as Find or Rename, makes its own `Actions`.
        """
        for command, handler in handlers.items():
            action = self[command]
            self._bound.add(command)
            action.triggered.connect(lambda _=False, handler=handler: handler())
            (within or self._owner).addAction(action)
            if within:
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def available(self) -> list[Command]:
        """The commands that would do something now, in the table's order."""
        bound = (command for command in Command if command in self._bound)
        return [command for command in bound if self[command].isEnabled() and self[command].isVisible()]

    def menu(self, parent: QWidget, *groups: tuple[Command | Submenu, ...]) -> QMenu:
        menu = QMenu(parent)
        for group in groups:
            menu.addSeparator()
            for entry in group:
                if isinstance(entry, Submenu):
                    menu.addMenu(self.menu(menu, entry.commands)).setText(entry.title)
                else:
                    menu.addAction(self[entry])
        return menu
