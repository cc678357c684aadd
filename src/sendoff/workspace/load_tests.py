"""The figures of load tests. Each belongs to a run, which has its state and verdict, and goes with it."""

from hashlib import sha256

from sendoff.model.errors import UsageError
from sendoff.model.load.results import Change, LoadFigures, LoadResult, PastLoadTest
from sendoff.workspace.workspace import Workspace

_WITHOUT_DETAILS = "json_remove(figures, '$.series', '$.steps', '$.errors')"
_CHOSEN = "(?1 = '' OR subject = ?1) AND instr(casefold(json_extract(figures, '$.target')), ?2)"
_COMPARABLE = f"""
    SELECT run_id, {_WITHOUT_DETAILS} FROM load_tests JOIN runs USING (run_id)
    WHERE subject = ? AND conditions = ? AND load_tests.rowid < ?
        AND json_extract(run, '$.state') = 'finished'
    ORDER BY load_tests.rowid DESC LIMIT 1
"""


class LoadTests:
    def __init__(self, workspace: Workspace) -> None:
        self._database = workspace.database
        self._runs = workspace.runs

    def save(self, result: LoadResult, subject: str) -> None:
        """`subject` stands for its target, also after that is renamed."""
        conditions = f"{result.environment or ''}\n{result.shape.intensity}"
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO load_tests VALUES (?, ?, ?, ?) "
                "ON CONFLICT (run_id) DO UPDATE SET figures = excluded.figures",
                (result.run_id, subject, conditions, result.figures.model_dump_json(exclude_defaults=True)),
            )

    def get(self, run_id: str) -> LoadResult:
        """The one with this id, or the newest for `last`."""
        rows = self._database.rows(
            "SELECT run_id, figures FROM load_tests WHERE ? IN (run_id, 'last') ORDER BY rowid DESC LIMIT 1",
            [run_id],
        )
        if not rows:
            hint = 'Use the id that a load test returned, or "last" for the newest one.'
            raise UsageError("not_found", f'There is no load test "{run_id}".', hint)
        return self._result(*rows[0])

    def page(self, subject: str, words: str, limit: int, offset: int) -> tuple[list[PastLoadTest], int]:
        """Newest first, and how many there are. Empty texts choose all."""
        self._database.insist_on_file()
        chosen = [subject, words.casefold()]
        rows = self._database.rows(
            f"SELECT run_id, {_WITHOUT_DETAILS}, subject, conditions, rowid FROM load_tests "
            f"WHERE {_CHOSEN} ORDER BY rowid DESC LIMIT ?3 OFFSET ?4",
            [*chosen, limit, offset],
        )
        total = self._database.numbers(f"SELECT count(*) FROM load_tests WHERE {_CHOSEN}", chosen)[0]
        return [self._line(self._result(*row[:2]), row[2:]) for row in rows], total

    def _result(self, run_id: str, figures: str) -> LoadResult:
        return LoadResult(**dict(self._runs.get(run_id)), **dict(LoadFigures.model_validate_json(figures)))

    def _line(self, result: LoadResult, place: tuple[str, str, int]) -> PastLoadTest:
        earlier = self._database.rows(_COMPARABLE, place) if result.state == "finished" else []
        shared = {name: value for name, value in result if name in PastLoadTest.model_fields}
        return PastLoadTest(
            **shared,
            load=result.shape.summary,
            vus=result.shape.users,
            trend=sha256(ascii(place[:2]).encode()).hexdigest()[:8],
            change=_change(result, *earlier[0]) if earlier else None,
        )


def _change(now: LoadFigures, earlier_id: str, earlier_figures: str) -> Change:
    before = LoadFigures.model_validate_json(earlier_figures)
    p95 = _percent(now.latency.p95, before.latency.p95) if now.latency and before.latency else None
    return Change(since=earlier_id, rps=_percent(now.rps, before.rps), p95=p95)


def _percent(now: float, before: float) -> float | None:
    return round((now / before - 1) * 100, 1) if before else None
