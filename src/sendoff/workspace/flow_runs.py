"""What runs of test files leave beside their results: each pass through a file, and each step's history."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from sendoff.model.flows.passes import FlowPass, PassStatus
from sendoff.model.results import Outcome
from sendoff.model.runs import RequestResult
from sendoff.workspace.database import Database

_WITH_STATUS = "(? = '[]' OR status IN (SELECT value FROM json_each(?)))"


def add_passes(connection: Connection, passes: Sequence[FlowPass]) -> None:
    connection.executemany(
        "INSERT INTO flow_passes VALUES (?, ?, ?, ?, ?)",
        [(it.run_id, it.path, it.iteration, it.status, it.model_dump_json()) for it in passes],
    )


class FlowRuns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def passes(
        self, run_id: str, statuses: Sequence[PassStatus] = (), *, offset: int = 0, limit: int = -1
    ) -> list[FlowPass]:
        """In the order of their rows. With no `statuses`, all of them."""
        wanted = json.dumps(statuses)
        rows = self._database.rows(
            "SELECT record FROM flow_passes WHERE rowid IN (SELECT rowid FROM flow_passes "
            f"WHERE run_id = ? AND {_WITH_STATUS} ORDER BY iteration, rowid LIMIT ? OFFSET ?) "
            "ORDER BY iteration, rowid",
            [run_id, wanted, wanted, limit, offset],
        )
        return [FlowPass.model_validate_json(row[0]) for row in rows]

    def pass_of(self, run_id: str, path: str, iteration: int | None = None) -> FlowPass | None:
        """With no `iteration`, the first that failed, or else the first."""
        rows = self._database.rows(
            "SELECT record FROM flow_passes WHERE rowid = (SELECT rowid FROM flow_passes "
            "WHERE run_id = ?1 AND path = ?2 AND iteration BETWEEN ifnull(?3, 0) AND ifnull(?3, 1e18) "
            "ORDER BY status NOT IN ('failed', 'error'), iteration LIMIT 1)",
            [run_id, path, iteration],
        )
        return FlowPass.model_validate_json(rows[0][0]) if rows else None

    def counts(self, run_id: str, path: str | None = None) -> dict[PassStatus, int]:
        """Of the passes through this file, or through any."""
        query = (
            "SELECT status, sum(passes) FROM flow_counts "
            "WHERE run_id = ? AND path = ifnull(?, path) GROUP BY status"
        )
        return dict(map(tuple, self._database.rows(query, [run_id, path])))

    def paths(self, run_id: str, statuses: Sequence[PassStatus] = ()) -> list[str]:
        """The files of a run, or those with a pass that ended in one of `statuses`."""
        wanted = json.dumps(statuses)
        query = f"SELECT path FROM flow_counts WHERE run_id = ? AND {_WITH_STATUS} ORDER BY rowid"
        return list(dict.fromkeys(row[0] for row in self._database.rows(query, [run_id, wanted, wanted])))

    def runs_of(self, path: str, *, limit: int = -1, environment: str | None = None) -> list[str]:
        """The ids of the runs that took this file, newest first. An `environment` of "" is none."""
        rows = self._database.rows(
            "SELECT DISTINCT run_id FROM flow_counts WHERE path = ?1 AND (?2 IS NULL OR ?2 = ("
            "SELECT ifnull(json_extract(run, '$.environment'), '') FROM runs "
            "WHERE run_id = flow_counts.run_id)) ORDER BY rowid DESC LIMIT ?3",
            [path, environment, limit],
        )
        return [row[0] for row in rows]

    def latest_run(self, path: str | None = None) -> str | None:
        """The id of the newest run of this file, or of any."""
        where, parameters = ("WHERE path = ?", [path]) if path else ("", [])
        rows = self._database.rows(
            f"SELECT run_id FROM flow_passes {where} ORDER BY rowid DESC LIMIT 1", parameters
        )
        return rows[0][0] if rows else None

    def latest_attended_run(self) -> str | None:
        """The id of the newest run of test files that no monitor and no webhook started."""
        rows = self._database.rows(
            "SELECT run_id FROM runs WHERE json_extract(origin, '$.tests') IS NOT NULL "
            "AND json_extract(origin, '$.group') NOT LIKE 'monitors/%' "
            "AND json_extract(origin, '$.caller') != 'webhook' ORDER BY rowid DESC LIMIT 1"
        )
        return rows[0][0] if rows else None

    def latest_statuses(self) -> dict[str, tuple[str, PassStatus]]:
        """By file, the id of its newest run and how it did there. Of several rows, one that failed counts."""
        rows = self._database.rows(
            "SELECT path, run_id, status FROM flow_passes WHERE (run_id, path) IN (SELECT run_id, path "
            "FROM flow_passes WHERE rowid IN (SELECT max(rowid) FROM flow_passes GROUP BY path)) "
            "GROUP BY path, status ORDER BY status IN ('failed', 'error'), status != 'passed'",
            [],
        )
        return {path: (run_id, status) for path, run_id, status in rows}

    def step_outcomes(self, run_id: str, path: str) -> dict[str, Outcome]:
        """Of several rows or turns, one that failed counts."""
        rows = self._database.rows(
            "SELECT DISTINCT step, outcome FROM run_results WHERE run_id = ? AND path = ? "
            "ORDER BY outcome IN ('failed', 'error'), outcome != 'skipped'",
            [run_id, path],
        )
        return {step: Outcome(outcome) for step, outcome in rows}

    def follow(self, moved: Mapping[str, str]) -> None:
        """A file that has moved takes its past along."""
        changes = [{"old": old, "new": new} for old, new in moved.items() if old != new]
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE flow_passes SET path = :new, record = json_replace(record, '$.path', :new) "
                "WHERE path = :old",
                changes,
            )
            connection.executemany(
                "UPDATE run_results SET path = :new, result = json_replace(result, '$.step.path', :new, "
                "'$.ref.path', replace(json_extract(result, '$.ref.path'), :old, :new)) WHERE path = :old",
                changes,
            )

    def results(self, run_id: str, path: str, iteration: int = 1) -> list[RequestResult]:
        """Those of one pass, in the order in which they ended."""
        rows = self._database.rows(
            "SELECT result FROM run_results WHERE run_id = ? AND path = ? AND iteration = ? ORDER BY rowid",
            [run_id, path, iteration],
        )
        return [RequestResult.model_validate_json(row[0]) for row in rows]

    def unfinished_steps(self, run_id: str) -> dict[str, dict[int, set[str]]]:
        """By file and row, the keys of the steps that failed, or that a failure kept from running."""
        rows = self._database.rows(
            "SELECT path, iteration, step FROM run_results WHERE run_id = ? AND step IS NOT NULL AND ("
            "outcome IN ('failed', 'error') OR outcome = 'skipped' "
            "AND json_extract(result, '$.step.skippedFor') = 'failure')",
            [run_id],
        )
        found: dict[str, dict[int, set[str]]] = {}
        for path, iteration, step in rows:
            found.setdefault(path, {}).setdefault(iteration, set()).add(step)
        return found
