"""Testing an MCP server from its tools' schemas, and keeping what that finds."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from sendoff.mcp_testing.auto import keeping
from sendoff.mcp_testing.auto.drift import read_snapshot, snapshot_location
from sendoff.mcp_testing.auto.findings import KINDS, AutoTestReport, Finding, Note, ToolTested
from sendoff.mcp_testing.auto.probing import Depth
from sendoff.mcp_testing.auto.running import AutoTest, Plan
from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.wording import comma_separated
from sendoff.operations.arguments import AnyText, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.mcp_targets import NamesServer, ReachesServer, locate
from sendoff.reports.saving import save
from sendoff.safety.paths import confine

__all__ = ["KINDS", "AutoTestReport", "Finding", "Note", "ToolTested"]

_RANDOM_CALLS, _RANDOM_CALLS_FOR_RESILIENCY = 3, 10


def _split_at_commas(given: tuple[str, ...]) -> tuple[str, ...]:
    return comma_separated(*given)


ToolNames = Annotated[Names, AfterValidator(_split_at_commas)]


class NamesSnapshot(NamesServer):
    snapshot: AnyText = Field(default="", description="The file to compare with: mcp-snapshots/SERVER.json.")

    def snapshot_name(self, context: Context) -> str:
        return self.snapshot or snapshot_location(self.server_name(context))


class McpAutoTest(Sized, NamesSnapshot, ReachesServer):
    filter_tools: ToolNames = Field(default=(), description="Only these tools. * stands for any text.")
    skip_tools: ToolNames = Field(default=(), description="Not these.")
    enable_resiliency_tests: bool = Field(
        default=False, description="Also send permutations, boundaries and invalid calls."
    )
    include_destructive: bool = Field(
        default=False, description="True once the user has agreed to call tools marked destructive."
    )
    strict: bool = Field(
        default=False, description='Count any refused valid call, and "5" taken for 5, as a finding.'
    )
    seed: int = Field(default=0, ge=0, description="Another one gives other random calls.")
    random_calls: int | None = Field(
        default=None, ge=0, le=10_000, description="For each tool: 3, or 10 with resiliency tests."
    )


class PersonsAutoTest(McpAutoTest):
    trust_scripts: bool = False
    compares: bool = True
    """False when the snapshot is about to be replaced."""


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Auto test an MCP server",
        when="to find faults in an MCP server. It calls tools with made-up values, so use throwaway data. "
        "While state is running, poll get_run, and then call get_mcp_test_report.",
        when_not="for one call; use mcp_call_tool.",
        keywords="specmatic resiliency fuzz schema drift breaking lint contract boundary invalid crash",
    ),
    example={"server": "Shop tools", "enable_resiliency_tests": True, "filter_tools": ["get_order"]},
)
async def mcp_auto_test(context: Context, arguments: McpAutoTest) -> AutoTestReport:
    """Calls each tool with arguments made from its schema and a dictionary. Gives crashes, invalid calls that
    were accepted, results that depart from outputSchema, breaking changes and schemas that clients refuse.
    """
    return await _test(context, arguments, trust_scripts=False, compares=True)


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"server": "Shop tools", "filter_tools": ["get_order"]})
async def auto_test_as_person(context: Context, arguments: PersonsAutoTest) -> AutoTestReport:
    """The same, with the choices that only a person has."""
    return await _test(context, arguments, trust_scripts=arguments.trust_scripts, compares=arguments.compares)


async def _test(
    context: Context, arguments: McpAutoTest, *, trust_scripts: bool, compares: bool
) -> AutoTestReport:
    limits, is_resilient = context.session.limits, arguments.enable_resiliency_tests
    usual = _RANDOM_CALLS_FOR_RESILIENCY if is_resilient else _RANDOM_CALLS
    random_calls = usual if arguments.random_calls is None else arguments.random_calls
    name = arguments.snapshot_name(context)
    path = locate(context, name)
    plan = Plan(
        dictionary=arguments.values(context),
        snapshot=read_snapshot(path, name, limits) if compares and path.exists() else None,
        target=arguments.target(context),
        depth=Depth(is_resilient, arguments.strict, random_calls, limits.mcp_tool_calls),
        seed=arguments.seed,
        only=arguments.filter_tools,
        skipped=arguments.skip_tools,
        includes_destructive=arguments.include_destructive,
    )
    options = arguments.options(context, trust_scripts=trust_scripts)
    test = AutoTest(context.session, context.caller, options, plan)
    if arguments.snapshot and compares and plan.snapshot is None:
        test.warn([f"There is no file {name}, so drift was not checked."])
    return await test.report_to(context.listener)


class GetMcpTestReport(Sized, NamesServer):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Read the latest MCP auto test",
        when="mcp_auto_test returned before its end, or to see its findings again. It sends nothing.",
        when_not="to test anew; use mcp_auto_test.",
        keywords="findings results previous last",
    ),
    example={"server": "Shop tools"},
)
async def get_mcp_test_report(context: Context, arguments: GetMcpTestReport) -> AutoTestReport:
    """Gives what a server's latest auto test found, also while it goes on."""
    name = arguments.server_name(context)
    record = keeping.latest(context.session, name)
    return record.report if record else AutoTestReport(server=name, reason="It has not been tested yet.")


class SaveMcpFinding(NamesServer):
    finding: AnyText = Field(default="", description="Its id in the latest report. By default all of them.")


class SavedTests(Model):
    tests: list[Ref]


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Save an MCP finding as a test",
        when="to reproduce what mcp_auto_test found, or keep it as a regression test.",
        when_not="for any other test; use write_test_file.",
        keywords="minimal shrunk failing call keep",
    ),
    example={"server": "Shop tools"},
)
async def save_mcp_finding(context: Context, arguments: SaveMcpFinding) -> SavedTests:
    """Saves a finding's smallest call under tests/mcp/, with checks that fail until it is mended."""
    locations = keeping.save_tests(context.session, arguments.server_name(context), arguments.finding)
    return SavedTests(tests=[Ref(kind="test", path=it) for it in locations])


class WrittenFiles(Model):
    files: list[str]


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"server": "Shop tools"})
async def accept_mcp_snapshot(context: Context, arguments: NamesSnapshot) -> WrittenFiles:
    """Makes the tools that the latest auto test saw the snapshot, and so accepts any drift."""
    record, name = (
        keeping.ended(context.session, arguments.server_name(context)),
        arguments.snapshot_name(context),
    )
    folder = context.session.mcp_files.start.resolve()  # a cloned link must not choose what is overwritten
    save(locate(context, name) if arguments.snapshot else confine(name, folder, ()), [record.snapshot])
    return WrittenFiles(files=[name])


class WriteMcpReports(NamesServer):
    folder: Path


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"server": "Shop tools", "folder": "reports"})
async def write_mcp_reports(context: Context, arguments: WriteMcpReports) -> WrittenFiles:
    """Writes the latest auto test's schemas, its JSON and JUnit reports, and a test for each finding."""
    record = keeping.ended(context.session, arguments.server_name(context))
    return WrittenFiles(
        files=list(map(str, keeping.write_reports(context.session, record, arguments.folder)))
    )
