"""A run in the terminal: each result as it arrives on stderr, and the summary on stdout."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sendoff.cli import display
from sendoff.cli.display import Line, Styled
from sendoff.cli.exchanges import LOG_STYLES, mark, status_style
from sendoff.model.events import RequestFinished, RunEvent, RunStarted
from sendoff.model.results import CheckResult, Exchange, Header, Outcome, RequestResult, Verdict
from sendoff.model.wording import counted, duration_text, size_text
from sendoff.reports.report import RunReport, summary_of, title_of

_MOST_FAILURES = 50
_LONGEST_BODY = 2048
_INDENT = "      "
_VERDICT_COLOURS = {
    Verdict.CLEAN: "green",
    Verdict.FINDINGS: "red",
    Verdict.UNVERIFIABLE: "yellow",
    Verdict.ERROR: "red",
}


@dataclass(frozen=True)
class ConsoleReporter:
    switches: frozenset[str] = frozenset()
    """Newman's `--reporter-cli-…` flags, such as `no-summary`."""

    colour: str = "auto"
    is_ascii: bool = False
    is_verbose: bool = False

    def show_warnings(self, warnings: Iterable[str]) -> None:
        display.show_warnings(warnings, is_styled=self._is_styled)

    def show_report(self, report: RunReport, *, is_iterated: bool) -> None:
        if "no-failures" not in self.switches:
            self.write(_failures(report, is_iterated), is_result=True)
        if "no-summary" not in self.switches:
            self.write(_summary(report), is_result=True)

    def write(self, lines: Iterable[Line], *, is_result: bool) -> None:
        display.write(lines, is_result=is_result, is_styled=self._is_styled)

    def lines_of(self, result: RequestResult, exchange: Exchange | None) -> Iterator[Line]:
        time = f"{datetime.now().astimezone():%H:%M:%S} " if "show-timestamps" in self.switches else ""
        yield [f"  {time}", self._mark(result.outcome), f" {title_of(result)}  ", *_ending(result)]
        if self.is_verbose and exchange:
            yield from _wire(exchange)

        for side in result.side_requests:
            answer = (
                (side.error.message, "red") if side.error else (str(side.status), status_style(side.status))
            )
            yield [(f"{_INDENT}also {side.method} {side.url} ", "dim"), answer]
        for log in () if "no-console" in self.switches else result.script_logs:
            yield from _indented(log.text, f"{_INDENT}| ", LOG_STYLES.get(log.level, "dim"))
        for problem in result.script_errors:
            yield [_INDENT, self._mark("error"), f" {problem.message}"]
            yield from _indented(problem.hint, f"{_INDENT}  ", "dim")
        for check in filter(self._is_shown, result.checks):
            yield [_INDENT, self._mark(check.status), f" {check.name}"]
            yield from _indented(check.message or "", f"{_INDENT}  ", "dim")

    @property
    def _is_styled(self) -> bool | None:
        return None if self.colour == "auto" else self.colour == "on"

    def _mark(self, status: str) -> Styled:
        return mark(status, is_ascii=self.is_ascii)

    def _is_shown(self, check: CheckResult) -> bool:
        if "no-assertions" in self.switches:
            return False
        return not check.passed or (self.is_verbose and "no-success-assertions" not in self.switches)


class Progress:
    """Listens to a run."""

    def __init__(self, console: ConsoleReporter) -> None:
        self.iterations = 1
        self._console = console
        self._iteration = 0

    def __call__(self, event: RunEvent) -> None:
        self._console.write(self._lines(event), is_result=False)

    def _lines(self, event: RunEvent) -> Iterator[Line]:
        match event:
            case RunStarted(run, planned, iterations):
                self.iterations = iterations
                environment = f" in {run.environment}" if run.environment else ""
                if "no-banner" not in self._console.switches:
                    yield [(run.name, "bold"), environment, (f", {counted(planned, 'request')}", "dim")]
            case RequestFinished(result, exchange):
                if self.iterations > 1 and result.iteration != self._iteration:
                    self._iteration = result.iteration
                    yield [(f"Iteration {result.iteration} of {self.iterations}", "bold")]
                yield from self._console.lines_of(result, exchange)


def _indented(text: str, indent: str, style: str = "none") -> Iterator[Line]:
    for line in text.splitlines():
        yield [(f"{indent}{line}", style)]


def _ending(result: RequestResult) -> Line:
    if result.error:
        return [(result.error.message, "red")]
    if result.status is None:
        return [("skipped" if result.outcome is Outcome.SKIPPED else "not sent", "dim")]
    return [
        (f"{result.method} ", "dim"),
        (str(result.status), status_style(result.status)),
        (f"  {duration_text(result.duration_ms)}  {counted(len(result.checks), 'check')}", "dim"),
    ]


def _wire(exchange: Exchange) -> Iterator[Line]:
    request, timing = exchange.request, exchange.timing
    yield from _message(">", f"{request.method} {request.url}", request.headers, request.body)
    if exchange.status:
        status = f"{exchange.status} {exchange.status_text}, {size_text(exchange.body_bytes)}"
        yield from _message("<", status, exchange.headers, exchange.body)
        phases = (f"{name.removesuffix('_ms')} {duration_text(time)}" for name, time in timing if time)
        yield [(_INDENT + ", ".join(phases), "dim")]


def _message(direction: str, first_line: str, headers: Sequence[Header], body: str) -> Iterator[Line]:
    shown = body if len(body) <= _LONGEST_BODY else f"{body[:_LONGEST_BODY]} [cut]"
    for text in (first_line, *(f"{header.name}: {header.value}" for header in headers), shown):
        yield from _indented(text, f"{_INDENT}{direction} ", "dim")


def _failures(report: RunReport, is_iterated: bool) -> Iterator[Line]:
    for number, failure in enumerate(report.failures[:_MOST_FAILURES], start=1):
        iteration = f", iteration {failure.iteration}" if is_iterated else ""
        yield [(f"\n{number}. {title_of(failure)}", "bold"), iteration]
        for message in failure.messages:
            yield from _indented(message, "   ")
    if more := len(report.failures[_MOST_FAILURES:]):
        yield [f"\nAnd {more:,} more. --json lists them all."]


def _summary(report: RunReport) -> Iterator[Line]:
    yield []
    for label, text in (summary_of(report.totals) | {"Time": duration_text(report.duration_ms)}).items():
        yield [(f"{label:<10}", "dim"), text]
    for file in report.files or ():
        yield [("Wrote     ", "dim"), file]
    verdict = (report.verdict, f"bold {_VERDICT_COLOURS[report.verdict]}")
    yield [("Verdict   ", "dim"), verdict, f"  {report.reason}" if report.reason else ""]
