"""Keeping at one step: `until` polls it, `retries` repeats it after a failure, and `timeout` ends it."""

import asyncio
from dataclasses import dataclass
from time import monotonic

from sendoff.engine.sent import Sent
from sendoff.flows.doing import Doing
from sendoff.flows.steps import performer_of
from sendoff.model.errors import NetworkError, SendoffError, UsageError
from sendoff.model.flows.steps import FlowStep, Until
from sendoff.model.results import BAD_OUTCOMES, CheckResult
from sendoff.model.wording import counted, duration_text

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 5


@dataclass
class Effort:
    doing: Doing[FlowStep]
    attempts: int = 0
    polls: int | None = None
    began_ms: float | None = None
    """When it first had a place among the requests in flight."""

    async def make(self) -> Sent:
        step, course = self.doing.step, self.doing.within.course
        retries = step.retries if step.retries is not None else course.retries if step.sends else 0
        while True:
            self.attempts += 1
            sent = await (self._poll(step.until) if step.until else self._once())
            is_hopeless = isinstance(sent.error, UsageError) or course.is_stopping()
            if self.attempts > retries or sent.exchange.outcome not in BAD_OUTCOMES or is_hopeless:
                return sent
            await asyncio.sleep(
                min(FIRST_PAUSE_SECONDS * 2 ** min(self.attempts - 1, 8), LONGEST_PAUSE_SECONDS)
            )

    async def _once(self) -> Sent:
        doing, course = self.doing, self.doing.within.course
        doing.inner.clear()  # only the last attempt's results count
        if not doing.step.sends:
            return await self._within_timeout()
        async with course.places:
            self.began_ms = self.began_ms or course.elapsed_ms()
            return await performer_of(doing.step.kind)(doing)  # its timeout is in its settings

    async def _within_timeout(self) -> Sent:
        doing, limit = self.doing, self.doing.step.timeout
        try:
            async with asyncio.timeout(limit / 1000 if limit else None):
                return await performer_of(doing.step.kind)(doing)
        except TimeoutError:
            message = f"It did not finish within {duration_text(limit or 0)}."
            raise SendoffError("timeout", message, "Raise the step's timeout.") from None

    async def _poll(self, until: Until) -> Sent:
        deadline, pause, is_over = monotonic() + until.timeout / 1000, until.every / 1000, False

        async def is_ready(sent: Sent) -> bool:
            nonlocal is_over
            holds = await self.doing.holds(until.condition, sent.reply)
            is_over = holds or monotonic() >= deadline
            if is_over:
                sent.add_check(check := self._check_of(until, holds=holds), check)
            return holds

        self.doing.is_ready, self.polls = is_ready, 0
        while True:
            self.polls += 1
            sent = await self._once()
            is_worth_waiting = isinstance(sent.error, NetworkError) and monotonic() < deadline
            if is_over or sent.scripted.is_skipped or (sent.error and not is_worth_waiting):
                return sent
            await asyncio.sleep(max(min(pause, deadline - monotonic()), 0))
            pause *= until.backoff

    def _check_of(self, until: Until, *, holds: bool) -> CheckResult:
        name = f"until {until.condition}"
        if holds:
            return CheckResult(type="until", name=name, status="passed", passed=True)
        waited = f"{counted(self.polls or 0, 'poll')} in {duration_text(until.timeout)}"
        message = f"Expected: {until.condition}. It was still false after {waited}."
        return CheckResult(type="until", name=name, status="failed", passed=False, message=message)
