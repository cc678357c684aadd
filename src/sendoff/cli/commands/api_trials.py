"""`sendoff api fuzz`, `access` and their kin."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options
from sendoff.cli.commands.apis import spec

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy

_ENDPOINTS = 'An operationId, "GET /orders", "* /admin/*" or tag:Orders.'
_KINDS = ("server_error", "invalid_accepted", "undocumented_status", "response_departs")


def _by_name(_: click.Context, __: click.Parameter, pairs: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return dict(pairs)


def _senders_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _senders_by_name(_: click.Context, __: click.Parameter, pairs: tuple[tuple[str, str], ...]) -> object:
    return {name: _senders_in(",".join(it for other, it in pairs if other == name)) for name, _ in pairs}


_pairs = partial(click.option, type=options.Pair("="), multiple=True, callback=_by_name)

_params = _pairs("-p", "--param", "params", help="A real value, such as an id, for parameters of that name.")
_trial = options.combined(
    spec,
    click.option("--endpoint", "endpoints", metavar="NAME", multiple=True, help=f"Only this. {_ENDPOINTS}"),
    click.option("--exclude", metavar="NAME", multiple=True, help="Not this, named in the same way."),
    _params,
    options.environment,
    _pairs("--var", "variables", help="A value for this run only."),
    options.allow_production,
)


@click.command()
@_trial
@click.option("--include-delete", is_flag=True, help="Send DELETE too.")
@click.option(
    "-n", "--random-cases", type=int, metavar="N", help="For each endpoint, after its boundaries: 50."
)
@click.option("--seed", type=int, metavar="N", help="An earlier run's, for the same cases again.")
@click.option("--kind", "kinds", type=click.Choice(_KINDS), multiple=True, help="Report only this.")
@click.option("--as", "sender", metavar="SENDER", help="An identity of its auth provider.")
@click.option("--timeout", "timeout_ms", type=int, metavar="MS", help="For each case: 10000.")
@click.option("--last", is_flag=True, help="Send nothing, and show the latest report.")
@options.common
def fuzz(workspace: str | None, as_json: bool, last: bool, **given: Any) -> None:
    """Send a local API boundary, invalid and random input."""
    from sendoff.cli.api_trials import show_fuzzing, show_progress
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.fuzzing import ApiFuzz, api_fuzz, get_fuzz_report
    from sendoff.operations.arguments import parse_arguments
    from sendoff.operations.dispatcher import ignore

    terminal = Terminal.on(workspace)
    if last:
        report = terminal.run_given(get_fuzz_report, {"spec": given["spec"]})
    else:
        report = terminal.run(api_fuzz, parse_arguments(ApiFuzz, given), ignore if as_json else show_progress)
    finish(report, show_fuzzing, as_json=as_json, warnings=report.warnings)


@click.command()
@spec
@click.option("--finding", metavar="ID", help="Only this one. By default all.")
@click.option("--folder", metavar="PATH", help="In the API's collection: Fuzz findings.")
@options.common
def save_findings(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Save what the latest fuzzing found as requests."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.fuzzing import save_fuzz_finding

    saved = Terminal.on(workspace).run_given(save_fuzz_finding, given)
    finish(saved, lambda _: say(f"Saved {counted(len(saved.requests), 'request')}."), as_json=as_json)


@click.command()
@_trial
@click.option("--as", "senders", metavar="SENDER", multiple=True, help="Only this one, and nobody.")
@click.option("-X", "--method", "methods", multiple=True, help="Send this too, though it changes data.")
@_pairs("--allow", callback=_senders_by_name, metavar="NAME=SENDERS", help="Who alone may call an endpoint.")
@_pairs("--deny", callback=_senders_by_name, metavar="NAME=SENDERS", help="Who must be refused there.")
@options.network
@options.common
def access(workspace: str | None, as_json: bool, network: "NetworkPolicy", **given: Any) -> None:
    """Send its endpoints as every sender and as nobody."""
    from sendoff.cli.api_trials import show_matrix, show_progress
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.access_matrix import AccessMatrix, access_matrix
    from sendoff.operations.arguments import parse_arguments
    from sendoff.operations.dispatcher import ignore

    terminal = Terminal.on(workspace, network)
    report = terminal.run(
        access_matrix, parse_arguments(AccessMatrix, given), ignore if as_json else show_progress
    )
    finish(report, show_matrix, as_json=as_json, warnings=report.warnings)


@click.command()
@spec
@click.option("--endpoint", metavar="NAME", help=f"{_ENDPOINTS} Without it, show what is expected.")
@click.option("--allow", metavar="SENDERS", help="Who alone may, with commas between.")
@click.option("--deny", metavar="SENDERS", help="Who must be refused.")
@_params
@click.option("-d", "--body", metavar="JSON", help="In place of the document's example.")
@click.option("--send/--no-send", default=None, help="Send it though it changes data, or never.")
@click.option("--replace", is_flag=True, help="Drop what is not given. Alone, it removes the rule.")
@options.common
def access_rule(
    workspace: str | None, as_json: bool, allow: str | None, deny: str | None, **given: Any
) -> None:
    """Save who may call an endpoint."""
    from sendoff.cli.api_trials import show_expectations
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.access_matrix import get_access_report, set_access_rule

    given |= {key: _senders_in(it) for key, it in (("allow", allow), ("deny", deny)) if it is not None}
    given |= {"params": given["params"] or None, "replace": given["replace"] or None}
    terminal = Terminal.on(workspace)
    if all(value is None for key, value in given.items() if key != "spec"):
        finish(terminal.run_given(get_access_report, given), show_expectations, as_json=as_json)
    saved = terminal.run_given(set_access_rule, given)
    finish(saved, lambda _: say(f"Saved {saved.path}."), as_json=as_json)


COMMANDS = (fuzz, save_findings, access, access_rule)
