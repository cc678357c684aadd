"""Flows for a collection, from its menu. One that has no document has no page among the APIs."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.apis.generating.forms import ask_about_files
from sendoff.gui.apis.generating.section import ABOUT_FLOWS, outcome_of
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Dialog, Option
from sendoff.model.refs import Ref
from sendoff.operations.areas.generating import GenerateFlows, generate_flows
from sendoff.operations.arguments import parse_arguments


async def ask_and_generate(parent: QWidget, backend: Backend, ref: Ref) -> None:
    answers = await ask_about_files(parent, "Generate flows", ABOUT_FLOWS, tags=())
    arguments = parse_arguments(GenerateFlows, answers | {"collection": ref.collection_id})
    generated = await backend.run(generate_flows, arguments)
    if generated.is_written:
        await backend.refresh()
        backend.go_to(generated.files[0].ref)

    paragraphs = (
        outcome_of(generated),
        "\n".join(f"{it.path}: {it.change}, {it.summary}" for it in generated.files),
        "\n".join(f"{it.name} is {it.state}." for it in generated.variables),
        *generated.notes,
    )
    await Dialog(
        parent, "Flows", "\n\n".join(filter(None, paragraphs)), [Option("Close", "primary")]
    ).choice()
