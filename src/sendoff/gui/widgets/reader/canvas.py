"""Scrolls and paints the rows that are in view, with line numbers, folds, matches and the selection."""

from itertools import islice

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from sendoff.gui.look import theme
from sendoff.gui.widgets.reader.colours import colours_of
from sendoff.gui.widgets.reader.matches import Matches
from sendoff.gui.widgets.reader.rows import Row, Rows
from sendoff.gui.widgets.reader.typesetting import SetRow
from sendoff.model.long_text import LongText

ROW_HEIGHT = 19
TOP_MARGIN = 6

_FOLD_WIDTH = 18
_RIGHT_MARGIN = 16
_MATCH_OPACITY = 70
_UNNUMBERED = ("hex", "diff")


class Canvas(QAbstractScrollArea):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows = Rows(LongText.of(""))
        self.language = ""
        self.matches: Matches | None = None
        self.anchor = self.caret = 0
        self._top = 0
        self._scrolled_to = 0

        self._font = theme.data_font()
        self._metrics = QFontMetricsF(self._font)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.verticalScrollBar().valueChanged.connect(self._follow_bar)

    @property
    def selection(self) -> range:
        return range(min(self.anchor, self.caret), max(self.anchor, self.caret))

    @property
    def page(self) -> int:
        """How many whole rows fit."""
        return max((self.viewport().height() - TOP_MARGIN) // ROW_HEIGHT, 1)

    @property
    def margin(self) -> float:
        """The room for line numbers and the marks of folds."""
        digits = 0 if self.language in _UNNUMBERED else max(len(str(self.rows.text.line_count)), 2)
        return 12 + digits * self._metrics.horizontalAdvance("0") + (_FOLD_WIDTH if digits else 4)

    @property
    def columns(self) -> int:
        """The scroll bar's room is always left free, or its coming and going would move the text."""
        room = self.width() - self.margin - _RIGHT_MARGIN
        return max(int(room / self._metrics.horizontalAdvance("0")), 8)

    def show_long_text(self, text: LongText, language: str) -> None:
        self.rows, self.language, self.matches = Rows(text), language, None
        self.anchor = self.caret = self._top = 0
        self.take_in_growth()

    def take_in_growth(self) -> None:
        self.rows.take_in_growth()
        self._fit()

    def rows_in_view(self) -> list[Row]:
        return list(islice(self.rows.down_from(self._top), self.page + 1))

    def visible_text(self) -> str:
        return "".join(row.text + "\n" * row.ends_line for row in self.rows_in_view()).removesuffix("\n")

    def typeset(self, row: Row) -> SetRow:
        return SetRow(row, self._font, self.margin)

    def row_at(self, y: float) -> Row | None:
        return self.rows.moved(self._top, int((y - TOP_MARGIN) // ROW_HEIGHT))

    def place_of(self, offset: int) -> QPointF:
        """The bottom of the caret, were it at `offset`."""
        above = [row for row in self.rows_in_view() if row.start <= offset]
        x = self.typeset(above[-1]).x_of(offset) if above else self.margin
        return QPointF(x, TOP_MARGIN + len(above) * ROW_HEIGHT)

    def select(self, anchor: int, caret: int, *, with_context: bool = False) -> None:
        """Also brings the caret into view: just so, or with the rows around it."""
        self.anchor, self.caret = anchor, caret
        self.rows.uncover(caret)
        last = self.rows.moved(self._top, self.page - 1)
        if last and not self._top <= caret < last.end + last.ends_line:
            above = self.page // 3 if with_context else 0 if caret < self._top else self.page - 1
            self._top = (self.rows.moved(caret, -above) or last).start
        self.scroll_to(self._top)

    def scroll_to(self, offset: int) -> None:
        last_top = self.rows.moved(self.rows.text.size, 1 - self.page)
        top = self.rows.moved(min(offset, last_top.start), 0) if last_top else None
        self._top = top.start if top else 0
        self._scrolled_to = self.rows.number_of(self._top)

        bar = self.verticalScrollBar()
        bar.setPageStep(self.page)
        bar.valueChanged.disconnect(self._follow_bar)
        bar.setRange(0, max(self.rows.count - self.page, self._scrolled_to))
        bar.setValue(self._scrolled_to)
        bar.valueChanged.connect(self._follow_bar)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.viewport().update()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = self.rows_in_view()
        matches = self.matches.between(rows[0].start, rows[-1].end) if self.matches and rows else []
        with QPainter(self.viewport()) as painter:
            painter.setFont(self._font)
            for index, row in enumerate(rows):
                area = QRectF(0, TOP_MARGIN + index * ROW_HEIGHT, self.margin, ROW_HEIGHT)
                if row.number and self.language not in _UNNUMBERED:
                    self._paint_margin(painter, row, area)
                self._paint_row(painter, row, area.top(), matches)

    def _fit(self) -> None:
        self.rows.fit(self.columns)
        self.scroll_to(self._top)

    def _follow_bar(self, value: int) -> None:
        """A short way is walked row by row, since far rows' numbers are only estimates."""
        distance = value - self._scrolled_to
        if value == self.verticalScrollBar().maximum():
            self.scroll_to(self.rows.text.size)
        elif abs(distance) <= self.page and (row := self.rows.moved(self._top, distance)):
            self.scroll_to(row.start)
        else:
            self.scroll_to(self.rows.offset_of(value))

    def _paint_margin(self, painter: QPainter, row: Row, area: QRectF) -> None:
        is_current = self.hasFocus() and row.start <= self.caret <= row.start + len(row.segment.text)
        painter.setPen(theme.colour("text" if is_current else "faint"))
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(area.adjusted(0, 0, -_FOLD_WIDTH, 0), flags, str(row.number))
        if self.rows.can_fold(row):
            is_folded = row.start in self.rows.folds
            icon = theme.icon("caret-right", "accent") if is_folded else theme.icon("caret-down", "faint")
            icon.paint(painter, QRect(int(area.right()) - 14, int(area.top()) + 5, 10, 10))

    def _paint_row(self, painter: QPainter, row: Row, top: float, matches: list[range]) -> None:
        line = self.typeset(row)

        def wash(span: range, colour: QColor) -> None:
            if span and span.start < row.end + row.ends_line and span.stop > row.start:
                left, right = line.x_of(span.start), line.x_of(span.stop) + 4 * (span.stop > row.end)
                painter.fillRect(QRectF(left, top, right - left, ROW_HEIGHT).normalized(), colour)

        marker = theme.colour("warning")
        marker.setAlpha(_MATCH_OPACITY)
        for match in matches:
            wash(match, marker)
        wash(self.selection, theme.colour("highlight"))
        baseline = round(top + (ROW_HEIGHT - self._metrics.height()) / 2 + self._metrics.ascent())
        line.draw(painter, baseline, colours_of(row, self.language))

        if row.ends_line and row.segment.start in self.rows.folds:
            pill = QRectF(line.x_of(row.end) + 4, top + 3, 22, ROW_HEIGHT - 6)
            painter.fillRect(pill, theme.colour("selected"))
            theme.icon("dots-three-bold").paint(painter, pill.toRect())
        if self.hasFocus() and row.start <= self.caret < row.end + row.ends_line:
            painter.fillRect(
                QRectF(line.x_of(self.caret), top + 1, 1, ROW_HEIGHT - 2), theme.colour("accent")
            )
