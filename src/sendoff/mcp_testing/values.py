"""Whole sets of arguments that fit a tool's schema: from the dictionary, and made up for the rest."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from sendoff.mcp_testing.schemas import spelt_out
from sendoff.mcp_testing.tools import ListedTool
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.samples import Sampler, count_of
from sendoff.openapi.schemas import type_of
from sendoff.openapi.variety import Variety

Arguments = dict[str, Json]

_NOTHING = object()
_OPTIONAL_TO_DEPTH, _DEEPEST = 3, 8
_MOST_TURNS, _ATTEMPTS = 25, 30
_SUGGESTIONS = ("default", "example", "examples")

_TIME = re.compile(
    r"duration|delay|sleep|wait|seconds|minutes|millis|interval|timeout|(?:^|_)ms$", re.IGNORECASE
)
_EXAMPLE_HOST = re.compile(r"^(https://)?example\.(?:com|org|net)\b")
_PRIVATE_ADDRESS = re.compile(r"^(?:10|172|192)(?:\.\d+){2}\.(\d+)$")


def is_about_time(name: str) -> bool:
    """A tool may rightly take as long as such an argument says."""
    return _TIME.search(name) is not None


def harmless(value: Json) -> Json:
    """A tool may connect to a made-up address, so it is one that leads nowhere (RFCs 2606 and 5737)."""
    return exact_json.map_strings(
        value, lambda it: _PRIVATE_ADDRESS.sub(r"192.0.2.\1", _EXAMPLE_HOST.sub(r"\1example.invalid", it))
    )


class Made(NamedTuple):
    arguments: Arguments
    is_all_given: bool
    """Whether the dictionary has every value in it."""


class Values:
    def __init__(self, tool: ListedTool, given: Arguments | None, seed: int) -> None:
        """A tool's values do not depend on which other tools are tested."""
        self.misfits: dict[str, None] = {}
        """What the schema has against the dictionary's values that were left out."""

        self._schema = tool.input
        self._given = given
        self._seed = seed + crc32(tool.name.encode(errors="replace"))
        self._has_made_up = False

    def from_dictionary(self) -> Iterator[Made]:
        """So many that each choice is in one."""
        for turn in range(0 if self._given is None else min(_most_choices(self._given), _MOST_TURNS)):
            self._has_made_up = False
            arguments = self._fitted(self._value(self._schema.written, self._given, "", turn, depth=0))
            if arguments is not None:
                yield Made(arguments, not self._has_made_up)

    def least(self) -> Arguments | None:
        """Only what is required. None if nothing was found that fits."""
        given = {key: it for key, it in (self._given or {}).items() if key in self._schema.required}
        return self._fitted(self._value(self._schema.written, given, "", turn=0, depth=0))

    def fullest(self) -> Arguments | None:
        return self._fitted(self._value(self._schema.written, self._given or {}, "", 0, 0, is_full=True))

    def at_random(self, count: int) -> Iterator[Arguments]:
        """The dictionary's values stay, and so do those that say how long to take."""
        given = [it.arguments for it in self.from_dictionary()] or [{}]
        brief = {key: it for key, it in (self.fullest() or {}).items() if is_about_time(key)}
        for turn, made in enumerate(islice(self._varied(), count)):
            kept = {key: it for key, it in given[turn % len(given)].items() if key in (self._given or ())}
            if self._schema.fits(arguments := made | brief | kept):
                yield arguments

    def plain(self, part: Json, name: str = "") -> Json:
        """A dull value for a part of the schema."""
        return self._value(part, _NOTHING, name, turn=0, depth=1, is_full=True)

    @cached_property
    def _variety(self) -> Variety:
        return Variety(self._schema.references, self._seed)

    def _varied(self) -> Iterator[Arguments]:
        while True:
            yield mapping(harmless(self._variety.value(self._schema.written)))

    def _fitted(self, made: Json) -> Arguments | None:
        """Each argument that the schema objects to is made anew, and failing that all of them."""
        arguments, others = mapping(made), self._varied()
        for attempt in range(_ATTEMPTS):
            if not (objections := self._schema.objections(arguments)):
                return arguments
            self._has_made_up, other = True, next(others)
            faulty = {location[0] if location else None for location, _ in objections}
            if not attempt:
                blamed = (it for it in objections if self._given and (not it[0] or it[0][0] in self._given))
                self.misfits |= dict.fromkeys(map(spelt_out, blamed))
            if None in faulty:
                given = {key: it for key, it in arguments.items() if key in (self._given or ())}
                declared = {key: it for key, it in given.items() if key in self._schema.properties}
                arguments = other | declared if attempt < _ATTEMPTS // 2 else other
            else:
                kept = {key: it for key, it in arguments.items() if key not in faulty}
                arguments = kept | {key: it for key, it in other.items() if key in faulty}
        return None

    def _value(
        self, part: Json, given: Json, name: str, turn: int, depth: int, is_full: bool = False
    ) -> Json:
        schema = self._schema.flat(part)
        if isinstance(given, list) and self._holds_choices(given, schema):
            given = given[turn % len(given)]
        if isinstance(given, dict) and given:
            schema = self._schema.flat(self._schema.shape_of(part, given))

        kind = type_of(schema)
        if given is _NOTHING:
            if depth >= _DEEPEST or not _is_built_of_parts(schema, is_full):
                self._has_made_up = True
                return self._sample(schema, name)
            given = {} if kind == "object" else [_NOTHING]

        if isinstance(given, list) and kind == "array" and isinstance(schema.get("items"), dict):
            item = schema["items"]
            return [self._value(item, it, name, turn, depth + 1, is_full) for it in given]
        if isinstance(given, dict) and (kind == "object" or not depth):
            properties = mapping(schema.get("properties"))
            optional = properties if is_full and depth < _OPTIONAL_TO_DEPTH else ()
            return {
                key: self._value(properties.get(key), given.get(key, _NOTHING), key, turn, depth + 1, is_full)
                for key in dict.fromkeys((*optional, *map(text, sequence(schema.get("required"))), *given))
            }
        return given

    def _holds_choices(self, given: list[Json], schema: dict[str, Json]) -> bool:
        if type_of(schema) != "array":
            return bool(given)
        is_of_lists = bool(given) and all(isinstance(it, list) for it in given)
        return is_of_lists and type_of(self._schema.flat(schema.get("items"))) != "array"

    def _sample(self, schema: dict[str, Json], name: str) -> Json:
        """An address is never the schema's own suggestion, which may be a real host's."""
        made = Sampler(self._schema.references).sample(schema, name)
        if is_about_time(name) or (isinstance(made, str) and "://" in made):
            plain = {key: it for key, it in schema.items() if key not in _SUGGESTIONS}
            hinted = plain if is_about_time(name) or "pattern" in plain else plain | {"format": "uri"}
            made = Sampler(self._schema.references).sample(hinted, name)
        return harmless(made)


def _is_built_of_parts(schema: dict[str, Json], is_full: bool) -> bool:
    if schema.keys() & {"enum", "const", "example", "examples", "minProperties", "prefixItems"}:
        return False
    if type_of(schema) == "array":
        is_one_enough = count_of(schema.get("minItems"), 0) <= 1 <= count_of(schema.get("maxItems"), 1)
        return is_full and is_one_enough and isinstance(schema.get("items"), dict)
    return type_of(schema) == "object"


def _most_choices(given: Json) -> int:
    if isinstance(given, dict):
        return max(map(_most_choices, given.values()), default=1)
    return max([len(given), 1, *map(_most_choices, given)]) if isinstance(given, list) else 1
