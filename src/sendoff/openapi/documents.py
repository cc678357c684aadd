"""Open a document of the workspace, with the files that it refers to. It is kept until they change."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from sendoff.model.base import as_data
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.openapi.bundling import bundled
from sendoff.openapi.matching import Router
from sendoff.openapi.model import Definition
from sendoff.openapi.reading import read_definition
from sendoff.openapi.validation import Validators
from sendoff.workspace import disk
from sendoff.workspace.files import read_data

Locate = Callable[[str], Path]
"""Gives the path of a workspace's file, and refuses one that may not be read."""

_Stamp = tuple[int, ...] | None

_MOST_KEPT = 32
_WORKSPACE = "file:///workspace/"  # made up, so that URL rules resolve a path


@dataclass(frozen=True, eq=False)
class Document:
    name: str
    """Its location in the workspace, or whatever else messages should call it."""

    content: bytes
    definition: Definition

    @property
    def data(self) -> Json:
        """As it was written, also if that is 2.0, with its other files bundled in."""
        return self.definition.references.document

    @cached_property
    def router(self) -> Router:
        return Router(self.definition)

    @cached_property
    def validators(self) -> Validators:
        return Validators(self.definition)


_kept: dict[tuple[Path, str], tuple[dict[Path, _Stamp], Document]] = {}
_keeping = threading.Lock()


def document_at(location: str, locate: Locate, limits: Limits) -> Document:
    """A reference to a URL leads nowhere, since nothing is fetched. An import fetches and bundles those."""
    key = locate(location), location
    with _keeping:
        stamps, document = _kept.pop(key, ({}, None))
        if document is None or any(_stamp(path) != stamp for path, stamp in stamps.items()):
            reader = _Reader(locate, limits)
            stamps, document = reader.stamps, reader.document(location)
        _kept[key] = stamps, document
        if len(_kept) > _MOST_KEPT:
            del _kept[next(iter(_kept))]
        return document


class _Reader:
    def __init__(self, locate: Locate, limits: Limits) -> None:
        self.stamps: dict[Path, _Stamp] = {}
        self._locate = locate
        self._limits = limits
        self._parts: dict[str, Json] = {}

    def document(self, location: str) -> Document:
        content = self._content(location)
        data = self._parsed(content, location)
        whole = bundled(data, _WORKSPACE + quote(location), self._part) if isinstance(data, dict) else None
        return Document(location, content, read_definition(whole or data, location))

    def _part(self, url: str) -> Json:
        location = unquote(url.removeprefix(_WORKSPACE))
        if url.startswith(_WORKSPACE) and url not in self._parts:
            path = self._locate(location)
            self.stamps[path] = _stamp(path)
            is_there = self.stamps[path] is not None and path.is_file()  # which raises for an overlong name
            self._parts[url] = self._parsed(self._content(location), location) if is_there else None
        return self._parts.get(url)

    def _content(self, location: str) -> bytes:
        path = self._locate(location)
        self.stamps[path] = _stamp(path)
        return disk.read_bytes(path, self._limits)

    def _parsed(self, content: bytes, location: str) -> Json:
        return as_data(read_data(content, location, self._limits))


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
