"""The sections of a collection or a folder under their tabs."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.request.auth import AuthSection
from sendoff.gui.request.docs import DocsSection
from sendoff.gui.request.draft import InheritingDraft
from sendoff.gui.request.editor import count_enabled, shared_counts
from sendoff.gui.request.headers import HeadersSection
from sendoff.gui.request.sections import ScriptsSection, SettingsSection, VariablesSection
from sendoff.gui.widgets.layouts import STRETCH, frame, row
from sendoff.gui.widgets.tabs import Sections
from sendoff.model.documents import Folder

_WIDEST_SECTION = 760
_ABOUT_VARIABLES = {
    "collection": "Every request inside can use them. An environment's variable of the same name wins.",
    "folder": "Every request inside can use them. They win over the environment's and the collection's.",
}


class FolderEditor(Sections):
    def __init__(self, draft: InheritingDraft[Folder], backend: Backend, kind: str) -> None:
        about_variables = (f"Of this {kind}", _ABOUT_VARIABLES[kind])
        makers = {
            "Docs": lambda: readable(DocsSection(draft).shown()),
            "Variables": lambda: readable(VariablesSection(draft, "variables", *about_variables).shown()),
            "Headers": lambda: readable(HeadersSection(draft).shown()),
            "Auth": lambda: readable(AuthSection(draft, backend).shown()),
            "Scripts": lambda: ScriptsSection(draft).shown(),
            "Settings": lambda: readable(SettingsSection(draft, backend.root).shown()),
        }
        super().__init__(f"Parts of the {kind}", makers, "Docs")

        self._draft = draft
        self._show_counts()
        draft.edited.connect(self._show_counts)

    def _show_counts(self) -> None:
        folder = self._draft.value
        counts = {"Variables": count_enabled(folder.variables), "Headers": count_enabled(folder.headers)}
        for title, count in (shared_counts(folder) | counts).items():
            self.set_count(title, count)


def readable(section: QWidget) -> QWidget:
    """Prose and forms are hard to follow across the whole of a wide window."""
    section.setMaximumWidth(_WIDEST_SECTION)
    layout = row(section, STRETCH)
    layout.setStretch(0, _WIDEST_SECTION)
    return frame(layout)
