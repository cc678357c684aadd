"""A load test as a run: it has an id, a state and a verdict, can be polled and stopped, and is kept."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from math import ceil
from time import monotonic

from sendoff.engine.datasets import Dataset
from sendoff.engine.options import Row, SendOptions
from sendoff.engine.running import Listener, Running, wait_for_run
from sendoff.engine.session import Session
from sendoff.load.admission import Leave, check_scopes, check_size, obtain_leave, only_test_of_agents
from sendoff.load.briefing import Briefing, Share
from sendoff.load.crew import Crew, cores
from sendoff.load.judging import cautions_about, judge_rule, verdict_of
from sendoff.load.ledger import Ledger
from sendoff.load.messages import Word
from sendoff.load.scenario import scenario_of, subject_key
from sendoff.model.caller import Caller
from sendoff.model.documents import new_id
from sendoff.model.errors import Problem, SendoffError, StorageError
from sendoff.model.events import LoadMeasured
from sendoff.model.load.results import ID_PREFIX, Generator, LoadFigures, LoadResult
from sendoff.model.load.setup import LoadSetup, PersonalChoices
from sendoff.model.results import Verdict
from sendoff.model.runs import Run
from sendoff.model.setups import RunOrigin
from sendoff.safety.guards import refuse_locked_production
from sendoff.safety.secrets import supplied_variables
from sendoff.workspace.load_tests import LoadTests

_VAIN_ITERATIONS = 50


async def run_load_test(
    session: Session, caller: Caller, setup: LoadSetup, choices: PersonalChoices, listener: Listener
) -> LoadResult:
    """As `wait_for_run`, it returns early for a caller who would rather poll, and the test goes on."""
    began = monotonic()
    test = LoadTest(session, caller, setup, choices)
    await test.settle()
    if caller.patience is not None:
        caller = replace(caller, patience=max(caller.patience - (monotonic() - began), 0))
    await wait_for_run(test, caller, listener)
    return test.result()


class LoadTest(Running):
    def __init__(self, session: Session, caller: Caller, setup: LoadSetup, choices: PersonalChoices) -> None:
        shape, environment = setup.shape, session.workspace.environment(setup.environment)
        check_size(shape, caller, session.limits)
        refuse_locked_production(caller, environment)
        self._scenario = scenario = scenario_of(session, setup, choices)
        check_scopes(shape, scenario)

        super().__init__(session, caller, SendOptions(environment), RunOrigin(caller=caller.name))
        self.run_id = ID_PREFIX + new_id()
        self.name = session.redactor.values(f"Load test of {scenario.title}")
        self.planned, self.iterations, self.lanes = ceil(shape.seconds), 1, []
        self.requires_checks = setup.require_checks

        self._setup, self._choices = setup, choices
        may_go_far = choices.allow_remote and not caller.is_agent
        self._caller = replace(caller, network=replace(caller.network, only_nearby=not may_go_far))
        self._options = SendOptions(
            environment,
            setup.allow_production,
            setup.variables,
            settings=choices.settings,
            sender=setup.sender,
            trust_scripts=choices.trust_scripts,
            chosen_folder=choices.loose_folder,
            keeps_values=False,
            asks_judges=False,
            is_isolated=scenario.program is not None,
            run_id=self.run_id,
        )
        self._rows: Dataset | None = None
        self._leave = Leave(allow_production=False, approvals=None, tokens={})
        self._held = ExitStack()
        self._listener: Listener | None = None

        self._workers = min(choices.workers or cores(), shape.users, shape.iterations or shape.users)
        self._ledger = Ledger(shape, list(scenario.labels.values()), self._workers)
        self._figures = LoadFigures(
            target=scenario.title,
            subject=None if choices.loose_folder else scenario.subject,
            shape=shape,
            generator=Generator(workers=self._workers),
        )

    async def settle(self) -> None:
        """Read the data, and ask all that there is to ask."""
        session, scenario, setup = self._session, self._scenario, self._setup
        self._rows = await scenario.rows(session, setup, self._choices, self._caller.network)
        self.warn(self._rows.warnings if self._rows else ())
        first_row = next(iter(self._rows)) if self._rows else None
        self._leave = await obtain_leave(
            session, self._caller, self._options, scenario, first_row, setup.shape.summary
        )

    async def admit(self) -> None:
        if self._caller.is_agent:
            self._held.enter_context(only_test_of_agents(self._session))

    def start(self, listener: Listener) -> "asyncio.Task[Run]":
        self._listener = listener
        task = super().start(listener)
        task.add_done_callback(lambda _: self._held.close())
        return task

    def summary(self) -> Run:
        run, totals = super().summary(), self._ledger.totals()
        warnings = [*self._warnings, *cautions_about(self._figures)]
        if self._state == "finished":
            verdict, reason = verdict_of(self._figures, totals, requires_checks=self.requires_checks)
            run = run.replace(verdict=verdict, reason=reason and self._session.redactor.values(reason))
            warnings += [reason] if reason and verdict is Verdict.UNVERIFIABLE else []
        return run.replace(totals=totals, warnings=warnings)

    def result(self) -> LoadResult:
        return LoadResult(**dict(self.summary()), **dict(self._figures))

    async def _carry_out(self, listener: Listener) -> None:
        crew = Crew()
        try:
            self._publish()
            await crew.assemble(self._briefings())
            crew.tell(Word.GO)
            await self._follow_to_the_end(crew)
        except SendoffError as error:
            self._interrupt(error.problem)
        finally:
            self._count_up(is_final=True)
            await crew.dismiss()

    async def _follow_to_the_end(self, crew: Crew) -> None:
        """A cancel stops the workers, and waits for their last figures. A second one does not."""
        following = asyncio.create_task(self._follow(crew))
        try:
            await asyncio.shield(following)
        except asyncio.CancelledError:
            crew.tell(Word.STOP)
            await following
            raise

    async def _follow(self, crew: Crew) -> None:
        while crew.is_at_work:
            batches = await crew.next_batches()
            self._ledger.add(batches)
            for batch in batches:
                self.warn(batch.warnings)
                if batch.problem:
                    self._interrupt(batch.problem)
                    crew.tell(Word.STOP)
            if crew.is_at_work:
                self._count_up(is_final=False)
                self._give_up_if_nothing_leaves(crew)
                self._save()
                self._publish()

    def _give_up_if_nothing_leaves(self, crew: Crew) -> None:
        """As when a gRPC method is misspelt, which only the server could tell."""
        figures = self._figures
        is_hopeless = figures.iteration.failed >= _VAIN_ITERATIONS and figures.errors
        if is_hopeless and not (figures.requests or figures.warm_up_requests):
            self._interrupt(Problem("nothing_sent", "No request could be sent.", figures.errors[0].example))
            crew.tell(Word.STOP)

    def _interrupt(self, problem: Problem) -> None:
        said = self._session.redactor.text(f"{problem.message} {problem.hint}".strip())
        self._why_interrupted = self._why_interrupted or said

    def _count_up(self, *, is_final: bool) -> None:
        ledger, shape = self._ledger, self._setup.shape
        judged = [judge_rule(rule, ledger, has_arrivals=bool(shape.rate)) for rule in shape.rules]
        figures = ledger.fill_in(self._figures, is_final=is_final).replace(thresholds=judged)

        # Events and the stored figures do not pass the dispatcher, which masks only what a call returns.
        mask = self._session.redactor.values
        self._figures = figures.replace(
            target=mask(figures.target),
            steps=[step.replace(name=mask(step.name)) for step in figures.steps],
            errors=[it.replace(step=mask(it.step), example=mask(it.example)) for it in figures.errors],
        )

    def _publish(self) -> None:
        if self._listener:
            self._listener(LoadMeasured(self.result()))

    def _wind_up(self) -> None:
        self._publish()

    def _save(self) -> None:
        super()._save()
        subject = self._scenario.subject
        try:
            key = subject_key(subject) if subject else self._figures.target
            LoadTests(self._session.workspace).save(self.result(), key)
        except StorageError as error:
            self.warn([f"Its figures were not saved. {error} {error.problem.hint}"])

    def _briefings(self) -> Iterator[Briefing]:
        session, options = self._session, self._options
        for number in range(self._workers):
            share = Share(number, self._workers)
            yield Briefing(
                root=session.workspace.root,
                home=session.home.root,
                caller=replace(self._caller, ask=None, review=None),
                options=replace(options, allow_production=self._leave.allow_production, makes_records=False),
                setup=self._setup,
                choices=self._choices,
                leave=self._leave,
                keyring=session.keychain.looked_up(),
                secret_variables=supplied_variables(),
                current_values=session.current_values.read(options.environment),
                share=share,
                rows=self._rows_for(share),
            )

    def _rows_for(self, share: Share) -> list[Row]:
        """No two workers have the same row, unless there are fewer rows than workers."""
        if self._rows is None:
            return []
        return list(islice(self._rows, share.number % len(self._rows), None, share.of))
