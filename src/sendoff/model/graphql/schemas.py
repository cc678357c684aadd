"""Build a schema with graphql-core, and say what is wrong with one that cannot be built."""

from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLField,
    GraphQLInterfaceType,
    GraphQLNamedType,
    GraphQLObjectType,
    GraphQLSchema,
    KnownTypeNamesRule,
    ObjectTypeDefinitionNode,
    ObjectTypeExtensionNode,
    build_ast_schema,
    build_client_schema,
    parse,
    print_schema,
)
from graphql.validation.validate import validate_sdl

from sendoff.model.errors import BrokenFileError
from sendoff.model.exact_json import Json


def from_sdl(text: str, name: str) -> GraphQLSchema:
    """Directives go unchecked: a server's framework often defines them, and no request depends on them."""
    try:
        document = _with_types_to_extend(parse(text))
        if unknown := validate_sdl(document, rules=[KnownTypeNamesRule]):
            hint = "If the schema is in several files, join them into one."
            raise _broken(unknown[0], name, hint)
        return build_ast_schema(document, assume_valid=True)
    except GraphQLError as error:
        raise _broken(error, name) from None
    except TypeError as error:
        raise BrokenFileError(name, None, f"It is not a usable schema: {error}") from None


def from_introspection(result: Json, name: str) -> GraphQLSchema:
    hint = "Save the whole answer to the standard introspection query."
    try:
        schema = build_client_schema(result, assume_valid=True)
        print_schema(schema)  # fields are built on first use, and only then found to be faulty
    except (TypeError, GraphQLError) as error:
        cause = str(error).partition(" Ensure that")[0][:200]
    except (LookupError, AttributeError) as error:
        cause = f"{error} is missing." if isinstance(error, KeyError) else "a part has the wrong shape."
    else:
        return schema
    raise BrokenFileError(name, None, f"It is not a usable introspection result: {cause}", hint)


def roots_of(schema: GraphQLSchema) -> dict[str, GraphQLObjectType]:
    """By the kind of operation that starts at each."""
    roots = {
        "query": schema.query_type,
        "mutation": schema.mutation_type,
        "subscription": schema.subscription_type,
    }
    return {kind: root for kind, root in roots.items() if root}


def fields_of(kind: GraphQLNamedType | None) -> dict[str, GraphQLField]:
    return kind.fields if isinstance(kind, GraphQLObjectType | GraphQLInterfaceType) else {}


def signature_of(name: str, field: GraphQLField) -> str:
    """As in `order(id: ID!): Order`."""
    arguments = ", ".join(f"{key}: {it.type}" for key, it in field.args.items())
    return f"{name}({arguments}): {field.type}" if arguments else f"{name}: {field.type}"


def _broken(error: GraphQLError, name: str, hint: str = "") -> BrokenFileError:
    line = error.locations[0].line if error.locations else None
    return BrokenFileError(name, line, error.message.replace("<EOF>", "the end of the file"), hint)


def _with_types_to_extend(document: DocumentNode) -> DocumentNode:
    """One service of a federation may extend `Query` without defining it."""
    definitions = document.definitions
    defined = {node.name.value for node in definitions if isinstance(node, ObjectTypeDefinitionNode)}
    extended = {node.name.value for node in definitions if isinstance(node, ObjectTypeExtensionNode)}
    if extended <= defined:
        return document
    missing = parse(" ".join(f"type {name}" for name in sorted(extended - defined)))
    return DocumentNode(definitions=(*definitions, *missing.definitions))
