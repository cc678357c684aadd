"""When iterations start: each user's after its last (the closed model), or at a fixed rate (the open one)."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress
from itertools import count
from math import ceil, sqrt
from time import perf_counter
from typing import Any

from sendoff.engine.options import Turn
from sendoff.load.briefing import Briefing
from sendoff.load.meter import Meter
from sendoff.load.users import User
from sendoff.model.errors import SendoffError, unexpected
from sendoff.model.load.shape import LoadShape

_LOOK_SECONDS = 0.02
_GRACE_AFTER_STOP_SECONDS = 2
_CATCHING_UP_SECONDS = 0.25


def arrival_time(shape: LoadShape, number: int) -> float:
    """Seconds from the start. During the ramp, the rate rises in a straight line from nothing."""
    assert shape.rate
    if number < shape.rate * shape.ramp_up / 2:
        return sqrt(2 * number * shape.ramp_up / shape.rate)
    return number / shape.rate + shape.ramp_up / 2


def arrivals_before(shape: LoadShape, seconds: float) -> int:
    assert shape.rate
    at_full_rate = seconds - shape.ramp_up / 2 if seconds >= shape.ramp_up else seconds**2 / shape.ramp_up / 2
    return ceil(round(shape.rate * at_full_rate, 6))


class Pacer:
    def __init__(self, briefing: Briefing, meter: Meter, users: list[User], grace_seconds: float) -> None:
        self._shape, self._share, self._rows = briefing.setup.shape, briefing.share, briefing.rows
        self._meter = meter
        self._users = users
        self._grace_seconds = grace_seconds
        self._at_work: dict[asyncio.Task[None], User] = {}
        self._turns = self._each_turn()

    async def run(self) -> None:
        if self._shape.rate:
            arrivals = asyncio.create_task(self._let_arrive())
            await self._until_over(lambda: arrivals.done() and not self._at_work)
            await asyncio.wait([arrivals], timeout=_CATCHING_UP_SECONDS)
            arrivals.cancel()
        else:
            for number, user in zip(self._share.among(self._shape.users), self._users, strict=True):
                self._set_to_work(user, self._keep_going(user, number))
            await self._until_over(lambda: not self._at_work)
        await self._wind_down()

    def _each_turn(self) -> Iterator[Turn]:
        """Rows are taken in order, and again from the first once they run out."""
        share, total, rows = self._share, self._shape.iterations, self._rows
        numbers = share.among(total) if total else count(share.number, share.of)
        for taken, number in enumerate(numbers):
            yield Turn(rows[taken % len(rows)] if rows else None, number + 1, total or 0)

    async def _keep_going(self, user: User, number: int) -> None:
        meter, shape = self._meter, self._shape
        await asyncio.sleep(shape.ramp_up * number / shape.users)
        with meter.with_active_user():
            for taken, turn in enumerate(self._turns):
                if taken and shape.think_time:
                    await asyncio.sleep(shape.think_time)
                if meter.is_over():
                    return
                await user.iterate(turn)

    async def _let_arrive(self) -> None:
        """Arrivals are known by their numbers, so those that wait for a user take no memory."""
        meter, idle = self._meter, asyncio.LifoQueue[User]()
        for user in self._users:
            idle.put_nowait(user)

        number, waited_until = 0, 0.0
        try:
            for turn in self._turns:
                number = turn.number - 1
                due = meter.began + arrival_time(self._shape, number)
                await asyncio.sleep(max(min(due, meter.ends) - perf_counter(), 0))
                if due >= meter.ends:  # only now, or a low rate would be worked out over too short a time
                    return
                has_to_wait = idle.empty()
                user = await idle.get()
                waited_until = perf_counter() if has_to_wait else waited_until
                if meter.was_stopped.is_set() or waited_until >= meter.ends:
                    self._drop_from(number)
                    return
                meter.count("started", due)
                meter.count("late", due, due < waited_until)
                self._set_to_work(user, self._serve(user, turn, due, idle))
        except asyncio.CancelledError:
            self._drop_from(number)
            raise

    async def _serve(self, user: User, turn: Turn, due: float, idle: asyncio.LifoQueue[User]) -> None:
        with self._meter.with_active_user():
            await user.iterate(turn, due)
        idle.put_nowait(user)

    def _drop_from(self, number: int) -> None:
        meter, shape = self._meter, self._shape
        all_due = arrivals_before(shape, meter.ends - meter.began)
        first = max(number, arrivals_before(shape, shape.warm_up))
        last = min(all_due, shape.iterations or all_due)
        meter.batch.counts["dropped"] += max(len(self._share.among(last)) - len(self._share.among(first)), 0)

    def _set_to_work(self, user: User, work: Coroutine[Any, Any, None]) -> None:
        self._at_work[task := asyncio.create_task(work)] = user
        task.add_done_callback(self._release)

    def _release(self, task: "asyncio.Task[None]") -> None:
        del self._at_work[task]
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._meter.stop((error if isinstance(error, SendoffError) else unexpected(error)).problem)

    async def _until_over(self, is_done: Callable[[], bool]) -> None:
        while not (self._meter.is_over() or is_done()):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._meter.was_stopped.wait(), _LOOK_SECONDS)

    async def _wind_down(self) -> None:
        """Requests in flight get their answers, and a flow's `finally` steps run. Pauses are cut short."""
        meter = self._meter
        while self._at_work:
            grace = _GRACE_AFTER_STOP_SECONDS if meter.was_stopped.is_set() else self._grace_seconds
            is_out_of_time = perf_counter() > meter.ends + grace
            await asyncio.sleep(0)  # a task that was only just made gets to its request
            for task, user in list(self._at_work.items()):
                if is_out_of_time or not (user.in_flight or task.cancelling()):
                    task.cancel()
            await asyncio.sleep(_LOOK_SECONDS)
