"""Pipelines for CI systems."""

from pathlib import Path

from pydantic import Field

from sendoff.formats.ci.commands import Command, loading, repository_of, running, testing
from sendoff.formats.ci.job import option, quoted
from sendoff.formats.ci.pipelines import Pipeline, Wishes, pipeline_for
from sendoff.model.errors import UsageError
from sendoff.model.load.results import is_load_test
from sendoff.model.pipelines import MOST_SHARDS, System
from sendoff.model.setups import FlowSetup, RunSetup
from sendoff.operations.arguments import AnyText, Arguments, Confirmable, EnvironmentName
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.run_setups import in_order, place_of, preset_setup
from sendoff.workspace import disk
from sendoff.workspace.outline import Node
from sendoff.workspace.workspace import Workspace

__all__ = ["CiConfig", "Pipeline", "WritePipeline", "ci_config", "write_pipeline"]


class CiConfig(Arguments):
    provider: System = Field(default="github", description="The CI system.")
    suite: AnyText = Field(default="", description="A suite to run.")
    tests: Names = Field(default=(), description="Or test files, folders and patterns. By default all files.")
    tags: Names = Field(default=(), description="Only steps with one of these.")
    collection: AnyText = Field(default="", description="Or a collection, by its name or id.")
    folder: AnyText = Field(default="", description="Only this folder of the collection.")
    preset: AnyText = Field(default="", description="Or a preset.")
    evaluation: AnyText = Field(default="", description="Or an evaluation.")
    run_id: AnyText = Field(
        default="", description='Or what a past run ran; "last" is the newest finished one.'
    )
    environment: EnvironmentName = None
    shards: int = Field(default=1, ge=1, le=MOST_SHARDS, description="How many jobs share the run.")
    install: AnyText = Field(default="", description="What pip installs. By default a wheel in vendor/.")
    allow_production: bool = Field(default=False, description="Let the pipeline change data in production.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Write a CI pipeline",
        when="tests or a collection should run on every push.",
        when_not="to run on a schedule from this machine; use save_monitor.",
        keywords="github actions workflow gitlab azure devops jenkins jenkinsfile continuous integration",
    ),
    example={"provider": "github", "tests": ["order-round-trip.yaml"], "environment": "Local"},
)
async def ci_config(context: Context, arguments: CiConfig) -> Pipeline:
    """Gives the path and the content of a pipeline for GitHub Actions, GitLab, Azure or Jenkins, and the
    secrets to create for it. It writes no file.
    """
    return _pipeline(context, arguments)


class WritePipeline(CiConfig, Confirmable):
    output: Path | None = None
    """By default, where its system looks for it."""


class WrittenPipeline(Pipeline):
    file: str


def _would_replace(context: Context, arguments: WritePipeline) -> str | None:
    pipeline = _pipeline(context, arguments)
    file = _file_for(context, arguments, pipeline)
    is_other = file.exists() and disk.read_bytes(file, context.session.limits) != pipeline.content.encode()
    return f"replace {file}" if is_other else None


@operation(
    Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY,
    example={"tests": ["order-round-trip.yaml"]},
    consent=_would_replace,
)
async def write_pipeline(context: Context, arguments: WritePipeline) -> WrittenPipeline:
    """Writes what `ci_config` gives. The file may be outside the workspace, so only a person can."""
    pipeline = _pipeline(context, arguments)
    file = _file_for(context, arguments, pipeline)
    disk.write_atomically(file, pipeline.content.encode())
    return WrittenPipeline(**dict(pipeline), file=str(file))


def _file_for(context: Context, arguments: WritePipeline, pipeline: Pipeline) -> Path:
    top = repository_of(context.workspace.root) or context.workspace.root
    if arguments.output is None and not (top / pipeline.path).resolve().is_relative_to(top):
        message = f"{pipeline.path} leads out of the repository."
        raise UsageError("path_refused", message, "Replace the link with a copy, or name another file.")
    return arguments.output or top / pipeline.path


def _pipeline(context: Context, arguments: CiConfig) -> Pipeline:
    wishes = Wishes(arguments.provider, arguments.shards, arguments.install, arguments.allow_production)
    pipeline = pipeline_for(_command(context, arguments), wishes, context.workspace.root)
    if context.session.redactor.values(pipeline.content) != pipeline.content:
        message = "A secret's value would be in the pipeline's file."
        raise UsageError("secret_in_file", message, "Take it out of the names and of what is installed.")
    return pipeline


def _command(context: Context, arguments: CiConfig) -> Command:
    if arguments.evaluation:
        return _evaluating(context, arguments)
    setup = _setup(context.workspace, arguments)
    if arguments.environment is not None:
        setup = setup.replace(environment=arguments.environment)
    if isinstance(setup, FlowSetup):
        return testing(context.session, setup.replace(tags=arguments.tags or setup.tags))
    if arguments.tags:
        raise UsageError("invalid_arguments", "Only test files have tags.", "Name a folder instead.")

    collections = context.workspace.collections
    place = place_of(setup, collections.outline())
    collection = place.lineage[0]
    steps = list(
        in_order(collections.branch(collection).select((place.id,) if setup.folder else ()), setup.requests)
    )
    if not steps:
        raise UsageError("empty_run", f'"{place.name}" has no requests.', "Add one, or choose another.")
    if arguments.preset:
        preset = context.workspace.presets.find(arguments.preset)
        if preset.document.load:
            return loading(context.session, setup, preset.name, steps)
        return running(context.session, setup, preset.name, [option("preset", preset.name)], steps)

    naming = [quoted(_name_of(collection, collections.outline()))]
    naming += [option("folder", _name_of(place, list(collection.with_descendants())))] if setup.folder else []
    naming += [option("request", name) for name in setup.requests]
    return running(context.session, setup, place.name, naming, steps)


def _evaluating(context: Context, arguments: CiConfig) -> Command:
    from sendoff.evaluations.in_ci import evaluating  # the app starts without evaluations

    if _setup(context.workspace, arguments) != FlowSetup() or arguments.tags:
        raise UsageError("invalid_arguments", "A pipeline runs one thing.", "Give only the evaluation.")
    file = context.workspace.evaluations.find(arguments.evaluation)
    return evaluating(context.session, file, arguments.environment)


def _name_of(node: Node, others: list[Node]) -> str:
    """Its id where the command line would take its name for another item, a flag, a file or a URL."""
    name = node.name
    is_shared = sum(other.name.casefold() == name.casefold() for other in others) > 1
    return node.id if is_shared or name.startswith("-") or name.endswith(".json") or "://" in name else name


def _setup(workspace: Workspace, arguments: CiConfig) -> FlowSetup | RunSetup:
    paths = (*filter(None, [arguments.suite]), *arguments.tests)
    if sum(map(bool, (paths, arguments.collection, arguments.preset, arguments.run_id))) > 1:
        hint = "Give test files or a suite, a collection, a preset, or a run."
        raise UsageError("invalid_arguments", "A pipeline runs one thing.", hint)
    if arguments.folder and not arguments.collection:
        raise UsageError(
            "invalid_arguments", "A folder is a part of a collection.", "Name the collection too."
        )
    if arguments.collection:
        return RunSetup(collection=arguments.collection, folder=arguments.folder)
    if arguments.preset:
        return preset_setup(workspace, arguments.preset)
    return _past_setup(workspace, arguments.run_id) if arguments.run_id else FlowSetup(paths=paths)


def _past_setup(workspace: Workspace, run_id: str) -> FlowSetup | RunSetup:
    runs = workspace.runs
    origin = runs.latest_repeatable() if run_id == "last" else runs.origin(runs.get(run_id))
    if origin and (setup := origin.tests or origin.setup):
        return setup
    if is_load_test(run_id):
        hint = "Save it as a preset with `sendoff load save`, and name that."
        raise UsageError("not_repeatable", "A pipeline takes a load test from a preset.", hint)
    hint = "A run of a Postman file, or one with values of its own, is not kept. Name what to run instead."
    raise UsageError("not_repeatable", "No such run that can be repeated is on record.", hint)
