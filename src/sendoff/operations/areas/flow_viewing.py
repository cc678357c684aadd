"""Reading a test file: as a graph, or as its text."""

from dataclasses import replace

from pydantic import Field

from sendoff.flows.linting import Finding, Linter
from sendoff.flows.picture import Edge, PicturedStep, as_dot, columns_of, edges_of, pictured_steps
from sendoff.flows.program import Program, Programs
from sendoff.insight.discretion import Masker
from sendoff.insight.flow_disclosure import disclose, disclosed_text
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.exact_json import Json
from sendoff.model.flows.files import Flow, Frame, Note
from sendoff.model.flows.graph import Graph
from sendoff.model.flows.passes import PassStatus
from sendoff.model.flows.steps import HttpStep
from sendoff.model.refs import Ref
from sendoff.model.runs import RequestResult
from sendoff.operations.arguments import AnyText, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_targets import NamesFile
from sendoff.operations.request_views import PlaceholderNote
from sendoff.workspace.flow_reading import FlowFile

_LONGEST_PIECE = 20_000


class FlowGraphArguments(Sized, NamesFile):
    pass


class InheritedAuth(Model):
    step: str
    auth: dict[str, Json]
    overridden: bool


class LatestRun(Model):
    run_id: str
    status: PassStatus
    started_at: str
    duration_ms: float


class FlowGraph(Model):
    file: str
    name: str
    steps: list[PicturedStep]
    edges: list[Edge]
    columns: list[list[str]]
    problems: list[Finding]
    notes: list[Note]
    frames: list[Frame]
    output: dict[str, Json]
    inherited_auth: list[InheritedAuth]
    latest_run: LatestRun | None
    dot: str
    ref: Ref

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FINDINGS if any(it.level == "error" for it in self.problems) else ExitCode.PASSED


@operation(
    Effect.READS,
    usage=Usage(
        title="Show a flow's graph",
        when="before you edit a flow, to learn its steps' ids and what waits for what.",
        when_not="for a step's headers, body or checks; use read_test_file.",
        keywords="diagram dependencies order steps edges dot graphviz visualise structure chain picture",
    ),
    example={"file": "order-round-trip.yaml"},
)
async def flow_graph(context: Context, arguments: FlowGraphArguments) -> FlowGraph:
    """Gives a test file's steps, edges and columns, its problems, notes and frames, the auth that steps
    inherit, each step's status in the latest run, and the diagram as Graphviz DOT.
    """
    file = arguments.find(context)
    masked = Masker(context.session.redactor, is_for_person=True).document(file.flow)
    assert isinstance(masked, Flow)
    program = Program(replace(file, document=masked), Programs(context.workspace))
    latest, results = _latest_pass(context, file)
    steps, edges = pictured_steps(program, results), edges_of(file.graph)
    return FlowGraph(
        file=file.location,
        name=file.name,
        steps=steps,
        edges=edges,
        columns=columns_of(file.graph),
        problems=Linter(context.session).findings(file),
        notes=list(masked.layout.notes),
        frames=list(masked.layout.frames),
        output=masked.output,
        inherited_auth=_inherited_auth(masked, program.graph),
        latest_run=latest,
        dot=as_dot(file.name, steps, edges),
        ref=Ref(kind="test", path=file.location),
    )


def _latest_pass(context: Context, file: FlowFile) -> tuple[LatestRun | None, list[RequestResult]]:
    runs = context.workspace.flow_runs
    run_id = runs.latest_run(file.location)
    found = runs.pass_of(run_id, file.location) if run_id else None
    if found is None:
        return None, []
    latest = LatestRun(**{name: getattr(found, name) for name in LatestRun.model_fields})
    return latest, runs.results(found.run_id, file.location, found.iteration)


def _inherited_auth(flow: Flow, graph: Graph) -> list[InheritedAuth]:
    auth = flow.defaults.auth
    return [
        InheritedAuth(
            step=key,
            auth=auth.as_written(),
            overridden=node.step.auth is not None and node.step.auth.type != "inherit",
        )
        for key, node in graph.nodes.items()
        if auth and isinstance(node.step, HttpStep)
    ]


class ReadTestFile(NamesFile):
    step: AnyText = Field(default="", description="Only this step, by its id or name.")
    offset: int = Field(default=0, ge=0, description="The nextOffset of the previous piece.")


class FileText(Model):
    file: str
    content: str
    next_offset: int | None
    placeholders: list[PlaceholderNote]
    """The variables that stand for credentials which are typed into the file."""

    ref: Ref


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a test file",
        when="before you change a step or write a file anew.",
        when_not="for only the order of its steps; use flow_graph.",
        keywords="show open view yaml source text contents flow suite step definition inspect",
    ),
    example={"file": "order-round-trip.yaml", "step": "create"},
)
async def read_test_file(context: Context, arguments: ReadTestFile) -> FileText:
    """Gives the text of a test file or a suite, comments included, or one whole step, but no credentials."""
    session, file = context.session, arguments.find(context)
    disclosed, ref = disclose(session, file), Ref(kind="test", path=file.location)
    if arguments.step:
        position = Graph(file.flow.tests).find(arguments.step).position
        assert isinstance(disclosed.document, Flow)
        text = context.workspace.store.files.render(disclosed.document.tests[position], "step.yaml").decode()
        ref = ref.replace(step=list(file.graph.nodes)[position])
    else:
        text = disclosed_text(session, file, disclosed)

    text = session.redactor.text(text)  # before it is cut, which could leave half a secret
    end = arguments.offset + _LONGEST_PIECE
    return FileText(
        file=file.location,
        content=text[arguments.offset : end],
        next_offset=end if end < len(text) else None,
        placeholders=PlaceholderNote.all_of([it for it in disclosed.placeholders if it.name in text]),
        ref=ref,
    )
