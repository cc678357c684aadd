"""`sendoff agents server`, `token` and `activity`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.access import AgentChoices


@click.command()
@click.option("--on/--off", "serves", default=None, help="Whether the app serves its workspace over HTTP.")
@click.option("--port", type=int, metavar="N", help="Also the default of `mcp-server --http`.")
@click.option(
    "--read-only/--no-read-only", default=None, help="Offer no tool that sends or changes anything."
)
@click.option("--allow-production/--no-allow-production", default=None, help="Let agents use production.")
@click.option(
    "--safe-methods/--no-safe-methods",
    "lets_safe_methods_through",
    default=None,
    help="Let safe methods, such as GET, through without a card.",
)
@click.option(
    "--every-server/--no-every-server",
    "asks_for_every_server",
    default=None,
    help="While the app is open, show cards for other servers' sends and writes too.",
)
@options.as_json
def server(as_json: bool, **choices: bool | int | None) -> None:
    """See or change how the app serves agents. An open app follows at once."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.access import change_agent_choices

    finish(Terminal.on_none().run_given(change_agent_choices, choices), _show_choices, as_json=as_json)


def _show_choices(choices: "AgentChoices") -> None:
    from sendoff.cli.display import say
    from sendoff.model.access import server_url

    say(
        "The app's server is ",
        ("on" if choices.serves else "off", "bold"),
        f". While it is on and the app is open, it answers at {server_url(choices.port)}",
    )
    switches = {
        "Read-only": choices.read_only,
        "Production allowed": choices.allow_production,
        "Safe methods go without a card": choices.lets_safe_methods_through,
        "Cards for every server": choices.asks_for_every_server,
    }
    for title, is_on in switches.items():
        say((f"{title}: ", "dim"), "yes" if is_on else "no")


@click.command()
@click.option(
    "--regenerate", is_flag=True, help="Replace it, which shuts out every client that has the old one."
)
@options.as_json
def token(regenerate: bool, as_json: bool) -> None:
    """Print the bearer token of the HTTP server."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.access import get_server_address, regenerate_server_token

    address = Terminal.on_none().run_given(regenerate_server_token if regenerate else get_server_address, {})
    finish(address, lambda _: say(address.token), as_json=as_json)


@click.command()
@click.argument("words", nargs=-1)
@click.option("-n", "--limit", type=click.IntRange(1, 500), default=20, metavar="N", help="By default 20.")
@options.common
def activity(words: tuple[str, ...], limit: int, workspace: str | None, as_json: bool) -> None:
    """List agents' calls, newest first.

    WORDS narrow it by agent, tool, subject, outcome or decision.
    """
    from sendoff.cli.cells import exact_time
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.activity import AgentCall
    from sendoff.model.wording import duration_text
    from sendoff.operations.areas.access import ListAgentCalls, list_agent_calls
    from sendoff.operations.paging import Page

    def show(page: Page[AgentCall]) -> None:
        if not page.items:
            say("Nothing matches." if words else "No agent has called yet.")
            return
        rows = (
            (
                exact_time(call.time),
                call.caller,
                call.tool,
                (call.outcome, "green" if call.outcome == "ok" else "red"),
                call.decision,
                duration_text(call.duration_ms),
                call.subject,
            )
            for call in page.items
        )
        show_table(("When", "By", "Tool", "Outcome", "Decision", "Time", "About"), rows)

    calls = Terminal.on(workspace).run(list_agent_calls, ListAgentCalls(query=" ".join(words), limit=limit))
    finish(calls, show, as_json=as_json)
