"""The sections of a request under their tabs."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.request.body import BodySection
from sendoff.gui.request.checks import ChecksSection
from sendoff.gui.request.docs import DocsSection
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.examples import ExamplesSection
from sendoff.gui.request.extract import ExtractSection
from sendoff.gui.request.headers import HeadersSection
from sendoff.gui.request.params import ParamsSection
from sendoff.gui.request.sections import ScriptsSection, SettingsSection, VariablesSection
from sendoff.gui.widgets.folding_tabs import FoldingSections
from sendoff.model.address import rows_of
from sendoff.model.documents import Check, Folder, Request
from sendoff.model.entries import Entry

Counts = dict[str, int | str]

_HAS_CONTENT = "•"
_ABOUT_VARIABLES = "They win over those of its folders, the environment and the collection."


class RequestEditor(FoldingSections):
    def __init__(self, draft: RequestDraft, backend: Backend) -> None:
        makers = {
            "Params": lambda: ParamsSection(draft).shown(),
            "Headers": lambda: HeadersSection(draft).shown(),
            "Body": lambda: BodySection(draft, backend.root).shown(),
            "Auth": lambda: _auth_section(draft, backend),
            "Checks": lambda: ChecksSection(draft, backend),
            "Extract": lambda: ExtractSection(draft).shown(),
            "Scripts": lambda: ScriptsSection(draft).shown(),
            "Docs": lambda: DocsSection(draft).shown(),
            "Examples": lambda: ExamplesSection(draft, backend),
            "Variables": lambda: VariablesSection(draft, "vars", "Of this request", _ABOUT_VARIABLES).shown(),
            "Settings": lambda: SettingsSection(draft, backend.root).shown(),
        }
        super().__init__("Parts of the request", makers, _most_telling(draft))

        self._draft = draft
        self._show_counts()
        draft.edited.connect(self._show_counts)
        draft.examples_changed.connect(self._show_counts)

    def show_what_matters(self) -> None:
        self.bring_forward(_most_telling(self._draft))

    def _show_counts(self) -> None:
        for title, count in _counts(self._draft).items():
            self.set_count(title, count)


def _most_telling(draft: RequestDraft) -> str:
    counts = _counts(draft)
    return next((title for title in ("Body", "Params", "Checks") if counts[title]), "Params")


def _counts(draft: RequestDraft) -> Counts:
    request = draft.value
    return shared_counts(request) | {
        "Params": count_enabled(rows_of(draft.query) + request.path_params),
        "Headers": count_enabled(request.headers + request.cookies),
        "Body": _mark(request.body is not None or request.json_body is not None),
        "Checks": count_enabled(request.assertions),
        "Extract": len(request.extract),
        "Docs": _mark(request.description),
        "Examples": draft.example_count,
        "Variables": count_enabled(request.vars),
    }


def shared_counts(item: Request | Folder) -> Counts:
    return {
        "Auth": _mark(item.auth and item.auth.type not in ("inherit", "none")),
        "Scripts": _mark(item.pre_request_script or item.test_script),
        "Settings": _mark(item.settings.as_written()),
    }


def count_enabled(items: Iterable[Entry | Check]) -> int:
    return sum(item.enabled for item in items)


def _mark(content: object) -> str:
    return _HAS_CONTENT if content else ""


def _auth_section(draft: RequestDraft, backend: Backend) -> QWidget:
    from sendoff.gui.request.auth import (
        AuthSection,
    )  # it brings the send pipeline, which the app starts without

    return AuthSection(draft, backend).shown()
