"""`sendoff report`."""

import click

from sendoff.cli import options


@click.command()
@click.argument("run", default="last")
@click.option("-o", "--output", default="report.html", metavar="FILE", help="By default report.html.")
@click.option("--format", "kind", default="", help="junit, json, markdown or html. By default, as FILE ends.")
@options.common
def report(run: str, output: str, kind: str, workspace: str | None, as_json: bool) -> None:
    """Write the report of an earlier run: by its id, or the last one."""

    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.past_runs import save_report
    from sendoff.workspace.disk import with_home

    given = {"run_id": run, "path": str(with_home(output)), "format": kind}
    saved = Terminal.on(workspace).run_given(save_report, given)
    finish(saved, lambda saved: say(f"Wrote {saved.path}"), as_json=as_json)
