"""Past runs of test files, for reading."""

from collections.abc import Iterator, Sequence

from sendoff.cli.cells import exact_time
from sendoff.cli.display import Line, Styled, remark, say, show_table, write
from sendoff.cli.exchanges import mark
from sendoff.cli.flow_matrix import show_matrix
from sendoff.cli.places import show_judged
from sendoff.model.flows.history import StepAccount, Track
from sendoff.model.flows.passes import PassStatus
from sendoff.model.flows.timeline import Span
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.wording import counted, cut_after, duration_text
from sendoff.operations.areas.flow_history import FileRuns, Flakiness
from sendoff.operations.areas.flow_scaling import ScaleResult
from sendoff.operations.areas.flow_timelines import RunTimeline
from sendoff.reports.report import with_parts
from sendoff.reports.steps import row_text, short_path
from sendoff.reports.timeline_page import labeller

_BAR_WIDTH = 40
_LONGEST_TEXT = 200


def show_file_runs(page: FileRuns) -> None:
    if not page.items:
        say("It has not been run yet.")
        return
    rows = (
        (
            (run.run_id, "dim"),
            exact_time(run.started_at),
            run.environment or "",
            _status(run.status),
            duration_text(run.duration_ms),
            with_parts(sum(run.rows.values()), run.rows) if run.rows else "",
            _failure(run.failed_step, run.error, run.row if run.rows else None),
        )
        for run in page.items
    )
    show_table(("Id", "When", "Environment", "Status", "Time", "Rows", "Failure"), rows)
    _show_steps(page.steps or ())
    for value in page.output or ():
        say((f"output {value.name} = {_brief(value.value)}", "dim"))


def show_scale_result(result: ScaleResult) -> None:
    if result.matrix:
        show_matrix(result.matrix)
        return
    rows = (
        (
            f"{it.iteration:,}",
            short_path(it.path),
            _status(it.status),
            duration_text(it.duration_ms),
            row_text(it.row),
            _failure(it.failed_step, it.error),
        )
        for it in result.items
    )
    show_table(("Row", "File", "Status", "Time", "Data", "Failure"), rows)
    _show_steps(result.steps or ())
    if result.next_cursor:
        remark((f"There are {result.total:,}. --offset {result.next_cursor} shows the next.", "dim"))


def show_timeline(timeline: RunTimeline) -> None:
    label = labeller(timeline)
    rows = (
        (
            mark(span.outcome),
            (label(span), "bold" if span.is_critical else ""),
            duration_text(span.start_ms),
            duration_text(span.duration_ms),
            span.waited_for or "",
            _bar(span, timeline.total_ms),
        )
        for span in timeline.steps
    )
    show_table(("", "Step", "Start", "Time", "After", ""), rows)
    say(("\nCritical path  ", "dim"), " → ".join(timeline.critical_path))
    waiting = f", of which {duration_text(timeline.waiting_ms)} waiting"
    say(("Time           ", "dim"), duration_text(timeline.total_ms), waiting)
    if timeline.html:
        say(("Wrote          ", "dim"), timeline.html)


def show_track(track: Track) -> None:
    if not track.runs:
        say(f"{track.title} has no such run on record.")
        return
    rows = (
        (
            (run.run_id, "dim"),
            exact_time(run.started_at),
            run.environment or "",
            _status(run.outcome),
            str(run.status or ""),
            duration_text(run.duration_ms),
            _brief(run.message or (counted(run.attempts, "attempt") if run.attempts > 1 else "")),
        )
        for run in track.runs
    )
    show_table(("Id", "When", "Environment", "Outcome", "Status", "Time", ""), rows)
    figures = f"{track.passed:,} passed, {track.failed:,} failed, {counted(track.flips, 'flip')}"
    say(f"\n{track.title}: {figures}", (". It is flaky." if track.is_flaky else "", "yellow"))


def show_flaky(found: Flakiness) -> None:
    for test in found.items:
        marks = (mark("passed" if has_passed else "failed") for has_passed in test.recent)
        say((test.title, "bold"), f", row {test.row:,}" if test.row else "", "  ", *marks)
        say((f"  {test.why}", "dim"))
    show_judged(found, f"{counted(found.total or 0, 'flaky test')}.")


def _show_steps(steps: Sequence[StepAccount]) -> None:
    write((line for step in steps for line in _step_lines(step)), is_result=True)


def _step_lines(step: StepAccount) -> Iterator[Line]:
    attempts = f"  {counted(step.attempts, 'attempt')}" if step.attempts > 1 else ""
    yield [
        "\n",
        mark(step.outcome),
        (f" {step.name}", "bold"),
        (f"  {duration_text(step.duration_ms)}{attempts}", "dim"),
    ]
    if step.input:
        yield [("    > ", "dim"), f"{step.input.method} {step.input.url} {_brief(step.input.body)}".rstrip()]
    if step.output:
        yield [("    < ", "dim"), f"{step.output.status} {_brief(step.output.body)}".rstrip()]
    if step.reason and step.outcome not in (*BAD_OUTCOMES, "unchecked"):
        yield [(f"    {step.reason}", "dim")]
    if step.error:
        yield [(f"    {step.error.message}", "red")]
    for check in step.failed_checks:
        yield [(f"    {check.message or check.name}", "red")]
    for value in step.variables:
        yield [(f"    {value.name} = {_brief(value.value)}", "cyan" if value.name in step.sets else "dim")]


def _bar(span: Span, total_ms: float) -> Styled:
    start, end = (round(time / (total_ms or 1) * _BAR_WIDTH) for time in (span.start_ms, span.end_ms))
    return " " * start + ("█" if span.is_critical else "░") * max(end - start, 1), "cyan"


def _status(status: PassStatus) -> Styled:
    return status, mark(status)[1]


def _failure(step: str | None, error: str | None, row: int | None = None) -> str:
    parts = (f"row {row:,}" if row else "", step, _brief(error or ""))
    return ": ".join(filter(None, parts)) if error else ""


def _brief(text: str) -> str:
    line = " ".join(text[: 10 * _LONGEST_TEXT].split())
    return cut_after(line, _LONGEST_TEXT)
