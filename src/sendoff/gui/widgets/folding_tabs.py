"""Sections whose tabs never scroll: those that do not fit go into a menu."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.tabs import Sections


class FoldingSections(Sections):
    def __init__(self, name: str, makers: Mapping[str, Callable[[], QWidget]], first: str) -> None:
        super().__init__(name, makers, first)
        self._withheld: set[int] = set()
        self._more = IconButton("dots-three-bold", "More sections")
        self._menu = QMenu(self._more)
        self._more.setMenu(self._menu)
        self._items = [self._menu.addAction(title) for title in makers]
        self.strip.addWidget(self._more)
        self._bar.setUsesScrollButtons(False)
        self._bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        self._menu.triggered.connect(lambda item: self._unfold(self._items.index(item)))
        self._bar.currentChanged.connect(self._fold)

    def set_count(self, title: str, count: int | str, tone: Token = "muted") -> None:
        index = self._titles.index(title)
        if self._bar.caption(index).count != str(count or ""):
            super().set_count(title, count, tone)
            self._items[index].setText(f"{title}\t{count}" if count else title)
            self._fold()

    def set_offered(self, title: str, is_offered: bool) -> None:
        index = self._titles.index(title)
        if is_offered:
            self._withheld.discard(index)
        else:
            self._withheld.add(index)
            self._items[index].setVisible(False)
            super().set_offered(title, is_offered)
        self._fold()

    def bring_forward(self, title: str) -> None:
        self._unfold(self._titles.index(title))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold()

    def _unfold(self, index: int) -> None:
        self._set_visible(index, is_visible=True)
        self._bar.setCurrentIndex(index)

    def _fold(self) -> None:
        """The current tab always shows, and as many others as fit, from the first on."""
        bar, margins = self._bar, self.strip.contentsMargins()
        offered = (index for index in range(bar.count()) if index not in self._withheld)
        widths = {index: bar.tabSizeHint(index).width() for index in offered}
        room = self.width() - margins.left() - margins.right()
        is_crowded = sum(widths.values()) > room
        room -= widths[bar.currentIndex()] + (self._more.width() if is_crowded else 0)
        for index, width in widths.items():
            is_current = index == bar.currentIndex()
            room -= 0 if is_current else width
            self._set_visible(index, is_visible=is_current or room >= 0)
        self._more.setVisible(is_crowded)

    def _set_visible(self, index: int, *, is_visible: bool) -> None:
        self._items[index].setVisible(not is_visible)
        super().set_offered(self._titles[index], is_visible)
