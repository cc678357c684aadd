"""The endpoints of the documents in `specs/`, as things to find."""

import threading
from collections.abc import Iterator
from contextlib import suppress

from sendoff.engine.session import Session
from sendoff.insight.search.corpus import Findable
from sendoff.insight.search.readable import Readable
from sendoff.model.errors import SendoffError
from sendoff.model.folding import fold
from sendoff.model.refs import Ref
from sendoff.model.search import Part
from sendoff.openapi.documents import Document, document_at
from sendoff.safety.redaction import Redactor
from sendoff.workspace.specs import spec_files
from sendoff.workspace.workspace import Workspace


class Endpoints:
    """It may be read from any thread."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._reading = threading.Lock()
        self._masking: object = None
        self._known: dict[Document, list[Findable]] = {}

    def read(self, session: Session) -> list[Findable]:
        redactor = session.redactor
        with self._reading:
            masking = redactor.rules, redactor.knowledge
            known = self._known if masking == self._masking else {}
            self._known = {it: known.get(it) or _findables(it, redactor) for it in self._documents(session)}
            self._masking = masking
            return [found for of_document in self._known.values() for found in of_document]

    def _documents(self, session: Session) -> Iterator[Document]:
        for location in spec_files(self._workspace.store):
            with suppress(SendoffError):  # it is broken, or only a part of another
                yield document_at(location, session.confine, session.limits)


def _findables(document: Document, redactor: Redactor) -> list[Findable]:
    place, found = redactor.values(document.name), []
    for endpoint in document.definition.endpoints:
        parts: dict[Part, str] = {"docs": endpoint.summary, "setup": endpoint.operation_id}
        ref = Ref(kind="api", path=document.name, endpoint=endpoint.key)
        found.append(Findable("endpoint", Readable(endpoint.key, parts, redactor), ref, place, fold(place)))
    return found
