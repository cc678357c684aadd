"""Moving items of any kind to the trash, and finding each its place again."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from sendoff.model.documents import Environment, Folder, new_id
from sendoff.model.entries import Entries
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.refs import Ref
from sendoff.workspace import disk
from sendoff.workspace.environments import EnvironmentFile
from sendoff.workspace.flow_items import FlowPlace, place_at
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.named_files import EvaluationFile, NamedFile
from sendoff.workspace.naming import distinct
from sendoff.workspace.outline import Node, outermost, pick
from sendoff.workspace.transaction import Transaction, transaction
from sendoff.workspace.trash import Deleted
from sendoff.workspace.workspace import Workspace

Deletable = Node | EnvironmentFile | FlowPlace | EvaluationFile


class Restored(NamedTuple):
    ref: Ref
    name: str
    location: str
    is_variable: bool = False
    """`ref` is then of the collection or folder that has it."""


def find_deletable(workspace: Workspace, refs: Sequence[Ref]) -> list[Deletable]:
    """What the refs point at, broken or not, without what is inside another of them."""
    in_tree = [ref for ref in refs if ref.kind not in ("environment", "test", "evaluation")]
    nodes = Lookup(workspace.collections.outline()).all_at(in_tree) if in_tree else []
    names = dict.fromkeys(ref.environment_id or "" for ref in refs if ref.kind == "environment")
    places = list(dict.fromkeys(place_at(workspace, ref) for ref in refs if ref.kind == "test"))
    tests = (place for place in places if not any(place.location in other.inside for other in places))
    found = (workspace.evaluations.find(ref.path or "") for ref in refs if ref.kind == "evaluation")
    evaluations = {file.location: file for file in found}.values()
    return [*outermost(nodes), *(_environment(workspace, name) for name in names), *tests, *evaluations]


def refs_within(item: Deletable) -> list[Ref]:
    if isinstance(item, Node):
        return [node.ref for node in item.with_descendants()]
    if isinstance(item, FlowPlace):
        return [Ref(kind="test", path=location) for location in (item.location, *item.inside)]
    if isinstance(item, NamedFile):
        return [Ref(kind="evaluation", path=item.location)]
    return [Ref(kind="environment", environment_id=item.environment.id)]


def record_of(item: Deletable) -> Deleted:
    trash_id, now = new_id(), datetime.now(UTC).isoformat()
    if isinstance(item, EnvironmentFile):
        name, locations = item.environment.name, [item.location]
        return Deleted(trash_id=trash_id, deleted_at=now, kind="environment", name=name, locations=locations)
    if isinstance(item, NamedFile):
        name, locations = item.name, [item.location]
        return Deleted(trash_id=trash_id, deleted_at=now, kind="evaluation", name=name, locations=locations)
    if isinstance(item, FlowPlace):
        return Deleted(
            trash_id=trash_id,
            deleted_at=now,
            kind="test folder" if item.is_folder else "test",
            name=item.name,
            locations=[item.location],
            trail=item.location.split("/")[:-1],
        )
    return Deleted(
        trash_id=trash_id,
        deleted_at=now,
        kind=item.kind,
        name=item.name,
        locations=item.locations,
        parent=item.parent.ref if item.parent else None,
        trail=[above.name for above in item.lineage[:-1]],
        method=item.summary.method,
        requests=len(item.requests()),
    )


def keep_variable(workspace: Workspace, change: Transaction, holder: Node, entries: Entries) -> Deleted:
    """Put in the trash the entries of one name, which the caller takes out of a collection or a folder."""
    deleted = Deleted(
        trash_id=new_id(),
        deleted_at=datetime.now(UTC).isoformat(),
        kind="variable",
        name=entries[0].name,
        locations=[holder.file],
        parent=holder.ref,
        trail=[above.name for above in holder.lineage],
    )
    workspace.trash.keep(change, deleted, Folder(variables=entries))
    return deleted


def delete(workspace: Workspace, items: Sequence[Deletable]) -> list[Deleted]:
    """All go, or none. The caller has held the lock since it found them."""
    records = list(map(record_of, items))
    with transaction(workspace.store, "the trash") as change:
        for record in records:
            workspace.trash.put(change, record)
    return records


def restore(
    workspace: Workspace, trash_ids: Sequence[str], vet: Callable[[Environment], object]
) -> list[Restored]:
    """All come back, or none. `vet` sees each environment first, and may refuse it."""
    with workspace.store.lock():
        entries = workspace.trash.find(trash_ids)
        with transaction(workspace.store, "the restored item") as change:
            in_tree = [it for it in entries if it.kind in ("collection", "folder", "request")]
            restored = _restore_nodes(workspace, change, in_tree)
            for deleted in entries:
                if deleted.kind == "environment":
                    restored.append(_restore_environment(workspace, change, deleted, vet))
                elif deleted.kind == "variable":
                    restored.append(_restore_variable(workspace, change, deleted))
                elif deleted.kind == "evaluation":
                    restored.append(_restore_evaluation(workspace, change, deleted))
                elif deleted not in in_tree:
                    restored.append(_restore_tests(workspace, change, deleted))
        workspace.trash.discard(entries)
    return restored


def _restore_nodes(workspace: Workspace, change: Transaction, entries: list[Deleted]) -> list[Restored]:
    before = Lookup(workspace.collections.outline())
    outer_first = sorted(entries, key=lambda deleted: deleted.locations[0].count("/"))
    locations = [
        workspace.trash.take_out(change, deleted, _directory_for(deleted, before)) for deleted in outer_first
    ]

    after = Lookup(workspace.collections.outline())
    for location in locations:
        _set_apart(change, after.by_location[location], before)
    settled = Lookup(workspace.collections.outline()).by_location
    return [Restored(settled[location].ref, settled[location].name, location) for location in locations]


def _directory_for(deleted: Deleted, lookup: Lookup) -> str:
    """Its folder may have been renamed or moved since. If that is gone too, its old path is made again."""
    if parent := deleted.parent:
        for ref in (parent, parent.replace(collection_id=None)):
            with suppress(SendoffError):
                return lookup.at(ref).location
    return str(PurePosixPath(deleted.locations[0]).parent)


def _set_apart(change: Transaction, node: Node, before: Lookup) -> None:
    """What was there meanwhile keeps its id, and its name where names have to differ."""
    if node.kind == "collection":
        rivals, arrivals = before.collections, [node]
    else:
        collection = before.by_location.get(node.lineage[0].location)
        rivals, arrivals = list(collection.descendants()) if collection else [], node.with_descendants()

    taken = {rival.id for rival in rivals}
    for arrival in arrivals:
        if arrival.summary.id in taken:
            change.amend(arrival.file, arrival.model, id=new_id())

    if node.kind != "request" and not node.summary.problem:
        directory = PurePosixPath(node.location).parent
        beside = (
            it for it in rivals if it.kind == node.kind and PurePosixPath(it.location).parent == directory
        )
        if (name := _restored_name(node.name, [it.name for it in beside])) != node.name:
            change.amend(node.file, node.model, name=name)


def _restore_variable(workspace: Workspace, change: Transaction, deleted: Deleted) -> Restored:
    holder = workspace.collections.at(deleted.parent or Ref(kind="collection"))
    present = workspace.collections.folder(holder).variables
    if any(entry.name == deleted.name for entry in present):
        message = f'"{holder.name}" has a variable called "{deleted.name}" again.'
        raise UsageError("already_exists", message, "Remove or rename that one first.")
    kept = workspace.store.files.read(workspace.trash.content_of(deleted), Folder)
    change.amend(holder.file, Folder, variables=(*present, *kept.variables))
    return Restored(holder.ref, deleted.name, holder.file, is_variable=True)


def _restore_tests(workspace: Workspace, change: Transaction, deleted: Deleted) -> Restored:
    location = workspace.tests.free_location(deleted.locations[0])
    workspace.trash.take_back(change, deleted, location)
    return Restored(Ref(kind="test", path=location), deleted.name, location)


def _restore_evaluation(workspace: Workspace, change: Transaction, deleted: Deleted) -> Restored:
    name = _restored_name(deleted.name, [file.name for file in workspace.evaluations.files()])
    location = workspace.trash.take_out(change, deleted, "evaluations")
    if name != deleted.name and isinstance(workspace.evaluations.find(location).content, Evaluation):
        change.amend(location, Evaluation, name=name)
    return Restored(Ref(kind="evaluation", path=location), name, location)


def _restore_environment(
    workspace: Workspace, change: Transaction, deleted: Deleted, vet: Callable[[Environment], object]
) -> Restored:
    others = [file.environment for file in workspace.environments.files()]
    stored = _kept_environment(workspace, deleted)
    if stored:
        # Secrets follow the id, so it must not take another's.
        if stored.id and any(other.id == stored.id for other in others):
            stored = stored.replace(id=new_id())
        if (name := _restored_name(deleted.name, [other.name for other in others])) != deleted.name:
            stored = stored.replace(name=name)
        vet(stored.replace(id=stored.id or _id_by_path(deleted, others)))

    location = workspace.trash.take_out(change, deleted, "environments")
    if stored:
        change.write(workspace.store.path(location), stored)
    file = _environment(workspace, location)
    return Restored(refs_within(file)[0], file.environment.name, location)


def _id_by_path(deleted: Deleted, others: list[Environment]) -> str:
    return distinct(deleted.locations[0], (other.id for other in others))


def _kept_environment(workspace: Workspace, deleted: Deleted) -> Environment | None:
    """None if its file is broken."""
    with suppress(SendoffError):
        content = disk.read_bytes(workspace.trash.content_of(deleted), workspace.limits)
        return workspace.store.files.parse(content, deleted.locations[0], Environment)
    return None


def _restored_name(name: str, taken: list[str]) -> str:
    return name if distinct(name, taken) == name else distinct(f"{name} (restored)", taken)


def _environment(workspace: Workspace, name: str) -> EnvironmentFile:
    return pick(
        name,
        workspace.environments.files(),
        "environment",
        identity=lambda file: (file.environment.id, file.environment.name),
        aliases=lambda file: (file.location, PurePosixPath(file.location).stem),
    )
