"""How the response differs from an earlier one to the same request."""

from PySide6.QtGui import QShowEvent

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.response.differences import Differences
from sendoff.gui.response.earlier import Earlier, how_it_went
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import STRETCH, Switch, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.comparison import ResponseComparison
from sendoff.model.errors import Problem
from sendoff.model.results import Exchange
from sendoff.model.wording import exact_moment
from sendoff.operations.areas.responses import CompareResponses, compare_responses


class CompareView(Switch):
    def __init__(self, backend: Backend, earlier: Earlier) -> None:
        placeholder = Placeholder("hourglass", "Comparing…")
        super().__init__(placeholder)
        self._placeholder = placeholder
        self._backend = backend
        self._earlier = earlier
        self._history_id = ""
        self._uncompared: Exchange | None = None

        self._other = Choice("Response to compare with")
        self._summary = Label(role="strong", wraps=True)
        since = row(Label("Changes since", tone="muted"), self._other, STRETCH, spacing=8)
        self._differences = Differences(since, self._summary)
        self.add(self._differences)
        self._other.chosen.connect(lambda: self._attempt(self._compare()))

    def show_exchange(self, exchange: Exchange) -> None:
        self._history_id, self._uncompared = exchange.history_id, exchange
        self._placeholder.say("hourglass", "Comparing…")
        self.show_only(self._placeholder)
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        exchange, self._uncompared = self._uncompared, None
        if exchange:
            self._attempt(self._offer_others(exchange))

    async def _offer_others(self, exchange: Exchange) -> None:
        entries = await self._earlier.of(exchange.ref)
        if exchange.history_id != self._history_id:
            return
        ids = [entry.history_id for entry in entries]
        others = [entry for entry in entries if entry.history_id != exchange.history_id]
        if not others:
            advice = "Send the request again, and what changed appears here."
            self._placeholder.say("git-diff", "There is no earlier response", advice)
            return

        just_before = ids.index(exchange.history_id) if exchange.history_id in ids else 0
        self._other.offer(
            Alternative(it.history_id, exact_moment(it.time), note=how_it_went(it)) for it in others
        )
        self._other.select(others[min(just_before, len(others) - 1)].history_id)
        await self._compare()

    async def _compare(self) -> None:
        pair = CompareResponses(before=self._other.key, after=self._history_id)
        comparison = await self._backend.run(compare_responses, pair)
        if (pair.before, pair.after) == (self._other.key, self._history_id):
            self._show(comparison)

    def _show(self, comparison: ResponseComparison) -> None:
        self._summary.setText(comparison.summary())
        self._differences.show_comparison(comparison)
        self.show_only(self._differences)

    def _attempt(self, task: Task) -> None:
        tasks.start(self, task, self._report)

    def _report(self, problem: Problem) -> None:
        self._placeholder.report(problem)
        self.show_only(self._placeholder)
