"""Adding to the tree, and deleting from it."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend, Place
from sendoff.gui.dialogs import Dialog, Option
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.wording import counted
from sendoff.operations.areas.collections import (
    CreateCollection,
    CreateFolder,
    create_collection,
    create_folder,
)
from sendoff.operations.areas.importing import ImportFile, ImportReport, import_file
from sendoff.operations.areas.trash import DeleteRequest, delete_request


async def new_collection(parent: QWidget, backend: Backend) -> Ref:
    name = await dialogs.ask_name(parent, "New collection", "Billing API")
    return (await backend.run(create_collection, CreateCollection(name=name))).ref


async def new_folder(parent: QWidget, backend: Backend, place: Place) -> Ref:
    name = await dialogs.ask_name(parent, "New folder", "Orders", f"In {PATH_SEPARATOR.join(place.trail)}")
    path = PATH_SEPARATOR.join([*place.trail[1:], name])
    arguments = CreateFolder(collection=place.ref.collection_id or "", folder=path)
    return (await backend.run(create_folder, arguments)).ref


async def delete(backend: Backend, ref: Ref) -> list[Ref]:
    """The operation itself asks for consent. Returns the requests that went."""
    arguments = DeleteRequest(
        collection=ref.collection_id or "", request=ref.request_id or ref.folder_id or ""
    )
    try:
        deleted = await backend.run(delete_request, arguments)
    except SendoffError as error:
        if error.problem.code == "declined":
            raise CancelledError from None
        raise
    return [request.ref for request in deleted.requests]


async def import_postman(parent: QWidget, backend: Backend, file: Path | None = None) -> Ref | None:
    kinds = "Postman collections and environments (*.json);;All files (*)"
    file = file or await dialogs.choose_file(parent, "Import from Postman", kinds=kinds)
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
