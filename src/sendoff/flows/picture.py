"""A flow as a graph to read: its steps, the links between them, and the same as Graphviz DOT."""

from collections.abc import Iterator
from graphlib import CycleError

from pydantic import Field

from sendoff.flows.program import Program
from sendoff.model.base import Model
from sendoff.model.flows.graph import Graph, Node
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult

_COLOURS = {Outcome.PASSED: "darkgreen", Outcome.FAILED: "red", Outcome.ERROR: "red", Outcome.SKIPPED: "gray"}
_LONGEST_LABEL = 60


class PicturedStep(Model):
    id: str
    name: str
    type: str
    summary: str
    method: str | None = None
    url: str | None = None
    request: str | None = None
    """The saved request that it names."""

    extracts: list[str]
    depends_on: list[str]
    """All that it waits for, also where that is only the step above it."""

    when: bool | None = None
    parallel: str | None = None
    is_final: bool | None = Field(default=None, alias="finally")
    line: int | None = None
    status: Outcome | None = None
    duration_ms: float | None = None


class Edge(Model):
    source: str = Field(alias="from")
    target: str = Field(alias="to")
    when: bool | None = None
    is_implied: bool = Field(alias="implied")
    """Whether it comes from the order of the file, and not from `dependsOn`."""


def pictured_steps(program: Program, results: list[RequestResult]) -> list[PicturedStep]:
    """`results` are those of one pass through the file."""
    by_step: dict[str, list[RequestResult]] = {}
    for result in results:
        if result.step and not result.step.within:
            by_step.setdefault(result.step.key, []).append(result)
    return [_pictured(program, node, by_step.get(key, [])) for key, node in program.graph.nodes.items()]


def edges_of(graph: Graph) -> list[Edge]:
    return [
        Edge(
            source=key,
            target=node.key,
            when=node.step.when if key == node.branch_of else None,
            is_implied=key not in node.requires,
        )
        for node in graph.nodes.values()
        for key in node.waits_for
    ]


def columns_of(graph: Graph) -> list[list[str]]:
    """The steps of one column can run together. Steps that wait for each other have no columns."""
    try:
        numbers = graph.columns
    except CycleError:
        return []
    columns: list[list[str]] = [[] for _ in range(max(numbers.values(), default=-1) + 1)]
    for key in graph.nodes:
        columns[numbers[key]].append(key)
    return columns


def as_dot(name: str, steps: list[PicturedStep], edges: list[Edge]) -> str:
    lines = ["rankdir=LR", "node [shape=box, style=rounded]", *_nodes(steps), *map(_link, edges)]
    return f"digraph {_quoted(name)} {{\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _pictured(program: Program, node: Node, results: list[RequestResult]) -> PicturedStep:
    step, request = node.step, program.steps[node.key].request
    outcomes = [result.outcome for result in results]  # one for each turn of a loop
    return PicturedStep(
        id=node.key,
        name=step.name or request.name or node.key,
        type=step.kind,
        summary=step.summary,
        method=request.label if request.address else None,
        url=request.address or None,
        request=getattr(step, "request", None) or None,
        extracts=list(program.assigns[node.key]),
        depends_on=list(node.waits_for),
        when=step.when,
        parallel=step.parallel or None,
        is_final=step.is_final or None,
        line=program.file.line_of(("tests", node.position)),
        status=next((it for it in outcomes if it in BAD_OUTCOMES), outcomes[-1] if outcomes else None),
        duration_ms=round(sum(it.step.elapsed_ms for it in results if it.step), 1) if results else None,
    )


def _nodes(steps: list[PicturedStep]) -> Iterator[str]:
    for step in steps:
        label = _quoted(f"{step.name}\n{' '.join(step.summary.split())[:_LONGEST_LABEL]}")
        looks = [f"label={label}"]
        looks += ["shape=diamond"] if step.type == "condition" else []
        looks += ['style="rounded,dashed"'] if step.is_final else []
        looks += [f"color={_COLOURS[step.status]}"] if step.status in _COLOURS else []
        yield f"{_quoted(step.id)} [{', '.join(looks)}]"


def _link(edge: Edge) -> str:
    looks = [] if edge.when is None else [f'label="{str(edge.when).lower()}"']
    looks += ["style=dashed"] if edge.is_implied else []
    return f"{_quoted(edge.source)} -> {_quoted(edge.target)}" + (f" [{', '.join(looks)}]" if looks else "")


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
