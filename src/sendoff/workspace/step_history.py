"""How one step of a test file has ended, run after run."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sendoff.workspace.database import Database

# The last two lines are those of the index, so that results without trouble are never looked at.
_SUSPECTS = """
    WITH recent AS (
        SELECT path, run_id, count(*) OVER (PARTITION BY path) AS runs FROM (
            SELECT path, run_id, row_number() OVER (PARTITION BY path ORDER BY max(rowid) DESC) AS age
            FROM flow_counts GROUP BY path, run_id
        ) WHERE age <= ?1
    )
    SELECT path, step, iteration, max(outcome NOT IN ('failed', 'error')) AS was_retried,
           count(DISTINCT run_id) AS troubles, runs
    FROM recent CROSS JOIN run_results INDEXED BY troubled_steps USING (path, run_id)
    WHERE step != ''
    AND (outcome IN ('failed', 'error') OR json_extract(result, '$.step.attempts') > 1)
    GROUP BY 1, 2, 3 HAVING was_retried OR (troubles < runs AND runs > ?2)
    ORDER BY was_retried DESC, troubles DESC, iteration LIMIT ?3
"""
_OCCURRENCES = """
    SELECT runs.run_id, time, json_extract(run, '$.environment'), (
            SELECT json_extract(record, '$.row') FROM flow_passes INDEXED BY flow_passes_by_pass
            WHERE run_id = runs.run_id AND path = ?2 AND iteration = ?3
        ), ifnull(json_extract(origin, '$.inputs'), '{}'),
        max(outcome IN ('failed', 'error')), max(outcome IN ('passed', 'unchecked')),
        max(ifnull(json_extract(result, '$.step.attempts'), 1))
    FROM json_each(?1) AS wanted CROSS JOIN runs ON runs.run_id = wanted.value
    CROSS JOIN run_results INDEXED BY run_results_by_pass
        ON run_results.run_id = runs.run_id AND run_results.path = ?2 AND iteration = ?3
    WHERE step = ifnull(?4, step) GROUP BY wanted.key ORDER BY wanted.key
"""


class Suspect(NamedTuple):
    path: str
    step: str
    iteration: int


class Occurrence(NamedTuple):
    """With all its repetitions in one run."""

    run_id: str
    time: str
    environment: str | None
    row: str | None
    """Its data, as JSON."""

    inputs: str
    """Those of its run, as JSON."""

    has_failed: bool
    has_ended_well: bool
    """Neither of the two is true of a step that was skipped or could not be verified."""

    attempts: int


def suspects(database: Database, *, runs: int, least_flips: int, limit: int) -> list[Suspect]:
    """The steps that failed in only some of their file's latest `runs`, or passed after a retry."""
    return [Suspect(*row[:3]) for row in database.rows(_SUSPECTS, [runs, least_flips, limit])]


def occurrences(
    database: Database, run_ids: Sequence[str], path: str, step: str | None, iteration: int
) -> list[Occurrence]:
    """In the order of `run_ids`. With no `step`, of the file as a whole."""
    return [
        Occurrence(*row) for row in database.rows(_OCCURRENCES, [json.dumps(run_ids), path, iteration, step])
    ]
