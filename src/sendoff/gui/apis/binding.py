"""The dialog that binds a document to a collection."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import captioned
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.operations.areas.apis import ApiSummary, BindProvider, bind_provider

_ABOUT = (
    "Its endpoints are then sent with that collection's baseUrl and auth, and responses are compared with it."
)
_NEW = "new"


async def bind(parent: QWidget, backend: Backend, api: ApiSummary) -> None:
    collections = (place for place in backend.places() if place.ref.kind == "collection")
    known = [Alternative(f"id {it.ref.collection_id}", it.trail[0]) for it in collections]
    choice = Choice("Collection", [Alternative(_NEW, "A new collection"), *known])
    name = text_field("Name of the new collection", text=api.title or api.name)
    address = text_field("Base URL", "As the collection or the environment has it")
    choice.chosen.connect(lambda key: name.setEnabled(key == _NEW))

    fields = list(map(captioned, (choice, name, address)))
    dialog = Dialog(parent, f"Bind {api.spec}", _ABOUT, [CANCEL, Option("Bind", "primary")], fields)
    dialog.require(name)
    await dialog.choice()

    collection = name.text() if choice.key == _NEW else choice.key.removeprefix("id ")
    arguments = BindProvider(spec=api.spec, collection=collection, base_url=address.text().strip())
    backend.go_to((await backend.run(bind_provider, arguments)).ref)
