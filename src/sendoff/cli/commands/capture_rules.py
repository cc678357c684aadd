"""`sendoff capture rules`."""

from typing import Any

import click

from sendoff.cli import options

ACTIONS = ("only", "hide", "highlight", "modify", "answer", "redirect", "fail")
PRESETS = ("offline", "slow", "cors", "unavailable", "no-cache", "hide-assets", "errors")
COLOURS = ("red", "orange", "green", "blue", "purple")

_host = click.option("--host", metavar="HOST", help="Only this host, or host:port. * stands for anything.")


def _manage(workspace: str | None, as_json: bool, **given: Any) -> None:
    from sendoff.cli.captures import show_rules
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture_rules import debugger_rules

    finish(Terminal.on(workspace).run_given(debugger_rules, given), show_rules, as_json=as_json)


@click.group(invoke_without_command=True)
@options.common
@click.pass_context
def rules(context: click.Context, /, **flags: Any) -> None:
    """List the proxy's rules with their hits, or change them. A change holds at once."""
    if context.invoked_subcommand is None:
        _manage(**flags)
    else:
        options.refuse_before_subcommand(context)


@rules.command()
@click.argument("action", type=click.Choice(ACTIONS))
@click.option("--name", metavar="NAME", help="By default, what it does.")
@click.option("--method", metavar="NAME", help="Only this method.")
@_host
@click.option("--url", metavar="TEXT", help="Only URLs that contain this.")
@click.option("--program", metavar="NAME", help="Only this program.")
@click.option("--when", metavar="CONDITION", help='Such as "status >= 500" or "type ~ image".')
@click.option("--color", type=click.Choice(COLOURS), help="For highlight.")
@click.option("--delay", "delay_ms", type=int, metavar="MS", help="Wait this long first.")
@click.option(
    "--request-header",
    "sent",
    type=options.Pair(":"),
    multiple=True,
    help="Set one, or with no value remove it.",
)
@click.option("--request-body", metavar="TEXT", help="Replace the request's body.")
@click.option("--status", type=int, metavar="CODE", help="The response's.")
@click.option("-H", "--header", "received", type=options.Pair(":"), multiple=True, help="The response's.")
@click.option("--body", metavar="TEXT", help="The response's.")
@click.option("--cors", is_flag=True, help="Answer preflights, and let any page read the response.")
@click.option("--to", metavar="URL", help="For redirect: an origin, with a path if that changes too.")
@options.common
def add(
    workspace: str | None,
    as_json: bool,
    sent: list[tuple[str, str]],
    received: list[tuple[str, str]],
    **keys: Any,
) -> None:
    """Add a rule. The first flags choose the traffic, and the rest say what is done with it."""
    from sendoff.model.capture_rules import rule_from

    rule = {key: value for key, value in keys.items() if value is not None}
    rule["request_headers"] = {name: value.strip() for name, value in sent}
    rule["headers"] = {name: value.strip() for name, value in received}
    _manage(workspace, as_json, action="add", rule=rule_from(rule).as_written())


@rules.command()
@click.argument("preset", type=click.Choice(PRESETS))
@_host
@options.common
def preset(**flags: Any) -> None:
    """Add a ready-made rule."""
    _manage(action="add", **flags)


@rules.command()
@click.argument("rule")
@options.common
def enable(rule: str, **flags: Any) -> None:
    """Turn a rule on, by its id or name."""
    _manage(action="enable", id=rule, **flags)


@rules.command()
@click.argument("rule")
@options.common
def disable(rule: str, **flags: Any) -> None:
    """Turn a rule off, and keep it."""
    _manage(action="disable", id=rule, **flags)


@rules.command()
@click.argument("rule")
@options.yes
@options.common
def remove(rule: str, **flags: Any) -> None:
    """Remove a rule."""
    _manage(action="remove", id=rule, **flags)


@rules.command()
@options.yes
@options.common
def clear(**flags: Any) -> None:
    """Remove all the rules."""
    _manage(action="clear", **flags)
