"""A send or a run as a tree of spans."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.refs import Ref
from sendoff.model.wording import counted

TraceKind = Literal["send", "run"]


def trace_id_of(key: str) -> str:
    """`key` is a run's id, or a lone send's. Derived ids need no storing, and an export can be repeated."""
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def span_id_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[-16:]


class Part(NamedTuple):
    name: str
    start_ms: float
    """Since its send began."""

    duration_ms: float


class Course(NamedTuple):
    """How one send spent its time. It is kept beside history."""

    trace_key: str
    parent: str
    """The history id of the send that it was made for, if there is one."""

    start_ns: int
    duration_ms: float
    parts: list[Part]
    iteration: int


class TraceSpan(Model):
    span_id: str
    parent_id: str | None
    name: str
    kind: Literal["run", "send", "step", "part"]
    start_ms: float
    """Since the trace began."""

    duration_ms: float
    error: str | None = None
    attributes: dict[str, str | int] = {}
    history_id: str | None = None


class TraceHead(Model):
    trace_id: str
    name: str
    start_ns: int
    duration_ms: float
    ref: Ref


class Trace(TraceHead):
    spans: list[TraceSpan]
    is_cut: bool = False


def as_tree(spans: Iterable[TraceSpan]) -> Iterator[tuple[int, TraceSpan]]:
    """Each with its depth, under its parent and in the order of their starts."""
    listed = sorted(spans, key=lambda span: span.start_ms)
    known, children = {span.span_id for span in listed}, defaultdict[str | None, list[TraceSpan]](list)
    for span in listed:
        children[span.parent_id if span.parent_id in known else None].append(span)

    def under(parent: str | None, depth: int) -> Iterator[tuple[int, TraceSpan]]:
        for span in children[parent]:
            yield depth, span
            yield from under(span.span_id, depth + 1)

    return under(None, 0)


class Exported(Model):
    endpoint: str
    traces: int
    spans: int
    """Those that the collector took."""

    trace_ids: list[str]
    warnings: list[str]

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.COULD_NOT_RUN if self.warnings else ExitCode.PASSED

    @property
    def in_words(self) -> str:
        return f"Sent {counted(self.spans, 'span')} of {counted(self.traces, 'trace')} to {self.endpoint}"
