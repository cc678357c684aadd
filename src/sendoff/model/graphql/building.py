"""A valid operation for a root field, with a selection and example variables."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphql import (
    GraphQLArgument,
    GraphQLEnumType,
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLInterfaceType,
    GraphQLList,
    GraphQLNamedType,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLType,
    GraphQLUnionType,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_required_argument,
    is_required_input_field,
)

from sendoff.model.exact_json import Json

_MOST_FIELDS = 40
_MOST_OPTIONAL_INPUTS = 10
_DEPTH = 2
_WRAPPERS = ("edges", "node", "nodes")
"""A connection's own layers, which do not count towards the depth."""

_PAGE = {"first": 10}
_SCALARS: dict[str, Json] = {
    "int": 1,
    "long": 1,
    "bigint": 1,
    "float": 1.5,
    "boolean": False,
    "id": "1",
    "date": "2030-01-31",
    "datetime": "2030-01-31T12:00:00Z",
    "json": {},
    "uuid": "00000000-0000-4000-8000-000000000000",
    "url": "https://example.com",
    "uri": "https://example.com",
}

IsCredential = Callable[[str], bool]


class Built(NamedTuple):
    query: str
    variables: dict[str, Json]
    operation_name: str


def build(
    kind: str,
    name: str,
    field: GraphQLField,
    is_credential: IsCredential = lambda name: False,
    depth: int = _DEPTH,
) -> Built:
    """Every argument has a variable. One that is optional is given no value, and so is not passed.

    A credential is left empty, since a made-up password would be kept as a secret.
    """
    arguments = {
        key: it for key, it in field.args.items() if is_required_argument(it) or not it.deprecation_reason
    }
    declared = ", ".join(f"${key}: {_declared_type(it)}" for key, it in arguments.items())
    passed = ", ".join(f"{key}: ${key}" for key in arguments)
    lines = _block(name + f"({passed})" * bool(passed), _Selector().of(get_named_type(field.type), depth))
    operation = name[0].upper() + name[1:]
    query = "\n".join(_block(f"{kind} {operation}" + f"({declared})" * bool(declared), lines))

    values = {key: _value(it.type, ()) for key, it in arguments.items() if is_required_argument(it)}
    values |= {key: size for key, size in _PAGE.items() if key in arguments and _is_int(arguments[key])}
    return Built(query + "\n", _blanked(values, "", is_credential), operation)


def _blanked(value: Json, name: str, is_credential: IsCredential) -> Json:
    if isinstance(value, dict):
        return {key: _blanked(inner, key, is_credential) for key, inner in value.items()}
    if isinstance(value, list):
        return [_blanked(inner, name, is_credential) for inner in value]
    return "" if value == "string" and is_credential(name) else value


def _is_int(argument: GraphQLArgument) -> bool:
    return str(get_nullable_type(argument.type)) == "Int"


def _declared_type(argument: GraphQLArgument) -> GraphQLType | None:
    return argument.type if is_required_argument(argument) else get_nullable_type(argument.type)


def _block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", *(f"  {line}" for line in lines), "}"] if lines else [head]


class _Selector:
    """Chooses the fields of one request. Those nearest the top come first."""

    def __init__(self) -> None:
        self._left = _MOST_FIELDS

    def of(self, kind: GraphQLNamedType, depth: int, above: tuple[GraphQLNamedType, ...] = ()) -> list[str]:
        if isinstance(kind, GraphQLUnionType):
            # Fields of one name have to agree across fragments, so each name is used by only one.
            used: set[str] = set()
            members = ((it.name, list(self._fields(it, depth, above, used))) for it in kind.types)
            return [
                "__typename",
                *(line for name, lines in members if lines for line in _block(f"... on {name}", lines)),
            ]
        if isinstance(kind, GraphQLObjectType | GraphQLInterfaceType):
            return list(self._fields(kind, depth, above, set())) or ["__typename"]
        return []

    def _fields(
        self,
        kind: GraphQLObjectType | GraphQLInterfaceType,
        depth: int,
        above: tuple[GraphQLNamedType, ...],
        used: set[str],
    ) -> Iterator[str]:
        usable = [(name, get_named_type(it.type)) for name, it in kind.fields.items() if _is_plain(it)]
        for name, inner in sorted(usable, key=lambda field: not is_leaf_type(field[1])):
            remaining = depth - (name not in _WRAPPERS)
            can_descend = remaining > 0 and inner not in (*above, kind)
            if self._left > 0 and name not in used and (is_leaf_type(inner) or can_descend):
                self._left -= 1
                used.add(name)
                yield from _block(name, self.of(inner, remaining, (*above, kind)))


def _is_plain(field: GraphQLField) -> bool:
    """A nested connection is left out too, since many servers refuse one that has no page size."""
    needs_arguments = any(map(is_required_argument, field.args.values())) or "first" in field.args
    return not (needs_arguments or field.deprecation_reason)


def _value(kind: GraphQLType, above: tuple[GraphQLType, ...]) -> Json:
    if isinstance(kind, GraphQLNonNull):
        return _value(kind.of_type, above)
    if isinstance(kind, GraphQLList):
        is_endless = get_named_type(kind) in above or len(above) > _DEPTH
        return [] if is_endless else [_value(kind.of_type, above)]
    if isinstance(kind, GraphQLEnumType):
        return next(iter(kind.values), None)
    if isinstance(kind, GraphQLInputObjectType):
        return _input(kind, above)

    return _SCALARS.get(str(kind).lower(), "string")


def _input(kind: GraphQLInputObjectType, above: tuple[GraphQLType, ...]) -> Json:
    """Its required fields. If it has none, its first few plain ones show what it takes."""
    if kind in above:
        return None  # it requires itself, which no value could satisfy
    required = [name for name, field in kind.fields.items() if is_required_input_field(field)]
    plain = [name for name, field in kind.fields.items() if is_leaf_type(get_named_type(field.type))]
    if kind.is_one_of:
        chosen = (plain or list(kind.fields))[:1]
    else:
        chosen = required or ([] if above else plain[:_MOST_OPTIONAL_INPUTS])
    return {name: _value(kind.fields[name].type, (*above, kind)) for name in chosen}
