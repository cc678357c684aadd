"""A run in the terminal: each result as it arrives on stderr, and the summary on stdout."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sendoff.cli import display
from sendoff.cli.cells import styled_verdict
from sendoff.cli.display import Line, Styled
from sendoff.cli.exchanges import LOG_STYLES, mark, status_style
from sendoff.model.events import RequestFinished, RunEvent, RunStarted
from sendoff.model.results import CheckResult, Exchange, Header, Outcome
from sendoff.model.runs import RequestResult, Run
from sendoff.model.wording import counted, duration_text, size_text
from sendoff.reports.report import Failure, RunReport, summary_of, title_of
from sendoff.reports.steps import remarks_on, was_retried

MOST_FAILURES = 50
_LONGEST_BODY = 2048
_INDENT = "      "


@dataclass(frozen=True)
class ConsoleReporter:
    switches: frozenset[str] = frozenset()
    """Newman's `--reporter-cli-…` flags, such as `no-summary`."""

    colour: str = "auto"
    is_ascii: bool = False
    is_verbose: bool = False

    def show_warnings(self, warnings: Iterable[str]) -> None:
        display.show_warnings(warnings, is_styled=self._is_styled)

    def show_ending(self, failures: Iterable[Line], summary: Iterable[Line]) -> None:
        if "no-failures" not in self.switches:
            self.write(failures, is_result=True)
        if "no-summary" not in self.switches:
            self.write(summary, is_result=True)

    def write(self, lines: Iterable[Line], *, is_result: bool) -> None:
        display.write(lines, is_result=is_result, is_styled=self._is_styled)

    def banner(self, run: Run, planned: str) -> Iterator[Line]:
        if "no-banner" not in self.switches:
            environment = f" in {run.environment}" if run.environment else ""
            yield [(run.name, "bold"), environment, (f", {planned}", "dim")]

    def lines_of(self, result: RequestResult, exchange: Exchange | None, title: str) -> Iterator[Line]:
        time = f"{datetime.now().astimezone():%H:%M:%S} " if "show-timestamps" in self.switches else ""
        yield [f"  {time}", self._mark(result.outcome), f" {title}  ", *_ending(result), *_remarks(result)]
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

    def show_stopping(self) -> None:
        """It stops at once, so there is nothing to say."""

    def show_end(self, report: RunReport) -> None:
        rest = "--json lists them all."
        failures = failure_lines(report.failures, len(report.failures), rest, self._place_of)
        self._console.show_ending(failures, summary_lines(report))

    def _place_of(self, failure: Failure) -> str:
        return f", iteration {failure.iteration}" if self.iterations > 1 else ""

    def _lines(self, event: RunEvent) -> Iterator[Line]:
        match event:
            case RunStarted(run, planned, iterations):
                self.iterations = iterations
                yield from self._console.banner(run, counted(planned, "request"))
            case RequestFinished(result, exchange):
                if self.iterations > 1 and result.iteration != self._iteration:
                    self._iteration = result.iteration
                    yield [(f"Iteration {result.iteration} of {self.iterations}", "bold")]
                yield from self._console.lines_of(result, exchange, title_of(result))


def _indented(text: str, indent: str, style: str = "none") -> Iterator[Line]:
    for line in text.splitlines():
        yield [(f"{indent}{line}", style)]


def _ending(result: RequestResult) -> Line:
    if result.error:
        return [(result.error.message, "red")]
    if result.step and result.outcome is Outcome.SKIPPED:
        return [(f"skipped: {result.reason}" if result.reason else "skipped", "dim")]
    if result.step and not result.is_request:
        checks = f"  {counted(len(result.checks), 'check')}" if result.checks else ""
        return [(f"{result.step.type}  {duration_text(result.duration_ms)}{checks}", "dim")]
    if result.status is None:
        return [("skipped" if result.outcome is Outcome.SKIPPED else "not sent", "dim")]
    return [
        (f"{result.method} ", "dim"),
        (str(result.status), status_style(result.status)),
        (f"  {duration_text(result.duration_ms)}  {counted(len(result.checks), 'check')}", "dim"),
    ]


def _remarks(result: RequestResult) -> Line:
    return [(f"  {remark}", "yellow" if was_retried(result) else "dim") for remark in remarks_on(result)]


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


def failure_lines(
    failures: Sequence[Failure], total: int, where_the_rest_is: str, place_of: Callable[[Failure], str]
) -> Iterator[Line]:
    shown = failures[:MOST_FAILURES]
    for number, failure in enumerate(shown, start=1):
        yield [(f"\n{number}. {title_of(failure)}", "bold"), place_of(failure)]
        for message in failure.messages:
            yield from _indented(message, "   ")
    if total > len(shown):
        yield [f"\nAnd {total - len(shown):,} more. {where_the_rest_is}"]


def summary_lines(report: RunReport, **first: str) -> Iterator[Line]:
    yield []
    facts = first | summary_of(report.totals) | {"Time": duration_text(report.duration_ms)}
    for label, text in facts.items():
        if text:
            yield [(f"{label:<10}", "dim"), text]
    for file in report.files or ():
        yield [("Wrote     ", "dim"), file]
    yield [
        ("Verdict   ", "dim"),
        styled_verdict(report.verdict),
        f"  {report.reason}" if report.reason else "",
    ]
