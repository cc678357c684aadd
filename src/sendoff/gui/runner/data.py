"""Choosing the data for a run, and seeing its first rows."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import Button, Label, text_field
from sendoff.gui.widgets.layouts import column, frame, labelled, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import Problem
from sendoff.model.wording import counted, cut_after, size_text
from sendoff.operations.areas.datasets import (
    DatasetFile,
    DatasetRows,
    ReadDataset,
    ReadDatasetFile,
    format_of,
    list_datasets,
    read_dataset,
    read_dataset_file,
)
from sendoff.operations.arguments import Paged

_NO_DATA = Alternative("none", "No data")
_SERVER = Alternative("env:", "A PostgreSQL or MySQL database")
_PREVIEWED_ROWS = 20
_VISIBLE_ROWS = 5
_MOST_COLUMNS = 40
_LONGEST_CELL = 60
_ROW_HEIGHT = 26


class _Preview(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.visible_rows = _VISIBLE_ROWS
        self.setAccessibleName("Rows of data")
        self.setProperty("role", "preview")
        self.setFont(theme.data_font())
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        names = self.horizontalHeader()
        names.setFixedHeight(_ROW_HEIGHT)
        names.setStretchLastSection(True)
        names.setHighlightSections(False)
        names.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def show_rows(self, rows: DatasetRows) -> None:
        names = [found.name for found in rows.columns[:_MOST_COLUMNS]]
        self.setColumnCount(len(names))
        self.setRowCount(len(rows.items))
        self.setHorizontalHeaderLabels([cut_after(name, _LONGEST_CELL) for name in names])
        for number, cells in enumerate(rows.items):
            for place, name in enumerate(names):
                self.setItem(number, place, QTableWidgetItem(cut_after(cells.get(name, ""), _LONGEST_CELL)))
        self.resizeColumnsToContents()
        self.setFixedHeight(
            (min(len(rows.items), self.visible_rows) + 1) * _ROW_HEIGHT + 2 * self.frameWidth()
        )
        self.show()


class DataChooser(QWidget):
    edited = Signal()

    def __init__(self, backend: Backend, chosen_files: set[str]) -> None:
        super().__init__()
        self._backend = backend
        self._chosen_files = chosen_files
        self._files: dict[str, DatasetFile] = {}
        self.row_count: int | None = None
        """None until the rows have been read."""

        self._source = Choice("Data", [_NO_DATA])
        self._variable = text_field("Database variable", "DATABASE_URL")
        self._query = text_field("Query")
        self._sheet = text_field("Sheet")
        self._variable_field = labelled("Environment variable with its URL", self._variable)
        self._query_field = labelled("Query", self._query)
        self._sheet_field = labelled("Sheet", self._sheet)
        self._preview = _Preview()
        self._note = Label(tone="muted", role="note", wraps=True)
        self._banner = Banner(margins=(0, 0, 0, 0))

        browse = Button("Choose a file…")
        source = row(self._source, browse, spacing=8, grows=self._source)
        fields = (self._variable_field, self._query_field, self._sheet_field)
        caption = Label("Data", tone="muted", role="caption")
        self._picker = frame(column(caption, source, spacing=8))
        self.setLayout(column(self._picker, *fields, self._banner, self._preview, self._note, spacing=8))

        browse.clicked.connect(lambda: dialogs.attempt(self, self._browse()))
        self._source.chosen.connect(self._follow_source)
        for field in (self._variable, self._query, self._sheet):
            field.textEdited.connect(self._forget_rows)
            field.editingFinished.connect(self._read_rows)
        self._follow_source()

    @property
    def data(self) -> str:
        key = self._source.key
        if key == _SERVER.key:
            return key + self._variable.text().strip()
        return "" if key == _NO_DATA.key else key

    @property
    def query(self) -> str:
        if self._format == "xlsx":
            return self._sheet.text().strip()
        return self._query.text().strip() if self._takes_query else ""

    def choose(self, data: str, query: str) -> None:
        is_server = data.startswith(_SERVER.key)
        self._source.select(_SERVER.key if is_server else data or _NO_DATA.key)
        self._variable.setText(data.removeprefix(_SERVER.key) if is_server else "")
        self._query.setText(query)
        self._sheet.setText(query if self._format == "xlsx" else "")
        self._follow_source()

    def show_only(self, path: str) -> None:
        """For looking at one file, with no other to choose."""
        self._picker.hide()
        self._preview.visible_rows = _PREVIEWED_ROWS
        self.choose(path, "")

    async def read_choices(self) -> None:
        """What was chosen stays chosen even if it is gone, so that the run says so."""
        files = (await self._backend.run(list_datasets, Paged(limit=500))).items
        if (found := {file.path: file for file in files}) != self._files or self._source.count() == 1:
            self._files = found
            self._source.renew([_NO_DATA, *map(_alternative_of, files), _SERVER])
        if self._source.key != _SERVER.key:
            self._read_rows()

    @property
    def _format(self) -> str | None:
        return format_of(Path(self._source.key))

    @property
    def _takes_query(self) -> bool:
        return self._format == "sqlite" or self._source.key == _SERVER.key

    async def _browse(self) -> None:
        root = self._backend.root
        file = (await dialogs.choose_file(self, "Choose a data file", root)).resolve()
        is_inside = file.is_relative_to(root)
        name = (file.relative_to(root) if is_inside else file).as_posix()
        if not is_inside:
            self._chosen_files.add(name)
        self.choose(name, "")

    def _follow_source(self) -> None:
        file = self._files.get(self._source.key)
        table = file.tables[0] if file and file.tables else "orders"
        self._query.setPlaceholderText(f"SELECT * FROM {table}")
        self._sheet.setPlaceholderText(table)
        self._variable_field.setHidden(self._source.key != _SERVER.key)
        self._query_field.setHidden(not self._takes_query)
        self._sheet_field.setHidden(self._format != "xlsx")
        self._forget_rows()
        if self._source.key != _SERVER.key:  # a server is asked only when the person says so
            self._read_rows()

    def _forget_rows(self) -> None:
        self.row_count = None
        self._preview.hide()
        self._banner.hide()
        self._note.say("Press Enter in the query to see its rows." if self._takes_query else "")
        self.edited.emit()

    def _read_rows(self) -> None:
        data, query = self.data, self.query

        async def read() -> None:
            if data in self._chosen_files:
                picked = ReadDatasetFile(path=data, query=query, limit=_PREVIEWED_ROWS)
                rows = await self._backend.run(read_dataset_file, picked)
            else:
                rows = await self._backend.run(
                    read_dataset, ReadDataset(path=data, query=query, limit=_PREVIEWED_ROWS)
                )
            if (data, query) == (self.data, self.query):
                self._show_rows(rows)

        def report(problem: Problem) -> None:
            if (data, query) == (self.data, self.query):
                self._forget_rows()
                self._banner.report(problem)

        if data and (query or not self._takes_query):
            tasks.start(self, read(), report)

    def _show_rows(self, rows: DatasetRows) -> None:
        self.row_count = total = rows.total or 0
        self._banner.warn(" ".join(rows.warnings or ()))
        self._preview.show_rows(rows)
        first = f"The first {len(rows.items)} of " if total > len(rows.items) else ""
        self._note.say(f"{first}{counted(total, 'row')}. Each column is a variable.")
        self.edited.emit()


def _alternative_of(file: DatasetFile) -> Alternative:
    if file.problem:
        return Alternative(file.path, file.path, note="unreadable", tooltip=file.problem.message)
    return Alternative(file.path, file.path, note=size_text(file.size_bytes or 0))
