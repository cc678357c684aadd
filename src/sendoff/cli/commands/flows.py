"""`sendoff flow`. Its commands are in files of their own, and `cli/command_table.py` imports those."""

import click


@click.group()
def flow() -> None:
    """Edit, inspect and try out test files. `sendoff test` runs them."""
