"""Changes to a flow. The canvas and the tools both make these, so both leave the same file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import TypeVar

from sendoff.model.errors import UsageError, suggest
from sendoff.model.exact_json import Json
from sendoff.model.flows.files import Flow
from sendoff.model.flows.graph import Graph, Node, placing_of
from sendoff.model.flows.step_types import STEP_TYPES, kind_of
from sendoff.model.flows.steps import ConditionStep, FlowStep
from sendoff.model.validation import refusing_invalid

F = TypeVar("F", bound=Flow)

_LONGEST_ID = 32
_ALTERNATIVES = {"body": "json", "json": "body", "repeat": "forEach", "forEach": "repeat"}
"""Setting one of these keys removes the other."""


def read_step(written: Json) -> FlowStep:
    """A step from the keys that a file would have for it."""
    kind = kind_of(written)
    if kind not in STEP_TYPES:
        raise UsageError("invalid_step", f'There is no step type "{kind}".', suggest(kind, STEP_TYPES))
    with refusing_invalid(STEP_TYPES[kind], code="invalid_step", whole="The step"):
        return STEP_TYPES[kind].model_validate(written, by_name=False)


def add_steps(flow: F, steps: Sequence[FlowStep], after: str | None = None, *, chain: bool = True) -> F:
    """They go at the end of the file, where they change what no other step waits for.

    The first waits for `after`. Each further one waits for the one before it, or without `chain` for `after`.
    """
    before, graph = flow, Graph(flow.tests)
    flow, previous = with_handle(flow, graph.find(after).position) if after else (flow, None)
    graph = Graph(flow.tests)
    if clash := next((step.id for step in steps if step.id in graph.nodes), None):
        message = f'Nothing was changed. There is a step "{clash}" already.'
        raise UsageError("duplicate_id", message, "Give the new one another id, or none.")

    taken = {*graph.nodes, *(step.id for step in steps), *(step.name for step in flow.tests)}
    added: list[FlowStep] = []
    for step in steps:
        new = step if step.id else step.replace(id=_free_id(step, taken))
        taken.add(new.id)
        # Its group, its branch or `finally` orders a step, and also the one that follows it.
        is_ordered = any(it.parallel or it.is_final or it.when is not None for it in (new, *added[-1:]))
        is_linked = previous and new.depends_on is None and not (chain and added and is_ordered)
        added.append(new.replace(depends_on=(previous,)) if is_linked else new)
        previous = new.id if chain else previous
    grown = flow.replace(tests=(*flow.tests, *added))
    return checked(before, _following(grown, graph, {key: key for key in graph.nodes}))


def connect(flow: F, source: str, target: str, when: bool | None = None) -> F:
    """Make `target` wait for `source`. It goes on waiting for the step above it, if it did."""
    graph = Graph(flow.tests)
    origin, node = graph.find(source), graph.find(target)
    if when is not None and not isinstance(origin.step, ConditionStep):
        message = f'"{origin.name}" is no condition, so it has no true and false branch.'
        raise UsageError("invalid_link", message, "Leave when out.")

    # A step that was only further down the file than its new dependency has nothing else to keep.
    is_only_below = node.step.depends_on is None and all(
        key != node.branch_of and (key == origin.key or key in graph.before(origin.key))
        for key in node.waits_for
    )
    keys = [*(() if is_only_below else node.waits_for), origin.key]
    branch_of = node.branch_of if when is None else origin.key
    if len({key for key in keys if isinstance(graph.nodes[key].step, ConditionStep)}) > 1:
        keys.sort(key=lambda key: key == branch_of)  # `when` refers to the last condition
    linked = _waiting_for(flow, node.position, [graph.nodes[key].position for key in keys])
    if when is not None:
        linked = _with_step(linked, node.position, linked.tests[node.position].replace(when=when))
    return checked(flow, _without_implied_cycle(linked, node, graph))


def disconnect(flow: F, source: str, target: str) -> F:
    graph = Graph(flow.tests)
    origin, node = graph.find(source), graph.find(target)
    if origin.key not in node.waits_for:
        hint = f"It waits for: {', '.join(node.waits_for) or 'nothing'}."
        raise UsageError("invalid_link", f'"{node.name}" does not wait for "{origin.name}".', hint)

    flow = _waiting_for(
        flow, node.position, [graph.nodes[key].position for key in node.waits_for if key != origin.key]
    )
    if node.branch_of == origin.key:
        flow = _with_step(flow, node.position, flow.tests[node.position].replace(when=None))
    return flow


def update_step(flow: F, name: str, changes: Mapping[str, Json]) -> F:
    """Set keys, by their names in the file. None removes one."""
    graph = Graph(flow.tests)
    node = graph.find(name)
    displaced = {other: None for key, other in _ALTERNATIVES.items() if changes.get(key) is not None}
    written = node.step.as_written() | displaced | dict(changes)
    step = read_step({key: it for key, it in written.items() if it is not None})
    return _replaced(flow, graph, node, step)


def replace_step(flow: F, name: str, step: FlowStep) -> F:
    """What referred to the step by its former id or name follows it."""
    graph = Graph(flow.tests)
    return _replaced(flow, graph, graph.find(name), step)


def _replaced(flow: F, graph: Graph, node: Node, step: FlowStep) -> F:
    changed = _with_step(flow, node.position, step)
    if placing_of(step) == placing_of(node.step):
        return changed
    keys = dict(zip(graph.nodes, Graph(changed.tests).nodes, strict=True))
    return checked(flow, _following(changed, graph, keys))


def remove_steps(flow: F, names: Iterable[str]) -> F:
    """A step that named only removed ones is left waiting for nothing. One below them moves up."""
    graph = Graph(flow.tests)
    gone = {graph.find(name).key for name in names}
    kept = [node for node in graph.nodes.values() if node.key not in gone]
    steps = tuple(node.step.replace(when=None) if node.branch_of in gone else node.step for node in kept)
    keys = dict(zip((node.key for node in kept), Graph(steps).nodes, strict=True))
    return _following(flow.replace(tests=steps), graph, keys)


def with_handle(flow: F, position: int) -> tuple[F, str]:
    """What `dependsOn` can call a step by. One with only a number, which moves, is given an id."""
    graph = Graph(flow.tests)
    node = list(graph.nodes.values())[position]
    if node.key in (node.step.id, node.step.name):
        return flow, node.key
    taken = {*graph.nodes, *(step.name for step in flow.tests)}
    step = node.step.replace(id=_free_id(node.step, taken))
    return replace_step(flow, node.key, step), step.id


def _following(flow: F, former: Graph, keys: Mapping[str, str]) -> F:
    """`keys` has the present key of each step that remains, by its former one."""
    now = Graph(flow.tests)

    def followed(names: Iterable[str]) -> tuple[str, ...]:
        present = []
        for name in names:
            was = former.keys_called(name)
            if len(was) != 1 or now.keys_called(name) == [keys.get(was[0])]:
                present.append(name)
            elif was[0] in keys:
                present.append(keys[was[0]])
        return tuple(present)

    frames = (frame.replace(steps=followed(frame.steps)) for frame in flow.layout.frames)
    layout = flow.layout.replace(
        positions={keys[key]: place for key, place in flow.layout.positions.items() if key in keys},
        frames=tuple(
            now for now, was in zip(frames, flow.layout.frames, strict=True) if now.steps or not was.steps
        ),
    )
    steps = (
        step.replace(depends_on=followed(step.depends_on)) if step.depends_on else step for step in flow.tests
    )
    return flow.replace(tests=tuple(steps), layout=layout)


def _waiting_for(flow: F, position: int, others: Iterable[int]) -> F:
    """Steps go by their positions, since a key may change here. Names that it has stay as they are spelt."""
    graph = Graph(flow.tests)
    spelt = {
        graph.nodes[key].position: name
        for name in flow.tests[position].depends_on or ()
        for key in graph.keys_called(name)
    }
    names = []
    for other in dict.fromkeys(others):
        flow, handle = (flow, spelt[other]) if other in spelt else with_handle(flow, other)
        names.append(handle)
    return _with_step(flow, position, flow.tests[position].replace(depends_on=tuple(names)))


def _without_implied_cycle(flow: F, moved: Node, former: Graph) -> F:
    """A step that was only below `moved`, and is now to run before it, takes its place in the order."""
    graph = Graph(flow.tests)
    target = list(graph.nodes)[moved.position]
    earlier = graph.before(target)
    inherited = [former.nodes[key].position for key in moved.waits_for]
    for node in (graph.nodes[key] for key in graph.followers[target]):
        if node.key in earlier and node.step.depends_on is None and node.branch_of != target:
            others = [graph.nodes[key].position for key in node.waits_for if key != target]
            flow = _waiting_for(flow, node.position, [*inherited, *others])
    return flow


def _free_id(step: FlowStep, taken: set[str]) -> str:
    words = re.findall(r"[^\W_]+", step.name.casefold())
    stem = "-".join(words)[:_LONGEST_ID].rstrip("-") or step.kind
    numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(candidate for candidate in numbered if candidate not in taken)


def _with_step(flow: F, position: int, step: FlowStep) -> F:
    return flow.replace(tests=(*flow.tests[:position], step, *flow.tests[position + 1 :]))


def checked(before: Flow, after: F) -> F:
    """An edit may not keep the flow from running, unless it was kept from that in the same way already."""
    known = {(flaw.rule, flaw.location) for flaw in Graph(before.tests).flaws}
    for flaw in Graph(after.tests).flaws:
        if (flaw.rule, flaw.location) not in known:
            raise UsageError(flaw.rule.replace("-", "_"), f"Nothing was changed. {flaw.message}", flaw.hint)
    return after
