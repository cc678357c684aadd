"""The responses that a workspace has kept, masked with all that is known by now."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from http import HTTPStatus

from sendoff.ai.subjects import Subject, subject_at
from sendoff.engine.response import NOT_JSON, View
from sendoff.engine.session import Session
from sendoff.model import exact_json, jsonpath
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Exchange
from sendoff.model.runs import RequestResult
from sendoff.safety.redaction import MASK

LATEST = 20
"""How many of a request's sends, or of a test's runs, are looked at."""


class _AlreadyMasked(View):
    is_masked = True

    @property
    def hides_something(self) -> bool:
        return MASK in self.text or any(MASK in value for _, value in self.headers)


@dataclass(frozen=True)
class Stored:
    status: int
    headers: list[tuple[str, str]]
    body: str
    elapsed_ms: float = 0
    exchange: Exchange | None = None
    """None for a saved example."""

    variables: Mapping[str, str] = field(default_factory=dict)
    """What the steps of its run had set."""

    @cached_property
    def view(self) -> View:
        return _AlreadyMasked(self.status, self.headers, self.elapsed_ms, lambda: self.body)

    @property
    def is_error(self) -> bool:
        return self.status >= HTTPStatus.BAD_REQUEST

    @property
    def has_failed(self) -> bool:
        return self.exchange is not None and self.exchange.outcome in BAD_OUTCOMES

    @property
    def is_whole(self) -> bool:
        return self.exchange is None or self.exchange.body_state == "complete"

    def values_at(self, path: str) -> list[Json]:
        with suppress(SendoffError):
            return [] if self.view.json is NOT_JSON else jsonpath.values(path, self.view.json)
        return []


def from_history(session: Session, history_id: str, variables: Mapping[str, str] = {}) -> Stored | None:
    """None if no response arrived, or history no longer has it."""
    try:
        exchange = session.workspace.history.exchange(history_id)
    except SendoffError:
        return None
    if exchange.status is None:
        return None
    redactor = session.redactor
    headers = [(it.name, redactor.header(it.name, it.value)) for it in exchange.headers]
    body = redactor.body(exchange.body)
    return Stored(exchange.status, headers, body, exchange.timing.total_ms, exchange, variables)


def of_result(session: Session, run_id: str, result: RequestResult) -> Stored | None:
    if result.step is None:
        return from_history(session, result.history_id)
    return next(_of_pass(session, run_id, result.step.path, result.iteration, result.history_id), None)


def responses_of(session: Session, subject: Subject, row: int = 1) -> Iterator[Stored]:
    """Newest first, and then its saved examples. They are read as they are needed."""
    workspace = session.workspace
    if subject.written:
        for run_id in workspace.flow_runs.runs_of(subject.location, limit=LATEST):
            yield from _of_pass(session, run_id, subject.location, row, subject.ref.step or "")
        return

    for entry in workspace.history.of_request(subject.step.request.id, limit=LATEST).entries:
        if stored := from_history(session, entry.history_id):
            yield stored
    redactor = session.redactor
    for example in workspace.collections.examples(workspace.collections.recall(subject.ref)):
        if example.status or example.body:
            headers = [(it.name, redactor.header(it.name, it.value)) for it in example.headers if it.enabled]
            yield Stored(example.status or HTTPStatus.OK, headers, redactor.body(example.body))


def _of_pass(session: Session, run_id: str, path: str, row: int, wanted: str) -> Iterator[Stored]:
    """`wanted` is a step's key, or the id of one send."""
    variables: dict[str, str] = {}
    for result in session.workspace.flow_runs.results(run_id, path, row):
        if record := result.step:
            variables |= {it.name: session.redactor.text(it.value) for it in record.values if it.is_whole}
            is_wanted = wanted == result.history_id or (wanted == record.key and not record.within)
            if is_wanted and (stored := from_history(session, result.history_id, dict(variables))):
                yield stored


def leaves_of(response: Stored, most: int = 500) -> dict[exact_json.Location, Json]:
    """The first plain values of its JSON body, by their places. An empty list or object counts as one."""
    found: dict[exact_json.Location, Json] = {}
    pending: list[tuple[exact_json.Location, Json]] = [((), response.view.json)]
    while pending and len(found) < most:
        place, value = pending.pop()
        if isinstance(value, dict | list) and value:
            members = list(value.items() if isinstance(value, dict) else enumerate(value))[:most]
            pending += (((*place, key), inner) for key, inner in reversed(members))
        elif value is not NOT_JSON:
            found[place] = value
    return found


def response_at(session: Session, ref: Ref) -> tuple[Stored, Subject | None]:
    """One send with the saved request that it was of, or a request or a step with its newest response."""
    workspace, subject = session.workspace, None
    if ref.kind == "history":
        exchange = workspace.history.exchange(ref.history_id or "")
        response = from_history(session, exchange.history_id)
        with suppress(SendoffError):
            subject = subject_at(workspace, exchange.ref) if exchange.ref else None
    else:
        subject = subject_at(workspace, ref)
        response = next(responses_of(session, subject), None)
    if response is None:
        raise UsageError("no_response", "There is no response to look at.", "Send the request first.")
    return response, subject
