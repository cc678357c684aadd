"""The tree of collections, folders and requests, as the mouse and the keyboard work it."""

from dataclasses import replace
from typing import cast

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QWidget

from sendoff.gui.tree.dragging import Drag
from sendoff.gui.tree.lazy_tree import LazyTree
from sendoff.gui.tree.rows import Row, TreeDelegate, menu_button_of
from sendoff.gui.widgets.rows import show_as_rows
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.areas.collections import TreeItem


class CollectionTree(LazyTree):
    opened = Signal(object)
    """Carries a ref."""

    renamed = Signal(object, str)
    """Carries a ref, and the name that it should have."""

    dropped = Signal(object, object)
    """Carries refs, and the `Position` that they should have."""

    menu_wanted = Signal(QPoint)

    navigated = Signal()
    """The person has turned to a row, by mouse or keyboard."""

    def __init__(self) -> None:
        super().__init__()
        self._pressed_at: QPoint | None = None
        self._was_current = False
        self._drag: Drag | None = None
        self._held_back: list[TreeItem] | None = None

        show_as_rows(self, "Collections", TreeDelegate)
        self.setHeaderHidden(True)
        self.setIndentation(0)  # the delegate indents, so that a selection spans the whole row
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        cast(TreeDelegate, self.itemDelegate()).named.connect(self._take_name)

    @property
    def is_renaming(self) -> bool:
        return self.state() == self.State.EditingState

    def show_collections(self, collections: list[TreeItem]) -> None:
        """A name that is being typed is not disturbed: the change is shown after it."""
        self._held_back = collections if self.is_renaming else None
        if not self.is_renaming:
            super().show_collections(collections)

    def begin_renaming(self, ref: Ref) -> None:
        self.select(ref)
        if row := self.row_of(ref):
            row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
            self.setFocus()
            self.editItem(row)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)  # Tab would rename the next
        if self._held_back is not None:
            self.show_collections(self._held_back)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._drag:
            event.accept()  # Esc is for the drag, and not for the open page
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drag:
            if event.key() == Qt.Key.Key_Escape:
                self._end_drag()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            before = self.currentItem()
            super().keyPressEvent(event)
            if self.currentItem() is not before:
                self.navigated.emit()
        elif isinstance(row := self.currentItem(), Row) and not self.is_renaming:
            self._open(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._end_drag()
        point = event.position().toPoint()
        row = self.row_at(point)
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if row and is_plain and row.is_place and point.x() < row.name_left:
            row.setExpanded(not row.isExpanded())
            return

        self._was_current = row is self.currentItem()
        self._pressed_at = point if row and is_plain else None
        super().mousePressEvent(event)
        self.navigated.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has opened the item. Only on a caret does a second mean more."""
        point = event.position().toPoint()
        if (row := self.row_at(point)) and point.x() < row.name_left:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if not event.buttons():
            super().mouseMoveEvent(event)
            return

        start = self._pressed_at
        if start is not None and (point - start).manhattanLength() >= QApplication.startDragDistance():
            self._begin_drag()
        if self._drag:
            self._drag.move_to(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, pressed_at = self._drag, self._pressed_at
        self._end_drag()
        if drag:
            if drop := drag.drop:
                self.dropped.emit(drag.refs, drop.position)
            else:
                drag.land_outside()
        elif pressed_at is not None and (row := self.row_at(pressed_at)):
            self._click(row, pressed_at, event)
        elif event.modifiers():
            super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard and (row := self.currentItem()):
            self.scrollToItem(row)
            self._ask_for_menu(self.visualItemRect(row).center())
        else:
            self._ask_for_menu(event.pos())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drag:
            with QPainter(self.viewport()) as painter:
                self._drag.paint(painter)

    def _click(self, row: Row, point: QPoint, release: QMouseEvent) -> None:
        if (button := menu_button_of(self.visualItemRect(row))).contains(point):
            self._ask_for_menu(button.bottomLeft())
            return

        super().mouseReleaseEvent(release)
        folds = self._was_current and row.isExpanded()
        self._open(row)
        if folds:
            row.setExpanded(False)

    def _open(self, row: Row) -> None:
        if row.is_place:
            row.setExpanded(True)
        self.opened.emit(row.item.ref)

    def _ask_for_menu(self, point: QPoint) -> None:
        row = self.row_at(point)
        if row is None:
            self.clearSelection()
        elif not row.isSelected():
            self.setCurrentItem(row)
        self.menu_wanted.emit(self.viewport().mapToGlobal(point))

    def _take_name(self, row: Row, name: str) -> None:
        row.item = replace(row.item, name=name)  # until the files have been read again
        self.renamed.emit(row.item.ref, name)

    def _begin_drag(self) -> None:
        self._pressed_at = None
        if refs := self.outline.outermost(self.selection):
            label = self.outline[refs[0]].name if len(refs) == 1 else counted(len(refs), "item")
            self._drag = Drag(self, refs, label)

    def _end_drag(self) -> None:
        if self._drag:
            self._drag.end()
        self._drag = self._pressed_at = None
