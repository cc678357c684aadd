"""What came of one step in the run that is shown."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.standings import standing_of, telling_result
from sendoff.gui.response.checks import fact_of_check
from sendoff.gui.response.console import console_groups
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.widgets.controls import ElidedLabel, Glyph
from sendoff.gui.widgets.layouts import PADDING, Switch, column, frame, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.runs import RequestResult
from sendoff.model.wording import counted, duration_text
from sendoff.operations.areas.history import NamesEntry, open_exchange
from sendoff.reports.report import messages_of

_MOST_TURNS = 200


class ResultView(QWidget):
    def __init__(self, backend: Backend, playback: Playback) -> None:
        super().__init__()
        self._backend = backend
        self._playback = playback
        self._results: list[RequestResult] = []
        self._shown: RequestResult | None = None

        self._mark = Glyph("info")
        self._summary = ElidedLabel()
        self._turn = Choice("Turn", role="quiet")
        self._head = frame(
            row(self._mark, self._summary, self._turn, spacing=8, margins=(PADDING, 0, 8, 0)), "strip", 36
        )
        self._response = ResponsePane(backend)
        self._sheet = Sheet("Result of the step")
        self._switch = Switch(self._response, self._sheet)
        self.setLayout(column(self._head, self._switch, grows=self._switch))

        self._turn.chosen.connect(lambda number: self._show(self._results[int(number)]))

    def show_step(self, key: str) -> None:
        results = list(self._playback.results_of(key))
        self._head.setVisible(bool(results))
        if not results:
            self._results, self._shown = [], None
            self._say_why_empty(key)
        elif len(results) != len(self._results) or results[-1] is not self._results[-1]:
            self._results = results
            self._offer_turns(telling := telling_result(results))
            self._show(telling)

    def _say_why_empty(self, key: str) -> None:
        self._switch.show_only(self._response)
        if standing := self._playback.standing_of(key):
            self._response.say(standing.icon, f"The run is {standing.word} at this step")
        else:
            self._response.say(
                "play-circle",
                "No result yet",
                "Run the flow, or only this step.",
                keys=Command.RUN_STEP.shortcut,
            )

    def _offer_turns(self, chosen: RequestResult) -> None:
        numbered = [(n, it) for n, it in enumerate(self._results) if n < _MOST_TURNS or it is chosen]
        self._turn.offer(
            Alternative(str(n), f"Turn {n + 1}", note=standing_of([it]).word) for n, it in numbered
        )
        self._turn.select(next(str(number) for number, result in numbered if result is chosen))
        self._turn.setVisible(len(self._results) > 1)

    def _show(self, result: RequestResult) -> None:
        standing, self._shown = standing_of([result]), result
        self._mark.become(standing.icon, standing.tone)
        self._summary.setText("  ·  ".join([standing.word.capitalize(), *_efforts_of(result)]))
        if result.history_id:
            self._switch.show_only(self._response)
            # History may have dropped it.
            tasks.start(self, self._open(result), lambda _: self._show_facts(result))
        else:
            self._show_facts(result)

    async def _open(self, result: RequestResult) -> None:
        exchange = await self._backend.run(open_exchange, NamesEntry(history_id=result.history_id))
        if result is self._shown:
            self._response.show_exchange(exchange)

    def _show_facts(self, result: RequestResult) -> None:
        if result is self._shown and result.step:
            self._sheet.show_groups(_groups_of(result, self._playback.results_inside(result.step.key)))
            self._switch.show_only(self._sheet)


def _efforts_of(result: RequestResult) -> Iterable[str]:
    record = result.step
    if record is None or record.skipped_for:
        return ()
    parts = (
        "" if record.branch is None else f"it was {record.branch}".lower(),
        counted(record.attempts, "attempt") if record.attempts > 1 else "",
        counted(record.polls, "poll") if record.polls else "",
        duration_text(record.elapsed_ms),
    )
    return filter(None, parts)


def _groups_of(result: RequestResult, inside: Sequence[RequestResult]) -> list[Group]:
    causes = [Fact("✗", result.error.message, "bad", result.error.hint)] if result.error else []
    causes += [Fact("»", result.reason)] if result.reason else []
    values = result.step.values if result.step else []
    inner = [
        Fact(standing.word, it.name, standing.tone, "\n".join(messages_of(it)))
        for it in inside
        for standing in [standing_of([it])]
    ]
    return [
        Group("", causes, are_names_marks=True),
        Group("Checks", [fact_of_check(check) for check in result.checks], are_names_marks=True),
        Group("Steps of the sub-flow", inner, name_width=88),
        Group("It set", [Fact(value.name, value.value) for value in values]),
        *console_groups(result),
    ]
