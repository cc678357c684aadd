"""The shop's products in GraphQL, with a subscription to their prices."""

from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from itertools import cycle
from typing import TYPE_CHECKING

from sendoff.demo.shop import PRICES_IN_CENTS, Reply
from sendoff.model.exact_json import Json

if TYPE_CHECKING:
    from graphql import GraphQLSchema

PATH = "/graphql"
SUBPROTOCOL = "graphql-transport-ws"

_SDL = """
"Something that the shop sells."
type Product { sku: ID!, priceCents: Int! }

type Query {
  "All that is on sale."
  products: [Product!]!
  "One product, or null."
  product(sku: ID!): Product
}

type Subscription {
  "The price of each product in turn."
  priceChanged: Product!
}
"""
_PRODUCTS = {sku: {"sku": sku, "priceCents": cents} for sku, cents in PRICES_IN_CENTS.items()}


@cache
def _schema() -> "GraphQLSchema":
    from graphql import build_schema

    return build_schema(_SDL)


def answer(body: dict[str, Json]) -> Reply:
    root = {"products": list(_PRODUCTS.values()), "product": lambda _, sku: _PRODUCTS.get(sku)}
    return Reply(HTTPStatus.OK, _result(body, root))


def events(operation: dict[str, Json]) -> Iterator[Json]:
    """Without end."""
    return (_result(operation, {"priceChanged": product}) for product in cycle(_PRODUCTS.values()))


def _result(operation: dict[str, Json], root: dict[str, object]) -> Json:
    from graphql import graphql_sync

    variables = operation.get("variables")
    return graphql_sync(
        _schema(),
        str(operation.get("query", "")),
        root,
        variable_values=variables if isinstance(variables, dict) else None,
        operation_name=operation.get("operationName"),
    ).formatted
