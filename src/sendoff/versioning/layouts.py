"""Which file of one version is which file of another, through renames and moves.

A layout gives each item a key that is the same in every version, and a place that is relative to its folder.
So an item in a renamed folder has not moved, and one that is added there goes wherever the folder does.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from posixpath import basename, dirname

from sendoff.model.documents import Request
from sendoff.model.versions import FileKind
from sendoff.versioning.snapshots import Blob, Reader, Snapshot, examples_file_of, kind_of, own_file_of

ROOT = ""


@dataclass(frozen=True)
class Entry:
    """A file, or a directory. The `blob` of a directory is its own file, if it has one."""

    path: str
    is_directory: bool
    blob: Blob | None
    examples: Blob | None = None
    parent: str = ROOT
    """The key of its directory."""

    @property
    def name(self) -> str:
        return basename(self.path)

    @property
    def file(self) -> str:
        return own_file_of(self.path) if self.is_directory else self.path

    @property
    def kind(self) -> FileKind:
        return kind_of(self.file)

    @property
    def files(self) -> dict[str, Blob]:
        parts = (self.file, self.blob), (examples_file_of(self.path), self.examples)
        return {path: blob for path, blob in parts if blob}


def blobs_of(entry: Entry | None) -> tuple[Blob | None, Blob | None]:
    """Its own, and that of its saved responses."""
    return (entry.blob, entry.examples) if entry else (None, None)


Layout = dict[str, Entry]
"""By key. A directory comes before what is in it."""

Likeness = Callable[[Entry], Hashable]
"""Two entries that are alone in having the same one, other than None, are one item."""


def layout_of(snapshot: Snapshot) -> Layout:
    """The layout of a base, in which an entry's key is its path. A directory's ends in a slash."""
    layout: Layout = {}
    belonging = {examples_file_of(path) for path in snapshot if kind_of(path) == "request"}

    def directory(path: str) -> str:
        if path and f"{path}/" not in layout:
            own = own_file_of(path)
            blob = snapshot.get(own) if kind_of(own) in ("collection", "folder") else None
            layout[f"{path}/"] = Entry(path, True, blob, parent=directory(dirname(path)))
        return f"{path}/" if path else ROOT

    for path in sorted(snapshot):
        kind, parent = kind_of(path), directory(dirname(path))
        if kind not in ("collection", "folder") and path not in belonging:
            examples = snapshot.get(examples_file_of(path)) if kind == "request" else None
            layout[path] = Entry(path, False, snapshot[path], examples, parent)
    return layout


def aligned(base: Layout, snapshot: Snapshot, reader: Reader) -> Layout:
    """The layout of a later version, in which what `base` has too goes by its key there."""
    later = layout_of(snapshot)
    keys = {ROOT: ROOT} | _Matching(base, later, reader).pairs()
    layout: Layout = {}
    for own_key, entry in later.items():
        placed = replace(entry, parent=keys[entry.parent])
        if own_key not in keys:
            keys[own_key] = next(key for key in _new_keys(placed, reader) if key not in layout)
        layout[keys[own_key]] = placed
    return layout


def _new_keys(entry: Entry, reader: Reader) -> Iterable[str]:
    """What two sides both added is one item if it has one id or, not being a request, one place."""
    if entry.kind != "workspace" and (identity := reader.id_in(entry.file, entry.blob)):
        yield f"\0{entry.is_directory} {entry.kind == 'environment'} {identity}"
    content = entry.blob.id if entry.blob and entry.kind == "request" else ""
    yield f"\0{entry.parent}\0{entry.name}\0{entry.is_directory} {content}"


class _Matching:
    def __init__(self, base: Layout, later: Layout, reader: Reader) -> None:
        self._base, self._later, self._reader = base, later, reader
        self._pairs = {
            key: key for key, entry in later.items() if key in base and base[key].blob == entry.blob
        }
        self._old = {key: entry for key, entry in base.items() if key not in self._pairs}
        self._new = {key: entry for key, entry in later.items() if key not in self._pairs}

    def pairs(self) -> dict[str, str]:
        """The base's key for each key of the later version that has one. The surest signs go first."""
        self._match(lambda entry: self._id(entry) and (self._id(entry), entry.path))
        self._match(lambda entry: self._id(entry) or None)
        self._match(lambda entry: entry.blob if entry.kind == "request" else None)
        self._match(lambda entry: entry.path, self._may_be_one)
        self._match(lambda entry: entry.blob)
        self._match(self._address, self._may_be_one)
        self._follow_contents()
        self._follow_directories()
        return self._pairs

    def _id(self, entry: Entry) -> str:
        return self._reader.id_in(entry.file, entry.blob)

    def _address(self, entry: Entry) -> Hashable:
        request = self._reader.document(entry.file, entry.blob)
        return (request.label, request.address) if isinstance(request, Request) else None

    def _may_be_one(self, old: Entry, new: Entry) -> bool:
        """A request or an environment with another id is another, whatever its place."""
        return old.kind not in ("request", "environment") or not (self._id(old) and self._id(new))

    def _match(self, likeness: Likeness, agree: Callable[[Entry, Entry], bool] = lambda *_: True) -> None:
        if self._old and self._new:
            old, new = _alone(self._old, likeness), _alone(self._new, likeness)
            for sign in old.keys() & new.keys():
                if agree(self._old[old[sign]], self._new[new[sign]]):
                    self._pair(old[sign], new[sign])

    def _follow_contents(self) -> None:
        """A directory without an id has gone where most of what was in it has. The deepest go first."""
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for new, old in self._pairs.items():
            votes[self._base[old].parent][self._later[new].parent] += 1

        for old in [key for key, entry in reversed(self._old.items()) if entry.is_directory]:
            for new, count in votes[old].most_common(1):
                is_free = new in self._new and not (self._id(self._old[old]) and self._id(self._new[new]))
                if is_free and count * 2 > votes[old].total() and _may_move(self._old[old], self._new[new]):
                    votes[self._old[old].parent][self._new[new].parent] += 1
                    self._pair(old, new)

    def _follow_directories(self) -> None:
        """What has kept its name in a directory that has moved."""
        by_place = {(entry.parent, entry.name, entry.is_directory): key for key, entry in self._old.items()}
        for new, entry in list(self._new.items()):
            old = by_place.get((self._pairs.get(entry.parent, "\0"), entry.name, entry.is_directory))
            if old and self._may_be_one(self._old[old], entry):
                self._pair(old, new)

    def _pair(self, old: str, new: str) -> None:
        self._pairs[new] = old
        del self._old[old], self._new[new]


def _may_move(old: Entry, new: Entry) -> bool:
    """The name of a directory at the top says what is in it, so `environments` never becomes `archive`."""
    return ROOT not in (old.parent, new.parent) and old.path.split("/")[0] == new.path.split("/")[0]


def _alone(entries: Layout, likeness: Likeness) -> dict[Hashable, str]:
    groups: defaultdict[Hashable, list[str]] = defaultdict(list)
    for key, entry in entries.items():
        if sign := likeness(entry):
            kind = "folder" if entry.kind == "collection" else entry.kind
            groups[entry.is_directory, kind, sign].append(key)
    return {sign: keys[0] for sign, keys in groups.items() if len(keys) == 1}
