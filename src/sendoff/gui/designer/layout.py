"""Where the steps go that the file has no place for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from graphlib import CycleError
from math import ceil, sqrt
from statistics import fmean

from sendoff.model.flows.graph import Graph, Node

Position = tuple[int, int]

CARD_WIDTH, CARD_HEIGHT = 208, 64
ACROSS, DOWN = 280, 104
"""From one card to the next."""

_BETWEEN_BANDS = 48
_FEWEST_IN_A_BAND = 4


def positions_of(graph: Graph, placed: Mapping[str, Position]) -> dict[str, Position]:
    """Steps that have a place keep it. The others go beside what they wait for."""
    positions = {key: place for key, place in placed.items() if key in graph.nodes}
    if not positions:
        return _arranged(graph)

    for node in graph.in_order:
        if node.key not in positions:
            earlier = [positions[key] for key in node.waits_for if key in positions]
            x, y = max(earlier or positions.values())
            positions[node.key] = free_place((x + ACROSS, y), positions.values())
    return positions


def free_place(wanted: Position, taken: Iterable[Position]) -> Position:
    """The first at or below `wanted` where a card covers no other."""
    x, y = wanted
    for top in sorted(top for left, top in taken if abs(left - x) < CARD_WIDTH):
        if abs(top - y) < DOWN:
            y = top + DOWN
    return x, y


def _arranged(graph: Graph) -> dict[str, Position]:
    """Columns from left to right. A long flow goes on in a further band below, as the lines of a text do."""
    columns = _columns_of(graph)
    rows: dict[str, float] = {}
    for nodes in columns:
        rows |= _rows_in_column(nodes, rows)

    bands = ceil(len(columns) / max(_FEWEST_IN_A_BAND, ceil(sqrt(len(columns)))))
    per_band = ceil(len(columns) / bands) if bands else 1
    positions: dict[str, Position] = {}
    top = 0
    for start in range(0, len(columns), per_band):
        band = columns[start : start + per_band]
        first = min(rows[node.key] for nodes in band for node in nodes)
        placed = {
            node.key: (number * ACROSS, top + round((rows[node.key] - first) * DOWN))
            for number, nodes in enumerate(band)
            for node in nodes
        }
        positions |= placed
        top = max(y for _, y in placed.values()) + DOWN + _BETWEEN_BANDS
    return positions


def _columns_of(graph: Graph) -> list[list[Node]]:
    try:
        numbers = graph.columns
    except CycleError:
        numbers = {key: node.position for key, node in graph.nodes.items()}
    columns = defaultdict[int, list[Node]](list)
    for key, node in graph.nodes.items():
        columns[numbers[key]].append(node)
    return [columns[number] for number in sorted(columns)]


def _rows_in_column(nodes: list[Node], rows: Mapping[str, float]) -> dict[str, float]:
    """Each wants to be level with the middle of what it waits for, which keeps links from crossing."""
    wanted = {node.key: fmean([rows[key] for key in node.waits_for if key in rows] or [0]) for node in nodes}
    placed: dict[str, float] = {}
    lowest = float("-inf")
    for node in sorted(nodes, key=lambda node: (wanted[node.key], node.step.when is False)):
        placed[node.key] = lowest = max(wanted[node.key], lowest + 1)

    pushed_down = fmean(row - wanted[key] for key, row in placed.items())
    return {key: row - pushed_down for key, row in placed.items()}
