"""`sendoff ai`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy

_asking = options.combined(
    click.option("--hint", metavar="TEXT", help="Anything that the model should know or prefer."),
    click.option(
        "--privacy",
        type=click.Choice(["full", "metadata", "names"], case_sensitive=False),
        help="How much the model is shown. By default as in your settings.",
    ),
    click.option("--dry-run", is_flag=True, help="Only show what would be sent."),
    options.network,
    options.common,
)
_no_ai = click.option("--no-ai", is_flag=True, help="Ask no model, and give only what rules can tell.")
_proposal = click.argument("id", metavar="[PROPOSAL]", default="last")
_items = click.option(
    "--item", "items", type=int, metavar="N", multiple=True, help="By default the ticked ones."
)


@click.group()
def ai() -> None:
    """Draft, explain and fix, with your own model or without one."""


def _run_task(
    task: str, workspace: str | None, network: "NetworkPolicy", as_json: bool, **given: Any
) -> None:
    from sendoff.cli.assist import show_assistance
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.assist import ai_run_task

    result = Terminal.on(workspace, network).run_given(ai_run_task, given | {"task": task})
    finish(result, show_assistance, as_json=as_json)


@ai.command()
@options.common
def tasks(workspace: str | None, as_json: bool) -> None:
    """List the tasks, and say which model they use."""
    from sendoff.cli.assist import show_tasks
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.assist import ai_list_tasks

    finish(Terminal.on(workspace).run_given(ai_list_tasks, {}), show_tasks, as_json=as_json)


@ai.command()
@click.argument("item", metavar="PLACE")
@click.argument("question", metavar="DESCRIPTION")
@options.environment
@_asking
def request(**given: Any) -> None:
    """Propose a request for a collection or a folder, from a description."""
    _run_task("write_request", **given)


@ai.command()
@click.argument("item", metavar="[REQUEST]", default="history:last")
@_asking
def checks(**given: Any) -> None:
    """Propose checks for a saved request or a step, from its response. By default for the last send."""
    _run_task("suggest_checks", **given)


@ai.command()
@click.argument("item", metavar="[REQUEST]", default="history:last")
@click.option("--question", metavar="TEXT", help="What you want to know about it.")
@_asking
def explain(**given: Any) -> None:
    """Explain a request's newest response, or that of history:ID. By default the last one."""
    _run_task("explain_response", **given)


@ai.command()
@click.argument("item", metavar="PLACE")
@click.option("--path", metavar="FILE", help="Where under tests/ it goes.")
@options.environment
@_no_ai
@_asking
def flow(**given: Any) -> None:
    """Propose a flow of the saved requests in a collection or a folder."""
    _run_task("generate_flow", **given)


@ai.command()
@click.argument("run", default="last")
@_no_ai
@_asking
def triage(run: str, **given: Any) -> None:
    """Group a run's failures by cause. By default those of the newest run that has any."""
    _run_task("triage_run", item=f"run:{run}", **given)


@ai.command()
@click.argument("test", metavar="FILE[:STEP]")
@click.option("--row", type=int, metavar="N", help="For a file with data, the row's number.")
@_no_ai
@_asking
def flaky(test: str, **given: Any) -> None:
    """Show how a test's failing runs differ from its passing ones, and why that may be."""
    _run_task("analyze_flaky", item=f"test:{test}", **given)


@ai.command()
@click.argument("id", metavar="[PROPOSAL]", required=False)
@options.common
def proposals(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List the last day's proposals, or show one."""
    from sendoff.cli.assist import show_proposal, show_proposals
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.assist_proposals import ai_proposals

    found = Terminal.on(workspace).run_unpaged(ai_proposals, given)
    finish(found, (lambda it: show_proposal(it.items[0])) if given["id"] else show_proposals, as_json=as_json)


@ai.command()
@_proposal
@_items
@options.previewed
@options.common
def apply(workspace: str | None, as_json: bool, dry_run: bool, **given: Any) -> None:
    """Show what a proposal would change, and apply it. By default the newest."""
    from sendoff.cli.assist import show_applied, show_changes
    from sendoff.cli.terminal import Terminal, finish, show_preview
    from sendoff.operations.areas.assist_proposals import ai_apply_proposal

    terminal = Terminal.on(workspace)
    shown = terminal.run_given(ai_apply_proposal, given | {"dry_run": True})
    show_preview(shown, show_changes, is_all=dry_run, as_json=as_json)
    finish(terminal.run_given(ai_apply_proposal, given | {"id": shown.id}), show_applied, as_json=as_json)


@ai.command("try")
@_proposal
@_items
@click.option("-n", "--times", type=int, metavar="N", help="How often to run the tests. By default 5.")
@click.option("-e", "--environment", metavar="NAME", help="By default that of the runs behind it.")
@options.allow_production
@options.yes
@options.network
@options.common
def try_(workspace: str | None, network: "NetworkPolicy", as_json: bool, **given: Any) -> None:
    """Apply a proposal, and run its tests several times. It exits with 0 only if every run passes."""
    from sendoff.cli.assist import show_attempt
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.assist_proposals import ai_attempt_fix

    finish(Terminal.on(workspace, network).run_given(ai_attempt_fix, given), show_attempt, as_json=as_json)


@ai.command()
@_proposal
@options.yes
@options.common
def undo(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Put back what an applied proposal replaced, unless that has been edited since."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.assist_proposals import ai_undo_proposal

    undone = Terminal.on(workspace).run_given(ai_undo_proposal, given)
    finish(undone, lambda it: say(f"Undid the change to {', '.join(it.files)}"), as_json=as_json)
