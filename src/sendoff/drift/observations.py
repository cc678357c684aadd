"""A recording as drift sees it: whose it is, of which endpoint, and what can be known of its body."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from sendoff.drift.changes import Change
from sendoff.drift.documents import Declared, Documents
from sendoff.drift.places import EMPTY
from sendoff.drift.routes import Route, inferred, operation_in, steps_of, without_names
from sendoff.engine.response import View
from sendoff.engine.session import Session
from sendoff.model.capture import header_in
from sendoff.model.drift import DriftEvent, Example
from sendoff.model.exact_json import Json
from sendoff.model.origins import origin_of
from sendoff.model.refs import Ref
from sendoff.model.traffic import SANDBOX_HEADER, Recording
from sendoff.model.wording import shortened
from sendoff.openapi.matching import path_of
from sendoff.safety.redaction import Redactor

_OF_THE_CLIENTS_MAKING = (206, 304)
"""Whether these come depends on the client's cache, as 1xx does on its connection."""

_METHOD = re.compile(r"[A-Z-]+")
_LONGEST_URL = 500


@dataclass(frozen=True)
class Observation:
    recording: Recording
    upstream: str
    route: Route
    declared: Declared | None
    is_whole: bool
    """Whether its body is all there, and small enough to be looked into."""

    redactor: Redactor

    @property
    def status(self) -> int:
        return self.recording.status or 0

    @property
    def status_class(self) -> str:
        return f"{self.status // 100}xx"

    @cached_property
    def response(self) -> View:
        headers = [(header.name, header.value) for header in self.recording.headers]
        # A secret may have become known since it was recorded.
        return View(self.status, headers, 0, lambda: self.redactor.body(self.recording.body))

    @property
    def body(self) -> Json:
        return self.response.json if self.recording.body or self.recording.body_state == "binary" else EMPTY

    def event_of(self, change: Change, route: Route) -> DriftEvent:
        recording = self.recording
        identity = self.upstream, route.key, self.status_class, change.category, change.kind, change.place
        digest = sha256(repr((*identity, change.detail)).encode()).hexdigest()
        return DriftEvent(
            fingerprint=f"fp_{digest[:12]}",
            upstream=self.upstream,
            endpoint=str(route),
            status=recording.status,
            first_seen=recording.time,
            last_seen=recording.time,
            example=Example(
                source=recording.source, url=shortened(recording.url, _LONGEST_URL), ref=_ref_to(recording)
            ),
            **{name: value for name, value in change._asdict().items() if name != "detail"},
        )


class Observer:
    def __init__(self, session: Session, documents: Documents) -> None:
        self._session = session
        self._documents = documents
        self._settings = session.workspace.manifest().drift
        self.sandboxes: set[str] = set()
        """The origins that last answered as one of Sendoff's own."""

    def observe(self, recording: Recording) -> Observation | None:
        """None for one that says nothing of an upstream that is watched."""
        origin, status = origin_of(recording.url), recording.status
        if recording.is_staged or (status is not None and (status < 200 or status in _OF_THE_CLIENTS_MAKING)):
            return None
        if not origin or not _METHOD.fullmatch(recording.method):
            return None
        if self._settings.ignores(origin) or self._is_of_a_sandbox(recording, origin):
            return None

        declared, redactor = self._documents.declaring(recording), self._session.redactor
        steps = inferred(steps_of(redactor.values(path_of(recording.url))))
        if declared and (own := steps_of(re.split("[?#]", declared.endpoint.path)[0])):
            steps = (*steps[: -len(own)], *own)
        else:
            steps = without_names(steps, recording.body)
        route = Route(recording.method, steps + operation_in(recording.request_body))
        upstream = self._settings.name_of(origin)
        return Observation(recording, upstream, route, declared, self._is_whole(recording), redactor)

    def _is_of_a_sandbox(self, recording: Recording, origin: str) -> bool:
        """A sandbox marks its answers, but cannot mark a hang or a reset."""
        if header_in(recording.headers, SANDBOX_HEADER.lower()):
            self.sandboxes.add(origin)
        elif recording.status is not None:
            self.sandboxes.discard(origin)
        return origin in self.sandboxes

    def _is_whole(self, recording: Recording) -> bool:
        if recording.body_state == "binary":
            return "json" not in header_in(recording.headers, "content-type").lower()
        if recording.body_state == "cut" or len(recording.body) > self._session.limits.drift_body_bytes:
            return False
        # A HAR file may have been saved without its bodies.
        was_dropped = not recording.body and header_in(recording.headers, "content-length") not in ("", "0")
        return recording.method == "HEAD" or not was_dropped


def _ref_to(recording: Recording) -> Ref | None:
    if recording.source in ("send", "run", "monitor"):
        return Ref(kind="history", history_id=recording.id)
    return None if recording.id.startswith("har-") else Ref(kind="capture", path=recording.id)
