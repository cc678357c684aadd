"""The record of calls to models, and the daily caps. It is the user's, since a workspace can be wiped."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from sqlite3 import Row
from statistics import median
from typing import Literal, NamedTuple

from sendoff.model.errors import RefusedError, StorageError
from sendoff.model.llm.answers import Draft, Tokens, in_dollars
from sendoff.model.llm.setup import AiSettings
from sendoff.model.llm.usage import Allowance, ModelCall, Used
from sendoff.workspace.database import Database, Layout
from sendoff.workspace.history import timestamp
from sendoff.workspace.home import Home
from sendoff.workspace.workspace import Workspace

ANSWERED = "answered"
KEPT_DAYS = 366

Grouping = Literal["day", "task", "model", "surface"]

_MIGRATIONS = (
    """
    CREATE TABLE calls (
        time TEXT NOT NULL,
        day TEXT NOT NULL,
        workspace TEXT NOT NULL,
        task TEXT NOT NULL,
        model TEXT NOT NULL,
        surface TEXT NOT NULL,
        outcome TEXT NOT NULL,
        input_tokens INTEGER NOT NULL,
        output_tokens INTEGER NOT NULL,
        cost REAL,
        duration_ms REAL
    );
    CREATE INDEX calls_by_day ON calls (day, input_tokens, output_tokens, cost);
    """,
)
_LAYOUT = Layout(_MIGRATIONS, "The record of models' use, and today's count against the caps,")
_RAISE_IT = (
    "A person can raise it in the app's Settings, or with `sendoff model set`. It starts anew at midnight."
)


class Spent(NamedTuple):
    outcome: str
    tokens: Tokens
    cost: float | None
    duration_ms: float | None = None


class Ledger:
    def __init__(self, home: Home, workspace: Workspace) -> None:
        self._path = home.root / "models.db"
        self._workspace = str(workspace.root)
        self._notices = workspace.notices

    def reserve(self, draft: Draft, task: str, surface: str, settings: AiSettings) -> int:
        """Enter a call before it is made, so that those in flight count against each other."""
        with self._opened() as database, database.transaction() as connection:
            _refuse_past_caps(_allowance(database, settings), draft)
            connection.execute("DELETE FROM calls WHERE day < ?", [_day(KEPT_DAYS)])
            who = timestamp(), _day(), self._workspace, task, draft.model, surface
            added = connection.execute(
                "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, 'unfinished', ?, 0, ?, NULL)",
                (*who, draft.estimated_tokens, draft.estimated_cost),
            )
        return added.lastrowid or 0

    def settle(self, entry: int, spent: Spent) -> None:
        with self._opened() as database, database.transaction() as connection:
            connection.execute(
                "UPDATE calls SET outcome = ?, input_tokens = ?, output_tokens = ?, cost = ?, "
                "duration_ms = ? WHERE rowid = ?",
                (
                    spent.outcome,
                    spent.tokens.input,
                    spent.tokens.output,
                    spent.cost,
                    spent.duration_ms,
                    entry,
                ),
            )

    def allowance(self, settings: AiSettings) -> Allowance:
        with self._opened() as database:
            return _allowance(database, settings)

    def used(self, by: Grouping, days: int, task: str | None = None) -> list[Used]:
        """In this workspace, today and on the days before. Days come newest first, and the rest by use."""
        groups = defaultdict[str, list[Row]](list)
        for row in self._rows(days, task):
            groups[row[by]].append(row)
        totals = [_added_up(name, rows) for name, rows in groups.items()]
        return totals if by == "day" else sorted(totals, key=lambda it: -it.input_tokens - it.output_tokens)

    def latest(self, days: int, count: int) -> list[ModelCall]:
        rows = self._rows(days, None, count)
        return [ModelCall(**{name: row[name] for name in ModelCall.model_fields}) for row in rows]

    def _rows(self, days: int, task: str | None, count: int = -1) -> list[Row]:
        with self._opened() as database:
            return database.rows(
                "SELECT * FROM calls WHERE workspace = ? AND day > ? AND task = ifnull(?, task) "
                "ORDER BY rowid DESC LIMIT ?",
                (self._workspace, _day(days), task, count),
            )

    @contextmanager
    def _opened(self) -> Iterator[Database]:
        with closing(Database(self._path, _LAYOUT, self._notices)) as database:
            if database.warning:  # a cap that nothing is counted against is none
                hint = f"Check that {self._path} can be written, or move it away."
                raise StorageError("database_failed", "The use of models cannot be counted.", hint)
            yield database


def _day(ago: int = 0) -> str:
    return (datetime.now().astimezone() - timedelta(days=ago)).date().isoformat()


def _allowance(database: Database, settings: AiSettings) -> Allowance:
    query = "SELECT total(input_tokens + output_tokens), total(cost) FROM calls WHERE day = ?"
    tokens, cost = database.rows(query, [_day()])[0]
    return Allowance(
        daily_tokens=settings.daily_tokens,
        daily_cost=settings.daily_cost,
        tokens_used=int(tokens),
        cost_used=round(cost, 6),
        tokens_left=max(settings.daily_tokens - int(tokens), 0) if settings.daily_tokens else None,
        cost_left=round(max(settings.daily_cost - cost, 0), 6) if settings.daily_cost else None,
    )


def _refuse_past_caps(today: Allowance, draft: Draft) -> None:
    if today.tokens_left is not None and draft.estimated_tokens > today.tokens_left:
        used = f"{today.tokens_used:,} of the daily cap of {today.daily_tokens:,} tokens are used"
        message = f"Nothing was sent: {used}, and this prompt has about {draft.estimated_tokens:,}."
        raise RefusedError("daily_cap_reached", message, _RAISE_IT)
    if today.cost_left is not None and (draft.estimated_cost or 0) > today.cost_left:
        used = f"{in_dollars(today.cost_used)} of the daily cap of {in_dollars(today.daily_cost)} is spent"
        raise RefusedError("daily_cap_reached", f"Nothing was sent: {used}.", _RAISE_IT)


def _added_up(name: str, rows: list[Row]) -> Used:
    times = [row["duration_ms"] for row in rows if row["outcome"] == ANSWERED]
    return Used(
        name=name,
        calls=len(rows),
        failed=len(rows) - len(times),
        input_tokens=sum(row["input_tokens"] for row in rows),
        output_tokens=sum(row["output_tokens"] for row in rows),
        cost=round(sum(row["cost"] or 0 for row in rows), 6),
        unpriced=sum(row["cost"] is None for row in rows),
        median_ms=round(median(times), 1) if times else None,
    )
