"""The sections of a request under their tabs."""

from collections.abc import Iterable

from sendoff.gui.backend import Backend
from sendoff.gui.request.auth import AuthSection
from sendoff.gui.request.body import BodySection
from sendoff.gui.request.checks import ChecksSection
from sendoff.gui.request.draft import Draft
from sendoff.gui.request.sections import (
    DocsSection,
    ExtractSection,
    HeadersSection,
    MoreSection,
    ParamsSection,
    ScriptsSection,
)
from sendoff.gui.widgets.tabs import Sections
from sendoff.model.documents import Check, Request
from sendoff.model.entries import Entry

_HAS_CONTENT = "•"


class RequestEditor(Sections):
    def __init__(self, draft: Draft, backend: Backend) -> None:
        makers = {
            "Params": lambda: ParamsSection(draft).shown(),
            "Headers": lambda: HeadersSection(draft).shown(),
            "Body": lambda: BodySection(draft, backend.root).shown(),
            "Auth": lambda: AuthSection(draft, backend).shown(),
            "Extract": lambda: ExtractSection(draft).shown(),
            "Checks": lambda: ChecksSection(draft, backend.check_types).shown(),
            "Scripts": lambda: ScriptsSection(draft).shown(),
            "Docs": lambda: DocsSection(draft).shown(),
            "More": lambda: MoreSection(draft).shown(),
        }
        counts = _counts(draft.request)
        first = next((title for title in ("Body", "Params", "Checks") if counts[title]), "Params")
        super().__init__("Parts of the request", makers, first)

        self._draft = draft
        self._show_counts()
        draft.edited.connect(self._show_counts)

    def _show_counts(self) -> None:
        for title, count in _counts(self._draft.request).items():
            self.set_count(title, count)


def _counts(request: Request) -> dict[str, int | str]:
    return {
        "Params": _enabled(request.params + request.path_params),
        "Headers": _enabled(request.headers + request.cookies),
        "Body": _mark(request.body is not None or request.json_body is not None),
        "Auth": _mark(request.auth and request.auth.type not in ("inherit", "none")),
        "Extract": len(request.extract),
        "Checks": _enabled(request.assertions),
        "Scripts": _mark(request.pre_request_script or request.test_script),
        "Docs": _mark(request.description),
        "More": _mark(request.vars or request.settings.as_written()),
    }


def _enabled(items: Iterable[Entry | Check]) -> int:
    return sum(item.enabled for item in items)


def _mark(content: object) -> str:
    return _HAS_CONTENT if content else ""
