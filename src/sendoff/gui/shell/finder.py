"""A field over the window that narrows a list: Quick Open, the command palette, and other quick choices."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QWidget
from shiboken6 import isValid

from sendoff.gui.look import theme
from sendoff.gui.shell.offers import Offer, ranked
from sendoff.gui.widgets.controls import Glyph, Label, text_field
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate, show_as_rows

_WIDTH = 620
_ROWS_IN_VIEW = 10
_MOST_ROWS = 100
_SCRIM = QColor(0, 0, 0, 72)
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Tab: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Backtab: -1}
_COMMAND_PREFIX = ">"


class _OfferDelegate(RowDelegate):
    height = 32

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        offer: Offer = index.data(SUBJECT)
        line = Line(painter, area)
        if offer.keys:
            line.text(offer.keys, "muted", theme.text_font(12), at_end=True)
        if offer.icon:
            line.icon(offer.icon, width=METHOD_WIDTH)
        elif offer.method:
            line.method(offer.method)
        line.text(offer.title, offer.tone)
        line.text(offer.detail, "muted", theme.text_font(12))


class Finder(QWidget):
    def __init__(self, parent: QWidget, commands: Callable[[], Sequence[Offer]]) -> None:
        """`commands` are offered instead whenever the query starts with `>`."""
        super().__init__(parent)
        self._host = parent
        self._commands = commands
        self._first_offers: Sequence[Offer] = ()
        self._offers: Sequence[Offer] = ()
        self._focus_before: QWidget | None = None

        self._field = text_field("Search")
        self._field.setProperty("role", "finder")
        self._field.setFont(theme.text_font(15))
        self._list = QListWidget()
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._footer = Label(tone="muted", role="note")
        show_as_rows(self._list, "Matches", _OfferDelegate)
        self._lay_out()

        self._field.textChanged.connect(self._narrow)
        self._field.installEventFilter(self)
        self._list.itemClicked.connect(self._choose)
        parent.installEventFilter(self)

    def ask(self, prompt: str, offers: Sequence[Offer]) -> None:
        if self.isHidden():
            self._focus_before = QApplication.focusWidget()
        self._first_offers = self._offers = offers
        self._field.setPlaceholderText(prompt)
        self._field.clear()
        self._narrow()
        self.setGeometry(self._host.rect())
        self.show()
        self.raise_()
        self._field.setFocus()

    def extend(self, offers: Sequence[Offer], more: Sequence[Offer]) -> None:
        """For what took longer to find than `offers`, if those are still on offer."""
        if more and offers is self._first_offers and self.isVisible():
            chosen = self._list.currentRow()
            self._offers = [*self._offers, *more]
            self._narrow()
            self._list.setCurrentRow(max(chosen, 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._host and event.type() == QEvent.Type.Resize:
            self.setGeometry(self._host.rect())
        elif watched is self._field and isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()  # no key acts on the page behind
                return True
            return event.type() == QEvent.Type.KeyPress and self._take_key(Qt.Key(event.key()))
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.childAt(event.position().toPoint()) is None:
            self._close()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), _SCRIM)

    def _lay_out(self) -> None:
        top = frame(row(Glyph("magnifying-glass"), self._field, spacing=4, margins=(16, 8, 8, 8)), "strip")
        bottom = frame(row(self._footer, margins=(16, 8, 16, 8)), "footer")
        card = frame(column(top, column(self._list, margins=(0, 6, 0, 6)), bottom), "finder")
        card.setFixedWidth(_WIDTH)
        self.setLayout(column(row(STRETCH, card, STRETCH), STRETCH, margins=(0, 72, 0, 0)))
        self.hide()

    def _take_key(self, key: Qt.Key) -> bool:
        if key == Qt.Key.Key_Escape:
            self._close()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self._list.currentItem())
        elif key in _STEPS:
            self._list.setCurrentRow((self._list.currentRow() + _STEPS[key]) % max(self._list.count(), 1))
        else:
            return False
        return True

    def _narrow(self) -> None:
        query = self._field.text()
        offers = self._commands() if query.startswith(_COMMAND_PREFIX) else self._offers
        matches = ranked(offers, query.removeprefix(_COMMAND_PREFIX))

        self._list.clear()
        for offer in matches[:_MOST_ROWS]:
            item = QListWidgetItem(offer.title)
            item.setData(SUBJECT, offer)
            item.setSizeHint(_OfferDelegate.row_size())
            self._list.addItem(item)
        self._list.setCurrentRow(0)
        self._list.setFixedHeight(min(len(matches), _ROWS_IN_VIEW) * _OfferDelegate.height)
        self._footer.setText(_summary(len(matches)))

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item:
            offer: Offer = item.data(SUBJECT)
            self._close()
            offer.choose()

    def _close(self) -> None:
        self.hide()
        if self._focus_before and isValid(self._focus_before):
            self._focus_before.setFocus()


def _summary(matches: int) -> str:
    if not matches:
        return "Nothing matches."
    if matches > _MOST_ROWS:
        return f"The first {_MOST_ROWS} of {matches:,}. Type more to narrow them."
    return "↑ ↓ to choose  ·  Enter to go  ·  Esc to close"
