"""What applies in every environment: the workspace's variables and secrets, and the person's globals."""

from typing import Self

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.editing.draft import Draft
from sendoff.gui.environments.variables_page import VariablesPage
from sendoff.gui.request.entries import Wording
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import ElidedLabel
from sendoff.gui.widgets.layouts import column, form, row
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.entries import values_of
from sendoff.model.refs import Ref
from sendoff.operations.areas.environment_editing import (
    SaveSharedVariables,
    SharedVariables,
    open_shared_variables,
    save_shared_variables,
)
from sendoff.operations.arguments import Arguments

_TITLE = "Workspace variables"
_GLOBALS = "Your globals"
_ABOUT_VARIABLES = "A collection's or an environment's variable of the same name wins."
_ABOUT_GLOBALS = (
    "Any other variable of the same name wins. They are kept as plain text, in your own settings."
)


class SharedVariablesPage(VariablesPage[SharedVariables]):
    def __init__(self, backend: Backend, destination: Destination, shared: SharedVariables) -> None:
        super().__init__(backend, Draft(shared, destination.ref), "page")
        summary = ElidedLabel("They apply in every environment, and with none.", tone="muted", role="note")
        names = column(ElidedLabel(_TITLE, role="title"), summary, spacing=2)
        heading = row(names, self.save_button, spacing=8, grows=names)
        self.lay_out(heading, _ABOUT_VARIABLES, {_GLOBALS: self._globals_section})
        self.draft.edited.connect(self._count_globals)
        self._count_globals()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination, await backend.run(open_shared_variables, Arguments()))

    @property
    def destination(self) -> Destination:
        return Destination(ref=self.draft.ref)

    @property
    def caption(self) -> Caption:
        return Caption(_TITLE, icon="brackets-curly", is_unsaved=self.draft.is_modified)

    async def read(self, ref: Ref) -> SharedVariables:
        return await self.backend.run(open_shared_variables, Arguments())

    async def write(self, ref: Ref, base: SharedVariables, edited: SharedVariables) -> SharedVariables:
        return await self.backend.run(save_shared_variables, SaveSharedVariables(base=base, draft=edited))

    def _globals_section(self) -> QWidget:
        table = self.table_for("globals", Wording("global"), "Yours alone, in all your workspaces")
        return form(table, note(_ABOUT_GLOBALS))

    def _count_globals(self) -> None:
        self.sections.set_count(_GLOBALS, len(values_of(self.draft.value.globals)))
