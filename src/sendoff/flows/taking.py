"""Taking one step of a pass: once or for each item, if its `if` holds, and reporting what came of it."""

import asyncio
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import replace
from typing import TYPE_CHECKING

from sendoff.engine.current_values import CurrentValue
from sendoff.engine.options import Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.reply import Reply
from sendoff.engine.runner import result_of
from sendoff.engine.sent import Sent
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import typed_text
from sendoff.flows.doing import Doing
from sendoff.flows.endings import Ending, Omission
from sendoff.flows.loops import Cells, as_items, items_in, with_parts
from sendoff.flows.persisting import Effort
from sendoff.flows.seeds import SeededStep
from sendoff.flows.values import Evaluator, shown
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RequestFinished
from sendoff.model.flows.graph import Node
from sendoff.model.flows.steps import ConditionStep, FlowStep
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Exchange, Outcome
from sendoff.model.runs import RequestResult, StepRecord
from sendoff.safety.secrets import Secret

if TYPE_CHECKING:
    from sendoff.flows.passing import Pass

ASSIGNED = ContextVar[dict[str, CurrentValue]]("assigned")
"""What the step of this task has set. Steps that run together share their variables, but not this."""

STOPPED = Omission("stop", "The run was stopped first.")
_CUT_OFF = Omission("stop", "The run was stopped while this step was going on.")


class Taking:
    def __init__(self, within: "Pass", node: Node, reply: Reply | None) -> None:
        self.reply = reply
        """That of the step that it waited for, until it has one of its own."""

        self.branch: bool | None = None
        self._pass = within
        self._course = within.course
        self._redactor = within.course.session.redactor
        self._node = node
        self._request = within.program.steps[node.key]
        self._index: int | None = None
        self._began_ms = within.course.elapsed_ms()
        self._assigned: dict[str, CurrentValue] = {}

    async def take(self, pipeline: Pipeline) -> Ending:
        step, endings, earlier = self._node.step, set[Ending](), self.reply
        try:
            for turn in self._turns(await self._items(pipeline)):
                if endings and self._course.is_stopping() and not self._pass.is_clean_up(self._node):
                    break
                doing = Doing(step, self._node.key, self._request, turn, earlier, pipeline, self._pass)
                endings.add(await self._do(doing))
        except SendoffError as error:
            endings.add(self._fail(error.problem))
        except asyncio.CancelledError:
            self._pass.endings.note(self._node, self.omit(_CUT_OFF))
            raise

        if not endings:
            self.omit(Omission("branch", "Its list is empty."))
            return Ending.WELL
        return next(
            ending for ending in (Ending.FAILED, Ending.WELL, Ending.PASSED_OVER) if ending in endings
        )

    def omit(self, omission: Omission) -> Ending:
        result = self._without_exchange(Outcome.SKIPPED, reason=self._redactor.values(omission.reason))
        self._report(result, None, skipped_for=omission.cause)
        return omission.ending

    def take_from(self, seeded: SeededStep, run_id: str, surroundings: Surroundings) -> Ending:
        record = seeded.result.step
        assert record
        if record.skipped_for in ("skip", "branch"):
            return self.omit(Omission(record.skipped_for, seeded.result.reason or ""))

        for name, value in seeded.values.items():
            surroundings.assign("extracted", self._request, name, value)
        self._assigned, self.branch, self.reply = seeded.values, record.branch, seeded.reply or self.reply
        result = self._without_exchange(Outcome.SKIPPED, reason=f"Its values were taken from {run_id}.")
        self._report(result.replace(history_id=seeded.result.history_id), None, skipped_for="seed")
        return Ending.WELL

    async def _items(self, pipeline: Pipeline) -> Iterable[str | Secret] | None:
        if source := self._node.step.dataset:
            dataset = await self._course.datasets.open(source, self._pass.program.file.location)
            self._course.warn(dataset.warnings)
            return as_items(dataset)
        listed = self._node.step.for_each
        if listed is None:
            return None
        return items_in(listed, Evaluator(pipeline.surroundings, self._redactor, self._request, self._row()))

    def _turns(self, items: Iterable[str | Secret] | None) -> Iterator[Turn]:
        turn, row = self._pass.turn, self._row()
        if items is None and self._node.step.repeat == 1:
            yield turn if row is None else replace(turn, row=row)
            return

        for index, item in enumerate(range(self._node.step.repeat) if items is None else items):
            self._index = index
            cells = (row or {}) | {"$index": typed_text(index)}
            if not isinstance(item, int):
                cells |= with_parts("$item", item, self._pass.program.uses(self._node), self._redactor)
            yield replace(turn, row=cells)

    def _row(self) -> Cells | None:
        turn = self._pass.turn
        if turn.row is None:
            return None
        parts = with_parts("$row", self._pass.whole_row, self._pass.program.uses(self._node), self._redactor)
        return {**turn.row, **parts, "$index": typed_text(turn.number - 1)}

    async def _do(self, doing: Doing[FlowStep]) -> Ending:
        await asyncio.sleep(0)  # a step that never waits would never let a cancel in
        step, effort = doing.step, Effort(doing)
        self._began_ms, self._assigned = self._course.elapsed_ms(), {}
        token = ASSIGNED.set(self._assigned)
        try:
            is_guarded = step.condition and not isinstance(step, ConditionStep)
            if is_guarded and not await doing.holds(step.condition, doing.reply):
                return self.omit(Omission("branch", f"Its condition was false: {step.condition}"))
            sent = await effort.make()
        except SendoffError as error:
            return self._fail(error.problem)
        finally:
            ASSIGNED.reset(token)
            for event in doing.inner:
                self._pass.report(event)
        return self._conclude(sent, effort)

    def _conclude(self, sent: Sent, effort: Effort) -> Ending:
        exchange, sends = sent.exchange, self._node.step.sends
        self.reply = sent.reply if sends or self._node.step.kind == "flow" else self.reply
        self.branch, self._began_ms = effort.doing.branch, effort.began_ms or self._began_ms
        self._course.warn(exchange.warnings)

        result = result_of(exchange, self._pass.title, self._pass.turn.number)
        if not sends:
            reason = None if result.outcome is Outcome.UNCHECKED else result.reason
            result = result.replace(
                method="", url="", history_id="", reason=reason, duration_ms=self._elapsed_ms
            )
        is_skipped = result.outcome is Outcome.SKIPPED
        facts = {
            "attempts": effort.attempts,
            "polls": effort.polls,
            "skipped_for": "skip" if is_skipped else None,
        }
        self._report(result, exchange if sends else None, **facts)
        if is_skipped:
            return Ending.PASSED_OVER
        return Ending.FAILED if result.outcome in BAD_OUTCOMES else Ending.WELL

    def _fail(self, problem: Problem) -> Ending:
        self._report(
            self._without_exchange(Outcome.ERROR).replace(error=self._redactor.problem(problem)), None
        )
        return Ending.FAILED

    @property
    def _elapsed_ms(self) -> float:
        return round(self._course.elapsed_ms() - self._began_ms, 1)

    def _without_exchange(self, outcome: Outcome, reason: str | None = None) -> RequestResult:
        request, sends = self._request.request, self._node.step.sends
        return RequestResult(
            name=self._redactor.values(request.name),
            folder=self._pass.title,
            iteration=self._pass.turn.number,
            method=request.label if sends else "",
            url=self._redactor.text(request.address),
            outcome=outcome,
            reason=reason,
            duration_ms=0,
            checks=[],
            history_id="",
        )

    def _report(self, result: RequestResult, exchange: Exchange | None, **facts: object) -> None:
        node, within = self._node, self._pass
        record = StepRecord.model_validate(
            {
                "path": within.path,
                "key": node.key,
                "type": node.step.kind,
                "within": within.outer_keys,
                "row": within.row,
                "index": self._index,
                "started_ms": self._began_ms,
                "elapsed_ms": self._elapsed_ms,
                "waited_for": node.waits_for,
                "is_final": node.step.is_final,
                "branch": self.branch,
                "values": shown(self._assigned, self._redactor),
                **facts,
            }
        )
        ref = Ref(kind="test", path=within.program.file.location, step=node.key)
        within.report(RequestFinished(result.replace(step=record, ref=ref), exchange))
