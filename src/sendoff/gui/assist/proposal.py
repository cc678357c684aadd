"""One proposal: each item's diff and badges, and applying, trying and undoing what is ticked."""

from contextlib import suppress

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from sendoff.gui import tasks
from sendoff.gui.assist.cards import card, heading, pill, prose, text_view
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import Button, Glyph, Label, Tick
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.numbers import NumberField
from sendoff.model.errors import Problem
from sendoff.model.proposals import Badge, Item, Proposal, Standing
from sendoff.operations.areas import assist_proposals as operations

_MARKS: dict[Standing, tuple[str, Token]] = {
    "passed": ("check-circle", "good"),
    "unverified": ("question", "muted"),
    "flagged": ("warning", "warning"),
    "failed": ("x-circle", "bad"),
}
_TRIAL_TONES: dict[str, Token] = {
    "stable": "good",
    "flaky": "warning",
    "failing": "bad",
    "undecided": "muted",
}
_USUAL_TRIES = 5
_BADGE_WIDTH = 184


class ProposalView(QWidget):
    def __init__(self, backend: Backend, proposal: Proposal) -> None:
        super().__init__()
        self._backend = backend
        self._proposal = proposal
        self._is_busy = False
        self._trying: Job[operations.Attempt] | None = None
        self._ticks = {item.number: Tick(f"Item {item.number}") for item in proposal.items}
        self._apply, self._try = Button("Apply", kind="primary"), Button("Apply and try")
        self._undo, self._open = Button("Undo"), Button("Open", kind="quiet")
        self._stop = Button("Stop")
        self._times = NumberField("Times to run", 1, operations.MOST_TRIES)
        self._times.setFixedWidth(48)
        self._times.show_value(_USUAL_TRIES)
        self._verdict, self._standing = pill(""), prose("", "muted")
        self._banner = Banner((0, 0, 0, 0))

        trying = (self._try, self._stop, self._times, Label("times", tone="muted"))
        buttons = row(self._apply, self._undo, *trying, self._open, STRETCH, spacing=8)
        outcome = row(self._verdict, self._standing, spacing=8, grows=self._standing)
        self.setLayout(
            column(buttons, outcome, self._banner, *map(self._card_of, proposal.items), spacing=12)
        )

        self._apply.clicked.connect(lambda: self._act(self._apply_ticked()))
        self._try.clicked.connect(lambda: self._act(self._try_ticked()))
        self._undo.clicked.connect(lambda: self._act(self._take_back()))
        self._stop.clicked.connect(self.cancel)
        self._open.clicked.connect(lambda: backend.go_to(proposal.items[self._proposal.applied[0] - 1].ref))
        for number, tick in self._ticks.items():
            tick.setChecked(number in (proposal.applied or proposal.ticked))
            tick.toggled.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        """It may have been applied or undone elsewhere."""
        tasks.start(self, self._read(), self._banner.report)

    def cancel(self) -> None:
        if self._trying:
            self._trying.cancel()

    @property
    def _ticked(self) -> tuple[int, ...]:
        return tuple(number for number, tick in self._ticks.items() if tick.isChecked())

    def _card_of(self, item: Item) -> QFrame:
        author = pill(self._proposal.author_of(item), "violet" if item.is_ai else "muted")
        standing = pill(item.standing.capitalize(), _MARKS[item.standing][1])
        return card(
            heading(item.title, standing, author, before=[self._ticks[item.number]]),
            *map(_badge_row, item.badges),
            Label(item.change.location, tone="muted", role="caption", wraps=True),
            text_view(f"Change of item {item.number}", item.change.diff, "diff"),
        )

    def _show_state(self) -> None:
        proposal, is_free = self._proposal, not self._is_busy
        is_applied, trial = bool(proposal.applied), proposal.trial
        for item in proposal.items:
            self._ticks[item.number].setEnabled(is_free and not is_applied and item.standing != "failed")
        for button in (self._apply, self._try, self._undo):
            button.setEnabled(is_free and bool(self._ticked))
        self._apply.setVisible(not is_applied)
        self._undo.setVisible(is_applied)
        self._open.setVisible(is_applied)
        self._try.setVisible(self._trying is None)
        self._stop.setVisible(self._trying is not None)
        self._try.setText("Try" if is_applied else "Apply and try")

        said = ["Applied." if is_applied else "Nothing is changed until you apply it."]
        if trial:
            said = [trial.reason, "It is still applied." if is_applied else "It has been undone."]
        self._verdict.say(
            trial.verdict.capitalize() if trial else "", _TRIAL_TONES[trial.verdict] if trial else None
        )
        self._standing.setText("Running the tests…" if self._trying else " ".join(said))

    def _act(self, task: tasks.Task) -> None:
        async def act() -> None:
            with suppress(tasks.CancelledError):  # a trial that is stopped stays applied, which has to show
                await task
            await self._catch_up()

        def report(problem: Problem) -> None:
            self._banner.report(problem)
            tasks.start(self, self._catch_up(), self._banner.report)

        self._banner.hide()
        self._is_busy = True
        self._show_state()
        tasks.start(self, act(), report)

    async def _catch_up(self) -> None:
        self._is_busy, self._trying = False, None
        self._show_state()
        await self._read()
        await self._backend.refresh()

    async def _read(self) -> None:
        wanted = operations.ListProposals(id=self._proposal.id)
        (self._proposal,) = (await self._backend.run(operations.ai_proposals, wanted)).items
        for number, tick in self._ticks.items() if self._proposal.applied else ():
            tick.setChecked(number in self._proposal.applied)
        self._show_state()

    async def _apply_ticked(self) -> None:
        """The diff is in front of the person, so the click is the consent."""
        arguments = operations.ApplyProposal(id=self._proposal.id, items=self._ticked, confirm=True)
        await self._backend.run(operations.ai_apply_proposal, arguments)

    async def _try_ticked(self) -> None:
        arguments = operations.AttemptFix(
            id=self._proposal.id, items=self._ticked, times=self._times.value, confirm=True
        )
        self._trying = self._backend.run(operations.ai_attempt_fix, arguments)
        self._show_state()
        await self._trying

    async def _take_back(self) -> None:
        await self._backend.run(
            operations.ai_undo_proposal, operations.NamesProposal(id=self._proposal.id, confirm=True)
        )


def _badge_row(badge: Badge) -> QFrame:
    icon, tone = _MARKS[badge.standing]
    name = Label(f"{badge.verifier.capitalize()}: {badge.standing}", tone=tone)
    name.setFixedWidth(_BADGE_WIDTH)
    detail = prose(badge.detail, "muted" if badge.standing == "passed" else "text")
    mark = column(row(Glyph(icon, tone), name, spacing=8), STRETCH)
    return frame(row(mark, detail, spacing=8, margins=(6, 0, 0, 0), grows=detail))
