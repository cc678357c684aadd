"""The access matrix: endpoints by senders, with what is expected of each and what it got."""

from collections.abc import Iterator
from typing import Any

from sendoff.gui.apis.section import ENDPOINT_COLUMNS, endpoint_cells
from sendoff.gui.apis.trials.access_rule import edit_rule
from sendoff.gui.apis.trials.section import TrialSection
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.environments.grid import NOTHING, Cell, GridRow
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import column, frame
from sendoff.model.refs import Ref
from sendoff.operations.areas.access_matrix import (
    AccessCell,
    AccessMatrix,
    AccessOverview,
    AccessRow,
    GetAccessReport,
    access_matrix,
    get_access_report,
)

_SENDER_WIDTH = 148
_FINDINGS = {"unexpected_success": "let in", "unexpected_refusal": "locked out", "server_error": "failed"}
_EXPECTED = {"allowed": "Allow", "refused": "Refuse"}


class AccessSection(TrialSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        super().__init__(backend, ref, "Access matrix", dict(ENDPOINT_COLUMNS), "Test access")
        self._overview: AccessOverview | None = None
        self._shown: dict[str, AccessRow] = {}
        self._remark = Label(tone="muted", wraps=True)
        self._rule, self._response = Button("Who may…"), Button("Response", tooltip="Enter")
        self.grid.setSelectionBehavior(self.grid.SelectionBehavior.SelectItems)
        body = frame(column(self.listing, self._remark, spacing=8, grows=self.listing))
        self.lay_out(self._response, self._rule, self.scope, self.starter, body=body)

        self._rule.clicked.connect(lambda: self.attempt(self._edit_rule()))
        self._response.clicked.connect(self._open)
        self.grid.opened.connect(self._open)
        self.grid.selection_changed.connect(self._explain)

    def begin(self, endpoints: tuple[str, ...]) -> Job[Any]:
        wanted = AccessMatrix(spec=self.spec, endpoints=endpoints, environment=self.backend.environment_id)
        return self.backend.run(access_matrix, wanted, self.hear)

    async def read(self) -> None:
        await self.offer_scopes()
        self._overview = overview = await self.backend.run(get_access_report, GetAccessReport(spec=self.spec))
        self._shown = {row.endpoint: row for row in _with_answers(overview)}
        senders = [cell.sender for row in self._shown.values() for cell in row.cells]
        self._columns = ENDPOINT_COLUMNS | {f"As {sender}": _SENDER_WIDTH for sender in senders}
        if latest := overview.latest:
            self.show_verdict(latest.verdict, (latest.reason, *latest.warnings))
        self.show_rows(list(_rows(list(self._shown.values()))), "file-text", "The document has no endpoints")
        self._explain()

    @property
    def _row(self) -> AccessRow | None:
        return next((self._shown[key] for key in self.grid.selected_keys if key in self._shown), None)

    @property
    def _cell(self) -> AccessCell | None:
        position = self.grid.currentIndex().column() - len(ENDPOINT_COLUMNS)
        return self._row.cells[position] if self._row and position >= 0 else None

    def _explain(self) -> None:
        row, cell = self._row, self._cell
        self._rule.setEnabled(row is not None)
        self._response.setEnabled(bool(cell and cell.ref))
        expected = cell and (f"It should be {cell.expected}." if cell.expected else "Nothing is expected.")
        said = (cell and cell.message) or (row and row.not_sent) or expected
        self._remark.setText(said or "Choose a cell to see what is expected of it.")

    def _open(self) -> None:
        if (cell := self._cell) and cell.ref:
            self.backend.go_to(cell.ref)
        else:
            self.attempt(self._edit_rule())

    async def _edit_rule(self) -> None:
        if self._row and self._overview:
            await edit_rule(self, self._row, self._overview.rules.get(self._row.endpoint))
            await self.read()


def _with_answers(overview: AccessOverview) -> Iterator[AccessRow]:
    """An answer is shown only while what was expected of it still is."""
    rows = overview.latest.rows if overview.latest else ()
    answered = {(row.endpoint, it.sender, it.expected): it for row in rows for it in row.cells if it.result}
    for row in overview.planned:
        cells = [answered.get((row.endpoint, it.sender, it.expected), it) for it in row.cells]
        yield row.replace(cells=cells, not_sent=None if any(it.result for it in cells) else row.not_sent)


def _rows(rows: list[AccessRow]) -> Iterator[GridRow]:
    for why_not in sorted(dict.fromkeys(it.not_sent for it in rows), key=bool):
        if why_not:
            yield GridRow(why_not, [Cell(f"Not sent. {why_not}")])
        for row in (it for it in rows if it.not_sent == why_not):
            yield GridRow(row.endpoint, [*endpoint_cells(row.endpoint), *map(_painted, row.cells)])


def _painted(cell: AccessCell) -> Cell:
    status = str(cell.status or "No response")
    match cell.result:
        case None:
            return Cell(_EXPECTED[cell.expected], "muted") if cell.expected else NOTHING
        case "as_expected":
            return Cell(status, "good", "check-circle", is_data=True)
        case "observed":
            return Cell(status, "text", "circle", is_data=True)
        case "unverifiable":
            return Cell(status, "warning", "question", is_data=True)
    return Cell(f"{status} {_FINDINGS[cell.result]}", "bad", "x-circle", is_data=True)
