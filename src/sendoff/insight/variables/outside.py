"""What gives variables their values from outside the workspace's documents."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Literal, NamedTuple

from sendoff.engine.current_values import place_and_name
from sendoff.engine.datasets.files import format_of, read_file, tables_in
from sendoff.engine.session import Session
from sendoff.model.documents import Environment
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Flow
from sendoff.model.setups import Preset
from sendoff.safety.secrets import supplied_variables, variables_for

_ROWS_LOOKED_AT = 100
_DATASETS = "datasets"


class Supply(NamedTuple):
    kind: Literal["global", "process", "column", "current value"]
    where: str = ""
    """The process's variable, the data file, or the environment's name."""

    environment: Environment | None = None


class Outside:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.environments: list[Environment | None] = [None, *session.workspace.environments.usable()]
        self.globals = values_of(session.home.settings.variables)
        self._supplied = supplied_variables().keys()

    def supplies_of(self, name: str) -> list[Supply]:
        return [
            *([Supply("global")] if name in self.globals else []),
            *(Supply("process", variable) for variable in self.process_variables(name)),
            *(Supply("column", file) for file in self.columns.get(name, ())),
            *(Supply("current value", it.name if it else "", it) for it in self.current.get(name, ())),
        ]

    def process_variables(self, name: str) -> list[str]:
        wanted = (variable for owner in self.environments for variable in variables_for(name, owner))
        return [variable for variable in dict.fromkeys(wanted) if variable in self._supplied]

    @cached_property
    def read_by_servers(self) -> dict[str, str]:
        """Each name that an entry of mcp.json reads, with the name of one such server."""
        usable = (known for known in self._session.mcp_files.servers() if known.is_usable)
        return {name: known.name for known in usable for name in known.server.placeholders}

    @cached_property
    def current(self) -> dict[str, list[Environment | None]]:
        """Where each name has a current value."""
        found = defaultdict(list)
        for environment in self.environments:
            keys = self._session.current_values.read(environment)
            for name in dict.fromkeys(place_and_name(key)[1] for key in keys):
                found[name].append(environment)
        return dict(found)

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """The files that have each column: those in datasets/, those that others name, and evaluations."""
        found = defaultdict[str, dict[str, None]](dict)
        for location, query in self._data_files():
            with suppress(SendoffError):  # a file that cannot be read gives a run no values either
                for column in self._columns_in(self._session.confine(location), query):
                    found[column][location] = None
        for file in self._session.workspace.evaluations.files():
            for column in chain(*(() if file.problem else file.document.cases)):
                found[column][file.location] = None
        return {column: list(files) for column, files in found.items()}

    def _data_files(self) -> Iterator[tuple[str, str]]:
        workspace = self._session.workspace
        for path in sorted((workspace.root / _DATASETS).rglob("[!.~]*")):
            if format_of(path):
                yield workspace.store.files.name_of(path), ""
        for file in workspace.presets.files():
            if isinstance(file.content, Preset) and format_of(Path(file.content.data)):
                yield file.content.data, file.content.query
        for evaluation in (file.document for file in workspace.evaluations.files() if not file.problem):
            if format_of(Path(evaluation.dataset)):
                yield evaluation.dataset, evaluation.query
        for test in workspace.tests.files():
            if (
                isinstance(test.document, Flow)
                and (rows := test.document.rows)
                and format_of(Path(rows.dataset))
            ):
                places = (
                    posixpath.join(start, rows.dataset) for start in ("", posixpath.dirname(test.location))
                )
                yield from (
                    (it, rows.query)
                    for it in map(posixpath.normpath, places)
                    if (workspace.root / it).is_file()
                )

    def _columns_in(self, path: Path, query: str) -> Iterator[str]:
        limits = self._session.limits
        tables = None if query else tables_in(path, limits)
        if tables and format_of(path) == "sqlite":
            tables = ['SELECT * FROM "{}"'.format(table.replace('"', '""')) for table in tables]
        for part in tables or [query]:
            for row in islice(read_file(path, part, limits), _ROWS_LOOKED_AT):
                yield from row
