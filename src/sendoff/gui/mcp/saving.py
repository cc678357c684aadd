"""Save as test, for a call that the inspector has just made."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.tests_area.organising import folders_among
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import labelled, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.calls.mcp import McpCall
from sendoff.model.templates import placeholder_for
from sendoff.operations.areas.flow_organising import get_test_tree
from sendoff.operations.areas.mcp_inspecting import SaveMcpTest, save_mcp_test
from sendoff.operations.arguments import Arguments


async def ask_and_save(parent: QWidget, backend: Backend, call: McpCall, history_id: str) -> None:
    places = folders_among((await backend.run(get_test_tree, Arguments())).twigs)
    name = text_field("Name", "Search finds tea", call.address)
    folder = Choice("Folder", (Alternative(place.ref.path or "", "/".join(place.trail)) for place in places))
    same = Tick("Also expect the same content")
    fields = [labelled("Name", name), labelled("Folder", folder), ticked(same)]
    message = "It becomes a step that expects the same status."
    dialog = Dialog(parent, "Save as test", message, [CANCEL, Option("Save test", "primary")], fields)
    dialog.require(name)
    await dialog.choice()

    wanted = SaveMcpTest(
        call=call.replace(name=name.text().strip()),
        history_id=history_id,
        expects_content=same.isChecked(),
        to_folder=folder.key,
    )
    saved = await backend.run(save_mcp_test, wanted)
    await backend.refresh()
    lacking = ", ".join(placeholder_for(it.name) for it in saved.placeholders)
    said = f"Saved the test in {saved.path}.{f' Save a secret for {lacking}.' if lacking else ''}"
    backend.remark(said, "Open", lambda: backend.go_to(saved.ref))
