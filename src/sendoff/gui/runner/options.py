"""What can be chosen before a run."""

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import PADDING, column, labelled, row, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.exact_json import Json
from sendoff.model.wording import size_text
from sendoff.operations.areas.auth import ListSenders, list_senders
from sendoff.operations.areas.datasets import DatasetFile, list_datasets
from sendoff.operations.arguments import Paged

_NO_DATA = Alternative("none", "No data")
_SERVER = Alternative("env:", "A PostgreSQL or MySQL database")
_OWN_AUTH = Alternative("own", "Each request's own auth")
_FIELD_SPACING = 12


class RunOptions(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._files: dict[str, DatasetFile] = {}

        self._data = Choice("Data", [_NO_DATA])
        self._variable = text_field("Database variable", "DATABASE_URL")
        self._query = text_field("Query")
        self._sender = Choice("Send as", [_OWN_AUTH])
        self._bail = Tick("Stop at the first failure")
        self._numbers = {
            "iterations": _number_field("Iterations", "1"),
            "delay_ms": _number_field("Delay in ms", "0"),
            "retries": _number_field("Retries", "0"),
            "parallel": _number_field("Iterations at once", "1"),
        }

        self._variable_field = labelled("Environment variable with its URL", self._variable)
        self._query_field = labelled("Query", self._query)
        self._sheet = text_field("Sheet")
        self._sheet_field = labelled("Sheet", self._sheet)
        self._sender_field = labelled("Send as", self._sender)
        self._lay_out()

        self._data.chosen.connect(self._follow_data)
        self._follow_data()

    @property
    def chosen(self) -> dict[str, Json]:
        """As arguments of `run_collection`."""
        chosen: dict[str, Json] = {key: field.text() or None for key, field in self._numbers.items()}
        chosen["bail"] = self._bail.isChecked()
        if self._sender.key != _OWN_AUTH.key:
            chosen["sender"] = self._sender.key
        if self._data.key != _NO_DATA.key:
            variable = self._variable.text().strip() if self._data.key == _SERVER.key else ""
            chosen["data"] = self._data.key + variable
        if self._is_database or self._format == "xlsx":
            chosen["query"] = (self._query if self._is_database else self._sheet).text().strip()
        return chosen

    async def read_choices(self) -> None:
        """What was chosen stays chosen even if it is gone, so that the run says so."""
        files = (await self._backend.run(list_datasets, Paged(limit=500))).items
        self._files = {file.path: file for file in files}
        self._data.renew([_NO_DATA, *map(_alternative_of, files), _SERVER])

        wanted = ListSenders(environment=self._backend.environment_id, limit=500)
        senders = (await self._backend.run(list_senders, wanted)).items
        names = (f"{sender.provider}/{sender.name}" for sender in senders)
        self._sender.renew([_OWN_AUTH, *(Alternative(name, name) for name in names)])
        self._sender_field.setHidden(self._sender.count() == 1)

    @property
    def _format(self) -> str:
        file = self._files.get(self._data.key)
        return file.format if file else ""

    @property
    def _is_database(self) -> bool:
        return self._format == "sqlite" or self._data.key == _SERVER.key

    def _lay_out(self) -> None:
        data = row(spacing=_FIELD_SPACING)
        data.addWidget(labelled("Data", self._data), 1)
        data.addWidget(self._variable_field, 1)
        data.addWidget(self._query_field, 2)
        data.addWidget(self._sheet_field, 1)

        pace = row(spacing=_FIELD_SPACING)
        for field in self._numbers.values():
            pace.addWidget(labelled(field.accessibleName(), field), 1)
        pace.addWidget(self._sender_field, 2)
        self._sender_field.hide()
        self.setLayout(column(data, pace, ticked(self._bail), spacing=12, margins=(0, PADDING, 0, 0)))

    def _follow_data(self) -> None:
        file = self._files.get(self._data.key)
        table = file.tables[0] if file and file.tables else "orders"
        self._query.setPlaceholderText(f"SELECT * FROM {table}")
        self._sheet.setPlaceholderText(table)
        self._numbers["iterations"].setPlaceholderText("1" if self._data.key == _NO_DATA.key else "One a row")
        self._variable_field.setHidden(self._data.key != _SERVER.key)
        self._query_field.setHidden(not self._is_database)
        self._sheet_field.setHidden(self._format != "xlsx")


def _number_field(name: str, default: str) -> QLineEdit:
    field = text_field(name, default)
    field.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,9}"), field))
    return field


def _alternative_of(file: DatasetFile) -> Alternative:
    if file.problem:
        return Alternative(file.path, file.path, note="unreadable", tooltip=file.problem.message)
    return Alternative(file.path, file.path, note=size_text(file.size_bytes or 0))
