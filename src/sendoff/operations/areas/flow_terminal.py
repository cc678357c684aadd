"""Running, listing and linting test files for a person, whose files may lie anywhere."""

from dataclasses import replace
from pathlib import Path

from sendoff.engine.running import wait_for_run
from sendoff.flows.planning import Job
from sendoff.flows.report import FlowReport
from sendoff.flows.starting import Launch, prepare
from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.flows.passes import Phase
from sendoff.model.settings import HttpSettings
from sendoff.operations.areas.flow_linting import LintReport, LintTests, lint_paths
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.flow_arguments import FlowChoices
from sendoff.operations.run_arguments import TerminalConduct
from sendoff.operations.sources import Sources
from sendoff.operations.terminal_conduct import http_settings, report_files, with_files
from sendoff.reports.reporters import stored_report
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.store import Store


class FromFolder(Arguments):
    folder: Path | None = None
    """Where the paths start, for files that are not under the workspace's `tests/`."""

    def files(self, context: Context) -> FlowFiles:
        if self.folder is None:
            return context.workspace.tests
        limits = context.session.limits
        return FlowFiles(Store(self.folder, limits), limits, folder="")


class TestsOfPerson(FlowChoices, TerminalConduct, FromFolder):
    data_file: Path | None = None
    """It takes the place of `data`, which is only its name for the record."""

    def launch_in(self, context: Context) -> Launch:
        launch = self.launch()
        options = replace(
            launch.options,
            settings=http_settings(Sources(context, HttpSettings(), ""), self),
            trust_scripts=self.trust_scripts,
            script_timeout_ms=self.script_timeout_ms,
        )
        files = self.files(context) if self.folder else None
        return replace(
            launch, options=options, timeout_ms=self.timeout_ms, files=files, chosen_data=self.data_file
        )


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"paths": ["order-round-trip.yaml"]})
async def run_tests_from_terminal(context: Context, arguments: TestsOfPerson) -> FlowReport:
    """As `run_tests`. It writes reports, also of a run that was stopped."""
    runner = await prepare(context.session, context.caller, arguments.launch_in(context))
    run = await wait_for_run(runner, context.caller, context.listener)
    files = report_files(arguments, lambda: stored_report(context.session, run))
    return with_files(FlowReport.of_runner(run, runner), files)


class PlannedStep(Model):
    id: str
    name: str
    tags: list[str]


class PlannedFile(Model):
    path: str
    name: str
    phase: Phase
    rows: int | None
    steps: list[PlannedStep]
    problem: Problem | None


class PlannedRun(Model):
    name: str
    steps: int
    """Over all files and rows."""

    files: list[PlannedFile]


@operation(Effect.READS | Effect.PERSON_ONLY, example={"tags": []})
async def plan_tests(context: Context, arguments: TestsOfPerson) -> PlannedRun:
    """Says which files, steps and rows a run would take. Nothing is sent."""
    runner = await prepare(context.session, context.caller, arguments.launch_in(context))
    files = []
    for stage in runner.plan.stages:
        files += [_planned(job, "setup") for job in stage.setup]
        files += [_planned(job, "test") for job in stage.jobs]
        files += [_planned(job, "teardown") for job in stage.teardown]
    return PlannedRun(name=runner.name, steps=runner.planned, files=files)


def _planned(job: Job, phase: Phase) -> PlannedFile:
    program = job.program
    choices = job.keys_by_row.values() or [job.keys]
    steps = [
        PlannedStep(id=key, name=program.steps[key].request.name, tags=list(node.step.tags))
        for key, node in program.graph.nodes.items()
        if not job.problem and any(keys is None or key in keys for keys in choices)
    ]
    return PlannedFile(
        path=program.file.location,
        name=program.file.name,
        phase=phase,
        rows=len(job.numbers) if job.rows else None,
        steps=steps,
        problem=job.problem,
    )


class LintFromTerminal(LintTests, FromFolder):
    pass


class QuotedLint(LintReport):
    sources: list[str | None]
    """For each problem, the text of its line."""


@operation(Effect.READS | Effect.PERSON_ONLY, example={"paths": ["order-round-trip.yaml"]})
async def lint_from_terminal(context: Context, arguments: LintFromTerminal) -> QuotedLint:
    """As `lint_tests`, with the lines that are at fault."""
    files = arguments.files(context)
    report = lint_paths(context, files, arguments)
    paths = {finding.path for finding in report.problems}
    lines = {path: dict(enumerate(files.read(path).content.splitlines(), start=1)) for path in paths}
    quoted = (lines[finding.path].get(finding.line or 0) for finding in report.problems)
    sources = [None if line is None else line.decode("utf-8-sig", errors="replace") for line in quoted]
    return QuotedLint(**dict(report), sources=sources)
