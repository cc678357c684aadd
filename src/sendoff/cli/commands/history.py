"""`sendoff history`."""

import click

from sendoff.cli import options


@click.command()
@click.argument("words", nargs=-1)
@click.option("-n", "--limit", type=click.IntRange(1, 500), default=20, metavar="N", help="By default 20.")
@click.option("--show", "history_id", metavar="ID", help='Print one entry\'s response; "last" is the newest.')
@click.option("--clear", is_flag=True, help="Delete all history and past runs for good.")
@options.yes
@options.common
def history(
    words: tuple[str, ...],
    limit: int,
    history_id: str | None,
    clear: bool,
    confirm: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """List what was sent, newest first.

    WORDS narrow it by name, method, URL or status.
    """
    from sendoff.cli.cells import exact_time
    from sendoff.cli.display import say, show_table
    from sendoff.cli.exchanges import show_exchange, status_style
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.results import HistoryEntry
    from sendoff.model.wording import counted, duration_text
    from sendoff.operations.areas.history import (
        HistoryList,
        NamesEntry,
        clear_history,
        history_list,
        open_exchange,
    )
    from sendoff.operations.arguments import Confirmable
    from sendoff.operations.paging import Page

    def show(page: Page[HistoryEntry]) -> None:
        if not page.items:
            say("Nothing matches." if words else "Nothing has been sent yet.")
            return
        rows = (
            (
                (entry.history_id, "dim"),
                exact_time(entry.time),
                entry.caller,
                (str(entry.status or "none"), status_style(entry.status)),
                entry.outcome,
                duration_text(entry.duration_ms),
                f"{entry.method} {entry.url}",
            )
            for entry in page.items
        )
        show_table(("Id", "When", "By", "Status", "Outcome", "Time", "Request"), rows)

    if clear and (words or history_id):
        raise click.UsageError(
            "Nothing was deleted: --clear takes all history, so leave out WORDS and --show."
        )

    terminal = Terminal.on(workspace)
    if clear:
        cleared = terminal.run(clear_history, Confirmable(confirm=confirm))
        finish(
            cleared,
            lambda _: say(f"Deleted the history of {counted(cleared.entries, 'request')}."),
            as_json=as_json,
        )
    if history_id:
        exchange = terminal.run(open_exchange, NamesEntry(history_id=history_id))
        finish(exchange, lambda _: show_exchange(exchange, with_headers=True), as_json=as_json, judged=False)
    finish(terminal.run(history_list, HistoryList(query=" ".join(words), limit=limit)), show, as_json=as_json)
