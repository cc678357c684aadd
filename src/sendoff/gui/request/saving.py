"""Saving a draft, with the questions that can come up on the way."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.request.draft import Draft
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.templates import placeholder_for
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.collections import CreateCollection, create_collection
from sendoff.operations.areas.editing import (
    AddDraft,
    OpenedRequest,
    OpenRequest,
    ProtectCredentials,
    SaveDraft,
    add_draft,
    open_request,
    protect_credentials,
    save_draft,
)

_FIRST_COLLECTION = "My API"
_SAVE = Option("Save", "primary")
_PROTECT, _AS_TYPED = Option("Move to secrets", "primary"), Option("Save as typed")
_KEEP_MINE, _TAKE_THEIRS = Option("Keep mine"), Option("Take theirs")


class Saver:
    def __init__(self, page: QWidget, backend: Backend, draft: Draft) -> None:
        self._page = page
        self._backend = backend
        self._draft = draft
        self._left_as_typed: set[str] = set()

    async def save(self, ref: Ref | None) -> OpenedRequest:
        """`ref` is the saved request, or for a new one the place that is suggested."""
        if ref is None or ref.kind != "request":
            return await self._add(ref)

        await self._offer_secrets()
        try:
            return await self._update(ref)
        except SendoffError as error:
            if error.problem.code == "edit_conflict":
                return await self._settle_conflict(ref, error.problem.message)
            if error.problem.code == "not_found":  # its file is gone, and the draft is all that is left
                return await self._add(None)
            raise

    async def _update(self, ref: Ref, *, overwrite: bool = False) -> OpenedRequest:
        draft, sent = self._draft, self._draft.request
        arguments = SaveDraft(ref=ref, base=draft.base, draft=sent, overwrite=overwrite)
        saved = await self._backend.run(save_draft, arguments)
        draft.mark_saved(sent, saved.request)
        return saved

    async def _add(self, suggested: Ref | None) -> OpenedRequest:
        parent = await self._ask_name_and_place(suggested)
        await self._offer_secrets()
        sent = self._draft.request
        saved = await self._backend.run(add_draft, AddDraft(parent=parent, draft=sent, base=self._draft.base))
        self._draft.mark_saved(sent, saved.request)
        return saved

    async def _settle_conflict(self, ref: Ref, message: str) -> OpenedRequest:
        message += "\n\nKeep mine saves your edits over those changes. Take theirs drops your edits."
        dialog = Dialog(
            self._page, "This request changed on disk", message, [CANCEL, _TAKE_THEIRS, _KEEP_MINE]
        )
        if await dialog.choice() == _KEEP_MINE:
            return await self._update(ref, overwrite=True)

        theirs = await self._backend.run(open_request, OpenRequest(ref=ref))
        self._draft.reset(theirs.request)
        return theirs

    async def _offer_secrets(self) -> None:
        arguments = ProtectCredentials(draft=self._draft.request, environment=self._backend.environment_id)
        preview = await self._backend.run(protect_credentials, arguments.model_copy(update={"dry_run": True}))
        places = {found.found_in for found in preview.placeholders}
        if places <= self._left_as_typed:
            return

        moves = (f"{placeholder_for(found.name)} for {found.found_in}" for found in preview.placeholders)
        message = (
            "Anyone who can read the saved file could use it. "
            f"Sendoff can keep it in your keyring instead, and write {', '.join(moves)}."
        )
        dialog = Dialog(self._page, "A credential is typed in", message, [CANCEL, _AS_TYPED, _PROTECT])
        if await dialog.choice() == _AS_TYPED:
            self._left_as_typed |= places
            return

        arguments = arguments.model_copy(update={"draft": self._draft.request})
        self._draft.replace((await self._backend.run(protect_credentials, arguments)).draft)

    async def _ask_name_and_place(self, suggested: Ref | None) -> Ref:
        places = self._backend.places()
        name = text_field("Name", "Create order", self._draft.request.name)
        titles = (PATH_SEPARATOR.join(known.trail) for known in places)
        place = Choice("Save in", (Alternative(str(index), title) for index, title in enumerate(titles)))
        first_collection = text_field("New collection", _FIRST_COLLECTION)
        if suggested in (refs := [known.ref for known in places]):
            place.select(str(refs.index(suggested)))

        where = labelled("Save in", place) if places else labelled("New collection", first_collection)
        dialog = Dialog(self._page, "Save the request", "", [CANCEL, _SAVE], [labelled("Name", name), where])
        dialog.require(name)
        await dialog.choice()

        self._draft.replace(self._draft.request.replace(name=name.text().strip()))
        if places:
            return places[int(place.key)].ref
        collection = CreateCollection(name=first_collection.text().strip() or _FIRST_COLLECTION)
        return (await self._backend.run(create_collection, collection)).ref
