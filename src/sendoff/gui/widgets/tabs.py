"""Tabs: plain text, a 2 px underline, a small count, and a dot when something is unsaved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar, QToolButton, QWidget

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token, short_method
from sendoff.gui.widgets.controls import plain_tooltip, without_mnemonic
from sendoff.gui.widgets.layouts import Switch, column, frame, row
from sendoff.gui.widgets.rows import Line

HEIGHT = 36
_GAP = 4
_LONGEST_TITLE = 180


@dataclass(frozen=True)
class Caption:
    title: str
    method: str = ""
    icon: str = ""
    count: str = ""
    count_tone: Token = "muted"
    is_unsaved: bool = False


class TabBar(QTabBar):
    def __init__(self, name: str, *, padding: tuple[int, int] = (8, 8), trailing_room: int = 0) -> None:
        super().__init__()
        self._padding = padding
        self._trailing_room = trailing_room
        self.setAccessibleName(name)
        self.setDrawBase(False)
        self.setExpanding(False)
        self.setUsesScrollButtons(True)
        for scroll_button in self.findChildren(QToolButton):
            scroll_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys scroll too

    def set_caption(self, index: int, caption: Caption) -> None:
        if caption == self.caption(index):
            return
        self.setTabData(index, caption)
        self.setTabText(index, without_mnemonic(caption.title))  # which also lays the tabs out again
        is_cut = _width(caption.title, theme.text_font()) > _LONGEST_TITLE
        self.setTabToolTip(index, plain_tooltip(caption.title if is_cut else ""))
        self.setAccessibleTabName(index, caption.title + (", unsaved" if caption.is_unsaved else ""))

    def caption(self, index: int) -> Caption:
        return self.tabData(index) or Caption("")

    def tabSizeHint(self, index: int) -> QSize:
        caption = self.caption(index)
        widths = (
            _width(short_method(caption.method), theme.method_font()),
            16 if caption.icon else 0,
            min(_width(caption.title, theme.text_font()), _LONGEST_TITLE),
            _width(caption.count, _count_font()),
            8 if caption.is_unsaved else 0,
        )
        content = sum(width + _GAP for width in widths if width) - _GAP
        return QSize(content + sum(self._padding) + self._trailing_room, HEIGHT)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in filter(self.isTabVisible, range(self.count())):
                area = self.tabRect(index).adjusted(self._padding[0], 0, -self._padding[1], 0)
                is_current = index == self.currentIndex()
                if is_current:
                    self._paint_underline(painter, area)
                _paint_caption(
                    painter, area.adjusted(0, 0, -self._trailing_room, 0), self.caption(index), is_current
                )

    def _paint_underline(self, painter: QPainter, area: QRect) -> None:
        painter.fillRect(area.left(), HEIGHT - 2, area.width(), 2, theme.colour("accent"))
        if self.hasFocus():
            painter.setPen(theme.colour("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(area).adjusted(-4.5, 5.5, 4.5, -5.5), 6, 6)


def _paint_caption(painter: QPainter, area: QRect, caption: Caption, is_current: bool) -> None:
    if caption.is_unsaved:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        painter.drawEllipse(QPointF(area.right() - 2, HEIGHT / 2), 3, 3)
        area = area.adjusted(0, 0, -8 - _GAP, 0)

    line = Line(painter, area, _GAP)
    if caption.method:
        line.method(caption.method, width=0)
    if caption.icon:
        line.icon(caption.icon)
    if caption.count:
        line.text(caption.count, caption.count_tone, _count_font(), at_end=True)
    line.text(caption.title, "text" if is_current else "muted")


def _count_font() -> QFont:
    return theme.text_font(10, QFont.Weight.DemiBold)


def _width(text: str, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(text) + 1 if text else 0


class Sections(QWidget):
    """A fixed set of tabs above the page that each one shows.

    A page is made when it is first opened: under a stylesheet, widgets are slow to build.
    """

    def __init__(self, name: str, makers: Mapping[str, Callable[[], QWidget]], first: str) -> None:
        super().__init__()
        self._makers = makers
        self._titles = list(makers)
        self._pages = {first: makers[first]()}
        self._switch = Switch(self._pages[first])

        self._bar = TabBar(name, padding=(6, 6))
        for title in makers:
            self._bar.set_caption(self._bar.addTab(""), Caption(title))
        self._bar.setCurrentIndex(self._titles.index(first))
        self._bar.currentChanged.connect(self._open)

        self.strip = row(self._bar, margins=(10, 0, 8, 0))
        """The row that holds the tabs, which has room for more at its end."""

        self.setLayout(column(frame(self.strip, "strip", HEIGHT + 1), self._switch, grows=self._switch))

    def set_count(self, title: str, count: int | str, tone: Token = "muted") -> None:
        caption = Caption(title, count=str(count or ""), count_tone=tone)
        self._bar.set_caption(self._titles.index(title), caption)

    def set_offered(self, title: str, is_offered: bool) -> None:
        index = self._titles.index(title)
        if not is_offered and index == self._bar.currentIndex():
            self._bar.setCurrentIndex(0)
        if is_offered != self._bar.isTabVisible(index):  # told the same twice, Qt forgets to lay them out
            self._bar.setTabVisible(index, is_offered)
            self._bar.updateGeometry()

    def bring_forward(self, title: str) -> None:
        self._bar.setCurrentIndex(self._titles.index(title))

    def _open(self, index: int) -> None:
        title = self._titles[index]
        if title not in self._pages:
            self._pages[title] = self._makers[title]()
            self._switch.add(self._pages[title])
        self._switch.show_only(self._pages[title])
