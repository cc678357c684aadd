"""What was sent and what came back. Everything arrives here already redacted."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice
from sqlite3 import Row

from sendoff.model.errors import UsageError
from sendoff.model.folding import words_of
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, HistoryEntry
from sendoff.model.settings import Limits
from sendoff.model.traces import Course
from sendoff.workspace.certificates import add_certificates
from sendoff.workspace.courses import add_courses
from sendoff.workspace.database import Database
from sendoff.workspace.history_lines import HistoryLines, Wanted
from sendoff.workspace.lines import Masking
from sendoff.workspace.measurements import add_measurements

_LISTED = [name for name in HistoryEntry.model_fields if name != "ref"]
_NEWER_THAN_ANY = 2**62
_AT_A_TIME = 100
_ANSWERED = """
    position > ?4 AND status IS NOT NULL
    AND (
        EXISTS (SELECT 1 FROM json_each(?1) WHERE substr(url, 1, length(value)) = value)
        OR request_id IN (SELECT value FROM json_each(?2))
    )
    AND (?3 = '[]' OR run_id IN (SELECT value FROM json_each(?3)))
"""
_RUNS_OLDER_THAN_HISTORY = """
    DELETE FROM runs
    WHERE time < ifnull((SELECT time FROM history ORDER BY position LIMIT 1), '9')
    AND run_id NOT IN (SELECT run_id FROM history WHERE run_id IS NOT NULL)
"""


def timestamp(ago: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - ago).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass(frozen=True)
class Record:
    exchange: Exchange
    caller: str
    run_id: str | None = None
    kind: str = "http"
    time: str = field(default_factory=timestamp)
    was_refused: bool = False
    """A guard or a person stopped it, which says nothing about the API."""

    is_login: bool = False
    """It was sent to fetch another request's token."""

    course: Course | None = None


@dataclass(frozen=True)
class HistoryPage:
    entries: list[HistoryEntry]
    total: int
    next_before: int | None


class History:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self._limits = limits
        self._lines = HistoryLines(database)

    def add(self, records: Sequence[Record]) -> None:
        rows = [_row(record) for record in records]
        if not rows:
            return
        columns, marks = ", ".join(rows[0]), ", ".join(f":{name}" for name in rows[0])
        with self._database.transaction() as connection:
            connection.executemany(f"INSERT INTO history ({columns}) VALUES ({marks})", rows)
            sends = [(record.exchange, record.time) for record in records if not record.was_refused]
            add_measurements(connection, sends)
            add_certificates(connection, sends)
            add_courses(connection, ((it.exchange.history_id, it.course) for it in records if it.course))

    def search(
        self,
        *,
        text: str = "",
        kind: str = "",
        caller: str = "",
        masking: Masking | None = None,
        limit: int,
        before: int | None = None,
    ) -> HistoryPage:
        """Newest first. Paging is by position, so a request sent meanwhile shifts no page.

        With `masking`, a secret that has become known since a send was recorded cannot be matched.
        """
        wanted = Wanted(words_of(text), kind, caller)
        if not any(wanted):
            return self._page("", [], limit, before)

        self._database.insist_on_file()
        matches = self._lines.matching(wanted, masking)
        positions = list(islice(matches.newest_first(before or _NEWER_THAN_ANY), limit + 1))
        return _page_of(self._at(positions), limit, len(matches))

    def find(
        self, words: Sequence[str], limit: int, offset: int, masking: Masking
    ) -> tuple[list[HistoryEntry], int]:
        """As `search`, but paged by number, for a list that has other things before these."""
        self._database.insist_on_file()
        matches = self._lines.matching(Wanted(words), masking)
        positions = list(islice(matches.newest_first(_NEWER_THAN_ANY), offset, offset + limit))
        return list(map(_entry, self._at(positions))), len(matches)

    def of_request(self, request_id: str, *, limit: int, before: int | None = None) -> HistoryPage:
        return self._page("WHERE request_id = ?", [request_id], limit, before)

    def answered(
        self, starts: Sequence[str], request_ids: Sequence[str], run_ids: Sequence[str], after: int = 0
    ) -> Iterator[tuple[HistoryEntry, str | None]]:
        """Newest first, with its request's id: what got a response, at one of those starts of a URL or as
        one of those requests. With `run_ids`, only what those runs sent. `after` is a position.
        """
        self._database.insist_on_file()
        query = (
            f"SELECT request_id, {', '.join(_LISTED)} FROM history WHERE {_ANSWERED} ORDER BY position DESC"
        )
        lists = (json.dumps(list(it)) for it in (starts, request_ids, run_ids))
        rows = self._database.rows(query, [*lists, after])
        return ((_entry(row), row["request_id"]) for row in rows)

    def after(self, position: int) -> Iterator[tuple[int, HistoryEntry]]:
        """Oldest first, with their positions. They are read a few at a time."""
        self._database.insist_on_file()
        query = f"SELECT position, {', '.join(_LISTED)} FROM history WHERE position > ? ORDER BY position"
        while rows := self._database.rows(f"{query} LIMIT {_AT_A_TIME}", [position]):
            yield from ((row["position"], _entry(row)) for row in rows)
            position = rows[-1]["position"]

    def newest_position(self) -> int:
        """Zero while it is empty."""
        return int(self._database.rows("SELECT ifnull(max(position), 0) FROM history")[0][0])

    def oldest_id(self) -> str:
        """It changes whenever entries are dropped, since they go oldest first. Blank while it is empty."""
        rows = self._database.rows("SELECT history_id FROM history ORDER BY position LIMIT 1")
        return str(rows[0][0]) if rows else ""

    def _page(self, where: str, parameters: list[object], limit: int, before: int | None) -> HistoryPage:
        self._database.insist_on_file()
        total = self._database.rows(f"SELECT count(*) FROM history {where}", parameters)[0][0]
        older = f"{where or 'WHERE 1'} AND position < ?"
        return _page_of(
            self._newest(older, [*parameters, before or _NEWER_THAN_ANY], limit + 1), limit, total
        )

    def _at(self, positions: list[int]) -> list[Row]:
        return self._newest(
            f"WHERE position IN ({', '.join('?' * len(positions))})", positions, len(positions)
        )

    def _newest(self, where: str, parameters: Sequence[object], limit: int) -> list[Row]:
        query = f"SELECT position, {', '.join(_LISTED)} FROM history {where} ORDER BY position DESC LIMIT ?"
        return self._database.rows(query, [*parameters, limit])

    def follow(self, new_ids: Mapping[str, str]) -> None:
        """Requests that went by their paths have other ids now, and keep their responses."""
        if not new_ids:
            return
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE history SET request_id = ? WHERE request_id = ?",
                [(new, old) for old, new in new_ids.items()],
            )

    def entry(self, history_id: str) -> HistoryEntry:
        return _entry(self._find(history_id, ", ".join(_LISTED)))

    def exchange(self, history_id: str) -> Exchange:
        return Exchange.model_validate_json(self._find(history_id, "exchange")[0])

    def _find(self, history_id: str, columns: str) -> Row:
        """The entry with this id, or the newest one for `last`."""
        if history_id == "last":
            rows = self._database.rows(f"SELECT {columns} FROM history ORDER BY position DESC LIMIT 1")
        else:
            rows = self._database.rows(f"SELECT {columns} FROM history WHERE history_id = ?", [history_id])
        if not rows:
            raise UsageError(
                "not_found", f'History has no entry "{history_id}".', "List the history to see what it holds."
            )
        found: Row = rows[0]
        return found

    def clear(self) -> int:
        """A run that is going on keeps its row, which its next results need."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM runs WHERE json_extract(run, '$.state') != 'running'")
            connection.execute("DELETE FROM certificates")
            connection.execute("DELETE FROM monitor_results")
            return connection.execute("DELETE FROM history").rowcount

    def prune(self) -> None:
        """Drop what is too old, then the oldest exchanges until the rest fits."""
        cutoff = timestamp(ago=timedelta(days=self._limits.history_days))
        with self._database.transaction() as connection:
            for table in ("runs", "certificates", "monitor_results"):
                connection.execute(f"DELETE FROM {table} WHERE time < ?", [cutoff])
            for table in ("history", "audit"):
                # Rows are in time order, so this reads only as far as the first one to keep.
                first_kept = f"(SELECT rowid FROM {table} WHERE time >= ? ORDER BY rowid LIMIT 1)"
                connection.execute(
                    f"DELETE FROM {table} WHERE rowid < ifnull({first_kept}, 1 << 62)", [cutoff]
                )

            while self._used_bytes() > self._limits.history_bytes:
                tenth = "SELECT count(*) / 10 + 1 FROM history"
                oldest = f"SELECT position FROM history ORDER BY position LIMIT ({tenth})"
                removed = connection.execute(f"DELETE FROM history WHERE position IN ({oldest})").rowcount
                connection.execute(_RUNS_OLDER_THAN_HISTORY)  # or their results would crowd history out
                if not removed:
                    break

    def _used_bytes(self) -> int:
        pages, free, size = (
            self._database.rows(f"PRAGMA {name}")[0][0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)


def _page_of(rows: list[Row], limit: int, total: int) -> HistoryPage:
    """A row beyond `limit` shows that there is a next page."""
    next_before = rows[limit - 1]["position"] if len(rows) > limit else None
    return HistoryPage([_entry(row) for row in rows[:limit]], total, next_before)


def _entry(row: Row) -> HistoryEntry:
    ref = Ref(kind="history", history_id=row["history_id"])
    return HistoryEntry.model_validate({name: row[name] for name in _LISTED} | {"ref": ref})


def _row(record: Record) -> dict[str, object]:
    exchange = record.exchange
    return {
        "history_id": exchange.history_id,
        "time": record.time,
        "kind": record.kind,
        "name": exchange.name,
        "method": exchange.request.method,
        "url": exchange.request.url,
        "status": exchange.status,
        "outcome": exchange.outcome.value,
        "duration_ms": exchange.timing.total_ms,
        "body_bytes": exchange.body_bytes,
        "environment": exchange.environment,
        "caller": record.caller,
        "run_id": record.run_id,
        "request_id": exchange.ref.request_id if exchange.ref else None,
        "exchange": exchange.model_dump_json(),
    }
