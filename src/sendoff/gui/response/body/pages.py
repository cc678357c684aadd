"""The layouts of one body. Each is made, or filled, only when it is first chosen."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Actions, Command
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.response.body.events import EventsView
from sendoff.gui.response.body.layouts import Layout, most_bytes
from sendoff.gui.response.body.picture import PictureView
from sendoff.gui.response.body.table import TableView
from sendoff.gui.response.body.text import BodyText, HexView
from sendoff.gui.response.body.tree import TreeView
from sendoff.gui.response.values import Origin, ValueMenus
from sendoff.gui.response.visual import LONGEST_SOURCE, VisualView
from sendoff.gui.widgets.layouts import Switch, discard
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.body_forms import Received
from sendoff.model.content import Content
from sendoff.model.json_outline import Node


class Pages(Switch):
    search_wanted = Signal()

    def __init__(self, engine: EngineThread, menus: ValueMenus, origin: Origin) -> None:
        waiting = Placeholder("hourglass", "Reading the body…")
        super().__init__(waiting)
        self.current: QWidget = waiting
        self._waiting = waiting
        self._engine = engine
        self._menus = menus
        self._origin = origin
        self._body = Received(Content.of_bytes(b""), "text", "")
        self._wanted = Layout.RAW
        self._pages: dict[Layout, QWidget] = {}

        # These two outlast a body, so that a search goes on in the next one.
        self._pretty, self._raw = BodyText(engine, menus, origin), BodyText(engine, menus, origin)
        self.add(self._pretty)
        self.add(self._raw)
        self._pretty.filled.connect(self._stop_waiting)

    def take(self, body: Received, events: EventsView | None = None) -> None:
        """`events` holds those of the body that were seen to arrive."""
        self._put(self._waiting)
        outdated, self._pages, self._body = self._pages, {}, body
        for page in outdated.values():
            if isinstance(page, BodyText):
                page.clear()
            elif page is not events:
                discard(page)
        if events:
            self._adopt(Layout.EVENTS, events)

    def show_as(self, layout: Layout) -> None:
        self._wanted = layout
        if layout in (Layout.TREE, Layout.TABLE):
            self._page(Layout.PRETTY)  # they read its text
            if not self._pretty.text.is_complete:
                self._put(self._waiting)
                return
        self._put(self._page(layout))

    def _stop_waiting(self) -> None:
        if self.current is self._waiting and Layout.PRETTY in self._pages:
            self.show_as(self._wanted)

    def _put(self, page: QWidget) -> None:
        self.current = page
        self.show_only(page)

    def _page(self, layout: Layout) -> QWidget:
        if layout not in self._pages:
            body = replace(self._body, content=self._body.content.first(most_bytes(layout)))
            if layout is Layout.PRETTY:
                self._pretty.show_pretty(body)
                self._pages[layout] = self._pretty
            elif layout is Layout.RAW:
                self._raw.show_raw(body)
                self._pages[layout] = self._raw
            else:
                self._adopt(layout, self._make(layout, body))
        return self._pages[layout]

    def _make(self, layout: Layout, body: Received) -> QWidget:
        match layout:
            case Layout.TREE:
                return TreeView(Node(self._pretty.text), self._menus, self._origin)
            case Layout.TABLE:
                return TableView(Node(self._pretty.text), self._engine, self._menus, self._origin)
            case Layout.HEX:
                return HexView(body.content)
            case Layout.EVENTS:
                events = EventsView()
                events.read(body.content)
                return events
            case _ if body.form == "html":
                preview = VisualView("Page preview")
                preview.show_html(body.content.first(LONGEST_SOURCE).text())
                return preview
            case _:
                return PictureView(body, self._engine)

    def _adopt(self, layout: Layout, page: QWidget) -> None:
        self._pages[layout] = page
        if page.parent() is not self:
            self.add(page)
            if not isinstance(page, HexView):
                Actions(page).bind({Command.FIND: self.search_wanted.emit}, within=page.focusProxy() or page)
