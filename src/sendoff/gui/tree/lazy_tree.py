"""A tree that has rows only for what its open folders and its filter show, and keeps them true."""

from collections.abc import Iterable
from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint
from PySide6.QtWidgets import QTreeWidget

from sendoff.gui.tree.outline import Outline
from sendoff.gui.tree.rows import Row
from sendoff.model.refs import Ref
from sendoff.operations.areas.collections import TreeItem

_FEW_ITEMS = 30
_FEW_COLLECTIONS = 3

_Select = QItemSelectionModel.SelectionFlag
_Contents = dict[Ref | None, list[Ref]]
"""What is shown in each open place. None stands for the top."""


class LazyTree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.outline = Outline([])
        self._rows: dict[Ref, Row] = {}
        self._contents: _Contents = {}
        self._is_open: dict[Ref, bool] = {}
        self._successors: dict[Ref, Ref] = {}
        self._words: list[str] = []
        self._closed_while_filtered: set[Ref] = set()

        self.setUniformRowHeights(True)  # or each layout would ask Python about every row
        self.itemExpanded.connect(self._follow_folding)
        self.itemCollapsed.connect(self._follow_folding)

    @property
    def current(self) -> TreeItem | None:
        row = self.currentItem()
        return row.item if isinstance(row, Row) else None

    @property
    def selection(self) -> list[Ref]:
        return [row.item.ref for row in self.selectedItems() if isinstance(row, Row)]

    @property
    def shown(self) -> list[Ref]:
        """From the top down."""
        return list(self._rows)

    @property
    def open_folders(self) -> list[Ref]:
        return [ref for ref, is_open in self._is_open.items() if is_open and ref in self.outline]

    def row_of(self, ref: Ref) -> Row | None:
        return self._rows.get(ref)

    def row_at(self, point: QPoint) -> Row | None:
        row = self.itemAt(point)
        return row if isinstance(row, Row) else None

    def show_collections(self, collections: list[TreeItem]) -> None:
        self.outline = Outline(collections)
        is_small, has_few = len(self.outline) <= _FEW_ITEMS, len(collections) <= _FEW_COLLECTIONS
        for ref in self.outline.places():
            self._is_open.setdefault(ref, is_small or (has_few and ref.kind == "collection"))
        self._update_rows()

    def reopen(self, refs: Iterable[Ref]) -> None:
        """Open these collections and folders, and close the rest."""
        self._is_open = dict.fromkeys(self.outline.places(), False) | dict.fromkeys(refs, True)
        self._closed_while_filtered = {ref for ref, is_open in self._is_open.items() if not is_open}
        self._update_rows()

    def filter(self, text: str) -> None:
        if (words := text.casefold().split()) != self._words:
            self._words = words
            self._closed_while_filtered.clear()
            self._update_rows()
            self.scrollToTop()

    def select(self, *refs: Ref) -> None:
        """Open the way to them, and scroll to the first. What the filter hides is left out."""
        known = [ref for ref in refs if ref in self.outline]
        parents = {self.outline.parent(ref) for ref in known}
        around = {above for parent in parents if parent for above in self.outline.lineage(parent)}
        if not all(map(self._shows_inside, around)):
            self._closed_while_filtered -= around
            self._is_open |= dict.fromkeys(around, True)
            self._update_rows()

        if first := next((ref for ref in known if ref in self._rows), None):
            self._mark(known, first)
            self.scrollToItem(self._rows[first])

    def follow_move(self, old: Ref, new: Ref) -> None:
        if old in self._is_open:
            self._is_open[new] = self._is_open[old]
        self._successors[old] = new
        self._successors.pop(new, None)

    def latest(self, ref: Ref) -> Ref:
        """What an item goes by now, after any moves."""
        while ref not in self.outline and ref in self._successors:
            ref = self._successors[ref]
        return ref

    def _shows_inside(self, place: Ref) -> bool:
        return place not in self._closed_while_filtered if self._words else self._is_open[place]

    def _follow_folding(self, row: Row) -> None:
        ref, is_open = row.item.ref, row.isExpanded()
        if not self._words:
            self._is_open[ref] = is_open
        elif is_open:
            self._closed_while_filtered.discard(ref)
        else:
            self._closed_while_filtered.add(ref)
        self._update_rows()

    def _update_rows(self) -> None:
        rows, contents = self._wanted_rows()
        if contents != self._contents:
            selection, current, top = self.selection, self.current, self.row_at(QPoint(0, 0))
            top_was_at = self.visualItemRect(top).top() if top else 0
            scrolled = self.verticalScrollBar().value()

            self._regroup(rows, contents)
            self._mark(
                map(self.latest, selection),
                self._nearest_shown(self.latest(current.ref)) if current else None,
            )

            self.executeDelayedItemsLayout()
            if top and top.item.ref in rows:
                scrolled = self.verticalScrollBar().value() + self.visualItemRect(top).top() - top_was_at
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def _wanted_rows(self) -> tuple[dict[Ref, Row], _Contents]:
        matches = self.outline.matching(self._words) if self._words else None
        rows: dict[Ref, Row] = {}
        contents: _Contents = {}

        def fill(place: Ref | None, items: list[TreeItem], depth: int) -> None:
            shown = items if matches is None else [item for item in items if item.ref in matches]
            contents[place] = [item.ref for item in shown]
            for item in shown:
                rows[item.ref] = row = self._rows.get(item.ref) or Row(item)
                row.item, row.depth = item, depth
                if row.is_place and self._shows_inside(item.ref):
                    fill(item.ref, item.children, depth + 1)

        fill(None, self.outline.collections, 0)
        return rows, contents

    def _regroup(self, rows: dict[Ref, Row], contents: _Contents) -> None:
        """Only places whose contents differ are touched. All are emptied first, as rows may change place."""
        self.blockSignals(True)  # this is not the person folding or selecting
        self.selectionModel().clear()
        self.scheduleDelayedItemsLayout()  # one layout for all that follows

        for place, refs in self._contents.items():
            if refs != contents.get(place):
                (self._rows[place] if place else self.invisibleRootItem()).takeChildren()
        for place, refs in contents.items():
            if refs != self._contents.get(place):
                (rows[place] if place else self.invisibleRootItem()).addChildren([rows[ref] for ref in refs])
        for ref, row in rows.items():
            if row.is_place:
                row.setExpanded(ref in contents)

        self._rows, self._contents = rows, contents
        self.blockSignals(False)
        self.itemSelectionChanged.emit()

    def _nearest_shown(self, ref: Ref) -> Ref | None:
        lineage = self.outline.lineage(ref) if ref in self.outline else []
        return next((above for above in reversed(lineage) if above in self._rows), None)

    def _mark(self, refs: Iterable[Ref], current: Ref | None) -> None:
        """Neighbours are selected as one range: Qt's time grows with the square of the ranges."""
        chosen, ranges = set(refs), QItemSelection()
        for siblings in self._contents.values():
            for is_chosen, run in groupby(siblings, chosen.__contains__):
                if is_chosen:
                    rows = [self._rows[ref] for ref in run]
                    ranges.select(self.indexFromItem(rows[0]), self.indexFromItem(rows[-1]))

        if current:
            self.setAutoScroll(False)
            self.setCurrentItem(self._rows[current], 0, _Select.NoUpdate)
            self.setAutoScroll(True)
        self.selectionModel().select(ranges, _Select.ClearAndSelect)
