"""An evaluation as a form: what is evaluated, on which cases, and how it is scored."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.editing.draft import Draft
from sendoff.gui.evaluations.cases import Cases
from sendoff.gui.evaluations.rows import prompt_table
from sendoff.gui.evaluations.typing_in import forget_fault, with_typed
from sendoff.gui.request.checks import check_table, value_typed_as
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import (
    Slot,
    captioned,
    column,
    fields_abreast,
    form,
    frame,
    labelled,
)
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tables import Table
from sendoff.model.documents import Check
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.exact_json import text_of
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.wording import comma_separated

_OWN_PROMPTS = Alternative("\0prompts", "Prompts written here")
_ACTIVE = Alternative("\0active", "Whichever is active", "muted")
_WIDEST = 960
_FIELDS = {
    "models": ("Models", "The default one. Or: openai/gpt-5-mini, ollama/llama3.2"),
    "answer": ("Where its answer is", "$.answer, or else the whole body"),
    "description": ("Description", "What it is for"),
    "min_pass_rate": ("Least pass rate", "1, or a share such as 0.9"),
    "concurrency": ("Answers at once", "4"),
    "retries": ("Retries when busy", "3"),
    "timeout": ("Time for an answer", "Such as 30s, or in ms"),
    "key": ("Columns that identify a case", "id, or else the whole row"),
    "query": ("Query, for a database", "SELECT * FROM cases"),
}
_LISTS, _NUMBERS = ("models", "key"), ("min_pass_rate", "concurrency", "retries", "timeout")
_ABOUT_EVALUATORS = (
    "Any check will do, and looks at the answer. With judge set to default, a model gives the score."
)


class EvaluationForm(QWidget):
    def __init__(self, backend: Backend, draft: Draft[Evaluation]) -> None:
        super().__init__()
        self._backend = backend
        self._draft = draft
        self._variables = Variables(self)
        self._set_aside = draft.value.prompts
        self._subject, self._environment = Choice("What is evaluated"), Choice("Environment")
        self._fields = {key: text_field(*wording) for key, wording in _FIELDS.items()}
        self._prompts = prompt_table(self._variables)
        self._evaluators: Table[Check] | None = None
        self._evaluators_slot = Slot()
        self._answer = captioned(self._fields["answer"])
        self._lay_out()

        for key, field in self._fields.items():
            field.textEdited.connect(partial(self._take_text, key))
        self._prompts.edited.connect(lambda prompts: draft.edit(prompts=prompts))
        self._subject.chosen.connect(self._choose_subject)
        self._environment.chosen.connect(
            lambda key: draft.edit(environment=None if key == _ACTIVE.key else key)
        )
        draft.replaced.connect(self._show_draft)
        backend.refreshed.connect(self._offer_choices)
        self._show_draft()
        dialogs.attempt(self, self._build_evaluators())

    def _lay_out(self) -> None:
        fields = self._fields
        subject = column(
            fields_abreast(self._subject, fields["models"]), self._prompts, self._answer, spacing=12
        )
        evaluators = column(labelled("Evaluators", self._evaluators_slot), note(_ABOUT_EVALUATORS), spacing=8)
        more = Fold(
            "More options",
            captioned(fields["description"]),
            fields_abreast(self._environment, fields["min_pass_rate"]),
            fields_abreast(fields["concurrency"], fields["retries"], fields["timeout"]),
            fields_abreast(fields["key"], fields["query"]),
        )
        cases = Cases(self._backend, self._draft, self._variables)
        content = frame(column(subject, cases, evaluators, more, spacing=20))
        content.setMaximumWidth(_WIDEST)
        self.setLayout(column(form(content)))

    async def _build_evaluators(self) -> None:
        self._evaluators = check_table(self._variables, await self._backend.check_types())
        self._evaluators.edited.connect(lambda checks: self._draft.edit(evaluators=checks))
        self._evaluators.show_values(self._draft.value.evaluators)
        self._evaluators_slot.put(self._evaluators)

    def _show_draft(self) -> None:
        evaluation = self._draft.value
        for key, field in self._fields.items():
            forget_fault(field)
            value = getattr(evaluation, key)
            is_default = value == Evaluation.model_fields[key].default
            field.setText("" if is_default else ", ".join(value) if key in _LISTS else text_of(value))
        if self._evaluators:
            self._evaluators.show_values(evaluation.evaluators)
        self._show_subject()
        self._offer_choices()

    def _show_subject(self) -> None:
        evaluation = self._draft.value
        self._prompts.show_values(evaluation.prompts)
        self._prompts.setHidden(bool(evaluation.request))
        self._answer.setHidden(not (evaluation.request or evaluation.answer))

    def _offer_choices(self) -> None:
        evaluation, backend = self._draft.value, self._backend
        paths = (PATH_SEPARATOR.join(trail) for item, trail in backend.items() if item.ref.kind == "request")
        self._subject.offer([_OWN_PROMPTS, *(Alternative(path, path) for path in paths)])
        self._subject.select(evaluation.request or _OWN_PROMPTS.key)
        named = (
            Alternative(it.name, it.name, "bad" if it.production else "text") for it in backend.environments
        )
        self._environment.offer([_ACTIVE, *named])
        self._environment.select(evaluation.environment or _ACTIVE.key)

    def _take_text(self, key: str, text: str) -> None:
        typed = comma_separated(text) if key in _LISTS else value_typed_as(text) if key in _NUMBERS else text
        changed = with_typed(self._draft.value, key, typed if text else None, self._fields[key])
        self._draft.edit(**{key: getattr(changed, key)})

    def _choose_subject(self, key: str) -> None:
        """Its prompts come back if the person thinks better of it."""
        self._set_aside = self._draft.value.prompts or self._set_aside
        if key == _OWN_PROMPTS.key:
            self._draft.edit(request="", answer="", prompts=self._set_aside)
            self._fields["answer"].clear()
        else:
            self._draft.edit(request=key, prompts=())
        self._show_subject()
