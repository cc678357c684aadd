"""How a run stands, in words and marks."""

from datetime import datetime
from typing import NamedTuple

from sendoff.gui.look.tokens import VERDICT_TONES, Token
from sendoff.gui.runner.record import RunRecord
from sendoff.model.results import Verdict
from sendoff.model.runs import Run
from sendoff.model.wording import counted, duration_text, exact_moment, local_time

SEPARATOR = "  ·  "


class Standing(NamedTuple):
    word: str
    icon: str
    tone: Token


RUNNING = Standing("Running", "spinner-gap", "accent")
_STOPPED = Standing("Stopped", "stop-circle", "warning")
_ERROR = Standing("Error", "warning-circle", "bad")
_UNFINISHED = {"running": RUNNING, "cancelled": _STOPPED, "interrupted": _ERROR._replace(word="Interrupted")}
_VERDICT_ICONS = {
    Verdict.CLEAN: "check-circle",
    Verdict.FINDINGS: "x-circle",
    Verdict.UNVERIFIABLE: "question",
    Verdict.ERROR: "warning-circle",
}


def standing_of(run: Run) -> Standing:
    finished = Standing(run.verdict.capitalize(), _VERDICT_ICONS[run.verdict], VERDICT_TONES[run.verdict])
    return _UNFINISHED.get(run.state, finished)


def standing_now(record: RunRecord) -> Standing:
    if record.is_going:
        return RUNNING
    if record.problem:
        return _ERROR
    return standing_of(record.run) if record.run else _STOPPED


def ending_of(record: RunRecord) -> str:
    """The rest of a sentence that begins with its name."""
    if record.problem:
        return "could not be run"
    if record.run is None or record.run.state != "finished":
        return "was stopped"
    if record.failures:
        return f"has ended: {record.failures:,} of {counted(len(record.results), 'request')} failed"
    return f"has ended: {record.run.verdict.lower()}"


def progress_text(record: RunRecord) -> str:
    done = len(record.results)
    parts = (
        f"{done:,} of {record.planned:,}" if record.planned else f"{done:,} so far",
        f"{record.failures:,} failed" if record.failures else "",
    )
    return SEPARATOR.join(filter(None, parts))


def totals_text(run: Run) -> str:
    totals = run.totals
    shortfalls = {
        "without a response": totals.requests_failed,
        "unverified": totals.unverified,
        "unchecked": totals.unchecked,
    }
    parts = (
        _with_details(counted(totals.requests, "request"), shortfalls),
        _with_details(counted(totals.checks, "check"), {"failed": totals.checks_failed}),
        f"{totals.skipped:,} skipped" if totals.skipped else "",
        counted(totals.script_errors, "script error") if totals.script_errors else "",
        duration_text(run.duration_ms),
        run.environment or "",
    )
    return SEPARATOR.join(filter(None, parts))


def _with_details(total: str, counts: dict[str, int]) -> str:
    details = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    return f"{total} ({details})" if details else total


def start_of(run: Run) -> datetime:
    return local_time(run.started_at)


def when_text(run: Run) -> str:
    return exact_moment(run.started_at)
