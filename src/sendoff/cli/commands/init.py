"""`sendoff init`."""

from pathlib import Path

import click

from sendoff.cli import options


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--name", default="", help="By default, the folder's name.")
@options.as_json
def init(folder: Path, name: str, as_json: bool) -> None:
    """Make a folder into a workspace."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.project import Project, get_active_project
    from sendoff.operations.arguments import Arguments
    from sendoff.operations.opening import create_workspace

    def show(project: Project) -> None:
        say("Made the workspace ", (project.name, "bold"), f" in {project.path}.")
        say(("Next, `sendoff import FILE` brings in OpenAPI or another tool's collection.", "dim"))
        say(("`sendoff` opens the app.", "dim"))

    project = Terminal(create_workspace(folder, name)).run(get_active_project, Arguments())
    finish(project, show, as_json=as_json)
