"""A response, or why there is none."""

from functools import cached_property

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.response.console import console_entries
from sendoff.gui.response.earlier import Earlier
from sendoff.gui.response.values import ValueMenus
from sendoff.gui.response.view import ResponseView
from sendoff.gui.widgets.layouts import Switch
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.errors import Problem
from sendoff.model.results import Exchange


class ResponsePane(Switch):
    def __init__(self, backend: Backend, *offers: QWidget) -> None:
        """`offers` go under what is said while there is no response."""
        placeholder = Placeholder("info", "", "", *offers)
        super().__init__(placeholder)
        self._placeholder = placeholder
        self._backend = backend
        self._earlier = Earlier(backend)
        self.setMinimumWidth(320)

    def say(self, icon: str, title: str, detail: str = "", *, keys: str = "") -> None:
        self._placeholder.say(icon, title, detail, keys=keys)
        self.show_only(self._placeholder)

    def report(self, problem: Problem) -> None:
        self._placeholder.report(problem)
        self.show_only(self._placeholder)

    def show_exchange(self, exchange: Exchange) -> None:
        if exchange.error and not (console_entries(exchange) or exchange.messages):
            self.report(exchange.error)
        else:
            self._view.show_exchange(exchange)
            self.show_only(self._view)

    def _make_view(self) -> ResponseView:
        menus = ValueMenus(self, self._backend, has_request=False)
        return ResponseView(self._backend, menus, self._earlier, tools=())

    @cached_property
    def _view(self) -> ResponseView:
        self.add(view := self._make_view())
        return view
