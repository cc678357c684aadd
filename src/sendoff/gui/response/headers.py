"""The response's headers, and the cookies that they set."""

from typing import Literal

from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent

from sendoff.gui import dialogs
from sendoff.gui.response.values import ValueMenus
from sendoff.gui.widgets.menus import passing_menu
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.results import Exchange


def cookies_of(exchange: Exchange) -> list[Fact]:
    cookies = []
    for header in exchange.headers:
        if header.name.lower() == "set-cookie":
            pair, *attributes = (part.strip() for part in header.value.split(";"))
            name, _, value = pair.partition("=")
            cookies.append(Fact(name.strip(), value.strip(), detail=" · ".join(filter(None, attributes))))
    return cookies


class NamedValues(Sheet):
    def __init__(self, part: Literal["header", "cookie"], menus: ValueMenus) -> None:
        super().__init__(f"Response {part}s")
        self._part = part
        self._menus = menus

    def show_exchange(self, exchange: Exchange) -> None:
        headers = [Fact(header.name, header.value) for header in exchange.headers]
        self.show_groups([Group("", headers if self._part == "header" else cookies_of(exchange))])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_pointed_at = event.reason() == QContextMenuEvent.Reason.Mouse
        fact = self.fact_at(self.cursorForPosition(event.pos()) if is_pointed_at else self.textCursor())
        dialogs.attempt(self, self._offer_menu(fact, event.globalPos()))

    async def _offer_menu(self, fact: Fact | None, place: QPoint) -> None:
        menu = passing_menu(self)
        if fact:
            await self._menus.add_for_named(menu, self._part, fact.name, fact.value)
        if self.textCursor().hasSelection():
            menu.addAction("Copy the selection", self.copy)
        menu.addAction("Select all", self.selectAll)
        menu.popup(place)
