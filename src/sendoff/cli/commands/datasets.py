"""`sendoff dataset`."""

import click

from sendoff.cli import options


@click.group()
def dataset() -> None:
    """List data files, and see their rows as a run would."""


@dataset.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the data files in datasets/."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import size_text
    from sendoff.operations.areas.datasets import DatasetFile, list_datasets
    from sendoff.operations.paging import Page

    def show(page: Page[DatasetFile]) -> None:
        if not page.items:
            say("There are no datasets yet. Put a .csv, .json, .jsonl, .xlsx or .sqlite file in datasets/.")
            return
        rows = (
            (
                item.path,
                item.format,
                "" if item.size_bytes is None else size_text(item.size_bytes),
                (item.problem.message, "red") if item.problem else ", ".join(item.tables or ()),
            )
            for item in page.items
        )
        show_table(("Dataset", "Format", "Size", "Tables"), rows)

    finish(Terminal.on(workspace).run_unpaged(list_datasets, {}), show, as_json=as_json)


@dataset.command("show")
@click.argument("source")
@click.option("--query", default="", metavar="SQL", help="For a database, a SELECT. For a workbook, a sheet.")
@click.option("-n", "--limit", type=click.IntRange(1, 500), default=20, metavar="N", help="By default 20.")
@options.common
def show_(source: str, query: str, limit: int, workspace: str | None, as_json: bool) -> None:
    """Show the first rows of a data file or a query.

    SOURCE is a file, or env:NAME for a variable that holds a database's URL.
    """
    from pathlib import Path

    from sendoff.cli.display import remark, show_table
    from sendoff.cli.terminal import Terminal, finish, is_file
    from sendoff.model.wording import counted
    from sendoff.operations.areas.datasets import DatasetRows, read_dataset_file

    def show(page: DatasetRows) -> None:
        names = [column.name for column in page.columns]
        show_table(names, ([row.get(name, "") for name in names] for row in page.items))
        remark(f"{len(page.items)} of {counted(page.total or 0, 'row')}")

    given = {"path": source, "query": query, "limit": limit}
    terminal = Terminal.on_any(workspace, needs_one=not is_file(Path(source)))
    page = terminal.run_given(read_dataset_file, given)
    finish(page, show, as_json=as_json, warnings=page.warnings or ())
