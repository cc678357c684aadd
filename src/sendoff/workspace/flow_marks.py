"""Finding the few test files that say `expose` or `webhook`, without parsing the thousands that do not."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, get_args

from sendoff.model.errors import SendoffError
from sendoff.workspace import disk
from sendoff.workspace.flow_places import FOLDER, files_below, in_path_order
from sendoff.workspace.workspace import Workspace

if TYPE_CHECKING:
    from sendoff.workspace.flow_reading import FlowFile

Mark = Literal["expose", "webhook"]

_KEPT_IN = "test-marks.json"
_SETTLED_NS = 2_000_000_000
"""A younger file is read each time, since it could change again within one tick of the disk's clock."""


def marked_files(workspace: Workspace, *marks: Mark) -> list["FlowFile"]:
    """Those that have one of the words anywhere, which may be in a comment. Broken ones are among them."""
    return [workspace.tests.read(location) for location in workspace.kept(_Marks).locations(marks)]


class _Marks:
    """The marks of each file, under a key that changes whenever the file does."""

    def __init__(self, workspace: Workspace) -> None:
        self._store = workspace.store
        self._limits = workspace.limits
        self._known: dict[str, str] | None = None

    def locations(self, wanted: Iterable[Mark]) -> list[str]:
        if self._known is None:
            self._known = self._load()
        found, settled, now = [], {}, time.time_ns()
        for location, entry in files_below(self._store.path(FOLDER), FOLDER):
            with suppress(OSError, SendoffError):  # it went just now, or lint will say why it cannot be read
                status = entry.stat()
                key = f"{location} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                marks = self._known[key] if key in self._known else self._read(entry)
                if now - status.st_mtime_ns > _SETTLED_NS:
                    settled[key] = marks
                if marks and any(mark in marks for mark in wanted):
                    found.append(location)

        if settled != self._known:
            self._known = settled
            with suppress(SendoffError):  # the next process then reads the files
                disk.write_atomically(self._store.local_path(_KEPT_IN), json.dumps(settled).encode())
        return in_path_order(found)

    def _read(self, entry: os.DirEntry[str]) -> str:
        content = disk.read_bytes(self._store.root / entry.path, self._limits)
        return " ".join(mark for mark in get_args(Mark) if mark.encode() in content)

    def _load(self) -> dict[str, str]:
        with suppress(OSError, ValueError, AttributeError, SendoffError):
            kept = json.loads(self._store.local_path(_KEPT_IN).read_bytes())
            return {key: str(marks) for key, marks in kept.items()}
        return {}
