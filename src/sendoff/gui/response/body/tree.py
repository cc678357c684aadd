"""A JSON body as a tree. A value's members are read when it is opened, a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.response.values import Origin, ValueMenus
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.json_outline import Kind, Node
from sendoff.model.wording import counted

VALUE_TONES: dict[Kind, Token] = {
    "object": "muted",
    "array": "muted",
    "string": "warning",
    "number": "violet",
    "boolean": "violet",
    "null": "faint",
}

_PAGE = 200
_MOST_COUNTED = 1000
_INDENT = 16
_MORE = "Show more"
_OPENS = QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator


def printable(key: str) -> str:
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in key) or '""'


@dataclass
class _Member:
    node: Node
    label: str
    depth: int

    @cached_property
    def size(self) -> str:
        if self.node.kind != "array" or not self.node.has_children:
            return ""
        count = self.node.count(_MOST_COUNTED + 1)
        return counted(count, "item") if count <= _MOST_COUNTED else f"over {_MOST_COUNTED:,} items"


@dataclass
class _Rest:
    """Stands for the members that have no row yet."""

    members: Iterator[tuple[int, Node]]
    depth: int


class _Delegate(RowDelegate):
    height = 24

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        subject: _Member | _Rest = index.data(SUBJECT)
        line, font = Line(painter, area.adjusted(subject.depth * _INDENT, 0, 0, 0), gap=6), theme.data_font()
        if isinstance(subject, _Rest):
            line.icon("dots-three-bold", "accent", size=12)
            line.text(_MORE, "accent", theme.text_font(12))
            return

        node, tree = subject.node, self.parent()
        is_open = isinstance(tree, QTreeWidget) and tree.isExpanded(index)
        if node.has_children:
            line.icon("caret-down" if is_open else "caret-right", size=12)
        else:
            line.skip(12)
        if subject.size:
            line.text(subject.size, "faint", theme.text_font(11), at_end=True)
        line.text(subject.label + ":" * (not is_open), "faint" if node.key is None else "blue", font)
        if not is_open:
            line.text(node.glimpse, VALUE_TONES[node.kind], font)


class TreeView(QTreeWidget):
    def __init__(self, root: Node, menus: ValueMenus, origin: Origin) -> None:
        super().__init__()
        show_as_rows(self, "Response tree", _Delegate)
        self.setHeaderHidden(True)
        self.setIndentation(0)  # rows paint their own, so that a selection spans the width
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setViewportMargins(0, 4, 0, 0)

        menus.serve(self, self._current, origin)
        self.itemExpanded.connect(self._fill)
        self.itemClicked.connect(self._open_or_close)
        self.currentItemChanged.connect(self._read_on)
        members = root.children() if root.has_children else iter([root])
        self._add_page(self.invisibleRootItem(), _Rest(enumerate(members), 0))

    def _current(self) -> Node | None:
        item = self.currentItem()
        subject = item.data(0, SUBJECT) if item else None
        return subject.node if isinstance(subject, _Member) else None

    def _open_or_close(self, item: QTreeWidgetItem) -> None:
        item.setExpanded(not item.isExpanded() and item.childIndicatorPolicy() == _OPENS)

    def _fill(self, item: QTreeWidgetItem) -> None:
        member: _Member = item.data(0, SUBJECT)
        if not item.childCount():
            self._add_page(item, _Rest(enumerate(member.node.children()), member.depth + 1))

    def _read_on(self, item: QTreeWidgetItem | None) -> None:
        """Reaching the last row, by a click or a key, turns it into the first of the next page."""
        if item and isinstance(rest := item.data(0, SUBJECT), _Rest):
            _show_member(item, *next(rest.members), rest.depth)
            self._add_page(item.parent() or self.invisibleRootItem(), rest)

    def _add_page(self, parent: QTreeWidgetItem, rest: _Rest) -> None:
        items = []
        for index, node in islice(rest.members, _PAGE):
            items.append(QTreeWidgetItem())
            _show_member(items[-1], index, node, rest.depth)
        if following := next(rest.members, None):
            items.append(QTreeWidgetItem([_MORE]))
            items[-1].setData(0, SUBJECT, _Rest(chain([following], rest.members), rest.depth))
            items[-1].setSizeHint(0, _Delegate.row_size())
        parent.addChildren(items)


def _show_member(item: QTreeWidgetItem, index: int, node: Node, depth: int) -> None:
    label = printable(node.key) if node.key is not None else str(index) if node.line else "$"
    item.setText(0, label if node.has_children else f"{label}: {node.glimpse}")
    item.setData(0, SUBJECT, _Member(node, label, depth))
    item.setSizeHint(0, _Delegate.row_size())
    if node.has_children:
        item.setChildIndicatorPolicy(_OPENS)
