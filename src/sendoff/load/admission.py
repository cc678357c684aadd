"""Everything that may be refused or needs a person's answer, settled before a worker starts."""

from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, field, replace

from filelock import FileLock, Timeout

from sendoff.engine.auth.tokens import Token
from sendoff.engine.options import LOOP_NAMES, Row, SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.load.approvals import Approvals
from sendoff.load.scenario import Scenario, templates_in
from sendoff.model.caller import Ask, Caller, Question
from sendoff.model.errors import LimitError, RefusedError, UsageError, suggest
from sendoff.model.load.shape import LoadShape
from sendoff.model.load.thresholds import WHOLE_ITERATIONS
from sendoff.model.refs import Ref
from sendoff.model.settings import Limits
from sendoff.model.templates import placeholder_for
from sendoff.model.tree import Step
from sendoff.workspace import disk


@dataclass
class Leave:
    """The answers that hold for the workers, who can ask nobody."""

    allow_production: bool
    approvals: Approvals | None
    tokens: dict[str, Token]
    """OAuth 2 tokens, which all users share."""


def check_size(shape: LoadShape, caller: Caller, limits: Limits) -> None:
    """With a rate, the users are the most that are at work at once. A ramp lies within the time."""
    if caller.is_agent and shape.users > limits.agent_load_users:
        raise LimitError("The number of virtual users", "agentLoadUsers", limits.agent_load_users)
    if caller.is_agent and shape.seconds > limits.agent_load_seconds:
        raise LimitError("The duration, with the warm-up,", "agentLoadSeconds", limits.agent_load_seconds)
    if shape.users > limits.load_users:
        raise LimitError("The number of virtual users", "loadUsers", limits.load_users)


def check_scopes(shape: LoadShape, scenario: Scenario) -> None:
    """A slip in a step's name would otherwise show only once the test is over."""
    known = [*scenario.labels.values(), WHOLE_ITERATIONS]
    for rule in shape.rules:
        if rule.scope and rule.scope.casefold() not in map(str.casefold, known):
            message = f'The threshold "{rule.text}" names no step of "{scenario.title}".'
            raise UsageError("invalid_threshold", message, suggest(rule.scope, known))


@contextmanager
def only_test_of_agents(session: Session) -> Iterator[None]:
    """Several at once would add up past an agent's limits, also from other servers and workspaces."""
    lock = FileLock(session.home.root / "agent-load.lock")
    with disk.writing(session.home.root):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            message = "An agent's load test is going on already, and there may be only one at a time."
            raise RefusedError("load_busy", message, "Wait for it, or stop it with cancel_run.") from None
    try:
        yield
    finally:
        lock.release()


async def obtain_leave(
    session: Session, caller: Caller, options: SendOptions, scenario: Scenario, row: Row | None, load: str
) -> Leave:
    """Puts each request to the guards, as far as it is known. `load` says on a card how much is to come."""
    leave = Leave(options.allow_production, Approvals() if caller.is_supervised else None, {})
    asked = replace(caller, ask=_noting_production(caller, leave) if caller.ask else None)
    if leave.approvals and caller.review:
        asked = replace(asked, review=leave.approvals.noting(caller.review, load))

    async with aclosing(Pipeline(session, asked, options)) as pipeline:
        clearing = _Clearing(session, pipeline, scenario, Turn(row), leave)
        for step in scenario.steps:
            await clearing.clear(step)
    return leave


def _noting_production(caller: Caller, leave: Leave) -> Ask:
    async def ask(question: Question) -> bool:
        assert caller.ask
        is_yes = await caller.ask(question)
        leave.allow_production |= is_yes and question.kind == "production"
        return is_yes

    return ask


@dataclass(frozen=True)
class _Clearing:
    session: Session
    pipeline: Pipeline
    scenario: Scenario
    turn: Turn
    leave: Leave
    logins: list[Ref | None] = field(default_factory=list)

    async def clear(self, step: Step) -> None:
        later = self._later_values(step)
        row = {**{name: placeholder_for(name) for name in later}, **(self.turn.row or {})}
        sent = Sent(step, Turn(row or None), self._environment, self.session.redactor, 0, [])
        try:
            await self.pipeline.delivery.clear(sent)
            await self._follow_auth(sent)
        except UsageError as error:
            # A script or an earlier step may yet make sense of it. The workers' guards see the outcome.
            if isinstance(error, RefusedError) or not (later or self._may_change(step)):
                raise

    @property
    def _environment(self) -> str | None:
        environment = self.pipeline.surroundings.environment
        return environment.name if environment else None

    def _may_change(self, step: Step) -> bool:
        """A later step of a test file may also never be reached."""
        program = self.scenario.program
        is_first = program and program.steps[program.graph.in_order[0].key] is step
        is_plain = program is None or (is_first and not program.graph.in_order[0].step.conditions)
        return self.scenario.has_scripts or not is_plain

    def _later_values(self, step: Step) -> list[str]:
        """The names that have no value yet, and may get one."""
        renderer = self.pipeline.surroundings.renderer(step, self.turn.row, lenient=True)
        for template in templates_in(step):
            renderer.text(template)

        return [
            name
            for name in renderer.unresolved
            if name in self.scenario.extracted_names or name.startswith(LOOP_NAMES) or self._may_change(step)
        ]

    async def _follow_auth(self, sent: Sent) -> None:
        authenticator = self.pipeline.delivery.authenticator
        _, source = authenticator.plan(sent, self.pipeline.surroundings.inherit(sent.step))
        if source and source.identity.auth.type == "login":
            if source.step.ref not in self.logins:
                self.logins.append(source.step.ref)
                await self.clear(source.step)
        elif source and (token := authenticator.held(source)):
            # A refresh token may be good for one use, and is the person's to spend.
            self.leave.tokens[source.name] = replace(token, refresh_token="")
