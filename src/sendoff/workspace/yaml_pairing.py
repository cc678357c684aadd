"""Tell which item of a list became which, so that each keeps its own text and comments."""

from collections import defaultdict, deque
from collections.abc import Callable

from sendoff.model.exact_json import Json, dumps

_MOST_COMPARISONS = 10_000


def sources_of(old: list[Json], new: list[Json]) -> dict[int, int]:
    """For the index of each new item that has one, the index of the old item that it was."""
    before, after = ([dumps(item) for item in side] for side in (old, new))
    sources = {index: index for index, item in enumerate(after[: len(before)]) if before[index] == item}
    for mark in (dumps, _value_of("id"), _value_of("name")):
        _pair_by(mark, old, new, sources)
    _pair_the_most_alike(old, new, sources)

    left, unpaired = _remaining(old, new, sources)
    return sources | dict(zip(unpaired, left, strict=False))


def _value_of(key: str) -> Callable[[Json], str | None]:
    return lambda item: dumps(item[key]) if isinstance(item, dict) and key in item else None


def _pair_by(
    mark: Callable[[Json], str | None], old: list[Json], new: list[Json], sources: dict[int, int]
) -> None:
    left, unpaired = _remaining(old, new, sources)
    marked = defaultdict[str | None, deque[int]](deque)
    for index in left:
        marked[mark(old[index])].append(index)
    for index in unpaired:
        if (own := mark(new[index])) is not None and marked[own]:
            sources[index] = marked[own].popleft()


def _pair_the_most_alike(old: list[Json], new: list[Json], sources: dict[int, int]) -> None:
    left, unpaired = _remaining(old, new, sources)
    if len(left) * len(unpaired) > _MOST_COMPARISONS:
        return
    before, after = {it: _members(old[it]) for it in left}, {it: _members(new[it]) for it in unpaired}
    pairs = sorted((-len(before[was] & after[now]), now, was) for was in left for now in unpaired)
    for shared, now, was in pairs:
        if shared and now not in sources and was in before:
            sources[now] = was
            del before[was]


def _members(item: Json) -> set[tuple[str, str]]:
    return {(key, dumps(value)) for key, value in item.items()} if isinstance(item, dict) else set()


def _remaining(old: list[Json], new: list[Json], sources: dict[int, int]) -> tuple[list[int], list[int]]:
    taken = set(sources.values())
    left = [index for index in range(len(old)) if index not in taken]
    return left, [index for index in range(len(new)) if index not in sources]
