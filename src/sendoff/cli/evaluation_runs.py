"""An evaluation's run in the terminal, from its flags to its exit code."""

from collections.abc import Mapping
from typing import Any

import click

from sendoff.cli.cells import styled_verdict
from sendoff.cli.display import remark, say
from sendoff.cli.evaluations import show_comparison, show_scores, show_variants
from sendoff.cli.exchanges import mark
from sendoff.cli.running import Presentation, run_to_the_end
from sendoff.cli.runs import MOST_FAILURES
from sendoff.cli.terminal import Terminal, locate_file
from sendoff.model.caller import NetworkPolicy
from sendoff.model.events import RequestFinished, RunEvent, RunStarted
from sendoff.model.scores import score_text
from sendoff.model.wording import counted, duration_text
from sendoff.operations.areas.evaluation_running import (
    EvaluationReport,
    RunEvaluationFromTerminal,
    run_evaluation_from_terminal,
)
from sendoff.operations.arguments import parse_arguments
from sendoff.reports.report import title_of


def with_files_located(given: Mapping[str, Any], workspace: str | None) -> dict[str, Any]:
    """A run or a baseline that is named by a file may be anywhere that the person says."""
    files = {
        f"{key}_file": str(locate_file(given[key], workspace))
        for key in ("run", "baseline")
        if (given.get(key) or "").lower().endswith(".json")
    }
    return {**given, **files}


def run_in_terminal(
    *,
    workspace: str | None,
    as_json: bool,
    network: NetworkPolicy,
    junit: str | None,
    html: str | None,
    **given: Any,
) -> None:
    reports = {name: path for name, path in (("junit", junit), ("html", html)) if path}
    wanted = with_files_located(given, workspace) | {"reports": reports}
    arguments = parse_arguments(RunEvaluationFromTerminal, wanted)
    terminal = Terminal.on(workspace, network)
    report = run_to_the_end(
        terminal, run_evaluation_from_terminal, arguments, Presentation(as_json=as_json), _Progress()
    )
    click.get_current_context().exit(report.exit_code)


class _Progress:
    def __init__(self) -> None:
        self._done = self._planned = 0

    def __call__(self, event: RunEvent) -> None:
        if isinstance(event, RunStarted):
            self._planned = event.planned
            remark((event.run.name, "bold"), (f"  {counted(event.planned, 'answer')} to score", "dim"))
        elif isinstance(event, RequestFinished) and (case := event.result.case):
            self._done += 1
            count = f"{self._done:>{len(str(self._planned))}}/{self._planned} "
            score = f"  {score_text(case.score, case.basis)}"
            remark((count, "dim"), mark(event.result.outcome), f" {title_of(event.result)}", (score, "dim"))

    def show_stopping(self) -> None:
        """It stops at once, so there is nothing to say."""

    def show_end(self, report: EvaluationReport) -> None:
        for failure in report.failures[:MOST_FAILURES]:
            say("\n", (title_of(failure), "bold"), (f"  {failure.history_id}", "dim"))
            for message in failure.messages:
                say((f"  {message}", "red"))
        if (unlisted := report.failed + report.errors - MOST_FAILURES) > 0:
            say((f"\n{unlisted:,} more are in `sendoff eval matrix --filter failing`.", "dim"))

        show_scores(report.scores)
        if report.comparison:
            show_comparison(report.comparison, has_verdict=False)
        else:
            show_variants(report.variants)
        for file in report.files or ():
            say((f"Wrote {file}", "dim"))
        tally = f" {report.passed:,} of {report.planned:,} passed in {duration_text(report.duration_ms)}."
        reason = f" {report.reason}" if report.reason else ""
        say("\n", styled_verdict(report.verdict), tally, reason, (f"  {report.run_id}", "dim"))
