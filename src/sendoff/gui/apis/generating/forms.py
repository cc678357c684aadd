"""The dialogs that ask what to generate. Each gives its tool's arguments."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import captioned
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.exact_json import Json
from sendoff.operations.areas.apis import EndpointLine

Answers = dict[str, Json]

_PREVIEW, _GENERATE = Option("Preview"), Option("Generate", "primary")
_NONE, _REPLACE = "", "replace"


async def ask_about_files(parent: QWidget, title: str, about: str, tags: Sequence[str]) -> Answers:
    tag = Choice("Tag", [Alternative(_NONE, "All tags"), *(Alternative(it, it) for it in tags)])
    folder = text_field("Folder under tests/", "Its own name")
    answers = await _ask(parent, title, about, [tag, folder] if tags else [folder])
    return answers | {"tags": [tag.key] if tag.key else [], "to_folder": folder.text().strip()}


async def ask_about_chain(parent: QWidget, endpoints: Sequence[EndpointLine]) -> Answers:
    about = "The calls that an endpoint needs first, and why. Generate saves them as a flow."
    endpoint = Choice("Endpoint", _alternatives(endpoints))
    return await _ask(parent, "Plan prerequisites", about, [endpoint]) | {"endpoint": endpoint.key}


async def ask_about_dataset(parent: QWidget, endpoints: Sequence[EndpointLine]) -> Answers:
    writing = [it for it in endpoints if it.endpoint.startswith(("POST", "PUT", "PATCH"))]
    endpoint = Choice("Rows for", [*_alternatives(writing), Alternative(_NONE, "A JSON Schema")])
    schema = text_field("Schema file", "specs/order.schema.json")
    path = text_field("File under datasets/", "orders.jsonl, orders.json or orders.csv")
    rows, seed = text_field("Rows", text="20"), text_field("Seed", text="1")
    schema.setEnabled(not writing)
    endpoint.chosen.connect(lambda key: schema.setEnabled(not key))

    about = "Varied rows that fit a request body or a schema. The same seed gives the same rows."
    answers = await _ask(parent, "Generate a dataset", about, [endpoint, schema, path, rows, seed])
    source = {"endpoint": endpoint.key} if endpoint.key else {"schema_file": schema.text().strip()}
    return answers | source | {"path": path.text(), "rows": rows.text(), "seed": seed.text()}


async def _ask(parent: QWidget, title: str, about: str, fields: Sequence[QWidget]) -> Answers:
    choices = [Alternative("keep", "Keep it"), Alternative(_REPLACE, "Replace it, after asking")]
    present = Choice("If a file is there already", choices)
    content = list(map(captioned, (*fields, present)))
    chosen = await Dialog(parent, title, about, [CANCEL, _PREVIEW, _GENERATE], content).choice()
    return {"dry_run": chosen == _PREVIEW, "overwrite": present.key == _REPLACE}


def _alternatives(endpoints: Sequence[EndpointLine]) -> list[Alternative]:
    return [Alternative(it.endpoint, it.endpoint, tooltip=it.summary or "") for it in endpoints]
