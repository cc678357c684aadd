"""How a step stands in a run, in a word and a mark."""

from collections.abc import Sequence
from typing import NamedTuple

from sendoff.gui.look.tokens import OUTCOME_MARKS, Token
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.wording import duration_text


class Standing(NamedTuple):
    word: str
    icon: str
    tone: Token
    detail: str = ""
    is_current: bool = False
    """Whether the run is at this step now."""

    @property
    def is_lit(self) -> bool:
        return self.tone != "faint"


RUNNING = Standing("running", "spinner-gap", "accent", is_current=True)
PAUSED = Standing("paused", "pause-circle", "warning", is_current=True)

_DONE: tuple[str, Token] = ("check", "good")


def telling_result(results: Sequence[RequestResult]) -> RequestResult:
    """Of a step's repetitions, the first that went wrong, or else the last that ran."""
    ran = [result for result in results if result.outcome is not Outcome.SKIPPED] or results
    return next((result for result in ran if result.outcome in BAD_OUTCOMES), ran[-1])


def standing_of(results: Sequence[RequestResult]) -> Standing:
    result = telling_result(results)
    record = result.step
    assert record
    if record.skipped_for == "seed":
        return Standing("from an earlier run", "clock-counter-clockwise", "faint")
    if result.outcome is Outcome.SKIPPED:
        return Standing("skipped", *OUTCOME_MARKS[result.outcome])

    is_done = result.outcome is Outcome.UNCHECKED
    word = "done" if is_done else result.outcome.value
    parts = (
        "" if record.branch is None else str(record.branch).lower(),
        str(result.status) if result.is_request and result.status else "",
        f"{len(results):,} turns" if len(results) > 1 else "",
        duration_text(sum(it.step.elapsed_ms for it in results if it.step)),
    )
    icon, tone = _DONE if is_done else OUTCOME_MARKS[result.outcome]
    return Standing(word, icon, tone, " · ".join(filter(None, parts)))
