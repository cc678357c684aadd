"""`sendoff load`."""

from pathlib import Path
from typing import Any

import click

from sendoff.cli import options
from sendoff.model.errors import SendoffError

_FILE = click.Path(dir_okay=False, path_type=Path)


class _RunsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_own = not args or args[0] in self.commands or args[0] in ctx.help_option_names
        return super().parse_args(ctx, args if is_own else ["run", *args])


@click.group(cls=_RunsByDefault)
def load() -> None:
    """Load-test a URL, a request, a folder, a collection, a flow or a gRPC method.

    `sendoff load TARGET` is short for `sendoff load run TARGET`, whose help has the flags.
    """


_scenario = options.combined(
    click.argument("first", metavar="[METHOD] URL | [COLLECTION] NAME | FILE", required=False),
    click.argument("second", metavar="", required=False),
    click.option("--preset", metavar="NAME", help="In place of a target. Flags win over what it has."),
    click.option("--vus", type=int, metavar="N", help="Virtual users: 10. With --rate, the most: 50."),
    click.option("--rate", type=float, metavar="N", help="Start so many iterations a second, come what may."),
    click.option("--duration", metavar="TIME", help="Such as 30s or 5m. By default 10s."),
    click.option("--warm-up", metavar="TIME", help="A time before that, which is not counted."),
    click.option("--ramp-up", "--ramp", metavar="TIME", help="The time to reach the full users or rate."),
    click.option("--think-time", metavar="TIME", help="A pause after each request, or each pass of a flow."),
    click.option("-n", "--iterations", type=int, metavar="N", help="End after so many, over all users."),
    click.option(
        "-t", "--threshold", "thresholds", metavar="RULE", multiple=True, help="'p95<500' or 'errors<1%'."
    ),
    click.option("-X", "--method", help="For a URL. By default GET, or POST when there is a body."),
    click.option("-H", "--header", "headers", type=options.Pair(":"), multiple=True, help="Add a header."),
    click.option("-d", "--body", metavar="TEXT", help="The body for a URL, or the message for --grpc."),
    click.option("--grpc", metavar="SERVICE/METHOD", help="Call this method of the target, HOST:PORT."),
    click.option("--proto", "protos", metavar="FILE", multiple=True, help="In place of reflection."),
    options.environment,
    click.option("--data", metavar="FILE|env:NAME", help="Each iteration takes the next row."),
    click.option("--query", metavar="SQL", help="The rows to take from a database."),
    click.option("--var", "variables", type=options.Pair("="), multiple=True, help="A value for this test."),
    click.option("--as", "sender", metavar="SENDER", help="An identity of its auth provider."),
    click.option("--timeout", type=click.IntRange(0), metavar="MS", help="For a request. By default 30000."),
    options.insecure,
)


@load.command()
@_scenario
@click.option("--require-checks", is_flag=True, help="Fail a test that has no threshold and no check.")
@click.option("--allow-remote", is_flag=True, help="Also load hosts outside private networks.")
@click.option("--trust-scripts", is_flag=True, help="Let its scripts read secrets, for this test.")
@click.option("--workers", type=click.IntRange(1, 256), metavar="N", help="Processes. By default one a core.")
@click.option("--report", type=_FILE, help="Write an HTML report, or JUnit to a .xml file.")
@options.allow_production
@options.network
@options.common
def run(*, report: Path | None, as_json: bool, **given: Any) -> None:
    """Run a load test. Ctrl+C ends it with the figures so far.

    \b
      sendoff load localhost:8080/orders --vus 32 --duration 30s
      sendoff load Shop Orders --rate 200 -t 'p95<500' -t 'errors<1%'
      sendoff load tests/checkout.yaml --vus 20 --ramp-up 10s --duration 2m
      sendoff load localhost:50051 --grpc shop.Orders/Get -d '{"id": 7}'
    """
    from sendoff.cli.load_figures import Progress, show_result
    from sendoff.cli.load_targets import read_flags
    from sendoff.cli.running import stoppable
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.load_tests import SaveLoadReport, run_load_test, save_load_report

    terminal, arguments = read_flags(given)
    progress = Progress(is_shown=not as_json)
    work = terminal.dispatcher.run(run_load_test, arguments, terminal.caller, progress)
    result = terminal.wait_for(stoppable(terminal, work, progress.show_stopping))
    try:
        if report:
            terminal.run(save_load_report, SaveLoadReport(run_id=result.run_id, path=report))
    except SendoffError:
        if not as_json:
            show_result(result)  # which took time, and may be kept nowhere else
        raise
    warnings = [text for text in result.warnings if as_json or text != result.reason]
    finish(result, show_result, as_json=as_json, warnings=warnings)


@load.command()
@_scenario
@click.option("--locust", is_flag=True, required=True, help="Write a locustfile, which is the only format.")
@click.option("-o", "--output", type=_FILE, default="locustfile.py", help="By default locustfile.py.")
@options.yes
@options.common
def export(*, locust: bool, output: Path, confirm: bool, as_json: bool, **given: Any) -> None:
    """Write the same test for Locust, to run it from several machines. Secrets stay in the environment."""
    from sendoff.cli.display import say
    from sendoff.cli.load_targets import read_flags
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.load_tests import ExportLocustfile, WrittenFile, export_locustfile

    def show(written: WrittenFile) -> None:
        say(f"Wrote {written.path}")
        if written.environment_variables:
            say(f"Each worker needs: {', '.join(written.environment_variables)}")

    terminal, arguments = read_flags(given)
    wanted = ExportLocustfile(**dict(arguments), path=output, confirm=confirm)
    written = terminal.run(export_locustfile, wanted)
    finish(written, show, as_json=as_json, warnings=written.notes)


@load.command()
@_scenario
@click.option("--name", required=True, metavar="NAME", help="The preset's. Replacing one asks first.")
@click.option("--require-checks", is_flag=True, help="Fail a test that has no threshold and no check.")
@options.yes
@options.common
def save(*, name: str, confirm: bool, as_json: bool, **given: Any) -> None:
    """Save a load test of a collection, a folder or a request as a preset, for `sendoff load --preset`."""
    from sendoff.cli.display import say
    from sendoff.cli.load_targets import read_flags
    from sendoff.cli.terminal import finish
    from sendoff.model.validation import refusing_invalid
    from sendoff.operations.areas.load_tests import SaveLoadPreset, save_load_preset

    terminal, arguments = read_flags(given)
    with refusing_invalid(SaveLoadPreset, noun="argument"):
        preset = SaveLoadPreset(**dict(arguments), name=name, confirm=confirm)
    saved = terminal.run(save_load_preset, preset)
    finish(saved, lambda _: say(f"Wrote {saved.path}"), as_json=as_json)


@load.command()
@click.argument("target", default="")
@click.option("--limit", type=int, default=20, metavar="N", help="How many to list. By default 20.")
@options.common
def history(target: str, limit: int, workspace: str | None, as_json: bool) -> None:
    """List load tests, each with its change since the last like it. TARGET is a part of a target's name."""
    from sendoff.cli.load_figures import show_history
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.load_tests import load_history

    page = Terminal.on(workspace).run_given(load_history, {"target": target, "limit": limit})
    finish(page, lambda _: show_history(page.items), as_json=as_json)


@load.command()
@click.argument("run_id", metavar="[ID]", default="last")
@click.option("--report", type=_FILE, help="Write its report too: HTML, or JUnit to a .xml file.")
@options.common
def show(run_id: str, report: Path | None, workspace: str | None, as_json: bool) -> None:
    """Show a load test's figures. By default, the newest."""
    from sendoff.cli.load_figures import show_result
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.load_tests import open_load_test, save_load_report

    terminal = Terminal.on(workspace)
    result = terminal.run_given(open_load_test, {"run_id": run_id})
    if report:
        terminal.run_given(save_load_report, {"run_id": result.run_id, "path": str(report)})
    warnings = [text for text in result.warnings if as_json or text != result.reason]
    finish(result, show_result, as_json=as_json, warnings=warnings, judged=False)


@load.command(hidden=True)
def worker() -> None:
    """What a load test starts for each core. It is a command so that a bundled Sendoff can start it too."""
    from sendoff.load.worker import main

    main()
