"""A run of test files, as its caller is told of it."""

from typing import Self

from sendoff.flows.runner import MOST_REMEMBERED, FlowRunner
from sendoff.model.flows.passes import FlowPass
from sendoff.model.results import Outcome
from sendoff.model.runs import Run
from sendoff.reports.report import RunReport


class FlowReport(RunReport):
    """The counts are of steps, and of each repetition. Those inside a sub-flow are not counted again."""

    passed: int
    failed: int
    errors: int
    skipped: int
    passes: list[FlowPass]
    """One for each file, or with data for each row."""

    @classmethod
    def of_runner(cls, run: Run, runner: FlowRunner) -> Self:
        listed = RunReport.of(run, list(runner.results))
        more = f"Only the first {MOST_REMEMBERED} results are here. get_run pages through all of them."
        listed = listed.replace(
            failures=RunReport.of(run, runner.failures).failures,
            hint=listed.hint or (more if runner.has_more_results else None),
        )
        return cls(
            **dict(listed),
            passed=runner.outcomes[Outcome.PASSED],
            failed=runner.outcomes[Outcome.FAILED],
            errors=runner.outcomes[Outcome.ERROR],
            skipped=runner.outcomes[Outcome.SKIPPED],
            passes=list(runner.passes),
        )
