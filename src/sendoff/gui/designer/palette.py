"""The blocks and saved requests to add, in a panel over the canvas."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from sendoff.gui.backend import Backend
from sendoff.gui.designer.blocks import BLOCKS, Block
from sendoff.gui.designer.canvas import Canvas
from sendoff.gui.designer.gestures import is_a_drag
from sendoff.gui.look import theme
from sendoff.gui.shell.offers import Offer, ranked
from sendoff.gui.widgets.controls import FilterField, IconButton, Label
from sendoff.gui.widgets.layouts import column, row
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.gui.widgets.targets import DropTarget
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR

_WIDTH = 272
_MOST_ROWS = 100
_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class _OfferDelegate(RowDelegate):
    height = 28
    inset = 4

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        offer: Offer = index.data(SUBJECT)
        line = Line(painter, area, gap=6)
        if offer.icon:
            line.icon(offer.icon, offer.tone, width=METHOD_WIDTH)
        else:
            line.method(offer.method)
        line.text(offer.title)
        line.text(offer.detail, "muted", theme.text_font(11), at_end=True)


class _OfferList(QListWidget):
    """It drags by itself, as the tree of collections does, so the canvas meets both in one way."""

    picked = Signal(object, object)
    """Carries an offer, and the point of the canvas that it was dragged to, if any."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._held: tuple[Offer, QPoint] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        show_as_rows(self, "Steps to add", _OfferDelegate)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        point = event.position().toPoint()
        item = self.itemAt(point)
        self._held = (item.data(SUBJECT), point) if item else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and (point := self._on_canvas(event)) is not None:
            self._canvas.show_landing(self._held[0].title, point)
        else:
            self._canvas.hide_landing()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        self._canvas.hide_landing()
        if held:
            offer, start = held
            point = self._on_canvas(event)
            if point is not None or not is_a_drag(event.position().toPoint() - start):
                self.picked.emit(offer, point)

    def _on_canvas(self, event: QMouseEvent) -> QPoint | None:
        point = event.position().toPoint()
        is_over = DropTarget.under(self.viewport(), point) is self._canvas
        return self._canvas.point_from(self.viewport(), point) if is_over else None


class Palette(QFrame):
    chosen = Signal(object, object)
    """Carries a `Block` or a `Ref`, and the point of the canvas that it was dragged to, if any."""

    def __init__(self, backend: Backend, canvas: Canvas) -> None:
        super().__init__()
        self._backend = backend
        self._canvas = canvas
        self._offers: list[Offer] = []
        self._dropped_at: QPoint | None = None
        self._field = FilterField("Find a block or a saved request")
        self._field.setPlaceholderText("Block or saved request")
        self._list = _OfferList(canvas)
        self._footer = Label(tone="muted", role="note")
        close = IconButton("x", "Close the palette", size=24, icon_size=12)

        self.setProperty("role", "floating")
        self.setFixedWidth(_WIDTH)
        top, bottom = row(self._field, close, spacing=4, margins=4), row(self._footer, margins=(12, 4, 12, 4))
        self.setLayout(column(top, self._list, bottom, margins=4))
        self.hide()

        close.clicked.connect(self.shut)
        self._field.textChanged.connect(self._narrow)
        self._field.installEventFilter(self)
        self._list.picked.connect(self._choose)

    def open(self) -> None:
        self._offers = [*map(self._offer_of, BLOCKS.values()), *self._saved_offers()]
        self._field.clear()
        self._narrow()
        self.show()
        self._field.setFocus()

    def shut(self) -> None:
        self._canvas.setFocus()
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        key, is_press = event.key(), event.type() == QEvent.Type.KeyPress
        if key == Qt.Key.Key_Escape and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()  # as a shortcut, it would stop a run
        elif is_press and key == Qt.Key.Key_Escape:
            self.shut()
        elif is_press and key in _STEPS and self._list.count():
            self._list.setCurrentRow((self._list.currentRow() + _STEPS[key]) % self._list.count())
        elif is_press and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._list.count():
            self._choose(self._list.currentItem().data(SUBJECT), None)
        else:
            return False
        return True

    def _saved_offers(self) -> Iterator[Offer]:
        for item, trail in self._backend.items():
            is_request = item.ref.kind == "request"
            if not item.problem and (is_request or item.children):
                yield Offer(
                    item.name,
                    partial(self._announce, item.ref),
                    PATH_SEPARATOR.join(trail[-2:-1]),
                    method=item.method if is_request else "",
                    icon="" if is_request else "folder",
                    tone="muted",
                    keywords=" ".join((*trail, item.url)),
                )

    def _narrow(self) -> None:
        found = ranked(self._offers, self._field.text())
        self._list.clear()
        for offer in found[:_MOST_ROWS]:
            item = QListWidgetItem(offer.title, self._list)
            item.setData(SUBJECT, offer)
            item.setSizeHint(_OfferDelegate.row_size())
        self._list.setCurrentRow(0)
        more = len(found) - _MOST_ROWS
        advice = f"Type to find {more:,} more." if more > 0 else "Click one, or drag it onto the canvas."
        self._footer.setText(advice if found else "Nothing has that name.")

    def _choose(self, offer: Offer, point: QPoint | None) -> None:
        self.shut()
        self._dropped_at = point
        offer.choose()

    def _announce(self, subject: Block | Ref) -> None:
        self.chosen.emit(subject, self._dropped_at)

    def _offer_of(self, block: Block) -> Offer:
        return Offer(
            block.title, partial(self._announce, block), block.purpose, icon=block.icon, tone=block.tone
        )
