"""The tree of tests, as the mouse and the keyboard work it. Only what is open has rows."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem

from sendoff.gui.tests_area.rows import CARET_WIDTH, Row, TwigDelegate
from sendoff.gui.tree.rows import indent_of
from sendoff.gui.widgets.rows import show_as_rows
from sendoff.model.folding import fold, words_of
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_organising import Twig

_MOST_ROWS_OPENED = 200


class TwigTree(QTreeWidget):
    opened = Signal(object)
    """Carries the ref of a file or a step."""

    menu_wanted = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.twigs: list[Twig] = []
        self._words: list[str] = []
        self._rows: dict[Ref, Row] = {}
        self._is_open: dict[Ref, bool] = {}

        show_as_rows(self, "Test files", TwigDelegate)
        self.setHeaderHidden(True)
        self.setIndentation(0)  # the delegate indents, so that a selection spans the whole row
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.itemExpanded.connect(self._follow_folding)
        self.itemCollapsed.connect(self._follow_folding)

    @property
    def current(self) -> Twig | None:
        row = self.currentItem()
        return row.twig if isinstance(row, Row) and row.isSelected() else None

    def show_twigs(self, twigs: list[Twig]) -> None:
        if twigs != self.twigs:
            self.twigs = twigs
            self._rebuild()

    def filter(self, text: str) -> None:
        self._words = words_of(text)
        self._rebuild()

    def select(self, ref: Ref) -> None:
        """Open the way to a file or a folder. One that the filter hides is left out."""
        if QApplication.activePopupWidget():
            return  # the menu's commands are meant for the row that it was opened on
        parts = (ref.path or "").split("/")
        for depth in range(1, len(parts)):
            if above := self._rows.get(Ref(kind="test", path="/".join(parts[:depth]))):
                above.setExpanded(True)
        if row := self._rows.get(ref):
            self.setCurrentItem(row)

    def follow_move(self, old: Ref, new: Ref) -> None:
        if old in self._is_open:
            self._is_open[new] = self._is_open.pop(old)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentItem()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(row, Row):
            self._open(row)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.itemAt(point)
        if not (isinstance(row, Row) and event.button() == Qt.MouseButton.LeftButton):
            super().mousePressEvent(event)
        elif row.twig.children and point.x() < indent_of(row.depth) + CARET_WIDTH:
            row.setExpanded(not row.isExpanded())
        else:
            super().mousePressEvent(event)
            self._open(row)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = event.pos()
        if event.reason() == QContextMenuEvent.Reason.Keyboard and self.current:
            point = self.visualRect(self.currentIndex()).center()
        if row := self.itemAt(point):
            self.setCurrentItem(row)
        else:
            self.clearSelection()
        self.menu_wanted.emit(self.viewport().mapToGlobal(point))

    def _open(self, row: Row) -> None:
        if row.twig.kind == "folder":
            row.setExpanded(not row.isExpanded())
        else:
            self.opened.emit(row.twig.ref)

    def _rebuild(self) -> None:
        current, scrolled = self.current, self.verticalScrollBar().value()
        self._rows.clear()
        self.clear()
        self._fill(self.invisibleRootItem(), _matching(self.twigs, self._words), 0)
        if current and current.ref in self._rows:
            self.setCurrentItem(self._rows[current.ref])
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _fill(self, parent: QTreeWidgetItem, twigs: Sequence[Twig], depth: int) -> None:
        rows = [Row(twig, depth) for twig in twigs]
        self._rows |= {row.twig.ref: row for row in rows}
        parent.addChildren(rows)
        for row in rows:
            if row.twig.children and self._starts_open(row.twig):
                row.setExpanded(True)

    def _starts_open(self, twig: Twig) -> bool:
        if self._words:
            is_wanted = twig.kind == "folder" or not _has_words(twig, self._words)
            return is_wanted and len(self._rows) < _MOST_ROWS_OPENED
        return self._is_open.get(twig.ref, twig.kind == "folder" and len(self._rows) < _MOST_ROWS_OPENED)

    def _follow_folding(self, row: Row) -> None:
        if not self._words:
            self._is_open[row.twig.ref] = row.isExpanded()
        if row.isExpanded() and not row.childCount():
            self._fill(row, row.twig.children, row.depth + 1)


def _matching(twigs: Sequence[Twig], words: list[str]) -> list[Twig]:
    """Those that have the words, with all that is in them, and the way to them."""
    found = []
    for twig in twigs:
        if _has_words(twig, words):
            found.append(twig)
        elif inside := _matching(twig.children, words):
            found.append(twig.replace(children=inside))
    return found


def _has_words(twig: Twig, words: list[str]) -> bool:
    text = fold(f"{twig.name} {twig.detail} {twig.tool} {twig.status}")
    return all(word in text for word in words)
