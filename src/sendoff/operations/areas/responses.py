"""Earlier responses, how two differ, and what can be made of a value in one."""

import asyncio
from contextlib import suppress
from typing import Literal

from pydantic import Field

from sendoff.engine import suggestions
from sendoff.insight.comparing import compare_masked
from sendoff.model.base import Model
from sendoff.model.comparison import ResponseComparison
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json, Location
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, HistoryEntry
from sendoff.operations.arguments import AnyText, Arguments, Name, Paged, RequestName, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.paging import Page


class RequestHistory(Paged):
    collection: AnyText = Field(default="", description="The request's collection, by name or id.")
    request: RequestName


@operation(
    Effect.READS,
    usage=Usage(
        title="List a request's earlier responses",
        when="to see how one saved request answered before, or to get ids for compare_responses.",
        when_not="for everything that was sent; use history_list.",
        keywords="previous past responses of one request status duration size over time",
    ),
    example={"collection": "Shop", "request": "Health"},
)
async def request_history(context: Context, arguments: RequestHistory) -> Page[HistoryEntry]:
    """Lists the responses of one saved request, newest first, with time, status, duration and size."""
    collections = context.workspace.collections
    step = collections.step(collections.find_request(arguments.collection, arguments.request))
    return _responses_of(context, step.ref, arguments)


class EarlierResponses(Paged):
    ref: Ref | None = None
    history_ids: list[str] = []
    """For a request that is not saved, and so has no `ref`: what its tab has sent, newest first."""


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def earlier_responses(context: Context, arguments: EarlierResponses) -> Page[HistoryEntry]:
    """As `request_history`, for a request that the window has open. Its file need no longer exist."""
    if arguments.ref:
        return _responses_of(context, arguments.ref, arguments)

    entries = []
    for history_id in arguments.history_ids[: arguments.limit]:
        with suppress(SendoffError):  # history has been cleared since
            entries.append(context.workspace.history.entry(history_id))
    return Page[HistoryEntry](items=entries, total=len(entries))


def _responses_of(context: Context, ref: Ref | None, wanted: Paged) -> Page[HistoryEntry]:
    if ref is None or not ref.request_id:
        return Page[HistoryEntry](items=[], total=0)
    found = context.workspace.history.of_request(ref.request_id, limit=wanted.limit, before=wanted.position)
    more = str(found.next_before) if found.next_before else None
    return Page[HistoryEntry](items=found.entries, total=found.total, next_cursor=more)


class CompareResponses(Sized):
    before: Name = Field(description="The historyId of the earlier response.")
    after: Name = Field(default="last", description='That of the later one, or "last" for the newest entry.')


@operation(
    Effect.READS,
    usage=Usage(
        title="Compare two responses",
        when="to see what changed between two sends. Get their ids from request_history or history_list.",
        when_not="for two whole runs; use compare_runs.",
        keywords="diff difference changed regression before after json fields headers",
    ),
    example={"before": "last", "after": "last"},
)
async def compare_responses(context: Context, arguments: CompareResponses) -> ResponseComparison:
    """Compares status, timing, headers and bodies: JSON field by field, and other text line by line.

    It reads history, where secrets are masked, so a change from one secret to another is not seen.
    """
    before, after = map(context.workspace.history.exchange, (arguments.before, arguments.after))
    return await compare_masked(before, after, context.session.redactor)


class SuggestUses(Arguments):
    part: Literal["body", "text", "header", "cookie"]
    """`body` is a value in JSON, and `text` a stretch of any body."""

    location: Location = ()
    """The keys that lead to the value, or the name of the header or cookie."""

    value: Json = None
    length: int | None = None
    history_id: str = ""


class Uses(Model):
    checks: list[Check] = []
    variable: str = ""
    source: str = ""
    """Empty when there is no way to extract the value, or none that does not give a secret away."""


@operation(
    Effect.READS | PERSON_UNMASKED,
    example={"part": "body", "location": ["status"], "value": "ok"},
)
async def suggest_uses(context: Context, arguments: SuggestUses) -> Uses:
    """Gives checks that a value of a response would pass, and a way to extract it."""
    redactor, location = context.session.redactor, arguments.location
    if arguments.part == "header":
        found = suggestions.for_header(str(location[0]), arguments.value, redactor)
    elif arguments.part == "cookie":
        found = suggestions.for_cookie(str(location[0]), redactor)
    elif arguments.part == "text":
        found = suggestions.for_text(arguments.value, _stored(context, arguments.history_id), redactor)
    else:
        stored = _stored(context, arguments.history_id)
        found = await asyncio.to_thread(
            suggestions.for_field, location, arguments.value, arguments.length, stored, redactor
        )
    return Uses(**found._asdict()) if found else Uses()


def _stored(context: Context, history_id: str) -> Exchange | None:
    with suppress(SendoffError):
        return context.workspace.history.exchange(history_id)
    return None
