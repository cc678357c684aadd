"""`sendoff import`."""

import click

from sendoff.cli import options


@click.command("import")
@click.argument("source", metavar="FILE|URL")
@options.common
def import_(source: str, workspace: str | None, as_json: bool) -> None:
    """Import a Postman collection or environment.

    Nothing is overwritten. Credentials become secrets, and go to the keyring instead of a file.
    """
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish, locate_file
    from sendoff.model.wording import counted
    from sendoff.operations.areas.importing import ImportFile, ImportReport, import_file

    def show(report: ImportReport) -> None:
        for name in report.collections:
            say("Imported the collection ", (name, "bold"), f", with {counted(report.requests, 'request')}.")
        for name in report.environments:
            say("Imported the environment ", (name, "bold"), ".")
        for placeholder in report.placeholders:
            say(f"  {{{{{placeholder.name}}}}} is now a secret", (f" (it was {placeholder.found_in})", "dim"))
        for note in report.notes:
            say(("Note: ", "yellow"), note)

    located = source if "://" in source else str(locate_file(source, workspace))
    finish(Terminal.on(workspace).run(import_file, ImportFile(source=located)), show, as_json=as_json)
