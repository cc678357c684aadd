"""Drift's local state: what has been read, the baselines that no file has, and the findings."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from pydantic import TypeAdapter

from sendoff.drift.absences import Runs
from sendoff.drift.routes import Route
from sendoff.drift.shapes import Shape
from sendoff.model.drift import LEDGER_FILE, RISKS, Baseline, DriftEvent, Risk
from sendoff.model.traffic import Recording
from sendoff.workspace.database import Layout
from sendoff.workspace.workspace import Workspace

_MIGRATIONS = (
    """
    CREATE TABLE positions (store TEXT PRIMARY KEY, position INTEGER NOT NULL);
    CREATE TABLE sandboxes (origin TEXT PRIMARY KEY);
    CREATE TABLE baselines (
        upstream TEXT NOT NULL,
        name TEXT NOT NULL,
        samples INTEGER NOT NULL,
        first TEXT NOT NULL,
        last TEXT NOT NULL,
        statuses TEXT NOT NULL,
        is_frozen INTEGER NOT NULL,
        content TEXT NOT NULL,
        PRIMARY KEY (upstream, name)
    );
    CREATE TABLE events (
        fingerprint TEXT PRIMARY KEY,
        rank INTEGER NOT NULL,
        last_seen TEXT NOT NULL,
        event TEXT NOT NULL,
        recording TEXT
    );
    CREATE TABLE seen (
        digest BLOB NOT NULL,
        moment REAL NOT NULL,
        witness TEXT NOT NULL,
        is_paired INTEGER NOT NULL,
        upstream TEXT NOT NULL,
        route TEXT NOT NULL
    );
    CREATE INDEX seen_by_digest ON seen (digest, moment)
    """,
    """
    CREATE TABLE absences (
        upstream TEXT NOT NULL,
        name TEXT NOT NULL,
        runs TEXT NOT NULL,
        PRIMARY KEY (upstream, name)
    );
    CREATE INDEX seen_by_upstream ON seen (upstream)
    """,
)
_LAYOUT = Layout(_MIGRATIONS, "Drift's findings, and the baselines that have no file,")
_SHAPES = TypeAdapter(Shape)
_RUNS = TypeAdapter(Runs)
_CLOCK_SLACK_SECONDS = 2
_KEPT_OF_A_BODY = 64 * 1024


class Tally(NamedTuple):
    """A baseline without its content."""

    route: Route
    status_class: str
    samples: int = 0
    first: str = ""
    last: str = ""
    statuses: frozenset[int] = frozenset()
    is_frozen: bool = False

    @property
    def name(self) -> str:
        return f"{self.route} {self.status_class}"

    @property
    def hours(self) -> float:
        return (_moment(self.last) - _moment(self.first)) / 3600 if self.first else 0

    def joined_with(self, other: "Tally") -> "Tally":
        return self._replace(
            samples=self.samples + other.samples,
            first=min(filter(None, (self.first, other.first))),
            last=max(self.last, other.last),
            statuses=self.statuses | other.statuses,
        )


class Ledger:
    def __init__(self, workspace: Workspace) -> None:
        self._limits = workspace.limits
        self._database = workspace.open_database(LEDGER_FILE, _LAYOUT)
        self._rows = self._database.rows
        self._database.insist_on_file()  # or what was found before would seem never to have been

    def transaction(self) -> AbstractContextManager[object]:
        """Never hold it across an `await`."""
        return self._database.transaction()

    def positions(self) -> dict[str, int]:
        return dict(map(tuple, self._rows("SELECT store, position FROM positions")))

    def move_to(self, positions: Mapping[str, int]) -> None:
        for pair in positions.items():
            self._rows("REPLACE INTO positions VALUES (?, ?)", pair)

    def sandboxes(self) -> set[str]:
        return {row[0] for row in self._rows("SELECT origin FROM sandboxes")}

    def keep_sandboxes(self, origins: Iterable[str]) -> None:
        self._rows("DELETE FROM sandboxes")
        for origin in origins:
            self._rows("INSERT INTO sandboxes VALUES (?)", [origin])

    def is_news(self, recording: Recording, upstream: str, route: Route) -> bool:
        """Notes it, and says whether it is the first account of its exchange.

        One exchange may be in history, in a capture and in a HAR file, each with a slightly different time.
        """
        said = repr((recording.method, recording.url, recording.status, recording.body))
        digest, moment = sha256(said.encode()).digest()[:12], _moment(recording.time)
        witness = recording.source if recording.source in ("capture", "har") else "history"
        if self._rows("SELECT 1 FROM seen WHERE digest = ? AND moment = ?", [digest, moment]):
            return False

        slack = _CLOCK_SLACK_SECONDS + recording.duration_ms / 1000
        twins = self._rows(
            "SELECT rowid FROM seen WHERE digest = ?1 AND moment BETWEEN ?2 - ?3 AND ?2 + ?3 "
            "AND witness != ?4 AND NOT is_paired ORDER BY abs(moment - ?2) LIMIT 1",
            [digest, moment, slack, witness],
        )
        if twins:
            self._rows("UPDATE seen SET is_paired = 1 WHERE rowid = ?", [twins[0][0]])
        row = digest, moment, witness, bool(twins), upstream, route.key
        self._rows("INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?)", row)
        return not twins

    def has_seen(self, upstream: str) -> bool:
        return bool(self._rows("SELECT 1 FROM seen WHERE upstream = ? LIMIT 1", [upstream]))

    def unsee(self, upstream: str, route: Route) -> None:
        """So that a HAR file can teach it anew."""
        for (key,) in self._rows("SELECT DISTINCT route FROM seen WHERE upstream = ?", [upstream]):
            if route.covers(Route.named(key)):
                self._rows("DELETE FROM seen WHERE upstream = ? AND route = ?", [upstream, key])

    def upstreams(self) -> set[str]:
        return {row[0] for row in self._rows("SELECT DISTINCT upstream FROM baselines")}

    def count_baselines(self) -> int:
        return int(self._rows("SELECT count(*) FROM baselines")[0][0])

    def has_frozen(self) -> bool:
        return bool(self._rows("SELECT 1 FROM baselines WHERE is_frozen LIMIT 1"))

    def tallies(self, upstream: str) -> list[Tally]:
        query = "SELECT name, samples, first, last, statuses, is_frozen FROM baselines WHERE upstream = ?"
        return [
            Tally(
                *split_name(name), samples, first, last, frozenset(map(int, statuses.split())), bool(frozen)
            )
            for name, samples, first, last, statuses, frozen in self._rows(query, [upstream])
        ]

    def shape(self, upstream: str, tally: Tally) -> Shape:
        return _SHAPES.validate_json(self._content(upstream, tally))

    def baseline(self, upstream: str, tally: Tally) -> Baseline:
        return Baseline.model_validate_json(self._content(upstream, tally))

    def keep(self, upstream: str, tally: Tally, content: Shape | Baseline) -> None:
        if isinstance(content, Shape):
            text = _SHAPES.dump_json(content, exclude_defaults=True).decode()
        else:
            text = content.model_dump_json(exclude_defaults=True)
        statuses = " ".join(map(str, tally.statuses))
        row = upstream, tally.name, tally.samples, tally.first, tally.last, statuses, tally.is_frozen, text
        self._rows("REPLACE INTO baselines VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def drop(self, upstream: str, tally: Tally) -> None:
        self._rows("DELETE FROM baselines WHERE upstream = ? AND name = ?", [upstream, tally.name])

    def absences(self, upstream: str, name: str) -> Runs:
        rows = self._rows("SELECT runs FROM absences WHERE upstream = ? AND name = ?", [upstream, name])
        return _RUNS.validate_json(rows[0][0]) if rows else {}

    def keep_absences(self, upstream: str, name: str, runs: Runs) -> None:
        self._rows("DELETE FROM absences WHERE upstream = ? AND name = ?", [upstream, name])
        if runs:
            row = upstream, name, _RUNS.dump_json(runs).decode()
            self._rows("INSERT INTO absences VALUES (?, ?, ?)", row)

    def events(self, least_risk: Risk = "low") -> list[DriftEvent]:
        rows = self._rows("SELECT event FROM events WHERE rank <= ?", [RISKS.index(least_risk)])
        return sorted((DriftEvent.model_validate_json(row[0]) for row in rows), key=lambda it: it.order)

    def note(self, event: DriftEvent, recording: Recording | None = None) -> None:
        """The `recording` is kept with it, for reproducing it after the traffic has been pruned."""
        rows = self._rows("SELECT event FROM events WHERE fingerprint = ?", [event.fingerprint])
        joined = DriftEvent.model_validate_json(rows[0][0]).joined_with(event) if rows else event
        is_newest = joined.last_seen == event.last_seen
        kept = _shortened(recording).model_dump_json() if recording and is_newest else None
        self._rows(
            "INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5) "
            "ON CONFLICT DO UPDATE SET last_seen = ?3, event = ?4, recording = ifnull(?5, recording)",
            [joined.fingerprint, RISKS.index(joined.risk), joined.last_seen, joined.model_dump_json(), kept],
        )

    def recording_of(self, event: DriftEvent) -> Recording | None:
        rows = self._rows("SELECT recording FROM events WHERE fingerprint = ?", [event.fingerprint])
        return Recording.model_validate_json(rows[0][0]) if rows and rows[0][0] else None

    def forget(self, events: Iterable[DriftEvent]) -> None:
        for event in events:
            self._rows("DELETE FROM events WHERE fingerprint = ?", [event.fingerprint])

    def prune(self) -> None:
        """Of findings, those of the least risk go first."""
        spare = "SELECT rowid FROM events ORDER BY rank, last_seen DESC LIMIT -1 OFFSET ?"
        self._rows(f"DELETE FROM events WHERE rowid IN ({spare})", [self._limits.drift_findings])
        newest = "(SELECT max(rowid) FROM seen)"
        self._rows(f"DELETE FROM seen WHERE rowid <= {newest} - ?", [self._limits.drift_exchanges])

    def _content(self, upstream: str, tally: Tally) -> str:
        query = "SELECT content FROM baselines WHERE upstream = ? AND name = ?"
        return str(self._rows(query, [upstream, tally.name])[0][0])


def split_name(name: str) -> tuple[Route, str]:
    """The route and the status class in a baseline's name."""
    endpoint, _, status_class = name.rpartition(" ")
    return Route.named(endpoint), status_class


def _moment(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


def _shortened(recording: Recording) -> Recording:
    if len(recording.body) > _KEPT_OF_A_BODY:
        recording = recording.replace(body=recording.body[:_KEPT_OF_A_BODY], body_state="cut")
    return recording.replace(request_body=recording.request_body[:_KEPT_OF_A_BODY])
