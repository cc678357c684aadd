"""Renaming and copying an evaluation's file, and the baseline that is kept beside it."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from sendoff.model.errors import UsageError
from sendoff.model.evaluations.document import Evaluation
from sendoff.workspace.named_files import EvaluationFile
from sendoff.workspace.naming import distinct, slug
from sendoff.workspace.transaction import transaction
from sendoff.workspace.workspace import Workspace


def readable_evaluations(workspace: Workspace) -> Iterator[tuple[EvaluationFile, Evaluation]]:
    for file in workspace.evaluations.files():
        if isinstance(file.content, Evaluation):
            yield file, file.content


def baseline_location(location: str) -> str:
    return PurePosixPath(location).with_suffix(".baseline.json").as_posix()


def saved_baseline(workspace: Workspace, location: str) -> str | None:
    beside = baseline_location(location)
    return beside if (workspace.root / beside).is_file() else None


def refuse_taken_name(workspace: Workspace, name: str, own_location: str = "") -> None:
    if (namesake := workspace.evaluations.called(name)) and namesake.location != own_location:
        message = f'There is already an evaluation called "{namesake.name}".'
        raise UsageError("already_exists", message, "Choose another name.")


def rename(workspace: Workspace, file: EvaluationFile, name: str) -> EvaluationFile:
    """Its file is named after it, and its runs and its baseline follow."""
    evaluations, store, document = workspace.evaluations, workspace.store, file.document
    refuse_taken_name(workspace, name, file.location)
    stays = PurePosixPath(file.location).stem == slug(name)
    location = file.location if stays else evaluations.free_location(name)
    with transaction(store, "the evaluation") as change:
        if not stays:
            change.move(store.path(file.location), store.path(location))
            if (baseline := saved_baseline(workspace, file.location)) and not saved_baseline(
                workspace, location
            ):
                change.move(store.path(baseline), store.path(baseline_location(location)))
        change.write(store.path(location), document.replace(name=name))
    workspace.evaluation_log.follow(file.location, location)
    return evaluations.find(location)


def duplicate(workspace: Workspace, file: EvaluationFile) -> EvaluationFile:
    evaluations, store = workspace.evaluations, workspace.store
    name = distinct(f"{file.name} copy", (other.name for other in evaluations.files()))
    location, original = evaluations.free_location(name), store.files.content_of(store.path(file.location))
    content = store.files.render(file.document.replace(name=name), location, original)
    with transaction(store, "the copy") as change:
        change.write_bytes(store.path(location), content)
    return evaluations.find(location)
