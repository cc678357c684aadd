"""The commands of `sendoff api` that generate tests, flows and data."""

from typing import Any

import click

from sendoff.cli import options
from sendoff.cli.commands.apis import spec

_writing = options.combined(
    click.option("--overwrite", is_flag=True, help="Replace the files that differ, after asking."),
    options.previewed,
    options.common,
)
_choosing = options.combined(
    spec,
    click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only the endpoints with this tag."),
    click.option("--to", "to_folder", metavar="FOLDER", help="Under tests/. By default, after the API."),
)


@click.command("generate-tests")
@_choosing
@_writing
def generate_tests_(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Write a valid request and invalid ones for each endpoint."""
    from sendoff.cli.generating import show_generated
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.generating import generate_tests

    finish(Terminal.on(workspace).run_given(generate_tests, given), show_generated, as_json=as_json)


@click.command("generate-flows")
@_choosing
@click.option("--collection", metavar="NAME", help="From a collection that has no document.")
@click.option("--endpoint", metavar="NAME", help="Only this endpoint's chain of prerequisites.")
@_writing
def generate_flows_(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Write a flow from create to delete for each resource."""
    from sendoff.cli.generating import show_generated
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.generating import generate_flows

    finish(Terminal.on(workspace).run_given(generate_flows, given), show_generated, as_json=as_json)


@click.command()
@spec
@click.option("--endpoint", required=True, metavar="NAME", help='An operationId, or such as "GET /orders".')
@options.common
def prerequisites(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show the calls that an endpoint needs first, and why."""
    from sendoff.cli.generating import show_chain
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.generating import plan_prerequisites

    finish(Terminal.on(workspace).run_given(plan_prerequisites, given), show_chain, as_json=as_json)


@click.command("generate-dataset")
@spec
@click.option("--endpoint", metavar="NAME", help="The rows are its request bodies.")
@click.option("--schema", "schema_file", metavar="FILE", help="Instead: a JSON Schema in the workspace.")
@click.option("--to", "path", metavar="PATH", help="Under datasets/, ending in .jsonl, .json or .csv.")
@click.option("--rows", type=int, metavar="N", help="How many: 20.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same rows: 1.")
@_writing
def generate_dataset_(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Write rows of valid test data."""
    from sendoff.cli.generating import show_generated
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.generating_data import generate_dataset

    finish(Terminal.on(workspace).run_given(generate_dataset, given), show_generated, as_json=as_json)


COMMANDS = (generate_tests_, generate_flows_, prerequisites, generate_dataset_)
