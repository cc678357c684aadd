"""Which of a file's steps a run takes: those that were asked for, and what they cannot do without."""

from collections.abc import Iterable, Iterator, Set

from sendoff.flows.program import Program
from sendoff.model.flows.graph import Node
from sendoff.model.flows.steps import ScriptStep


def matching(program: Program, tag_lists: Iterable[Iterable[str]], name: str) -> set[str] | None:
    """The steps with a tag from each list, and `name` in their own or their file's. None stands for all."""
    wanted = [{tag.casefold() for tag in tags} for tags in tag_lists if tags]
    name = "" if name.casefold() in program.file.name.casefold() else name.casefold()
    if not wanted and not name:
        return None

    def matches(node: Node) -> bool:
        own = {tag.casefold() for tag in node.step.tags}
        labels = (node.key, program.steps[node.key].request.name)
        return all(tags & own for tags in wanted) and any(name in label.casefold() for label in labels)

    return {key for key, node in program.graph.nodes.items() if matches(node)}


def finals_of(program: Program) -> set[str]:
    return {key for key, node in program.graph.nodes.items() if node.step.is_final}


def with_needs(program: Program, wanted: Iterable[str], seeded: Set[str] = frozenset()) -> set[str]:
    """`wanted`, and every step that those need and that is not `seeded`."""
    chosen = set(wanted)
    pending = list(chosen)
    while pending:
        needed = set(_needs_of(program, program.graph.nodes[pending.pop()])) - chosen - seeded
        chosen |= needed
        pending += needed
    return chosen


def _needs_of(program: Program, node: Node) -> Iterator[str]:
    yield from node.waits_for if _looks_at_response(node) else node.requires
    if node.branch_of:
        yield node.branch_of

    columns = program.graph.columns
    for name in program.may_read(node):
        for producer in reversed(program.producers[name]):
            if columns[producer.key] < columns[node.key]:
                yield producer.key
                if not producer.step.condition and producer.step.when is None:
                    break  # it always runs, so those before it do not matter


def _looks_at_response(node: Node) -> bool:
    """At that of the step that it waits for."""
    step = node.step
    if step.condition or isinstance(step, ScriptStep):
        return True
    return not step.has_own_subject and bool(step.assertions or step.extract or step.test_script)
