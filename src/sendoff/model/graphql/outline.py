"""A schema as a tree to explore. It has no end, so each level is made when it is opened."""

from collections.abc import Iterator
from typing import NamedTuple

from graphql import (
    GraphQLEnumType,
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLNamedType,
    GraphQLScalarType,
    GraphQLSchema,
    GraphQLUnionType,
    get_named_type,
)

from sendoff.model.graphql.schemas import fields_of, roots_of, signature_of


class Entry(NamedTuple):
    name: str
    detail: str
    about: str
    kind: GraphQLNamedType | None = None
    """The type whose members are under it."""

    field: GraphQLField | None = None
    root: str = ""
    """For a root type or one of its fields, the kind of operation that starts there."""

    @property
    def has_more(self) -> bool:
        has_members = self.kind is not None and not isinstance(self.kind, GraphQLScalarType)
        return has_members or bool(self.field and self.field.args)


def top_entries(schema: GraphQLSchema) -> Iterator[Entry]:
    return (_of_type(kind, root) for root, kind in roots_of(schema).items())


def entries_under(entry: Entry) -> Iterator[Entry]:
    for name, argument in entry.field.args.items() if entry.field else ():
        yield Entry(
            f"{name}:",
            f"{argument.type} (argument)",
            argument.description or "",
            get_named_type(argument.type),
        )

    kind, root = entry.kind, "" if entry.field else entry.root
    yield from (_of_field(name, field, root) for name, field in fields_of(kind).items())
    if isinstance(kind, GraphQLInputObjectType):
        for name, given in kind.fields.items():
            yield Entry(name, str(given.type), given.description or "", get_named_type(given.type))
    elif isinstance(kind, GraphQLEnumType):
        yield from (Entry(name, "", value.description or "") for name, value in kind.values.items())
    elif isinstance(kind, GraphQLUnionType):
        yield from map(_of_type, kind.types)


def search(schema: GraphQLSchema, phrase: str) -> Iterator[Entry]:
    """Root fields first."""
    wanted, roots = phrase.casefold(), {kind.name: root for root, kind in roots_of(schema).items()}
    own = (kind for kind in schema.type_map.values() if not kind.name.startswith("__"))
    for kind in sorted(own, key=lambda it: it.name not in roots):
        root = roots.get(kind.name, "")
        if wanted in kind.name.casefold():
            yield _of_type(kind, root)
        for name, field in fields_of(kind).items():
            if wanted in name.casefold():
                yield _of_field(name, field, root)._replace(name=f"{kind.name}.{name}")


def _of_type(kind: GraphQLNamedType, root: str = "") -> Entry:
    return Entry(kind.name, "", kind.description or "", kind, root=root)


def _of_field(name: str, field: GraphQLField, root: str) -> Entry:
    deprecation = field.deprecation_reason and f"Deprecated: {field.deprecation_reason}"
    about = "\n".join(filter(None, (signature_of(name, field), field.description, deprecation)))
    detail = f"{field.type} (deprecated)" if deprecation else str(field.type)
    return Entry(name, detail, about, get_named_type(field.type), field, root)
