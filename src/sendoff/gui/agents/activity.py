"""Agent activity: every call that an agent made to this workspace, newest first."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QTimer, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from sendoff.gui import tasks
from sendoff.gui.agents.wording import agent_title, visible
from sendoff.gui.backend import Backend
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import Button, plain_tooltip
from sendoff.gui.widgets.layouts import Switch, column
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.activity import AgentCall
from sendoff.model.errors import Problem
from sendoff.model.wording import day_name, duration_text, local_time
from sendoff.operations.areas.access import ListAgentCalls, list_agent_calls

_PAGE = 200
_REDRAW_MS = 150


class _Place(NamedTuple):
    """The positions of two calls. There is no `top` unless the list is scrolled."""

    top: int | None
    current: int | None


def _when(call: AgentCall) -> str:
    time = local_time(call.time)
    return f"{time:%H:%M:%S}" if day_name(time.date()) == "Today" else f"{time.day} {time:%b %H:%M}"


class _CallDelegate(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        call: AgentCall = index.data(SUBJECT)
        is_ok, small = call.outcome == "ok", theme.text_font(12)
        decided: Token = "muted" if all(decision.is_yes for decision in call.decisions) else "bad"

        line = Line(painter, area)
        line.text(_when(call), "faint", theme.data_font(11), width=84)
        line.icon(*(("check-circle", "good") if is_ok else ("x-circle", "bad")))
        line.text(agent_title(call.caller), "muted", small, width=104)
        line.text(visible(call.tool), font=theme.data_font(), width=min(200, area.width() // 5))
        line.text(duration_text(call.duration_ms), "muted", theme.text_font(11), width=52, at_end=True)
        line.text(call.decision, decided, small, width=104, at_end=True)
        line.text(call.outcome.replace("_", " "), "muted" if is_ok else "bad", small, width=120, at_end=True)
        line.text(visible(call.subject), "muted")


class Activity(QWidget):
    settings_wanted = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._query = ""
        self._calls: list[AgentCall] = []
        self._next_cursor: str | None = None
        self._timer = QTimer(self, singleShot=True, interval=_REDRAW_MS)

        revoke = Button("Ask me again", kind="quiet")
        self._allowed = Banner(margins=(16, 0, 16, 4), action=revoke)
        settings = Button("Open Settings", kind="quiet")
        self._server_problem = Banner(margins=(16, 0, 16, 4), action=settings)
        self._empty = Placeholder()
        self._list = QListWidget()
        self._list.setUniformItemSizes(True)
        self._switch = Switch(self._empty, self._list)
        show_as_rows(self._list, "Calls by agents", _CallDelegate)
        self.setLayout(column(self._server_problem, self._allowed, self._switch, grows=self._switch))

        revoke.clicked.connect(self._revoke)
        settings.clicked.connect(self.settings_wanted)
        self._list.itemClicked.connect(self._open)
        self._list.itemActivated.connect(self._open)
        self._list.verticalScrollBar().valueChanged.connect(self._keep_ahead)
        self._timer.timeout.connect(self._reload)
        backend.agents.called.connect(lambda: self._timer.isActive() or self._timer.start())
        backend.agents.changed.connect(self._show_notices)
        self._show_notices()

    def narrow(self, query: str) -> None:
        self._query = query
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if self.isVisible():
            tasks.start(self, self._load(""), self._report)

    def _keep_ahead(self, position: int) -> None:
        bar = self._list.verticalScrollBar()
        if self._next_cursor and position >= bar.maximum() - bar.pageStep():
            cursor, self._next_cursor = self._next_cursor, None
            tasks.start(self, self._load(cursor), self._report)

    async def _load(self, cursor: str) -> None:
        query, above = self._query, self._calls
        page = await self._backend.run(
            list_agent_calls, ListAgentCalls(query=query, limit=_PAGE, cursor=cursor)
        )
        if query != self._query or (cursor and above is not self._calls):
            return

        place = self._place()
        if not cursor:
            self._list.clear()
        self._calls, self._next_cursor = [*(above if cursor else ()), *page.items], page.next_cursor
        for call in page.items:
            self._list.addItem(_item(call))
        self._return_to(place)

        if query:
            self._empty.say("magnifying-glass", "Nothing matches")
        else:
            self._empty.say("robot", "No agent has called yet", "Connect one in Settings, under AI agents.")
        self._switch.show_only(self._list if self._calls else self._empty)

    def _place(self) -> _Place:
        top = self._list.itemAt(0, 0) if self._list.verticalScrollBar().value() else None
        rows = (top, self._list.currentItem())
        return _Place(*(item.data(SUBJECT).position if item else None for item in rows))

    def _return_to(self, place: _Place) -> None:
        """New calls arrive at the top, and must not move what is being read."""
        for row, call in enumerate(self._calls):
            if call.position == place.current:
                self._list.setCurrentRow(row)
        for row, call in enumerate(self._calls):
            if call.position == place.top:
                self._list.scrollToItem(self._list.item(row), QListWidget.ScrollHint.PositionAtTop)

    def _report(self, problem: Problem) -> None:
        self._empty.report(problem)
        self._switch.show_only(self._empty)

    def _show_notices(self) -> None:
        if problem := self._backend.agents.server.problem:
            self._server_problem.report(problem)
        else:
            self._server_problem.hide()

        names = ", ".join(agent_title(connection.agent) for connection in self._backend.agents.desk.allowed)
        self._allowed.warn(names and f"You allowed all from {names}.")

    def _revoke(self) -> None:
        for connection in self._backend.agents.desk.allowed:
            self._backend.agents.revoke(connection.id)

    def _open(self, item: QListWidgetItem) -> None:
        if ref := item.data(SUBJECT).ref:
            self._backend.go_to(ref)


def _item(call: AgentCall) -> QListWidgetItem:
    parts = (agent_title(call.caller), call.tool, call.subject, call.outcome, call.decision)
    item = QListWidgetItem(visible(", ".join(filter(None, parts))))
    item.setData(SUBJECT, call)
    item.setToolTip(plain_tooltip(item.text()))
    item.setSizeHint(_CallDelegate.row_size())
    return item
