"""A test file made ready to run: its steps as requests, and the variables that each one uses and sets."""

from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import suppress
from functools import cached_property

from sendoff.model import exact_json
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.flows.expressions import bare_names_in
from sendoff.model.flows.graph import Node
from sendoff.model.flows.steps import AssertStep, ScriptStep, SetStep, SubflowStep
from sendoff.model.mentions.flows import mentions_in_condition, mentions_in_returned
from sendoff.model.mentions.mention import Mention
from sendoff.model.templates import names_in, with_nested
from sendoff.model.tree import Step
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.flow_requests import FlowRequests
from sendoff.workspace.workspace import Workspace

_NOT_TEMPLATES = {
    "id",
    "name",
    "description",
    "vars",
    "script",
    "pre_request_script",
    "test_script",
    "extract",
}


class Programs:
    """The files of one run. Each is read once, so an edit meanwhile changes nothing."""

    def __init__(self, workspace: Workspace, files: FlowFiles | None = None) -> None:
        self.files = files or workspace.tests
        self.requests = FlowRequests(workspace.collections)
        self._by_location: dict[str, Program] = {}
        self._by_name: dict[tuple[str, str], Program] = {}
        self._followed: set[Program] = set()

    def at(self, location: str) -> "Program":
        if location not in self._by_location:
            self._by_location[location] = Program(self.files.read(location), self)
        return self._by_location[location]

    def called_from(self, caller: "Program", step: SubflowStep) -> "Program":
        key = caller.file.location, step.file
        if key not in self._by_name:
            file = self.files.find(step.file, beside=caller.file.location)
            file.refuse_if_broken()
            if not file.flow.tests:
                raise UsageError("empty_run", f"{file.location} has no steps.", "Add one.")
            self._by_name[key] = self.at(file.location)
        return self._by_name[key]

    def follow_calls(self, caller: "Program", step: SubflowStep, above: tuple["Program", ...] = ()) -> None:
        """Raise if the flow that `step` runs, or one that that runs in turn, is missing or recurs."""
        called, above = self.called_from(caller, step), (*above, caller)
        chain = [program.file.location for program in (*above, called)]
        if chain[-1] in chain[:-1]:
            message = f"Flows run each other: {' → '.join(chain)}."
            raise UsageError("flow_cycle", message, "Use repeat or until to loop.")
        if called not in self._followed:
            for inner in called.file.flow.tests:
                if isinstance(inner, SubflowStep):
                    self.follow_calls(called, inner, above)
            self._followed.add(called)


class Program:
    def __init__(self, file: FlowFile, programs: Programs) -> None:
        self.file = file
        self.graph = file.graph
        self._programs = programs
        self._uses: dict[str, frozenset[str]] = {}

    @cached_property
    def steps(self) -> dict[str, Step]:
        return self._programs.requests.of(self.file) if self.file.document else {}

    def requests(self, keys: Set[str] | None = None) -> Iterator[Step]:
        """All that these steps, or all steps, could send, also through sub-flows."""
        for key, node in self.graph.nodes.items():
            if node.step.skip or (keys is not None and key not in keys):
                continue
            if node.step.sends:
                yield self.steps[key]
            elif isinstance(node.step, SubflowStep):
                with suppress(SendoffError):  # the step says so when its turn comes
                    self._programs.follow_calls(self, node.step)
                    yield from self._programs.called_from(self, node.step).requests()

    def uses(self, node: Node) -> frozenset[str]:
        """The variables in its templates, and in those that it inherits. A script's reads are not known."""
        if node.key not in self._uses:
            self._uses[node.key] = frozenset(self._through_own_variables(node, self._written_names(node)))
        return self._uses[node.key]

    def may_use(self, node: Node) -> frozenset[str]:
        """As `uses`, with every word of its conditions."""
        return self.uses(node).union(*map(bare_names_in, node.step.conditions.values()))

    def may_read(self, node: Node) -> set[str]:
        """Of the variables that steps set, all that could change how it ends, also by being absent."""
        if isinstance(node.step, AssertStep) and node.step.subject == "variables":
            return set(self.producers)
        mentions = [it for text in node.step.conditions.values() for it in mentions_in_condition(text)]
        mentions += (it for source in self._scripts_of(node) for it in _mentions_in(source))
        read = {name for it in mentions if it.is_read for name in self.producers if it.may_mean(name)}
        return read | (self.may_use(node) & self.producers.keys())

    @cached_property
    def assigns(self) -> dict[str, tuple[str, ...]]:
        """For each step, the variables that it sets, as far as reading it tells."""
        return {key: tuple(dict.fromkeys(self._assigned_by(node))) for key, node in self.graph.nodes.items()}

    @cached_property
    def producers(self) -> dict[str, list[Node]]:
        """For each variable, the steps that set it, in running order."""
        producers = defaultdict[str, list[Node]](list)
        for node in self.graph.in_order:
            for name in self.assigns[node.key]:
                producers[name].append(node)
        return dict(producers)

    def is_set_before(self, name: str, node: Node) -> bool:
        return self.graph.waits_for_any(node.key, {it.key for it in self.producers.get(name, ())})

    @cached_property
    def own_names(self) -> frozenset[str]:
        """What it extracts or sets for itself. No value of an earlier send may stand in for one."""
        names: set[str] = set()
        for key, node in self.graph.nodes.items():
            names.update(self.steps[key].request.extract)
            if isinstance(node.step, SetStep) and node.step.scope == "run":
                names.update(node.step.values)
        return frozenset(names)

    def own_variables(self, node: Node) -> dict[str, str]:
        """Its `vars`, and those that it inherits from the file or a collection."""
        step = self.steps[node.key]
        inherited = (entry for folder in step.ancestors for entry in folder.variables)
        return values_of((*inherited, *step.request.vars))

    def _written_names(self, node: Node) -> set[str]:
        step = self.steps[node.key]
        inherited = step.request.replace(auth=step.auth, headers=step.headers)
        written = [
            model.model_dump(exclude=_NOT_TEMPLATES, exclude_defaults=True)
            for model in (node.step, inherited)
        ]
        texts = exact_json.strings_in(_without_disabled(written), keys=True)
        return {name for text in texts for name in names_in(text)}

    def _through_own_variables(self, node: Node, names: set[str]) -> set[str]:
        return with_nested(names, self.own_variables(node).get)

    def _assigned_by(self, node: Node) -> Iterator[str]:
        yield from (*node.step.assigns, *self.steps[node.key].request.extract)
        if isinstance(node.step, ScriptStep):
            yield from (mention.name for mention in mentions_in_returned(node.step.script))
        if isinstance(node.step, SubflowStep):
            yield from self._output_of(node.step)
        for source in self._scripts_of(node):
            yield from (it.name for it in _mentions_in(source) if it.use == "sets" and not it.is_computed)

    def _scripts_of(self, node: Node) -> Iterator[str]:
        for item in self.steps[node.key].lineage:
            yield from filter(None, (item.pre_request_script, item.test_script))
        if isinstance(node.step, ScriptStep):
            yield node.step.script

    def _output_of(self, step: SubflowStep) -> list[str]:
        try:
            return list(self._programs.called_from(self, step).file.flow.output)
        except SendoffError:
            return []


def _mentions_in(source: str) -> tuple[Mention, ...]:
    from sendoff.model.mentions.scripts import mentions_in_script  # its parser is slow to load

    return mentions_in_script(source)


def _without_disabled(written: exact_json.Json) -> exact_json.Json:
    if isinstance(written, dict):
        return {key: _without_disabled(value) for key, value in written.items()}
    if isinstance(written, list | tuple):
        return [
            _without_disabled(it)
            for it in written
            if not (isinstance(it, dict) and it.get("enabled") is False)
        ]
    return written
