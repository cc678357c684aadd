"""Finding any item of a workspace, by its ref or by what a person would call it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.workspace import traffic
from sendoff.workspace.datasets import dataset_files
from sendoff.workspace.environments import EnvironmentFile
from sendoff.workspace.named_files import NamedFiles
from sendoff.workspace.outline import Node, candidates_below, pick
from sendoff.workspace.specs import spec_files
from sendoff.workspace.workspace import MANIFEST, Workspace


@dataclass(frozen=True)
class Found:
    ref: Ref
    """With ids, also where it was asked for by names."""

    name: str
    trail: tuple[str, ...] = ()
    """The names of the collection and the folders around it."""

    file: str | None = None

    @property
    def path(self) -> str:
        return PATH_SEPARATOR.join((*self.trail, self.name))


def at(workspace: Workspace, ref: Ref) -> Found:
    match ref.kind:
        case "workspace":
            return Found(Ref(kind="workspace"), workspace.manifest().name, file=MANIFEST)
        case "environment":
            return _pick(ref.environment_id or "", _environments(workspace), "environment")
        case "history" | "capture":
            return _exchange(workspace, ref)
        case "run":
            run = workspace.runs.get(ref.run_id or "")
            return Found(run.ref, run.name)
        case "dataset":
            return _dataset(workspace, ref.path or "")
        case "preset" | "monitor" | "evaluation":
            return _named_file(workspace, ref)
        case "test":
            return _test(workspace, ref)
        case "api":
            return _api(workspace, ref)
        case "mcp":
            known = workspace.mcp_files.find(ref.path or "")
            return Found(known.ref, known.name, file=workspace.mcp_files.label(known.file))
        case _:
            return _of_node(_node_at(workspace, ref))


def _named_file(workspace: Workspace, ref: Ref) -> Found:
    folders: dict[str, NamedFiles[Any]] = {
        "preset": workspace.presets,
        "monitor": workspace.monitors,
        "evaluation": workspace.evaluations,
    }
    file = folders[ref.kind].find(ref.path or "")
    return Found(Ref(kind=ref.kind, path=file.location), file.name, file=file.location)


def _exchange(workspace: Workspace, ref: Ref) -> Found:
    if ref.kind == "capture":
        exchange_id = traffic.id_at(traffic.position_of(ref.path or ""))
        return Found(Ref(kind="capture", path=exchange_id), traffic.name_of(workspace, exchange_id))
    entry = workspace.history.entry(ref.history_id or "")
    return Found(entry.ref, entry.name or entry.url)


def nearest_to(workspace: Workspace, gone: Ref) -> Found | None:
    """What still exists of the place where an item was."""
    with suppress(UsageError):
        if gone.kind == "test":
            return _test(workspace, gone.replace(step=None))
        return _of_node(workspace.collections.find(gone.collection_id or ""))
    return None


def called(workspace: Workspace, name: str) -> Found:
    """By id, name, path of names or file. Failing that, a test file, a run, a send or a document."""
    roots, environments = workspace.collections.outline(), _environments(workspace)
    nodes = [*roots, *candidates_below(roots, name, "folder", "request")]
    try:
        return _pick(name, [*map(_of_node, nodes), *environments], "item")
    except NotFoundError:
        for ref in (
            Ref(kind="test", path=name),
            Ref(kind="evaluation", path=name),
            Ref(kind="run", run_id=name),
            Ref(kind="history", history_id=name),
            Ref(kind="api", path=name),
            Ref(kind="mcp", path=name),
        ):
            with suppress(UsageError):
                return at(workspace, ref)
        names = [node.name for root in roots for node in root.with_descendants()]
        raise NotFoundError("item", name, [*names, *(found.name for found in environments)]) from None


def _node_at(workspace: Workspace, ref: Ref) -> Node:
    """A link outlives a move to another collection, since the item keeps its id."""
    try:
        return workspace.collections.at(ref)
    except NotFoundError:
        wanted = ref.request_id or ref.folder_id
        nodes = (node for root in workspace.collections.outline() for node in root.descendants())
        if moved := next((node for node in nodes if node.id == wanted), None):
            return moved
        raise


def _dataset(workspace: Workspace, name: str) -> Found:
    location = _file(name, dataset_files(workspace.store), "dataset")
    return Found(Ref(kind="dataset", path=location), location.partition("/")[2], file=location)


def _file(name: str, locations: list[str], kind: str) -> str:
    return pick(
        name,
        locations,
        kind,
        identity=lambda location: (location, location.partition("/")[2]),
        aliases=lambda location: (Path(location).stem,),
    )


def _api(workspace: Workspace, ref: Ref) -> Found:
    """By its collection, or else by its document."""
    if ref.collection_id:
        node = workspace.collections.find(ref.collection_id)
        if spec := workspace.collections.folder(node).spec:
            return Found(ref.replace(collection_id=node.id, path=spec), node.name, file=spec)
    spec = _file(ref.path or "", spec_files(workspace.store), "API")
    return Found(ref.replace(collection_id=None, path=spec), spec.partition("/")[2], file=spec)


def _test(workspace: Workspace, ref: Ref) -> Found:
    if folder := workspace.tests.folder_called(ref.path or ""):
        *above, name = folder.split("/")
        return Found(Ref(kind="test", path=folder), name, tuple(above), folder)
    file = workspace.tests.find(ref.path or "")
    if not ref.step:
        return Found(Ref(kind="test", path=file.location), file.name, file=file.location)
    node = file.graph.find(ref.step)
    return Found(Ref(kind="test", path=file.location, step=node.key), node.name, (file.name,), file.location)


def _pick(name: str, items: list[Found], kind: str) -> Found:
    return pick(name, items, kind, identity=lambda item: (_id_of(item.ref), item.name), aliases=_aliases)


def _id_of(ref: Ref) -> str:
    return ref.request_id or ref.folder_id or ref.collection_id or ref.environment_id or ""


def _aliases(item: Found) -> tuple[str, ...]:
    return item.path, PATH_SEPARATOR.join((*item.trail[1:], item.name)), item.file or ""


def _of_node(node: Node) -> Found:
    return Found(node.ref, node.name, tuple(above.name for above in node.lineage[:-1]), node.file)


def _environments(workspace: Workspace) -> list[Found]:
    return [_of_environment(file) for file in workspace.environments.files()]


def _of_environment(file: EnvironmentFile) -> Found:
    ref = Ref(kind="environment", environment_id=file.environment.id)
    return Found(ref, file.environment.name, file=file.location)
