"""The order of a flow's steps: which waits for which, and what stands in the way of a run."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from sendoff.model.errors import NotFoundError, UsageError, suggest
from sendoff.model.exact_json import Location
from sendoff.model.flows.steps import ConditionStep, FlowStep


class Flaw(NamedTuple):
    rule: str
    location: Location
    """The keys that lead to it in the file."""

    message: str
    hint: str = ""


@dataclass(frozen=True)
class Node:
    key: str
    """Its `id`, or else its name, or else its number. No other step of the file has the same."""

    position: int
    step: FlowStep
    waits_for: tuple[str, ...]
    requires: tuple[str, ...]
    """Those of `waits_for` that it names. Their failure keeps it from running; the others only go first."""

    branch_of: str | None
    """The condition that its `when` refers to."""

    @property
    def name(self) -> str:
        return self.step.name or self.key


def placing_of(step: FlowStep) -> tuple[object, ...]:
    """All that a graph's shape takes from a step."""
    is_condition = isinstance(step, ConditionStep)
    return step.id, step.name, step.depends_on, step.when, step.parallel, step.is_final, is_condition


class Graph:
    def __init__(self, steps: Sequence[FlowStep]) -> None:
        self.flaws: list[Flaw] = []
        """Any one of them keeps the file from running."""

        self.nodes: dict[str, Node] = {}
        self._steps = dict(zip(self._keys_for(steps), steps, strict=True))
        self._by_name = defaultdict[str, list[str]](list)
        for key, step in self._steps.items():
            self._by_name[step.name or key].append(key)

        above = {is_final: _Above() for is_final in (False, True)}
        condition: str | None = None
        for position, (key, step) in enumerate(self._steps.items()):
            implied = above[step.is_final].add(key, step)
            self.nodes[key] = self._node(key, position, implied, condition)
            condition = key if isinstance(step, ConditionStep) else condition
        self._look_for_cycle()

    def find(self, name: str) -> Node:
        """The step with this id or name."""
        keys = self.keys_called(name)
        if len(keys) > 1:
            hint = f"Use one of: {', '.join(keys)}."
            raise UsageError("ambiguous_name", f'More than one step is called "{name}".', hint)
        if not keys:
            raise NotFoundError("step", name, self.nodes)
        return self.nodes[keys[0]]

    def keys_called(self, name: str) -> list[str]:
        return [name] if name in self._steps else self._by_name.get(name, [])

    @cached_property
    def followers(self) -> dict[str, list[str]]:
        """For each step, those that wait for it."""
        followers: dict[str, list[str]] = {key: [] for key in self.nodes}
        for node in self.nodes.values():
            for key in node.waits_for:
                followers[key].append(node.key)
        return followers

    @cached_property
    def in_order(self) -> list[Node]:
        """Each after those that it waits for, and `finally` last. With a cycle, as they are in the file."""
        try:
            return sorted(self.nodes.values(), key=lambda node: self.columns[node.key])
        except CycleError:
            return list(self.nodes.values())

    @cached_property
    def columns(self) -> dict[str, int]:
        """For each step, the length of the longest chain that leads to it. Raises if there is a cycle."""
        columns: dict[str, int] = {}
        ordered = [self.nodes[key] for key in self._sorter().static_order()]
        for is_final in (False, True):
            first = max(columns.values(), default=-1) + 1
            for node in (node for node in ordered if node.step.is_final is is_final):
                columns[node.key] = max([first, *(columns.get(key, -1) + 1 for key in node.waits_for)])
        return columns

    def before(self, key: str) -> set[str]:
        """Every step that is over when this one starts."""
        found = _reached([key], {node.key: node.waits_for for node in self.nodes.values()})
        if self.nodes[key].step.is_final:
            found |= {node.key for node in self.nodes.values() if not node.step.is_final}
        return found

    def waits_for_any(self, key: str, others: Set[str]) -> bool:
        """As `before`, without going further back than it must."""
        if self.nodes[key].step.is_final and any(not self.nodes[other].step.is_final for other in others):
            return True
        seen, pending = set[str](), deque([key])
        while pending:
            earlier = set(self.nodes[pending.popleft()].waits_for) - seen
            if not earlier.isdisjoint(others):
                return True
            seen |= earlier
            pending += earlier
        return False

    def after(self, key: str) -> set[str]:
        """Every step that waits for this one, however indirectly."""
        return _reached([key], dict(self.followers))

    def _keys_for(self, steps: Sequence[FlowStep]) -> Iterator[str]:
        ids, given, repeats = {step.id for step in steps}, set[str](), Counter[str]()
        for position, step in enumerate(steps):
            key = wanted = step.id or step.name or f"step-{position + 1}"
            if step.id in given:
                self._note("duplicate-id", position, "id", f'Another step has the id "{wanted}" too.')
            while key in given or (key in ids and key != step.id):
                repeats[wanted] += 1
                key = f"{wanted} ({repeats[wanted] + 1})"
            given.add(key)
            yield key

    def _node(self, key: str, position: int, implied: tuple[str, ...], condition: str | None) -> Node:
        step = self._steps[key]
        requires = tuple(dict.fromkeys(self._named_by(step, position)))
        waits_for = implied if step.depends_on is None else requires
        if step.when is None:
            return Node(key, position, step, waits_for, requires, None)

        named = [other for other in requires if isinstance(self._steps[other], ConditionStep)]
        branch_of = named[-1] if named else condition
        if branch_of is None:
            hint = "Put a step of the type condition above it, or name one in dependsOn."
            self._note("no-condition", position, "when", "There is no condition for this when.", hint)
        elif branch_of not in waits_for:
            waits_for = (branch_of, *waits_for)
        return Node(key, position, step, waits_for, requires, branch_of)

    def _named_by(self, step: FlowStep, position: int) -> Iterator[str]:
        for name in step.depends_on or ():
            keys = self.keys_called(name)
            if not keys:
                message = f'It depends on "{name}", and no step has that id or name.'
                self._note("missing-dependency", position, "dependsOn", message, suggest(name, self._steps))
            elif len(keys) > 1:
                message = f'More than one step is called "{name}".'
                self._note("ambiguous-dependency", position, "dependsOn", message, "Give the one an id.")
            else:
                if self._steps[keys[0]].is_final and not step.is_final:
                    message = f'It can never run, because "{name}" is a finally step and runs last.'
                    self._note("unreachable", position, "dependsOn", message, "Make this one finally too.")
                yield keys[0]

    def _sorter(self) -> "TopologicalSorter[str]":
        return TopologicalSorter({key: node.waits_for for key, node in self.nodes.items()})

    def _look_for_cycle(self) -> None:
        if not any(node.requires for node in self.nodes.values()):
            return  # all other waiting is for a step further up
        try:
            self._sorter().prepare()
        except CycleError as error:
            cycle: list[str] = error.args[1]
            position = min(self.nodes[key].position for key in cycle if self.nodes[key].requires)
            message = f"These steps wait for each other: {' → '.join(cycle)}."
            hint = "A step without dependsOn waits for the one above it. Move a step, or change a dependsOn."
            self._note("cycle", position, "dependsOn", message, hint)

    def _note(self, rule: str, position: int, key: str, message: str, hint: str = "") -> None:
        self.flaws.append(Flaw(rule, ("tests", position, key), message, hint))


class _Above:
    """Follows the steps down a file, and knows what the next one waits for unless it says otherwise."""

    def __init__(self) -> None:
        self._nearest: Sequence[str] = ()
        self._members = defaultdict[str, list[str]](list)
        self._before_group: dict[str, tuple[str, ...]] = {}

    def add(self, key: str, step: FlowStep) -> tuple[str, ...]:
        if not step.parallel:
            implied, self._nearest = tuple(self._nearest), (key,)
            return implied
        if step.parallel not in self._before_group:
            self._before_group[step.parallel] = tuple(self._nearest)
        self._nearest = members = self._members[step.parallel]
        members.append(key)
        return self._before_group[step.parallel]


def _reached(start: list[str], links: dict[str, Iterable[str]]) -> set[str]:
    found: set[str] = set()
    while start:
        new = set(links[start.pop()]) - found
        found |= new
        start += new
    return found
