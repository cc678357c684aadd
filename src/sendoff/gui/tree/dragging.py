"""Dragging rows to another place in the tree."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPen

from sendoff.gui.look import theme
from sendoff.gui.tree.lazy_tree import LazyTree
from sendoff.gui.tree.outline import Position
from sendoff.gui.tree.rows import Row, indent_of
from sendoff.gui.widgets.rows import Line, RowDelegate
from sendoff.gui.widgets.targets import DropTarget
from sendoff.model.refs import Ref

_SCROLLING_MS = 16
_SCROLLING_MARGIN = 24
_OPENING_MS = 700
_WIDEST_LABEL = 140


class Drop(NamedTuple):
    position: Position
    mark: QRect
    """The row that it would go into, or a line between two rows."""


class Drag:
    """One drag, from its first movement to its end. Qt's own would move rows, where files have to move."""

    def __init__(self, tree: LazyTree, refs: list[Ref], label: str) -> None:
        self.refs = refs
        self._tree = tree
        self._label = label
        self._pointer = QPoint()
        self._hovered: Row | None = None
        self._target: DropTarget | None = None
        self._scrolling = QTimer(interval=_SCROLLING_MS)
        self._opening = QTimer(interval=_OPENING_MS, singleShot=True)
        self._scrolling.timeout.connect(self._scroll_near_edges)
        self._opening.timeout.connect(self._open_hovered)
        self._scrolling.start()

    @property
    def drop(self) -> Drop | None:
        """What letting go would do now."""
        tree = self._tree
        if not tree.viewport().rect().contains(self._pointer) or not tree.shown:
            return None
        if self.refs[0].kind == "collection":
            drop = self._among_collections()
        elif row := tree.row_at(self._pointer):
            drop = self._at(row)
        else:
            last = tree.outline.lineage(tree.shown[-1])[0]
            drop = Drop(Position(last), _line(self._area_of(tree.shown[-1]).bottom(), depth=1))
        return drop if tree.outline.can_hold(drop.position.parent, self.refs) else None

    def move_to(self, pointer: QPoint) -> None:
        self._pointer = pointer
        if (row := self._tree.row_at(pointer)) is not self._hovered:
            self._hovered = row
            self._opening.start()
        viewport = self._tree.viewport()
        self._aim_at(DropTarget.under(viewport, pointer))
        can_land = self._target or self.drop
        viewport.setCursor(Qt.CursorShape.ClosedHandCursor if can_land else Qt.CursorShape.ForbiddenCursor)
        viewport.update()

    def land_outside(self) -> None:
        """Hand the items to whatever takes them under the pointer."""
        viewport = self._tree.viewport()
        if target := DropTarget.under(viewport, self._pointer):
            target.take_items(self.refs, target.point_from(viewport, self._pointer))

    def end(self) -> None:
        self._aim_at(None)
        self._scrolling.stop()
        self._opening.stop()
        self._tree.viewport().unsetCursor()
        self._tree.viewport().update()

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if drop := self.drop:
            mark = QRectF(drop.mark)
            mark.setRight(self._tree.viewport().width() - RowDelegate.inset)
            painter.setPen(QPen(theme.colour("accent"), 2))
            if mark.height():
                painter.drawRoundedRect(mark.adjusted(RowDelegate.inset + 1, 1, -1, -1), 6, 6)
            else:
                painter.drawLine(mark.topLeft(), mark.topRight())
        if not self._target:
            self._paint_label(painter)

    def _aim_at(self, target: DropTarget | None) -> None:
        if self._target and self._target is not target:
            self._target.hide_landing()
        self._target = target
        if target:
            target.show_landing(self._label, target.point_from(self._tree.viewport(), self._pointer))

    def _paint_label(self, painter: QPainter) -> None:
        painter.setFont(theme.text_font(12))
        width = min(painter.fontMetrics().horizontalAdvance(self._label) + 18, _WIDEST_LABEL)
        left = min(self._pointer.x() + 12, self._tree.viewport().width() - width - 4)
        area = QRect(left, self._pointer.y() + 12, width, 22)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent_fill"))
        painter.drawRoundedRect(area, 6, 6)
        Line(painter, area.adjusted(8, 0, -8, 0)).text(self._label, "on_fill", painter.font())

    def _at(self, row: Row) -> Drop:
        """A folder's edges mean beside it, and its middle means inside."""
        outline, ref, area = self._tree.outline, row.item.ref, self._tree.visualItemRect(row)
        share, edge = (self._pointer.y() - area.top()) / area.height(), 0.25 if row.is_place else 0.5
        if row.depth and share < edge:
            return Drop(outline.above(ref), _line(area.top(), row.depth))
        if row.depth and share >= 1 - edge and not row.childCount():
            return Drop(outline.below(ref), _line(area.bottom(), row.depth))
        return Drop(Position(ref), area)

    def _among_collections(self) -> Drop:
        """The upper half of a collection and all that it shows means above it."""
        tree = self._tree
        row = tree.row_at(self._pointer)
        collection = tree.outline.lineage(row.item.ref if row else tree.shown[-1])[0]
        last = next(ref for ref in reversed(tree.shown) if ref.collection_id == collection.collection_id)
        area = self._area_of(collection).united(self._area_of(last))
        if self._pointer.y() < area.center().y():
            return Drop(tree.outline.above(collection), _line(area.top(), depth=0))
        return Drop(tree.outline.below(collection), _line(area.bottom(), depth=0))

    def _area_of(self, ref: Ref) -> QRect:
        row = self._tree.row_of(ref)
        return self._tree.visualItemRect(row) if row else QRect()

    def _scroll_near_edges(self) -> None:
        y, bar = self._pointer.y(), self._tree.verticalScrollBar()
        calm = max(_SCROLLING_MARGIN, min(y, self._tree.viewport().height() - _SCROLLING_MARGIN))
        if y != calm:
            bar.setValue(bar.value() + (y - calm) // 2)
            self.move_to(self._pointer)

    def _open_hovered(self) -> None:
        row, drop = self._tree.row_at(self._pointer), self.drop
        if row and drop and drop.position == Position(row.item.ref):
            row.setExpanded(True)


def _line(y: int, depth: int) -> QRect:
    return QRect(indent_of(depth), max(y, 1), 1, 0)
