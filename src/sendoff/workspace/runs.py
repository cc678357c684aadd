"""Runs and their results, readable from any process while they are still going."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from sendoff.model.errors import UsageError
from sendoff.model.flows.passes import FlowPass
from sendoff.model.folding import words_of
from sendoff.model.results import Outcome, Verdict
from sendoff.model.runs import RequestResult, Run
from sendoff.model.setups import RunOrigin
from sendoff.workspace.database import Database
from sendoff.workspace.flow_runs import add_passes
from sendoff.workspace.lines import Lines, Masking, having
from sendoff.workspace.stored_results import StoredResults

_UNKNOWN_ORIGIN = RunOrigin()
_COUNT_AND_NEWEST = "SELECT count(*), (SELECT run_id FROM runs ORDER BY rowid DESC LIMIT 1) FROM runs"
_LINES = """
    SELECT run_id, json_extract(run, '$.state') = 'running', printf('%s %s %s',
        json_extract(run, '$.name'), json_extract(run, '$.environment'), json_extract(run, '$.verdict'))
    FROM runs WHERE run_id IN (SELECT value FROM json_each(?))
"""
_WITH_OUTCOME = "run_id = ? AND outcome IN (SELECT value FROM json_each(?))"
_IN_REPORT_ORDER = f"""
    SELECT place FROM (
        SELECT rowid AS place, path, coalesce(iteration, json_extract(result, '$.iteration')) AS turn
        FROM run_results WHERE {_WITH_OUTCOME}
    ) ORDER BY turn, min(place) OVER (PARTITION BY turn, path), place
"""
_SAME_TESTS = " AND ".join(
    f"json_extract(runs.origin, '$.tests.{key}') IS json_extract(own.origin, '$.tests.{key}')"
    for key in ("paths", "tags", "name")
)


class Runs:
    def __init__(self, database: Database, lock_folder: Path) -> None:
        self._database = database
        self._lock_folder = lock_folder
        self._ids: list[str] = []
        self._ended: dict[str, str] = {}
        self._searched = Lines([])

    @contextmanager
    def going(self, run_id: str) -> Iterator[None]:
        """Hold the run's lock. A run that is stored as running but holds no lock has died."""
        lock = self._lock(run_id)
        with suppress(OSError):  # a read-only or full disk does not stop a run
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()

    def save(
        self,
        run: Run,
        new_results: Sequence[RequestResult] = (),
        origin: RunOrigin = _UNKNOWN_ORIGIN,
        new_passes: Sequence[FlowPass] = (),
    ) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?) ON CONFLICT (run_id) DO UPDATE SET run = excluded.run",
                (run.run_id, run.started_at, run.model_dump_json(), origin.model_dump_json()),
            )
            connection.executemany(
                "INSERT INTO run_results VALUES (?, ?, ?, ?, ?, ?)",
                [(run.run_id, *_columns_of(result)) for result in new_results],
            )
            add_passes(connection, new_passes)

    def get(self, run_id: str) -> Run:
        """The run with this id, or the newest one for `last`."""
        return self._as_it_stands(self._stored(run_id))

    def origin(self, run: Run) -> RunOrigin:
        return self.origin_of(run.run_id)

    def is_trial(self, run_id: str) -> bool:
        return self.origin_of(run_id).is_trial

    def origin_of(self, run_id: str) -> RunOrigin:
        rows = self._database.rows("SELECT origin FROM runs WHERE run_id = ?", [run_id])
        return RunOrigin.model_validate_json(rows[0][0]) if rows else _UNKNOWN_ORIGIN

    def latest_repeatable(self) -> RunOrigin | None:
        """That of the newest finished run whose choices were kept, unless a monitor or a webhook began it."""
        rows = self._database.rows(
            "SELECT origin FROM runs WHERE json_extract(run, '$.state') = 'finished' "
            "AND ifnull(json_extract(origin, '$.tests'), json_extract(origin, '$.setup')) IS NOT NULL "
            "AND ifnull(json_extract(origin, '$.group'), '') NOT LIKE 'monitors/%' "
            "AND json_extract(origin, '$.caller') IS NOT 'webhook' ORDER BY rowid DESC LIMIT 1"
        )
        return RunOrigin.model_validate_json(rows[0][0]) if rows else None

    def search(
        self, text: str, limit: int, offset: int, masking: Masking | None = None
    ) -> tuple[list[Run], int]:
        """A page of the runs that have every word of `text`, newest first, and how many there are."""
        self._database.insist_on_file()
        ids: Sequence[str] = self._newest_first()
        if words := words_of(text):
            ids = having(words, self._lines_of(ids).folded(masking), ids)
        rows = self._database.rows(
            "SELECT run FROM runs WHERE run_id IN (SELECT value FROM json_each(?)) ORDER BY rowid DESC",
            [json.dumps(ids[offset : offset + limit])],
        )
        return [self._as_it_stands(Run.model_validate_json(row[0])) for row in rows], len(ids)

    def _newest_first(self) -> list[str]:
        """The ids. Runs are added only at the end, so these two figures change whenever the list does."""
        count, newest = self._database.rows(_COUNT_AND_NEWEST)[0]
        if (count, newest) != (len(self._ids), next(iter(self._ids), None)):
            self._ids = [row[0] for row in self._database.rows("SELECT run_id FROM runs ORDER BY rowid DESC")]
        return self._ids

    def _lines_of(self, ids: Sequence[str]) -> Lines:
        """A run that has ended no longer changes, so it is read only once."""
        unread = [run_id for run_id in ids if run_id not in self._ended]
        going: dict[str, str] = {}
        for run_id, is_running, line in self._database.rows(_LINES, [json.dumps(unread)]):
            (going if is_running else self._ended)[run_id] = line

        lines = [self._ended.get(run_id) or going.get(run_id, "") for run_id in ids]
        if lines != self._searched.lines:
            self._searched = Lines(lines)
        return self._searched

    def _as_it_stands(self, run: Run) -> Run:
        if run.state != "running" or self._is_going(run.run_id):
            return run

        run = self._stored(run.run_id)  # it may have finished between the two looks
        if run.state != "running":
            return run
        reason = "The process that was running it ended first."
        return run.replace(state="interrupted", verdict=Verdict.ERROR, reason=reason)

    def before(self, run: Run) -> Run | None:
        """The newest earlier run of the same collection or tests and environment that reached its end."""
        rows = self._database.rows(
            "SELECT runs.run FROM runs AS own CROSS JOIN runs "
            "WHERE own.run_id = ? AND runs.rowid < own.rowid "
            "AND json_extract(runs.run, '$.name') = ? AND json_extract(runs.run, '$.environment') IS ? "
            f"AND json_extract(runs.run, '$.state') = 'finished' AND {_SAME_TESTS} "
            "ORDER BY runs.rowid DESC LIMIT 1",
            [run.run_id, run.name, run.environment],
        )
        return Run.model_validate_json(rows[0][0]) if rows else None

    def results(
        self, run_id: str, outcomes: Sequence[Outcome] = tuple(Outcome), *, offset: int = 0, limit: int = -1
    ) -> list[RequestResult]:
        marks = ", ".join("?" * len(outcomes))
        rows = self._database.rows(
            f"SELECT result FROM run_results WHERE run_id = ? AND outcome IN ({marks}) "
            "ORDER BY rowid LIMIT ? OFFSET ?",
            [run_id, *outcomes, limit, offset],
        )
        return [RequestResult.model_validate_json(row[0]) for row in rows]

    def count(self, run_id: str, outcomes: Sequence[Outcome] = tuple(Outcome)) -> int:
        query = f"SELECT count(*) FROM run_results WHERE {_WITH_OUTCOME}"
        return self._database.numbers(query, [run_id, json.dumps(outcomes)])[0]

    def all_results(self, run_id: str, outcomes: Sequence[Outcome] = tuple(Outcome)) -> StoredResults:
        """By iteration, and with each test file's together. They are read as they are needed."""
        rowids = self._database.numbers(_IN_REPORT_ORDER, [run_id, json.dumps(outcomes)])
        return StoredResults(self._database, rowids)

    def of_group(self, group: str) -> list[Run]:
        """Oldest first."""
        query = "SELECT run FROM runs WHERE json_extract(origin, '$.group') = ? ORDER BY rowid"
        rows = self._database.rows(query, [group])
        return [self._as_it_stands(Run.model_validate_json(row[0])) for row in rows]

    def _stored(self, run_id: str) -> Run:
        if run_id == "last":
            rows = self._database.rows("SELECT run FROM runs ORDER BY rowid DESC LIMIT 1")
        else:
            rows = self._database.rows("SELECT run FROM runs WHERE run_id = ?", [run_id])
        if not rows:
            hint = 'Use the id that a run returned, or "last" for the newest one.'
            raise UsageError("not_found", f'There is no run "{run_id}".', hint)
        return Run.model_validate_json(rows[0][0])

    def _is_going(self, run_id: str) -> bool:
        try:
            with self._lock(run_id).acquire(blocking=False):
                return False
        except OSError:
            return True

    def _lock(self, run_id: str) -> FileLock:
        return FileLock(self._lock_folder / f"{run_id}.lock")


def _columns_of(result: RequestResult) -> tuple[object, ...]:
    """A step inside a sub-flow has no `step`: the step that ran the sub-flow answers for it."""
    record = result.step
    place = (record.path, None if record.within else record.key) if record else (None, None)
    return result.outcome.value, result.model_dump_json(exclude_defaults=True), *place, result.iteration
