"""`sendoff run-collection`. It takes every flag of `newman run`, and some of its own."""

from typing import TYPE_CHECKING, Any, NoReturn

import click

from sendoff.cli import options, run_flags
from sendoff.cli.newman_spelling import NewmanCommand

if TYPE_CHECKING:
    from sendoff.cli.running import Presentation
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.areas.running import RunFromTerminal


@click.command("run-collection", cls=NewmanCommand)
@click.argument("collection", metavar="NAME|FILE|URL", default="")
@run_flags.inputs
@run_flags.course
@run_flags.connections
@run_flags.outputs
@run_flags.exports
@options.allow_production
@options.network
@options.common
def run_collection(**given: Any) -> None:
    """Run a collection, or a Postman file as it is. It takes the flags of `newman run`.

    --reporter-NAME-export FILE says where a report goes, and --reporter-cli-… what the terminal leaves out.

    It exits with 0 if all passed, 1 if a check failed, 2 for bad usage, and 3 if something could not be sent
    or verified.
    """
    from sendoff.cli.run_choices import Choices
    from sendoff.cli.terminal import Terminal

    if not given["collection"] and not given["preset"]:
        raise click.UsageError("Missing argument 'NAME|FILE|URL', or else --preset.")
    if given["collection"] and given["preset"]:
        raise click.UsageError("A preset names its own collection. Give one or the other.")

    choices = Choices(**given)
    arguments = choices.arguments()

    # A Postman file is run on its own, so that whichever workspace is nearby cannot change the result.
    names_environment = choices.environment and not arguments.environment_source
    if arguments.collection_source and choices.workspace is None and not names_environment:
        terminal = Terminal.on_none(choices.network)
    else:
        terminal = Terminal.on(choices.workspace, choices.network)
    run_and_report(terminal, arguments, as_json=choices.as_json, presentation=choices.presentation(arguments))


def run_and_report(
    terminal: "Terminal",
    arguments: "RunFromTerminal",
    *,
    as_json: bool,
    presentation: "Presentation | None" = None,
) -> NoReturn:
    from sendoff.cli.running import Presentation, run_to_the_end
    from sendoff.cli.runs import Progress
    from sendoff.operations.areas.running import run_from_terminal

    presentation = presentation or Presentation(as_json=as_json)
    arguments = arguments.model_copy(update={"lists_results": as_json})
    progress = Progress(presentation.console)
    report = run_to_the_end(terminal, run_from_terminal, arguments, presentation, progress)
    click.get_current_context().exit(presentation.exit_code(report.exit_code))
