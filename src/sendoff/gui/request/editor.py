"""The sections of a request under their tabs."""

from collections.abc import Collection, Iterable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.protocols.choices import face_class_of
from sendoff.gui.protocols.face import Counts, Face, Talk, mark
from sendoff.gui.request.checks import ChecksSection
from sendoff.gui.request.docs import DocsSection
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.examples import ExamplesSection
from sendoff.gui.request.extract import ExtractSection
from sendoff.gui.request.headers import HeadersSection
from sendoff.gui.request.sections import ScriptsSection, SettingsSection, VariablesSection
from sendoff.gui.widgets.folding_tabs import FoldingSections
from sendoff.gui.widgets.layouts import Slot
from sendoff.model.documents import Check, Folder, Request
from sendoff.model.entries import Entry

_ABOUT_VARIABLES = "They win over those of its folders, the environment and the collection."


class RequestEditor(Slot):
    """It has other sections whenever the draft takes another protocol."""

    face_changed = Signal()

    face: Face[Any]

    def __init__(
        self, draft: RequestDraft, backend: Backend, without: Collection[str] = (), *, can_talk: bool = False
    ) -> None:
        super().__init__()
        self.talk = Talk(backend)
        self.talk.can_open = can_talk
        self.talk.setParent(self)
        self._draft = draft
        self._backend = backend
        self._without = without
        self._build()
        draft.edited.connect(self._follow_draft)
        draft.examples_changed.connect(self._follow_draft)

    def bring_forward(self, title: str) -> None:
        """A part that this protocol has under another title, such as its body, is in its first section."""
        title = self.face.headers_title if title == "Headers" else title
        self._sections.bring_forward(title if title in self._titles else self.face.most_telling())

    def show_what_matters(self) -> None:
        self.bring_forward(self.face.most_telling())

    def _build(self) -> None:
        draft, backend = self._draft, self._backend
        self.face = face = face_class_of(draft.value)(draft, backend, self.talk)
        makers = face.sections() | {
            face.headers_title: lambda: HeadersSection(draft, face.headers_title).shown(),
            "Auth": lambda: _auth_section(draft, backend),
            "Checks": lambda: ChecksSection(draft, backend),
            "Extract": lambda: ExtractSection(draft).shown(),
            "Scripts": lambda: ScriptsSection(draft).shown(),
            "Docs": lambda: DocsSection(draft).shown(),
            "Examples": lambda: ExamplesSection(draft, backend),
            "Variables": lambda: VariablesSection(draft, "vars", "Of this request", _ABOUT_VARIABLES).shown(),
            "Settings": lambda: SettingsSection(draft, backend.root).shown(),
        }
        makers = {title: make for title, make in makers.items() if title not in (*self._without, *face.lacks)}
        self._titles = list(makers)
        self._sections = FoldingSections("Parts of the request", makers, face.most_telling())
        face.setParent(self._sections)
        face.section_wanted.connect(self.bring_forward)
        self.put(self._sections)
        self._show_counts()

    def _follow_draft(self) -> None:
        if self.face.is_current:
            self._show_counts()
        else:
            self._build()
            self.face_changed.emit()

    def _show_counts(self) -> None:
        request = self._draft.value
        counts: Counts = {
            **shared_counts(request),
            self.face.headers_title: count_enabled(request.headers + request.cookies),
            "Checks": count_enabled(request.assertions),
            "Extract": len(request.extract),
            "Docs": mark(request.description),
            "Examples": self._draft.example_count,
            "Variables": count_enabled(request.vars),
        }
        for title, count in (counts | self.face.counts()).items():
            if title in self._titles:
                self._sections.set_count(title, count)


def shared_counts(item: Request | Folder) -> Counts:
    return {
        "Auth": mark(item.auth and item.auth.type not in ("inherit", "none")),
        "Scripts": mark(item.pre_request_script or item.test_script),
        "Settings": mark(item.settings.as_written()),
    }


def count_enabled(items: Iterable[Entry | Check]) -> int:
    return sum(item.enabled for item in items)


def _auth_section(draft: RequestDraft, backend: Backend) -> QWidget:
    # It brings the send pipeline, which the app starts without.
    from sendoff.gui.request.auth import AuthSection

    return AuthSection(draft, backend).shown()
