"""A collection in memory, whether it came from a workspace or from another tool's file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sendoff.model.documents import Auth, Example, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import NotFoundError, Problem
from sendoff.model.refs import Ref

PATH_SEPARATOR = " / "


@dataclass(frozen=True)
class Leaf:
    request: Request
    examples: tuple[Example, ...] = ()
    ref: Ref | None = None
    problem: Problem | None = None


@dataclass(frozen=True)
class Step:
    """A request with what it inherits from: its collection first, then each folder down to it."""

    request: Request
    ancestors: tuple[Folder, ...] = ()
    ref: Ref | None = None
    problem: Problem | None = None
    """Why the request cannot be sent, when its file or an ancestor's is broken."""

    @property
    def lineage(self) -> tuple[Folder | Request, ...]:
        return (*self.ancestors, self.request)

    @property
    def auth_source(self) -> Folder | Request | None:
        """The request itself, or the nearest folder, whose auth applies."""
        items = reversed(self.lineage) if self.request.takes_credentials else ()
        return next((item for item in items if item.auth and item.auth.type != "inherit"), None)

    @property
    def auth(self) -> Auth | None:
        return source.auth if (source := self.auth_source) else None

    @property
    def headers(self) -> tuple[Entry, ...]:
        """The request's own, after those of its folders that no nearer one replaces."""
        headers = self.request.headers
        for folder in reversed(self.ancestors) if self.request.takes_credentials else ():
            nearer = {header.name.lower() for header in headers if header.enabled}
            headers = (*(header for header in folder.headers if header.name.lower() not in nearer), *headers)
        return headers

    @property
    def folder(self) -> str:
        return PATH_SEPARATOR.join(folder.name for folder in self.ancestors[1:])


@dataclass(frozen=True)
class Branch:
    folder: Folder
    children: tuple[Branch | Leaf, ...] = ()
    problem: Problem | None = None

    def steps(self, above: tuple[Folder, ...] = (), problem: Problem | None = None) -> Iterator[Step]:
        """Every request below this branch, in running order."""
        ancestors = (*above, self.folder)
        problem = problem or self.problem
        for child in self.children:
            if isinstance(child, Branch):
                yield from child.steps(ancestors, problem)
            else:
                yield Step(child.request, ancestors, child.ref, problem or child.problem)

    def folders(self) -> Iterator[Folder]:
        for child in self.children:
            if isinstance(child, Branch):
                yield child.folder
                yield from child.folders()

    def select(self, wanted: tuple[str, ...]) -> list[Step]:
        """The steps inside any of the wanted folders or requests, each given by id, name or path."""
        steps = list(self.steps())
        if not wanted:
            return steps

        labelled = [(step, _labels(step)) for step in steps]
        known = {label.casefold() for folder in self.folders() for label in (folder.name, folder.id)}
        known.update(*(labels for _, labels in labelled))
        for name in wanted:
            if not spellings_of(name) & known:
                raise NotFoundError("folder", name, (folder.name for folder in self.folders()))
        chosen = set[str]().union(*map(spellings_of, wanted))
        return [step for step, labels in labelled if labels & chosen]


def split_path(path: str) -> list[str]:
    """The folder names in `Auth / Tokens` or `Auth/Tokens`. Only the spaced form lets a name hold a slash."""
    separator = PATH_SEPARATOR if PATH_SEPARATOR in path else "/"
    return [name.strip() for name in path.split(separator) if name.strip()]


def spellings_of(name: str) -> set[str]:
    """What `name` may stand for, case folded: itself, or a path of names."""
    return {name.casefold(), PATH_SEPARATOR.join(split_path(name)).casefold()}


def _labels(step: Step) -> set[str]:
    items = step.lineage[1:]
    names = [item.name for item in items]
    paths = [PATH_SEPARATOR.join(names[: depth + 1]) for depth in range(len(names))]
    return {label.casefold() for label in (*names, *paths, *(item.id for item in items)) if label}
