"""Which kind of operation a document holds."""

from functools import lru_cache
from typing import Literal

from graphql import GraphQLError, get_operation_ast, parse

Kind = Literal["query", "mutation", "subscription"]


@lru_cache(maxsize=64)  # the guards, the speaker and the editor all ask
def kind_of(query: str, operation_name: str = "") -> Kind | None:
    """None if it cannot be parsed, or does not say which of its operations is meant."""
    try:
        operation = get_operation_ast(parse(query, no_location=True), operation_name or None)
    except (GraphQLError, RecursionError):
        return None
    return operation.operation.value if operation else None
