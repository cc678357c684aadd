"""The body's tab: a row of tools, above the layout that is chosen."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.response.body.events import EventsView
from sendoff.gui.response.body.filter import FilterRow
from sendoff.gui.response.body.layouts import Layout, LayoutButtons, layouts_for, most_bytes
from sendoff.gui.response.body.pages import Pages
from sendoff.gui.response.footnote import Footnote
from sendoff.gui.response.values import ValueMenus
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.layouts import STRETCH, column, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.body_forms import Form, Received, file_name_for
from sendoff.model.content import has_whole_body
from sendoff.model.event_stream import ServerEvent
from sendoff.model.exact_json import Location
from sendoff.model.results import Exchange
from sendoff.model.wording import size_text
from sendoff.operations.areas.bodies import FilteredBody, SaveBody, save_body

_COPY, _SAVE = "Copy {}", "Save {} to a file"
_WHOLE, _MATCHES = "the body as it arrived", "the matches"


class BodyView(QWidget):
    _exchange: Exchange
    _whole: Received

    def __init__(self, backend: Backend, menus: ValueMenus) -> None:
        super().__init__()
        self._backend = backend
        self._filtered: FilteredBody | None = None
        self._stream: EventsView | None = None
        self._is_streaming = False
        self._preferred: dict[Form, Layout] = {}

        self._layouts = LayoutButtons()
        self._filter_button = IconButton("funnel-simple", "Filter by JSONPath")
        self._search_button = IconButton("magnifying-glass", "Search the body")
        self._copy_button = IconButton("copy", _COPY.format(_WHOLE))
        self._save_button = IconButton("download-simple", _SAVE.format(_WHOLE))
        self._filter = FilterRow(backend)
        self._complaint = Banner(margins=(12, 0, 8, 4))
        self._pages = Pages(backend.engine, menus, self._origin_of)
        self._footnote = Footnote()

        self._search_button.setToolTip(Command.FIND.tooltip)
        buttons = (self._filter_button, self._search_button, self._copy_button, self._save_button)
        tools = row(self._layouts, STRETCH, *buttons, margins=(12, 6, 8, 4))
        parts = (tools, self._filter, self._complaint, self._pages, self._footnote)
        self.setLayout(column(*parts, grows=self._pages))
        self._connect()

    def show_exchange(self, exchange: Exchange) -> None:
        self._take(exchange, None, is_streaming=False)

    def begin_stream(self, exchange: Exchange) -> None:
        self._take(exchange, EventsView(), is_streaming=True)

    def add_events(self, events: list[ServerEvent]) -> None:
        if self._stream:
            self._stream.add(events)

    def conclude(self, exchange: Exchange) -> None:
        """What was shown early stays as it is, and a stream gains the layouts that need its end."""
        if self._stream:
            self._take(exchange, self._stream, is_streaming=False)

    @property
    def _shown(self) -> Received:
        return Received(self._filtered.content, "json", "json") if self._filtered else self._whole

    def _connect(self) -> None:
        self._layouts.chosen.connect(self._choose)
        self._filter_button.clicked.connect(self._toggle_filter)
        self._search_button.clicked.connect(self._open_search)
        self._pages.search_wanted.connect(self._open_search)
        self._copy_button.clicked.connect(lambda: dialogs.attempt(self, self._copy()))
        self._save_button.clicked.connect(lambda: dialogs.attempt(self, self._save()))
        self._filter.filtered.connect(self._show_filtered)
        self._filter.complained.connect(self._complaint.warn)
        self._filter.closed.connect(lambda: self._pages.current.setFocus())

    def _take(self, exchange: Exchange, stream: EventsView | None, *, is_streaming: bool) -> None:
        self._exchange, self._whole = exchange, Received.of(exchange)
        self._filtered, self._stream, self._is_streaming = None, stream, is_streaming
        form = self._whole.form
        self._filter_button.setVisible(form == "json")
        self._copy_button.setVisible(form not in ("image", "binary") and not is_streaming)
        self._save_button.setVisible(not is_streaming)
        if stream:
            self._preferred.pop(form, None)
        self._show_anew()
        self._filter.narrow(self._whole.content if form == "json" else None)

    def _show_filtered(self, filtered: FilteredBody | None) -> None:
        if filtered is not self._filtered:
            self._filtered = filtered
            self._show_anew()

    def _show_anew(self) -> None:
        for button, title in ((self._copy_button, _COPY), (self._save_button, _SAVE)):
            button.setAccessibleName(title.format(_MATCHES if self._filtered else _WHOLE))
            button.setToolTip(button.accessibleName())
        self._pages.take(self._shown, self._stream)
        self._show_layout()

    def _choose(self, layout: Layout) -> None:
        self._preferred[self._shown.form] = Layout(layout)
        self._show_layout()

    def _show_layout(self) -> None:
        body = self._shown
        offered = (Layout.EVENTS,) if self._is_streaming else layouts_for(body)
        preferred = self._preferred.get(body.form)
        layout = preferred if preferred in offered else offered[0]
        self._layouts.offer(offered, layout)
        self._pages.show_as(layout)

        if body.content.size > most_bytes(layout):
            self._footnote.say(f"The first {size_text(most_bytes(layout))} is shown. Save it to get all.")
        elif not has_whole_body(self._exchange):
            self._footnote.say("History kept only the start of this body.")
        else:
            self._footnote.say("")

    def _toggle_filter(self) -> None:
        if self._filter.isHidden():
            self._filter.open()
            self._filter.narrow(self._whole.content)
        else:
            self._filter.shut()

    def _open_search(self) -> None:
        """A tree, a table and a preview are searched in the text that they come from."""
        if not isinstance(self._pages.current, TextViewer | EventsView):
            texts = (Layout.PRETTY, Layout.RAW, Layout.HEX)
            self._choose(next(layout for layout in layouts_for(self._shown) if layout in texts))
        if isinstance(self._pages.current, TextViewer | EventsView):
            self._pages.current.open_search()

    def _origin_of(self, location: Location) -> Location | None:
        return self._filtered.origin_of(location) if self._filtered else location

    async def _copy(self) -> None:
        content = self._shown.content
        QGuiApplication.clipboard().setText(await self._backend.compute(content.text))
        self._backend.remark(f"Copied {size_text(content.size)}.")

    async def _save(self) -> None:
        body = self._shown
        folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation))
        suggested = (folder if folder.is_dir() else Path.home()) / file_name_for(self._exchange, body.form)
        file = await dialogs.choose_destination(self, "Save the body", suggested)
        saved = await self._backend.run(save_body, SaveBody(content=body.content, file=file))
        self._backend.remark(f"Saved {size_text(saved.size)} as {file.name}.")
