"""The other values that one place in a call could have: allowed ones, those at its limits, and wrong ones.

They are only proposals. The validator decides which of them are valid.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from math import ceil, floor
from typing import Literal, NamedTuple

from sendoff.mcp_testing.values import is_about_time
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import sequence
from sendoff.openapi.samples import bound_of, count_of, decimal_of
from sendoff.openapi.schemas import type_of

Rule = Literal[
    "choice", "limit", "optional", "other", "odd", "large",
    "required", "type", "enum", "range", "pattern", "unknown", "coercion", "format",
]  # fmt: skip
"""What a value tries. Those of the first line are allowed, and the rest are not."""

LEFT_OUT = object()
UNKNOWN_KEY = "notAnArgument"

_MOST_CHOICES, _MOST_ITEMS, _LONGEST_TEXT = 30, 200, 100_000
_LARGE_NUMBER, _LONG_TEXT = 2**31, 2000
_END_OF_A_TYPE = 2**31 - 1
"""A limit from here on is that of a type of integer, which a library wrote in. It promises nothing."""

_TIME_FORMATS = ("date", "date-time", "time", "duration")
_AS_SECONDS = (("a number", 7), ("a boolean", True))
"""Pydantic reads these as a time."""

_ODD_TEXTS = {
    "empty": "",
    "only a space": " ",
    "text beyond ASCII": "Zoë 東京 🙂",
    "text with quotes, braces and a line break": "a\"b'c\\d {{e}} %s\nf",
}
_WRONG_TYPES: dict[str, tuple[tuple[str, Json], ...]] = {
    "string": (("a number", 7), ("a boolean", True), ("an object", {"a": 1})),
    "integer": (("a word", "many"), ("a fraction", exact_json.Number("1.5")), ("an object", {"a": 1})),
    "number": (("a word", "many"), ("an object", {"a": 1})),
    "boolean": (("a word", "perhaps"), ("an object", {"a": 1})),
    "array": (("an object", {"a": 1}), ("a number", 7)),
    "object": (("a word", "several"), ("a list", [1, 2])),
}
_CONVERTIBLE: dict[str, tuple[tuple[str, Json], ...]] = {
    "integer": (("a boolean", True),),
    "number": (("a boolean", True),),
    "boolean": (("a number", 1), ('the text "true"', "true")),
}
"""Libraries such as pydantic convert these on purpose."""


class Variation(NamedTuple):
    rule: Rule
    description: str
    """It follows "is", as in "limit is above its maximum"."""

    value: Json


class Place(NamedTuple):
    name: str
    schema: dict[str, Json]
    """Flattened."""

    value: Json
    is_required: bool | None
    """None for an item of a list."""


def variations_of(place: Place, plain: Callable[[Json], Json]) -> Iterator[Variation]:
    """`plain` gives a value that fits a schema."""
    kind = type_of(place.schema)
    if place.is_required is not None:
        yield Variation("required" if place.is_required else "optional", "left out", LEFT_OUT)
    yield Variation("other", "null", None)
    yield Variation("coercion" if place.is_required is False else "type", "null", None)

    if "enum" in place.schema or "const" in place.schema:
        yield from _of_choices(place)
    elif kind in ("integer", "number"):
        yield from _of_number(place)
    elif kind == "string":
        yield from _of_text(place)
    elif kind == "array":
        yield from _of_list(place, plain)
    elif kind == "boolean":
        yield from (Variation("other", exact_json.dumps(it), it) for it in (True, False))
    elif isinstance(place.value, dict):
        yield Variation("odd", "empty", {})
        yield Variation("unknown", "given a key that it does not list", place.value | {UNKNOWN_KEY: "x"})

    yield from (Variation("type", *it) for it in _WRONG_TYPES.get(kind, ()))
    yield from (Variation("coercion", *it) for it in _CONVERTIBLE.get(kind, ()))


def at_their_mildest(proposals: list[Variation]) -> list[Variation]:
    """A wrong type is only a loose value if the place also has a shape that it converts to."""
    loose = [it.value for it in proposals if it.rule == "coercion"]
    return [
        it._replace(rule="coercion")
        if it.rule == "type" and any(exact_json.equal(it.value, value) for value in loose)
        else it
        for it in proposals
    ]


def _of_choices(place: Place) -> Iterator[Variation]:
    choices = sequence(place.schema.get("enum")) or [place.schema.get("const")]
    yield from (Variation("choice", exact_json.dumps(it), it) for it in choices[:_MOST_CHOICES])
    numbers = [it for it in choices if decimal_of(it) is not None]
    yield Variation("enum", "none of its choices", int(max(numbers)) + 1 if numbers else "not-a-choice")


def _of_number(place: Place) -> Iterator[Variation]:
    schema, is_whole = place.schema, type_of(place.schema) == "integer"
    step = abs(decimal_of(schema.get("multipleOf")) or Decimal(1 if is_whole else "0.01"))
    for keyword, outwards, nearest_inside in (("minimum", -1, ceil), ("maximum", 1, floor)):
        bound, is_excluded = bound_of(schema, keyword)
        if bound is None:
            continue
        last = nearest_inside(bound / step) * step if is_whole or "multipleOf" in schema else bound
        last -= outwards * step if is_excluded and last == bound else 0
        if keyword == "minimum" or not is_about_time(place.name):
            rule: Rule = "limit" if abs(last) < _END_OF_A_TYPE else "large"
            yield Variation(rule, f"at its {keyword}", _number(last))
        side = "above" if outwards > 0 else "below"
        yield Variation("range", f"{side} its {keyword}", _number(last + outwards * step))

    if (present := decimal_of(place.value)) is not None:
        yield Variation("coercion", "a number in quotes", exact_json.dumps(place.value))
        if "multipleOf" in schema:
            yield Variation("range", "off its multipleOf", _number(present + (1 if is_whole else step / 2)))
    yield Variation("odd", "zero", 0)
    yield Variation("odd", "negative", -1)
    yield Variation("odd", "a fraction", exact_json.Number("0.5"))
    if not is_about_time(place.name):
        yield Variation("large", "very large", _LARGE_NUMBER)


def _of_text(place: Place) -> Iterator[Variation]:
    schema, present = place.schema, str(place.value) or "x"
    for rule, description, length in _lengths(schema, "Length", _LONGEST_TEXT):
        yield Variation(rule, description, present.ljust(length, present[-1])[:length])

    misfit = "!" * max(count_of(schema.get("minLength"), 1), 1)
    if "pattern" in schema:
        yield Variation("pattern", "against its pattern", misfit)
    elif "format" in schema:
        yield Variation("format", f"no {schema['format']}", misfit)
    if schema.get("format") in _TIME_FORMATS:
        yield from (Variation("coercion", *it) for it in _AS_SECONDS)
    yield from (Variation("odd", *it) for it in _ODD_TEXTS.items())
    yield Variation("odd", "very long", "x" * _LONG_TEXT)


def _of_list(place: Place, plain: Callable[[Json], Json]) -> Iterator[Variation]:
    items = {key: place.schema[key] for key in ("type", "items", "uniqueItems") if key in place.schema}
    first = sequence(place.value)[:1]
    for rule, description, length in _lengths(place.schema, "Items", _MOST_ITEMS):
        is_repeatable = first and not place.schema.get("uniqueItems")
        made = first * length if is_repeatable else sequence(plain(items | {"minItems": length}))[:length]
        yield Variation(rule, description, made)

    yield Variation("odd", "empty", [])
    if first:
        rule = "coercion" if place.schema.get("uniqueItems") else "odd"  # a set drops the second
        yield Variation(rule, "a list with an item twice", [*place.value, *first])


def _lengths(schema: dict[str, Json], noun: str, most: int) -> Iterator[tuple[Rule, str, int]]:
    for keyword, outwards, side in ((f"min{noun}", -1, "below"), (f"max{noun}", 1, "above")):
        length = schema.get(keyword)
        if type(length) is int and 0 <= length <= most:
            yield "limit", f"at its {keyword}", length
            if length + outwards >= 0:
                yield "range", f"{side} its {keyword}", length + outwards


def _number(value: Decimal) -> Json:
    return exact_json.number(f"{value.normalize():f}")
