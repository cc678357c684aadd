"""A body as text: laid out, as it arrived, or in hexadecimal."""

from contextlib import suppress

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent

from sendoff.gui import dialogs
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.response.values import Origin, ValueMenus
from sendoff.gui.widgets.code.formatting import MalformedError, format_xml
from sendoff.gui.widgets.menus import passing_menu
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.body_forms import Received
from sendoff.model.content import Content
from sendoff.model.hex_dump import hex_dump, line_length
from sendoff.model.json_layout import laid_out
from sendoff.model.json_outline import Node

_LONGEST_CHECKED_SELECTION = 1000


class BodyText(TextViewer):
    def __init__(self, engine: EngineThread, menus: ValueMenus, origin: Origin) -> None:
        super().__init__("Response body")
        self._engine = engine
        self._menus = menus
        self._origin = origin
        self._has_values = False

    def clear(self) -> None:
        self._has_values = False
        self.show_text("")

    def show_raw(self, body: Received) -> None:
        self.show_pieces(body.content.texts(), body.language)

    def show_pretty(self, body: Received) -> None:
        self._has_values = body.form == "json"
        if self._has_values:
            self.show_pieces(laid_out(body.content.texts()), body.language)
        else:
            dialogs.attempt(self, self._show_indented_xml(body))

    def offer_menu(self, offset: int, place: QPoint) -> None:
        dialogs.attempt(self, self._offer_menu(offset, place))

    async def _offer_menu(self, offset: int, place: QPoint) -> None:
        menu = passing_menu(self)
        if self._has_values:
            await self._menus.add_for_field(menu, Node.around(self.text, offset), self._origin)
        elif 0 < len(self.reader.selection) <= _LONGEST_CHECKED_SELECTION:
            await self._menus.add_for_text(menu, self.reader.selected_text())
        self.add_commands(menu)
        menu.popup(place)

    async def _show_indented_xml(self, body: Received) -> None:
        shown = self.text
        indented = await self._engine.compute(lambda: _indented_if_well_formed(body.content.text()))
        if self.text is shown:
            self.show_text(indented, body.language)


def _indented_if_well_formed(xml: str) -> str:
    with suppress(MalformedError):
        return format_xml(xml)
    return xml


class HexView(TextViewer):
    def __init__(self, content: Content) -> None:
        super().__init__("Response bytes")
        self._content = content
        self._bytes_per_line = 0
        self.show_text("", "hex")

    def resizeEvent(self, event: QResizeEvent) -> None:
        fitting = next((count for count in (16, 8) if line_length(count) <= self.reader.columns), 4)
        if fitting != self._bytes_per_line:
            self._bytes_per_line = fitting
            self.show_pieces(hex_dump(self._content, fitting), "hex")
