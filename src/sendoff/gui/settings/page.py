"""Settings: the person's own, and the workspace's."""

from collections.abc import Callable
from functools import partial
from typing import Self

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.editing.draft import Draft
from sendoff.gui.editing.page import EditingPage
from sendoff.gui.look import theme
from sendoff.gui.settings.agents import AgentsSection
from sendoff.gui.settings.sections import OwnSection, PermissionsSection, SharedSection
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, column, row
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.refs import Ref
from sendoff.operations.areas.settings import SaveSettings, Settings, open_settings, save_settings
from sendoff.operations.arguments import Arguments


class SettingsPage(EditingPage[Settings]):
    def __init__(self, backend: Backend, settings: Settings) -> None:
        super().__init__(backend, Draft(settings, Ref(kind="workspace")), "page")
        self._sections: Sections | None = None
        self._room = Slot()
        heading = row(Label("Settings", role="title"), STRETCH, self.save_button)
        top = column(heading, self.notices, margins=(PADDING, 12, PADDING, 0))
        self.setLayout(column(top, self._room, grows=self._room))
        # A section is slow to build, and the command that opened the page may be about to ask for another.
        QTimer.singleShot(0, self, self._show_first_section)
        self.draft.edited.connect(lambda: theme.choose(self.draft.value.theme))

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, await backend.run(open_settings, Arguments()))

    @property
    def destination(self) -> Destination:
        return Destination(screen="settings")

    @property
    def caption(self) -> Caption:
        return Caption("Settings", icon="gear-six", is_unsaved=self.draft.is_modified)

    async def read(self, ref: Ref) -> Settings:
        return await self.backend.run(open_settings, Arguments())

    async def write(self, ref: Ref, base: Settings, edited: Settings) -> Settings:
        return await self.backend.run(save_settings, SaveSettings(base=base, draft=edited))

    def show_section(self, title: str) -> None:
        if self._sections is None:
            self._sections = Sections("Kinds of settings", self._makers(), title)
            self._room.put(self._sections)
        self._sections.bring_forward(title)

    def leave(self) -> None:
        theme.choose(self.draft.base.theme)  # one that was only tried out

    def _show_first_section(self) -> None:
        if self._sections is None:
            self.show_section("Yours")

    def _makers(self) -> dict[str, Callable[[], QWidget]]:
        return {
            "Yours": partial(OwnSection, self.draft),
            "This workspace": partial(SharedSection, self.draft, self.backend.root),
            "Permissions": partial(PermissionsSection, self.draft),
            "AI agents": partial(AgentsSection, self.backend),
            "Models": partial(_models_section, self.backend),
        }


def _models_section(backend: Backend) -> QWidget:
    from sendoff.gui.models.settings import ModelsSection  # most people never open it

    return ModelsSection(backend)
