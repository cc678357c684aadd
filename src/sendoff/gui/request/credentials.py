"""Offering to make secrets of the credentials that are typed into a draft."""

from typing import Generic, cast

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.request.draft import Inheriting, InheritingDraft
from sendoff.gui.widgets.controls import Button, IconButton
from sendoff.gui.widgets.layouts import PADDING, frame, row
from sendoff.gui.widgets.notices import Banner
from sendoff.model.templates import placeholder_for
from sendoff.operations.areas.credentials import (
    FindCredentials,
    ProtectCredentials,
    find_credentials,
    protect_credentials,
)

_PROTECT, _AS_TYPED = Option("Move to secrets", "primary"), Option("Save as typed")
_STAKES = "Anyone who can read the saved file could use it. Your keyring can hold it instead."


class CredentialOffer(Banner, Generic[Inheriting]):
    """It belongs below the fields, so that it moves none of them when it appears during typing."""

    def __init__(self, draft: InheritingDraft[Inheriting], backend: Backend) -> None:
        protect = Button("Make it a secret", kind="quiet")
        dismiss = IconButton("x", "Leave it as typed", size=24, icon_size=12)
        super().__init__((PADDING, 8, PADDING, 12), frame(row(protect, dismiss)))
        self._draft = draft
        self._backend = backend
        self._offered: list[str] = []
        self._left_as_typed: set[str] = set()

        protect.clicked.connect(lambda: tasks.start(self, self._protect(), self.report))
        dismiss.clicked.connect(lambda: self._leave(self._offered))

    def check(self) -> None:
        async def find() -> None:
            places = await self._find(FindCredentials(draft=self._draft.value))
            if places != self._offered:  # or it would replace the reason why the last move failed
                self._offered = places
                self.warn(_sentence_about(places) if places else "")

        tasks.start(self, find(), lambda _: self.hide())

    async def ask_before_saving(self, *, is_new: bool = False) -> None:
        """Only about what this save would put into the file."""
        draft = self._draft
        places = await self._find(FindCredentials(draft=draft.value, base=None if is_new else draft.base))
        if not places:
            return
        message = f"{_sentence_about(places)} {_STAKES}"
        dialog = Dialog(self, "Keep it out of the file?", message, [CANCEL, _AS_TYPED, _PROTECT])
        if await dialog.choice() == _PROTECT:
            await self._protect()
        else:
            self._leave(places)

    async def _find(self, arguments: FindCredentials) -> list[str]:
        places = (await self._backend.run(find_credentials, arguments)).places
        return [place for place in places if place not in self._left_as_typed]

    def _leave(self, places: list[str]) -> None:
        self._left_as_typed.update(places)
        self.check()

    async def _protect(self) -> None:
        draft, sent = self._draft, self._draft.value
        arguments = ProtectCredentials(draft=sent, ref=draft.ref, environment=self._backend.environment_id)
        protected = await self._backend.run(protect_credentials, arguments)
        draft.take_rework(sent, cast(Inheriting, protected.draft))
        self.check()
        if protected.names:
            self._backend.remark(
                f"Your keyring now holds {', '.join(map(placeholder_for, protected.names))}."
            )
            await self._backend.refresh()


def _sentence_about(places: list[str]) -> str:
    if len(places) == 1:
        return f"A credential is typed into {places[0]}."
    return f"{len(places)} credentials are typed in, the first into {places[0]}."
