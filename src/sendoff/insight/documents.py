"""Every document of a workspace with its texts, for what looks at or changes many files at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from sendoff.insight.texts import Text, texts_of
from sendoff.model.base import Model
from sendoff.model.documents import Environment, Examples, Manifest
from sendoff.model.errors import Problem, SendoffError, UsageError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.monitors import Monitor
from sendoff.model.refs import Ref
from sendoff.workspace.outline import Node
from sendoff.workspace.transaction import Rewrite
from sendoff.workspace.workspace import MANIFEST, Workspace

Kind = Literal[
    "workspace", "environment", "collection", "folder", "request", "examples", "test", "monitor", "evaluation"
]


@dataclass(frozen=True)
class Content:
    raw: bytes
    document: Model

    @cached_property
    def texts(self) -> list[Text]:
        return texts_of(self.document)


def _last_read(_: Workspace) -> dict[str, Content]:
    """A live preview reads every file at each keystroke, and parses only those whose bytes have changed."""
    return {}


@dataclass(frozen=True, eq=False)
class Source:
    kind: Kind
    location: str
    content: Content
    node: Node | None = None
    environment: Environment | None = None
    """With the id and the name that its path may supply."""

    name: str = ""
    """Of a test file, a monitor or an evaluation."""

    @property
    def texts(self) -> list[Text]:
        return self.content.texts

    @property
    def collection(self) -> Node | None:
        return self.node.lineage[0] if self.node else None

    @cached_property
    def title(self) -> str:
        if self.node:
            return self.node.title
        return self.environment.name if self.environment else self.name or "Workspace"

    @cached_property
    def ref(self) -> Ref:
        if self.kind in ("test", "monitor", "evaluation"):
            return Ref(kind=self.kind, path=self.location)
        if self.environment:
            return Ref(kind="environment", environment_id=self.environment.id)
        return self.node.ref if self.node else Ref(kind="workspace")

    def becoming(self, document: Model) -> Rewrite:
        return Rewrite(self.location, self.content.raw, document, self.content.document)


@dataclass
class Documents:
    sources: list[Source] = field(default_factory=list)
    """The workspace's own file, the environments, each collection in running order, tests and monitors."""

    problems: list[Problem] = field(default_factory=list)
    """Of the files that could not be read."""

    def of_kind(self, *kinds: Kind) -> Iterator[Source]:
        return (source for source in self.sources if source.kind in kinds)

    def inside(self, collection: Node) -> list[Source]:
        prefix = f"{collection.location}/"
        return [source for source in self.sources if source.location.startswith(prefix)]

    def refuse_if_incomplete(self) -> None:
        """An edit that passed over a broken file would be only partly made."""
        if self.problems:
            message = f"Nothing was changed, because a file cannot be read. {self.problems[0].message}"
            raise UsageError(self.problems[0].code, message, self.problems[0].hint)


def read_documents(workspace: Workspace, only: Node | None = None) -> Documents:
    """All of them, or `only` those of one collection or folder."""
    reader = _Reader(workspace)
    if only is None:
        reader.read_shared()
    for root in [only] if only else workspace.collections.outline():
        reader.read_items(root.with_descendants())
    if only is None:
        reader.read_tests()
        reader.read_monitors()
        reader.read_evaluations()
        reader.forget_the_rest()
    return reader.documents


class _Reader:
    def __init__(self, workspace: Workspace) -> None:
        self.documents = Documents()
        self._workspace = workspace
        self._known = workspace.kept(_last_read)

    def read_shared(self) -> None:
        self._workspace.manifest()  # which refuses a newer format
        self._add("workspace", MANIFEST, Manifest)
        for file in self._workspace.environments.files():
            if file.problem:
                self.documents.problems.append(file.problem)
            else:
                self._add("environment", file.location, Environment, environment=file.environment)

    def read_items(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if node.summary.problem:
                self.documents.problems.append(node.summary.problem)
                continue
            self._add(node.kind, node.file, node.model, node)
            if node.examples and not node.examples.problem:
                self._add("examples", node.examples_file, Examples, node)

    def read_tests(self) -> None:
        for file in self._workspace.tests.files():
            if file.document is None:
                self.documents.problems += filter(None, [file.problem])
                continue
            content = self._known.get(file.location)
            if content is None or content.raw != file.content:
                content = self._known[file.location] = Content(file.content, file.document)
            self.documents.sources.append(Source("test", file.location, content, name=file.name))

    def read_monitors(self) -> None:
        for file in self._workspace.monitors.files():
            self._add("monitor", file.location, Monitor, name=file.name)

    def read_evaluations(self) -> None:
        for file in self._workspace.evaluations.files():
            self._add("evaluation", file.location, Evaluation, name=file.name)

    def forget_the_rest(self) -> None:
        for location in self._known.keys() - {source.location for source in self.documents.sources}:
            del self._known[location]

    def _add(
        self,
        kind: Kind,
        location: str,
        model: type[Model],
        node: Node | None = None,
        environment: Environment | None = None,
        name: str = "",
    ) -> None:
        files = self._workspace.store.files
        try:
            raw = files.content_of(self._workspace.root / location)
            if raw is None:  # a folder needs no file
                return
            content = self._known.get(location)
            if content is None or content.raw != raw:
                content = self._known[location] = Content(raw, files.parse(raw, location, model))
        except SendoffError as error:
            self.documents.problems.append(error.problem)
        else:
            self.documents.sources.append(Source(kind, location, content, node, environment, name))
