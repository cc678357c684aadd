"""The arguments that choose among captured exchanges."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sendoff.capture.har import marked_in, written_time
from sendoff.capture.marks import unmarked
from sendoff.capture.store import Query, TrafficStore
from sendoff.model.capture import Captured
from sendoff.model.errors import UsageError
from sendoff.model.wording import read_duration
from sendoff.operations.arguments import AnyText, Arguments, Decoded, Name
from sendoff.operations.definition import Context
from sendoff.workspace.disk import with_home
from sendoff.workspace.history import timestamp
from sendoff.workspace.traffic import position_of


def store_of(context: Context) -> TrafficStore:
    return context.workspace.kept(TrafficStore)


def har_path(context: Context, given: str) -> Path:
    if context.caller.is_agent:
        return context.session.confine(given)
    return context.workspace.root / with_home(given)


class Recent(Arguments):
    since: AnyText = Field(default="", description='Only from this ISO time on, or from "10m" or "2h" ago.')
    host: AnyText = Field(default="", description="Only hosts that contain this.")

    @property
    def start(self) -> str:
        seconds_ago = read_duration(self.since, bare_unit="")  # a bare number may be a date
        try:
            if seconds_ago is not None:
                return timestamp(timedelta(seconds=seconds_ago))
            return self.since and written_time(datetime.fromisoformat(self.since.strip()))
        except (ValueError, OverflowError):
            hint = "Write it like 2026-03-01T09:30:00Z, 90s, 10m or 2h."
            raise UsageError("invalid_arguments", f'"{self.since}" is not a time.', hint) from None

    def query(self) -> Query:
        return Query(host=self.host, since=self.start)

    def positions(self, context: Context) -> Sequence[int]:
        redactor = context.session.redactor if context.caller.is_agent else None
        return store_of(context).find(self.query(), redactor)


class Filters(Recent):
    search: AnyText = Field(
        default="", description="Words in the method, URL, status, type, program or error."
    )
    deep: bool = Field(default=False, description="Also search headers and bodies.")
    method: AnyText = Field(default="", description="Only this method.")
    status: AnyText = Field(
        default="", description='Such as "404" or "5xx"; "failed" is 400 up, or no response.'
    )
    program: AnyText = Field(default="", description="Only programs whose name contains this.")
    after: AnyText = Field(default="", description="Only what came after the exchange with this id.")

    def query(self) -> Query:
        status = self.status.strip().lower()
        if not re.fullmatch(r"[1-5](?:\d\d|xx)|failed|", status):
            raise UsageError(
                "invalid_arguments", f'"{self.status}" is not a status.', "Give 404, 5xx or failed."
            )
        is_code = status[:1].isdigit()
        return Query(
            search=self.search,
            is_deep=self.deep,
            method=self.method,
            host=self.host,
            program=self.program,
            statuses=(int(status.replace("x", "0")), int(status.replace("x", "9"))) if is_code else None,
            only_failed=status == "failed",
            since=self.start,
            after=position_of(self.after) if self.after else 0,
        )


class Selects(Recent):
    ids: Annotated[list[Name], Decoded] = Field(default=[], description="Exchanges' ids. By default all.")

    def positions(self, context: Context) -> Sequence[int]:
        found = super().positions(context)
        if self.ids:
            found = sorted(set(found) & set(store_of(context).positions(self.ids)))
        if not found:
            raise _nothing()
        return found


class SelectsOrReads(Selects):
    har: AnyText = Field(default="", description="A HAR file in the workspace, in place of captured traffic.")

    def marked(self, context: Context) -> list[Captured]:
        """In the order in which they began."""
        session = context.session
        if self.har and self.ids:
            raise UsageError("invalid_arguments", "Pass either ids or har.", "ids are of captured traffic.")
        if self.har:
            held = marked_in(har_path(context, self.har), session.redactor, session.limits)
            found = [it for it in held if it.time >= self.start and self.host.lower() in unmarked(it.host)]
        else:
            found = list(store_of(context).marked(self.positions(context)))
        if not found:
            raise _nothing()
        return sorted(found, key=lambda exchange: exchange.time)


def _nothing() -> UsageError:
    return UsageError(
        "not_found", "No captured exchange matches.", "Capture some traffic, or open a HAR file."
    )
