"""The Schema section: a tree of the schema's fields, from which an operation can be built."""

from itertools import islice
from typing import cast

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem
from shiboken6 import isValid

from sendoff.gui.look import theme
from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.protocols.graphql.loading import SchemaLoader
from sendoff.gui.widgets.controls import Button, Label, text_field
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Switch, column, frame, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.rows import Index, Line, RowDelegate, show_as_rows
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.graphql.building import build
from sendoff.model.graphql.outline import Entry, entries_under, search, top_entries

_INDENT = 14
_MOST_FOUND = 200
_LONGEST_ABOUT = 400


class _Item(QTreeWidgetItem):
    def __init__(self, entry: Entry, depth: int = 0) -> None:
        super().__init__([f"{entry.name} {entry.detail}".strip()])
        self.entry, self.depth = entry, depth
        self.setSizeHint(0, _Rows.row_size())
        if entry.has_more:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class _Rows(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        item = cast(_Item, cast(QTreeWidget, self.parent()).itemFromIndex(index))
        line = Line(painter, area.adjusted(item.depth * _INDENT, 0, 0, 0), gap=6)
        if item.entry.has_more:
            line.icon("caret-down" if item.isExpanded() else "caret-right", size=12)
        else:
            line.skip(12)
        line.text(item.entry.name, "text", theme.data_font())
        line.text(item.entry.detail, "muted", theme.data_font())


class SchemaSection(CallSection[GraphqlCall]):
    def __init__(self, face: Face[GraphqlCall], loader: SchemaLoader) -> None:
        super().__init__(face)
        self._loader = loader
        self._search = text_field("Find in the schema", "Find a field or a type")
        self._tree = QTreeWidget()
        self._about = Label(tone="muted", role="note", wraps=True, selectable=True)
        self._use = Button("Build an operation")
        self._file = LineEditor("Schema file", self.draft.variables, "specs/schema.graphql")
        self._from_file = Fold("Read it from a file", self._file)
        load, reload = Button("Load the schema", kind="primary"), Button("Reload", kind="quiet")
        self._absent = Placeholder("share-network", "", "", load)

        self._tree.setHeaderHidden(True)
        self._tree.setIndentation(0)
        self._tree.setExpandsOnDoubleClick(False)
        show_as_rows(self._tree, "Schema", _Rows)
        top, bottom = (
            row(self._search, reload, spacing=4),
            column(self._about, row(self._use, STRETCH), spacing=6),
        )
        self._explorer = frame(column(top, self._tree, bottom, spacing=8, grows=self._tree))
        self._switch = Switch(self._absent, self._explorer)
        self.setLayout(column(self._switch, self._from_file, spacing=8, margins=PADDING, grows=self._switch))

        for button in (load, reload):
            button.clicked.connect(loader.load)
        self._search.textChanged.connect(self._fill)
        self._tree.itemExpanded.connect(self._open)
        self._tree.currentItemChanged.connect(self._describe)
        self._tree.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        self._tree.itemDoubleClicked.connect(self._build)
        self._use.clicked.connect(self._build)
        self._file.edited.connect(lambda text: self.draft.edit(schema_file=text))
        loader.changed.connect(self._show_schema)
        self._show_schema()

    def show_draft(self) -> None:
        self._file.show_text(self.call.schema_file)
        if self.call.schema_file:
            self._from_file.unfold()

    def _show_schema(self) -> None:
        loader = self._loader
        self._switch.show_only(self._explorer if loader.schema and not loader.problem else self._absent)
        if loader.problem:
            self._absent.report(loader.problem)
        elif loader.is_loading:
            self._absent.say("hourglass", "Loading the schema…")
        else:
            detail = "With it, the query is completed and checked as you type."
            self._absent.say("share-network", "Ask the server for its schema", detail)
        self._fill()

    def _fill(self) -> None:
        self._tree.clear()
        if schema := self._loader.schema:
            phrase = self._search.text().strip()
            entries = islice(search(schema, phrase), _MOST_FOUND) if phrase else top_entries(schema)
            self._tree.addTopLevelItems(items := [_Item(entry) for entry in entries])
            if items and not phrase:
                items[0].setExpanded(True)
        self._describe()

    def _open(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and not item.childCount():
            item.addChildren([_Item(entry, item.depth + 1) for entry in entries_under(item.entry)])

    @property
    def _chosen(self) -> Entry | None:
        item = self._tree.currentItem()
        return item.entry if isinstance(item, _Item) else None

    def _describe(self) -> None:
        entry = self._chosen
        self._about.setText(
            entry.about[:_LONGEST_ABOUT] if entry else "Choose a field of a root to build on."
        )
        self._use.setEnabled(bool(entry and entry.root))

    def _build(self) -> None:
        entry, draft = self._chosen, self.draft
        if not (entry and entry.root and entry.field):
            return
        before, built = self.call, build(entry.root, entry.name.rpartition(".")[2], entry.field, _is_password)
        draft.replace(
            before.replace(query=built.query, query_variables=built.variables or None, operation_name="")
        )
        self.face.section_wanted.emit("Query")

        def undo() -> None:
            if isValid(draft) and isinstance(draft.value, GraphqlCall):
                keys = ("query", "query_variables", "operation_name")
                draft.replace(draft.value.replace(**{key: getattr(before, key) for key in keys}))

        if before.query.strip():
            self.face.backend.remark("The operation was replaced.", "Undo", undo)


def _is_password(name: str) -> bool:
    return "password" in name.casefold()
