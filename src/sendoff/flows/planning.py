"""From what was asked for to what will run: which files, which of their steps, and with which rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse, islice

from sendoff.engine.datasets import Dataset
from sendoff.engine.options import Turn
from sendoff.engine.plan import Shard
from sendoff.flows.data import Datasets
from sendoff.flows.program import Program, Programs
from sendoff.flows.seeds import Seed
from sendoff.flows.selection import finals_of, matching, with_needs
from sendoff.model.errors import Problem, SendoffError, UsageError
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.steps import DataSource
from sendoff.model.setups import FlowSetup
from sendoff.workspace.flow_reading import FlowFile, is_suite

DEFAULT_CONCURRENCY = 8

Unfinished = Mapping[str, Mapping[int, set[str]]]
"""By file and row, the steps to run again."""


@dataclass(frozen=True)
class Job:
    """One file of a run."""

    program: Program
    keys: set[str] | None = None
    """The steps to take. None is all of them."""

    rows: Dataset | None = None
    numbers: Sequence[int] = (1,)
    """Of the rows to take, counted from 1."""

    keys_by_row: Mapping[int, set[str] | None] = field(default_factory=dict)
    seed: Seed | None = None
    problem: Problem | None = None

    @property
    def planned(self) -> int:
        if self.problem:
            return 1
        chosen = self.keys_by_row.values() or [self.keys] * len(self.numbers)
        taken = sum(len(self.program.graph.nodes if keys is None else keys) for keys in chosen)
        return taken + (len(self.seed.steps) if self.seed else 0)

    def turns(self) -> Iterator[Turn]:
        if self.rows is None:
            yield Turn()
            return
        rows, taken = iter(self.rows), 0
        for number in self.numbers:
            yield Turn(next(islice(rows, number - taken - 1, None)), number, len(self.rows))
            taken = number


@dataclass(frozen=True)
class Stage:
    """Files that run at the same time: a suite's, or all that were named outside any suite."""

    jobs: list[Job]
    setup: Sequence[Job] = ()
    teardown: Sequence[Job] = ()
    concurrency: int = DEFAULT_CONCURRENCY
    retries: int = 0

    @property
    def all_jobs(self) -> list[Job]:
        return [*self.setup, *self.jobs, *self.teardown]


class Planner:
    def __init__(self, programs: Programs, datasets: Datasets, setup: FlowSetup) -> None:
        self._programs = programs
        self._datasets = datasets
        self._setup = setup

        files = programs.files
        named = [location for path in setup.paths for location in files.expand(path)]
        self.locations = list(
            dict.fromkeys(named if setup.paths else filterfalse(is_suite, files.locations()))
        )
        self.suites = [_suite_in(files.read(location)) for location in self.locations if is_suite(location)]

    @property
    def name(self) -> str:
        if len(self.locations) == 1 and self._setup.paths:
            return self._programs.files.read(self.locations[0]).name
        return ", ".join(self._setup.paths) or "All tests"

    @property
    def environment(self) -> str | None:
        """The one that was chosen, or else the suites' own. None is whichever is active."""
        named = {suite.environment for _, suite in self.suites if suite.environment is not None}
        if self._setup.environment is not None or not named:
            return self._setup.environment
        if len(named) > 1:
            hint = "Run them one at a time, or choose an environment for all."
            raise UsageError("invalid_arguments", "These suites name different environments.", hint)
        return named.pop()

    async def stages(self, shard: Shard, unfinished: Unfinished | None, rows: Dataset | None) -> list[Stage]:
        """`rows` takes the place of each file's own data."""
        stages = [
            replace(stage, jobs=[await self._with_rows(job, rows) for job in stage.jobs])
            for stage in self.stages_without_rows()
        ]
        if unfinished is not None:
            stages = [_only(stage, unfinished) for stage in stages]
        return [stage for stage in _share_of(stages, shard) if stage.jobs]

    def stages_without_rows(self) -> list[Stage]:
        """What the files alone tell. No data is read."""
        loose = [location for location in self.locations if not is_suite(location)]
        stages = [self._stage("", Suite.model_construct(), loose)]
        for location, suite in self.suites:
            stages.append(self._stage(location, suite, self._members(suite.tests, location)))
        return [stage for stage in stages if stage.jobs]

    def _stage(self, location: str, suite: Suite, members: list[str]) -> Stage:
        setup = self._setup
        before, after = (self._members(names, location) for names in (suite.setup, suite.teardown))
        tests = (member for member in members if member not in (*before, *after))  # a folder may hold all
        jobs = [self._job(member, (setup.tags, suite.tags)) for member in tests]
        retries = (it for it in (setup.retries, suite.retries, 0) if it is not None)
        return Stage(
            [job for job in jobs if job],
            [self._whole(member) for member in before],
            [self._whole(member) for member in after],
            setup.concurrency or suite.concurrency or DEFAULT_CONCURRENCY,
            next(retries),
        )

    def _members(self, names: Sequence[str], suite: str) -> list[str]:
        found = [location for name in names for location in self._programs.files.expand(name, beside=suite)]
        if inner := next(filter(is_suite, found), None):
            raise UsageError("broken_file", f"{suite} lists the suite {inner}.", "List its files instead.")
        return list(dict.fromkeys(found))

    def _whole(self, location: str) -> Job:
        program = self._programs.at(location)
        return Job(program, problem=program.file.problem)

    def _job(self, location: str, tags: Sequence[Sequence[str]]) -> Job | None:
        """None if no step of it is wanted. Of a broken file nobody can tell, so it stays in and fails."""
        job = self._whole(location)
        program, flow = job.program, job.program.file.document
        if job.problem or not isinstance(flow, Flow):
            return job

        wanted = matching(program, tags, self._setup.name)
        if wanted == set() or not flow.tests:
            return None
        return replace(job, keys=None if wanted is None else with_needs(program, wanted) | finals_of(program))

    async def _with_rows(self, job: Job, rows: Dataset | None) -> Job:
        if job.problem:
            return job
        file = job.program.file
        try:
            rows = rows or await self._rows(file.flow.rows, file.location)
        except SendoffError as error:
            return replace(job, problem=error.problem)

        count = min(len(rows), self._setup.limit or len(rows)) if rows else 1
        return replace(job, rows=rows, numbers=range(1, count + 1))

    async def _rows(self, source: DataSource | None, location: str) -> Dataset | None:
        return await self._datasets.open(source, beside=location) if source else None


def _suite_in(file: FlowFile) -> tuple[str, Suite]:
    file.refuse_if_broken()
    assert isinstance(file.document, Suite)
    return file.location, file.document


def _only(stage: Stage, unfinished: Unfinished) -> Stage:
    jobs = []
    for job in stage.jobs:
        failures = unfinished.get(job.program.file.location, {})
        if numbers := [number for number in sorted(failures) if number in job.numbers]:
            again = {number: _again(job, failures[number]) for number in numbers}
            jobs.append(replace(job, numbers=numbers, keys_by_row=again))
    return replace(stage, jobs=jobs)


def _again(job: Job, failed: set[str]) -> set[str] | None:
    """If none of those steps is there any more, or the file was broken, it is the whole file."""
    program = job.program
    present = failed & program.graph.nodes.keys()
    return with_needs(program, present) | finals_of(program) if present and not job.problem else job.keys


def _share_of(stages: list[Stage], shard: Shard) -> Iterator[Stage]:
    """Passes are dealt out in turn. A file stays whole, and each share has its suite's setup and teardown."""
    dealt = 0
    for stage in stages:
        jobs = []
        for job in stage.jobs:
            numbers = job.numbers[(shard.number - 1 - dealt) % shard.of :: shard.of]
            dealt += len(job.numbers)
            keys_by_row = {number: job.keys_by_row[number] for number in numbers} if job.keys_by_row else {}
            jobs += [replace(job, numbers=numbers, keys_by_row=keys_by_row)] if numbers else []
        yield replace(stage, jobs=jobs)
