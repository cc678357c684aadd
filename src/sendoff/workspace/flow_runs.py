"""What runs of test files leave beside their results: each pass through a file, and each step's history."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

from sendoff.model.flows.passes import FlowPass, PassStatus
from sendoff.model.results import RequestResult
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
            f"SELECT record FROM flow_passes WHERE run_id = ? AND {_WITH_STATUS} "
            "ORDER BY iteration, rowid LIMIT ? OFFSET ?",
            [run_id, wanted, wanted, limit, offset],
        )
        return [FlowPass.model_validate_json(row[0]) for row in rows]

    def counts(self, run_id: str) -> dict[PassStatus, int]:
        query = "SELECT status, count(*) FROM flow_passes WHERE run_id = ? GROUP BY status"
        return dict(map(tuple, self._database.rows(query, [run_id])))

    def latest_run(self, path: str | None = None) -> str | None:
        """The id of the newest run of this file, or of any."""
        where, parameters = ("WHERE path = ?", [path]) if path else ("", [])
        rows = self._database.rows(
            f"SELECT run_id FROM flow_passes {where} ORDER BY rowid DESC LIMIT 1", parameters
        )
        return rows[0][0] if rows else None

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
