"""The evaluations, below the tree of the Tests area."""

from PySide6.QtWidgets import QApplication, QFrame

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.look.tokens import VERDICT_TONES
from sendoff.gui.runner.entries import DELETE, Action, Entry, EntryDelegate, EntryList
from sendoff.gui.tests_area.organising import Named, Organiser
from sendoff.gui.widgets.controls import IconButton, Label
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.model.links import link_to
from sendoff.model.results import Verdict
from sendoff.model.wording import counted
from sendoff.operations.areas.evaluations import (
    AddEvaluation,
    EvaluationSummary,
    add_evaluation,
    list_evaluations,
)
from sendoff.operations.arguments import Paged

ICON = "scales"

_MOST_IN_VIEW = 5
_WORDS = {
    Verdict.CLEAN: "Passed",
    Verdict.FINDINGS: "Failed",
    Verdict.UNVERIFIABLE: "Unverified",
    Verdict.ERROR: "Error",
}


class EvaluationsSection(QFrame):
    def __init__(self, backend: Backend, organiser: Organiser) -> None:
        super().__init__()
        self._backend = backend
        self._organiser = organiser
        self._evaluations: list[EvaluationSummary] = []
        self._words: list[str] = []
        self._list = EntryList("Evaluations and how they did")

        new = IconButton("plus", "New evaluation")
        new.clicked.connect(self.create_one)
        heading = row(Label("Evaluations", role="strong"), STRETCH, new, margins=(16, 0, 8, 0))
        self.setProperty("role", "footer")
        self.setLayout(column(frame(heading, height=40), self._list))
        self._show()

    async def read(self) -> None:
        self._evaluations = (await self._backend.run(list_evaluations, Paged().unpaged())).items
        self._show()

    def narrow(self, text: str) -> None:
        self._words = text.casefold().split()
        self._show()

    def create_one(self) -> None:
        async def create() -> None:
            about = "It puts a set of cases to prompts and models, and scores the answers."
            name = await dialogs.ask_name(self, "New evaluation", "Support answers", about)
            added = await self._backend.run(add_evaluation, AddEvaluation(name=name))
            await self._backend.refresh()
            self._backend.go_to(added.ref)

        dialogs.attempt(self, create())

    def _show(self) -> None:
        shown = [it for it in self._evaluations if all(word in it.name.casefold() for word in self._words)]
        self._list.show_entries(list(map(self._entry, shown)))
        self._list.setFixedHeight(min(len(shown), _MOST_IN_VIEW) * EntryDelegate.height + 8)
        self._list.setVisible(bool(shown))

    def _entry(self, evaluation: EvaluationSummary) -> Entry:
        organiser, item = self._organiser, Named("evaluation", evaluation.name, evaluation.ref)
        actions: dict[str, Action] = {
            "Open": lambda: self._backend.go_to(item.ref),
            "Rename…": lambda: dialogs.attempt(self, organiser.rename(item)),
            "Duplicate": lambda: dialogs.attempt(self, organiser.duplicate(item)),
            "Run in CI…": lambda: self._show_pipeline(evaluation.path),
            "Copy link": lambda: self._copy_link(item),
            DELETE: lambda: dialogs.attempt(self, organiser.delete(item)),
        }
        if evaluation.problem:
            return Entry(evaluation.path, item.name, evaluation.problem.message, "warning", "bad", actions)

        cases = "From a database" if evaluation.cases is None else counted(evaluation.cases, "case")
        detail = f"{cases} · {evaluation.request or counted(evaluation.prompts, 'prompt')}"
        last = evaluation.last_run
        if last is None or last.state == "running":
            return Entry(
                evaluation.path, item.name, detail, ICON, "muted", actions, "Running" if last else ""
            )
        tone = VERDICT_TONES[last.verdict]
        return Entry(evaluation.path, item.name, detail, ICON, tone, actions, _WORDS[last.verdict])

    def _show_pipeline(self, path: str) -> None:
        from sendoff.gui.deploying.pipeline import show_for
        from sendoff.operations.areas.pipelines import CiConfig

        dialogs.attempt(self, show_for(self.window(), self._backend, CiConfig(evaluation=path)))

    def _copy_link(self, item: Named) -> None:
        QApplication.clipboard().setText(link_to(item.ref, self._backend.workspace_id))
        self._backend.remark("Copied the link.")
