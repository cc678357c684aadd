"""Captured traffic: listing, reading and counting it, and HAR files of it."""

import asyncio
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from sendoff.capture.figures import Figures, Tally, figures_of
from sendoff.capture.har import har_of, marked_in
from sendoff.capture.masking import masked_again
from sendoff.capture.rulebook import Rulebook, colour_of
from sendoff.formats.exporting import Exported
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.capture import Captured, Line
from sendoff.model.errors import UsageError
from sendoff.model.wording import counted
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.areas.capture import CaptureState, state_of
from sendoff.operations.arguments import AnyText, Confirmable, Name, Paged, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.export_outputs import ToAnywhere, ToTextOrWorkspace
from sendoff.operations.paging import Page
from sendoff.operations.traffic_arguments import Filters, Selects, har_path, store_of
from sendoff.workspace.traffic import id_at

__all__ = ["Figures", "Tally"]


def _lines(context: Context, positions: Sequence[int]) -> list[Line]:
    rules, redactor = Rulebook(context.session).enabled(), context.session.redactor
    # A secret may have become known since, and a highlight must not tell what it is.
    lines = (line.replace(url=redactor.text(line.url)) for line in store_of(context).lines(positions))
    return [line.replace(highlight=colour_of(line, rules)) for line in lines]


class ListExchanges(Filters, Paged):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="List captured traffic",
        when="to see or search what a program sent through the capture proxy, or what an opened HAR holds.",
        when_not="for headers and bodies; use debugger_exchange.",
        keywords="http debugger intercepted calls network find filter",
    ),
    example={"status": "2xx", "limit": 20},
)
async def debugger_exchanges(context: Context, arguments: ListExchanges) -> Page[Line]:
    """Lists captured exchanges, newest first, each with its status, its send, wait and receive times, the
    server's address, and the program with its process id and account.
    """
    found = arguments.positions(context)
    older = [
        position for position in reversed(found) if not arguments.cursor or position < arguments.position
    ]
    page = older[: arguments.limit]
    more = str(page[-1]) if len(older) > len(page) else None
    return Page(items=_lines(context, page), total=len(found), next_cursor=more)


class Follows(Filters):
    limit: int = 500


class Followed(Model):
    state: CaptureState
    lines: list[Line]
    """The next that match, oldest first."""

    first: int
    """The position of the oldest that is still kept."""

    reached: str
    """What to give as `after` next time."""

    is_behind: bool


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def follow_capture(context: Context, arguments: Follows) -> Followed:
    """For a live list."""
    state, (first, last) = state_of(context), store_of(context).span()
    found = [position for position in arguments.positions(context) if position <= last]
    page, is_behind = found[: arguments.limit], len(found) > arguments.limit
    reached = id_at(page[-1] if is_behind else last)
    return Followed(
        state=state, lines=_lines(context, page), first=first, reached=reached, is_behind=is_behind
    )


class NamesExchange(Sized):
    id: Name = Field(description='Such as "c12". "last" is the newest.')


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a captured exchange",
        when="to see the headers and bodies of one exchange from debugger_exchanges.",
        when_not="for a request that Sendoff sent; use read_response.",
        keywords="http debugger intercepted detail payload",
    ),
    example={"id": "last"},
)
async def debugger_exchange(context: Context, arguments: NamesExchange) -> Captured:
    """Gives one captured request and its response, masked, with its timing and the rules that changed it."""
    store = store_of(context)
    found = store.exchange(id_at(store.span()[1]) if arguments.id == "last" else arguments.id)
    return masked_again(found, context.session.redactor)


@operation(
    Effect.READS,
    usage=Usage(
        title="Count captured traffic",
        when="to see which hosts and programs are busy, slow or failing in what was captured.",
        when_not="for Sendoff's own sends; use response_time_stats.",
        keywords="http debugger statistics summary totals",
    ),
    example={},
)
async def debugger_stats(context: Context, arguments: Filters) -> Figures:
    """Gives counts, failures, bytes and times: in all, by status, host and program, and the slowest."""
    return figures_of(list(store_of(context).lines(arguments.positions(context))))


class ManagesSession(Selects, Confirmable):
    action: Literal["save", "open", "clear"] = Field(description="ids, since and host choose what is saved.")
    path: AnyText = Field(default="", description="The HAR file, in the workspace.")
    append: bool = Field(default=False, description="For open: keep what is there. Otherwise it is replaced.")

    @model_validator(mode="after")
    def _only_saving_chooses(self) -> Self:
        if self.action != "save" and (self.ids or self.since or self.host):
            message = f"Nothing was changed: {self.action} takes every exchange, and cannot choose."
            raise UsageError("invalid_arguments", message, "Leave out ids, since and host.")
        if self.action == "clear" and self.path:
            message = "Nothing was changed: clear saves no file."
            raise UsageError("invalid_arguments", message, "Save first, and then clear without a path.")
        return self

    def file(self) -> str:
        if not self.path:
            raise UsageError("invalid_arguments", f"To {self.action} needs a path.", "Name a .har file.")
        return self.path

    def outlet(self, context: Context) -> ToAnywhere | ToTextOrWorkspace:
        if context.caller.is_agent:
            return ToTextOrWorkspace(output=self.file())
        return ToAnywhere(output=self.file(), within=context.workspace.root)


class SessionChanged(Model):
    exchanges: int
    """How many were saved, opened or cleared."""

    path: str | None = None
    notes: list[str] = []


def _traffic_lost(context: Context, arguments: ManagesSession) -> str | None:
    if arguments.action == "save":
        return arguments.outlet(context).loss(context, _exported(b"new"))
    count = store_of(context).count()
    is_lost = count and (arguments.action == "clear" or not arguments.append)
    return f"discard {counted(count, 'captured exchange')}" if is_lost else None


def _exported(content: bytes) -> Exported:
    return Exported({"capture.har": content}, [])


@operation(
    Effect.WRITES | Effect.DESTROYS | Effect.ASKS,
    consent=_traffic_lost,
    usage=Usage(
        title="Save, open or clear captured traffic",
        when="to keep or share a capture as HAR, to look into a HAR file, or to start afresh.",
        when_not="to make requests of a HAR; use debugger_save_to_collection.",
        keywords="http debugger archive devtools export load",
    ),
    example={"action": "save", "path": "exports/capture.har"},
)
async def debugger_session(context: Context, arguments: ManagesSession) -> SessionChanged:
    """Saves captured traffic as a masked HAR file, opens a HAR file as captured traffic, or clears it."""
    if arguments.action == "save":
        return await _save(context, arguments)
    if arguments.action == "open":
        return await _open(context, arguments)

    store = store_of(context)
    await context.caller.clear(Writing(action="clear the captured traffic"))
    count = store.count()
    store.clear()
    return SessionChanged(exchanges=count)


async def _save(context: Context, arguments: ManagesSession) -> SessionChanged:
    redactor, exchanges = context.session.redactor, store_of(context).exchanges(arguments.positions(context))
    masked = [masked_again(exchange, redactor) for exchange in exchanges]
    exported = _exported(await asyncio.to_thread(har_of, masked))
    report = await write_once_approved(
        context,
        Writing(action="save the captured traffic"),
        lambda within: arguments.outlet(within).deliver(within, exported),
    )
    return SessionChanged(exchanges=len(masked), path=report.files[0].path)


async def _open(context: Context, arguments: ManagesSession) -> SessionChanged:
    session, store = context.session, store_of(context)
    opened = marked_in(har_path(context, arguments.file()), session.redactor, session.limits)
    await context.caller.clear(Writing(action=f"open {arguments.path} as captured traffic"))
    store.add(*opened, replacing=not arguments.append)

    kept = min(store.count(), len(opened))
    note = f"Only the file's last {kept:,} fit within the limits capturedExchanges and capturedBytes."
    return SessionChanged(exchanges=kept, path=arguments.path, notes=[note] if kept < len(opened) else [])
