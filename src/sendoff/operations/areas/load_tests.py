"""Load tests, their history and their reports."""

import os
from pathlib import Path

from pydantic import Field

from sendoff.engine.extras import import_extra
from sendoff.load.scenario import subject_key
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.load.results import LoadResult, PastLoadTest
from sendoff.model.load.setup import LoadSetup, PersonalChoices
from sendoff.model.refs import Ref
from sendoff.operations.areas.presets import PresetSummary, SavePreset, save_preset
from sendoff.operations.arguments import AnyText, Arguments, Confirmable, Name, NewName, Paged, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.load_arguments import LoadChoices, saved_setup, target_at
from sendoff.operations.paging import Page
from sendoff.reports.saving import save
from sendoff.workspace import items
from sendoff.workspace.disk import with_home
from sendoff.workspace.load_tests import LoadTests

_HEALTH = {"collection": "Shop", "requests": ["Health"], "shape": {"vus": 1, "iterations": 3}}


class LoadTest(Sized, LoadChoices):
    pass


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Load-test an API",
        when="to learn how fast a local or private API is with many users, or whether it meets thresholds.",
        when_not="to check that it works; use run_collection. For a public host, ask the user.",
        keywords="stress performance benchmark throughput rps latency percentile p95 concurrent concurrency "
        "virtual users capacity soak spike hammer k6 locust handle",
    ),
    example={
        "collection": "Shop",
        "request": "Health",
        "environment": "Local",
        "vus": 1,
        "iterations": 20,
        "thresholds": ["p95<500", "errors<1%"],
    },
)
async def load_test(context: Context, arguments: LoadTest) -> LoadResult:
    """Loads a url, a collection, a flow or a gRPC method, and gives throughput, latency percentiles, errors
    by kind and figures by step. At most 50 users for 60 s, on local and private hosts. A long test returns
    early with the state "running"; follow it with get_run.
    """
    result = await _run(context, arguments.setup(context.workspace), PersonalChoices())
    return result if arguments.response_format == "detailed" else result.replace(series=None)


class PersonsLoadTest(Arguments):
    setup: LoadSetup
    choices: PersonalChoices = PersonalChoices()


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"setup": _HEALTH})
async def run_load_test(context: Context, arguments: PersonsLoadTest) -> LoadResult:
    """As `load_test`, with what only a person may choose, such as remote hosts."""
    return await _run(context, arguments.setup, arguments.choices)


async def _run(context: Context, setup: LoadSetup, choices: PersonalChoices) -> LoadResult:
    import_extra("sendoff.load.histogram", "load", "A load test")
    from sendoff.load import running

    return await running.run_load_test(context.session, context.caller, setup, choices, context.listener)


class LoadHistory(Paged):
    target: AnyText = Field(default="", description="Only those whose target's name has this text.")


@operation(
    Effect.READS,
    usage=Usage(
        title="List load tests",
        when="to see whether an API got faster or slower under load.",
        when_not="for one test's steps and errors; use get_run with its runId.",
        keywords="earlier past previous performance trend regression throughput p95 stress compare",
    ),
    example={"target": "Shop", "limit": 10},
)
async def load_history(context: Context, arguments: LoadHistory) -> Page[PastLoadTest]:
    """Lists load tests, newest first: load, throughput, errors, percentiles and thresholds, and the change in
    percent since the last one of the same target, environment and load.
    """
    return _page(context, "", arguments.target, arguments)


class LoadTestsOf(Paged):
    subject: Ref | None = None


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def load_tests_of(context: Context, arguments: LoadTestsOf) -> Page[PastLoadTest]:
    """As `load_history`, for one saved item, whatever it was called at the time."""
    return _page(context, subject_key(arguments.subject) if arguments.subject else "", "", arguments)


def _page(context: Context, subject: str, words: str, paged: Paged) -> Page[PastLoadTest]:
    items, total = LoadTests(context.workspace).page(subject, words, paged.limit, paged.position)
    return Page[PastLoadTest](items=items, total=total, next_cursor=paged.cursor_after(total))


class NamesLoadTest(Arguments):
    run_id: Name = "last"


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def open_load_test(context: Context, arguments: NamesLoadTest) -> LoadResult:
    """Gives all of a load test's figures, also while it is going on."""
    return LoadTests(context.workspace).get(arguments.run_id)


class NamesTarget(Arguments):
    ref: Ref


class LoadTarget(Model):
    name: str
    title: str
    subject: Ref
    setup: LoadSetup
    preset: str = ""


@operation(
    Effect.READS | PERSON_UNMASKED,
    example={"ref": {"kind": "preset", "path": "Smoke test"}},
)
async def open_load_target(context: Context, arguments: NamesTarget) -> LoadTarget:
    """Gives the setup to start from, for a saved item, a preset, or an earlier load test."""
    workspace, ref = context.workspace, arguments.ref
    if ref.kind == "preset":
        setup = saved_setup(workspace, ref.path or "")
        kind, key = ("folder", setup.folder) if setup.folder else ("collection", setup.collection)
        kind, key = ("request", setup.requests[0]) if len(setup.requests) == 1 else (kind, key)
        subject = Ref.model_validate({"kind": kind, "collection_id": setup.collection, f"{kind}_id": key})
        return _target(context, subject, setup).replace(preset=items.at(workspace, ref).name)
    if ref.kind != "run":
        return _target(context, ref)

    earlier = LoadTests(workspace).get(ref.run_id or "")
    target = _target(context, earlier.subject or ref)
    environments = workspace.environments.usable()
    environment = next((it.id for it in environments if it.name == earlier.environment), "")
    return target.replace(setup=target.setup.replace(shape=earlier.shape, environment=environment))


def _target(context: Context, subject: Ref, setup: LoadSetup | None = None) -> LoadTarget:
    found = items.at(context.workspace, subject)
    setup = setup or LoadChoices(**target_at(found.ref, found.name)).setup(context.workspace)
    return LoadTarget(name=found.name, title=found.path, subject=found.ref, setup=setup)


class SaveLoadReport(NamesLoadTest):
    path: Path


class WrittenFile(Model):
    path: str
    notes: list[str] = []
    environment_variables: list[str] = []


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"path": "load.html"})
async def save_load_report(context: Context, arguments: SaveLoadReport) -> WrittenFile:
    """Writes a load test as one HTML file that needs nothing else, or as JUnit if the path ends in .xml."""
    from sendoff.load import junit, report

    path = with_home(arguments.path)
    render = junit.render if path.suffix.lower() == ".xml" else report.render
    save(path, render(LoadTests(context.workspace).get(arguments.run_id)))
    return WrittenFile(path=str(path))


class SaveLoadPreset(Confirmable, PersonsLoadTest):
    name: NewName


@operation(
    Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY,
    consent=save_preset.consent,
    example={"setup": _HEALTH, "name": "Health under load"},
)
async def save_load_preset(context: Context, arguments: SaveLoadPreset) -> PresetSummary:
    """As `save_preset`, from a load test's setup."""
    setup = arguments.setup
    if setup.request or setup.test_file:
        hint = "Save the request in a collection first. For a flow, keep the `sendoff load` command."
        raise UsageError("wrong_kind", "A preset is for a collection, a folder or saved requests.", hint)
    if setup.variables or arguments.choices.settings.model_dump(exclude_none=True):
        hint = "Pass them each time, or save them in the environment and the collection."
        raise UsageError("invalid_arguments", "A preset keeps no variables and no connection settings.", hint)

    shared = {name: value for name, value in setup if name in SavePreset.model_fields}
    wanted = SavePreset(**shared, name=arguments.name, load=setup.shape.as_written())
    return await save_preset.function(context, wanted)


class ExportLocustfile(Confirmable, PersonsLoadTest):
    path: Path

    @property
    def rows_path(self) -> Path:
        return self.path.with_name(f"{self.path.stem}.rows.jsonl")


def _would_replace(_: Context, arguments: ExportLocustfile) -> str | None:
    present = [str(path) for path in (arguments.path, arguments.rows_path) if os.path.isfile(path)]  # noqa: PTH113
    return f"replace {' and '.join(present)}" if present else None


@operation(
    Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY,
    consent=_would_replace,
    example={"setup": _HEALTH, "path": "locustfile.py"},
)
async def export_locustfile(context: Context, arguments: ExportLocustfile) -> WrittenFile:
    """Writes the same scenario for Locust. The notes name all that could not be carried over."""
    from sendoff.load.locust.writing import row_lines, write_locustfile

    setup, choices, rows_path = arguments.setup, arguments.choices, arguments.rows_path
    written = await write_locustfile(context.session, context.caller, setup, choices, rows_path.name)
    if written.rows:
        save(rows_path, row_lines(written.rows), is_private=True)
    save(arguments.path, [written.source])
    return WrittenFile(path=str(arguments.path), notes=written.notes, environment_variables=written.variables)
