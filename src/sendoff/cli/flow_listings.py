"""Test files for reading: what a run would take, and what is wrong with them."""

from collections.abc import Callable, Iterator

from sendoff.cli.cells import styled_verdict
from sendoff.cli.display import Line, say, write
from sendoff.flows.linting import Finding
from sendoff.model.wording import counted
from sendoff.operations.areas.flow_terminal import PlannedFile, PlannedRun, QuotedLint
from sendoff.reports.steps import short_path

_LONGEST_SOURCE = 160


def show_plan(plan: PlannedRun) -> None:
    write((line for file in plan.files for line in _planned(file)), is_result=True)
    say(f"\n{counted(plan.steps, 'step')} in {counted(len(plan.files), 'file')}")


def _planned(file: PlannedFile) -> Iterator[Line]:
    notes = (
        file.name,
        file.phase if file.phase != "test" else "",
        counted(file.rows, "row") if file.rows else "",
    )
    yield [(short_path(file.path), "bold"), (f"  {', '.join(filter(None, notes))}", "dim")]
    if file.problem:
        yield [(f"  {file.problem.message}", "red")]
    for step in file.steps:
        tags = f"  [{', '.join(step.tags)}]" if step.tags else ""
        yield [f"  {step.name}", (f"  {step.id}" if step.id != step.name else "", "dim"), (tags, "cyan")]


def show_lint(report: QuotedLint, as_typed: Callable[[str], str]) -> None:
    quoted = zip(report.problems, report.sources, strict=True)
    write((line for it, source in quoted for line in _finding(it, source, as_typed(it.path))), is_result=True)
    counts = f"{counted(report.errors, 'error')} and {counted(report.warnings, 'warning')}"
    say(styled_verdict(report.verdict), f"  {counts} in {counted(report.files, 'file')}")


def _finding(finding: Finding, source: str | None, path: str) -> Iterator[Line]:
    style = "bold red" if finding.level == "error" else "bold yellow"
    number = str(finding.line or "")
    margin = " " * len(number)
    yield [(f"{finding.level}[{finding.rule}]", style), (f": {finding.message}", "bold")]
    yield [(f"{margin}--> ", "blue"), f"{path}:{number}" if number else path]
    if source and source.strip():
        text = source.expandtabs().rstrip()[:_LONGEST_SOURCE]
        carets = ("^" * len(text.lstrip())).rjust(len(text))
        yield [(f"{margin} |", "blue")]
        yield [(f"{number} | ", "blue"), text]
        yield [(f"{margin} | ", "blue"), (carets, style)]
    if finding.hint:
        yield [(f"{margin} = ", "blue"), finding.hint]
    yield []
