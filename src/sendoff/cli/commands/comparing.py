"""`sendoff compare`."""

import click

from sendoff.cli import options

_STYLES = {"@": "dim", "-": "red", "+": "green"}


@click.command()
@click.argument("before")
@click.argument("after", default="last")
@options.common
def compare(before: str, after: str, workspace: str | None, as_json: bool) -> None:
    """Show how two responses differ.

    BEFORE and AFTER are ids from `sendoff history`. Without AFTER, it is the newest response.
    """
    from sendoff.cli.display import remark, say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.comparison import ResponseComparison
    from sendoff.operations.areas.responses import compare_responses

    def show(comparison: ResponseComparison) -> None:
        for name, old, new in comparison.figures():
            remark((f"{name}: ", "dim"), f"{old} → {new}")
        for line in comparison.as_diff():
            say((line, _STYLES.get(line[:1], "")))
        remark(" ".join([comparison.summary(), *comparison.notes]))

    comparison = Terminal.on(workspace).run_given(compare_responses, {"before": before, "after": after})
    finish(comparison, show, as_json=as_json)
