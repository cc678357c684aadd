"""Everything in a workspace's files that can be found. It is held in memory, and never written anywhere."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from sendoff.engine.datasets.files import format_of
from sendoff.insight.search.readable import Readable, of_example, of_folder, of_request, of_step, of_test_file
from sendoff.model.entries import Entry
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.flows.files import Flow
from sendoff.model.folding import fold
from sendoff.model.refs import Ref
from sendoff.model.search import Part, Searchable
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.safety.redaction import Redactor
from sendoff.workspace.datasets import dataset_files
from sendoff.workspace.digest import Digest
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.lines import Knowledge
from sendoff.workspace.outline import Node
from sendoff.workspace.workspace import Workspace

_OfItem = list[tuple[Searchable, Readable]]


@dataclass(eq=False, slots=True)
class Findable:
    kind: Searchable
    readable: Readable
    owner: Node | Ref
    place: str = ""
    folded_place: str = ""


class Corpus:
    """It may be read from any thread."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._reading = threading.Lock()
        self._masked: _MaskedCorpus | None = None

    def read(self, redactor: Redactor, collection: Node | None) -> list[Findable]:
        with self._reading:
            if self._masked is None or not self._masked.is_as_masked_as(redactor):
                self._masked = _MaskedCorpus(self._workspace, redactor)
            return self._masked.read(collection)


class _MaskedCorpus:
    def __init__(self, workspace: Workspace, redactor: Redactor) -> None:
        self._workspace = workspace
        self._redactor = redactor
        self._rules = redactor.rules
        self._knowledge: Knowledge = redactor.knowledge
        self._digest = Digest(workspace.collections, self._of_item, self._of_collection)
        self._in_collections: list[list[Findable]] = []
        self._in_tests: dict[str, tuple[bytes, list[Findable]]] = {}
        self._small: dict[tuple[str, str], Readable] = {}

    def is_as_masked_as(self, redactor: Redactor) -> bool:
        """Not if there are new rules, or a newly known secret is written out in a file."""
        knowledge = redactor.knowledge
        if knowledge == self._knowledge:
            return True
        in_tests = (found for _, found in self._in_tests.values())
        readables = (found.readable for found in chain(*self._in_collections, *in_tests))
        unmasked = "\n".join(text for readable in readables for text in readable.unmasked)
        if redactor.rules != self._rules or redactor.would_mask(unmasked, beyond=self._knowledge):
            return False
        self._knowledge = knowledge
        self._small.clear()
        return True

    def read(self, collection: Node | None) -> list[Findable]:
        sums = self._digest.read()
        self._in_collections = [found for _, found in sums]
        if collection:
            return next((found for location, found in sums if location == collection.location), [])
        small = chain(
            self._variables(), self._datasets(), self._presets(), self._monitors(), self._evaluations()
        )
        return [*chain(*self._in_collections), *self._tests(), *small]

    def _of_item(self, node: Node) -> _OfItem:
        """A broken file is found by its name."""
        collections, redactor = self._workspace.collections, self._redactor
        try:
            if node.kind == "request":
                request = collections.request(node)
                own, variables = of_request(request, redactor), request.vars
            else:
                folder = collections.folder(node)
                own, variables = of_folder(folder, redactor), folder.variables
            examples = [of_example(example, redactor) for example in collections.examples(node)]
        except SendoffError:
            return [(node.kind, Readable(node.name, {}, redactor))]

        found: _OfItem = [(node.kind, own)]
        found += (("example", example) for example in examples)
        found += (("variable", Readable(name, {}, redactor)) for name in _names_of(variables))
        return found

    def _of_collection(self, items: dict[Node, _OfItem]) -> tuple[str, list[Findable]]:
        found: list[Findable] = []
        paths: dict[Node | None, tuple[str, str]] = {None: ("", "")}
        for node, ((kind, own), *inside) in items.items():
            above = paths[node.parent]
            found.append(Findable(kind, own, node, *above))
            if node.children or inside:
                path = PATH_SEPARATOR.join(filter(None, (above[0], own.title)))
                paths[node] = path, fold(path)
                found += (Findable(kind, readable, node, *paths[node]) for kind, readable in inside)
        return next(iter(items)).location, found

    def _tests(self) -> Iterator[Findable]:
        known, self._in_tests = self._in_tests, {}
        for file in self._workspace.tests.files():
            content, found = known.get(file.location, (None, []))
            if content != file.content:
                found = list(self._of_test(file))
            self._in_tests[file.location] = file.content, found
            yield from found

    def _of_test(self, file: FlowFile) -> Iterator[Findable]:
        ref, own = Ref(kind="test", path=file.location), of_test_file(file, self._redactor)
        yield Findable("test", own, ref)
        place = own.title, fold(own.title)
        for key, node in file.graph.nodes.items():
            yield Findable(
                "test", of_step(node.step, node.name, self._redactor), ref.replace(step=key), *place
            )
        for name in _names_of(file.document.defaults.vars) if isinstance(file.document, Flow) else ():
            yield Findable("variable", Readable(name, {}, self._redactor), ref, *place)

    def _variables(self) -> Iterator[Findable]:
        manifest = self._workspace.manifest()
        owners = [(Ref(kind="workspace"), "Workspace", _names_of(manifest.variables, manifest.secrets))]
        for file in self._workspace.environments.files():
            environment = file.environment
            ref = Ref(kind="environment", environment_id=environment.id)
            yield Findable("environment", readable := self._readable(environment.name), ref)
            if not file.problem:
                owners.append((ref, readable.title, _names_of(environment.variables, environment.secrets)))

        for ref, place, names in owners:
            yield from (Findable("variable", self._readable(name), ref, place, fold(place)) for name in names)

    def _datasets(self) -> Iterator[Findable]:
        with suppress(SendoffError):  # the folder is a link that leads out of the workspace
            for location in dataset_files(self._workspace.store):
                if format_of(Path(location)):
                    name = self._readable(location.partition("/")[2])
                    yield Findable("dataset", name, Ref(kind="dataset", path=location))

    def _presets(self) -> Iterator[Findable]:
        for file in self._workspace.presets.files():
            setup = file.content
            names = () if isinstance(setup, Problem) else (setup.collection, setup.folder, setup.data)
            readable = self._readable(file.name, ", ".join(filter(None, names)))
            yield Findable("preset", readable, Ref(kind="preset", path=file.location))

    def _monitors(self) -> Iterator[Findable]:
        for file in self._workspace.monitors.files():
            monitor = file.content
            names = (
                ()
                if isinstance(monitor, Problem)
                else (monitor.test_file, monitor.collection, monitor.folder)
            )
            readable = self._readable(file.name, ", ".join(filter(None, names)))
            yield Findable("monitor", readable, Ref(kind="monitor", path=file.location))

    def _evaluations(self) -> Iterator[Findable]:
        for file in self._workspace.evaluations.files():
            words: list[str] = []
            if not isinstance(saved := file.content, Problem):
                words += (saved.description, saved.dataset, saved.request, *saved.models)
                words += (text for prompt in saved.prompts for text in (prompt.system, prompt.prompt))
                words += (check.name or check.type for check in saved.evaluators)
            readable = self._readable(file.name, ", ".join(filter(None, words)))
            yield Findable("evaluation", readable, Ref(kind="evaluation", path=file.location))

    def _readable(self, name: str, setup: str = "") -> Readable:
        if (name, setup) not in self._small:
            parts: dict[Part, str] = {"setup": setup}
            self._small[name, setup] = Readable(name, parts, self._redactor)
        return self._small[name, setup]


def _names_of(variables: Iterable[Entry], secrets: Iterable[str] = ()) -> list[str]:
    return list(dict.fromkeys((*(entry.name for entry in variables), *secrets)))
