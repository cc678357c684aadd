"""One pass through a test file, with variables and cookies of its own."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from sendoff.engine.auth.jars import Jars
from sendoff.engine.current_values import CurrentValue
from sendoff.engine.options import Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.reply import Reply
from sendoff.engine.variables import Verbatim
from sendoff.flows.cancelling import see_through
from sendoff.flows.course import Course
from sendoff.flows.endings import Ending, Endings, Omission
from sendoff.flows.loops import as_items, with_parts
from sendoff.flows.program import Program
from sendoff.flows.scheduling import take_in_order
from sendoff.flows.seeds import Seed
from sendoff.flows.taking import ASSIGNED, STOPPED, Taking
from sendoff.flows.values import Evaluator, shown
from sendoff.model import exact_json
from sendoff.model.entries import values_of
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RequestFinished, StepPaused, StepStarted
from sendoff.model.flows.graph import Node
from sendoff.model.flows.passes import FlowPass, Phase, worst_of
from sendoff.model.flows.requests import folder_of, outside_steps
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult, StepRecord
from sendoff.model.templates import names_in, placeholder_for
from sendoff.model.tree import PATH_SEPARATOR, Step
from sendoff.reports.report import messages_of
from sendoff.safety.secrets import Secret
from sendoff.workspace.history import timestamp


@dataclass(frozen=True)
class Outset:
    """What a pass starts with."""

    jars: Jars
    report: Callable[[RequestFinished], None]
    inputs: Mapping[str, CurrentValue] = field(default_factory=dict)
    turn: Turn = Turn()  # noqa: RUF009
    keys: set[str] | None = None
    seed: Seed | None = None
    phase: Phase = "test"
    lane: int = 0
    outer: "tuple[Pass, str] | None" = None
    """The pass and the step that run it as a sub-flow."""

    is_clean_up: bool = False
    """Whether it goes on although the run is stopping."""


class Pass:
    def __init__(self, course: Course, program: Program, outset: Outset) -> None:
        self.course = course
        self.program = program
        self.turn = outset.turn
        self.jars = outset.jars
        self.endings = Endings(program)
        self.values: dict[str, CurrentValue] = {}
        """What its steps have set."""

        self.output: dict[str, Verbatim | Secret] = {}

        outer, key = outset.outer or (None, "")
        self.outer_keys: tuple[str, ...] = (*outer.outer_keys, key) if outer else ()
        self.path: str = outer.path if outer else program.file.location
        self.row: int | None = outer.row if outer else None if self.turn.row is None else self.turn.number
        self.title: str = PATH_SEPARATOR.join((outer.title, key)) if outer else program.file.name

        self._outset = outset
        self._surroundings = course.pipeline.surroundings.apart(
            outset.inputs, program.own_names, partial(_witness, self.values), outset.lane
        )
        self._idle_pipelines: list[Pipeline] = []
        self._replies: dict[str, Reply | None] = {}
        """For each step that is still to start, that of the last one that it waited for."""

        self._last_reply: Reply | None = None
        self._statuses = Counter[str]()
        self._first_failure: RequestResult | None = None
        self._started_at, self._began_ms = timestamp(), course.elapsed_ms()

    async def run(self) -> None:
        nodes = list(self.program.graph.nodes.values())
        finals = [node for node in nodes if node.step.is_final]
        try:
            await self._take_all([node for node in nodes if not node.step.is_final])
        finally:
            if finals:
                await see_through(self._take_all(finals))
        self._work_out_output()

    def forgo(self, omission: Omission, nodes: list[Node] | None = None) -> None:
        for node in self.program.graph.nodes.values() if nodes is None else nodes:
            if node.key not in self.endings:
                ending = (
                    Taking(self, node, None).omit(omission) if self._is_wanted(node) else Ending.PASSED_OVER
                )
                self.endings.note(node, ending)

    def fail(self, problem: Problem, name: str) -> None:
        """For what is wrong with the file as a whole."""
        masked, location = self.course.session.redactor.problem(problem), self.program.file.location
        record = StepRecord(
            path=self.path,
            key="",
            type="file",
            within=list(self.outer_keys),
            row=self.row,
            started_ms=self.course.elapsed_ms(),
        )
        result = RequestResult(
            name=name,
            folder=self.title,
            iteration=self.turn.number,
            method="",
            url="",
            outcome=Outcome.ERROR,
            error=masked,
            duration_ms=0,
            checks=[],
            history_id="",
            ref=Ref(kind="test", path=location),
            step=record,
        )
        self.report(RequestFinished(result, None))

    def report(self, event: RequestFinished) -> None:
        result = event.result
        assert result.step
        if len(result.step.within) == len(self.outer_keys):
            self._statuses["cancelled" if result.step.skipped_for == "stop" else result.outcome.value] += 1
            if result.outcome in BAD_OUTCOMES:
                self._first_failure = self._first_failure or result
        self._outset.report(event)

    def inner_pass(
        self,
        program: Program,
        key: str,
        inputs: Mapping[str, CurrentValue],
        report: Callable[[RequestFinished], None],
    ) -> "Pass":
        is_clean_up = self.is_clean_up(self.program.graph.nodes[key])
        outset = Outset(
            self.jars,
            report,
            {**self._outset.inputs, **inputs},
            replace(self.turn, row=None),
            lane=self._outset.lane,
            outer=(self, key),
            is_clean_up=is_clean_up,
        )
        return Pass(self.course, program, outset)

    def is_clean_up(self, node: Node) -> bool:
        return node.step.is_final or self._outset.is_clean_up

    @cached_property
    def whole_row(self) -> str:
        return next(as_items([self.turn.row or {}]))

    def variables(self, step: Step, turn: Turn) -> dict[str, CurrentValue]:
        """The flow's own: its defaults, row and inputs, and what its steps have set. No environment's."""
        defaults = values_of(self.program.file.flow.defaults.vars)
        evaluator = Evaluator(self._surroundings, self.course.session.redactor, step, turn.row)
        found: dict[str, CurrentValue] = {}
        for name in (*defaults, *(self.turn.row or ()), *self._outset.inputs, *self.values):
            with suppress(SendoffError):
                found[name] = evaluator.value(name, placeholder_for(name))
        return found

    def summary(self) -> FlowPass:
        redactor, failure = self.course.session.redactor, self._first_failure
        row = {name: Verbatim(cell) for name, cell in (self.turn.row or {}).items() if isinstance(cell, str)}
        return FlowPass(
            run_id=self.course.run_id,
            path=self.path,
            name=redactor.values(self.program.file.name),
            iteration=self.turn.number,
            phase=self._outset.phase,
            status=worst_of(self._statuses),
            started_at=self._started_at,
            duration_ms=round(self.course.elapsed_ms() - self._began_ms, 1),
            row={value.name: value.value for value in shown(row, redactor)},
            failed_step=(failure.step.key or None) if failure and failure.step else None,
            error=next(iter(messages_of(failure)), failure.reason) if failure else None,
            variables=shown(self.values, redactor),
            output=shown(self.output, redactor),
        )

    async def _take_all(self, nodes: list[Node]) -> None:
        try:
            await take_in_order(self.program.graph, nodes, self._take)
        except asyncio.CancelledError:
            if self.course.debugger:
                self.course.debugger.detach()
            self.forgo(STOPPED, nodes)
            raise

    async def _take(self, node: Node) -> None:
        earlier = self._replies.pop(node.key, self._last_reply if node.step.is_final else None)
        taking = Taking(self, node, earlier)
        self.endings.note(node, await self._end(node, taking))
        if taking.branch is not None:
            self.endings.branches[node.key] = taking.branch
        self._last_reply = taking.reply
        for key in self.program.graph.followers[node.key]:
            self._replies[key] = taking.reply or self._replies.get(key)

    async def _end(self, node: Node, taking: Taking) -> Ending:
        seed, step = self._outset.seed, self.program.steps[node.key]
        if seed and node.key in seed.steps:
            return taking.take_from(seed.steps[node.key], seed.run_id, self._surroundings)
        if not self._is_wanted(node):
            return Ending.PASSED_OVER
        if omission := self.endings.omission_of(node, lambda name: self._has_value(step, name)):
            return taking.omit(omission)
        if self.course.is_stopping() and not self.is_clean_up(node):
            return taking.omit(STOPPED)

        if self.course.debugger and not self.outer_keys:
            await self.course.debugger.wait_before(node.key, lambda: self._announce_pause(node, step))
        name = self.course.session.redactor.values(step.request.name)
        self.course.listener(StepStarted(self.path, node.key, name, self.turn.number, self.outer_keys))

        # A pipeline sends one request at a time, so steps that run together each need one.
        idle = self._idle_pipelines
        pipeline = idle.pop() if idle else self.course.pipeline.beside(self._surroundings, self.jars)
        try:
            return await taking.take(pipeline)
        finally:
            idle.append(pipeline)

    def _is_wanted(self, node: Node) -> bool:
        return self._outset.keys is None or node.key in self._outset.keys

    def _has_value(self, step: Step, name: str) -> bool:
        return self._surroundings.scopes(step, self.turn.row).find(name) is not None

    def _announce_pause(self, node: Node, step: Step) -> None:
        variables = shown(self.variables(step, self.turn), self.course.session.redactor)
        self.course.listener(StepPaused(self.course.run_id, self.path, node.key, variables))

    def _work_out_output(self) -> None:
        """A value that a step was to set is left out if that step failed or did not run."""
        flow, redactor = self.program.file.flow, self.course.session.redactor
        if not flow.output:
            return
        step = outside_steps(folder_of(flow, self.program.file.name))
        for name, written in flow.output.items():
            wanted = set(names_in(exact_json.dumps(written)))
            row = self.turn.row and {**self.turn.row, **with_parts("$row", self.whole_row, wanted, redactor)}
            try:
                self.output[name] = Evaluator(self._surroundings, redactor, step, row).value(name, written)
            except SendoffError as error:
                if not any(self.endings.is_owed(used) for used in wanted) and not self._first_failure:
                    self.fail(error.problem, f"output {name}")


def _witness(of_the_pass: dict[str, CurrentValue], name: str, value: CurrentValue | None) -> None:
    """As a method it would make a cycle, and a pass's responses would outlive it."""
    for values in (of_the_pass, ASSIGNED.get({})):
        if value is None:
            values.pop(name, None)
        else:
            values[name] = value
