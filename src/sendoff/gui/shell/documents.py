"""The document tabs, and the page under the current one."""

from collections.abc import Hashable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Actions, Command
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.page import Page
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button, IconButton
from sendoff.gui.widgets.layouts import STRETCH, Switch, column, discard, frame, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.tabs import HEIGHT, TabBar

_SAVE, _DISCARD = Option("Save", "primary"), Option("Discard changes")
_CLOSE_BUTTON_SIZE = 20


class Documents(QWidget):
    current_changed = Signal()

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.pages: list[Page] = []
        self._bar = TabBar("Open documents", padding=(12, 4), trailing_room=_CLOSE_BUTTON_SIZE)
        self._empty = _empty_state(actions)
        self._switch = Switch(self._empty)

        new = IconButton("plus", Command.NEW_REQUEST.tooltip)
        strip = frame(row(self._bar, new, STRETCH, margins=(4, 0, 8, 0)), "strip", HEIGHT + 1)
        self.setLayout(column(strip, self._switch))

        new.clicked.connect(actions[Command.NEW_REQUEST].trigger)
        self._bar.currentChanged.connect(self._show_current)
        self._show_current()

    @property
    def current(self) -> Page | None:
        return self.pages[self._bar.currentIndex()] if self.pages else None

    @property
    def has_unsaved(self) -> bool:
        return any(page.caption.is_unsaved for page in self.pages)

    def page_for(self, key: Hashable) -> Page | None:
        return next((page for page in self.pages if page.key == key), None)

    def add(self, page: Page) -> None:
        """It takes the place of any page with the same key."""
        if outdated := self.page_for(page.key):
            self.remove(outdated)

        close = IconButton("x", "Close tab", size=_CLOSE_BUTTON_SIZE, icon_size=12)
        close.setToolTip(Command.CLOSE_TAB.tooltip)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(lambda: dialogs.attempt(self, self.close_page(page)))
        page.changed.connect(self._show_captions)
        page.page_made.connect(self.add)

        self.pages.append(page)
        self._switch.add(page)
        index = self._bar.addTab("")
        self._bar.setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        self._show_captions()
        self.bring_forward(page)

    def bring_forward(self, page: Page) -> None:
        self._bar.setCurrentIndex(self.pages.index(page))

    def step(self, offset: int) -> None:
        if self.pages:
            self._bar.setCurrentIndex((self._bar.currentIndex() + offset) % len(self.pages))

    def remove(self, page: Page) -> None:
        if page in self.pages:
            page.leave()
            index = self.pages.index(page)
            del self.pages[index]
            self._bar.removeTab(index)
            discard(page)

    def remove_all(self) -> None:
        for page in list(self.pages):
            self.remove(page)

    async def close_page(self, page: Page) -> None:
        await self._settle(page)
        self.remove(page)

    async def settle_unsaved(self) -> None:
        """Have each page's changes saved or given up. Raises `CancelledError` if the person does neither."""
        for page in list(self.pages):
            await self._settle(page)

    async def _settle(self, page: Page) -> None:
        if not page.caption.is_unsaved:
            return
        self.bring_forward(page)
        message = f'"{page.caption.title}" has changes that are not saved.'
        if await Dialog(self, "Save your changes?", message, [CANCEL, _DISCARD, _SAVE]).choice() == _SAVE:
            await page.save()
            if page.caption.is_unsaved:  # it failed, and the page says why
                raise CancelledError

    def _show_captions(self) -> None:
        for index, page in enumerate(self.pages):
            self._bar.set_caption(index, page.caption)

    def _show_current(self) -> None:
        self._bar.setVisible(bool(self.pages))
        self._switch.show_only(self.current or self._empty)
        self.current_changed.emit()


def _empty_state(actions: Actions) -> Placeholder:
    buttons: list[Button] = []
    for command in (Command.NEW_REQUEST, Command.IMPORT):
        buttons.append(Button(command.title, kind="plain" if buttons else "primary", tooltip=command.tooltip))
        buttons[-1].clicked.connect(actions[command].trigger)

    detail = f"Choose a request in the sidebar, or press {Command.NEW_REQUEST.shortcut} for a new one."
    return Placeholder("paper-plane-tilt", "Nothing is open", detail, frame(row(*buttons, spacing=8)))
