"""The tree of collections, folders and requests."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import METHOD_WIDTH, Index, Line, RowDelegate, show_as_rows
from sendoff.model.refs import Ref
from sendoff.operations.areas.collections import TreeItem

_INDENT = 16
_PROBLEM_HEIGHT = 18
_FEW_ITEMS = 30
"""In a tree with no more than this, folders start open."""


class _Node(QTreeWidgetItem):
    def __init__(self, item: TreeItem, depth: int) -> None:
        super().__init__([item.name])
        self.item = item
        self.depth = depth
        self.nodes = [_Node(child, depth + 1) for child in item.children]
        self.addChildren(self.nodes)
        self.setSizeHint(0, RowDelegate.row_size(_PROBLEM_HEIGHT if item.problem else 0))
        self.setToolTip(0, plain_tooltip(item.name))
        if problem := item.problem:
            self.setToolTip(0, plain_tooltip(f"{problem.message}\n{problem.hint}"))
            self.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, problem.message)

    def with_descendants(self) -> list["_Node"]:
        return [self, *(below for node in self.nodes for below in node.with_descendants())]

    def filter(self, words: list[str]) -> bool:
        """Show what has every word, in its own name or in those above it. Returns whether this is shown."""
        label = f"{self.item.method} {self.item.name}".casefold()
        missing = [word for word in words if word not in label]
        shown_below = [node.filter(missing) for node in self.nodes]
        is_shown = not missing or any(shown_below)
        self.setHidden(not is_shown)
        return is_shown


class _NodeDelegate(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        tree = self.parent()
        node = tree.itemFromIndex(index) if isinstance(tree, QTreeWidget) else None
        if not isinstance(node, _Node):
            return

        for level in range(node.depth):
            painter.fillRect(
                area.left() + level * _INDENT + 5, area.top(), 1, area.height(), theme.colour("border")
            )
        area = area.adjusted(node.depth * _INDENT, 0, 0, 0)
        self._paint_name(
            Line(painter, QRect(area.left(), area.top(), area.width(), self.height), gap=6), node
        )

        if problem := node.item.problem:
            cause = problem.message.partition(": ")[2] or problem.message  # the tooltip has the path
            Line(painter, area.adjusted(0, self.height - 4, 0, -4)).text(cause, "bad", theme.text_font(11))

    def _paint_name(self, line: Line, node: _Node) -> None:
        item = node.item
        is_request = item.ref.kind == "request"
        if not is_request:
            line.icon("caret-down" if node.isExpanded() else "caret-right", size=12)
        if item.problem:
            line.icon("warning", "bad", size=14, width=METHOD_WIDTH if is_request else 0)
        elif is_request:
            line.method(item.method)
        line.text(
            item.name, font=theme.text_font(13, QFont.Weight.Normal if node.depth else QFont.Weight.DemiBold)
        )


class CollectionTree(QTreeWidget):
    opened = Signal(object)
    """Carries a request, or a folder whose own file is broken."""

    def __init__(self) -> None:
        super().__init__()
        self._roots: list[_Node] = []
        self._nodes: dict[Ref, _Node] = {}
        self._is_open: dict[Ref, bool] = {}
        self._words: list[str] = []

        show_as_rows(self, "Collections", _NodeDelegate)
        self.setHeaderHidden(True)
        self.setIndentation(0)  # the delegate indents, so that a selection spans the whole row
        self.setExpandsOnDoubleClick(False)
        self.itemClicked.connect(self._activate)
        self.itemExpanded.connect(self._remember)
        self.itemCollapsed.connect(self._remember)

    @property
    def current(self) -> TreeItem | None:
        node = self.currentItem()
        return node.item if isinstance(node, _Node) else None

    @property
    def current_place(self) -> Ref | None:
        """The current collection or folder, or the one that the current request is in."""
        node: QTreeWidgetItem | None = self.currentItem()
        if isinstance(node, _Node) and node.item.ref.kind == "request":
            node = node.parent()
        return node.item.ref if isinstance(node, _Node) else None

    @property
    def shows_anything(self) -> bool:
        return any(not root.isHidden() for root in self._roots)

    @property
    def open_folders(self) -> list[Ref]:
        return [ref for ref, node in self._nodes.items() if self._is_open.get(ref, node.isExpanded())]

    def reopen(self, refs: list[Ref]) -> None:
        self._is_open = dict.fromkeys(self._nodes, False) | dict.fromkeys(refs, True)
        self._apply_filter()

    def show_collections(self, collections: list[TreeItem]) -> None:
        if collections == [root.item for root in self._roots]:
            return

        current, scrolled = self.current, self.verticalScrollBar().value()
        self.clear()
        self._roots = [_Node(collection, 0) for collection in collections]
        self._nodes = {node.item.ref: node for root in self._roots for node in root.with_descendants()}
        self.addTopLevelItems(self._roots)
        self._apply_filter()
        if current:
            self.select(current.ref)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def filter(self, text: str) -> None:
        if (words := text.casefold().split()) != self._words:
            self._words = words
            self._apply_filter()

    def select(self, ref: Ref) -> None:
        if ref in self._nodes:
            self.setCurrentItem(self._nodes[ref])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _apply_filter(self) -> None:
        for root in self._roots:
            root.filter(self._words)

        self.blockSignals(True)  # this is not the person opening folders
        for ref, node in self._nodes.items():
            if node.nodes:
                starts_open = not node.depth or len(self._nodes) <= _FEW_ITEMS
                node.setExpanded(bool(self._words) or self._is_open.get(ref, starts_open))
        self.blockSignals(False)

    def _activate(self, node: QTreeWidgetItem | None) -> None:
        if isinstance(node, _Node):
            node.setExpanded(not node.isExpanded())
            if node.item.ref.kind == "request" or node.item.problem:
                self.opened.emit(node.item)

    def _remember(self, node: _Node) -> None:
        self._is_open[node.item.ref] = node.isExpanded()
