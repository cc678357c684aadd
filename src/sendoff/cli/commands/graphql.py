"""`sendoff graphql`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli.call_choices import Choices, address_or_saved, arguments_from, calling, text_in

if TYPE_CHECKING:
    from sendoff.operations.areas.graphql import FromSchema

_endpoint = click.argument("target", metavar="URL|SAVED")
_schema_file = click.option("--schema", metavar="FILE", help="An SDL file, in place of introspection.")


@click.group()
def graphql() -> None:
    """Explore a GraphQL endpoint, and send to it. SAVED names a saved operation."""


@graphql.command()
@_endpoint
@click.argument("query", metavar="[QUERY|@FILE|-]", required=False)
@click.option("-v", "--variables", "query_variables", metavar="JSON|@FILE", help="Its $variables.")
@click.option("--operation", "operation_name", metavar="NAME", help="Which one, if it has several.")
@click.option("--connection-params", metavar="JSON", help="A subscription sends these on connecting.")
@click.option(
    "--subprotocol", type=click.Choice(["graphql-transport-ws", "graphql-ws"]), help="Offer only it."
)
@click.option("-n", "--count", type=click.IntRange(1), help="End a subscription after this many events.")
@click.option("--wait", metavar="TIME", help="End a subscription after this long. Or Ctrl+C does.")
@calling
def send(target: str, query: str | None, query_variables: str | None, **flags: Any) -> None:
    """Send a query, a mutation or a subscription. A result that has errors exits with 1.

    \b
      sendoff graphql send https://api.example.com/graphql '{ me { name } }'
      sendoff graphql send "{{baseUrl}}/graphql" @orders.graphql -v '{"first": 5}' -e Staging
    """
    from sendoff.cli.exchanges import show_exchange
    from sendoff.cli.terminal import finish
    from sendoff.cli.transcripts import Narrator, show_received
    from sendoff.operations.areas.graphql_sending import SendFromTerminal, graphql_from_terminal

    choices, named = Choices.taken_from(flags), address_or_saved(target)
    given = choices.given(**named, **flags, query=text_in(query), query_variables=text_in(query_variables))

    narrator = Narrator(show_received, choices.as_json)
    terminal = choices.terminal(needs_workspace="request" in named)
    exchange = terminal.run(graphql_from_terminal, arguments_from(SendFromTerminal, given), narrator.hear)
    finish(
        exchange,
        lambda _: show_exchange(exchange, with_body=not narrator.has_shown_result),
        as_json=choices.as_json,
        warnings=exchange.warnings,
    )


@graphql.command()
@_endpoint
@click.argument("field", default="")
@click.option("--kind", type=click.Choice(["query", "mutation", "subscription"]), help="Only of this kind.")
@click.option("--depth", type=click.IntRange(1, 6), default=2, help="How far down to select. By default 2.")
@_schema_file
@calling
def build(target: str, field: str, kind: str | None, depth: int, **flags: Any) -> None:
    """Print an operation for a root field, or without one, list the root fields."""
    _explore(target, flags, field=field, kind=kind, depth=depth)


@graphql.command()
@_endpoint
@click.argument("type_name", metavar="[TYPE]", default="")
@_schema_file
@calling
def schema(target: str, type_name: str, **flags: Any) -> None:
    """Print the schema as SDL, or one type of it."""
    _explore(target, flags, type_name=type_name, wants_sdl=not type_name)


@graphql.command()
@_endpoint
@click.argument("query", metavar="QUERY|@FILE|-")
@_schema_file
@calling
def check(target: str, query: str, **flags: Any) -> None:
    """Hold a document against the schema, without running it. A flaw exits with 1."""
    if not (text := text_in(query) or "").strip():
        raise click.UsageError("The document is empty.")
    _explore(target, flags, query=text)


def _explore(target: str, flags: dict[str, Any], **asked: object) -> None:
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.graphql import graphql_schema_from_terminal

    choices, named = Choices.taken_from(flags), address_or_saved(target)
    given = choices.given(**named, **asked, schema_file=flags["schema"])
    terminal = choices.terminal(needs_workspace="request" in named or bool(flags["schema"]))
    finish(terminal.run_given(graphql_schema_from_terminal, given), _show, as_json=choices.as_json)


def _show(found: "FromSchema") -> None:
    from sendoff.cli.display import remark, say
    from sendoff.model import exact_json

    for field in found.fields or ():
        say((f"{field.kind:<13}", "dim"), field.signature)
    for flaw in found.flaws or ():
        say((f"line {flaw.line}: ", "red"), flaw.message)
    if found.flaws == []:
        remark("It fits the schema.")
    if text := found.definition or found.query:
        say(text.rstrip())
    if found.query_variables:
        say((f"# variables: {exact_json.dumps(found.query_variables)}", "dim"))
