"""`sendoff auth`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.engine.auth.accounts import Login, SenderStatus
    from sendoff.engine.auth.interactive import Invitation
    from sendoff.model.caller import NetworkPolicy
    from sendoff.operations.areas.auth import Logout
    from sendoff.operations.paging import Page


@click.group()
def auth() -> None:
    """See who you can send as, and log in and out.

    Auth providers and their senders are named in workspace.json. Tokens are kept for each environment.
    """


@auth.command("list")
@options.environment
@options.common
def list_(environment: str | None, workspace: str | None, as_json: bool) -> None:
    """List each provider's senders, and whether they can be used."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.auth import list_senders

    senders = Terminal.on(workspace).run_unpaged(list_senders, {"environment": environment})
    finish(senders, _show_senders, as_json=as_json)


@auth.command()
@click.argument("provider", default="")
@click.option(
    "--as", "sender", default="", metavar="SENDER", help="Log in as this sender, and not the first."
)
@click.option("--request", default="", metavar="NAME", help="Log in for this saved request's auth.")
@click.option("--collection", default="", metavar="NAME", help="The collection of that request.")
@click.option("--no-browser", is_flag=True, help="Only print the address to visit.")
@click.option("--allow-production", is_flag=True, help="Let the token request go to production.")
@options.environment
@options.network
@options.common
def login(
    no_browser: bool, workspace: str | None, network: "NetworkPolicy", as_json: bool, **target: Any
) -> None:
    """Fetch a new token, in the browser or by a device code where the auth asks for that."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.auth import LogIn, log_in

    arguments = LogIn(**target, opens_browser=not no_browser, invite=_show_invitation)
    result = Terminal.on(workspace, network).run(log_in, arguments)
    finish(result, _show_login, as_json=as_json, warnings=result.warnings)


@auth.command()
@click.argument("provider", default="")
@click.option("--as", "sender", default="", metavar="SENDER", help="Log out only this sender.")
@options.environment
@options.common
def logout(provider: str, sender: str, environment: str | None, workspace: str | None, as_json: bool) -> None:
    """Forget a provider's tokens, or with no provider all of the environment's."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.auth import NamesSender, log_out

    arguments = NamesSender(provider=provider, sender=sender, environment=environment)
    finish(Terminal.on(workspace).run(log_out, arguments), _show_logout, as_json=as_json)


def _show_senders(page: "Page[SenderStatus]") -> None:
    from sendoff.cli.display import say, show_table

    if not page.items:
        say("There are no auth providers. Add them to workspace.json, under authProviders.")
        return
    rows = [
        (
            sender.provider,
            sender.name,
            sender.type,
            sender.reason or ("Logged in" if sender.logged_in else "Ready"),
        )
        for sender in page.items
    ]
    show_table(("Provider", "Sender", "Type", "State"), rows)


def _show_invitation(invitation: "Invitation") -> None:
    from sendoff.cli.display import harmless

    task = f"Enter the code {invitation.user_code}" if invitation.user_code else "Log in"
    click.echo(harmless(f"{task} at {invitation.url}"), err=True)  # on one line, so that it can be copied


def _show_login(result: "Login") -> None:
    from sendoff.cli.display import say

    say("Logged in." if result.status == "logged_in" else "That auth fetches no token, so it needs no login.")


def _show_logout(result: "Logout") -> None:
    from sendoff.cli.display import say
    from sendoff.model.wording import counted

    say(f"Forgot {counted(result.forgotten, 'token')}.")
