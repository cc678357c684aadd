"""A request for each query, mutation and subscription of a schema."""

from graphql import GraphQLField, GraphQLSchema

from sendoff.formats.imported import Imported
from sendoff.formats.source import ImportSource
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.documents import Check, Folder, Request
from sendoff.model.entries import entries_of
from sendoff.model.errors import BrokenFileError
from sendoff.model.graphql.building import build
from sendoff.model.graphql.schemas import roots_of
from sendoff.model.tree import Branch, Leaf
from sendoff.safety.names import CredentialNames

_FOLDERS = {"query": "Queries", "mutation": "Mutations", "subscription": "Subscriptions"}
_CREDENTIALS = CredentialNames()
_HAS_NO_ERRORS = (Check(type="graphql-no-errors"),)


def collection_for(schema: GraphQLSchema, source: ImportSource) -> Imported:
    folders = tuple(
        Branch(
            Folder(name=_FOLDERS[kind]), tuple(Leaf(_request(kind, *field)) for field in root.fields.items())
        )
        for kind, root in roots_of(schema).items()
        if root.fields
    )
    if not folders:
        hint = "If the schema is in several files, join them into one."
        raise BrokenFileError(source.name, None, "It defines no query and no mutation.", hint)

    root = Folder(name=source.title, docs=schema.description or "", variables=entries_of({"graphqlUrl": ""}))
    notes = ["A schema does not say where its API is. Give the collection's variable graphqlUrl its address."]
    return Imported("GraphQL schema", [Branch(root, folders)], notes=notes)


def _request(kind: str, name: str, field: GraphQLField) -> Request:
    built = build(kind, name, field, _CREDENTIALS.__contains__)
    return GraphqlCall(
        name=name,
        description=_description(field),
        url="{{graphqlUrl}}",
        query=built.query,
        query_variables=built.variables or None,
        assertions=_HAS_NO_ERRORS,
    )


def _description(field: GraphQLField) -> str:
    deprecation = field.deprecation_reason and f"Deprecated: {field.deprecation_reason}"
    arguments = "\n".join(
        f"- `{name}`: {it.description}" for name, it in field.args.items() if it.description
    )
    return "\n\n".join(str(text) for text in (field.description, deprecation, arguments) if text)
