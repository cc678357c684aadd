"""How each send spent its time, in a table beside history. Traces are made of these."""

import json
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from sendoff.model.traces import Course, Part
from sendoff.workspace.database import Database

_AT_A_TIME = 500
_ADD = "INSERT INTO courses SELECT position, ?, ? FROM history WHERE history_id = ?"
_OF_A_TRACE = """
    SELECT position, course, history_id, history.kind, name, method, url, history.status, outcome,
        body_bytes, history.environment, error, failed_check
    FROM courses JOIN history USING (position) LEFT JOIN measurements USING (position)
    WHERE trace_key = ? AND position > ? ORDER BY position LIMIT ?
"""


class TracedSend(NamedTuple):
    course: Course
    history_id: str
    kind: str
    name: str
    method: str
    url: str
    status: int | None
    outcome: str
    body_bytes: int
    environment: str | None
    error: str | None
    failed_check: str | None


def add_courses(connection: Connection, courses: Iterable[tuple[str, Course]]) -> None:
    """Each comes with the id that its send has in history already."""
    rows = ((course.trace_key, json.dumps(course), history_id) for history_id, course in courses)
    connection.executemany(_ADD, rows)


class Courses:
    def __init__(self, database: Database) -> None:
        self._database = database

    def key_of(self, history_id: str) -> str | None:
        """That of the trace which a send is in."""
        query = "SELECT trace_key FROM courses JOIN history USING (position) WHERE history_id = ?"
        return next((row[0] for row in self._database.rows(query, [history_id])), None)

    def newest_keys(self, prefix: str, count: int) -> list[str]:
        self._database.insist_on_file()
        query = (
            "SELECT trace_key FROM courses WHERE trace_key GLOB ? || '*' "
            "GROUP BY trace_key ORDER BY max(position) DESC LIMIT ?"
        )
        return [row[0] for row in self._database.rows(query, [prefix, count])]

    def sends_of(self, key: str) -> Iterator[TracedSend]:
        """They are read a few at a time."""
        position = 0
        while rows := self._database.rows(_OF_A_TRACE, [key, position, _AT_A_TIME]):
            for _, written, *facts in rows:
                course = Course(*json.loads(written))
                yield TracedSend(course._replace(parts=[Part(*part) for part in course.parts]), *facts)
            position = rows[-1]["position"]
