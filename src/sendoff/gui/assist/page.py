"""One task of Assist on one item. What needs no model shows at once, and a model is asked only on a click."""

from contextlib import suppress
from typing import Self

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.assist import cards
from sendoff.gui.assist.offers import ICON
from sendoff.gui.assist.proposal import ProposalView
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.engine_thread import Job
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label, plain_tooltip, text_field
from sendoff.gui.widgets.layouts import PADDING, Slot, column, form, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.assist import Assistance
from sendoff.model.errors import NotFoundError, Problem
from sendoff.operations.areas.assist import RunTask, Tasks, ai_list_tasks, ai_run_task
from sendoff.operations.arguments import Arguments, parse_arguments

_LEVELS = (
    Alternative("full", "Privacy: full", tooltip="Bodies and messages, with secrets masked"),
    Alternative("metadata", "Privacy: metadata", tooltip="Field names and types, and no values"),
    Alternative("names", "Privacy: names", tooltip="Only names, paths and statuses"),
)
_QUESTIONS = {
    "write_request": ("Description", "Describe it: list the paid orders, ten at a time"),
    "explain_response": ("Question", "Ask something about it, or leave this empty"),
}
_HINT = ("Hint", "A hint for the model, if you have one")
_OF_THE_PRESENT = ("write_request", "generate_flow")
"""These take the active environment. The others take that of the send or run that they are about."""


class AssistPage(Page):
    def __init__(self, backend: Backend, destination: Destination, offered: Tasks) -> None:
        super().__init__()
        self._backend = backend
        self._destination = destination
        self._info = next(it for it in offered.tasks if it.id == destination.task)
        self._model: str | None = None
        self._asking: Job[Assistance] | None = None
        self._proposal: ProposalView | None = None
        self._has_result = False

        self._subject = ElidedLabel(self._info.does, tone="muted", role="note")
        self._words = text_field(*_QUESTIONS.get(self._info.id, _HINT))
        self._privacy = Choice("Privacy", _LEVELS, "quiet")
        self._privacy.select(offered.privacy)
        self._preview = Button("Show what would be sent", kind="quiet")
        self._ask, self._set_up = Button("Ask", kind="primary"), Button("Set up a model")
        self._banner = Banner((0, 0, 0, 0))
        self._content = Slot()
        self._lay_out()

        self._ask.clicked.connect(lambda: self.cancel() if self._asking else self.send())
        self._words.returnPressed.connect(self.send)
        self._preview.clicked.connect(lambda: self._start(dry_run=True))
        self._set_up.clicked.connect(lambda: backend.go_to(screen="models"))
        self._show_model(offered)
        if not self._info.needs_model:
            self._start(no_ai=True)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        offered = await backend.run(ai_list_tasks, Arguments())
        if destination.task not in (known := [task.id for task in offered.tasks]):
            raise NotFoundError("task", destination.task or "", known)
        return cls(backend, destination, offered)

    @property
    def destination(self) -> Destination:
        return self._destination

    @property
    def caption(self) -> Caption:
        return Caption(self._info.title, icon=ICON)

    def showEvent(self, event: QShowEvent) -> None:
        """A model may have been set up meanwhile."""

        async def look() -> None:
            self._show_model(await self._backend.run(ai_list_tasks, Arguments()))

        tasks.start(self, look(), self._banner.report)

    def send(self) -> None:
        if self._model or not self._info.needs_model:
            self._start()

    def cancel(self) -> None:
        if self._asking:
            self._asking.cancel()
        if self._proposal:
            self._proposal.cancel()

    def focus_address(self) -> None:
        self._words.setFocus()

    def _lay_out(self) -> None:
        names = column(Label(self._info.title, role="title"), self._subject, spacing=2)
        title = row(names, self._privacy, self._preview, spacing=8, grows=names)
        asking = row(self._words, self._ask, self._set_up, spacing=8, grows=self._words)
        top = frame(
            column(title, asking, self._banner, spacing=12, margins=(PADDING, 12, PADDING, 12)), "strip"
        )
        self.setLayout(column(top, self._content, grows=self._content))
        self.setFocusProxy(self._words)

    def _show_model(self, offered: Tasks) -> None:
        self._model = (self._info.tier == "small" and offered.small_model) or offered.model
        self._ask.setVisible(bool(self._model))
        self._set_up.setVisible(not self._model)
        self._show_asking()
        if self._has_result or not self._info.needs_model:
            return
        if self._model:
            empty = Placeholder()
            empty.say(
                ICON,
                f"Nothing is sent to {self._model} until you ask",
                self._info.context,
                keys=Command.SEND.shortcut,
            )
        else:
            advice = "Set one up in Settings: a local one such as Ollama, or a provider with your own key."
            empty = Placeholder(ICON, "This task needs a model", advice)
        self._content.put(empty)

    def _show_asking(self) -> None:
        if self._asking:
            self._ask.become("Cancel", "plain", Command.CANCEL.tooltip)
        else:
            self._ask.become("Ask the model", "primary", plain_tooltip(self._model or ""))
        self._preview.setEnabled(self._asking is None)

    def _start(self, **choices: bool) -> None:
        def report(problem: Problem) -> None:
            self._asking = None
            self._show_asking()
            self._banner.report(problem)

        if self._asking is None:
            tasks.start(self, self._run(choices), report)

    async def _run(self, choices: dict[str, bool]) -> None:
        destination = self._destination
        given = {
            "task": self._info.id,
            "item": destination.ref and destination.ref.model_dump(),
            "row": destination.row,
            "privacy": self._privacy.key,
            "environment": self._backend.environment_id if self._info.id in _OF_THE_PRESENT else None,
            "question" if self._info.id in _QUESTIONS else "hint": self._words.text(),
        }
        self._asking = self._backend.run(ai_run_task, parse_arguments(RunTask, given | choices))
        self._banner.inform(f"Asking {self._model}…" if self._model and not choices else "")
        self._show_asking()
        result = None
        with suppress(tasks.CancelledError):
            result = await self._asking
        self._asking = None
        self._show_asking()
        self._banner.hide()
        if result:
            self._show_result(result)

    def _show_result(self, result: Assistance) -> None:
        self._has_result = True
        self._subject.setText(result.title + (f"  ·  {result.spent.in_words}" if result.spent else ""))
        if result.rejected:
            self._banner.report(result.rejected)
        self._proposal = ProposalView(self._backend, result.proposal) if result.proposal else None
        is_models = result.proposal and result.proposal.model  # a proposal follows the reasons for it
        parts: list[QWidget] = [
            *(cards.prose(note, "muted") for note in result.notes),
            *(cards.dry_run_cards(result.dry_run) if result.dry_run else ()),
            *cards.model_cards(result, self._backend),
            *([self._proposal] if self._proposal and is_models else []),
            *cards.rule_cards(result, self._backend),
            *([self._proposal] if self._proposal and not is_models else []),
        ]
        self._content.put(form(*parts))
