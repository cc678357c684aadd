"""The menu of a value in a response: copy it, make a check of it, or extract it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QMenu, QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.widgets.controls import without_mnemonic
from sendoff.gui.widgets.menus import passing_menu
from sendoff.model import exact_json
from sendoff.model.documents import Check
from sendoff.model.exact_json import Json, Location
from sendoff.model.json_outline import Node
from sendoff.model.locations import path_to
from sendoff.model.wording import counted
from sendoff.operations.areas.responses import SuggestUses, suggest_uses

_LONGEST_QUOTE = 36
_LONGEST_PATH = 60

Origin = Callable[[Location], Location | None]
"""Where a value that is shown is in the body. The two differ while a filter is on."""


class ValueMenus(QObject):
    """Each method fills a menu, after waiting for what the engine suggests."""

    check_wanted = Signal(object)
    extract_wanted = Signal(str, str)

    def __init__(self, owner: QWidget, backend: Backend, *, has_request: bool) -> None:
        """Without a request beside the response, a value can only be copied."""
        super().__init__(owner)
        self.history_id = ""
        self.has_request = has_request
        self._backend = backend

    def serve(self, view: QAbstractItemView, current: Callable[[], Node | None], origin: Origin) -> None:
        """Give the current row or cell of `view` its menu, and the key that copies it."""

        async def offer(place: QPoint) -> None:
            if node := current():
                menu = passing_menu(view)
                await self.add_for_field(menu, node, origin)
                menu.popup(view.viewport().mapToGlobal(place))

        def copy_current() -> None:
            if node := current():
                _copy(node.plain_text())

        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(lambda place: dialogs.attempt(view, offer(place)))
        keys = QShortcut(QKeySequence.StandardKey.Copy, view, context=Qt.ShortcutContext.WidgetShortcut)
        keys.activated.connect(copy_current)

    async def add_for_field(self, menu: QMenu, node: Node, origin: Origin) -> None:
        history_id, compute = self.history_id, self._backend.compute
        location = origin(await compute(node.locate))
        if location is not None:
            path = path_to(location)
            menu.addAction(without_mnemonic(_shortened(path, _LONGEST_PATH))).setEnabled(False)
            length = await compute(node.count) if node.kind == "array" and node.text.is_complete else None
            value = _value_of(node)
            await self._add_uses(
                menu,
                SuggestUses(
                    part="body", location=location, value=value, length=length, history_id=history_id
                ),
            )
            menu.addAction("Copy the path", lambda: _copy(path))
        menu.addAction("Copy the value", lambda: _copy(node.plain_text()))

    async def add_for_text(self, menu: QMenu, text: str) -> None:
        await self._add_uses(menu, SuggestUses(part="text", value=text, history_id=self.history_id))

    async def add_for_named(
        self, menu: QMenu, part: Literal["header", "cookie"], name: str, value: str
    ) -> None:
        await self._add_uses(menu, SuggestUses(part=part, location=(name,), value=value))
        menu.addAction("Copy the value", lambda: _copy(value))

    async def _add_uses(self, menu: QMenu, about: SuggestUses) -> None:
        if self.has_request:
            uses = await self._backend.run(suggest_uses, about)
            for check in uses.checks:
                title = without_mnemonic(f"Check that {_claim(check)}")
                menu.addAction(title, partial(self.check_wanted.emit, check))
            if uses.source:
                title = f"Extract as {{{{{_shortened(uses.variable)}}}}}"
                menu.addAction(title, partial(self.extract_wanted.emit, uses.variable, uses.source))
        menu.addSeparator()


def _value_of(node: Node) -> Json:
    """An object or an array is left empty. A string that is cut short is too long for a check anyway."""
    if node.has_children:
        return {} if node.kind == "object" else []
    with suppress(ValueError):
        return exact_json.loads(node.summary)
    return node.summary


def _claim(check: Check) -> str:
    if "expected" not in check.options:
        return "it exists"
    expected = check.options["expected"]
    match check.type:
        case "type":
            return f"its type is {expected}"
        case "length":
            return f"it has {counted(expected, 'item')}"
        case "contains":
            return f"the body contains {_shortened(exact_json.dumps(expected))}"
        case _:
            return f"it equals {_shortened(exact_json.dumps(expected))}"


def _shortened(text: str, most: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}"


def _copy(text: str) -> None:
    QGuiApplication.clipboard().setText(text)
