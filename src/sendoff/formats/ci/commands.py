"""A run's choices as the command that makes the same run from the root of a repository."""

import os
import posixpath
from dataclasses import dataclass
from glob import has_magic
from pathlib import Path

from sendoff.engine.session import Session
from sendoff.flows.data import Datasets
from sendoff.flows.planning import Planner
from sendoff.flows.program import Programs
from sendoff.formats.ci.job import JUNIT_FLAGS, option, quoted
from sendoff.formats.ci.needs import Needs
from sendoff.model.caller import NetworkPolicy
from sendoff.model.documents import Environment
from sendoff.model.errors import UsageError
from sendoff.model.setups import FlowSetup, RunSetup
from sendoff.model.tree import Step


def repository_of(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def place_of(root: Path) -> str:
    """A workspace's folder, from the root of its repository. Outside one, it is taken to be that root."""
    return root.relative_to(repository_of(root) or root).as_posix()


@dataclass(frozen=True)
class Command:
    title: str
    words: list[str]
    environment: Environment | None
    needs: Needs
    parts: int | None
    """The most shards that can each have something to run, where the files alone tell."""

    splits_a_collection: bool = False
    """Whether shards would each take some of its top-level folders and requests."""

    junit_flags: str = JUNIT_FLAGS
    is_load_test: bool = False


def testing(session: Session, setup: FlowSetup) -> Command:
    workspace = session.workspace
    programs = Programs(workspace)
    planner = Planner(programs, Datasets(session, programs.files, NetworkPolicy()), setup)
    environment = workspace.environment(planner.environment)
    needs, stages = Needs(session, environment, setup.sender), planner.stages_without_rows()
    if not stages:
        raise UsageError(
            "empty_run", "There is nothing to run.", "list_tests shows the files and their tags."
        )

    needs.of_data(setup.data)
    for stage in stages:
        handed: set[str] = set()
        for job in stage.all_jobs:
            job.program.file.refuse_if_broken()
            needs.of_flow(programs, job.program, job.keys, handed if job in stage.setup else set(handed))

    words = [
        *("sendoff", "test"),
        *(quoted(from_the_root(session, _location_of(session, path))) for path in setup.paths),
        *_shared_options(session, setup, environment, "data"),
        *(option("tag", tag) for tag in setup.tags),
        *_options(name=setup.name, rows=setup.limit, concurrency=setup.concurrency),
        *([f"--retries={setup.retries}"] if setup.retries is not None else []),
    ]
    jobs = [job for stage in stages for job in stage.jobs]
    has_rows = setup.data or any(job.program.file.flow.rows for job in jobs)
    return Command(planner.name, words, environment, needs, None if has_rows else len(jobs))


def running(session: Session, setup: RunSetup, title: str, naming: list[str], steps: list[Step]) -> Command:
    """`naming` is the words that say which collection, or which preset."""
    environment = session.workspace.environment(setup.environment)
    needs = Needs(session, environment, setup.sender)
    needs.of_data(setup.data)
    needs.of_requests(steps)
    words = ["sendoff", "run-collection", *naming]
    if naming[0].startswith("--preset="):
        words += where(session, environment)
    else:
        words += _shared_options(session, setup, environment, "iteration-data")
        words += _options(
            iteration_count=setup.iterations, delay_request=setup.delay_ms, retries=setup.retries
        )
        words += _options(parallel=setup.parallel if setup.parallel > 1 else None)
    if setup.data or (setup.iterations or 1) > 1:
        return Command(title, words, environment, needs, setup.iterations)
    tops = {step.lineage[1].id for step in steps}
    return Command(title, words, environment, needs, len(tops), splits_a_collection=True)


def loading(session: Session, setup: RunSetup, preset: str, steps: list[Step]) -> Command:
    environment = session.workspace.environment(setup.environment)
    needs = Needs(session, environment, setup.sender)
    needs.of_data(setup.data)
    needs.of_requests(steps)
    words = ["sendoff", "load", option("preset", preset), *where(session, environment)]
    return Command(preset, words, environment, needs, parts=1, junit_flags="--report=", is_load_test=True)


def where(session: Session, environment: Environment | None) -> list[str]:
    """The environment is always named, since the active one is not in the repository."""
    named = (
        it for it in session.workspace.environments.usable() if environment and it.name == environment.name
    )
    name = "" if environment is None else environment.name if len(list(named)) == 1 else environment.id
    return [option("workspace", place_of(session.workspace.root)), option("environment", name)]


def _shared_options(
    session: Session, setup: FlowSetup | RunSetup, environment: Environment | None, data_flag: str
) -> list[str]:
    is_file = bool(setup.data) and os.path.isfile(session.workspace.root / setup.data)  # noqa: PTH113
    data = from_the_root(session, setup.data) if is_file else setup.data
    return [
        *where(session, environment),
        *_options(**{data_flag: data, "query": setup.query, "as": setup.sender}),
        *(["--bail"] if setup.bail else []),
        *(["--require-checks"] if setup.require_checks else []),
    ]


def _options(**values: str | int | None) -> list[str]:
    return [option(name.replace("_", "-"), str(value)) for name, value in values.items() if value]


def _location_of(session: Session, path: str) -> str:
    """A folder or a pattern stays one, so that the pipeline also runs the files that are added to it."""
    tests = session.workspace.tests
    found = tests.expand(path)
    spelt = posixpath.normpath(posixpath.join("tests", tests.short(path.strip().replace("\\", "/"))))
    if path.strip("./") in ("", "tests"):
        return "tests"
    return spelt if has_magic(spelt) or os.path.isdir(tests.root / spelt) else found[0]  # noqa: PTH112


def from_the_root(session: Session, location: str) -> str:
    path = posixpath.normpath(posixpath.join(place_of(session.workspace.root), location))
    return f"./{path}" if path.startswith(("-", "~")) else path
