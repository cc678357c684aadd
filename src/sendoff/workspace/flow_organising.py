"""Renaming, moving and duplicating the files and folders under `tests/`."""

import posixpath

from sendoff.model.errors import UsageError
from sendoff.model.flows.edits import replace_step
from sendoff.model.flows.files import OneStepFlow
from sendoff.workspace.flow_files import split_name
from sendoff.workspace.flow_items import FlowPlace
from sendoff.workspace.flow_mentions import FileMentions, relocated
from sendoff.workspace.flow_places import FOLDER, SUFFIXES
from sendoff.workspace.flow_reading import is_suite
from sendoff.workspace.naming import distinct, folded_name, slug
from sendoff.workspace.rearranging import copy_files
from sendoff.workspace.transaction import Transaction, transaction
from sendoff.workspace.workspace import Workspace


def rename(workspace: Workspace, place: FlowPlace, name: str) -> str:
    """Returns its location. A name that ends like a file's is only the file's."""
    folder = posixpath.dirname(place.location)
    if place.is_folder:
        return move(workspace, place, f"{folder}/{slug(name)}")
    if name.lower().endswith(SUFFIXES):
        return move(workspace, place, workspace.tests.location_for(f"{folder}/{name}"))

    target = f"{folder}/{slug(name)}{split_name(place.location)[1]}"
    if folded_name(target) != folded_name(place.location):
        target = workspace.tests.free_location(target)
    else:
        target = place.location
    return move(workspace, place, target, name)


def destination_of(workspace: Workspace, place: FlowPlace, given: str) -> str:
    """`given` is a folder to go into, or a file's whole new path."""
    tests = workspace.tests
    if not place.is_folder and given.lower().endswith(SUFFIXES):
        return tests.location_for(given)
    return f"{tests.folder_for(given)}/{posixpath.basename(place.location)}"


def move(workspace: Workspace, place: FlowPlace, target: str, name: str = "") -> str:
    """What names it follows, and so do its past runs. The caller has held the lock since it found it."""
    source, store = place.location, workspace.store
    _refuse_impossible_move(workspace, place, target)
    mentions = FileMentions(workspace)
    with transaction(store, "the test files") as change:
        if target != source:
            change.move(store.path(source), store.path(target))
        if name:
            _give_name(workspace, change, target, name)
        mentions.repoint(change, source, target)
    workspace.flow_runs.follow({old: relocated(old, source, target) for old in (source, *place.inside)})
    return target


def duplicate(workspace: Workspace, place: FlowPlace) -> str:
    """Returns the location of the copy, which is beside the original."""
    tests, store = workspace.tests, workspace.store
    stem, suffix = (place.location, "") if place.is_folder else split_name(place.location)
    target = tests.free_location(f"{stem}-copy{suffix}")
    name = distinct(f"{place.name} copy", (file.name for file in tests.files()))
    mentions = FileMentions(workspace)
    with transaction(store, "the copy") as change:
        staged = change.scratch_directory() / "copy"
        copy_files(store.path(place.location), staged)
        change.move(staged, store.path(target))
        mentions.repoint_copies(change, place.location, target)
        if not place.is_folder:
            _give_name(workspace, change, target, name)
    return target


def _give_name(workspace: Workspace, change: Transaction, location: str, name: str) -> None:
    """A broken file goes by its file's name."""
    file = workspace.tests.read(location)
    document = file.document
    if isinstance(document, OneStepFlow):
        document = replace_step(document, next(iter(file.graph.nodes)), document.tests[0].replace(name=name))
    elif document:
        document = document.replace(name=name)
    if document and file.name != name:
        change.write(workspace.store.path(location), document)


def _refuse_impossible_move(workspace: Workspace, place: FlowPlace, target: str) -> None:
    if place.is_folder:
        workspace.tests.folder_for(target)
    if target.startswith(f"{place.location}/"):
        raise UsageError("invalid_move", f'"{place.name}" cannot move into itself.', "Choose another place.")
    if is_suite(target) != is_suite(place.location):
        hint = "A suite's name ends in .suite.yaml, and no other file's does."
        raise UsageError("invalid_move", f"As {target}, it would be read as another kind of file.", hint)
    if target.lower().endswith(".json") != place.location.lower().endswith(".json"):
        message = f"As {target}, it would be read in another format."
        raise UsageError("invalid_move", message, "Keep the ending of its name.")
    if target != place.location and workspace.tests.exists(target):
        hint = f"Choose another name or another folder of {FOLDER}/."
        raise UsageError("already_exists", f"There is {target} already.", hint)
