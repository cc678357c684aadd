"""Importing a file, and saying what came of it."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Dialog, Option
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.areas.importing import ImportFile, ImportReport, import_file


async def choose_postman_file(parent: QWidget) -> Path:
    kinds = "Postman collections and environments (*.json);;All files (*)"
    return await dialogs.choose_file(parent, "Import from Postman", kinds=kinds)


async def import_postman(parent: QWidget, backend: Backend, file: Path | None = None) -> Ref | None:
    file = file or await choose_postman_file(parent)
    report = await backend.run(import_file, ImportFile(source=str(file)))
    dialogs.attempt(parent, _report_dialog(parent, report).choice())
    return next(iter(report.refs), None)


def _report_dialog(parent: QWidget, report: ImportReport) -> Dialog:
    made = [f'the collection "{name}"' for name in report.collections]
    made += [f'the environment "{name}"' for name in report.environments]
    size = f", with {counted(report.requests, 'request')}" if report.collections else ""

    details = []
    if report.notes or report.placeholders:
        secrets = [Fact(found.name, found.found_in) for found in report.placeholders]
        notes = [Fact("•", note) for note in report.notes]
        details.append(Sheet("Notes on the import"))
        details[0].setProperty("role", "card")
        details[0].setFixedHeight(220)
        details[0].show_groups(
            [Group("Notes", notes, are_names_marks=True), Group("Credentials that became variables", secrets)]
        )
    return Dialog(
        parent, "Imported", f"Added {' and '.join(made)}{size}.", [Option("Done", "primary")], details
    )
