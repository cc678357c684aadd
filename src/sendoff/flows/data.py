"""The datasets that a test file names."""

import asyncio
import os
import posixpath
from contextlib import suppress
from pathlib import Path

from sendoff.engine.datasets import Dataset, is_database_url, open_dataset
from sendoff.engine.datasets.server import PREFIX
from sendoff.engine.session import Session
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.flows.steps import DataSource
from sendoff.safety.paths import confine
from sendoff.workspace.flow_files import FlowFiles


class Datasets:
    """Each is read once in a run."""

    def __init__(self, session: Session, files: FlowFiles, network: NetworkPolicy) -> None:
        self._session = session
        self._files = files
        self._network = network
        self._opened: dict[tuple[str | Path, str], Dataset] = {}

    @property
    def warnings(self) -> list[str]:
        """About those that have been read so far."""
        return [warning for dataset in self._opened.values() for warning in dataset.warnings]

    async def for_the_run(self, name: str, query: str, chosen: Path | None) -> Dataset | None:
        """What a run was given in place of its files' own. A person's `chosen` file may be anywhere."""
        if chosen:
            return await self._open(chosen, query)
        if query and not name:
            raise UsageError("invalid_arguments", "A query needs data to run on.", "Name the database too.")
        return await self._open(self._locate(name), query) if name else None

    async def open(self, source: DataSource, beside: str = "") -> Dataset:
        return await self._open(self._locate(source.dataset, beside), source.query)

    def insist_on(self, source: DataSource, beside: str) -> None:
        """Raise if a file cannot be read. A database is not asked."""
        if not source.dataset.startswith(PREFIX):
            self._read_file(source, beside)

    def columns_of(self, source: DataSource, beside: str) -> tuple[str, ...] | None:
        """None if they cannot be told without a database, or at all."""
        with suppress(SendoffError):
            return None if source.dataset.startswith(PREFIX) else self._read_file(source, beside).columns
        return None

    async def _open(self, place: str | Path, query: str) -> Dataset:
        key = place, query
        if key not in self._opened:
            self._opened[key] = await asyncio.to_thread(open_dataset, self._session, *key, self._network)
        return self._opened[key]

    def _read_file(self, source: DataSource, beside: str) -> Dataset:
        key = self._locate(source.dataset, beside), source.query
        if key not in self._opened:
            self._opened[key] = open_dataset(self._session, *key)
        return self._opened[key]

    def _locate(self, name: str, beside: str = "") -> str | Path:
        """A path is tried from the workspace, from the file `beside`, and from `datasets/`."""
        if name.startswith(PREFIX) or is_database_url(name):
            return name
        root = self._files.root
        places = (posixpath.join(start, name) for start in ("", posixpath.dirname(beside), "datasets"))
        place = next((place for place in places if os.path.isfile(root / place)), name)  # noqa: PTH113
        return place if root == self._session.workspace.root else confine(place, root, allowed=())
