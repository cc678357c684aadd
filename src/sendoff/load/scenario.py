"""What one iteration sends. The calling process and each worker work it out alike from the setup."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sendoff.engine.checks.judges import needs_judge
from sendoff.engine.datasets import Dataset
from sendoff.engine.plan import Plan
from sendoff.engine.session import Session
from sendoff.flows.data import Datasets
from sendoff.flows.program import Program, Programs
from sendoff.model import exact_json
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.flows.steps import SubflowStep
from sendoff.model.load.setup import LoadSetup, PersonalChoices
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR, Step
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.flow_reading import is_suite
from sendoff.workspace.store import Store


@dataclass(frozen=True)
class Scenario:
    title: str
    subject: Ref | None
    steps: Sequence[Step]
    """All that it may send, in order."""

    programs: Programs
    program: Program | None = None
    """For a test file."""

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.title, self.steps)

    @cached_property
    def labels(self) -> dict[int, str]:
        """By the `id` of each step. Those of one name are numbered."""
        labels: dict[int, str] = {}
        seen = Counter[str]()
        for step in self.steps:
            if id(step) not in labels:
                seen[name := step.request.name or step.request.label] += 1
                labels[id(step)] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        return labels

    @cached_property
    def has_scripts(self) -> bool:
        items = (item for step in self.steps for item in step.lineage)
        return any(item.pre_request_script or item.test_script for item in items)

    @cached_property
    def extracted_names(self) -> frozenset[str]:
        return frozenset(name for step in self.steps for name in step.request.extract)

    async def rows(
        self, session: Session, setup: LoadSetup, choices: PersonalChoices, network: NetworkPolicy
    ) -> Dataset | None:
        datasets = Datasets(session, self.programs.files, network)
        if given := await datasets.for_the_run(setup.data, setup.query, choices.data_file):
            return given
        if self.program and (own := self.program.file.flow.rows):
            return await datasets.open(own, beside=self.program.file.location)
        return None


def subject_key(subject: Ref) -> str:
    """What history knows a target by."""
    return subject.request_id or subject.folder_id or subject.collection_id or subject.path or ""


def scenario_of(session: Session, setup: LoadSetup, choices: PersonalChoices) -> Scenario:
    """Raises if a part of it is broken, or must not be repeated."""
    limits, folder = session.limits, choices.loose_folder
    programs = Programs(session.workspace, FlowFiles(Store(folder, limits), limits, "") if folder else None)
    if setup.request:
        scenario = _of_request(session, setup, programs)
    elif setup.test_file:
        scenario = _of_test_file(setup.test_file, programs)
    else:
        scenario = _of_collection(session, setup, programs)

    if not scenario.steps:
        raise UsageError("empty_run", f'"{scenario.title}" sends no request.', "Choose something that does.")
    for step in scenario.steps:
        if step.problem:
            raise UsageError.of(step.problem)
        _refuse_models(step)
    return scenario


def templates_in(step: Step) -> Iterator[str]:
    """Every text of it that variables may be filled into, with what it inherits."""
    request = step.request.replace(auth=step.auth, headers=step.headers)
    unsent = {"id", "name", "description", "vars", "extract", "pre_request_script", "test_script"}
    written = [request.model_dump(exclude=unsent), *(item.settings.proxy for item in step.ancestors)]
    return (text for text in exact_json.strings_in(written, keys=True) if "{{" in text)


def _of_request(session: Session, setup: LoadSetup, programs: Programs) -> Scenario:
    assert setup.request
    collections, request = session.workspace.collections, setup.request
    folders = collections.folders_around(collections.find(setup.collection)) if setup.collection else ()
    title = session.redactor.text(f"{request.label} {request.address}")
    return Scenario(title, None, [Step(request.replace(name=title), folders)], programs)


def _of_test_file(name: str, programs: Programs) -> Scenario:
    file = programs.files.find(name)
    if is_suite(file.location):
        raise UsageError("wrong_kind", f"{file.location} is a suite.", "Name one of its files.")
    file.refuse_if_broken()
    program = programs.at(file.location)
    _check_steps(program, programs)
    return Scenario(file.name, Ref(kind="test", path=file.location), [*program.requests()], programs, program)


def _check_steps(program: Program, programs: Programs) -> None:
    """Also those that send nothing themselves, and those of the files that it runs."""
    for key, node in program.graph.nodes.items():
        if not node.step.skip:
            _refuse_models(program.steps[key])
            if isinstance(node.step, SubflowStep):
                programs.follow_calls(program, node.step)
                _check_steps(programs.called_from(program, node.step), programs)


def _of_collection(session: Session, setup: LoadSetup, programs: Programs) -> Scenario:
    collections = session.workspace.collections
    if setup.collection:
        collection = collections.find(setup.collection)
        place = collection.find(setup.folder, "folder") if setup.folder else collection
        nodes = [place.find(name, "request") for name in setup.requests]
    else:
        nodes = [collections.find_request("", name) for name in setup.requests]
        place = nodes[0].lineage[0]

    subject = nodes[0] if len(nodes) == 1 else place
    title = PATH_SEPARATOR.join(node.name for node in subject.lineage)
    if nodes:
        steps = list(map(collections.step, nodes))
    else:
        steps = collections.branch(place.lineage[0]).select((place.id,) if setup.folder else ())
    chosen = f" ({len(nodes)} of its requests)" if len(nodes) > 1 else ""
    return Scenario(title + chosen, subject.ref, steps, programs)


def _refuse_models(step: Step) -> None:
    if step.request.protocol == "llm" or any(map(needs_judge, step.request.assertions)):
        raise RefusedError(
            "model_refused",
            f'"{step.request.name}" calls a model, which costs money each time, so it is not load-tested.',
            "Choose a folder, requests or a test file without it.",
        )
