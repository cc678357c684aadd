"""The records that a sandbox keeps. Past its limits, it forgets those that were written longest ago."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits

Address = tuple[str, ...]
"""The steps of a list's path, with the values of its variables."""


@dataclass(slots=True, eq=False)
class Record:
    id: str
    number: int
    """Its place in its list, which a later deletion does not change."""

    fields: dict[str, Json]
    revision: int = 0
    """Zero while it is as it was seeded."""

    size: int = 0
    views: dict[int, str] = field(default_factory=dict)
    """Its JSON for each schema that it has been fitted to, by that schema's identity."""


@dataclass(slots=True, eq=False)
class Shelf:
    address: Address
    template: str
    records: dict[str, Record] = field(default_factory=dict)
    count: int = 0
    """How many it has ever held."""

    @property
    def path(self) -> str:
        return "/" + "/".join(filter(None, self.address))


class Store:
    def __init__(self, limits: Limits) -> None:
        self.revision = 0
        self.last_forgotten = 0
        """The latest revision that was lost to a limit."""

        self._limits = limits
        self._shelves: dict[Address, Shelf] = {}
        self._by_age = OrderedDict[Record, Shelf]()
        self._size = 0

    def __len__(self) -> int:
        return len(self._by_age)

    def __iter__(self) -> Iterator[tuple[Shelf, Record]]:
        return ((shelf, record) for shelf in self._shelves.values() for record in shelf.records.values())

    def shelf_at(self, address: Address) -> Shelf | None:
        return self._shelves.get(address)

    def new_shelf(self, address: Address, template: str) -> Shelf:
        if len(self._shelves) >= self._limits.sandbox_records:
            oldest = next(iter(self._shelves.values()))
            self.last_forgotten = max([self.last_forgotten, *(it.revision for it in oldest.records.values())])
            self._drop(oldest)
        self._shelves[address] = Shelf(address, template)
        return self._shelves[address]

    def put(
        self, shelf: Shelf, record_id: str, fields: dict[str, Json], *, is_seeded: bool = False
    ) -> Record:
        """One that is replaced keeps its place."""
        if former := shelf.records.get(record_id):
            self._release(former)
        shelf.count += former is None
        self.revision += not is_seeded
        number, revision = former.number if former else shelf.count, 0 if is_seeded else self.revision
        record = Record(record_id, number, fields, revision, len(exact_json.dumps(fields)))

        shelf.records[record_id], self._by_age[record] = record, shelf
        self._size += record.size
        while len(self) > 1 and (
            len(self) > self._limits.sandbox_records or self._size > self._limits.sandbox_bytes
        ):
            oldest, its_shelf = next(iter(self._by_age.items()))
            self.last_forgotten = max(self.last_forgotten, oldest.revision)
            self._release(its_shelf.records.pop(oldest.id))
        return record

    def delete(self, shelf: Shelf, record: Record) -> None:
        """With whatever is kept below it."""
        self._release(shelf.records.pop(record.id))
        own = (*shelf.address, record.id)
        for below in [it for it in self._shelves.values() if it.address[: len(own)] == own]:
            self._drop(below)

    def _drop(self, shelf: Shelf) -> None:
        for record in self._shelves.pop(shelf.address).records.values():
            self._release(record)

    def _release(self, record: Record) -> None:
        del self._by_age[record]
        self._size -= record.size
