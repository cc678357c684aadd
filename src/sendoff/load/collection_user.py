"""A user who sends requests in order. One that cannot vary is prepared once, and then only repeated."""

import asyncio
from collections.abc import Set
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from sendoff.engine.options import Turn
from sendoff.engine.protocols.http.swift import HANDOVER, Handover, Response, Wire
from sendoff.engine.scripts.effects import Jump
from sendoff.load.failures import UNFINISHED, failure_from, failure_of
from sendoff.load.users import Stage, User
from sendoff.model.errors import SendoffError
from sendoff.model.tree import Step


class Prepared(NamedTuple):
    """A request that went through the whole pipeline, and passed with this status."""

    wire: Wire
    status: int
    checks: int


@dataclass(frozen=True)
class Repertoire:
    """What the users of a worker may repeat, by the `id` of its step."""

    constant: Set[int]
    prepared: dict[int, Prepared] = field(default_factory=dict)


class CollectionUser(User):
    def __init__(self, stage: Stage, repertoire: Repertoire) -> None:
        super().__init__(stage)
        self._repertoire = repertoire
        self._steps, self._labels = stage.scenario.steps, stage.scenario.labels
        self._think_time = stage.briefing.setup.shape.think_time
        self._has_cookies = False

    async def _go_through(self, turn: Turn) -> bool:
        position: int | None = 0
        while position is not None:
            step = self._steps[position]
            prepared = None if self._has_cookies else self._repertoire.prepared.get(id(step))
            jump = await (self._repeat(step, turn, prepared) if prepared else self._send(step, turn))

            position = self._after(position, jump)
            if position is not None and self._think_time:
                await asyncio.sleep(self._think_time)
            if position is not None and self.meter.is_over():
                return False
        return True

    async def _repeat(self, step: Step, turn: Turn, prepared: Prepared) -> Jump | None:
        label, began = self._labels[id(step)], self.set_out()
        self.in_flight += 1
        try:
            unusual = await prepared.wire.repeat(prepared.status)
        except SendoffError as error:
            self.note(label, began, (perf_counter() - began) * 1000, failure_from(error.problem))
            return None
        except asyncio.CancelledError:
            self.note(label, began, (perf_counter() - began) * 1000, UNFINISHED)
            raise
        finally:
            self.in_flight -= 1

        if unusual:  # such as a redirect or an error, which is for the pipeline to follow and to judge
            self.waited = perf_counter() - began
            return await self._send(step, turn, unusual)
        self.meter.note_request(label, began, (perf_counter() - began) * 1000)
        self.meter.count("checks passed", began, prepared.checks)
        return None

    async def _send(self, step: Step, turn: Turn, opened: Response | None = None) -> Jump | None:
        token = HANDOVER.set(handover := Handover(opened))
        try:
            sent = await self.pipeline.send(step, turn)
        finally:
            HANDOVER.reset(token)
            if opened:
                opened.release()

        had_cookies, self._has_cookies = self._has_cookies, any(any(jar) for jar in self.jars.values())
        is_constant = id(step) in self._repertoire.constant and not (had_cookies or self._has_cookies)
        journey, wire = sent.journey, handover.wire
        if journey is None or journey.arrival is None:
            await asyncio.sleep(0)  # it may not have waited for anything, and others need their turn
        elif is_constant and wire and not (journey.redirects or failure_of(sent, is_poll=False)):
            self._repertoire.prepared[id(step)] = Prepared(wire, journey.arrival.status, len(sent.checks))
        return sent.scripted.jump

    def _after(self, position: int, jump: Jump | None) -> int | None:
        if jump is None:
            return position + 1 if position + 1 < len(self._steps) else None
        target = None if jump.target is None else self.stage.scenario.plan.position_of(jump.target)
        if jump.target is not None and target is None:
            warning = f'A script chose "{jump.target}" as the next request, and this test has no such one.'
            self.meter.warn([self.session.redactor.values(warning)])
        return target
