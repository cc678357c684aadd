"""Running, listing and linting test files for a person, whose files may lie anywhere."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sendoff.engine.running import wait_for_run
from sendoff.flows.matrix import run_matrix
from sendoff.flows.planning import Job
from sendoff.flows.report import FlowReport
from sendoff.flows.sources import stamps_of, wait_for_change
from sendoff.flows.starting import Launch, prepare
from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.flows.matrix import Matrix
from sendoff.model.flows.passes import Phase
from sendoff.model.settings import HttpSettings
from sendoff.operations.areas.flow_linting import LintReport, LintTests, lint_paths
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.operations.flow_arguments import FlowChoices
from sendoff.operations.run_arguments import TerminalConduct
from sendoff.operations.sources import Sources
from sendoff.operations.terminal_conduct import http_settings, report_files, with_files
from sendoff.reports.reporters import stored_report
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.naming import distinct_stems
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
async def run_tests_for_person(context: Context, arguments: TestsOfPerson) -> FlowReport:
    """As `run_tests`. It writes reports, also of a run that was stopped."""
    runner = await prepare(context.session, context.caller, arguments.launch_in(context))
    run = await wait_for_run(runner, context.caller, context.listener)
    files = report_files(arguments, lambda: stored_report(context.session, run))
    return with_files(FlowReport.of_runner(run, runner), files)


class MatrixOfPerson(TestsOfPerson):
    environments: tuple[str, ...]


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"environments": ["Local", ""]})
async def compare_tests_across(context: Context, arguments: MatrixOfPerson) -> Matrix:
    """As `flow_env_matrix`, for any choice of tests. Each environment gets reports of its own."""
    session, launch = context.session, arguments.launch_in(context)
    matrix = await run_matrix(session, context.caller, launch, arguments.environments, context.listener)
    runs = session.workspace.runs.of_group(matrix.id)
    stems = distinct_stems(run.environment or "none" for run in runs)
    files = [
        (path.with_stem(f"{path.stem}-{stem}"), write)
        for run, stem in zip(runs, stems, strict=True)
        for path, write in report_files(arguments, partial(stored_report, session, run))
    ]
    return with_files(matrix, files)


class WatchTests(Arguments):
    tests: TestsOfPerson
    known: dict[str, str] | None = None
    """What the call before gave. Without it, nothing is waited for."""


class Stamped(Model):
    stamps: dict[str, str]
    changed: list[str]


@operation(Effect.READS | PERSON_UNMASKED, example={"tests": {}})
async def watch_tests(context: Context, arguments: WatchTests) -> Stamped:
    """Returns once a file that these tests depend on has changed."""
    launch, known = arguments.tests.launch_in(context), arguments.known
    if known is None:
        return Stamped(stamps=dict(stamps_of(context.session, launch)), changed=[])
    stamps = await wait_for_change(context.session, launch, known)
    changed = [name for name in {**known, **stamps} if known.get(name) != stamps.get(name)]
    return Stamped(stamps=dict(stamps), changed=list(map(context.session.redactor.text, changed)))


class PlannedStep(Model):
    id: str
    name: str
    tags: list[str]


class PlannedFile(Model):
    path: str
    name: str
    phase: Phase
    rows: int | None
    inputs: list[str]
    """Those that it declares, and that have no default."""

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
    exposure = None if job.problem else program.file.flow.expose
    return PlannedFile(
        path=program.file.location,
        name=program.file.name,
        phase=phase,
        rows=len(job.numbers) if job.rows else None,
        inputs=[given.name for given in exposure.inputs if given.default is None] if exposure else [],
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
