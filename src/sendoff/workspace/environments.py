"""The environments of a workspace."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sendoff.model.documents import Environment, new_id
from sendoff.model.entries import Entry
from sendoff.model.errors import Problem, SendoffError, UsageError
from sendoff.workspace.naming import distinct, free_path, slug
from sendoff.workspace.ordering import order_after, orders_around, sort_key
from sendoff.workspace.outline import pick
from sendoff.workspace.store import Store
from sendoff.workspace.survey import YAML_SUFFIXES
from sendoff.workspace.transaction import Transaction, transaction

_SAYS_PRODUCTION = re.compile(r"(?i)\bprod\w*\W+(?:true|yes|on)\b")
_ADDRESS = re.compile(r"(?:\w+://)?[\w-]+(?:\.[\w-]+)*(?:\.[\w-]+|:\d+)(?::\d+)?")


@dataclass(frozen=True)
class EnvironmentFile:
    location: str
    environment: Environment
    problem: Problem | None = None


class Environments:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._parsed: dict[str, tuple[bytes, Environment]] = {}

    def files(self) -> list[EnvironmentFile]:
        """Every environment, in order. A broken one is listed with its problem."""
        paths = [path for path in self._store.path("environments").glob("[!.]*") if _is_yaml(path)]
        found: dict[str, EnvironmentFile] = {}
        for path in sorted(paths, key=lambda path: path.stem):
            location = self._store.files.name_of(path)
            try:
                environment, problem = self._read(location), None
            except SendoffError as error:
                environment, problem = self._salvaged(location), error.problem

            # A file copied by hand repeats its id, and must not share the original's secrets.
            identity = environment.id if environment.id and environment.id not in found else location
            named = environment.replace(id=identity, name=environment.name or path.stem)
            found[identity] = EnvironmentFile(location, named, problem)
        return sorted(found.values(), key=lambda file: sort_key(file.environment.order, file.location))

    def usable(self) -> list[Environment]:
        return [file.environment for file in self.files() if not file.problem]

    def guarded(self) -> list[Environment]:
        """What the production guard goes by. A slip in a production environment's file must not lift it."""
        return [file.environment for file in self.files() if not file.problem or file.environment.production]

    def find(self, name: str) -> Environment:
        return self._file(name).environment

    def add(self, environment: Environment) -> Environment:
        """Save a new environment, under a numbered name if its own is taken."""
        with transaction(self._store, "the environment") as change:
            return self.add_within(change, environment)

    def add_within(self, change: Transaction, environment: Environment) -> Environment:
        siblings = [file.environment for file in self.files()]
        placed = environment.replace(
            id=new_id(),
            name=distinct(environment.name, (sibling.name for sibling in siblings)),
            order=order_after(sibling.order for sibling in siblings),
        )
        change.write(free_path(self._store.path("environments"), placed.name, ".yaml"), placed)
        return placed

    def edit(self, name: str, change: Callable[[Environment], Environment]) -> Environment:
        with self._store.lock():
            file = self._file(name)
            self._store.edit(file.location, Environment, change)
            return self.find(file.environment.id)

    def vet_name(self, name: str, own_id: str = "") -> None:
        """Refuse a name that is blank, or another environment's."""
        if not name.strip():
            raise UsageError("invalid_name", "An environment needs a name.", "Give it one, such as Staging.")
        others = (file.environment.name for file in self.files() if file.environment.id != own_id)
        if distinct(name, others) != name:
            raise UsageError(
                "already_exists", f'There is already an environment called "{name}".', "Choose another name."
            )

    def rename(self, name: str, new_name: str) -> Environment:
        """Its file is renamed too, unless that would change its id, under which its secrets are kept."""
        with transaction(self._store, "the environment") as change:
            file = self._file(name)
            self.vet_name(new_name, file.environment.id)
            change.amend(file.location, Environment, name=new_name)

            path = self._store.path(file.location)
            if slug(new_name) != path.stem.casefold() and self._has_id_to_itself(file):
                change.move(path, free_path(path.parent, new_name, path.suffix))
            return self.find(file.environment.id)

    def reorder(self, names: Sequence[str]) -> None:
        """These come first, and the rest keep their order. A broken file has none, and stays last."""
        with transaction(self._store, "the environments") as change:
            present = [file for file in self.files() if not file.problem]
            wanted = list({file.location: file for file in (*map(self._file, names), *present)}.values())
            moved = [place for place, file in enumerate(wanted) if file.location != present[place].location]
            if not moved:
                return

            # The keys above and below the part that moves can stay.
            start, end, keys = moved[0], moved[-1] + 1, [file.environment.order for file in present]
            for file, key in zip(wanted, orders_around(keys[:start], end - start, keys[end:]), strict=True):
                change.amend(file.location, Environment, order=key)

    def _read(self, location: str) -> Environment:
        """Every call reads them all, to learn their secrets, so the same bytes are not parsed twice."""
        content = self._store.files.content_of(self._store.path(location))
        if content is None:
            return self._store.read(location, Environment)  # which says why it cannot be read
        if location not in self._parsed or self._parsed[location][0] != content:
            self._parsed[location] = content, self._store.files.parse(content, location, Environment)
        return self._parsed[location][1]

    def _has_id_to_itself(self, file: EnvironmentFile) -> bool:
        """Of files that repeat an id, the first by name has it."""
        written = [self._store.read(it.location, Environment).id for it in self.files() if not it.problem]
        return written.count(file.environment.id) == 1

    def _salvaged(self, location: str) -> Environment:
        """Whether a broken file looks like production, and if so the addresses in it."""
        text = ""
        with suppress(SendoffError, OSError):
            text = self._store.path(location).read_text(encoding="utf-8", errors="replace")
        if not _SAYS_PRODUCTION.search(text):
            return Environment()
        addresses = (Entry(name=f"address {n}", value=url) for n, url in enumerate(_ADDRESS.findall(text)))
        return Environment(production=True, variables=tuple(addresses))

    def _file(self, name: str) -> EnvironmentFile:
        file = pick(
            name,
            self.files(),
            "environment",
            identity=lambda file: (file.environment.id, file.environment.name),
            aliases=lambda file: (file.location, Path(file.location).stem),
        )
        if file.problem:
            raise UsageError.of(file.problem)
        return file


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in YAML_SUFFIXES
