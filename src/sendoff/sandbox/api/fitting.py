"""Make a value fit a schema, keeping as much of it as can be kept."""

from zlib import crc32

from sendoff.model.exact_json import Json
from sendoff.openapi.dialect import NOT_SENT_IN, Direction
from sendoff.openapi.documents import Document
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.samples import Sampler
from sendoff.openapi.schemas import flattened, type_of
from sendoff.openapi.validation import Validators
from sendoff.openapi.variety import Variety

Schema = dict[str, Json]
Keys = tuple[str, ...]

_ATTEMPTS = 8
_DEEPEST = 12
_BOUNDS = {"int32": 2**31, "int64": 2**63}


class Fitter:
    """Schemas must be parts of the document, or come from `flat`, since they are known by their identity."""

    def __init__(self, document: Document, direction: Direction, seed: int) -> None:
        self._references = document.definition.references
        self._validators = Validators(document.definition, _with_integer_size)
        self._direction: Direction = direction
        self._not_sent = NOT_SENT_IN[direction]
        self._seed = seed
        self._variety = Variety(self._references, seed, left_out=self._not_sent)
        self._flat: dict[int, tuple[Json, Schema]] = {}

    def begin(self, *subject: object) -> None:
        """What is made up next depends on the seed and on `subject`, and not on what was made before."""
        self._variety.reseed(crc32(ascii((self._seed, *subject)).encode()))

    def flat(self, schema: Json) -> Schema:
        if id(schema) not in self._flat:
            self._flat[id(schema)] = schema, flattened(schema, self._references)
        return self._flat[id(schema)][1]

    def properties(self, schema: Json) -> Schema:
        return mapping(self.flat(schema).get("properties"))

    def at(self, schema: Json, keys: Keys) -> Json:
        for key in keys:
            schema = self.properties(schema).get(key)
        return schema

    def fits(self, value: Json, schema: Json) -> bool:
        return not schema or self._validators.is_valid(value, schema, self._direction)

    def problems(self, value: Json, schema: Json) -> list[str]:
        """Each begins with its JSONPath."""
        if self.fits(value, schema):
            return []
        return list(map(str, self._validators.deviations(value, schema, self._direction)))

    def made(self, schema: Json, name: str = "", depth: int = 0) -> Json:
        for attempt in range(_ATTEMPTS if depth < _DEEPEST else 0):
            value = self._variety.value(schema, name, is_full=not (attempt or depth))
            if self.fits(value, schema) or self.fits(value := self._repaired(value, schema, depth), schema):
                return value
        return Sampler(self._references).sample(schema, name)

    def fitted(self, value: Json, schema: Json, name: str = "", depth: int = 0) -> Json:
        """Undeclared fields go, required ones are added, and one that breaks a rule is replaced."""
        shaped = self._shaped(value, schema, depth)
        if self.fits(shaped, schema) or self.fits(shaped := self._repaired(shaped, schema, depth), schema):
            return shaped
        for choice in self._choices(schema) if depth < _DEEPEST else ():
            if self.fits(chosen := self.fitted(value, choice, name, depth + 1), schema):
                return chosen
        return self.made(schema, name, depth)

    def _choices(self, schema: Json) -> list[Json]:
        followed = self._references.follow(schema)
        return sequence(followed.get("oneOf") or followed.get("anyOf"))

    def _shaped(self, value: Json, schema: Json, depth: int) -> Json:
        if not isinstance(value, dict | list) or depth >= _DEEPEST:
            return value
        if self._choices(schema) and self.fits(value, schema):  # `flat` knows only the first choice
            return value
        flat = self.flat(schema)
        if isinstance(value, list):
            return [self._shaped(item, flat.get("items"), depth + 1) for item in value]
        if not (properties := mapping(flat.get("properties"))):
            return value

        is_open = flat.get("additionalProperties", False) is not False or "patternProperties" in flat
        shaped = {
            name: self._shaped(item, properties.get(name), depth + 1)
            for name, item in value.items()
            if (is_open or name in properties) and self._is_sent(properties.get(name))
        }
        for name in map(text, sequence(flat.get("required"))):
            if name not in shaped and self._is_sent(properties.get(name)):
                shaped[name] = (
                    value[name] if name in value else self.made(properties.get(name), name, depth + 1)
                )
        return shaped

    def _repaired(self, value: Json, schema: Json, depth: int) -> Json:
        flat = self.flat(schema)
        if depth >= _DEEPEST:
            return value
        if isinstance(value, list) and type_of(flat) == "array":
            return [self.fitted(item, flat.get("items"), "", depth + 1) for item in value]
        if not (isinstance(value, dict) and type_of(flat) == "object"):
            return value

        properties, required = mapping(flat.get("properties")), sequence(flat.get("required"))
        return {
            name: self.fitted(item, properties.get(name), name, depth + 1)
            for name, item in value.items()
            if name in required or self.fits(item, properties.get(name)) or isinstance(item, dict | list)
        }

    def _is_sent(self, schema: Json) -> bool:
        return not self.flat(schema).get(self._not_sent)


def _with_integer_size(schema: Schema) -> Schema:
    """JSON Schema does not know these formats, but a generated client overflows past them."""
    bound = _BOUNDS.get(schema.get("format", ""))
    return {"minimum": -bound, "maximum": bound - 1} | schema if bound else schema


def wrapped(value: Json, keys: Keys) -> Json:
    for key in reversed(keys):
        value = {key: value}
    return value


def unwrapped(value: Json, keys: Keys) -> Json:
    for key in keys:
        value = mapping(value).get(key)
    return value


def overlaid(made: Json, given: Json) -> Json:
    if not (isinstance(made, dict) and isinstance(given, dict)):
        return given
    return made | {name: overlaid(made.get(name), value) for name, value in given.items()}
