"""Where things are in an endpoint's body and in its answer."""

from collections.abc import Iterator
from typing import NamedTuple

from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence
from sendoff.openapi.model import Endpoint, Response
from sendoff.openapi.references import References
from sendoff.openapi.schemas import flattened, type_of

Schema = dict[str, Json]
Keys = tuple[str, ...]

_WRAPPERS = ("data", "result", "results", "items", "item", "payload", "content", "records", "value")
_DEEPEST = 3


class Field(NamedTuple):
    keys: Keys
    schema: Schema
    is_required: bool
    """So is each object around it."""

    @property
    def name(self) -> str:
        return self.keys[-1]


def successes(endpoint: Endpoint) -> list[Response]:
    return [it for it in endpoint.responses if it.status.startswith("2")]


class Shapes:
    def __init__(self, references: References) -> None:
        self._references = references

    def flat(self, schema: Json) -> Schema:
        return flattened(schema, self._references)

    def body(self, endpoint: Endpoint) -> Schema:
        content = preferred(endpoint.bodies)
        return self.flat(content.schema) if content else {}

    def answer(self, endpoint: Endpoint | None) -> Schema:
        """Its JSON, when all goes well."""
        contents = (it for response in (successes(endpoint) if endpoint else ()) for it in response.contents)
        return next((self.flat(it.schema) for it in contents if kind_of(it.media_type) == "json"), {})

    def members(self, schema: Schema, above: Keys = ()) -> list[Field]:
        required = sequence(schema.get("required"))
        properties = mapping(schema.get("properties")).items()
        return [Field((*above, name), self.flat(own), name in required) for name, own in properties]

    def fields(self, schema: Schema) -> Iterator[Field]:
        """Also those of the objects inside it, the outer ones first."""
        level = self.members(schema)
        for _ in range(_DEEPEST):
            yield from level
            level = [
                inner._replace(is_required=inner.is_required and outer.is_required)
                for outer in level
                for inner in self.members(outer.schema, outer.keys)
            ]

    def unwrapped(self, schema: Schema, noun: str = "", above: Keys = ()) -> list[Field]:
        """The fields of the thing itself, which may be inside `data`, or under its own name."""
        members = self.members(schema, above)
        objects = [it for it in members if "properties" in it.schema]
        named = (it for it in objects if it.name.lower().replace("_", "") in (*_WRAPPERS, noun.lower()))
        wrapper = objects[0] if len(members) == len(objects) == 1 else next(named, None)
        if wrapper is None or len(above) >= _DEEPEST or any(it.name.lower() == "id" for it in members):
            return members
        return self.unwrapped(wrapper.schema, noun, wrapper.keys)

    def listed(self, schema: Schema) -> tuple[Keys, list[Field]] | None:
        """Where a listing has its list, and the fields of an item."""
        lists = (
            it for it in (Field((), schema, True), *self.fields(schema)) if type_of(it.schema) == "array"
        )
        for found in sorted(lists, key=lambda it: bool(it.keys) and it.name not in _WRAPPERS):
            if members := self.members(self.flat(found.schema.get("items"))):
                return found.keys, members
        return None
