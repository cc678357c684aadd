"""A cache of what each collection file says about itself, so that listing parses only what changed."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sendoff import __version__
from sendoff.model.documents import Examples, Folder, Request
from sendoff.model.errors import Problem, SendoffError
from sendoff.workspace import disk
from sendoff.workspace.store import Store
from sendoff.workspace.survey import Stamp, is_settled, stamp_of

_FORMAT = f"{__version__} 3"

Indexed = type[Request | Folder | Examples]


class Summary(NamedTuple):
    id: str = ""
    name: str = ""
    order: str = ""
    method: str = ""
    url: str = ""
    examples: int = 0
    names_requests: bool = False
    """Whether it has a login auth or a `setNextRequest`, which a rename or a move could break."""

    has_checks: bool = False
    """Whether it has a check that is switched on, or a test script."""

    problem: Problem | None = None


class Index:
    def __init__(self, cache: Path, store: Store) -> None:
        self._cache = cache
        self._store = store
        self._entries = self._load()
        self._is_changed = False

    def summary(self, location: str, stamp: Stamp, model: Indexed) -> Summary:
        cached = self._entries.get(location)
        if cached and cached[0] == stamp:
            return cached[1]

        summary = self._summarise(self._store.root / location, model)
        self._entries[location] = stamp, summary
        # A URL may have had a credential in it, which must not outlast its file's.
        if is_settled(stamp) or (cached and cached[1].url != summary.url):
            self._is_changed = True
        return summary

    def still_has(self, location: str, summary: Summary | None) -> bool:
        """Whether a file is as it was when it gave `summary`, or, for None, is still not there."""
        now = time.time_ns()
        try:
            stamp = stamp_of((self._store.root / location).lstat(), now)
        except OSError:
            return summary is None
        return self._entries.get(location) == (stamp, summary)

    def save(self, present: set[str]) -> None:
        """After a scan, keep what it saw for other processes. This is a cache, so failing to is no error."""
        for gone in self._entries.keys() - present:
            del self._entries[gone]
            self._is_changed = True
        if not self._is_changed:
            return

        self._is_changed = False
        rows = {
            location: [stamp, *summary[:-1]]
            for location, (stamp, summary) in self._entries.items()
            if summary.problem is None and is_settled(stamp)
        }
        with suppress(SendoffError):
            disk.write_atomically(self._cache, json.dumps({_FORMAT: rows}).encode())

    def _load(self) -> dict[str, tuple[Stamp, Summary]]:
        try:
            rows = json.loads(self._cache.read_bytes())[_FORMAT]
            return {location: (tuple(row[0]), Summary(*row[1:])) for location, row in rows.items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return {}

    def _summarise(self, path: Path, model: Indexed) -> Summary:
        try:
            item = self._store.files.read(path, model)
        except SendoffError as error:
            return Summary(problem=error.problem)
        if isinstance(item, Examples):
            return Summary(examples=len(item.examples))

        logs_in = item.auth is not None and item.auth.type == "login"
        jumps = "setNextRequest" in item.pre_request_script + item.test_script
        checks = item.assertions if isinstance(item, Request) else ()
        has_checks = any(check.enabled for check in checks) or bool(item.test_script.strip())
        summary = Summary(
            item.id, item.name, item.order, names_requests=logs_in or jumps, has_checks=has_checks
        )
        return summary._replace(method=item.label, url=item.address) if isinstance(item, Request) else summary
