"""Offering to make secrets of the credentials that are typed in as plain variables."""

from typing import Generic, TypeVar, cast

from sendoff.gui import tasks
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.editing.draft import Draft
from sendoff.gui.environments.kept import Kept
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import PADDING
from sendoff.gui.widgets.notices import Banner
from sendoff.model.entries import Entries
from sendoff.model.templates import placeholder_for
from sendoff.operations.areas.environment_editing import EditedEnvironment, SharedVariables
from sendoff.operations.areas.secrets import (
    ProtectVariables,
    VariablesBeingEdited,
    find_plain_credentials,
    protect_variables,
)

WithVariables = TypeVar("WithVariables", bound=EditedEnvironment | SharedVariables)

_PROTECT, _AS_TYPED = Option("Make it a secret", "primary"), Option("Save as typed")
_STAKES = "Everybody who has this workspace could read it, and git would keep it."


def _sentence_about(names: list[str]) -> str:
    listed = ", ".join(map(placeholder_for, names))
    return f"{listed} looks like a credential." if len(names) == 1 else f"{listed} look like credentials."


def _without(document: WithVariables, names: list[str]) -> WithVariables:
    others = tuple(entry for entry in document.variables if entry.name not in names)
    return cast(WithVariables, document.replace(variables=others))


class PlainCredentials(Banner, Generic[WithVariables]):
    def __init__(self, draft: Draft[WithVariables], kept: Kept) -> None:
        protect = Button(_PROTECT.title, kind="quiet")
        super().__init__((PADDING, 8, PADDING, 12), protect)
        self._draft = draft
        self._kept = kept
        self._offered: list[str] = []
        protect.clicked.connect(lambda: self.protect(self._offered))

    async def check(self) -> None:
        names = await self._find(self._draft.value.variables)
        if names != self._offered:  # or it would replace the reason why the last move failed
            self._offered = names
            self.warn(f"{_sentence_about(names)} A secret stays out of the file." if names else "")

    def protect(self, names: list[str]) -> None:
        tasks.start(self, self._protect(names), self.report)

    async def ask_before_saving(self) -> None:
        """Only about what this save would put into the file."""
        saved = self._draft.base.variables
        names = await self._find(tuple(entry for entry in self._draft.value.variables if entry not in saved))
        if names:
            message, options = f"{_sentence_about(names)} {_STAKES}", [CANCEL, _AS_TYPED, _PROTECT]
            if await Dialog(self, "Keep it out of the file?", message, options).choice() == _PROTECT:
                await self._protect(names)

    async def _find(self, variables: Entries) -> list[str]:
        found = await self._kept.backend.run(
            find_plain_credentials, VariablesBeingEdited(variables=variables)
        )
        return found.names

    async def _protect(self, names: list[str]) -> None:
        draft, backend = self._draft, self._kept.backend
        chosen = ProtectVariables(
            environment=self._kept.environment_id, variables=draft.value.variables, names=names
        )
        await backend.run(protect_variables, chosen)
        draft.base = _without(draft.base, names)  # as the file now is
        draft.replace(_without(draft.value, names))
        self._offered = []
        self.hide()
        backend.remark(f"Your keyring now holds {', '.join(map(placeholder_for, names))}.")
        await backend.refresh()
