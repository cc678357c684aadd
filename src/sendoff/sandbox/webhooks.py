"""Deliver webhooks one after another, or as a fault would have it, and keep an account of each."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from sendoff.model import exact_json
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.faults import Fault
from sendoff.model.sandbox import Delivery
from sendoff.model.settings import Limits
from sendoff.model.wording import shortened
from sendoff.openapi.model import Endpoint
from sendoff.sandbox.faults import Faults
from sendoff.sandbox.journal import Journal
from sendoff.sandbox.messages import JSON, encoded
from sendoff.sandbox.signing import signed_headers

Post = Callable[[str, dict[str, str], str], Awaitable[int]]
"""Takes a method, headers and a body to the receiver, and gives its status."""

_MOST_WAITING = 200
_LONGEST_SHOWN = 4096


@dataclass
class Attempt:
    number: int
    delivery: Delivery

    def note(self, **changes: object) -> None:
        self.delivery = self.delivery.replace(**changes)


class Webhooks:
    def __init__(self, post: Post, secret: str, faults: Faults, journal: Journal, limits: Limits) -> None:
        self.total = 0
        self.messages = 0
        self.attempts = deque[Attempt](maxlen=limits.sandbox_journal)
        self._post, self._secret = post, secret
        self._faults, self._journal = faults, journal
        self._waiting: set[asyncio.Task[None]] = set()
        self._turn = asyncio.Lock()
        self._held: asyncio.Event | None = None

    def send(self, event: Endpoint, payload: Json) -> list[Attempt]:
        """It returns at once. A duplicate has the id of its original, as a provider's retry has."""
        self.messages += 1
        body, fault = encoded(exact_json.dumps(payload)).decode(), self._faults.met_by_event(event.path)
        kind = fault.kind if fault else None
        delivery = Delivery(
            id=f"msg_{self.messages:06}",
            event=event.path,
            at_ms=self._journal.milliseconds_at(monotonic()),
            outcome="dropped" if kind == "drop_webhook" else "pending",
            fault=kind,
            body=shortened(self._journal.redactor.body(body), _LONGEST_SHOWN),
        )
        if len(self._waiting) >= _MOST_WAITING:
            delivery = delivery.replace(outcome="failed", error=f"{_MOST_WAITING} others were still waiting.")

        attempts = [self._attempt(delivery) for _ in range(2 if kind == "duplicate_webhook" else 1)]
        if delivery.outcome == "pending":
            self._start(event, body, attempts, fault)
        return attempts

    async def settle(self, seconds: float, attempts: Sequence[Attempt] = ()) -> None:
        """Wait for those attempts, or by default for all."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._waiting and (not attempts or attempts[-1].delivery.outcome == "pending"):
                    await asyncio.wait(self._waiting, return_when=asyncio.FIRST_COMPLETED)

    async def clear(self) -> None:
        for task in self._waiting:
            task.cancel()
        await asyncio.gather(*self._waiting, return_exceptions=True)
        self.attempts.clear()
        self.total, self.messages, self._held = 0, 0, None

    def _attempt(self, delivery: Delivery) -> Attempt:
        self.total += 1
        self.attempts.append(Attempt(self.total, delivery))
        return self.attempts[-1]

    def _start(self, event: Endpoint, body: str, attempts: list[Attempt], fault: Fault | None) -> None:
        """One that is to be reordered is held for the next, unless another is being held for it."""
        overtaken, release = self._held, asyncio.Event()
        is_held = fault is not None and fault.kind == "reorder_webhook" and overtaken is None
        self._held = release if is_held else None
        is_late = is_held or (fault is not None and fault.kind == "delay_webhook")
        seconds = fault.delay_seconds if fault and is_late else 0

        task = asyncio.create_task(self._deliver(event, body, attempts, release, seconds))
        self._waiting.add(task)
        task.add_done_callback(self._waiting.discard)
        if overtaken:
            task.add_done_callback(lambda _: overtaken.set())

    async def _deliver(
        self, event: Endpoint, body: str, attempts: list[Attempt], release: asyncio.Event, seconds: float
    ) -> None:
        if seconds:
            with suppress(TimeoutError):
                await asyncio.wait_for(release.wait(), seconds)
        if self._held is release:
            self._held = None

        async with self._turn:
            for attempt in attempts:
                await self._try(event, body, attempt)

    async def _try(self, event: Endpoint, body: str, attempt: Attempt) -> None:
        headers = {"content-type": JSON} | signed_headers(
            event, attempt.delivery.id, body.encode(), self._secret
        )
        attempt.note(at_ms=self._journal.milliseconds_at(monotonic()))
        try:
            attempt.note(status=await self._post(event.method, headers, body), outcome="delivered")
        except SendoffError as error:
            attempt.note(outcome="failed", error=self._journal.redactor.text(str(error)))
