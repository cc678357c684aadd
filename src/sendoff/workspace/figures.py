"""Questions about many sends or runs at once, answered without reading a response."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from sqlite3 import Row
from typing import NamedTuple

from sendoff.model.figures import RECENT_SENDS
from sendoff.model.results import BAD_VERDICTS, Outcome, Timing
from sendoff.model.runs import Run
from sendoff.workspace.database import Database

# Without statistics, SQLite would take a larger index that also has the column.
_FAILURES = "measurements INDEXED BY measurements_of_failures WHERE has_failed"
_TIME_COLUMNS = {name: name for name in Timing.model_fields} | {"total_ms": "response_ms"}


class Send(NamedTuple):
    position: int
    history_id: str
    request_id: str | None
    time: str
    kind: str
    name: str
    method: str
    url: str
    status: int | None
    outcome: str
    duration_ms: float
    environment: str | None
    caller: str
    run_id: str | None
    has_failed: bool
    error: str | None
    hint: str | None
    failed_check: str | None

    @property
    def has_passed(self) -> bool:
        return self.outcome == Outcome.PASSED


class Recent(NamedTuple):
    """One request's newest sends."""

    sends: int
    failures: int
    response_times: list[float]
    """Shortest first."""

    newest: int
    """A position."""


class TimeSpent(NamedTuple):
    responses: int
    new_connections: int
    milliseconds: dict[str, float]
    """Added up for each field of `Timing`."""

    @property
    def mean_ms(self) -> float:
        return self.milliseconds["total_ms"] / self.responses


class Pace(NamedTuple):
    request_id: str
    responses: int
    mean_ms: float
    slowest_ms: float


class RunsOfDay(NamedTuple):
    runs: int = 0
    failed_runs: int = 0
    failed_checks: int = 0


# The columns that both tables have are read from history.
_SENDS = "SELECT {} FROM history JOIN measurements USING (position)".format(
    ", ".join(name if name in Send._fields[-4:] else f"history.{name}" for name in Send._fields)
)


class Figures:
    """Where an `environment` is given, it is a name, and only the sends made in it count."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def sends_at(self, positions: Sequence[int]) -> list[Send]:
        """Newest first."""
        query = f"{_SENDS} WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position DESC"
        return [Send(*row) for row in self._database.rows(query, [json.dumps(positions)])]

    def failures(
        self, request_ids: Sequence[str] | None, environment: str | None, *, limit: int, before: int
    ) -> tuple[list[Send], int]:
        """The newest that lie before a position, and how many there are in all."""
        self._database.insist_on_file()
        source, parameters = _FAILURES, []
        if request_ids is not None:
            source += " AND request_id IN (SELECT value FROM json_each(?))"
            parameters.append(json.dumps(request_ids))
        if environment is not None:
            source += " AND environment = ?"
            parameters.append(environment)

        total = self._database.rows(f"SELECT count(*) FROM {source}", parameters)[0][0]
        rows = self._database.rows(
            f"SELECT position FROM {source} AND position < ? ORDER BY position DESC LIMIT ?",
            [*parameters, before or 2**62, limit],
        )
        return self.sends_at([row[0] for row in rows]), total

    def standing_failures(self, request_ids: Sequence[str]) -> list[Send]:
        """The newest send of each of these requests, where that one failed."""
        newest = "FROM measurements WHERE request_id = value ORDER BY position DESC LIMIT 1"
        query = (
            f"SELECT json_group_array((SELECT iif(has_failed, position, NULL) {newest})) FROM json_each(?)"
        )
        positions = json.loads(self._database.rows(query, [json.dumps(request_ids)])[0][0])
        return self.sends_at(list(filter(None, positions)))

    def recent_sends(self, request_id: str, environment: str | None) -> list[Send]:
        """Newest first."""
        rows = self._over_recent("json_group_array(position)", [request_id], environment)
        return self.sends_at(json.loads(rows[0][1])) if rows else []

    def recent(self, request_ids: Sequence[str], environment: str | None) -> dict[str, Recent]:
        """For each of these requests that has been sent."""
        figures = "count(*), sum(has_failed), json_group_array(response_ms), max(position)"
        return {
            request_id: Recent(sends, failures, _sorted_times(times), newest)
            for request_id, sends, failures, times, newest in self._over_recent(
                figures, request_ids, environment
            )
        }

    def time_spent(self, request_ids: Sequence[str], environment: str | None) -> dict[str, TimeSpent]:
        """For each of these requests that has had a response."""
        sums = ", ".join(f"sum({column})" for column in _TIME_COLUMNS.values())
        figures = f"count(*), sum(connect_ms > 0), {sums}"
        rows = self._over_recent(figures, request_ids, environment, "response_ms IS NOT NULL")
        return {
            request_id: TimeSpent(responses, new_connections, dict(zip(_TIME_COLUMNS, times, strict=True)))
            for request_id, responses, new_connections, *times in rows
        }

    def _over_recent(
        self, figures: str, request_ids: Sequence[str], environment: str | None, condition: str = "1"
    ) -> list[Row]:
        self._database.insist_on_file()
        narrowing = "" if environment is None else "AND environment = ?2"
        oldest = (
            f"SELECT position FROM measurements WHERE request_id = value {narrowing} "
            f"ORDER BY position DESC LIMIT 1 OFFSET {RECENT_SENDS - 1}"
        )
        return self._database.rows(
            f"SELECT value, {figures} FROM json_each(?1) AS wanted CROSS JOIN measurements "
            f"WHERE request_id = value AND position >= ifnull(({oldest}), 0) {narrowing} AND {condition} "
            "GROUP BY wanted.rowid",
            [json.dumps(request_ids), *([] if environment is None else [environment])],
        )

    def sends_by_day(self, first_day: str) -> dict[str, Counter[str]]:
        """How many of each kind."""
        self._database.insist_on_file()
        days = defaultdict[str, Counter[str]](Counter)
        query = "SELECT day, kind, count(*) FROM measurements WHERE day >= ? GROUP BY day, kind"
        for day, kind, count in self._database.rows(query, [first_day]):
            days[day][kind] = count
        return dict(days)

    def failures_by_day(self, first_day: str) -> dict[str, int]:
        query = f"SELECT day, count(*) FROM {_FAILURES} AND day >= ? GROUP BY day"
        return dict(self._database.rows(query, [first_day]))

    def median_on(self, day: str) -> float | None:
        answered = "FROM measurements WHERE day = ?1 AND response_ms >= 0"
        middle = f"(SELECT (count(*) - 1) / 2 {answered})"
        rows = self._database.rows(
            f"SELECT response_ms {answered} ORDER BY response_ms LIMIT 1 OFFSET {middle}", [day]
        )
        return rows[0][0] if rows else None

    def slowest(self, request_ids: Sequence[str], first_day: str, limit: int) -> list[Pace]:
        """Those of these requests whose responses since that day took longest on average."""
        rows = self._database.rows(
            "SELECT value, count(*), avg(response_ms) AS mean, max(response_ms) "
            "FROM json_each(?1) AS wanted CROSS JOIN measurements INDEXED BY measurements_by_request "
            "WHERE request_id = value AND day >= ?2 AND response_ms IS NOT NULL AND position >= "
            "(SELECT min(position) FROM measurements INDEXED BY measurements_by_kind WHERE day >= ?2) "
            "GROUP BY wanted.rowid ORDER BY mean DESC LIMIT ?3",
            [json.dumps(request_ids), first_day, limit],
        )
        return [Pace(*row) for row in rows]

    def newest_runs(self, among: int) -> list[Run]:
        """Of so many runs, newest first: the last of each collection and environment to reach its end."""
        rows = self._database.rows(
            "SELECT run, max(place) "
            "FROM (SELECT rowid AS place, run, origin FROM runs ORDER BY 1 DESC LIMIT ?) "
            "WHERE json_extract(run, '$.state') = 'finished' "
            "GROUP BY json_extract(run, '$.name'), json_extract(run, '$.environment'), "
            "json_extract(origin, '$.tests.paths') ORDER BY 2 DESC",
            [among],
        )
        return [Run.model_validate_json(row[0]) for row in rows]

    def runs_by_day(self, since: str) -> dict[str, RunsOfDay]:
        """Those that started at or after a time and reached their end, by the local date of their start."""
        rows = self._database.rows(
            "SELECT date(time, 'localtime'), count(*), "
            "sum(json_extract(run, '$.verdict') IN (?, ?)), sum(json_extract(run, '$.totals.checksFailed')) "
            "FROM runs WHERE time >= ? AND json_extract(run, '$.state') = 'finished' GROUP BY 1",
            [*BAD_VERDICTS, since],
        )
        return {day: RunsOfDay(*counts) for day, *counts in rows}


def _sorted_times(array: str) -> list[float]:
    return sorted(time for time in json.loads(array) if time is not None)
