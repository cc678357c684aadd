"""A three-way merge of documents, field by field. Headers, checks and the like go by their names."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Generic, NamedTuple

from sendoff.model.exact_json import Json, identical
from sendoff.model.keyed import D, Variant, document_from, keyed


class Absent(Enum):
    ABSENT = "absent"


ABSENT = Absent.ABSENT
"""The value of a key that one version does not have."""


class Clash(NamedTuple):
    """A field that the two sides changed in different ways. Its values are keyed data, or `ABSENT`."""

    path: tuple[str, ...]
    base: Json
    mine: Json
    theirs: Json


Settle = Callable[[Clash], Json]
"""Gives the value that a clashing field is to have."""


class Merged(NamedTuple, Generic[D]):
    document: D
    clashes: list[Clash]


def merge(base: D | None, mine: D, theirs: D, settle: Settle = lambda clash: clash.mine) -> Merged[D]:
    """`base` is None when the two have no common version."""
    merger = _Merger(settle)
    if type(mine) is not type(theirs):  # a request has changed its protocol, and a blend would be neither
        whole = merger.value(("type",), *([keyed(it) if it else None] for it in (base, mine, theirs)))
        return Merged(mine if is_same(whole, [keyed(mine)]) else theirs, merger.clashes)
    fields = merger.value((), keyed(base) if base else defaults_of(mine), keyed(mine), keyed(theirs))
    return Merged(document_from(type(mine), fields), merger.clashes)


def defaults_of(document: D) -> Json:
    """The keyed data of an empty document of its kind."""
    fields = type(document).model_fields
    required: dict[str, Json] = {name: "" for name in fields if fields[name].is_required()}
    return keyed(type(document).model_construct(**required))


@dataclass
class _Merger:
    settle: Settle
    clashes: list[Clash] = field(default_factory=list)

    def value(self, path: tuple[str, ...], base: Json, mine: Json, theirs: Json) -> Json:
        if is_same(mine, base):
            return theirs
        if is_same(theirs, base) or is_same(theirs, mine):
            return mine
        if not are_alike(mine, theirs):
            self.clashes.append(Clash(path, base, mine, theirs))
            return self.settle(self.clashes[-1])

        sides = (base if are_alike(base, mine) else {}), mine, theirs
        values = {
            key: self.value((*path, key), *(side.get(key, ABSENT) for side in sides))
            for key in _in_order(*sides)
        }
        return type(mine)({key: value for key, value in values.items() if value is not ABSENT})


def is_same(left: Json, right: Json) -> bool:
    return left is right or (left is not ABSENT and right is not ABSENT and identical(left, right))


def are_alike(left: Json, right: Json) -> bool:
    """Two kinds of auth or body have different keys, and a blend of them would be neither."""
    if not isinstance(left, dict) or type(left) is not type(right):
        return False
    return not isinstance(left, Variant) or left["type"] == right["type"]


def _in_order(base: dict[str, Json], mine: dict[str, Json], theirs: dict[str, Json]) -> list[str]:
    """The order of the side that changed it. What only the other has goes after what it follows there."""
    kept_order = [key for key in mine if key in base] == [key for key in base if key in mine]
    changed_order = [key for key in theirs if key in base] != [key for key in base if key in theirs]
    leading, other = (theirs, mine) if kept_order and changed_order else (mine, theirs)

    keys, position = list(leading), 0
    for key in other:
        if key in leading:
            position = keys.index(key) + 1
        else:
            while position < len(keys) and keys[position] not in other and keys[position] not in base:
                position += 1  # past what the leading side added at the same place
            keys.insert(position, key)
            position += 1
    return keys
