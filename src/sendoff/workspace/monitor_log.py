"""Which periods each monitor has been run for, and what came of it. Every process shares this."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from sendoff.model.errors import StorageError
from sendoff.model.monitors import MonitorResult, UptimeDay, uptime_of
from sendoff.workspace import disk
from sendoff.workspace.database import Database

_SLOTS_KEPT_SECONDS = 7 * 86_400
_DAYS = """
    SELECT day, count(*), sum(status = 'passed'), sum(status = 'failed'), max(p95_ms)
    FROM monitor_results WHERE path = ? AND day >= ? GROUP BY day
"""


class MonitorLog:
    def __init__(self, database: Database, lock_folder: Path) -> None:
        self._database = database
        self._lock_folder = lock_folder

    def claim(self, path: str, slot: int) -> bool:
        """True for only one caller of all, in whichever process."""
        if warning := self._database.warning:  # a database in memory would let every process have it
            raise StorageError("database_failed", "Monitors cannot run without the local state.", warning)
        with self._database.transaction() as connection:
            forgotten = [path, slot - _SLOTS_KEPT_SECONDS]
            connection.execute("DELETE FROM monitor_slots WHERE path = ? AND slot < ?", forgotten)
            return (
                connection.execute("INSERT OR IGNORE INTO monitor_slots VALUES (?, ?)", [path, slot]).rowcount
                == 1
            )

    def is_claimed(self, path: str, slot: int) -> bool:
        return bool(
            self._database.rows("SELECT 1 FROM monitor_slots WHERE path = ? AND slot = ?", [path, slot])
        )

    @contextmanager
    def turn_of(self, path: str) -> Iterator[bool]:
        """False while another run of that monitor is going on, in any process."""
        lock = FileLock(self._lock_folder / f"monitor-{sha256(ascii(path).encode()).hexdigest()[:16]}.lock")
        with disk.writing(self._lock_folder), suppress(Timeout):
            lock.acquire(blocking=False)
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def add(self, result: MonitorResult) -> None:
        day = datetime.fromisoformat(result.time).astimezone().date().isoformat()
        row = result.path, result.time, day, result.status, result.p95_ms, result.model_dump_json()
        with self._database.transaction() as connection:
            connection.execute("INSERT INTO monitor_results VALUES (?, ?, ?, ?, ?, ?)", row)

    def newest(self, path: str, limit: int, offset: int = 0) -> list[MonitorResult]:
        self._database.insist_on_file()
        query = "SELECT result FROM monitor_results WHERE path = ? ORDER BY rowid DESC LIMIT ? OFFSET ?"
        return [
            MonitorResult.model_validate_json(row[0])
            for row in self._database.rows(query, [path, limit, offset])
        ]

    def latest(self, path: str) -> MonitorResult | None:
        return next(iter(self.newest(path, 1)), None)

    def count(self, path: str) -> int:
        return int(self._database.rows("SELECT count(*) FROM monitor_results WHERE path = ?", [path])[0][0])

    def days_since(self, path: str, first: date) -> dict[str, UptimeDay]:
        """Only those with a run, by their local date."""
        return {
            day: UptimeDay(
                date=day,
                runs=runs,
                passed=passed,
                failed=failed,
                uptime=uptime_of(passed, failed),
                slowest_p95_ms=slowest,
            )
            for day, runs, passed, failed, slowest in self._database.rows(_DAYS, [path, first.isoformat()])
        }

    def forget(self, path: str) -> None:
        with self._database.transaction() as connection:
            for table in ("monitor_results", "monitor_slots"):
                connection.execute(f"DELETE FROM {table} WHERE path = ?", [path])
