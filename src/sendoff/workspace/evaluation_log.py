"""Which runs were of an evaluation, and the reviews of any run's results."""

from sendoff.model.evaluations.reviews import Review
from sendoff.model.runs import RequestResult
from sendoff.workspace.database import Database

_EVALUATION = "json_extract(origin, '$.evaluation')"


class EvaluationLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def runs_of(self, path: str = "", limit: int = -1) -> list[str]:
        """The ids, newest first. With no `path`, of any evaluation."""
        query = f"SELECT run_id FROM runs WHERE {_EVALUATION} != '' AND ? IN ('', {_EVALUATION})"
        return [row[0] for row in self._database.rows(f"{query} ORDER BY rowid DESC LIMIT ?", [path, limit])]

    def follow(self, old: str, new: str) -> None:
        """Its file has moved, and it keeps its runs."""
        with self._database.transaction() as connection:
            connection.execute(
                f"UPDATE runs SET origin = json_set(origin, '$.evaluation', ?) WHERE {_EVALUATION} = ?",
                [new, old],
            )

    def result(self, run_id: str, history_id: str) -> RequestResult | None:
        query = "SELECT result FROM run_results WHERE run_id = ? AND json_extract(result, '$.historyId') = ?"
        rows = self._database.rows(query, [run_id, history_id])
        return RequestResult.model_validate_json(rows[0][0]) if rows else None

    def reviews(self, run_id: str) -> list[Review]:
        """People's come first."""
        query = "SELECT review FROM reviews WHERE run_id = ? ORDER BY is_agent, rowid"
        return [Review.model_validate_json(row[0]) for row in self._database.rows(query, [run_id])]

    def put_review(self, run_id: str, review: Review) -> None:
        """A result has one place for a person's and one for an agent's, so neither replaces the other."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)",
                (run_id, review.result, review.is_agent, review.model_dump_json()),
            )

    def clear_review(self, run_id: str, result: str, *, is_agent: bool) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "DELETE FROM reviews WHERE run_id = ? AND result = ? AND is_agent = ?",
                (run_id, result, is_agent),
            )
