"""Changes to several steps at once, as a selection on the canvas calls for."""

from collections.abc import Collection
from itertools import count

from sendoff.model.errors import UsageError
from sendoff.model.flows.edits import F, add_steps, checked
from sendoff.model.flows.graph import Graph


def duplicate_steps(flow: F, keys: Collection[str]) -> F:
    """The copies are the last steps. They wait for each other, and for others, as the originals do."""
    originals = [node for node in Graph(flow.tests).nodes.values() if node.key in keys]
    blanks = [
        node.step.replace(id="", name=f"{node.name} copy", depends_on=(), when=None, parallel="")
        for node in originals
    ]
    grown = add_steps(flow, blanks)
    kept, copies = grown.tests[: len(flow.tests)], grown.tests[len(flow.tests) :]
    copy_of = {node.key: copy.id for node, copy in zip(originals, copies, strict=True)}
    linked = (
        copy.replace(depends_on=tuple(copy_of.get(key, key) for key in node.waits_for), when=node.step.when)
        for node, copy in zip(originals, copies, strict=True)
    )
    return checked(flow, grown.replace(tests=(*kept, *linked)))


def toggle_parallel(flow: F, keys: Collection[str]) -> F:
    """Make the steps one group that runs together, unless they are one already."""
    graph = Graph(flow.tests)
    groups = {graph.nodes[key].step.parallel for key in keys}
    if len(groups) == 1 and "" not in groups:
        return _with_changes(flow, {key: {"parallel": ""} for key in keys})
    if len(keys) < 2:
        raise UsageError("invalid_group", "A parallel group takes two steps or more.", "Select them all.")

    taken = {step.parallel for step in flow.tests}
    name = next(name for number in count(1) if (name := f"group-{number}") not in taken)
    changes: dict[str, dict[str, object]] = {key: {"parallel": name} for key in keys}
    for node in (graph.nodes[key] for key in keys):
        outside = tuple(key for key in node.requires if key not in keys)
        if outside != node.requires:
            changes[node.key]["depends_on"] = outside or None
    return _with_changes(flow, changes)


def toggle_finally(flow: F, keys: Collection[str]) -> F:
    """Make the steps run last, unless all of them do already."""
    graph = Graph(flow.tests)
    is_final = not all(graph.nodes[key].step.is_final for key in keys)
    return _with_changes(flow, {key: {"is_final": is_final} for key in keys})


def _with_changes(flow: F, changes: dict[str, dict[str, object]]) -> F:
    nodes = Graph(flow.tests).nodes.values()
    return checked(
        flow, flow.replace(tests=tuple(node.step.replace(**changes.get(node.key, {})) for node in nodes))
    )
