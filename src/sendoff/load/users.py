"""A virtual user: variables, cookies and logins of its own, and a pipeline whose requests are measured."""

import asyncio
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from functools import partial
from time import perf_counter

from sendoff.engine.auth.jars import Jars
from sendoff.engine.commentary import SendListener
from sendoff.engine.options import Turn
from sendoff.engine.pipeline import Pipeline, Shared
from sendoff.engine.provisions import Provisions
from sendoff.engine.sent import Sent
from sendoff.engine.surroundings import Surroundings
from sendoff.load.briefing import Briefing
from sendoff.load.failures import UNFINISHED, WAITED_IN_VAIN, failure_of
from sendoff.load.meter import Failure, Meter
from sendoff.load.scenario import Scenario
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.tree import Step
from sendoff.safety.secrets import Secret

_ONLY_TURN = Turn()
_AGENTS_CLEAN_UP_SECONDS = 5
_IS_INSIDE_AN_ASIDE = ContextVar("is_inside_an_aside", default=False)


@dataclass(frozen=True)
class Stage:
    """What the users of one worker share."""

    briefing: Briefing
    scenario: Scenario
    meter: Meter
    provisions: Provisions
    surroundings: Surroundings


class User(ABC):
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.meter = stage.meter
        self.in_flight = 0
        self.has_failed = False
        """In this iteration."""

        self.waited = 0.0
        """Seconds that its next request has spent already: in the queue, or on its way."""

        self._one_aside_at_a_time = asyncio.Lock()
        self.session = session = stage.briefing.session_of_user(stage.provisions.session)
        self.provisions = provisions = copy(stage.provisions)
        provisions.session, provisions.tokens, provisions.auth_memories = session, {}, defaultdict(dict)
        self.jars = Jars(session, {}, uses_shelf=False)
        self.pipeline = MeasuredPipeline(self, stage.surroundings.copied_for(session), self.jars)

    async def iterate(self, turn: Turn, due: float | None = None) -> None:
        """At a fixed rate, the time since it was `due` counts as latency of the first request."""
        now, is_whole = perf_counter(), False
        began = due or now
        self.has_failed, self.waited = False, max(now - began, 0)
        try:
            is_whole = await self._go_through(turn)
        finally:
            self.meter.note_iteration(began, has_failed=self.has_failed, is_whole=is_whole)

    @abstractmethod
    async def _go_through(self, turn: Turn) -> bool:
        """Whether it got to the end."""

    @asynccontextmanager
    async def within_limits(self, *, is_aside: bool) -> AsyncIterator[None]:
        """An agent's scripts and `finally` steps must add neither users nor time to its test."""
        is_agents = self.provisions.caller.is_agent
        if is_agents and perf_counter() > self.meter.ends + _AGENTS_CLEAN_UP_SECONDS:
            self.meter.stop()
        if not (is_agents and is_aside) or _IS_INSIDE_AN_ASIDE.get():
            yield
            return
        async with self._one_aside_at_a_time:
            token = _IS_INSIDE_AN_ASIDE.set(True)
            try:
                yield
            finally:
                _IS_INSIDE_AN_ASIDE.reset(token)

    def set_out(self) -> float:
        """The time from which a request that starts now is measured."""
        waited, self.waited = self.waited, 0
        return perf_counter() - waited

    def note(self, label: str, began: float, milliseconds: float, failure: Failure | None) -> None:
        """For a request that got no answer."""
        is_timed = failure and failure.kind in WAITED_IN_VAIN
        self.has_failed = True
        self.meter.note_request(label, began, milliseconds if is_timed else None, failure)
        self.meter.count("unanswered", began)


class MeasuredPipeline(Pipeline):
    def __init__(self, user: User, surroundings: Surroundings, jars: Jars) -> None:
        provisions = user.provisions
        super().__init__(
            user.session, provisions.caller, provisions.options, Shared(provisions, surroundings, jars)
        )
        self._user = user
        self._label = ""

    def beside(self, surroundings: Surroundings, jars: Jars) -> Pipeline:
        return MeasuredPipeline(self._user, surroundings, jars)

    async def send(
        self,
        step: Step,
        turn: Turn = _ONLY_TURN,
        carrying: Sequence[Secret] = (),
        listener: SendListener | None = None,
        is_ready: Callable[[Sent], Awaitable[bool]] | None = None,
        on_behalf_of: Sent | None = None,
    ) -> Sent:
        """Logins and the requests of scripts come through here too."""
        send = partial(super().send, step, turn, carrying, listener, is_ready, on_behalf_of)
        async with self._user.within_limits(is_aside=on_behalf_of is not None):
            return await self._measured(send, step, is_poll=is_ready is not None)

    async def _measured(self, send: Callable[[], Awaitable[Sent]], step: Step, *, is_poll: bool) -> Sent:
        user, own_label = self._user, self._user.stage.scenario.labels.get(id(step))
        self._label = own_label or self._label
        label = own_label or f"{self._label or 'Scripts'} (side requests)"
        began = user.set_out() if own_label else perf_counter()
        waited_ms = (perf_counter() - began) * 1000

        user.in_flight += 1
        try:
            sent = await send()
        except asyncio.CancelledError:
            user.note(label, began, (perf_counter() - began) * 1000, UNFINISHED)
            raise
        finally:
            user.in_flight -= 1
        self._note(sent, label, began, waited_ms, failure_of(sent, is_poll=is_poll))
        return sent

    def _note(self, sent: Sent, label: str, began: float, waited_ms: float, failure: Failure | None) -> None:
        user, meter, journey = self._user, self._user.meter, sent.journey
        user.has_failed |= failure is not None
        meter.warn([sent.redactor.values(warning) for warning in sent.warnings])
        if isinstance(sent.error, RefusedError):
            meter.stop(sent.redactor.problem(sent.error.problem))

        if journey is None or (isinstance(sent.error, UsageError) and not journey.redirects):
            if failure:  # it never left, so it is no request
                meter.note_error(label, began, failure)
            return

        milliseconds = waited_ms + journey.stopwatch.elapsed_ms
        if sent.error:
            user.note(label, began, milliseconds, failure)
        else:
            meter.note_request(label, began, milliseconds, failure)
        challenges = sum(side.history_id is None for side in sent.side_requests)
        meter.count("extra", began, len(journey.redirects) + challenges)
        for check in sent.masked_checks:
            meter.count(f"checks {check.status}", began)
