"""What is wrong with a test file, as far as can be told without running it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.checks.examiner import verify_check
from sendoff.engine.extraction import validate_source
from sendoff.engine.session import Session
from sendoff.flows.data import Datasets
from sendoff.flows.lint_variables import VariableLint
from sendoff.flows.program import Program, Programs
from sendoff.model.base import Model
from sendoff.model.caller import NetworkPolicy
from sendoff.model.documents import Auth
from sendoff.model.errors import SendoffError, suggest
from sendoff.model.exact_json import Location
from sendoff.model.flows.exposures import flaws_of_exposure
from sendoff.model.flows.expressions import as_javascript
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.graph import Flaw, Node
from sendoff.model.flows.steps import HttpStep, ScriptStep, SubflowStep
from sendoff.model.flows.webhooks import flaws_of_webhook
from sendoff.model.mentions.scripts import syntax_error_in
from sendoff.model.refs import Ref
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.flow_marks import marked_files
from sendoff.workspace.flow_reading import FlowFile, exposures_in, is_suite, webhooks_in

_WARNINGS = ("undefined-variable", "never-runs", "stale-layout", "empty", "webhook-secret")
"""The rules that do not have to make a run fail."""


class Finding(Model):
    path: str
    line: int | None
    level: Literal["error", "warning"]
    rule: str
    message: str
    hint: str = ""
    step: str | None = None
    ref: Ref


class Linter:
    def __init__(self, session: Session, files: FlowFiles | None = None) -> None:
        self._session = session
        self._programs = Programs(session.workspace, files)
        self._datasets = Datasets(session, self._programs.files, NetworkPolicy())
        self._variables = VariableLint(session, self._programs, self._datasets)

    def findings(self, file: FlowFile) -> list[Finding]:
        """`file` need not be saved yet. In the order of their lines."""
        if file.unreadable:
            return [_unreadable(file)]
        flaws = [*file.flaws, *file.graph.flaws]
        if isinstance(file.document, Suite):
            flaws += self._of_suite(file.location, file.document)
        elif file.document:
            flaws += self._of_flow(Program(file, self._programs), file.document)
        flaws += self._of_deployment(file)
        return sorted((_finding(file, flaw) for flaw in flaws), key=lambda finding: finding.line or 0)

    def _of_deployment(self, file: FlowFile) -> Iterator[Flaw]:
        if file.document and file.document.expose:
            exposures = exposures_in(self._deployed)
            yield from flaws_of_exposure(file.document.expose, file.location, exposures)
        if isinstance(file.document, Flow) and file.document.webhook:
            yield from flaws_of_webhook(file.document.webhook, file.location, webhooks_in(self._deployed))

    @cached_property
    def _deployed(self) -> list[FlowFile]:
        workspace = self._session.workspace
        return marked_files(workspace, "expose", "webhook") if self._programs.files is workspace.tests else []

    def _of_suite(self, location: str, suite: Suite) -> Iterator[Flaw]:
        for key in ("setup", "tests", "teardown"):
            for index, name in enumerate(getattr(suite, key)):
                yield from self._of_entry(name, location, (key, index))
        if suite.environment:
            find = self._session.workspace.environment
            yield from _raised("missing-environment", ("environment",), find, suite.environment)

    def _of_entry(self, name: str, suite: str, place: Location) -> Iterator[Flaw]:
        try:
            members = self._programs.files.expand(name, beside=suite)
        except SendoffError as error:
            yield Flaw("missing-file", place, error.problem.message, error.problem.hint)
            return
        if not members:
            yield Flaw("empty", place, f'There is no test file in "{name}".')
        elif any(map(is_suite, members)):
            yield Flaw("invalid", place, "A suite cannot list another suite.", "List its files instead.")

    def _of_flow(self, program: Program, flow: Flow) -> Iterator[Flaw]:
        if not flow.tests:
            yield Flaw("empty", (), "It has no steps.", "Add one under tests.")
        yield from _of_auth(flow.defaults.auth, ("defaults", "auth"))
        if flow.rows:
            yield from _raised(
                "missing-file", ("data",), self._datasets.insist_on, flow.rows, program.file.location
            )
        for node in program.graph.nodes.values():
            yield from self._of_step(program, node)
        for key in flow.layout.positions.keys() - program.graph.nodes.keys():
            message = f'The layout has a place for "{key}", which is no step.'
            yield Flaw(
                "stale-layout", ("layout", "positions", key), message, suggest(key, program.graph.nodes)
            )
        if not program.graph.flaws:
            yield from _steps_that_never_run(program)
            yield from self._variables.flaws(program)

    def _of_step(self, program: Program, node: Node) -> Iterator[Flaw]:
        step, place = node.step, ("tests", node.position)
        for index, check in enumerate(step.assertions):
            yield from _raised("invalid-check", (*place, "assertions", index), verify_check, check)
        for name, source in step.extract.items():
            yield from _raised("invalid-extract", (*place, "extract", name), validate_source, source)
        yield from _of_scripts(node)

        if isinstance(step, HttpStep):
            yield from _of_auth(step.auth, (*place, "auth"))
        elif _has_nothing_to_check(node):
            hint = "Make it wait for a request, or check variables with subject: variables."
            yield Flaw("no-response", place, "It has checks or extracts, and no response to look at.", hint)
        if problem := program.steps[node.key].problem:
            yield Flaw("missing-request", (*place, "request"), problem.message, problem.hint)
        if isinstance(step, SubflowStep):
            yield from _raised("missing-file", (*place, "file"), self._programs.follow_calls, program, step)
        if dataset := step.dataset:
            yield from _raised(
                "missing-file", (*place, "forEach"), self._datasets.insist_on, dataset, program.file.location
            )


def _raised(
    rule: str, location: Location, examine: Callable[..., object], *arguments: object
) -> Iterator[Flaw]:
    try:
        examine(*arguments)
    except SendoffError as error:
        named = {"unknown_check_type": "unknown-check", "flow_cycle": "cycle"}.get(error.problem.code, rule)
        yield Flaw(named, location, error.problem.message, error.problem.hint)


def _of_auth(auth: Auth | None, location: Location) -> Iterator[Flaw]:
    if auth and auth.type not in ("none", "inherit"):
        yield from _raised("unknown-auth", location, AUTH_TYPES.load, auth.type)


def _of_scripts(node: Node) -> Iterator[Flaw]:
    step, place = node.step, ("tests", node.position)
    for keys, condition in step.conditions.items():
        if syntax_error_in(f"({as_javascript(condition)}\n)"):
            hint = "A condition is one expression, such as status == 200 && body.total > 0."
            yield Flaw("syntax", (*place, *keys), "This is not valid JavaScript.", hint)

    scripts = {
        "script": step.script if isinstance(step, ScriptStep) else "",
        "preRequestScript": step.pre_request_script,
        "testScript": step.test_script,
    }
    for key, source in scripts.items():
        if source and (line := syntax_error_in(source)):
            where = f", in its line {line}" if "\n" in source.strip() else ""
            yield Flaw("syntax", (*place, key), f"This is not valid JavaScript{where}.")


def _has_nothing_to_check(node: Node) -> bool:
    step = node.step
    return bool(step.assertions or step.extract) and not (
        step.has_own_subject or node.waits_for or step.is_final
    )


def _steps_that_never_run(program: Program) -> Iterator[Flaw]:
    """`needs` has the outcomes of conditions without which a step does not run, or None if it never does."""
    needs: dict[str, frozenset[tuple[str, bool]] | None] = {}
    for node in program.graph.in_order:
        possible = [found for key in node.requires if (found := needs[key]) is not None]
        own = frozenset.intersection(*possible) if possible else None if node.requires else frozenset()
        if node.branch_of and own is not None:
            decided = needs[node.branch_of]
            own = None if decided is None else own | decided | {(node.branch_of, bool(node.step.when))}

        place = ("tests", node.position)
        if own and (both := next((key for key, outcome in own if (key, not outcome) in own), None)):
            message = f'It can never run: it needs "{both}" to be both true and false.'
            yield Flaw("unreachable", place, message, "Change its when, or what it depends on.")
            own = None
        elif own is None and not node.step.skip:
            yield Flaw("never-runs", place, "It does not run, because nothing that it depends on does.")
        needs[node.key] = None if node.step.skip else own


def _finding(file: FlowFile, flaw: Flaw) -> Finding:
    in_step = len(flaw.location) > 1 and flaw.location[0] == "tests" and file.graph.nodes
    key = list(file.graph.nodes)[int(flaw.location[1])] if in_step else None
    return Finding(
        path=file.location,
        line=file.line_of(flaw.location),
        level="warning" if flaw.rule in _WARNINGS else "error",
        rule=flaw.rule,
        message=flaw.message,
        hint=flaw.hint,
        step=key,
        ref=Ref(kind="test", path=file.location, step=key),
    )


def _unreadable(file: FlowFile) -> Finding:
    assert file.unreadable
    place, _, cause = file.unreadable.message.removeprefix(file.location).partition(": ")
    is_placed = file.unreadable.code == "broken_file"
    return Finding(
        path=file.location,
        line=int(place[1:]) if is_placed and place else None,
        level="error",
        rule="syntax",
        message=cause if is_placed else file.unreadable.message,
        hint=file.unreadable.hint,
        ref=Ref(kind="test", path=file.location),
    )
