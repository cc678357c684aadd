"""Load tests as the terminal shows them."""

import sys
from collections.abc import Iterator, Sequence

from sendoff.cli.cells import local_time, styled_verdict
from sendoff.cli.display import Styled, remark, say, show_table
from sendoff.model.events import LoadMeasured, RunEvent
from sendoff.model.load.results import Latency, LoadResult, PastLoadTest, rate_text, share_text
from sendoff.model.wording import counted, duration_text

_TIMES = ("p50", "p90", "p95", "p99", "max")
_LINES_IN_A_LOG = 20


class Progress:
    """A line a second at a terminal, and far fewer in a log."""

    def __init__(self, *, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._next_at = 0.0

    def __call__(self, event: RunEvent) -> None:
        if not (self._is_shown and isinstance(event, LoadMeasured) and event.result.state == "running"):
            return
        result, shape = event.result, event.result.shape
        if not result.series:
            workers = counted(result.generator.workers, "worker")
            remark((result.target, "bold"), (f"  {shape.summary}, on {workers}", "dim"))
        elif (now := result.series[-1]).at >= self._next_at:
            self._next_at = 0 if sys.stderr.isatty() else now.at + shape.seconds / _LINES_IN_A_LOG
            phase = "  warming up" if round(now.at) <= shape.warm_up else ""
            remark((f"{now.at:5.0f}/{shape.seconds:g} s  ", "dim"), now.summary, (phase, "dim"))

    def show_stopping(self) -> None:
        if self._is_shown:
            remark(("Stopping. The requests in flight get two seconds.", "dim"))


def show_result(result: LoadResult) -> None:
    say()
    say(
        (f"{counted(result.requests, 'request')} in {result.seconds:.3g} s", "bold"),
        f", {rate_text(result.rps)}, ",
        (f"{result.failed:,} failed ({share_text(result.error_percent)})", "red" if result.failed else ""),
    )
    for note in result.remarks():
        say((note, "dim"))
    if result.steps:
        say()
        show_table(("Step", "Count", "Failed", *_TIMES), _step_rows(result))
    if result.errors:
        say()
        rows = ((f"{it.count:,}", (it.kind, "red"), it.step, it.example) for it in result.errors)
        show_table(("Count", "Error", "Step", "Example"), rows)

    say()
    for threshold in result.thresholds:
        mark = ("✓ ", "green") if threshold.passed else ("✗ ", "red")
        say(mark, threshold.rule, (f"  {threshold.found}", "dim"))
    say(
        styled_verdict(result.verdict),
        f"  {result.reason}" if result.reason else "",
        (f"  {result.run_id}", "dim"),
    )


def show_history(tests: Sequence[PastLoadTest]) -> None:
    if not tests:
        say("There are no such load tests yet. Run one with `sendoff load TARGET`.")
        return
    rows = (
        (
            test.run_id,
            local_time(test.started_at),
            test.target,
            test.load,
            rate_text(test.rps),
            share_text(test.error_percent),
            *_times(test.latency, ("p50", "p95", "p99")),
            test.change.summary if test.change else "",
            styled_verdict(test.verdict) if test.state == "finished" else test.state,
        )
        for test in tests
    )
    show_table(("Id", "Time", "Target", "Load", "Rate", "Errors", "p50", "p95", "p99", "Change", ""), rows)


def _step_rows(result: LoadResult) -> Iterator[Sequence[Styled]]:
    def row(name: Styled, count: int, failed: int, latency: Latency | None) -> Sequence[Styled]:
        return name, f"{count:,}", (f"{failed:,}", "red" if failed else ""), *_times(latency, _TIMES)

    yield from (row(step.name, step.requests, step.failed, step.latency) for step in result.steps)
    if len(result.steps) > 1:
        yield row(("All requests", "bold"), result.requests, result.failed, result.latency)
    if result.has_iterations_of_note:
        whole = result.iteration
        yield row(("Whole iterations", "bold"), whole.runs, whole.failed, whole.latency)


def _times(latency: Latency | None, names: Sequence[str]) -> list[str]:
    return [duration_text(getattr(latency, name)) if latency else "—" for name in names]
