"""Save as test: asking for a name and a folder, and opening what was made."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.tests_area.organising import folders_among
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import labelled, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.refs import Ref
from sendoff.model.templates import placeholder_for
from sendoff.model.wording import counted
from sendoff.operations.areas.flow_organising import get_test_tree
from sendoff.operations.areas.flow_writing import SaveTest, save_test
from sendoff.operations.areas.items import NamesItem, resolve_ref
from sendoff.operations.arguments import Arguments

_OF_REQUESTS = "Each request becomes a step, with its checks and what it inherits."
_OF_A_SEND = "It becomes a step that expects the same status."


async def ask_and_save(parent: QWidget, backend: Backend, ref: Ref) -> None:
    item = await backend.run(resolve_ref, NamesItem(ref=ref))
    places = folders_among((await backend.run(get_test_tree, Arguments())).twigs)
    is_past = ref.kind == "history"

    name = text_field("Name", "Checkout", item.name or "")
    folder = Choice("Folder", (Alternative(place.ref.path or "", "/".join(place.trail)) for place in places))
    linked = Tick("Follow later changes to the saved requests")
    fields = [labelled("Name", name), labelled("Folder", folder), *([] if is_past else [ticked(linked)])]
    options = [CANCEL, Option("Save test", "primary")]
    dialog = Dialog(parent, "Save as test", _OF_A_SEND if is_past else _OF_REQUESTS, options, fields)
    dialog.require(name)
    await dialog.choice()

    is_linked = not is_past and linked.isChecked()
    saved = await backend.run(
        save_test, SaveTest(ref=ref, name=name.text().strip(), to_folder=folder.key, linked=is_linked)
    )
    await backend.refresh()
    backend.go_to(saved.ref)
    lacking = ", ".join(placeholder_for(it.name) for it in saved.placeholders)
    notes = [*(saved.notes or ()), *([f"Save a secret for {lacking}."] if lacking else [])]
    backend.remark(" ".join([f"Saved {counted(saved.tests, 'test')} in {saved.path}.", *notes]))
