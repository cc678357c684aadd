"""The spans of a send or a run. They hold no header or body, and are masked again as they are read."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from urllib.parse import urlsplit

from sendoff.engine.session import Session
from sendoff.model.errors import UsageError
from sendoff.model.load.results import is_load_test
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, BAD_VERDICTS, Outcome
from sendoff.model.runs import RequestResult, Run
from sendoff.model.traces import Trace, TraceHead, TraceKind, TraceSpan, span_id_of, trace_id_of
from sendoff.workspace.courses import Courses, TracedSend

_NS_PER_MS = 1_000_000
_KEY_PREFIXES = {"send": "h-", "run": "run-", None: ""}


class StoredTrace:
    def __init__(self, session: Session, key: str) -> None:
        self._workspace, self._redactor = session.workspace, session.redactor
        self._courses = Courses(session.workspace.database)
        self._key = key
        self._run: Run | None = None
        if not key.startswith(_KEY_PREFIXES["send"]):
            with suppress(UsageError):  # history may outlast its run
                self._run = self._workspace.runs.get(key)
        self.head = self._head()

    def whole(self, most_spans: int) -> Trace:
        spans = list(islice(self.spans(), most_spans + 1))
        return Trace(**dict(self.head), spans=spans[:most_spans], is_cut=len(spans) > most_spans)

    def spans(self) -> Iterator[TraceSpan]:
        mask = self._redactor.text
        for span in self._unmasked_spans():
            attributes = {key: mask(it) if isinstance(it, str) else it for key, it in span.attributes.items()}
            yield span.replace(
                name=mask(span.name), error=span.error and mask(span.error), attributes=attributes
            )

    def _head(self) -> TraceHead:
        trace_id, mask = trace_id_of(self._key), self._redactor.text
        if run := self._run:
            start_ns = round(datetime.fromisoformat(run.started_at).timestamp() * 1000) * _NS_PER_MS
            return TraceHead(
                trace_id=trace_id,
                name=mask(run.name),
                start_ns=start_ns,
                duration_ms=run.duration_ms,
                ref=run.ref,
            )

        sends = list(self._courses.sends_of(self._key))
        if not sends:
            raise _no_trace(self._key)
        first = min(sends, key=lambda send: send.course.start_ns)
        return TraceHead(
            trace_id=trace_id,
            name=mask(_name_of(first)),
            start_ns=first.course.start_ns,
            duration_ms=max(_end_ms(send, since_ns=first.course.start_ns) for send in sends),
            ref=Ref(kind="history", history_id=first.history_id),
        )

    def _unmasked_spans(self) -> Iterator[TraceSpan]:
        root = span_id_of(self._key) if self._run else None
        if self._run:
            yield _run_span(self._run)
        for send in self._courses.sends_of(self._key):
            yield from _send_spans(send, root, (send.course.start_ns - self.head.start_ns) / _NS_PER_MS)
        if self._run and self._workspace.runs.origin(self._run).tests:
            for number, result in enumerate(self._workspace.runs.all_results(self._key)):
                if not result.is_request and result.outcome is not Outcome.SKIPPED:
                    yield _step_span(result, span_id_of(f"{self._key}/{number}"), root)


def find_trace(session: Session, name: str) -> StoredTrace:
    """By the id of a run, or of any send in it. `last` is the newest."""
    courses = Courses(session.workspace.database)
    if name in ("", "last"):
        key = next(iter(courses.newest_keys("", 1)), None)
    elif is_load_test(name):
        raise UsageError("no_trace", "A load test has no trace.", f"Its figures: sendoff load show {name}")
    elif name.startswith(_KEY_PREFIXES["run"]):
        key = session.workspace.runs.get(name).run_id
    else:
        key = courses.key_of(session.workspace.history.entry(name).history_id)
    if key is None:
        raise _no_trace(name)
    return StoredTrace(session, key)


def newest_traces(session: Session, kind: TraceKind | None, count: int) -> list[StoredTrace]:
    keys = Courses(session.workspace.database).newest_keys(_KEY_PREFIXES[kind], count)
    if not keys:
        raise _no_trace("")
    return [StoredTrace(session, key) for key in keys]


def _no_trace(name: str) -> UsageError:
    message = "There is no such trace yet." if name in ("", "last") else f"No trace of {name} is kept."
    return UsageError(
        "no_trace", message, "Send a request or start a run. A trace lasts as long as its history."
    )


def _end_ms(send: TracedSend, since_ns: int) -> float:
    return round((send.course.start_ns - since_ns) / _NS_PER_MS + send.course.duration_ms, 3)


def _name_of(send: TracedSend) -> str:
    """Without the URL, since backends group spans by name."""
    return f"{send.method} {send.name}".strip()


def _run_span(run: Run) -> TraceSpan:
    attributes: dict[str, str | int] = {
        "sendoff.run.id": run.run_id,
        "sendoff.verdict": run.verdict.value,
        "sendoff.requests": run.totals.requests,
        "sendoff.checks.failed": run.totals.checks_failed,
    }
    return TraceSpan(
        span_id=span_id_of(run.run_id),
        parent_id=None,
        name=run.name,
        kind="run",
        start_ms=0,
        duration_ms=run.duration_ms,
        error=(run.reason or run.verdict.value) if run.verdict in BAD_VERDICTS else None,
        attributes=attributes | ({"sendoff.environment": run.environment} if run.environment else {}),
    )


def _send_spans(send: TracedSend, root: str | None, start_ms: float) -> Iterator[TraceSpan]:
    course, span_id = send.course, span_id_of(send.history_id)
    failure = send.error or (f"Check failed: {send.failed_check}" if send.failed_check else send.outcome)
    yield TraceSpan(
        span_id=span_id,
        parent_id=span_id_of(course.parent) if course.parent else root,
        name=_name_of(send),
        kind="send",
        start_ms=round(start_ms, 3),
        duration_ms=course.duration_ms,
        error=failure if send.outcome in BAD_OUTCOMES else None,
        attributes=_attributes_of(send),
        history_id=send.history_id,
    )
    for number, part in enumerate(course.parts):
        yield TraceSpan(
            span_id=span_id_of(f"{send.history_id}/{number}"),
            parent_id=span_id,
            name=part.name,
            kind="part",
            start_ms=round(start_ms + part.start_ms, 3),
            duration_ms=part.duration_ms,
        )


def _attributes_of(send: TracedSend) -> dict[str, str | int]:
    """Named as OpenTelemetry's conventions for an HTTP client have it."""
    known: dict[str, str | int | None] = {
        "url.full": send.url,
        "sendoff.history.id": send.history_id,
        "sendoff.protocol": send.kind,
        "sendoff.outcome": send.outcome,
        "sendoff.iteration": send.course.iteration,
        "sendoff.environment": send.environment,
    }
    with suppress(ValueError):  # it may be a template that was never filled in
        address = urlsplit(send.url)
        known |= {"server.address": address.hostname, "server.port": address.port}
    if send.kind == "http":
        known |= {
            "http.request.method": send.method,
            "http.response.status_code": send.status,
            "http.response.body.size": send.body_bytes if send.status else None,
        }
    return {key: value for key, value in known.items() if value is not None}


def _step_span(result: RequestResult, span_id: str, root: str | None) -> TraceSpan:
    """One that sends nothing, such as a delay or a script."""
    assert result.step
    return TraceSpan(
        span_id=span_id,
        parent_id=root,
        name=result.name,
        kind="step",
        start_ms=result.step.started_ms,
        duration_ms=result.step.elapsed_ms,
        error=(result.reason or result.outcome.value) if result.outcome in BAD_OUTCOMES else None,
        attributes={
            "sendoff.step.type": result.step.type,
            "sendoff.test.file": result.step.path,
            "sendoff.iteration": result.iteration,
        },
    )
