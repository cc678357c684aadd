"""Where an evaluation's cases come from: a dataset, or a table of its own."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.editing.draft import Draft
from sendoff.gui.evaluations.rows import Case, case_table
from sendoff.gui.widgets.controls import Label, text_field
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import STRETCH, Slot, column, frame, labelled, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model import exact_json
from sendoff.model.errors import Problem
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.templates import is_variable_name, names_in
from sendoff.model.wording import counted
from sendoff.operations.areas.datasets import ReadDataset, list_datasets, read_dataset
from sendoff.operations.areas.variables import DescribeVariables, VariableInfo, describe_variables
from sendoff.operations.arguments import Paged

_OWN = Alternative("\0own", "Written here")
_TYPING_PAUSE_MS = 400
_FIELD_WIDTH = 220
_ABOUT = "A case's columns are {{variables}}. An id keeps a case the same when you reword it."


class Cases(QWidget):
    def __init__(self, backend: Backend, draft: Draft[Evaluation], variables: Variables) -> None:
        super().__init__()
        self._backend = backend
        self._draft = draft
        self._variables = variables
        self._plain = Variables(self)
        self._defined: list[VariableInfo] = []
        self._columns: list[str] | None = None
        self._added: list[str] = []
        self._set_aside = draft.value.cases

        self._source, self._slot = Choice("Cases from"), Slot()
        self._note = Label(tone="muted", role="note", wraps=True)
        self._new_column = text_field("New column", "Add a column")
        for field in (self._source, self._new_column):
            field.setFixedWidth(_FIELD_WIDTH)
        top = frame(row(self._source, STRETCH, self._new_column))
        self.setLayout(column(labelled("Cases", top), self._slot, self._note, spacing=8))

        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(self._follow_columns)
        draft.edited.connect(pause.start)
        draft.replaced.connect(self._show_anew)
        backend.refreshed.connect(self._reload)
        self._source.chosen.connect(self._choose_source)
        self._new_column.returnPressed.connect(self._add_column)
        self._reload()

    def _show_anew(self) -> None:
        self._columns = None
        self._reload()

    def _reload(self) -> None:
        tasks.start(self, self._read(), self._report)

    async def _read(self) -> None:
        run = self._backend.run
        files = (await run(list_datasets, Paged().unpaged())).items
        scope = DescribeVariables(environment=self._backend.environment_id)
        self._defined = (await run(describe_variables, scope)).variables

        evaluation = self._draft.value
        self._source.offer([_OWN, *(Alternative(it.path, it.path.partition("/")[2]) for it in files)])
        meant = (it.path for it in files if it.path.partition("/")[2] == evaluation.dataset)
        self._source.select(next(meant, evaluation.dataset) or _OWN.key)
        for field in (self._slot, self._new_column):
            field.setHidden(bool(evaluation.dataset))
        if not evaluation.dataset:
            self._note.say(_ABOUT, "muted")
            self._follow_columns()
            return

        rows = await run(read_dataset, ReadDataset(path=self._source.key, query=evaluation.query, limit=1))
        names = [it.name for it in rows.columns]
        self._note.say(f"{counted(rows.total or 0, 'case')}, with the columns {', '.join(names)}.", "muted")
        self._colour(names)

    def _follow_columns(self) -> None:
        """A variable that nothing else defines becomes a column."""
        evaluation = self._draft.value
        if evaluation.dataset:
            return
        written = evaluation.model_dump(include={"prompts", "evaluators"})
        defined = {"model", *(it.name for it in self._defined)}
        wanted = (
            it for it in names_in(exact_json.dumps(written)) if is_variable_name(it) and it not in defined
        )
        columns = list(
            dict.fromkeys([*(it for case in evaluation.cases for it in case), *wanted, *self._added])
        )
        self._colour(columns)
        if self._columns is None or set(columns) != set(self._columns):
            self._columns, table = columns, case_table(columns or ["question"], self._plain)
            table.show_values(evaluation.cases)
            table.edited.connect(self._take_cases)
            self._slot.put(table)

    def _take_cases(self, cases: tuple[Case, ...]) -> None:
        """A column stays while it is being typed in, also when it is empty for a moment."""
        self._added = self._columns = self._columns or ["question"]
        self._draft.edit(cases=tuple(filter(None, cases)))

    def _colour(self, columns: list[str]) -> None:
        own = (VariableInfo(name=it, scope="case", value="each case's", is_resolved=True) for it in columns)
        self._variables.learn([*self._defined, *own])

    def _choose_source(self, key: str) -> None:
        """Its own cases come back if the person thinks better of it."""
        self._set_aside = self._draft.value.cases or self._set_aside
        is_own = key == _OWN.key
        self._draft.edit(dataset="" if is_own else key, cases=self._set_aside if is_own else ())
        self._show_anew()

    def _add_column(self) -> None:
        if name := self._new_column.text().strip():
            self._added = [*self._added, name]
            self._new_column.clear()
            self._follow_columns()

    def _report(self, problem: Problem) -> None:
        self._note.say(f"{problem.message} {problem.hint}", "bad")
