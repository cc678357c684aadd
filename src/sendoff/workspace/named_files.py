"""A folder of small YAML documents that go by their names, as presets, monitors and evaluations do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from sendoff.model.errors import Problem, SendoffError, UsageError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.exact_json import Location
from sendoff.model.monitors import Monitor
from sendoff.model.setups import Preset
from sendoff.workspace import disk
from sendoff.workspace.files import decoded
from sendoff.workspace.naming import free_path
from sendoff.workspace.outline import pick
from sendoff.workspace.store import Store
from sendoff.workspace.survey import YAML_SUFFIXES
from sendoff.workspace.yaml_reader import line_of

D = TypeVar("D", Preset, Monitor, Evaluation)


@dataclass(frozen=True)
class NamedFile(Generic[D]):
    location: str
    name: str
    content: D | Problem

    @property
    def problem(self) -> Problem | None:
        return self.content if isinstance(self.content, Problem) else None

    @property
    def document(self) -> D:
        if isinstance(self.content, Problem):
            raise UsageError.of(self.content)
        return self.content


class NamedFiles(Generic[D]):
    def __init__(self, store: Store, kind: str, model: type[D]) -> None:
        """They are in the folder that has the plural of `kind` as its name."""
        self._store = store
        self._kind = kind
        self._folder = f"{kind}s"
        self._model: type[D] = model

    def files(self) -> list[NamedFile[D]]:
        """By name. A broken one is listed with its problem."""
        paths = self._store.path(self._folder).glob("[!.]*")
        found = (self._read(path) for path in paths if path.suffix.lower() in YAML_SUFFIXES)
        return sorted(found, key=lambda file: (file.name.casefold(), file.location))

    def find(self, name: str) -> NamedFile[D]:
        return pick(
            name,
            self.files(),
            self._kind,
            identity=lambda file: (file.location, file.name),
            aliases=lambda file: (Path(file.location).stem,),
        )

    def called(self, name: str) -> NamedFile[D] | None:
        """The one that saving under `name` would replace."""
        return next((file for file in self.files() if file.name.casefold() == name.casefold()), None)

    def save(self, document: D, location: str = "") -> NamedFile[D]:
        """At `location`, or else over the one of its name, or else as a new file."""
        with self._store.lock():
            if not location and (former := self.called(document.name)):
                location = former.location
            location = location or self.free_location(document.name)
            self._store.write(location, document)
            return self._read(self._store.root / location)

    def line_of(self, file: NamedFile[D], place: Location) -> int | None:
        content = self._store.files.content_of(self._store.path(file.location))
        return line_of(decoded(content or b"", file.location), place)

    def free_location(self, name: str) -> str:
        return self._store.files.name_of(free_path(self._store.path(self._folder), name, ".yaml"))

    def delete(self, name: str) -> NamedFile[D]:
        with self._store.lock():
            file = self.find(name)
            with disk.writing(file.location):
                (self._store.root / file.location).unlink()
        return file

    def _read(self, path: Path) -> NamedFile[D]:
        location = self._store.files.name_of(path)
        try:
            document = self._store.read(location, self._model)
        except SendoffError as error:
            return NamedFile(location, path.stem, error.problem)
        return NamedFile(location, document.name or path.stem, document)


PresetFile = NamedFile[Preset]
MonitorFile = NamedFile[Monitor]
EvaluationFile = NamedFile[Evaluation]
