"""A list in a JSON body as a table, with a column for each key."""

from functools import lru_cache

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.look.tokens import Token
from sendoff.gui.response.body.grid import Grid, GridModel
from sendoff.gui.response.body.tree import VALUE_TONES, printable
from sendoff.gui.response.footnote import Footnote
from sendoff.gui.response.values import Origin, ValueMenus
from sendoff.gui.widgets.layouts import column
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.json_outline import Node
from sendoff.model.json_table import MOST_COLUMNS, JsonTable, tabular_parts
from sendoff.model.locations import path_to
from sendoff.model.wording import counted

_ROWS_MEASURED = 20
_WIDEST_COLUMN = 36
_KEPT_ROWS = 200


class _Model(GridModel):
    def __init__(self, parent: QObject, table: JsonTable) -> None:
        super().__init__(parent, ["value" if key is None else printable(key) for key in table.columns])
        self._table = table
        self._cells = lru_cache(_KEPT_ROWS)(table.cells)

    def node(self, row: int, column: int) -> Node | None:
        return self._cells(row).get(self._table.columns[column])

    def height(self) -> int:
        return len(self._table.lines)

    def cell(self, row: int, column: int) -> tuple[str, Token]:
        node = self.node(row, column)
        if node is None:
            return "", "text"
        return node.glimpse, "text" if node.kind == "string" else VALUE_TONES[node.kind]

    def row_title(self, row: int) -> str:
        key = self._table.row(row).key
        return str(row) if key is None else printable(key)

    def widths(self) -> list[int]:
        """In characters: that of the rows' titles, and then each column's."""
        rows = range(min(self.height(), _ROWS_MEASURED))
        texts = [[*map(self.row_title, rows), str(self.height())]]
        texts += [[title, *(self.cell(row, at)[0] for row in rows)] for at, title in enumerate(self.titles)]
        return [min(max(map(len, among)), _WIDEST_COLUMN) for among in texts]


class TableView(QWidget):
    def __init__(self, root: Node, engine: EngineThread, menus: ValueMenus, origin: Origin) -> None:
        super().__init__()
        self._engine = engine
        self._model: _Model | None = None
        self._parts: dict[str, Node] = {}

        self._grid = Grid("Response table")
        self._choice = Choice("List to show", role="quiet")
        self._footnote = Footnote("Reading…", self._choice)
        self._choice.hide()
        self.setLayout(column(self._grid, self._footnote, grows=self._grid))
        self.setFocusProxy(self._grid)

        menus.serve(self._grid, self._current, origin)
        self._choice.chosen.connect(lambda path: dialogs.attempt(self, self._show_part(path)))
        dialogs.attempt(self, self._offer_parts(root))

    async def _offer_parts(self, root: Node) -> None:
        parts = await self._engine.compute(lambda: tabular_parts(root))
        self._parts = {path_to(location): node for location, node in parts.items()}
        self._choice.offer(Alternative(path, path) for path in self._parts)
        self._choice.setVisible(len(parts) > 1)
        await self._show_part(self._choice.key)

    async def _show_part(self, path: str) -> None:
        part = self._parts[path]
        table = await self._engine.compute(lambda: JsonTable.of(part))
        model = _Model(self, table)
        titles, *columns = await self._engine.compute(model.widths)
        if path != self._choice.key:
            return

        self._model = model
        self._grid.setModel(model)
        self._grid.verticalHeader().setFixedWidth(self._grid.room_for(titles))
        for index, width in enumerate(columns):
            self._grid.setColumnWidth(index, self._grid.room_for(width))
        left_out = f", and only the first {MOST_COLUMNS} columns" if table.has_more_columns else ""
        self._footnote.say(counted(len(table.lines), "row") + left_out)

    def _current(self) -> Node | None:
        index = self._grid.currentIndex()
        return self._model.node(index.row(), index.column()) if self._model and index.isValid() else None
