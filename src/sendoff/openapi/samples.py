"""A value that fits a schema: its own example if it has one, and always the same."""

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.patterns import matching
from sendoff.openapi.references import References
from sendoff.openapi.schemas import flattened, type_of

_OPTIONAL_TO_DEPTH = 2
_DEEPEST = 12
_MOST_VALUES = 2000
_LONGEST = 4096

UUID = "00000000-0000-4000-8000-000000000000"
_BY_FORMAT = {
    "date": "2030-01-31",
    "date-time": "2030-01-31T12:00:00Z",
    "time": "12:00:00Z",
    "duration": "P1D",
    "email": "user@example.com",
    "idn-email": "user@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com",
    "uri-reference": "https://example.com",
    "iri": "https://example.com",
    "url": "https://example.com",
    "uuid": UUID,
    "byte": "c2FtcGxl",
    "int32": "1",
    "int64": "1",
}

Invent = Callable[[str, str], str]
"""Takes a field's name and the text that was made up for it, and gives the text to use."""


class Sampler:
    """For a request, so it leaves out what is `readOnly`."""

    def __init__(self, references: References, invent: Invent = lambda _, made: made) -> None:
        self._references = references
        self._invent = invent
        self._budget = 0

    def sample(self, schema: Json, name: str = "") -> Json:
        self._budget = _MOST_VALUES
        return self._value(schema, name, ())

    def _value(self, written: Json, name: str, above: tuple[int, ...]) -> Json:
        """`above` identifies the objects and lists that it is inside."""
        self._budget -= 1
        schema = flattened(written, self._references)
        if (given := _given(schema)) is not None:
            return given

        match type_of(schema):
            case "object":
                return self._object(schema, above)
            case "array":
                return self._array(schema, name, above)
            case "integer" | "number":
                return _number(schema)
            case "boolean":
                return True
            case "null":
                return None
            case _:
                return self._invent(name, _text(schema))

    def _object(self, schema: dict[str, Json], above: tuple[int, ...]) -> dict[str, Json]:
        properties, required = (
            mapping(schema.get("properties")),
            list(map(text, sequence(schema.get("required")))),
        )
        if self._is_too_deep(above) or above.count(id(properties)) > 1:
            return {}

        is_brief = len(above) >= _OPTIONAL_TO_DEPTH or id(properties) in above
        made = {}
        for name in dict.fromkeys((*properties, *required)):
            if name in required or not is_brief:
                own = flattened(properties.get(name), self._references)
                is_wanted = name in required or not own.get("deprecated")
                if is_wanted and not own.get("readOnly"):
                    made[name] = self._value(own, name, (*above, id(properties)))

        others = schema.get("additionalProperties")
        for number in range(
            len(made), count_of(schema.get("minProperties"), 0) if others is not False else 0
        ):
            made[f"key{number + 1}"] = self._value(others, "", (*above, id(others)))
        return made

    def _array(self, schema: dict[str, Json], name: str, above: tuple[int, ...]) -> list[Json]:
        least, item = count_of(schema.get("minItems"), 0), flattened(schema.get("items"), self._references)
        is_circular = id(item.get("properties")) in above or id(schema.get("items")) in above
        if self._is_too_deep(above) or schema.get("maxItems") == 0 or (is_circular and not least):
            return []
        if positions := sequence(schema.get("prefixItems") or schema.get("items")):
            return [self._value(position, name, (*above, id(positions))) for position in positions]

        # A list of objects is no deeper than one object.
        within = above if type_of(item) == "object" else (*above, id(schema.get("items")))
        if schema.get("uniqueItems") and least > 1 and type_of(item) != "object":
            return sequence(item.get("enum"))[:least] or _distinct(self._value(item, name, within), least)
        return [self._value(item, name, within) for _ in range(max(least, 1)) if self._budget > 0]

    def _is_too_deep(self, above: tuple[int, ...]) -> bool:
        return len(above) >= _DEEPEST or self._budget <= 0


def _given(schema: dict[str, Json]) -> Json:
    candidates = (
        schema.get("const"),
        schema.get("example"),
        *sequence(schema.get("examples")),
        schema.get("default"),
        *sequence(schema.get("enum")),
    )
    choices = sequence(schema.get("enum"))
    typed = (_as_type(value, type_of(schema)) for value in candidates if value is not None)
    allowed = [_as_type(choice, type_of(schema)) for choice in choices]
    return next((value for value in typed if not choices or value in allowed), None)


def _as_type(value: Json, kind: str) -> Json:
    """What a careless example means, as `12345` for a text, `"5"` for a number or an item for a list."""
    match kind, value:
        case "string", int() | float():
            return text(value)
        case "integer" | "number", str() if exact_json.NUMBER.fullmatch(value):
            return exact_json.number(value)
        case "boolean", "true" | "false":
            return value == "true"
        case "array", dict() | int() | float():
            return [value]
        case "array", str() if not value.startswith("["):
            return [value]
        case _:
            return value


def _distinct(first: Json, count: int) -> list[Json]:
    if isinstance(first, int | float):
        return [first + step for step in range(count)]
    if isinstance(first, str) and first.endswith("0"):  # an id keeps its length and its pattern
        return [f"{first[:-1]}{step}" for step in range(count)]
    return [f"{first}{step or ''}" for step in range(count)]


def count_of(value: Json, default: int) -> int:
    return min(max(value, 0), _LONGEST) if type(value) is int else default


def _text(schema: dict[str, Json]) -> str:
    if made := _BY_FORMAT.get(text(schema.get("format"))):
        return made
    least, most = count_of(schema.get("minLength"), 0), count_of(schema.get("maxLength"), _LONGEST)
    plain = "string".ljust(least, "x")[:most]
    return matching(text(schema.get("pattern")), plain, least, most)


def _number(schema: dict[str, Json]) -> Json:
    """1, or else the nearest to it that the bounds and `multipleOf` allow."""
    step = abs(decimal_of(schema.get("multipleOf")) or Decimal(1))
    (low, is_low_out), (high, is_high_out) = bound_of(schema, "minimum"), bound_of(schema, "maximum")

    value = step
    if low is not None and value <= low:
        value = (low / step).to_integral_value(ROUND_CEILING) * step
        value += step if is_low_out and value == low else 0
    if high is not None and value >= high:
        value = (high / step).to_integral_value(ROUND_FLOOR) * step
        value -= step if is_high_out and value == high else 0
        if low is not None and (value < low or (is_low_out and value == low)):
            value = (low + high) / 2  # no whole step lies between them
    return exact_json.number(f"{value.normalize():f}")


def bound_of(schema: dict[str, Json], keyword: str) -> tuple[Decimal | None, bool]:
    """Its value, and whether that itself is ruled out: by a flag up to 3.0, and by a number after."""
    exclusive = schema.get(f"exclusive{keyword.capitalize()}")
    if (value := decimal_of(exclusive)) is not None:
        return value, True
    return decimal_of(schema.get(keyword)), exclusive is True


def decimal_of(value: Json) -> Decimal | None:
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e30
    return Decimal(text(value)) if is_number and (value == 0 or abs(value) > 1e-30) else None
