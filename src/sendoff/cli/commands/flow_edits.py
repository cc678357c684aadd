"""The commands of `sendoff flow` that show and change a test file."""

from typing import Any, BinaryIO

import click

from sendoff.cli import options

_yes = click.option("--yes", "confirm", is_flag=True, help="Do not ask before anything is lost.")
_overwrite = click.option("--overwrite", is_flag=True, help="Replace the file if there is one.")
_color = click.option("--color", metavar="NAME", help="yellow, blue, green, red, purple or grey.")
_id = click.option("--id", "name", default="", metavar="ID", help="Change this one, and do not add one.")
_remove = click.option("--remove", "is_removed", is_flag=True, help="Remove the one that --id names.")


@click.command()
@click.argument("file")
@click.option("--dot", is_flag=True, help="Print it as Graphviz DOT, as for `| dot -Tsvg`.")
@options.common
def graph(file: str, dot: bool, workspace: str | None, as_json: bool) -> None:
    """Show a test file's steps in running order, and what each waits for.

    It exits with 1 if the file has an error.
    """
    from sendoff.cli.flow_edits import show_graph, show_text
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.flow_viewing import flow_graph

    found = run_on_file(flow_graph, workspace, {"file": file})
    finish(found, (lambda _: show_text(found.dot)) if dot else show_graph, as_json=as_json)


@click.command()
@click.argument("file")
@click.argument("step", default="")
@options.common
def show(file: str, step: str, workspace: str | None, as_json: bool) -> None:
    """Print a test file, or one STEP of it, without its credentials."""
    from sendoff.cli.flow_edits import show_text
    from sendoff.cli.flow_paths import locate_one
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.flow_viewing import read_test_file

    terminal, location = locate_one(file, workspace)
    given = {"file": location, "step": step}
    text = terminal.run_given(read_test_file, given)
    while text.next_offset:
        more = terminal.run_given(read_test_file, given | {"offset": text.next_offset})
        text = more.replace(content=text.content + more.content)
    finish(text, lambda _: show_text(text.content), as_json=as_json)


@click.command()
@click.argument("ref", metavar="ITEM")
@click.option("--to", "path", default="", metavar="PATH", help="Under tests/. By default, after its name.")
@click.option("--name", default="", metavar="NAME", help="By default, the item's.")
@click.option("--linked", is_flag=True, help="Name the saved requests, in place of copies.")
@_overwrite
@_yes
@options.common
def save(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Make a test file of a request, a folder, a collection or a past send.

    ITEM is a name, a path such as "Shop / Orders", or a history id such as `history:last`.
    """
    from sendoff.cli.flow_edits import finish_writing
    from sendoff.cli.terminal import Terminal
    from sendoff.model.wording import counted
    from sendoff.operations.areas.flow_writing import save_test

    saved = Terminal.on(workspace).run_given(save_test, given)
    finish_writing(
        saved, f"Saved {counted(saved.tests, 'test')} in {saved.path}.", as_json, saved.notes or ()
    )


@click.command()
@click.argument("path")
@click.argument("source", type=click.File("rb"), default="-")
@_overwrite
@_yes
@options.common
def write(source: BinaryIO, workspace: str | None, as_json: bool, **given: Any) -> None:
    """Lint SOURCE, by default stdin, and write it to PATH under tests/."""
    from sendoff.cli.flow_edits import finish_writing, text_in
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.areas.flow_writing import write_test_file

    written = Terminal.on(workspace).run_given(write_test_file, given | {"content": text_in(source)})
    finish_writing(written, f"Wrote {written.path}.", as_json)


@click.command()
@click.argument("file")
@click.argument("items", metavar="[REQUEST]...", nargs=-1)
@click.option("--step", "steps", multiple=True, metavar="YAML", help="A step, such as 'ms: 500'. Repeatable.")
@click.option("--collection", default="", metavar="NAME", help="Where the requests are. Alone, all of it.")
@click.option("--after", default="", metavar="STEP", help="What it waits for. By default the last step.")
@click.option("--chain/--no-chain", default=True, help="Whether each waits for the one before it.")
@click.option("--create", is_flag=True, help="Make the file if there is none.")
@options.common
def add(steps: tuple[str, ...], workspace: str | None, as_json: bool, **given: Any) -> None:
    """Add saved requests, folders of them, or steps to a flow."""
    from sendoff.cli.flow_edits import finish_writing, keys_in
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.operations.areas.flow_editing import flow_add_step

    added = run_on_file(flow_add_step, workspace, given | {"steps": list(map(keys_in, steps))})
    lines = [f"Added {', '.join(added.added)} to {added.path}."]
    lines += (f"  {key} extracts {', '.join(extracts)}" for key, extracts in added.extracts.items())
    finish_writing(added, "\n".join(lines), as_json)


@click.command()
@click.argument("file")
@click.argument("source", metavar="FROM")
@click.argument("to")
@click.option("--when", type=bool, metavar="true|false", help="From a condition, the branch.")
@options.common
def connect(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Make the step TO wait for the step FROM."""
    from sendoff.cli.flow_edits import finish_writing
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.operations.areas.flow_editing import flow_connect

    edited = run_on_file(flow_connect, workspace, given)
    finish_writing(edited, f"{given['to']} waits for {given['source']}.", as_json)


@click.command()
@click.argument("file")
@click.argument("source", metavar="FROM")
@click.argument("to")
@options.common
def disconnect(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Let the step TO no longer wait for the step FROM."""
    from sendoff.cli.flow_edits import finish_writing
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.operations.areas.flow_editing import flow_disconnect

    edited = run_on_file(flow_disconnect, workspace, given)
    finish_writing(edited, f"{given['to']} no longer waits for {given['source']}.", as_json)


@click.command()
@click.argument("file")
@click.argument("id", metavar="STEP...", nargs=-1, required=True)
@click.option(
    "--set", "keys", required=True, metavar="YAML", help="Such as 'retries: 2'. null removes a key."
)
@_yes
@options.common
def update(keys: str, workspace: str | None, as_json: bool, **given: Any) -> None:
    """Set keys of steps. What waits for a renamed step follows."""
    from sendoff.cli.flow_edits import finish_writing, keys_in
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.operations.areas.flow_editing import flow_update_step

    edited = run_on_file(flow_update_step, workspace, given | {"set": keys_in(keys)})
    finish_writing(edited, f"Changed {edited.path}." if edited.changed else "It was so already.", as_json)


@click.command()
@click.argument("file")
@click.argument("id", metavar="STEP...", nargs=-1, required=True)
@_yes
@options.common
def remove(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Remove steps from a flow."""
    from sendoff.cli.flow_edits import finish_writing
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.operations.areas.flow_editing import flow_remove_step

    edited = run_on_file(flow_remove_step, workspace, given)
    finish_writing(edited, f"Removed {', '.join(given['id'])} from {edited.path}.", as_json)


@click.command()
@click.argument("file")
@click.argument("values", metavar="[NAME=TEMPLATE]...", nargs=-1)
@click.option("--none", "is_cleared", is_flag=True, help="Let it return nothing.")
@options.common
def output(
    file: str, values: tuple[str, ...], is_cleared: bool, workspace: str | None, as_json: bool
) -> None:
    """Set all that a flow returns, such as 'id={{orderId}}'."""
    from sendoff.cli.flow_edits import finish_writing
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.operations.areas.flow_annotating import flow_set_output

    if bool(values) == is_cleared or not all("=" in value for value in values):
        raise click.UsageError("Give NAME=TEMPLATE pairs, or --none.")
    given = {"file": file, "output": dict(value.split("=", 1) for value in values)}
    edited = run_on_file(flow_set_output, workspace, given)
    finish_writing(edited, f"It returns {', '.join(edited.output) or 'nothing'}.", as_json)


@click.command()
@click.argument("file")
@click.argument("text", required=False)
@_id
@_color
@_remove
@options.common
def note(name: str, is_removed: bool, workspace: str | None, as_json: bool, **given: Any) -> None:
    """Put a sticky note on a flow's canvas."""
    from sendoff.cli.flow_edits import annotate

    annotate("note", name, is_removed, given, workspace, as_json)


@click.command()
@click.argument("file")
@click.argument("steps", metavar="[STEP]...", nargs=-1, callback=lambda _, __, steps: steps or None)
@click.option("--title", metavar="TEXT", help="What it says at its top.")
@_id
@_color
@_remove
@options.common
def frame(name: str, is_removed: bool, workspace: str | None, as_json: bool, **given: Any) -> None:
    """Put a frame around steps on a flow's canvas."""
    from sendoff.cli.flow_edits import annotate

    annotate("frame", name, is_removed, given, workspace, as_json)


COMMANDS = (graph, show, save, write, add, connect, disconnect, update, remove, output, note, frame)
