"""Presets: a run's choices, saved under a name as a file in the workspace."""

from typing import Annotated

from pydantic import Field

from sendoff.engine.datasets import is_database_url
from sendoff.engine.datasets.server import PREFIX
from sendoff.model.base import Model
from sendoff.model.errors import Problem, RefusedError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.load.shape import LoadShape, shape_from
from sendoff.model.setups import Preset, RunSetup
from sendoff.model.wording import counted
from sendoff.operations.arguments import Arguments, CollectionName, Confirmable, Decoded, NewName, Paged
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.operations.run_arguments import DataName, FolderName, PresetName, RunChoices
from sendoff.operations.run_setups import credential_in, place_of, resolved
from sendoff.workspace.named_files import PresetFile
from sendoff.workspace.outline import Node


class PresetSummary(Model):
    name: str
    path: str
    description: str
    """What it runs, in a line, or else what is wrong with it."""

    setup: RunSetup | None = None
    load: LoadShape | None = None
    problem: Problem | None = None


def _summary(file: PresetFile, collections: list[Node]) -> PresetSummary:
    summary = PresetSummary(name=file.name, path=file.location, description="")
    try:
        summary = summary.replace(setup=(setup := file.document.setup), load=file.document.load)
        place = place_of(setup, collections)
    except UsageError as error:
        return summary.replace(description=error.problem.message, problem=error.problem)

    parts = (
        place.title,
        counted(len(setup.requests), "request") if setup.requests else "",
        counted(setup.iterations, "iteration") if setup.iterations else "",
        setup.data,
        summary.load.summary if summary.load else "",
    )
    return summary.replace(description=", ".join(filter(None, parts)))


@operation(
    Effect.READS,
    usage=Usage(
        title="List run presets",
        when="to find a saved choice of requests, data and options to pass to run_preset.",
        when_not="for runs that were made; use list_runs.",
        keywords="saved runner configuration suite smoke",
    ),
    example={},
)
async def list_presets(context: Context, arguments: Paged) -> Page[PresetSummary]:
    """Lists the presets in presets/, each with what it runs and how."""
    files = context.workspace.presets.files()
    collections = context.workspace.collections.outline() if files else []
    return Page[PresetSummary](items=[_summary(file, collections) for file in files])


class NamesPreset(Arguments):
    preset: PresetName


class OpenedPreset(Model):
    name: str
    path: str
    setup: RunSetup
    load: LoadShape | None = None
    missing: list[Problem]
    """The requests and the environment that it names, and that the workspace no longer has."""


@operation(Effect.READS | PERSON_UNMASKED, example={"preset": "Smoke test"})
async def open_preset(context: Context, arguments: NamesPreset) -> OpenedPreset:
    """Gives one preset, with ids in place of any names."""
    file = context.workspace.presets.find(arguments.preset)
    setup, missing = resolved(context.workspace, file.document.setup)
    return OpenedPreset(
        name=file.name, path=file.location, setup=setup, load=file.document.load, missing=missing
    )


class SavePreset(Confirmable, RunChoices):
    name: NewName = Field(description="A preset of this name is replaced.")
    collection: CollectionName
    folder: FolderName = ""
    data: DataName = ""
    load: Annotated[dict[str, Json] | None, Decoded] = Field(
        default=None, description="For load_test: vus, rate, duration, thresholds and the like."
    )


def _would_replace(context: Context, arguments: SavePreset) -> str | None:
    former = context.workspace.presets.called(arguments.name)
    return f'replace the preset "{former.name}"' if former else None


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Save a run preset",
        when="a choice of requests, their order, data and options should be run again, by anyone.",
        when_not="to run something once; use run_collection.",
        keywords="keep runner configuration suite smoke order",
    ),
    consent=_would_replace,
    example={"name": "Soak", "collection": "Shop", "iterations": 50, "bail": True},
)
async def save_preset(context: Context, arguments: SavePreset) -> PresetSummary:
    """Saves a run's choices as a file in presets/. Items are kept by id, so renaming one breaks nothing."""
    given = arguments.setup(arguments.collection, folder=arguments.folder, data=arguments.data)
    _refuse_unfit_data(context, given)
    setup, missing = resolved(context.workspace, given)
    if missing:
        raise UsageError(missing[0].code, missing[0].message, missing[0].hint)
    load = None if arguments.load is None else shape_from(arguments.load)
    file = context.workspace.presets.save(Preset(name=arguments.name, load=load, **dict(setup)))
    return _summary(file, context.workspace.collections.outline())


def _refuse_unfit_data(context: Context, setup: RunSetup) -> None:
    field = "data" if is_database_url(setup.data) else credential_in(setup, context.session.redactor)
    if field:
        message = f"The {field} looks like it holds a credential, and a preset is a tracked file."
        raise RefusedError("secret_refused", message, "Leave it out. Name a database as env:NAME.")
    if setup.query and not setup.data:
        raise UsageError("invalid_arguments", "A query needs data to run on.", "Name the database too.")
    is_file = setup.data and not setup.data.startswith(PREFIX)
    if is_file and not context.session.confine(setup.data).is_file():
        hint = "Give its path from the workspace's root, such as datasets/orders.csv."
        raise UsageError("not_found", f"There is no data file {setup.data}.", hint)


class DeletePreset(Confirmable, NamesPreset):
    pass


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Delete a run preset",
        when="a preset is no longer wanted.",
        when_not="to change one; use save_preset with its name.",
        keywords="remove runner configuration",
    ),
    consent=lambda context, arguments: (
        f'delete the preset "{context.workspace.presets.find(arguments.preset).name}" for good'
    ),
    example={"preset": "Smoke test", "confirm": True},
)
async def delete_preset(context: Context, arguments: DeletePreset) -> PresetSummary:
    """Deletes a preset's file, and gives back what it held. Its requests and past runs stay."""
    return _summary(
        context.workspace.presets.delete(arguments.preset), context.workspace.collections.outline()
    )
