"""What the commands that show and change a test file read and print."""

from collections.abc import Mapping, Sequence
from typing import BinaryIO, NoReturn

import click

from sendoff.cli.display import Styled, say, show_table, write
from sendoff.cli.flow_paths import run_on_file
from sendoff.cli.terminal import finish
from sendoff.flows.linting import Finding
from sendoff.flows.picture import Edge, PicturedStep
from sendoff.model.base import as_data
from sendoff.model.exact_json import Json
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.settings import Limits
from sendoff.model.wording import duration_text
from sendoff.operations.areas.flow_annotating import flow_annotate
from sendoff.operations.areas.flow_viewing import FlowGraph
from sendoff.operations.flow_targets import FileWritten
from sendoff.workspace.yaml_reader import read_yaml


def keys_in(typed: str) -> dict[str, Json]:
    keys = as_data(read_yaml(typed, "The argument", Limits()))
    if not isinstance(keys, dict):
        raise click.UsageError(
            f"\"{typed}\" has no keys. Write YAML or JSON, such as '{{id: pause, ms: 500}}'."
        )
    return keys


def text_in(source: BinaryIO) -> str:
    try:
        return source.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise click.UsageError("The source is not UTF-8 text.") from None


def show_text(text: str) -> None:
    write(([line] for line in text.splitlines()), is_result=True)


def show_graph(graph: FlowGraph) -> None:
    say((graph.name, "bold"), (f"  {graph.file}", "dim"))
    stages = {key: str(number) for number, column in enumerate(graph.columns, start=1) for key in column}
    steps = sorted(graph.steps, key=lambda step: int(stages.get(step.id, 0)))
    rows = (
        (stages.get(step.id, ""), (step.id, "bold"), step.summary, _after(step, graph.edges), _status(step))
        for step in steps
    )
    show_table(("Stage", "Step", "Does", "After", "Latest run"), rows)
    for problem in graph.problems:
        say((f"{problem.level}: ", "red" if problem.level == "error" else "yellow"), _told(problem))


def finish_writing(written: FileWritten, summary: str, as_json: bool, notes: Sequence[str] = ()) -> NoReturn:
    secrets = (
        f"A credential in {it.found_in} became {{{{{it.name}}}}}. Save it: sendoff secret set {it.name}"
        for it in written.placeholders
    )
    warnings = [*notes, *secrets, *map(_told, written.problems)]
    finish(written, lambda _: show_text(summary), as_json=as_json, warnings=warnings)


def annotate(
    noun: str, name: str, is_removed: bool, keys: Mapping[str, Json], workspace: str | None, as_json: bool
) -> NoReturn:
    verb, done = ("remove", "Removed") if is_removed else ("update", "Changed") if name else ("add", "Added")
    edited = run_on_file(flow_annotate, workspace, {**keys, "action": f"{verb}_{noun}", "id": name})
    finish_writing(edited, f"{done} the {noun} {edited.id}.", as_json)


def _after(step: PicturedStep, edges: list[Edge]) -> str:
    sources = (
        edge.source if edge.when is None else f"{edge.source} is {str(edge.when).lower()}"
        for edge in edges
        if edge.target == step.id
    )
    return ", ".join([*(["all (finally)"] if step.is_final else []), *sources])


def _status(step: PicturedStep) -> Styled:
    if step.status is None:
        return ""
    colour = "red" if step.status in BAD_OUTCOMES else "green" if step.status is Outcome.PASSED else "dim"
    return f"{step.status}, {duration_text(step.duration_ms or 0)}", colour


def _told(problem: Finding) -> str:
    place = f"{problem.path}:{problem.line}" if problem.line else problem.path
    return f"{place}: {problem.message} {problem.hint}".rstrip()
