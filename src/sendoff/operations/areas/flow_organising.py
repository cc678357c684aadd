"""The files and folders under `tests/`: their tree, and making and moving them."""

import posixpath
from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.requests import request_of
from sendoff.model.flows.steps import HttpStep
from sendoff.model.refs import Ref
from sendoff.operations.areas.organising import Rearranged, rearrange_tests
from sendoff.operations.arguments import AnyText, Arguments, Name, NewName
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.workspace import disk, flow_organising
from sendoff.workspace.flow_items import FlowPlace
from sendoff.workspace.flow_reading import FlowFile, is_suite
from sendoff.workspace.naming import slug

_ENDINGS = {"folder": "", "flow": ".yaml", "suite": ".suite.yaml"}


class MoveTestFile(Arguments):
    file: Name = Field(description="A test file, a suite or a folder of them, by its path.")
    to: AnyText = Field(description='A folder under tests/, made if missing, or a new path. "" is the top.')


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Move a test file",
        when="a test file, a suite or a folder of them belongs elsewhere under tests/.",
        when_not="to give it another name; use rename_item.",
        keywords="relocate organise flow suite directory path",
    ),
    example={"file": "order-round-trip.yaml", "to": "orders"},
)
async def move_test_file(context: Context, arguments: MoveTestFile) -> Rearranged:
    """Moves a test file or a folder of them. The suites, flows and monitors that name it follow."""
    workspace = context.workspace

    def move(place: FlowPlace) -> str:
        target = flow_organising.destination_of(workspace, place, arguments.to)
        return flow_organising.move(workspace, place, target)

    return rearrange_tests(context, Ref(kind="test", path=arguments.file), move)


class Twig(Model):
    """A row of the tree of tests."""

    kind: Literal["folder", "flow", "suite", "step"]
    name: str
    ref: Ref
    detail: str = ""
    step_type: str = ""
    method: str = ""
    status: str = ""
    """In its latest run."""

    tool: str = ""
    problem: Problem | None = None
    children: list["Twig"] = []


class Twigs(Model):
    twigs: list[Twig]


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def get_test_tree(context: Context, arguments: Arguments) -> Twigs:
    """Gives the folders, files, suites and steps under tests/, each with how it last did."""
    tests, runs = context.workspace.tests, context.workspace.flow_runs
    top: list[Twig] = []
    inside: dict[str, list[Twig]] = {}
    for location in tests.folders():
        folder = Twig(kind="folder", name=posixpath.basename(location), ref=Ref(kind="test", path=location))
        inside.get(posixpath.dirname(location), top).append(folder)
        inside[location] = folder.children

    latest = runs.latest_statuses()
    for file in tests.files():
        run_id, status = latest.get(file.location, ("", ""))
        twig = _twig_of(file, runs.step_outcomes(run_id, file.location) if run_id else {})
        inside.get(posixpath.dirname(file.location), top).append(twig.replace(status=status))
    return Twigs(twigs=top)


def _twig_of(file: FlowFile, outcomes: Mapping[str, str]) -> Twig:
    ref, document = Ref(kind="test", path=file.location), file.document
    steps = [
        Twig(
            kind="step",
            name=node.step.name or node.step.id or node.step.summary,
            ref=ref.replace(step=key),
            detail=node.step.summary,
            step_type=node.step.kind,
            method=request_of(node.step).label
            if isinstance(node.step, HttpStep) and node.step.has_address
            else "",
            status=outcomes.get(key, ""),
        )
        for key, node in file.graph.nodes.items()
    ]
    return Twig(
        kind="suite" if is_suite(file.location) else "flow",
        name=file.name,
        ref=ref,
        detail=file.location,
        tool=document.expose.tool if document and document.expose else "",
        problem=file.problem,
        children=steps,
    )


class AddToTests(Arguments):
    kind: Literal["folder", "flow", "suite"]
    name: NewName
    folder: str = ""


class Added(Model):
    ref: Ref


@operation(Effect.WRITES | PERSON_UNMASKED, example={"kind": "flow", "name": "Refunds"})
async def add_to_tests(context: Context, arguments: AddToTests) -> Added:
    """Makes a folder, an empty flow, or a suite of all that is in its own folder."""
    tests, store, name = context.workspace.tests, context.workspace.store, arguments.name
    with store.lock():
        wanted = f"{tests.folder_for(arguments.folder)}/{slug(name)}{_ENDINGS[arguments.kind]}"
        location = tests.free_location(tests.folder_for(wanted))
        if arguments.kind == "folder":
            with disk.writing(location):
                store.path(location).mkdir(parents=True)
        else:
            store.write(
                location, Flow(name=name) if arguments.kind == "flow" else Suite(name=name, tests=(".",))
            )
    return Added(ref=Ref(kind="test", path=location))
