"""What a run is to send: which requests, with which rows, in which order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import groupby, islice
from typing import NamedTuple

from sendoff.engine.datasets import Dataset
from sendoff.engine.options import Row, Turn
from sendoff.model.results import Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.setups import RunSetup
from sendoff.model.tree import Step

Failures = Mapping[int, Set[str]]
"""For each iteration that had any, the keys of the requests that failed."""

_SETS_VARIABLE = re.compile(r"\.set(?:\w+Variable)?\s*\(")


class Shard(NamedTuple):
    """One of several machines' shares of a run, counted from 1."""

    number: int = 1
    of: int = 1


class Iteration(NamedTuple):
    turn: Turn
    positions: Sequence[int]
    """Where in the plan's steps its requests are."""


@dataclass(frozen=True)
class Plan:
    name: str
    steps: Sequence[Step]
    rows: Dataset | Sequence[Row] = ()
    iterations: int | None = None
    """By default, one for each row. Past the last row, that row is used again, as in Newman."""

    delay_ms: int = 0
    stop_at: tuple[Outcome, ...] = ()
    require_checks: bool = False
    timeout_ms: int = 0
    parallel: int = 1
    shard: Shard = Shard()  # noqa: RUF009
    only: Failures | None = None
    """When given, nothing else is sent, and scripts do not choose what comes next."""

    repeats_set_up: bool = False
    """Whether `only` also takes the earlier requests that set a variable, for a run that kept no values."""

    setup: RunSetup | None = None
    """The choices that would make this plan again, which are stored with the run."""

    group: str = ""

    @property
    def iteration_count(self) -> int:
        return self.iterations or len(self.rows) or 1

    @cached_property
    def request_count(self) -> int:
        """How many requests will be sent, unless a script chooses another way through them."""
        return sum(len(self._positions_in(number)) for number in range(1, self.iteration_count + 1))

    @cached_property
    def keys(self) -> list[str]:
        """What each step is known by from run to run. A Postman file need not give its requests ids."""
        seen = Counter[tuple[str, str]]()
        keys = []
        for step in self.steps:
            seen[path := (step.folder, step.request.name)] += 1
            keys.append(sha256(ascii((path, seen[path])).encode()).hexdigest()[:16])
        return keys

    def failures_among(self, failed: Iterable[RequestResult]) -> Failures:
        """What `only` must be to send these again. A request that is gone has a key that no step has."""
        keys = defaultdict[str, set[str]](set)
        for step, key in zip(self.steps, self.keys, strict=True):
            keys[step.request.id].add(key)

        failures = defaultdict[int, set[str]](set)
        for result in failed:
            failures[result.iteration] |= keys.get((result.ref and result.ref.request_id) or "", {"gone"})
        return dict(failures)

    def includes(self, failures: Failures) -> bool:
        known = set(self.keys)
        return all(number <= self.iteration_count and keys <= known for number, keys in failures.items())

    def each_iteration(self) -> Iterator[Iteration]:
        count, rows, row = self.iteration_count, iter(self.rows), None
        for number in range(1, count + 1):
            row = next(rows, row)
            if positions := self._positions_in(number):
                yield Iteration(Turn(row, number, count), positions)

    def position_of(self, target: str) -> int | None:
        """The step that `setNextRequest` means by an id or a name."""
        return self._targets.get(target)

    @cached_property
    def _targets(self) -> dict[str, int]:
        """As in Newman, an id wins over a name, and of two requests with one name the last is meant."""
        requests = [step.request for step in self.steps]
        names = {request.name: position for position, request in enumerate(requests) if request.name}
        return names | {request.id: position for position, request in enumerate(requests) if request.id}

    def _positions_in(self, number: int) -> Sequence[int]:
        positions: Sequence[int] = range(len(self.steps))
        if self.iteration_count == 1:
            positions = self._share_of_folders()
        elif (number - 1) % self.shard.of != self.shard.number - 1:
            return ()

        if self.only is None:
            return positions
        keys = self.only.get(number)
        failed = {position for position in positions if self.keys[position] in keys} if keys else set()
        if failed and self.repeats_set_up:
            failed.update(filter(self._sets_variable, range(max(failed))))
        return sorted(failed)

    def _sets_variable(self, position: int) -> bool:
        request = self.steps[position].request
        return bool(_SETS_VARIABLE.search(request.pre_request_script + request.test_script))

    def _share_of_folders(self) -> list[int]:
        """A top-level folder stays whole, since its requests tend to depend on each other."""

        def top_item(position: int) -> int:
            return id(self.steps[position].lineage[:2][-1])

        groups = (list(group) for _, group in groupby(range(len(self.steps)), top_item))
        share = islice(groups, self.shard.number - 1, None, self.shard.of)
        return [position for group in share for position in group]
