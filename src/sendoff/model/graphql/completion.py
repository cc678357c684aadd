"""What may be typed next in a document. It is unfinished as a rule, so it is read but not parsed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from graphql import (
    GraphQLArgument,
    GraphQLEnumType,
    GraphQLInputField,
    GraphQLInputObjectType,
    GraphQLNamedType,
    GraphQLSchema,
    get_named_type,
    is_abstract_type,
    is_composite_type,
)

from sendoff.model.graphql.schemas import fields_of, roots_of
from sendoff.model.templates import PLACEHOLDER

_TOKEN = re.compile(
    rf'"""(?:\\"""|.)*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+"?|#[^\n]*|{PLACEHOLDER.pattern}|\.\.\.|[$@]?\w+|[^\s,]',
    re.DOTALL,
)
_BEGUN_WORD = re.compile(r"[$@]?\w*\Z")
_DECLARED = re.compile(r"(\$\w+)\s*:\s*([\w\[\]!]+)")
_FRAGMENT = re.compile(r"\bfragment\s+(\w+)\s+on\s+(\w+)")
_KEYWORDS = ("query", "mutation", "subscription", "fragment")


class Completion(NamedTuple):
    text: str
    detail: str = ""


class Completions(NamedTuple):
    begun: str
    """The part of a word before the caret, which a completion replaces."""

    choices: list[Completion]


@dataclass
class _Level:
    """What one pair of brackets holds."""

    holds: Literal["definitions", "fields", "inputs", "declarations", "values"]
    kind: GraphQLNamedType | None = None
    inputs: Mapping[str, GraphQLArgument | GraphQLInputField] | None = None
    next_kind: GraphQLNamedType | None = None
    """The type of the last field, fragment or argument that it named."""

    next_inputs: Mapping[str, GraphQLArgument] | None = None


def completions(schema: GraphQLSchema, before: str, after: str = "") -> Completions:
    """For a caret between two texts."""
    begun = match[0] if (match := _BEGUN_WORD.search(before[-200:])) else ""
    matches = list(_TOKEN.finditer(before))
    if matches and matches[-1].end() == len(before) and matches[-1][0].startswith(("#", '"')):
        return Completions(begun, [])

    reader = _Reader(schema)
    for match in matches:
        if match.end() <= len(before) - len(begun) and not match[0].startswith("#"):
            reader.read(match[0])
    offered = reader.offers(begun, before + after)
    fitting = (it for it in offered if it.text.casefold().startswith(begun.casefold()))
    return Completions(begun, sorted(fitting, key=lambda it: it.text != begun))


class _Reader:
    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema
        self._levels = [_Level("definitions", next_kind=schema.query_type)]
        self._last = ""

    def read(self, token: str) -> None:
        if token in ("{", "(", "["):
            self._levels.append(self._opened_by(token))
        elif token in ("}", ")", "]") and len(self._levels) > 1:
            self._levels.pop()
            if len(self._levels) == 1 and token == "}":
                self._levels[0].next_kind = self._schema.query_type
        else:
            self._name(token)
        self._last = token

    def offers(self, begun: str, whole: str) -> Iterator[Completion]:
        level, schema = self._levels[-1], self._schema
        if begun.startswith("@"):
            yield from (Completion(f"@{it.name}") for it in schema.directives)
        elif begun.startswith("$"):
            if level.holds != "declarations":
                yield from (Completion(*pair) for pair in dict(_DECLARED.findall(whole)).items())
        elif self._last == "on" and level.holds in ("definitions", "fields"):
            yield from (Completion(it.name) for it in self._conditions(level.kind))
        elif self._last == "...":
            yield Completion("on")
            yield from (Completion(*pair) for pair in _FRAGMENT.findall(whole))
        else:
            yield from self._names_in(level)

    def _names_in(self, level: _Level) -> Iterator[Completion]:
        match level.holds:
            case "definitions" if self._last in ("", "}"):
                yield from map(Completion, _KEYWORDS)
            case "fields":
                fields = fields_of(level.kind).items()
                yield from (
                    Completion(name, str(it.type)) for name, it in fields if not it.deprecation_reason
                )
                yield from [Completion("__typename", "String!")] if level.kind else ()
            case "declarations" if self._last in (":", "["):
                yield from (Completion(it.name) for it in self._own_types() if not is_composite_type(it))
            case "inputs" if self._last != ":":
                yield from (Completion(name, str(it.type)) for name, it in (level.inputs or {}).items())
            case "inputs" | "values":
                yield from _values_of(level.next_kind)

    def _name(self, token: str) -> None:
        level, schema = self._levels[-1], self._schema
        if token.startswith("@"):
            directive = schema.get_directive(token[1:])
            level.next_inputs = directive.args if directive else {}
        elif self._last == "on" and level.holds in ("definitions", "fields"):
            level.next_kind = schema.get_type(token)
        elif level.holds == "definitions" and self._last in ("", "}") and token in _KEYWORDS:
            level.next_kind, level.next_inputs = roots_of(schema).get(token), None
        elif level.holds == "fields" and token == "...":
            level.next_kind = level.kind
        elif level.holds == "fields" and self._last != "..." and token.isidentifier():
            field = fields_of(level.kind).get(token)
            level.next_kind = get_named_type(field.type) if field else None
            level.next_inputs = field.args if field else {}
        elif level.holds == "inputs" and self._last != ":" and token.isidentifier():
            given = (level.inputs or {}).get(token)
            level.next_kind = get_named_type(given.type) if given else None

    def _opened_by(self, bracket: str) -> _Level:
        level = self._levels[-1]
        if bracket == "(":
            is_operation = level.holds == "definitions" and level.next_inputs is None
            return _Level("declarations") if is_operation else _Level("inputs", inputs=level.next_inputs)
        if bracket == "[":
            return _Level(
                "declarations" if level.holds == "declarations" else "values", next_kind=level.next_kind
            )
        if level.holds in ("definitions", "fields"):
            return _Level("fields", level.next_kind)
        kind = level.next_kind
        return _Level("inputs", inputs=kind.fields if isinstance(kind, GraphQLInputObjectType) else {})

    def _conditions(self, within: GraphQLNamedType | None) -> list[GraphQLNamedType]:
        if within is None:
            return [it for it in self._own_types() if is_composite_type(it)]
        return [*self._schema.get_possible_types(within)] if is_abstract_type(within) else [within]

    def _own_types(self) -> Iterator[GraphQLNamedType]:
        return (it for it in self._schema.type_map.values() if not it.name.startswith("__"))


def _values_of(kind: GraphQLNamedType | None) -> list[Completion]:
    if isinstance(kind, GraphQLEnumType):
        return [Completion(name, kind.name) for name in kind.values]
    return [Completion("true"), Completion("false")] if kind and kind.name == "Boolean" else []
