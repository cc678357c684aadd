"""The recordings that a workspace has stored: its history and its captured traffic."""

import heapq
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from sendoff.capture.har import written_time
from sendoff.capture.store import TrafficStore
from sendoff.model.errors import UsageError
from sendoff.model.results import Exchange, HistoryEntry
from sendoff.model.setups import RunOrigin
from sendoff.model.traffic import Recording, Source
from sendoff.workspace.workspace import Workspace

_UPSTREAMS_FAULTS = (
    "connection_failed", "connection_lost", "connection_refused", "dns_failed", "timeout", "tls_failed",
    "unreachable",
)  # fmt: skip
"""Any other error without a response is of a guard, a variable, a script or this machine's settings."""

_RUNS_AT_ONCE = 64


class Stored(NamedTuple):
    store: str
    position: int
    recording: Recording | None
    """None for what is no evidence, such as a request of a fuzzer."""


def newest_positions(workspace: Workspace) -> dict[str, int]:
    return {"history": workspace.history.newest_position(), "capture": workspace.kept(TrafficStore).span()[1]}


def stored_after(workspace: Workspace, positions: Mapping[str, int]) -> Iterator[Stored]:
    """Each store's in its own order, and between the stores the older first."""
    return heapq.merge(
        _sent(workspace, positions.get("history", 0)),
        _captured(workspace, positions.get("capture", 0)),
        key=lambda it: it.recording.time if it.recording else "",
    )


def stored_since(workspace: Workspace, time: str) -> Iterator[Recording]:
    return (it.recording for it in stored_after(workspace, {}) if it.recording and it.recording.time >= time)


def recording_in_history(workspace: Workspace, history_id: str) -> Recording:
    entry = workspace.history.entry(history_id)
    return _recording_of(entry, workspace.history.exchange(entry.history_id), "send")


def _captured(workspace: Workspace, after: int) -> Iterator[Stored]:
    store = workspace.kept(TrafficStore)
    position, last = after, store.span()[1]
    for position, recording in store.recordings(after):
        yield Stored("capture", position, recording)
    if position < last:  # it ends with tunnels
        yield Stored("capture", last, None)


def _sent(workspace: Workspace, after: int) -> Iterator[Stored]:
    origin_of = lru_cache(_RUNS_AT_ONCE)(workspace.runs.origin_of)
    for position, entry in workspace.history.after(after):
        origin = origin_of(entry.run_id) if entry.run_id else None
        is_evidence = entry.kind == "http" and not (origin and origin.is_trial)
        yield Stored("history", position, _evidence(workspace, entry, origin) if is_evidence else None)


def _evidence(workspace: Workspace, entry: HistoryEntry, origin: RunOrigin | None) -> Recording | None:
    with suppress(UsageError):  # it has been pruned meanwhile
        exchange = workspace.history.exchange(entry.history_id)
        if exchange.status or (exchange.error and exchange.error.code in _UPSTREAMS_FAULTS):
            source: Source = "send" if origin is None else "monitor" if origin.is_a_monitors else "run"
            return _recording_of(entry, exchange, source)
    return None


def _recording_of(entry: HistoryEntry, exchange: Exchange, source: Source) -> Recording:
    request, error = exchange.request, exchange.error
    began = datetime.fromisoformat(entry.time) - timedelta(milliseconds=entry.duration_ms)
    return Recording(
        id=entry.history_id,
        source=source,
        time=written_time(began),
        method=request.method,
        url=request.url,
        request_headers=request.headers,
        request_body=request.body,
        status=exchange.status,
        headers=exchange.headers,
        body=exchange.body,
        body_state=exchange.body_state,
        error=error.message if error and exchange.status is None else None,
        duration_ms=entry.duration_ms,
    )
