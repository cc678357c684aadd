"""Keeping test files, monitors and evaluations true when something that they name is renamed or moved."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from sendoff.model.documents import Environment
from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.steps import DataSource, FlowStep, HttpStep, SubflowStep
from sendoff.model.monitors import Monitor
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.workspace.evaluation_files import readable_evaluations
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.flow_places import FOLDER
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.outline import Node
from sendoff.workspace.transaction import Transaction
from sendoff.workspace.workspace import Workspace

Respell = Callable[[str], str]


def name_for_request(request: Node, lookup: Lookup, former: str | None = None) -> str:
    """What a step can call it by. With `former`, that itself, or else the most like it."""
    is_bare = former is not None and PATH_SEPARATOR not in former
    names = [*filter(None, [former]), *([request.name] if is_bare else []), request.title, request.id]
    return next(
        (name for name in names if _location_meant(name, lookup) == request.location), request.location
    )


def repoint_steps(
    workspace: Workspace, change: Transaction, before: Lookup, after: Lookup, moved: Mapping[str, str]
) -> None:
    """`moved` has the new location of each request that has one."""

    def repointed(step: FlowStep) -> FlowStep:
        if isinstance(step, HttpStep) and step.request and (was := _location_meant(step.request, before)):
            request = after.by_location[moved.get(was, was)]
            return step.replace(request=name_for_request(request, after, step.request))
        return step

    for file in workspace.tests.files():
        if isinstance(flow := file.document, Flow):
            steps = tuple(map(repointed, flow.tests))
            if steps != flow.tests:
                change.write(workspace.store.path(file.location), flow.replace(tests=steps))
    for saved, evaluation in readable_evaluations(workspace):
        if evaluation.request and (was := _location_meant(evaluation.request, before)):
            name = name_for_request(after.by_location[moved.get(was, was)], after, evaluation.request)
            if name != evaluation.request:
                change.write(workspace.store.path(saved.location), evaluation.replace(request=name))


def requests_of_steps(workspace: Workspace, lookup: Lookup) -> Iterator[tuple[str, str]]:
    """The name of each file with a step that sends a saved request, and that request's location."""
    for file in workspace.tests.files():
        for step in file.document.tests if isinstance(file.document, Flow) else ():
            if (
                isinstance(step, HttpStep)
                and step.request
                and (meant := _location_meant(step.request, lookup))
            ):
                yield file.name, meant


def requests_of_evaluations(workspace: Workspace, lookup: Lookup) -> Iterator[tuple[str, str]]:
    """As `requests_of_steps`."""
    for file, evaluation in readable_evaluations(workspace):
        if evaluation.request and (meant := _location_meant(evaluation.request, lookup)):
            yield file.name, meant


def repoint_suites(workspace: Workspace, before: Environment, after: Environment) -> None:
    """After an environment has been renamed."""
    for file in workspace.tests.files():
        suite = file.document
        if isinstance(suite, Suite) and (suite.environment or "").casefold() == before.name.casefold():
            workspace.store.write(file.location, suite.replace(environment=after.name))
    for saved, evaluation in readable_evaluations(workspace):
        if (evaluation.environment or "").casefold() == before.name.casefold():
            workspace.store.write(saved.location, evaluation.replace(environment=after.name))


def _location_meant(name: str, lookup: Lookup) -> str | None:
    with suppress(SendoffError):
        return lookup.find("", name, "request").location
    return None


class FileMentions:
    """What each name of a test file, a folder or a dataset meant before files were moved or copied."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tests: FlowFiles = workspace.tests
        self._documents = {file.location: file.document for file in self._tests.files() if file.document}
        self._monitors = {
            file.location: file.content.test_file
            for file in workspace.monitors.files()
            if isinstance(file.content, Monitor) and file.content.test_file
        }
        self._files: dict[tuple[str, str], str | None] = {}
        self._datasets: dict[tuple[str, str], str | None] = {}
        for holder, document in self._documents.items():
            self._note(holder, document)
        for name in self._monitors.values():
            self._files["", name] = self._tests.meant_by(name)

    def repoint(self, change: Transaction, source: str, target: str) -> None:
        """After the file or folder at `source` has gone to `target`."""
        for holder in self._documents:
            self._repoint(change, holder, source, target)
        for location, former in self._monitors.items():
            change.amend(location, Monitor, test_file=self._file_name(former, "", source, target))

    def repoint_copies(self, change: Transaction, source: str, target: str) -> None:
        """A copy names the copies of what was copied with it. It is no second tool or webhook."""
        for holder in self._documents:
            if relocated(holder, source, target) != holder:
                self._repoint(change, holder, source, target, is_copy=True)

    def _note(self, holder: str, document: Flow | Suite) -> None:
        def note_file(name: str) -> str:
            self._files[holder, name] = self._tests.meant_by(name, holder)
            return name

        def note_dataset(name: str) -> str:
            self._datasets[holder, name] = self._dataset_beside(name, holder)
            return name

        _with_names(document, note_file, note_dataset)

    def _repoint(
        self, change: Transaction, holder: str, source: str, target: str, *, is_copy: bool = False
    ) -> None:
        now = relocated(holder, source, target)

        def dataset_name(name: str) -> str:
            was = self._datasets[holder, name]
            meant = was and relocated(was, source, target)
            return meant if meant and self._dataset_beside(name, now) != meant else name

        document = self._tests.read(now).document or self._documents[holder]  # it may have a new name
        changed = _with_names(
            document, lambda name: self._file_name(name, holder, source, target), dataset_name
        )
        if is_copy:
            changed = changed.replace(**dict.fromkeys(vars(changed).keys() & {"expose", "webhook"}))
        if changed != document:
            change.write(self._workspace.store.path(now), changed)

    def _file_name(self, name: str, holder: str, source: str, target: str) -> str:
        was = self._files[holder, name]
        if was is None:
            return name
        meant, beside = relocated(was, source, target), relocated(holder, source, target)
        return next(
            (it for it in _spellings(meant, name, beside) if self._tests.meant_by(it, beside) == meant), meant
        )

    def _dataset_beside(self, name: str, holder: str) -> str | None:
        """The file under `tests/` that it names, from the workspace or from the file's own folder."""
        places = (
            posixpath.normpath(posixpath.join(start, name)) for start in ("", posixpath.dirname(holder))
        )
        return next((it for it in places if it.startswith(f"{FOLDER}/") and self._tests.exists(it)), None)


def relocated(location: str, source: str, target: str) -> str:
    is_carried = location == source or location.startswith(f"{source}/")
    return target + location.removeprefix(source) if is_carried else location


def _spellings(meant: str, former: str, beside: str) -> Iterator[str]:
    yield former
    if not former.startswith(f"{FOLDER}/"):
        yield meant.removeprefix(f"{posixpath.dirname(beside)}/").removeprefix(f"{FOLDER}/")


def _with_names(document: Flow | Suite, file: Respell, dataset: Respell) -> Flow | Suite:
    """With each name of a test file and of a dataset as these give it back."""
    if isinstance(document, Suite):
        keys = ("setup", "tests", "teardown")
        return document.replace(**{key: tuple(map(file, getattr(document, key))) for key in keys})

    def rows(written: object) -> object:
        if isinstance(written, DataSource):
            return written.replace(dataset=dataset(written.dataset))
        return dataset(written) if isinstance(written, str) else written

    def respelt(step: FlowStep) -> FlowStep:
        step = step.replace(for_each=rows(step.for_each)) if step.dataset else step
        return step.replace(file=file(step.file)) if isinstance(step, SubflowStep) else step

    return document.replace(data=rows(document.data), tests=tuple(map(respelt, document.tests)))
