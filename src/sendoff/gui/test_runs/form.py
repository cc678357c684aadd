"""The form that sets a run of test files up: what it would take on one side, and how on the other."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.edits.live import LiveReport
from sendoff.gui.edits.rows import Row
from sendoff.gui.panes import Arrangement, Panes
from sendoff.gui.request.entries import BulkEditableTable, Wording
from sendoff.gui.runner.data import DataChooser
from sendoff.gui.runner.wording import SEPARATOR
from sendoff.gui.widgets.controls import Label, Tick, text_field
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import Slot, captioned, column, fields_abreast, form, frame, labelled, ticked
from sendoff.gui.widgets.numbers import NumberField
from sendoff.model.entries import Entry, values_of
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.setups import MOST_LANES
from sendoff.model.wording import comma_separated, counted
from sendoff.operations.areas.environments import EnvironmentSummary
from sendoff.operations.areas.flow_terminal import MatrixOfPerson, PlannedFile, TestsOfPerson, plan_tests
from sendoff.reports.steps import short_path

_ENVIRONMENTS_NOTE = "With none ticked, it is the suite's or the active one. Two or more are compared."
_NO_ENVIRONMENTS_NOTE = "The workspace has none."


class SetupForm(QWidget):
    planned = Signal(str)
    """Carries how much a run would take."""

    def __init__(self, backend: Backend, place: Ref | None) -> None:
        super().__init__()
        self._backend = backend
        self.place = place
        self._chosen_files: set[str] = set()
        self._entries: tuple[Entry, ...] = ()
        self._ticks: dict[str, Tick] = {}
        self._offered: list[tuple[str, str]] | None = None

        self._plan = LiveReport("Tests to run", backend, self._read_plan)
        self._tags = text_field("Tags", "smoke, orders")
        self._name = text_field("Name contains", "checkout")
        self._environments = Slot()
        self._about_environments = Label(_NO_ENVIRONMENTS_NOTE, tone="muted", role="note", wraps=True)
        self._inputs = BulkEditableTable(Variables(self), Wording("input", "Name", "Value"), "Inputs")
        self._data = DataChooser(backend, self._chosen_files)
        self._concurrency = NumberField("At once", 1, MOST_LANES)
        self._retries = NumberField("Retries", 0)
        self._rows = NumberField("Only the first rows", 1)
        self._bail = Tick("Stop at the first failure")
        self._require_checks = Tick("Fail if nothing is checked")
        self._lay_out()
        self._offer_environments()

        for edited in (
            self._tags.textChanged,
            self._name.textChanged,
            self._rows.textChanged,
            self._data.edited,
        ):
            edited.connect(self._plan.follow_typing)
        self._inputs.edited.connect(self._take_inputs)
        self._plan.report.opened.connect(lambda row: backend.go_to(row.ref))
        backend.refreshed.connect(self._follow_workspace)

    @property
    def arguments(self) -> TestsOfPerson:
        """Raises if a number is out of bounds."""
        data, environments = self._data.data, [key for key, tick in self._ticks.items() if tick.isChecked()]
        arguments = self._selection().model_copy(
            update={
                "environment": environments[0] if environments else None,
                "inputs": values_of(self._entries),
                "data": data,
                "data_file": Path(data) if data in self._chosen_files else None,
                "query": self._data.query,
                "concurrency": self._concurrency.given,
                "retries": self._retries.given,
                "bail": self._bail.isChecked(),
                "require_checks": self._require_checks.isChecked(),
            }
        )
        if len(environments) < 2:
            return arguments
        return MatrixOfPerson(**dict(arguments), environments=tuple(environments))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_workspace()

    def _selection(self) -> TestsOfPerson:
        paths = (self.place.path,) if self.place and self.place.path else ()
        return TestsOfPerson(
            paths=paths,
            tags=comma_separated(self._tags.text()),
            name=self._name.text().strip(),
            rows=self._rows.given,
        )

    def _lay_out(self) -> None:
        self._concurrency.setPlaceholderText("8")
        self._rows.setPlaceholderText("All")
        explained = column(self._environments, self._about_environments)
        fields = form(
            fields_abreast(self._tags, self._name),
            labelled("Environments", frame(explained)),
            self._data,
            self._inputs,
            fields_abreast(self._concurrency, self._retries),
            ticked(self._bail),
            Fold("More options", captioned(self._rows), ticked(self._require_checks)),
        )
        fields.setMinimumWidth(340)
        self.setLayout(column(Panes(Arrangement(self), frame(column(self._plan, margins=8)), fields)))

    def _take_inputs(self, entries: tuple[Entry, ...]) -> None:
        self._entries = entries

    def _follow_workspace(self) -> None:
        self._offer_environments()
        if self.isVisible():
            tasks.start(self, self._data.read_choices(), self._plan.banner.report)

    def _offer_environments(self) -> None:
        offered = [(it.id, _title_of(it)) for it in self._backend.environments]
        if offered == self._offered:
            return
        chosen = {key for key, tick in self._ticks.items() if tick.isChecked()}
        self._offered, self._ticks = offered, {key: Tick(name) for key, name in offered}
        for key in chosen & self._ticks.keys():
            self._ticks[key].setChecked(True)
        self._environments.put(frame(column(*map(ticked, self._ticks.values()))))
        self._about_environments.setText(_ENVIRONMENTS_NOTE if offered else _NO_ENVIRONMENTS_NOTE)

    async def _read_plan(self) -> None:
        """The chosen data is not read for this, since its preview has counted its rows."""
        try:
            plan = await self._backend.run(plan_tests, self._selection())
        except SendoffError:
            self.planned.emit("")
            raise
        self._plan.show_rows(row for file in plan.files for row in _rows_of(file))
        steps, rows = sum(len(file.steps) for file in plan.files), self._data.row_count
        each = f", for each of {counted(min(rows, self._rows.given or rows), 'row')}" if rows else ""
        self.planned.emit(f"{counted(steps, 'step')} in {counted(len(plan.files), 'file')}{each}")


def _title_of(environment: EnvironmentSummary) -> str:
    is_unsaid = environment.production and "production" not in environment.name.casefold()
    return f"{environment.name} (production)" if is_unsaid else environment.name


def _rows_of(file: PlannedFile) -> Iterator[Row]:
    ref = Ref(kind="test", path=file.path)
    facts = (
        "" if file.phase == "test" else file.phase,
        counted(file.rows, "row") if file.rows else "",
        f"inputs: {', '.join(file.inputs)}" if file.inputs else "",
    )
    note = SEPARATOR.join(filter(None, facts))
    yield Row(
        file.path, file.name, short_path(file.path), is_heading=True, icon="flow-arrow", note=note, ref=ref
    )
    if file.problem:
        yield Row(f"{file.path}:", file.problem.message, icon="warning", tone="bad", ref=ref)
    for step in file.steps:
        yield Row(
            f"{file.path}:{step.id}", step.name, note=", ".join(step.tags), ref=ref.replace(step=step.id)
        )
