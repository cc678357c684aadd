"""`sendoff api import-arazzo` and `export-arazzo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy


@click.command("import-arazzo")
@click.argument("source", metavar="FILE|URL")
@click.option(
    "--fetch-sources", is_flag=True, help="Download the OpenAPI documents that the workspace lacks."
)
@click.option("--dry-run", is_flag=True, help="Only show what it would add.")
@options.network
@options.common
def import_arazzo(
    source: str, workspace: str | None, network: "NetworkPolicy", as_json: bool, **given: Any
) -> None:
    """Make a flow under tests/arazzo/ of each workflow of an Arazzo document."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish, locate_file
    from sendoff.model.wording import counted
    from sendoff.operations.areas.arazzo import ArazzoImported, import_arazzo_file

    def show(imported: ArazzoImported) -> None:
        verb = "Wrote" if imported.written else "Would write"
        for written in (
            *imported.specs,
            *(f"{it.path}: {counted(it.steps, 'step')}" for it in imported.files),
        ):
            say(f"{verb} {written}")
        for note in imported.notes:
            say((note, "yellow"))
        for taken in imported.placeholders:
            say((f"A credential became {{{{{taken.name}}}}}. Save it with `sendoff secret set`.", "yellow"))

    located = source if "://" in source else str(locate_file(source, workspace))
    finish(
        Terminal.on(workspace, network).run_given(import_arazzo_file, given | {"source": located}),
        show,
        as_json=as_json,
    )


@click.command("export-arazzo")
@click.argument("file")
@click.option("--spec", metavar="API", help="The provider or document. By default those that fit best.")
@click.option("-o", "--output", metavar="FILE|-", help="By default NAME.arazzo.yaml, here.")
@options.yes
@options.common
def export_arazzo(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Write a flow, with those that it calls, as an Arazzo document."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.arazzo import save_arazzo
    from sendoff.operations.export_outputs import ExportReport

    def show(report: ExportReport) -> None:
        if report.text:
            click.echo(report.text, nl=False)
        else:
            say(f"Wrote {report.files[0].path}")

    saved = Terminal.on(workspace).run_given(save_arazzo, given | {"within": str(Path.cwd())})
    finish(saved, show, as_json=as_json, warnings=saved.notes)


COMMANDS = (import_arazzo, export_arazzo)
