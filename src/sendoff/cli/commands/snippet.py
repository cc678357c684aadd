"""`sendoff snippet`."""

import sys
from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.formats.snippets.writing import Language
    from sendoff.operations.areas.snippets import ParsedSnippet, WrittenSnippet


def snippet_text(given: str) -> str:
    """The argument itself, or for `-` what comes on stdin."""
    try:
        text = sys.stdin.buffer.read().decode() if given == "-" else given
        text.encode()
    except UnicodeError:
        raise click.UsageError("The snippet is not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise click.UsageError("The snippet is not UTF-8 text. Save it as UTF-8.")
    if not text.strip():
        raise click.UsageError("The snippet is empty.")
    return text


@click.group()
def snippet() -> None:
    """Read a request from a cURL or other snippet, or write one as code."""


@snippet.command()
@click.argument("text", metavar="[TEXT|-]", default="-")
@options.common
def parse(text: str, workspace: str | None, as_json: bool) -> None:
    """Show the request that a cURL, fetch, PowerShell or HTTPie snippet makes. Nothing is run or sent."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.snippets import ParseRequestSnippet, parse_request_snippet

    arguments = ParseRequestSnippet(snippet=snippet_text(text))
    terminal = Terminal.on_any(workspace)
    parsed = terminal.run(parse_request_snippet, arguments)
    finish(parsed, _show_request, as_json=as_json, warnings=parsed.notes)


@snippet.command()
@click.argument("first", metavar="[COLLECTION] REQUEST")
@click.argument("second", metavar="", required=False)
@click.option(
    "-l",
    "--language",
    type=click.Choice(["curl", "python", "fetch", "powershell"], case_sensitive=False),
    default="curl",
    help="What the code is written in.",
    show_default=True,
)
@click.option("--keep-variables", is_flag=True, help="Leave secrets as {{variables}}.")
@options.environment
@options.common
def write(
    *,
    first: str,
    second: str | None,
    language: "Language",
    keep_variables: bool,
    environment: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Print a saved request as code, which reads its secrets from environment variables."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.snippets import RequestSnippet, request_snippet

    collection, request = (first, second) if second is not None else ("", first)
    if not request:
        raise click.UsageError("Name the request.")
    arguments = RequestSnippet(
        collection=collection,
        request=request,
        language=language,
        keep_variables=keep_variables,
        environment=environment,
    )
    written = Terminal.on(workspace).run(request_snippet, arguments)
    finish(written, _show_code, as_json=as_json, warnings=written.notes)


def _show_request(parsed: "ParsedSnippet") -> None:
    from sendoff.cli.display import remark, say

    say((parsed.method, "bold"), " ", parsed.url)
    for header in parsed.headers:
        say((f"{header.name}: ", "dim"), header.value)
    for title, values in (("Auth", parsed.auth), ("Settings", parsed.settings)):
        if values:
            say((f"{title}  ", "dim"), ", ".join(f"{name} {value}" for name, value in values.items()))
    if parsed.body:
        say("\n", parsed.body)
    if parsed.placeholders:
        remark(
            ("Credentials shown as variables: ", "dim"), ", ".join(one.name for one in parsed.placeholders)
        )


def _show_code(written: "WrittenSnippet") -> None:
    from sendoff.cli.display import remark

    click.echo(written.snippet, nl=False)  # the writers escape control characters
    if written.environment_variables:
        remark(("Set before running it: ", "dim"), ", ".join(written.environment_variables))
