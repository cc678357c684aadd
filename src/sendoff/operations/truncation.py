"""Keep a tool's result small enough for a model to read, and say exactly what was left out."""

import json
from typing import NamedTuple

from sendoff.model.exact_json import Json
from sendoff.operations.arguments import Arguments, Sized

_MOST_REPORTED = 20
_SHORTEST_TEXT = 100
_FEWEST_KEYS = 30


class Budget(NamedTuple):
    characters: int
    items: int
    total_bytes: int


CONCISE = Budget(2_000, 50, 60_000)
DETAILED = Budget(20_000, 500, 400_000)
UNSIZED = Budget(20_000, 500, 60_000)
"""For a tool that has no `response_format` to ask for more with."""

PAGE = Budget(2_000, 50, 400_000)


def truncate(result: dict[str, Json], budget: Budget, advice: str) -> dict[str, Json]:
    """Cut long texts and lists, and cut them further until the whole fits. A page keeps all its items."""
    while True:
        cuts: list[dict[str, Json]] = []
        shortened = {key: _shorten(value, key, budget, cuts) for key, value in result.items()}
        if cuts:
            more = f" ({len(cuts)} cuts, the first are listed)" if len(cuts) > _MOST_REPORTED else ""
            note = f"Truncated — this result is not complete{more}. To see more or less: {advice}"
            shortened |= {"truncated": cuts[:_MOST_REPORTED], "note": note}

        is_smallest = budget.characters == _SHORTEST_TEXT and budget.items == 1
        if is_smallest or len(json.dumps(shortened)) <= budget.total_bytes:
            return shortened
        budget = Budget(
            max(budget.characters // 2, _SHORTEST_TEXT), max(budget.items // 2, 1), budget.total_bytes
        )


def _is_within(value: Json, budget: Budget) -> bool:
    """Nearly everything is, and this is much quicker than making a copy."""
    waiting = [value]
    for each in waiting:
        if isinstance(each, str):
            if len(each) > budget.characters:
                return False
        elif isinstance(each, dict):
            if len(each) > max(budget.items, _FEWEST_KEYS):
                return False
            waiting += each.values()
        elif isinstance(each, list):
            if len(each) > budget.items:
                return False
            waiting += each
    return True


def _shorten(value: Json, path: str, budget: Budget, cuts: list[dict[str, Json]]) -> Json:
    if _is_within(value, budget):
        return value
    if isinstance(value, dict):
        kept = list(value.items())[: max(budget.items, _FEWEST_KEYS)]
        if len(kept) < len(value):
            cuts.append({"path": path, "shown": len(kept), "total": len(value)})
        return {key: _shorten(item, f"{path}.{key}", budget, cuts) for key, item in kept}

    if isinstance(value, str | list) and path != "items":
        most = budget.characters if isinstance(value, str) else budget.items
        if len(value) > most:
            cuts.append({"path": path, "shown": most, "total": len(value)})
            value = value[:most]
    if isinstance(value, list):
        return [_shorten(item, f"{path}[{index}]", budget, cuts) for index, item in enumerate(value)]
    return value


def for_call(data: dict[str, Json], arguments: Arguments, *, is_page: bool) -> dict[str, Json]:
    return truncate(data, _budget(arguments, is_page), _advice(data, arguments))


def _budget(arguments: Arguments, is_page: bool) -> Budget:
    if isinstance(arguments, Sized):
        return DETAILED if arguments.is_detailed else CONCISE
    return PAGE if is_page else UNSIZED


def _advice(data: dict[str, Json], arguments: Arguments) -> str:
    ways = []
    if isinstance(arguments, Sized) and not arguments.is_detailed:
        ways.append('pass response_format: "detailed"')
    if "historyId" in data:
        ways.append(f'call read_response with history_id "{data["historyId"]}" and a path or an offset')
    if "runId" in data:
        ways.append(f'page through get_run with run_id "{data["runId"]}"')
    return (", or ".join(ways) or "ask for fewer items, or for one at a time") + "."
