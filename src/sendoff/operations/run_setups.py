"""Between a run's setup and the workspace: what its names mean, and whether it can be kept."""

from collections.abc import Sequence
from typing import NamedTuple

from sendoff.engine.checks.credential_shapes import masked_field
from sendoff.model.errors import Problem, UsageError
from sendoff.model.setups import RunSetup
from sendoff.model.tree import PATH_SEPARATOR, Branch, Step
from sendoff.safety.redaction import Redactor
from sendoff.workspace.outline import Node, find_node, pick
from sendoff.workspace.workspace import Workspace


def in_order(steps: Sequence[Step], wanted: Sequence[str]) -> Sequence[Step]:
    """The wanted requests, each by id, name or path. With none wanted, all of them as they are."""
    by_id = {step.request.id: step for step in steps if step.request.id}

    def named(name: str) -> Step:
        return pick(
            name,
            list(steps),
            "request",
            identity=lambda step: (step.request.id or _path_of(step), step.request.name),
            aliases=lambda step: (_path_of(step),),
        )

    return [by_id.get(name) or named(name) for name in wanted] or steps


def _path_of(step: Step) -> str:
    return PATH_SEPARATOR.join(item.name for item in step.lineage[1:])


def place_of(setup: RunSetup, collections: list[Node]) -> Node:
    collection = find_node(setup.collection, collections, "collection")
    return collection.find(setup.folder, "folder") if setup.folder else collection


class Resolved(NamedTuple):
    setup: RunSetup
    """With ids in place of names. What was not found is as it was written."""

    missing: list[Problem]


def resolved(workspace: Workspace, setup: RunSetup) -> Resolved:
    """Raises if its collection or folder is gone, since nothing is then left of it."""
    place = place_of(setup, workspace.collections.outline())
    ids = {node.id for node in place.requests()}
    missing: list[Problem] = []

    def request_id(name: str) -> str:
        try:
            return name if name in ids else place.find(name, "request").id
        except UsageError as error:
            missing.append(error.problem)
            return name

    environment = setup.environment
    try:
        environment = environment and workspace.environments.find(environment).id
    except UsageError as error:
        missing.append(error.problem)

    with_ids = setup.replace(
        collection=place.lineage[0].id,
        folder=place.id if setup.folder else "",
        requests=tuple(map(request_id, setup.requests)),
        environment=environment,
    )
    return Resolved(with_ids, missing)


def preset_setup(workspace: Workspace, name: str) -> RunSetup:
    """What is missing stays in, so that the run fails on it unless its caller chooses something else."""
    return resolved(workspace, workspace.presets.find(name).document.setup).setup


def narrowed(setup: RunSetup, branch: Branch, folders: Sequence[str], steps: Sequence[Step]) -> RunSetup:
    """`setup`, made to name the steps that `folders` and its own requests chose from `branch`."""
    meant = [folder.id for folder in branch.folders() if tuple(folders) in ((folder.id,), (folder.name,))]
    folder = meant[0] if len(meant) == 1 else ""
    is_whole = not setup.requests and (folder or not folders)
    return setup.replace(folder=folder, requests=() if is_whole else tuple(step.request.id for step in steps))


def credential_in(setup: RunSetup, redactor: Redactor) -> str | None:
    """The name of a field that holds one. Only these two are free text."""
    texts = {"data": setup.data, "query": setup.query}
    return next((name for name, text in texts.items() if masked_field("", text, redactor) != text), None)
