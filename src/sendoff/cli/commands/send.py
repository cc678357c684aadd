"""`sendoff send`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sendoff.cli import options
from sendoff.cli.commands.snippet import snippet_text

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy


@click.command()
@click.argument("first", metavar="[METHOD] URL | [COLLECTION] REQUEST", required=False)
@click.argument("second", metavar="", required=False)
@click.option("--snippet", metavar="TEXT|-", help="Send a cURL, fetch, PowerShell or HTTPie snippet.")
@click.option(
    "--endpoint", metavar="NAME", help="Send this endpoint of the API that is named, or the only one."
)
@click.option("-p", "--param", "params", type=options.Pair("="), multiple=True, help="One of its parameters.")
@click.option("-X", "--method", help="By default GET, or POST when there is a body.")
@click.option("-H", "--header", "headers", type=options.Pair(":"), multiple=True, help="Add a header.")
@click.option("-d", "--body", metavar="TEXT", help="Send this text as it is.")
@click.option("--body-file", metavar="FILE", help="Send this file's bytes.")
@options.environment
@click.option("--var", "variables", type=options.Pair("="), multiple=True, help="A value for this send only.")
@click.option("--as", "sender", metavar="SENDER", default="", help="An identity of its auth provider.")
@click.option("--trust-scripts", is_flag=True, help="Let its scripts read secrets, for this send.")
@click.option("-i", "--include", is_flag=True, help="Print the response's headers too.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Save the body's bytes."
)
@click.option("--timeout", type=click.IntRange(0), metavar="MS", help="By default 30000; 0 means none.")
@options.insecure
@options.allow_production
@options.network
@options.common
def send(
    *,
    first: str | None,
    second: str | None,
    snippet: str | None,
    endpoint: str | None,
    params: tuple[tuple[str, str], ...],
    method: str | None,
    headers: tuple[tuple[str, str], ...],
    body: str | None,
    body_file: str | None,
    environment: str | None,
    variables: tuple[tuple[str, str], ...],
    sender: str,
    trust_scripts: bool,
    include: bool,
    output: Path | None,
    timeout: int | None,
    insecure: bool,
    allow_production: bool,
    network: "NetworkPolicy",
    workspace: str | None,
    as_json: bool,
) -> None:
    """Send a saved request, one to a URL, a snippet, or an endpoint of an API.

    The body goes to stdout, with its secrets masked, and the status and checks to stderr.

    \b
      sendoff send Shop "Create order" -e Staging
      sendoff send POST https://api.example.com/orders -d '{"sku": "A-1"}'
      sendoff send Shop --endpoint getOrder -p id=o-1001
      sendoff send --snippet - < copied-from-devtools.txt
    """
    from sendoff.cli.exchanges import show_exchange
    from sendoff.cli.terminal import Terminal, finish, locate_file
    from sendoff.model.entries import Entry
    from sendoff.model.settings import HttpSettings
    from sendoff.model.targets import is_address
    from sendoff.operations.areas.sending import SendFromTerminal, send_from_terminal

    if endpoint and (second or snippet is not None):
        raise click.UsageError("With --endpoint, name at most its API.")
    if not endpoint and (first is None) == (snippet is None):
        raise click.UsageError("Give a URL, a saved request or --snippet, and only one of them.")
    if body is not None and body_file:
        raise click.UsageError("Pass --body or --body-file, not both.")

    arguments = SendFromTerminal(
        snippet="" if snippet is None else snippet_text(snippet),
        endpoint=endpoint or "",
        params=_by_name(params),
        method=method,
        headers=[Entry(name=name, value=value.strip()) for name, value in headers],
        body=body,
        body_file=locate_file(body_file, workspace).resolve() if body_file else None,
        environment=environment,
        variables=dict(variables),
        sender=sender,
        trust_scripts=trust_scripts,
        allow_production=allow_production,
        settings=HttpSettings(timeout=timeout, verify_tls=False if insecure else None),
        output=output,
    )
    before, target = (first, second) if second is not None else ("", first)
    if endpoint:
        terminal = Terminal.on(workspace, network)
        arguments = arguments.model_copy(update={"collection": first or ""})
    elif target is None or is_address(target):
        terminal = Terminal.on_any(workspace, network, needs_one=bool(environment))
        arguments = arguments.model_copy(update={"url": target, "method": before or method})
    else:
        terminal = Terminal.on(workspace, network)
        arguments = arguments.model_copy(update={"collection": before, "request": target})

    exchange = terminal.run(send_from_terminal, arguments)
    finish(
        exchange,
        lambda _: show_exchange(exchange, with_headers=include, with_body=output is None),
        as_json=as_json,
        warnings=exchange.warnings,
    )


def _by_name(pairs: tuple[tuple[str, str], ...]) -> dict[str, str | list[str]]:
    """A name that is repeated has a list."""
    values = {name: [value for other, value in pairs if other == name] for name, _ in pairs}
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}
