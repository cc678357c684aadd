"""The dialogs that bring Arazzo workflows in, and take a flow out as one."""

from pathlib import PurePosixPath

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.tests_area.organising import walk
from sendoff.gui.widgets.controls import Label, Tick
from sendoff.gui.widgets.layouts import form, labelled, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import UsageError
from sendoff.model.wording import counted
from sendoff.operations.areas.arazzo import ImportArazzoFile, SaveArazzo, import_arazzo_file, save_arazzo
from sendoff.operations.areas.flow_organising import get_test_tree
from sendoff.operations.arguments import Arguments

_KINDS = "Arazzo documents (*.yaml *.yml *.json)"
_HEIGHT_OF_A_NOTE, _MOST_IN_VIEW = 40, 7


async def bring_in(parent: QWidget, backend: Backend) -> None:
    source = str(await dialogs.choose_file(parent, "Import Arazzo", backend.root, _KINDS))
    planned = await backend.run(import_arazzo_file, ImportArazzoFile(source=source, dry_run=True))
    lines = [*(f"{it.path}, {counted(it.steps, 'step')}" for it in planned.files), *planned.specs]
    fetch = Tick("Download the OpenAPI documents that the workspace lacks")
    options = [CANCEL, Option("Import", "primary")]
    title = f"Import {counted(len(planned.files), 'workflow')}"
    await Dialog(parent, title, "", options, [_listed(lines, planned.notes), ticked(fetch)]).choice()

    imported = await backend.run(
        import_arazzo_file, ImportArazzoFile(source=source, fetch_sources=fetch.isChecked())
    )
    backend.go_to(imported.files[0].ref)
    if news := [note for note in imported.notes if note not in planned.notes]:
        await _tell(parent, "It is imported", news)


async def choose_and_export(parent: QWidget, backend: Backend, spec: str) -> None:
    twigs = walk((await backend.run(get_test_tree, Arguments())).twigs)
    flows = [Alternative(it.ref.path or "", it.name) for it in twigs if it.kind == "flow" and not it.problem]
    if not flows:
        raise UsageError("nothing_to_export", "This workspace has no flow yet.", "Generate some first.")

    flow, options = Choice("Flow", flows), [CANCEL, Option("Export…", "primary")]
    about = "The flows that it calls come along."
    await Dialog(parent, "Export as Arazzo", about, options, [labelled("Flow", flow)]).choice()
    await show(parent, backend, flow.key, spec)


async def show(parent: QWidget, backend: Backend, path: str, spec: str = "") -> None:
    """Export the flow at `path`."""
    await backend.run(save_arazzo, SaveArazzo(file=path, spec=spec, dry_run=True))  # it may have nothing
    suggested = backend.root / f"{PurePosixPath(path).stem}.arazzo.yaml"
    output = await dialogs.choose_destination(parent, "Export as Arazzo", suggested)
    saved = await backend.run(save_arazzo, SaveArazzo(file=path, spec=spec, output=str(output), confirm=True))
    if saved.notes:
        await _tell(parent, f"Saved {output.name}, but not all of the flow", saved.notes)
    else:
        backend.remark(f"Saved {output.name}.")


async def _tell(parent: QWidget, title: str, notes: list[str]) -> None:
    await Dialog(parent, title, "", [Option("Close", "primary")], [_listed([], notes)]).choice()


def _listed(lines: list[str], notes: list[str]) -> QWidget:
    remarks = Label("\n".join(notes), tone="muted", wraps=True, selectable=True)
    labels = [Label("\n".join(lines), wraps=True), remarks] if lines else [remarks]
    listing = form(*labels, margins=0)
    listing.setFixedHeight(_HEIGHT_OF_A_NOTE * min(len(lines) + len(notes), _MOST_IN_VIEW))
    return listing
