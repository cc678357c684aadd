"""Each call leaves a row, however it ends, but for a look that the window takes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.review import Review
from sendoff.workspace.audit import Entry

if TYPE_CHECKING:
    from sendoff.engine.session import Session

# Never a body, a header or a value: the row is kept, and only says what the call was about.
_NAMING_ARGUMENTS = (
    *("method", "url", "host"),
    *("ref", "collection", "folder", "request", "preset", "run_id", "name", "path", "file"),
    *("query", "environment"),
)
_LONGEST_SUBJECT = 200


@contextmanager
def audited(
    session: "Session",
    operation: str,
    caller: Caller,
    arguments: Mapping[str, object],
    *,
    only_reads: bool = False,
) -> Iterator[Entry]:
    """Pages read again every second, so rows for that would crowd out the rest."""
    began, entry = perf_counter(), Entry(caller.name, operation)
    try:
        yield entry
        entry.outcome = "ok"
    except SendoffError as error:
        entry.outcome = error.problem.code
        raise
    finally:
        if caller.is_agent:  # masked last, since the call may have taught the redactor a secret
            entry.operation = session.redactor.text(operation)[:_LONGEST_SUBJECT]
            entry.subject = _subject(session, arguments)
        if not (only_reads and (caller.kind, caller.name) == ("person", "app")):
            _record(session, entry, caller, (perf_counter() - began) * 1000)


def ref_in(result: Model) -> Ref | None:
    """Where a person can see what came of a call."""
    if history_id := getattr(result, "history_id", None):
        return Ref(kind="history", history_id=history_id)
    ref = getattr(result, "ref", None)
    return ref if isinstance(ref, Ref) else None


def _subject(session: "Session", arguments: Mapping[str, object]) -> str:
    given = (_as_text(arguments.get(name)) for name in _NAMING_ARGUMENTS)
    return " · ".join(session.redactor.text(name) for name in given if name)[:_LONGEST_SUBJECT]


def _as_text(argument: object) -> str:
    if isinstance(argument, Ref):
        return " ".join(argument.model_dump(exclude_none=True).values())
    return argument if isinstance(argument, str) else ""


def _record(session: "Session", entry: Entry, caller: Caller, duration_ms: float) -> None:
    """Failing to must not undo or hide what the call did."""
    review = caller.review
    with suppress(SendoffError):
        position = session.workspace.audit.add(entry, duration_ms, review.decisions if review else ())
        if review:
            review.on_decision = partial(_amend, session, position, review)


def _amend(session: "Session", position: int, review: Review) -> None:
    with suppress(SendoffError):
        session.workspace.audit.amend(position, review.decisions)
