"""`sendoff compare`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy
    from sendoff.model.comparison import ComparisonAcross, ResponseComparison

_STYLES = {"@": "dim", "-": "red", "+": "green"}


@click.command()
@click.argument("first", metavar="BEFORE [AFTER] | [COLLECTION] REQUEST -e LEFT -e RIGHT")
@click.argument("second", metavar="", required=False)
@click.option(
    "-e", "--environment", "environments", metavar="NAME", multiple=True, help="Twice, to send under each."
)
@options.allow_production
@options.network
@options.common
def compare(
    *,
    first: str,
    second: str | None,
    environments: tuple[str, ...],
    allow_production: bool,
    network: "NetworkPolicy",
    workspace: str | None,
    as_json: bool,
) -> None:
    """Show how two responses differ.

    BEFORE and AFTER are ids from `sendoff history`. Without AFTER, it is the newest response.

    With two environments, it sends a saved request under each, and exits with 1 if status or body differ.
    """
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.across_environments import compare_request_across_environments
    from sendoff.operations.areas.responses import compare_responses

    if len(environments) not in (0, 2):
        raise click.UsageError("Name two environments, like -e Staging -e Production.")
    terminal = Terminal.on(workspace, network)
    if not environments:
        comparison = terminal.run_given(compare_responses, {"before": first, "after": second})
        finish(comparison, lambda _: _show(comparison, comparison.summary()), as_json=as_json)

    saved = {"collection": first, "request": second} if second else {"request": first}
    choices = {"left": environments[0], "right": environments[1], "allow_production": allow_production}
    across = terminal.run_given(compare_request_across_environments, {**saved, **choices})
    finish(across, _show_across, as_json=as_json, warnings=across.warnings)


def _show(comparison: "ResponseComparison", conclusion: str) -> None:
    from sendoff.cli.display import remark, say

    for name, old, new in comparison.figures():
        remark((f"{name}: ", "dim"), f"{old} → {new}")
    for line in comparison.as_diff():
        say((line, _STYLES.get(line[:1], "")))
    remark(" ".join([conclusion, *comparison.notes]))


def _show_across(across: "ComparisonAcross") -> None:
    from sendoff.cli.display import remark

    for mark, side in (("-", across.left), ("+", across.right)):
        remark(
            (f"{mark} {side.environment}", _STYLES[mark]), f" {side.url} ", (f"({side.history_id})", "dim")
        )
    if across.comparison:
        _show(across.comparison, across.reason)
    else:
        remark(("Error: ", "bold red"), across.reason)
