"""`sendoff runs`."""

import click

from sendoff.cli import options


@click.command()
@click.argument("words", nargs=-1)
@click.option("-n", "--limit", type=click.IntRange(1, 500), default=20, metavar="N", help="By default 20.")
@options.common
def runs(words: tuple[str, ...], limit: int, workspace: str | None, as_json: bool) -> None:
    """List earlier runs, newest first.

    WORDS narrow it by name, environment or verdict.
    """
    from sendoff.cli.cells import exact_time
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.past_runs import ListedRun, ListRuns, list_runs
    from sendoff.operations.paging import Page

    def show(page: Page[ListedRun]) -> None:
        if not page.items:
            say("Nothing matches." if words else "Nothing has been run yet.")
            return
        rows = (
            (
                (run.run_id, "dim"),
                exact_time(run.started_at),
                run.caller,
                run.verdict if run.state == "finished" else run.state,
                f"{run.totals.requests:,}",
                run.kind,
                run.name + (f" in {run.environment}" if run.environment else ""),
            )
            for run in page.items
        )
        show_table(("Id", "When", "By", "Verdict", "Requests", "Of", "Run"), rows)

    page = Terminal.on(workspace).run(list_runs, ListRuns(query=" ".join(words), limit=limit))
    finish(page, show, as_json=as_json)
