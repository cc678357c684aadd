"""`sendoff mcp test`."""

from pathlib import Path
from typing import Any

import click

from sendoff.cli import options

_REPORTS = "build/reports/sendoff"
_TRANSPORTS = ("STREAMABLE_HTTP", "HTTP", "SSE", "STDIO")

reaching = options.combined(
    click.argument("name", required=False),
    click.option("--url", metavar="URL", help="The server's address, in place of a name."),
    click.option("--dictionary-file", metavar="FILE", help="Real values for tools' arguments: JSON or YAML."),
    click.option("--bearer-token", metavar="TOKEN", help="It may be a {{secret}}."),
    click.option(
        "--transport-kind",
        type=click.Choice(_TRANSPORTS, case_sensitive=False),
        help="For a URL. By default streamable HTTP is tried, and then SSE.",
    ),
    click.option("--timeout", "timeout_ms", type=int, metavar="MS", help="For each call: 30000."),
    click.option(
        "--trust-scripts", is_flag=True, help="Start its command though it is not trusted, as in CI."
    ),
    click.option("--var", "variables", type=options.Pair("="), multiple=True, help="A value for this run."),
    options.environment,
    options.allow_production,
    options.network,
)


@click.command()
@reaching
@click.option("--filter-tools", metavar="NAMES", multiple=True, help="Only these, with commas between.")
@click.option("--skip-tools", metavar="NAMES", multiple=True, help="Not these. In both, * is any text.")
@click.option("--enable-resiliency-tests", is_flag=True, help="Add permutations, limits and invalid calls.")
@click.option("--include-destructive", is_flag=True, help="Call tools that are marked destructive too.")
@click.option(
    "--strict", is_flag=True, help='Count any refused valid call, and "5" taken for 5, as findings.'
)
@click.option("--seed", type=int, metavar="N", help="Another one gives other random calls: 0.")
@click.option("--random-calls", type=int, metavar="N", help="For each tool: 3, or 10 with resiliency tests.")
@click.option("--snapshot", metavar="FILE", help="The tools to compare with: mcp-snapshots/NAME.json.")
@click.option("--update-snapshot", is_flag=True, help="Write the snapshot, and so accept any drift.")
@click.option("--save-tests", is_flag=True, help="Also keep each finding's test in the workspace.")
@click.option("--report-dir", type=Path, default=_REPORTS, metavar="DIR", help=f"By default {_REPORTS}.")
@options.common
def test(as_json: bool, update_snapshot: bool, save_tests: bool, report_dir: Path, **flags: Any) -> None:
    """Test a server with calls made from its tools' schemas."""
    from sendoff.cli.api_trials import show_progress
    from sendoff.cli.mcp_testing import Tested, open_for, show_auto_test
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas import mcp_auto_testing as testing
    from sendoff.operations.arguments import parse_arguments
    from sendoff.operations.dispatcher import ignore

    terminal, given = open_for(flags, needs_workspace=save_tests)
    arguments = parse_arguments(testing.PersonsAutoTest, given | {"compares": not update_snapshot})
    report = terminal.run(testing.auto_test_as_person, arguments, ignore if as_json else show_progress)

    server = {"server": arguments.server}
    files = terminal.run_given(testing.write_mcp_reports, server | {"folder": str(report_dir)}).files
    if update_snapshot:
        files += terminal.run_given(
            testing.accept_mcp_snapshot, server | {"snapshot": arguments.snapshot}
        ).files
        report = report.replace(notes=[note for note in report.notes if note.kind != "snapshot"])
    if save_tests:
        files += (it.path or "" for it in terminal.run_given(testing.save_mcp_finding, server).tests)
    finish(Tested(**dict(report), files=files), show_auto_test, as_json=as_json, warnings=report.warnings)


COMMANDS = (test,)
