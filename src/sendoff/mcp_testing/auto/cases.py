"""The calls that one tool is tested with."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Literal

from sendoff.mcp_testing.auto.variations import (
    LEFT_OUT,
    UNKNOWN_KEY,
    Place,
    Rule,
    Variation,
    at_their_mildest,
    variations_of,
)
from sendoff.mcp_testing.schemas import Schema, place_of
from sendoff.mcp_testing.values import Arguments, Values
from sendoff.model.exact_json import Json, Location, equal
from sendoff.openapi.loose import mapping, sequence

Family = Literal["valid", "permutation", "boundary", "invalid"]

_DEEPEST, _DEEPEST_UNION = 4, 2
_FAMILIES: dict[Rule, Family] = {
    "choice": "permutation",
    "optional": "permutation",
    "other": "permutation",
    "limit": "boundary",
    "odd": "boundary",
    "large": "boundary",
}


@dataclass(frozen=True)
class Case:
    family: Family
    description: str
    arguments: Arguments
    rule: Rule | None = None
    location: Location = ()
    """Where it differs from the valid call that it was made from."""

    is_vouched_for: bool = False
    """Whether all its values are the dictionary's, so that the server has no reason to refuse it."""

    def differs_only_in_its_place_from(self, other: Arguments) -> bool:
        theirs = value_at(other, self.location)
        if theirs is LEFT_OUT and len(self.location) > 1:
            return False
        return equal(with_value(self.arguments, self.location, theirs), other)


def valid_cases(values: Values) -> Iterator[Case]:
    for arguments, is_all_given in values.from_dictionary():
        yield Case("valid", "the dictionary's values", arguments, is_vouched_for=is_all_given)
    for description, made in (
        ("only required arguments", values.least()),
        ("all arguments", values.fullest()),
    ):
        if made is not None:
            yield Case("valid", description, made)


def random_cases(values: Values, count: int) -> Iterator[Case]:
    return (Case("valid", "random values", it) for it in values.at_random(count))


def varied_cases(schema: Schema, values: Values, base: Arguments) -> Iterator[Case]:
    """Each differs in one place from `base`, or from `base` with one more argument.

    The places take turns, so that a tool with too many cases loses some of each.
    """
    fullest = values.fullest() or {}
    unknown = Variation("unknown", "given a key that it does not list", base | {UNKNOWN_KEY: "x"})
    groups = [list(_fitting(schema, base, (), [unknown]))]
    for name, part in schema.properties.items():
        control = base | {name: fullest[name] if name in fullest else values.plain(part, name)}
        control = base if name in base and not isinstance(base[name], dict | list) else control
        if schema.fits(control):
            groups.append([Case("permutation", f"{name} is given", control, "other", (name,))])
            groups += _of_places(schema, values, control, (name,), part, name in schema.required)
    return (case for turn in zip_longest(*groups) for case in turn if case)


def _of_places(
    schema: Schema,
    values: Values,
    control: Arguments,
    location: Location,
    part: Json,
    required: bool | None,
    deepest: int = _DEEPEST,
) -> Iterator[list[Case]]:
    """The cases of this place, and of each one inside it, in each of its shapes."""
    name = next(key for key in reversed(location) if isinstance(key, str))
    value, shapes = value_at(control, location), schema.shapes(part)
    present = schema.shape_of(part, value)
    own = Place(name, schema.flat(present), value, required)
    others = [
        Place(name, schema.flat(it), values.plain(it, name), required) for it in shapes if it != present
    ]

    proposals = [Variation("other", "in another of its shapes", it.value) for it in others]
    for place in (own, *others):
        proposals += variations_of(place, partial(values.plain, name=name))
    yield list(_fitting(schema, control, location, at_their_mildest(proposals)))

    if len(location) < deepest:
        yield from _of_inner_places(schema, values, control, location, own, deepest)
    # Only one level into the others, since a union that holds itself would have cases without number.
    for place in others if len(location) <= _DEEPEST_UNION and deepest == _DEEPEST else ():
        if schema.fits(shaped := with_value(control, location, place.value)):
            yield from _of_inner_places(schema, values, shaped, location, place, len(location) + 1)


def _of_inner_places(
    schema: Schema, values: Values, control: Arguments, location: Location, place: Place, deepest: int
) -> Iterator[list[Case]]:
    flat, value = place.schema, place.value
    if isinstance(value, dict):
        for key, inner in mapping(flat.get("properties")).items():
            if key in value:
                is_required = key in sequence(flat.get("required"))
                yield from _of_places(schema, values, control, (*location, key), inner, is_required, deepest)
    elif isinstance(value, list) and value and mapping(flat.get("items")):
        yield from _of_places(schema, values, control, (*location, 0), flat["items"], None, deepest)


def _fitting(
    schema: Schema, control: Arguments, location: Location, proposals: list[Variation]
) -> Iterator[Case]:
    """Those that are as valid or as invalid as they were meant to be."""
    for rule, description, value in proposals:
        arguments, family = with_value(control, location, value), _FAMILIES.get(rule, "invalid")
        if schema.fits(arguments) == (family != "invalid"):
            if family == "invalid" and schema.fits_but_for_formats(arguments):
                rule = "format"
            subject = place_of(location) or "the call"
            yield Case(family, f"{subject} is {description}", arguments, rule, location)


def value_at(whole: Json, location: Location) -> Json:
    """`LEFT_OUT` if there is none."""
    for key in location:
        members: Json = dict(enumerate(whole)) if isinstance(whole, list) else mapping(whole)
        whole = members.get(key, LEFT_OUT)
    return whole


def with_value(whole: Json, location: Location, value: Json) -> Json:
    """A copy. `LEFT_OUT` takes the place away."""
    if not location:
        return value
    copy, key = whole.copy(), location[0]
    inner = with_value(value_at(whole, (key,)), location[1:], value)
    if inner is not LEFT_OUT:
        copy[key] = inner
    elif value_at(whole, (key,)) is not LEFT_OUT:
        del copy[key]
    return copy
