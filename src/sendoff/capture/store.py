"""The captured traffic of a workspace: masked, bounded, and shared by every process that has it open."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sendoff.capture.marks import unmarked
from sendoff.capture.masking import masked_again
from sendoff.model.capture import TUNNEL, Captured, Line
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.traffic import Recording
from sendoff.safety.redaction import MASK, Redactor
from sendoff.workspace.traffic import id_at, position_of, traffic_database

if TYPE_CHECKING:
    from sendoff.workspace.workspace import Workspace

_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7]|[dD][89a-fA-F])([0-9a-fA-F]{4})")  # as JSON may spell an accent
_AT_A_TIME = 50
LOOK_BACK = 30
"""How many exchanges are masked again when a value turns out to be a token."""


@dataclass(frozen=True)
class Query:
    """What is left empty matches everything."""

    search: str = ""
    is_deep: bool = False
    """Whether `search` also looks in headers and bodies."""

    method: str = ""
    host: str = ""
    program: str = ""
    statuses: tuple[int, int] | None = None
    only_failed: bool = False
    since: str = ""
    after: int = 0


class TrafficStore:
    def __init__(self, workspace: "Workspace") -> None:
        self._limits = workspace.limits
        self._database = workspace.kept(traffic_database)

    @property
    def warning(self) -> str | None:
        return self._database.warning and "Traffic is kept only in memory, since .sendoff cannot be written."

    def add(self, *exchanges: Captured, replacing: bool = False) -> None:
        """They are masked already. The oldest make room for them."""
        with self._database.transaction() as connection:
            if replacing:
                connection.execute("DELETE FROM exchanges")
            last = connection.execute(
                "SELECT bytes_so_far + size FROM exchanges ORDER BY position DESC LIMIT 1"
            )
            total, position = (last.fetchone() or (0,))[0], 0
            for exchange in exchanges:
                row = _row_of(exchange)
                size = sum(len(cell.encode()) for cell in row if isinstance(cell, str))
                query = f"INSERT INTO exchanges VALUES (NULL, ?, ?{', ?' * len(row)})"
                position = connection.execute(query, (total, size, *row)).lastrowid or 0
                total += size
            connection.execute(
                "DELETE FROM exchanges WHERE position <= ?", (position - self._limits.captured_exchanges,)
            )
            connection.execute(
                "DELETE FROM exchanges WHERE bytes_so_far < ?", (total - self._limits.captured_bytes,)
            )

    def hide(self, marks: Mapping[str, str]) -> None:
        """Mask values that passed for ordinary ones until a request sent them as credentials."""
        with self._database.transaction() as connection:
            before = connection.total_changes
            for value, mark in marks.items():
                connection.execute(
                    """UPDATE exchanges SET detail = replace(detail, :value, :mark),
                        line = replace(line, :value, :mask), heading = replace(heading, :folded, :mask),
                        words = replace(words, :folded, :mask)
                    WHERE position > (SELECT max(position) FROM exchanges) - :back
                        AND instr(detail, :value)""",
                    {
                        "value": value,
                        "folded": value.casefold(),
                        "mark": mark,
                        "mask": MASK,
                        "back": LOOK_BACK,
                    },
                )
            has_changed = connection.total_changes > before
        if has_changed:
            self._wipe_the_log()

    def clear(self) -> None:
        self.add(replacing=True)
        self._wipe_the_log()

    def count(self) -> int:
        first, last = self.span()
        return last - first + 1 if last else 0

    def span(self) -> tuple[int, int]:
        """The first and the last position, or zeros."""
        ends = "SELECT (SELECT min(position) FROM exchanges), (SELECT max(position) FROM exchanges)"
        first, last = self._database.rows(ends)[0]
        return first or 0, last or 0

    def find(self, query: Query, redactor: Redactor | None = None) -> Sequence[int]:
        """Positions, oldest first. With a `redactor`, what it has since learned to mask matches nothing."""
        column, words = "words" if query.is_deep else "heading", query.search.casefold().split()
        tests: list[tuple[str, object]] = [(f"instr({column}, ?)", word) for word in words]
        tests += [
            ("position > ?", query.after),
            ("time >= ?", query.since),
            ("method = ?", query.method.upper()),
            ("instr(host, ?)", query.host.lower()),
            ("instr(casefold(program), ?)", query.program.casefold()),
            ("has_failed = ?", query.only_failed),
            *zip(("status >= ?", "status <= ?"), query.statuses or (), strict=False),
        ]
        used = [(test, value) for test, value in tests if value]
        where = " AND ".join(test for test, _ in used) or "1"
        found = self._database.numbers(
            f"SELECT position FROM exchanges WHERE {where} ORDER BY position", [value for _, value in used]
        )
        if redactor is None or not (words or query.host):
            return found
        wanted = [*words, query.host.lower()]
        masked = self._masked_texts(column, found, redactor)
        return [position for position, text in masked if all(word in text for word in wanted)]

    def lines(self, positions: Sequence[int]) -> Iterator[Line]:
        for position, text in self._column("line", positions):
            name = id_at(position)
            yield Line.model_validate_json(text).replace(id=name, ref=Ref(kind="capture", path=name))

    def marked(self, positions: Sequence[int]) -> Iterator[Captured]:
        """With their marks, which are for following values and must not be shown."""
        for position, text in self._column("detail", positions):
            yield Captured.model_validate_json(text).replace(id=id_at(position))

    def exchanges(self, positions: Sequence[int]) -> Iterator[Captured]:
        for position, text in self._column("detail", positions):
            yield Captured.model_validate_json(unmarked(text)).replace(id=id_at(position))

    def positions(self, ids: Iterable[str]) -> list[int]:
        """In the order of capture. Each has to be there."""
        first, last = self.span()
        positions = sorted(set(map(position_of, ids)))
        for position in positions:
            if not last or not first <= position <= last:
                held = f"{id_at(first)} to {id_at(last)} are kept." if last else "Nothing has been captured."
                raise UsageError("not_found", f"There is no exchange {id_at(position)}.", held)
        return positions

    def exchange(self, exchange_id: str) -> Captured:
        with self._database.transaction():  # so that it is not pruned in between
            return next(self.exchanges(self.positions([exchange_id])))

    def recordings(self, after: int = 0) -> Iterator[tuple[int, Recording]]:
        """With their positions, which only grow. A tunnel is left out, since nothing is known of it."""
        for exchange in self.exchanges(self.find(Query(after=after))):
            if exchange.method != TUNNEL:
                yield position_of(exchange.id), recording_of(exchange)

    def count_hits(self, rule_ids: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT INTO hits VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
                [(rule_id,) for rule_id in rule_ids],
            )

    def hits(self) -> dict[str, int]:
        return {row[0]: row[1] for row in self._database.rows("SELECT rule, count FROM hits")}

    def _masked_texts(
        self, column: str, positions: Sequence[int], redactor: Redactor
    ) -> Iterator[tuple[int, str]]:
        if not (redactor.rules.names or redactor.rules.paths):
            return ((position, redactor.values(text)) for position, text in self._column(column, positions))
        # Names and paths can be found only in the exchange itself, which is slower.
        exchanges = (masked_again(exchange, redactor) for exchange in self.exchanges(positions))
        return ((position_of(it.id), _searched_in(it)[column]) for it in exchanges)

    def _wipe_the_log(self) -> None:
        """SQLite's write-ahead log holds rows as they were."""
        self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def _column(self, name: str, positions: Sequence[int]) -> Iterator[tuple[int, str]]:
        """A few rows at a time, in the order given. One that has been pruned meanwhile is passed over."""
        for start in range(0, len(positions), _AT_A_TIME):
            some = list(positions[start : start + _AT_A_TIME])
            query = f"SELECT position, {name} FROM exchanges WHERE position IN ({','.join('?' * len(some))})"
            found = {row[0]: row[1] for row in self._database.rows(query, some)}
            yield from ((position, found[position]) for position in some if position in found)


def recording_of(exchange: Captured) -> Recording:
    return Recording(**{name: getattr(exchange, name) for name in Recording.model_fields})


def _row_of(exchange: Captured) -> tuple[object, ...]:
    line = Line.of(exchange)
    return (
        line.time,
        line.method,
        unmarked(line.host),
        line.program_name,
        line.status,
        line.has_failed,
        unmarked(line.model_dump_json(exclude_defaults=True)),
        *_searched_in(exchange).values(),
        exchange.model_dump_json(exclude_defaults=True),
    )


def _searched_in(exchange: Captured) -> dict[str, str]:
    """By column, the text that a search looks in, and that a deep one does."""
    program = exchange.program and exchange.program.name
    parts = (exchange.method, exchange.url, exchange.status, exchange.content_type, program, exchange.error)
    heading = " ".join(str(part) for part in (*parts, *exchange.rules) if part)
    headers = (f"{header.name}: {header.value}" for header in (*exchange.request_headers, *exchange.headers))
    words = "\n".join((heading, *headers, exchange.request_body, exchange.body))
    return {
        "heading": unmarked(heading).casefold(),
        "words": _ESCAPED_LETTER.sub(lambda it: chr(int(it[1], 16)), unmarked(words)).casefold(),
    }
