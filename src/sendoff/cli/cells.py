"""Verdicts, times and durations, written the same way by every command."""

from datetime import datetime

from sendoff.cli.display import Styled, say
from sendoff.model.results import Verdict
from sendoff.model.wording import duration_text

_VERDICT_COLOURS = {
    Verdict.CLEAN: "green",
    Verdict.FINDINGS: "red",
    Verdict.UNVERIFIABLE: "yellow",
    Verdict.ERROR: "red",
}


def styled_verdict(verdict: Verdict) -> Styled:
    return verdict, f"bold {_VERDICT_COLOURS[verdict]}"


def show_verdict(verdict: Verdict, reason: str) -> None:
    say(styled_verdict(verdict), f" {reason}")


def local_time(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}"


def exact_time(time: str | None) -> str:
    """With its seconds, for what can happen several times a minute."""
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M:%S}" if time else ""


def duration_cell(milliseconds: float | None) -> str:
    """A dash for what took no time or was not measured."""
    return duration_text(milliseconds) if milliseconds else "-"
