"""`sendoff preset`."""

from typing import Any

import click

from sendoff.cli import options, run_flags


@click.group()
def preset() -> None:
    """Save a run's choices under a name. `sendoff run-collection --preset NAME` runs them."""


@preset.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the presets in presets/."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.presets import PresetSummary, list_presets
    from sendoff.operations.paging import Page

    def show(page: Page[PresetSummary]) -> None:
        if not page.items:
            say("There are no presets yet. Save one with `sendoff preset save NAME COLLECTION`.")
            return
        rows = (
            (item.name, item.path, (item.description, "red") if item.problem else item.description)
            for item in page.items
        )
        show_table(("Preset", "File", "Runs"), rows)

    finish(Terminal.on(workspace).run_unpaged(list_presets, {}), show, as_json=as_json)


@preset.command()
@click.argument("name")
@click.argument("collection")
@click.option("--folder", metavar="NAME", help="Only this folder.")
@run_flags.chosen_requests
@options.environment
@click.option("-d", "--iteration-data", "data", metavar="FILE|env:NAME", help="From the workspace's root.")
@click.option("--query", metavar="SQL", help="The rows to take from a database.")
@click.option("-n", "--iteration-count", "iterations", type=int, metavar="N", help="How often to run.")
@click.option("--delay-request", "delay_ms", type=int, metavar="MS", help="A pause between requests.")
@click.option("--retries", type=int, metavar="N", help="Repeat what is safe to.")
@click.option("--parallel", type=int, metavar="N", help="Iterations at once.")
@click.option("--as", "sender", metavar="SENDER", help="The identity to send as.")
@click.option("--bail", is_flag=True, help="Stop at the first failure.")
@click.option("--require-checks", is_flag=True, help="Fail a run that checks nothing.")
@options.yes
@options.common
def save(workspace: str | None, as_json: bool, requests: tuple[str, ...], **given: Any) -> None:
    """Save a preset that runs COLLECTION with these flags. Replacing one asks first."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.presets import save_preset

    saved = Terminal.on(workspace).run_given(save_preset, given | {"requests": list(requests)})
    finish(saved, lambda _: say(f"Wrote {saved.path}"), as_json=as_json)


@preset.command()
@click.argument("name")
@options.yes
@options.common
def delete(name: str, confirm: bool, workspace: str | None, as_json: bool) -> None:
    """Delete a preset's file for good."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.presets import delete_preset

    deleted = Terminal.on(workspace).run_given(delete_preset, {"preset": name, "confirm": confirm})
    finish(deleted, lambda _: say(f"Deleted {deleted.path}"), as_json=as_json)
