"""Asking what a new request is called, and where it goes."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.collections import CreateCollection, create_collection

_FIRST_COLLECTION = "My API"
_SAVE = Option("Save", "primary")


async def ask_name_and_place(page: QWidget, backend: Backend, name: str, near: Ref | None) -> tuple[str, Ref]:
    """In a workspace without a collection, it makes the first."""
    places = backend.places()
    name_field = text_field("Name", "Create order", name)
    titles = (PATH_SEPARATOR.join(known.trail) for known in places)
    place = Choice("Save in", (Alternative(str(index), title) for index, title in enumerate(titles)))
    first_collection = text_field("New collection", _FIRST_COLLECTION)
    if near in (refs := [known.ref for known in places]):
        place.select(str(refs.index(near)))

    where = labelled("Save in", place) if places else labelled("New collection", first_collection)
    dialog = Dialog(page, "Save the request", "", [CANCEL, _SAVE], [labelled("Name", name_field), where])
    dialog.require(name_field)
    await dialog.choice()

    name = name_field.text().strip()
    if places:
        return name, places[int(place.key)].ref
    collection = CreateCollection(name=first_collection.text().strip() or _FIRST_COLLECTION)
    return name, (await backend.run(create_collection, collection)).ref
