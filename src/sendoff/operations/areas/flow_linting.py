"""Finding what is wrong with test files before they run."""

from collections.abc import Sequence

from pydantic import Field

from sendoff.flows.linting import Finding, Linter
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, UsageError
from sendoff.model.results import Verdict
from sendoff.operations.arguments import AnyText, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.flow_reading import FlowFile, read_flow_file


class LintTests(Sized):
    paths: Names = Field(default=(), description="Files, folders, patterns or suites. By default all.")
    text: AnyText = Field(
        default="", description="A file's YAML, to check before it is written. paths may say where it goes."
    )
    strict: bool = Field(default=False, description="Count warnings as findings too.")


class LintReport(Model):
    verdict: Verdict
    files: int
    errors: int
    warnings: int
    problems: list[Finding]

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


@operation(
    Effect.READS,
    usage=Usage(
        title="Lint test files",
        when="you wrote or changed a test file, or a run says that one is broken.",
        when_not="to see whether the tests pass; use run_tests.",
        keywords="validate check yaml flow typo mistakes syntax cycle unreachable undefined variable static",
        declares_output=True,
    ),
    example={"paths": ["order-round-trip.yaml"]},
)
async def lint_tests(context: Context, arguments: LintTests) -> LintReport:
    """Finds unknown keys, step types and checks, missing dependencies, cycles, steps that can never run and
    variables that are used before they are set, each with its line. Nothing is sent.
    """
    tests = context.workspace.tests
    if not arguments.text:
        return lint_paths(context, tests, arguments)
    location = tests.location_for(arguments.paths[0] if arguments.paths else "draft.yaml")
    file = read_flow_file(arguments.text.encode(), location, context.session.limits)
    return _report(Linter(context.session, tests), [file], arguments)


def lint_paths(context: Context, tests: FlowFiles, arguments: LintTests) -> LintReport:
    named = [location for path in arguments.paths for location in tests.expand(path, with_suites=True)]
    locations = dict.fromkeys(named if arguments.paths else tests.locations())
    if not locations:
        raise UsageError("empty_run", "There is no test file to lint.", "Write one under tests/.")
    return _report(Linter(context.session, tests), [tests.read(it) for it in locations], arguments)


def _report(linter: Linter, files: Sequence[FlowFile], arguments: LintTests) -> LintReport:
    problems = [finding for file in files for finding in linter.findings(file)]
    errors = sum(finding.level == "error" for finding in problems)
    return LintReport(
        verdict=Verdict.FINDINGS if errors or (arguments.strict and problems) else Verdict.CLEAN,
        files=len(files),
        errors=errors,
        warnings=len(problems) - errors,
        problems=problems,
    )
