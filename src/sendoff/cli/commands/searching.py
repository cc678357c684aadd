"""`sendoff search`."""

import click

from sendoff.cli import options


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Such as request, variable or history.")
@click.option("--collection", default="", metavar="NAME", help="Only what is in this collection.")
@click.option("-n", "--limit", type=click.IntRange(1, 500), default=20, metavar="N", help="By default 20.")
@options.common
def search(
    words: tuple[str, ...],
    kinds: tuple[str, ...],
    collection: str,
    limit: int,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Find anything by its name or content.

    A hit has all the WORDS, in any case and with or without accents. Variables are found by name only.
    """
    from sendoff.cli.cells import local_time
    from sendoff.cli.display import remark, say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.search import Hit
    from sendoff.operations.areas.searching import search_workspace
    from sendoff.operations.paging import Page

    def place_of(hit: Hit) -> str:
        if hit.time is None:
            return hit.place or ""
        return f"{local_time(hit.time)} {hit.ref.run_id or hit.ref.history_id}"

    def show(page: Page[Hit]) -> None:
        if not page.items:
            say("Nothing matches.")
            return
        rows = (
            (
                (hit.kind, "dim"),
                (hit.name, "bold"),
                place_of(hit),
                "" if hit.matched_in == "name" else f"{hit.matched_in}: {hit.excerpt}",
            )
            for hit in page.items
        )
        show_table(("Kind", "Name", "Where", "Match"), rows)
        if page.next_cursor:
            remark((f"These are the first {limit} of {page.total:,}. Add a word, --kind or --limit.", "dim"))

    given = {"query": " ".join(words), "kinds": list(kinds), "collection": collection, "limit": limit}
    finish(Terminal.on(workspace).run_given(search_workspace, given), show, as_json=as_json)
