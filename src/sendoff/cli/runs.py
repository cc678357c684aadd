"""A run in the terminal: each result as it arrives on stderr, and the summary on stdout."""

from sendoff.cli.display import Styled, remark, say
from sendoff.cli.exchanges import show_check, status_style
from sendoff.model.events import RequestFinished, RunEvent, RunFinished, RunStarted
from sendoff.model.results import Outcome, RequestResult, Run, Verdict
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.wording import counted, duration_text
from sendoff.operations.areas.running import RunReport

_MOST_FAILURES = 50
_MARKS = {
    Outcome.PASSED: ("✓", "green"),
    Outcome.FAILED: ("✗", "red"),
    Outcome.ERROR: ("!", "red"),
    Outcome.UNVERIFIED: ("?", "yellow"),
    Outcome.UNCHECKED: ("·", "dim"),
    Outcome.SKIPPED: ("-", "dim"),
}
_VERDICT_COLOURS = {
    Verdict.CLEAN: "green",
    Verdict.FINDINGS: "red",
    Verdict.UNVERIFIABLE: "yellow",
    Verdict.ERROR: "red",
}


class Progress:
    """Listens to a run. `run` is how it ended, which matters when it is interrupted."""

    def __init__(self, *, quiet: bool) -> None:
        self.run: Run | None = None
        self.results: list[RequestResult] = []
        self._quiet = quiet
        self._iterations = 1
        self._iteration = 0

    def __call__(self, event: RunEvent) -> None:
        if isinstance(event, RequestFinished):
            self.results.append(event.result)

        match event:
            case RunFinished(run):
                self.run = run
            case RunStarted(run, planned, self._iterations) if not self._quiet:
                environment = f" in {run.environment}" if run.environment else ""
                remark((run.name, "bold"), environment, (f", {counted(planned, 'request')}", "dim"))
            case RequestFinished(result) if not self._quiet:
                if self._iterations > 1 and result.iteration != self._iteration:
                    self._iteration = result.iteration
                    remark((f"Iteration {result.iteration} of {self._iterations}", "bold"))
                _show_result(result)


def _title(folder: str, name: str) -> str:
    return PATH_SEPARATOR.join(filter(None, (folder, name)))


def _show_result(result: RequestResult) -> None:
    parts: list[Styled] = ["  ", _MARKS[result.outcome], f" {_title(result.folder, result.name)}  "]
    if result.error:
        parts.append((result.error.message, "red"))
    else:
        parts += [
            (f"{result.method} ", "dim"),
            (str(result.status), status_style(result.status)),
            (f"  {duration_text(result.duration_ms)}  {counted(len(result.checks), 'check')}", "dim"),
        ]
    remark(*parts)
    for check in result.checks:
        if not check.passed:
            show_check(check, indent="      ")


def show_report(report: RunReport) -> None:
    is_iterated = any(result.iteration > 1 for result in report.results)
    for number, failure in enumerate(report.failures[:_MOST_FAILURES], start=1):
        iteration = f", iteration {failure.iteration}" if is_iterated else ""
        say((f"\n{number}. {_title(failure.folder, failure.name)}", "bold"), iteration)
        for message in failure.messages:
            say(f"   {message}")
    if more := len(report.failures[_MOST_FAILURES:]):
        say(f"\n… and {more:,} more. --json lists them all.")
    _show_summary(report)


def _show_summary(run: Run) -> None:
    totals = run.totals
    requests = _breakdown(
        totals.requests,
        {
            "without a response": totals.requests_failed,
            "unverified": totals.unverified,
            "unchecked": totals.unchecked,
        },
    )
    say(("\nRequests  ", "dim"), requests)
    say(("Checks    ", "dim"), _breakdown(totals.checks, {"failed": totals.checks_failed}))
    say(("Time      ", "dim"), duration_text(run.duration_ms))
    verdict = (run.verdict, f"bold {_VERDICT_COLOURS[run.verdict]}")
    say(("Verdict   ", "dim"), verdict, f"  {run.reason}" if run.reason else "")


def _breakdown(total: int, parts: dict[str, int]) -> str:
    details = ", ".join(f"{count:,} {label}" for label, count in parts.items() if count)
    return f"{total:,} ({details})" if details else f"{total:,}"
