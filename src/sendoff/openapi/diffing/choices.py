"""Which choice of a `oneOf` or `anyOf` in one document is which in the other."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sendoff.openapi.diffing.keywords import type_text
from sendoff.openapi.diffing.shapes import Shape

Traits = Callable[[Shape], frozenset[object]]


class Pairing(NamedTuple):
    pairs: list[tuple[Shape, Shape]]
    removed: list[Shape]
    added: list[Shape]


def paired(old: Sequence[Shape], new: Sequence[Shape], old_traits: Traits, new_traits: Traits) -> Pairing:
    """By name, and then the most alike first. Order means nothing."""
    traits = {it: old_traits(it) for it in old} | {it: new_traits(it) for it in new}
    found = Pairing([], list(old), list(new))

    def take(before: Shape, after: Shape) -> None:
        if before in found.removed and after in found.added:
            found.pairs.append((before, after))
            found.removed.remove(before)
            found.added.remove(after)

    def likeness(pair: tuple[Shape, Shape]) -> float:
        first, second = traits[pair[0]], traits[pair[1]]
        return len(first & second) / len(first | second)

    names = [it.name for it in new]
    for before in old:
        if before.name and names.count(before.name) == 1:
            take(before, new[names.index(before.name)])

    candidates = [
        (before, after) for before in found.removed for after in found.added if overlap(before, after)
    ]
    for before, after in sorted(candidates, key=likeness, reverse=True):
        if not (before.name and after.name) or before.name == after.name or likeness((before, after)) > 1 / 2:
            take(before, after)
    return found


def overlap(first: Shape, second: Shape) -> bool:
    return first.types is None or second.types is None or bool(first.types & second.types)


def label_of(choice: Shape) -> str:
    """One without a name goes by what it holds, and not by its position, which may change."""
    members = sorted(choice.required or choice.properties)[:3]
    return choice.name or (f"{{{', '.join(members)}}}" if members else type_text(choice))
