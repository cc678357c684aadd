"""Judge what a client did after a failure."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sendoff.model.results import CheckStatus
from sendoff.model.scenarios import SpacingCheck
from sendoff.model.wording import counted, duration_text
from sendoff.safety.names import CredentialNames
from sendoff.sandbox.journal import ABANDONED, PENDING, Entry

_TOLERANCE = 0.9
"""A client's timer may fire a little early. A busy machine only makes it later, which does no harm."""


class Finding(NamedTuple):
    status: CheckStatus
    message: str


NO_FAULT_MET = "No request met a fault, so nothing shows how the client copes."
_NOTHING_FAILED = Finding("unverified", NO_FAULT_MET)
_USE_A_KEY = "Send the same body and idempotency key with each try."


def spacing(check: SpacingCheck, entries: list[Entry]) -> Finding:
    if check.between == "all":
        waits = [(one, then, then.arrived - one.arrived, check.min / 1000) for one, then in pairwise(entries)]
    else:
        waits = [
            (
                one,
                then,
                then.arrived - _end_of(one),
                check.min / 1000 if one.retry_after is None else one.retry_after,
            )
            for one, then in _retries(entries)
        ]
    for one, then, waited, wanted in waits:
        if waited < wanted * _TOLERANCE:
            came = f"{_named(then)} came {duration_text(waited * 1000)} after #{one.number} ({one.ending})"
            return Finding("failed", f"{came}, and should have waited {duration_text(wanted * 1000)}.")
    if waits:
        shortest = duration_text(min(it[2] for it in waits) * 1000)
        return Finding("passed", f"{counted(len(waits), 'wait')}, the shortest {shortest}.")
    if check.between == "retries" and not any(it.has_failed for it in entries):
        return _NOTHING_FAILED
    return Finding("unverified", "No request followed another, so there is no wait to measure.")


def recovery(entries: list[Entry]) -> Finding:
    struck = [it for it in entries if it.has_failed and it.fault]
    through = [it for it in entries if not it.has_failed and it.ending != PENDING]
    last_there = {it.target: it.number for it in through}
    last_alike = {_identity(it): it.number for it in through}
    for entry in reversed(struck):
        if last_there.get(entry.target, 0) < entry.number:
            return Finding("failed", f"{_named(entry)} ended as {entry.ending}, and was not tried again.")
    for entry in reversed(struck):
        if last_alike.get(_identity(entry), 0) < entry.number:
            doubt = "What got through later had another query or body, so it may be no retry."
            return Finding("unverified", f"{_named(entry)} ended as {entry.ending}. {doubt}")
    return (
        Finding("passed", f"It got through after {counted(len(struck), 'failure')}.")
        if struck
        else _NOTHING_FAILED
    )


def no_repeat(entries: list[Entry], names: CredentialNames) -> Finding:
    """With another body or another credential, it is another request."""
    refused: dict[object, Entry] = {}
    for entry in entries:
        headers = entry.call.headers.items()
        credentials = tuple(value for name, value in headers if name in names and "idempot" not in name)
        identity = (*_identity(entry), credentials)
        if (first := refused.get(identity)) and _end_of(first) <= entry.arrived:
            return Finding(
                "failed", f"{_named(entry)} is the same as #{first.number}, which got {first.ending}."
            )
        if entry.ending.startswith("4") and not entry.has_failed:
            refused[identity] = entry
    return (
        Finding("passed", f"{counted(len(refused), 'refusal')}, none repeated.")
        if refused
        else _NOTHING_FAILED
    )


def once(entries: list[Entry]) -> Finding:
    """A lost answer is settled once its idempotency key has fetched it again."""
    unsettled: dict[object, Entry] = {}
    writes = [it for it in entries if it.call.method not in ("GET", "HEAD")]
    for entry in writes:
        if entry.is_replay and not entry.has_failed:
            unsettled.pop(_identity(entry), None)
        elif entry.is_carried_out and (first := unsettled.get(_identity(entry))):
            return Finding(
                "failed", f"{_named(entry)} carried out #{first.number} a second time. {_USE_A_KEY}"
            )
        elif entry.is_carried_out and entry.has_failed:
            unsettled[_identity(entry)] = entry

    last_write = {it.target: it for it in writes if it.is_carried_out}
    for first in unsettled.values():
        if (later := last_write[first.target]) is not first:
            doubt = (
                f"{_named(later)} differs from #{first.number}, whose answer was lost, but may be its retry."
            )
            return Finding("unverified", f"{doubt} {_USE_A_KEY}")
    lost = sum(it.is_carried_out and it.has_failed for it in writes)
    return (
        Finding("passed", f"{counted(lost, 'lost answer')}, and no write doubled.")
        if lost
        else _NOTHING_FAILED
    )


def _retries(entries: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """One that was already on its way when the answer left is no retry."""
    alike = defaultdict[object, list[Entry]](list)
    for entry in entries:
        alike[entry.target].append(entry)
    for entry in (it for it in entries if it.has_failed and it.ending != ABANDONED):
        others = alike[entry.target]
        position = bisect_left(others, _end_of(entry), key=lambda it: it.arrived)
        if retry := next((it for it in others[position : position + 2] if it.number > entry.number), None):
            yield entry, retry


def _identity(entry: Entry) -> tuple[object, ...]:
    return *entry.target, tuple(entry.call.query), entry.body_digest


def _end_of(entry: Entry) -> float:
    return entry.answered or entry.arrived


def _named(entry: Entry) -> str:
    return f"#{entry.number} {entry.call.method} {entry.template}".strip()
