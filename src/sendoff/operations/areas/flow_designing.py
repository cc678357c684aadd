"""A test file as the designer works on it: whole, as typed, and with the runs that it has had."""

from contextlib import suppress

from sendoff.flows.adopting import names_taken_by, steps_with_extracts
from sendoff.flows.linting import Finding as Finding
from sendoff.flows.linting import Linter
from sendoff.flows.program import Program, Programs
from sendoff.model.base import Model
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.flows.designs import Design, combine_designs
from sendoff.model.flows.files import AnyStep, Flow
from sendoff.model.flows.passes import FlowPass
from sendoff.model.flows.requests import folder_of, outside_steps
from sendoff.model.flows.steps import HttpStep, SubflowStep
from sendoff.model.refs import Ref
from sendoff.model.runs import RequestResult, Run
from sendoff.model.templates import names_in
from sendoff.operations.areas.variables import InEnvironment, VariableInfo, variables_at
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.operations.inheritance import Inheritance, inheritance_from
from sendoff.safety import trust
from sendoff.workspace.flow_reading import FlowFile, read_flow_file
from sendoff.workspace.flow_requests import FlowRequests

_EXAMPLE_PATH = "tests/order-round-trip.yaml"
_EXAMPLE_DESIGN = {"text": "tests:\n  - url: '{{baseUrl}}/health'\n"}
_RUNS_OFFERED = 20


class NamesFile(Arguments):
    path: str


@operation(Effect.READS | PERSON_UNMASKED, example={"path": _EXAMPLE_PATH})
async def open_design(context: Context, arguments: NamesFile) -> Design:
    """Reads a test file exactly as it is, also one that is broken."""
    return _design_of(context.workspace.tests.find(arguments.path))


def _design_of(file: FlowFile) -> Design:
    with suppress(UnicodeDecodeError):
        if file.content or not file.unreadable:
            flow = file.document if isinstance(file.document, Flow) else None
            return Design(text=file.content.decode(), flow=flow)
    assert file.unreadable
    raise UsageError(file.unreadable.code, file.unreadable.message, file.unreadable.hint)


def _file_for(context: Context, location: str, design: Design) -> FlowFile:
    """What saving it would leave."""
    limits = context.session.limits
    file = read_flow_file(design.text.encode(errors="replace"), location, limits)
    if design.flow is None or file.document is None:
        return file
    edited = file.document.replace(**dict(design.flow))
    content = context.workspace.store.files.render(edited, location, file.content, file.document)
    return file if content == file.content else read_flow_file(content, location, limits)


class ReviewDesign(NamesFile):
    design: Design


class SavedRequest(Model):
    ref: Ref | None
    method: str
    url: str


class Review(Model):
    written: Design
    """Its text says what its flow does."""

    findings: list[Finding]
    saved: dict[str, SavedRequest]
    """By the name that a step has for it."""

    called: dict[str, str] = {}
    """The paths of its sub-flows, in the same way."""


@operation(Effect.READS | PERSON_UNMASKED, example={"path": _EXAMPLE_PATH, "design": _EXAMPLE_DESIGN})
async def review_design(context: Context, arguments: ReviewDesign) -> Review:
    """Lints a draft, gives its text and its flow, and looks up the saved requests that it names."""
    file = _file_for(context, arguments.path, arguments.design)
    requests, saved, called = FlowRequests(context.workspace.collections), {}, {}
    for step in (node.step for node in file.graph.nodes.values()):
        with suppress(SendoffError):  # which is among the findings
            if isinstance(step, SubflowStep):
                called[step.file] = context.workspace.tests.find(step.file, beside=file.location).location
            elif isinstance(step, HttpStep) and step.request:
                found = requests.saved(step.request)
                saved[step.request] = SavedRequest(
                    ref=found.ref, method=found.request.label, url=found.request.address
                )
    return Review(
        written=_design_of(file), findings=Linter(context.session).findings(file), saved=saved, called=called
    )


class SaveDesign(ReviewDesign):
    base: Design
    """The file as it was when the editing began."""

    found_scripts: list[str] = []
    """Those that the file has had since it was opened. One that an undo brings back was not typed."""


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    example={"path": "tests/health.yaml", "base": {"text": ""}, "design": _EXAMPLE_DESIGN},
)
async def save_design(context: Context, arguments: SaveDesign) -> Design:
    """Saves a draft, also where its file is gone. Others' changes are merged in, and a clash is refused."""
    tests, base, design = context.workspace.tests, arguments.base, arguments.design
    location = tests.location_for(arguments.path)
    with context.workspace.store.lock():
        stored = _design_of(tests.read(location)) if (tests.root / location).exists() else base
        combined, clashes = combine_designs(base, design, stored)
        if clashes:
            message = f"The file was changed elsewhere while you edited it: {', '.join(clashes)}."
            raise UsageError("edit_conflict", message, "Keep your version, or take the one on disk.")
        saved = tests.write(location, _file_for(context, location, combined).content)

    if base.flow:  # in a file that was broken, there is no telling which scripts were there before
        mine = design if design.flow else _design_of(_file_for(context, location, design))
        typed = mine.scripts - base.scripts
        trust.trust(context.session.grants, map(trust.fingerprint, typed - set(arguments.found_scripts)))
    stored = _design_of(saved)
    return stored.replace(flow=combined.flow or stored.flow)  # the editor need not compare what it knows


class DraftSteps(Arguments):
    flow: Flow
    refs: list[Ref]
    """Saved requests, folders and collections."""


class DraftedSteps(Model):
    steps: list[AnyStep]


@operation(
    Effect.READS | PERSON_UNMASKED,
    example={"flow": {}, "refs": [{"kind": "collection", "collectionId": "Shop"}]},
)
async def draft_steps(context: Context, arguments: DraftSteps) -> DraftedSteps:
    """Gives the steps that `flow_add_step` would add for these items."""
    items = map(context.workspace.collections.at, arguments.refs)
    requests = [node for item in items for node in item.with_descendants() if node.kind == "request"]
    if not requests:
        raise UsageError("empty_run", "There is no request in that.", "Save one there first.")
    return DraftedSteps(
        steps=list(steps_with_extracts(context.workspace, requests, names_taken_by(arguments.flow)))
    )


class DescribeStep(NamesFile, InEnvironment):
    flow: Flow
    step: str | None = None
    """Without one, it is about the file's own keys, such as its output."""


class StepSurroundings(Model):
    inherited: Inheritance
    variables: list[VariableInfo]


@operation(Effect.READS | Effect.PERSON_ONLY, example={"path": _EXAMPLE_PATH, "flow": {}})
async def describe_step(context: Context, arguments: DescribeStep) -> StepSurroundings:
    """Gives what a step of a draft inherits, and its variables: those in scope and those of a run."""
    flow, programs = arguments.flow, Programs(context.workspace)
    program = Program(FlowFile(arguments.path, document=flow), programs)
    node = program.graph.find(arguments.step) if arguments.step else None
    step = program.steps[node.key] if node else outside_steps(folder_of(flow, program.file.name))

    used = names_in((node.step if node else flow).model_dump_json())
    variables = {it.name: it for it in variables_at(context, step, arguments.environment, used)}
    unresolved = [name for name, it in variables.items() if not it.is_resolved]
    for name, (scope, source) in _brought_by_a_run(program, arguments.step, unresolved).items():
        variables[name] = VariableInfo(name=name, scope=scope, value=source, is_resolved=True)

    is_saved = node and isinstance(node.step, HttpStep) and node.step.request and not step.problem
    above = step.ancestors if node else ()
    if node and isinstance(node.step, HttpStep) and is_saved:
        saved = programs.requests.saved(node.step.request).request
        shared = {key: getattr(saved, key) for key in ("name", "headers", "auth", "settings")}
        above = (*above, above[-1].replace(**shared))
    return StepSurroundings(
        inherited=inheritance_from(context.session, above), variables=list(variables.values())
    )


def _brought_by_a_run(program: Program, key: str | None, unresolved: list[str]) -> dict[str, tuple[str, str]]:
    """By name, its scope and where its value will come from."""
    flow, graph = program.file.flow, program.graph
    node = graph.find(key) if key else None
    brought: dict[str, tuple[str, str]] = {}
    if flow.rows:
        columns = [name for name in unresolved if name not in program.producers]
        brought |= dict.fromkeys(("$index", "$row", *columns), ("data row", f"from {flow.rows.dataset}"))
    for given in flow.expose.inputs if flow.expose else ():
        brought[given.name] = ("input", given.default or "given when the flow is run")
    if node and (node.step.repeat > 1 or node.step.for_each is not None):
        brought["$index"] = ("loop", "the number of the turn, from 0")
    if node and node.step.for_each is not None:
        parts = [name for name in unresolved if name.startswith("$item.")]
        brought |= dict.fromkeys(("$item", *parts), ("loop", "from the item of the turn"))

    earlier = graph.before(node.key) | {node.key} if node else graph.nodes.keys()
    for name, producers in program.producers.items():
        if setters := [producer.name for producer in producers if producer.key in earlier]:
            brought[name] = ("step", f'set by "{setters[-1]}"')
    return brought


class RunsOfFile(Model):
    runs: list[Run]


@operation(Effect.READS | Effect.PERSON_ONLY, example={"path": _EXAMPLE_PATH})
async def list_runs_of_file(context: Context, arguments: NamesFile) -> RunsOfFile:
    """Gives the latest runs that a test file was part of, newest first."""
    workspace = context.workspace
    run_ids = workspace.flow_runs.runs_of(arguments.path, limit=_RUNS_OFFERED)
    return RunsOfFile(runs=[workspace.runs.get(run_id) for run_id in run_ids])


class OpenRunOfFile(NamesFile):
    run_id: str


class RunOfFile(Model):
    run: Run
    flow_pass: FlowPass | None
    results: list[RequestResult]


@operation(Effect.READS | Effect.PERSON_ONLY, example={"path": _EXAMPLE_PATH, "run_id": "last"})
async def open_run_of_file(context: Context, arguments: OpenRunOfFile) -> RunOfFile:
    """Gives a file's part in a run. Of several data rows, it is the first that failed, or else the first."""
    run, flow_runs = context.workspace.runs.get(arguments.run_id), context.workspace.flow_runs
    flow_pass = flow_runs.pass_of(run.run_id, arguments.path)
    results = flow_runs.results(run.run_id, arguments.path, flow_pass.iteration if flow_pass else 1)
    return RunOfFile(run=run, flow_pass=flow_pass, results=results)
