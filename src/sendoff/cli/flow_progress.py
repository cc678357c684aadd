"""A run of test files in the terminal. Each file's steps stay together, however many run at once."""

from collections import Counter
from collections.abc import Iterator
from time import monotonic

from sendoff.cli.display import Line
from sendoff.cli.runs import MOST_FAILURES, ConsoleReporter, failure_lines, summary_lines
from sendoff.flows.report import FlowReport
from sendoff.model.events import PassFinished, RequestFinished, RunEvent, RunStarted, StepStarted
from sendoff.model.flows.passes import FlowPass
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.wording import counted
from sendoff.reports.report import Failure, with_parts
from sendoff.reports.steps import name_in_file, place_of, row_text, short_path, was_retried

_MOST_ROWS_SHOWN = 20
"""With more rows than these, only those that fail are shown."""

STOPPING: Line = [("Stopping. Clean-up steps still run; a second Ctrl+C ends those too.", "yellow")]

_MOST_HELD = 500
_COUNT_EVERY_SECONDS = 2

_Pass = tuple[str, int]


class FlowProgress:
    """Listens to a run."""

    def __init__(self, console: ConsoleReporter) -> None:
        self._console = console
        self._is_stopping = False
        self._start_anew(rows=1)

    def __call__(self, event: RunEvent) -> None:
        if lines := list(self._lines(event)):
            self._console.write(lines, is_result=False)

    def show_stopping(self) -> None:
        if not self._is_stopping:
            self._console.write([STOPPING], is_result=False)
        self._is_stopping = True

    def show_end(self, report: FlowReport) -> None:
        rest = f"`sendoff report {report.run_id} -o report.json` lists them all."
        failures = failure_lines(report.failures, self._failures, rest, self._row_of)
        steps = {"passed": report.passed, "failed": report.failed + report.errors, "retried": self._retried}
        facts = {
            "Run": report.run_id,
            "Files": _counts(self._files),
            "Rows": _counts(self._rows),
            "Steps": with_parts(self._steps, steps),
        }
        self._console.show_ending(failures, summary_lines(report, **facts))

    def _start_anew(self, rows: int) -> None:
        self._most_rows = rows
        self._held: dict[_Pass, list[RequestFinished]] = {}
        """For each pass that is going on, the results that are still to be shown."""

        self._places_with_rows: set[str] = set()
        self._headed: _Pass | None = None
        self._files, self._rows = Counter[str](), Counter[str]()
        self._steps = self._failures = self._retried = 0
        self._counted_at = monotonic()

    @property
    def _is_brief(self) -> bool:
        return self._most_rows > _MOST_ROWS_SHOWN and not self._console.is_verbose

    def _lines(self, event: RunEvent) -> Iterator[Line]:
        match event:
            case RunStarted(run, planned, rows):
                self._start_anew(rows)
                yield from self._console.banner(run, counted(planned, "step"))
            case StepStarted(path=path, iteration=row):
                self._held.setdefault((path, row), [])
            case RequestFinished():
                yield from self._take_in(event)
            case PassFinished(ended):
                yield from self._close(ended)

    def _take_in(self, event: RequestFinished) -> Iterator[Line]:
        result = event.result
        assert result.step
        self._steps += not result.step.within
        self._retried += was_retried(result)
        self._failures += result.outcome in BAD_OUTCOMES

        if result.step.row:
            self._places_with_rows.add(place_of(result))

        key = result.step.path, result.iteration
        held = self._held.setdefault(key, [])
        held.append(event if self._console.is_verbose else RequestFinished(result, None))
        is_alone = len(self._held) == 1 and self._most_rows == 1
        if is_alone or len(held) > _MOST_HELD:
            yield from self._release(key)

    def _close(self, ended: FlowPass) -> Iterator[Line]:
        key = ended.path, ended.iteration
        counts = self._rows if ended.row else self._files
        counts[ended.status] += 1
        is_bad = ended.status in BAD_OUTCOMES
        is_wanted = is_bad and counts["failed"] + counts["error"] <= MOST_FAILURES
        if is_wanted or not (ended.row and self._is_brief):
            yield from self._release(key, ended)
        self._held.pop(key, None)

        if self._is_brief and monotonic() - self._counted_at > _COUNT_EVERY_SECONDS:
            self._counted_at = monotonic()
            yield [(f"Rows so far: {_counts(self._rows) or 0}", "dim")]

    def _release(self, key: _Pass, ended: FlowPass | None = None) -> Iterator[Line]:
        held, self._held[key] = self._held.get(key, []), []
        if held and key != self._headed:
            self._headed = key
            yield _heading(key[0], ended)
        for event in held:
            yield from self._console.lines_of(event.result, event.exchange, name_in_file(event.result))
        for value in ended.output if ended else ():
            yield [(f"  output {value.name} = {value.value}", "dim")]

    def _row_of(self, failure: Failure) -> str:
        return f", row {failure.iteration:,}" if failure.folder in self._places_with_rows else ""


def _heading(path: str, ended: FlowPass | None) -> Line:
    if ended and ended.row:
        return [(f"{short_path(path)}, row {ended.iteration:,}", "bold"), (f"  {row_text(ended.row)}", "dim")]
    return [(short_path(path), "bold")]


def _counts(statuses: Counter[str]) -> str:
    return with_parts(statuses.total(), dict(sorted(statuses.items()))) if statuses else ""
