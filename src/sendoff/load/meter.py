"""A worker's clock, and the batch that its users write their measurements into."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter, process_time
from typing import NamedTuple

from sendoff.load.messages import Batch
from sendoff.model.errors import Problem
from sendoff.model.load.shape import LoadShape

_MOST_WARNINGS = 20
_PROBE_SECONDS = 0.05


class Failure(NamedTuple):
    kind: str
    example: str


class Meter:
    def __init__(self, shape: LoadShape) -> None:
        self.batch = Batch()
        self.was_stopped = asyncio.Event()
        self._shape = shape
        self.began = self.counts_from = self.ends = inf
        """By `perf_counter`. The warm-up is what starts before `counts_from`."""

        self._active_users = 0
        self._warned: set[str] = set()
        self._worked = 0.0
        self._lags: list[float] = []

    def start(self) -> None:
        self.began, self._worked = perf_counter(), process_time()
        self.counts_from = self.began + self._shape.warm_up
        self.ends = self.began + self._shape.seconds

    def stop(self, problem: Problem | None = None) -> None:
        self.ends = min(self.ends, perf_counter())
        self.batch.problem = self.batch.problem or problem
        self.was_stopped.set()

    def is_over(self) -> bool:
        return perf_counter() >= self.ends

    @contextmanager
    def with_active_user(self) -> Iterator[None]:
        self._active_users += 1
        self.batch.users = max(self.batch.users, self._active_users)
        try:
            yield
        finally:
            self._active_users -= 1

    def note_request(
        self, label: str, began: float, milliseconds: float | None, failure: Failure | None = None
    ) -> None:
        samples = self.batch.steps[label] if began >= self.counts_from else self.batch.warm_up
        samples.count += 1
        samples.overdue += self.is_over()
        if milliseconds is not None:
            samples.times.append(milliseconds)
        if failure:
            samples.failed += 1
            self.note_error(label, began, failure)

    def note_error(self, label: str, began: float, failure: Failure) -> None:
        if began >= self.counts_from:
            self.batch.errors[failure.kind, label] += 1
            self.batch.examples.setdefault((failure.kind, label), failure.example)

    def note_iteration(self, began: float, *, has_failed: bool, is_whole: bool) -> None:
        """One that the end cut short has no time, and counts only if it had failed by then."""
        if began < self.counts_from or not (is_whole or has_failed):
            return
        samples = self.batch.iterations
        samples.count += 1
        samples.failed += has_failed
        samples.overdue += self.is_over()
        if is_whole:
            samples.times.append((perf_counter() - began) * 1000)

    def count(self, name: str, began: float, amount: int = 1) -> None:
        if amount and began >= self.counts_from:
            self.batch.counts[name] += amount

    def warn(self, warnings: list[str]) -> None:
        for warning in warnings:
            if warning not in self._warned and len(self._warned) < _MOST_WARNINGS:
                self._warned.add(warning)
                self.batch.warnings.append(warning)

    async def watch_lag(self) -> None:
        """An answer that arrives waits as long to be noticed as this timer does."""
        while True:
            due = perf_counter() + _PROBE_SECONDS
            await asyncio.sleep(_PROBE_SECONDS)
            self._lags.append(max(perf_counter() - due, 0) * 1000)

    def take_batch(self) -> Batch:
        batch, self.batch = self.batch, Batch(users=self._active_users)
        batch.at, batch.ends_at = perf_counter() - self.began, self.ends - self.began
        batch.busy_seconds, self._worked = process_time() - self._worked, process_time()
        batch.lag_ms, self._lags = sum(self._lags) / max(len(self._lags), 1), []
        for samples in (*batch.steps.values(), batch.warm_up, batch.iterations):
            samples.compact()
        return batch
