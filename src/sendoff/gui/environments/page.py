"""One environment."""

from typing import Self

from PySide6.QtGui import QFont

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.editing.draft import Draft
from sendoff.gui.environments.variables_page import VariablesPage
from sendoff.gui.look import theme
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label, Tick, text_field
from sendoff.gui.widgets.layouts import STRETCH, column, row, ticked
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.refs import Ref
from sendoff.operations.areas.environment_editing import (
    EditedEnvironment,
    NamesEnvironment,
    SaveEnvironment,
    open_environment,
    save_environment,
)

_ABOUT_VARIABLES = "While this environment is active, they win over the collection's and the workspace's."
_GUARDED = "Production. A send that can change data asks first, and agents are refused unless you allow them."
_UNGUARDED = "Environment"


async def _opened(backend: Backend, ref: Ref) -> EditedEnvironment:
    return await backend.run(open_environment, NamesEnvironment(environment=ref.environment_id or ""))


class EnvironmentPage(VariablesPage[EditedEnvironment]):
    def __init__(self, backend: Backend, ref: Ref, environment: EditedEnvironment) -> None:
        super().__init__(backend, Draft(environment, ref), "environment")
        self._name = text_field("Environment name", "Staging")
        self._name.setProperty("role", "environment-title")
        self._name.setFont(theme.text_font(16, QFont.Weight.DemiBold))
        self._name.setTextMargins(-2, 0, 0, 0)  # in line with the text below it
        self._summary = ElidedLabel(role="note")
        self._production = Tick("Production")
        self._activate = Button("Make active", kind="quiet")
        self._active = Label("Active", tone="good", role="pill")

        names = column(self._name, self._summary)
        tools = (ticked(self._production), self._activate, self._active, self.save_button)
        controls = column(row(*tools, spacing=8), STRETCH)
        self.lay_out(row(names, controls, spacing=16, grows=names), _ABOUT_VARIABLES)

        self._name.textEdited.connect(lambda name: self.draft.edit(name=name))
        self._production.clicked.connect(lambda is_on: self.draft.edit(production=is_on))
        self._activate.clicked.connect(
            lambda: dialogs.attempt(self, backend.choose_environment(self.kept.environment_id))
        )
        self.draft.edited.connect(self._show_heading)
        backend.variables_changed.connect(self._show_heading)
        self._show_heading()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        assert destination.ref, "the shell routes only an environment here"
        return cls(backend, destination.ref, await _opened(backend, destination.ref))

    @property
    def destination(self) -> Destination:
        return Destination(ref=self.draft.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self.draft.base.name, icon="globe-simple", is_unsaved=self.draft.is_modified)

    async def read(self, ref: Ref) -> EditedEnvironment:
        return await _opened(self.backend, ref)

    async def write(self, ref: Ref, base: EditedEnvironment, edited: EditedEnvironment) -> EditedEnvironment:
        """The operation itself asks before it clears the production flag."""
        arguments = SaveEnvironment(environment=self.kept.environment_id, base=base, draft=edited)
        try:
            return await self.backend.run(save_environment, arguments)
        except CancelledError:
            self.backend.remark("Nothing was saved.")
            raise

    def _show_heading(self) -> None:
        environment = self.draft.value
        if self._name.text() != environment.name:
            self._name.setText(environment.name)
        self._production.setChecked(environment.production)
        if environment.production:
            self._summary.say(_GUARDED, "bad")
        else:
            self._summary.say(_UNGUARDED, "muted")

        is_active = self.backend.environment_id == self.kept.environment_id
        self._active.setVisible(is_active)
        self._activate.setVisible(not is_active)
