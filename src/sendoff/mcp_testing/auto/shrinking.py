"""From a call that fails to the smallest one that fails in the same way."""

from collections.abc import Awaitable, Callable, Iterator

from sendoff.mcp_testing.auto.cases import value_at, with_value
from sendoff.mcp_testing.auto.variations import LEFT_OUT
from sendoff.mcp_testing.schemas import Schema
from sendoff.mcp_testing.values import Arguments
from sendoff.model import exact_json
from sendoff.model.exact_json import Json, Location


async def shrunk(
    arguments: Arguments,
    schema: Schema,
    plain: Arguments,
    still_fails: Callable[[Arguments], Awaitable[bool]],
    most_calls: int,
) -> Arguments:
    """A valid call stays valid, and an invalid one breaks just the same rules.

    Values give way to those of `plain`, so whatever is not dull in the result is part of the cause.
    """
    objections, tried = schema.objections(arguments), {exact_json.dumps(arguments)}
    while len(tried) <= most_calls:
        untried = (it for it in _smaller(arguments, plain) if exact_json.dumps(it) not in tried)
        candidate = next((it for it in untried if schema.objections(it) == objections), None)
        if candidate is None:
            break
        tried.add(exact_json.dumps(candidate))
        if await still_fails(candidate):
            arguments = candidate
    return arguments


def _smaller(arguments: Arguments, plain: Arguments) -> Iterator[Arguments]:
    """The largest steps first."""
    places = list(_places_in(arguments))
    yield from (with_value(arguments, place, LEFT_OUT) for place in places)
    for place in places:
        value, dull = value_at(arguments, place), value_at(plain, place)
        if not exact_json.equal(value, dull):
            yield from (with_value(arguments, place, it) for it in _simpler(value, dull))


def _places_in(whole: Json) -> Iterator[Location]:
    """The outermost first."""
    waiting: list[tuple[Location, Json]] = [((), whole)]
    for place, value in waiting:
        if place:
            yield place
        members = (
            value.items() if isinstance(value, dict) else enumerate(value) if type(value) is list else ()
        )
        waiting += (((*place, key), inner) for key, inner in members)


def _simpler(value: Json, dull: Json) -> Iterator[Json]:
    if dull is not LEFT_OUT and not isinstance(dull, dict | list):
        yield dull
    if isinstance(value, str | list) and len(value) > 1:
        yield value[: len(value) // 2]
        yield value[len(value) // 2 :]
    elif type(value) is int and type(dull) is int and abs(value - dull) > 1:
        yield (value + dull) // 2
