"""The scenario files under `scenarios/`."""

from dataclasses import dataclass
from pathlib import Path

from sendoff.model.errors import Problem, SendoffError, UsageError
from sendoff.model.scenarios import Scenario
from sendoff.workspace import disk
from sendoff.workspace.naming import slug
from sendoff.workspace.workspace import Workspace

FOLDER = "scenarios"
SUFFIXES = (".yaml", ".yml", ".json")


@dataclass(frozen=True)
class ScenarioFile:
    location: str
    reading: Scenario | Problem

    @property
    def name(self) -> str:
        return (isinstance(self.reading, Scenario) and self.reading.name) or Path(self.location).stem

    @property
    def scenario(self) -> Scenario:
        if isinstance(self.reading, Problem):
            raise UsageError.of(self.reading)
        return self.reading.replace(name=self.name)

    def is_called(self, name: str) -> bool:
        path = Path(self.location)
        return name.casefold() in (it.casefold() for it in (self.name, self.location, path.name, path.stem))


class ScenarioFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._store = workspace.store
        self._limits = workspace.limits

    def files(self) -> list[ScenarioFile]:
        """A broken one is listed with its problem."""
        paths = sorted(it for it in self._store.path(FOLDER).glob("[!.]*") if it.suffix.lower() in SUFFIXES)
        return [self.read(f"{FOLDER}/{path.name}") for path in paths]

    def read(self, location: str, path: Path | None = None) -> ScenarioFile:
        """`path` is for a file outside the workspace."""
        try:
            content = disk.read_bytes(path or self._store.path(location), self._limits)
            return ScenarioFile(location, self._store.files.parse(content, location, Scenario))
        except SendoffError as error:
            return ScenarioFile(location, error.problem)

    def location_for(self, name: str) -> str:
        return f"{FOLDER}/{slug(name)}.yaml"

    def save(self, scenario: Scenario) -> str:
        """Over the file of its name. It gives the file's location."""
        location = self.location_for(scenario.name)
        with self._store.lock():
            self._store.write(location, scenario)
        return location
