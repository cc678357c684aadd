"""Read-only text of any length, with colours, line numbers, folding, selection and search."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtWidgets import QFrame, QMenu

from sendoff.gui.actions import Actions, Command
from sendoff.gui.widgets.chores import Chore
from sendoff.gui.widgets.layouts import column
from sendoff.gui.widgets.menus import passing_menu
from sendoff.gui.widgets.reader.finder import Finder
from sendoff.gui.widgets.reader.reader import Reader
from sendoff.model.long_text import LongText

_GROWTH_SHOWN_MS = 120


class TextViewer(QFrame):
    filled = Signal()
    """All of the text is in."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.reader = Reader(name)
        self._filling = Chore(self)
        self._rest = QTimer(self, singleShot=True, interval=_GROWTH_SHOWN_MS)
        self._finder: Finder | None = None
        self._layout = column(self.reader)
        self.setLayout(self._layout)
        self.setFocusProxy(self.reader)

        self._actions = Actions(self)
        self._actions.bind({Command.FIND: self.open_search}, within=self.reader)
        self._filling.progressed.connect(self._take_in_growth)
        self.reader.menu_wanted.connect(self.offer_menu)

    @property
    def text(self) -> LongText:
        return self.reader.rows.text

    def show_text(self, text: str, language: str = "") -> None:
        self.show_pieces([text], language)

    def show_pieces(self, pieces: Iterable[str], language: str = "") -> None:
        """The start shows at once, and the rest is taken in between the window's events."""
        text = LongText()
        self.reader.show_long_text(text, language)
        if self._finder:
            self._finder.search_anew()
        self._rest.stop()
        self._filling.start(text.fill(pieces))

    def open_search(self) -> None:
        if self._finder is None:
            self._finder = Finder(self.reader)
            self._layout.insertWidget(0, self._finder)
        self._finder.open()

    def offer_menu(self, offset: int, place: QPoint) -> None:
        menu = passing_menu(self)
        self.add_commands(menu)
        menu.popup(place)

    def add_commands(self, menu: QMenu) -> None:
        """What can be done with any text."""
        menu.addSeparator()
        if self.reader.selection:
            menu.addAction("Copy the selection", self.reader.copy)
        menu.addAction("Select all", self.reader.select_all)
        menu.addAction(self._actions[Command.FIND])
        if self.reader.rows.folds:
            menu.addAction("Unfold all", self.reader.unfold_all)
        elif self.reader.rows.top_sections(most=1):
            menu.addAction("Fold the top level", self.reader.fold_top_level)

    def _take_in_growth(self) -> None:
        """A repaint after every slice would take longer than the slices do."""
        if self._rest.isActive() and not self.text.is_complete:
            return
        self.reader.take_in_growth()
        if self._finder:
            self._finder.search_on()
        if self.text.is_complete:
            self.filled.emit()
        elif self.text.blocks:
            self._rest.start()
