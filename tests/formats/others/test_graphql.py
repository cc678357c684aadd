import json

import pytest
from graphql import build_schema, graphql_sync, introspection_from_schema, parse, validate

from sendoff.model.errors import BrokenFileError
from tests.formats.others.steps import install, read
from tests.support.api import Reply

SDL = '''
"""A shop."""
schema { query: Root, mutation: Mutation, subscription: Subscription }
scalar DateTime
enum Status { OPEN PAID }
interface Node { id: ID! }
type Order implements Node {
  id: ID!, status: Status, at: DateTime, customer: Customer, old: Int @deprecated
  tax(country: String!): Float
}
type Customer implements Node { id: ID!, status: Int, orders: [Order!], friend: Customer }
type Edge { cursor: String, node: Order }
type Orders { edges: [Edge] }
type Hollow { inner(key: ID!): Order }
union Found = Order | Customer | Hollow
input Line { sku: ID!, quantity: Int! = 1, parts: [Line!]!, status: Status! }
input Filter { status: Status, since: DateTime, or: [Filter!] }
input Key @oneOf { id: ID, number: Int }
type Root {
  "One order."
  order("Which one." key: Key!): Order
  orders(first: Int, after: String, size: Int! = 5, filter: Filter!): Orders
  search(text: String!): [Found!]!
  node(id: ID!): Node
  hollow: Hollow
  version: String
}
type Mutation { place(lines: [Line!]!, password: String!): Order }
type Subscription { placed: Order }
'''
SCHEMA = build_schema(SDL)


def bodies(imported):
    return {step.request.name: step.request.as_body for step in imported.collections[0].steps()}


@pytest.mark.parametrize(
    "content", [SDL, {"data": introspection_from_schema(SCHEMA)}], ids=["SDL", "introspection"]
)
async def test_a_real_server_accepts_every_request(project, api, content):
    def answer(seen):
        sent = json.loads(seen.body)
        result = graphql_sync(SCHEMA, sent["query"], {"search": []}, variable_values=sent.get("variables"))
        return Reply(result.formatted)

    api.on("/graphql", answer)
    report = await install(project, "shop", content)
    project.write(
        {"environments/local.yaml": {"name": "Local", "variables": {"graphqlUrl": f"{api.url}/graphql"}}}
    )
    subscription = project.read("collections/shop/subscriptions/placed.yaml")
    await project.call("delete_request", collection="shop", request="placed", confirm=True)
    result = await project.call("run_collection", collection="shop", environment="Local")

    assert (result["verdict"], result["totals"]["checks"], report.placeholders) == ("CLEAN", 7, [])
    assert "subscription Placed" in subscription


def test_a_request_declares_its_arguments_and_selects_a_bounded_part():
    imported = read(SDL)
    order, orders = bodies(imported)["order"], bodies(imported)["orders"]

    assert (
        " ".join(order.query.split())
        == "query Order($key: Key!) { order(key: $key) { id status at customer { id status } } }"
    )
    assert "edges { cursor node { id status at" in " ".join(orders.query.split())
    assert json.loads(orders.variables) == {
        "filter": {"status": "OPEN", "since": "2030-01-31T12:00:00Z"},
        "first": 10,
    }
    assert next(imported.collections[0].steps()).request.description == "One order.\n\n- `key`: Which one."


def test_a_wide_and_tangled_schema_gives_short_requests():
    links = " ".join(f"to{other}: T{other}" for other in range(60))
    sdl = "type Query { start: T0 }\n" + "\n".join(
        f"type T{number} {{ id: ID {links} }}" for number in range(60)
    )
    query = bodies(read(sdl))["start"].query

    assert validate(build_schema(sdl), parse(query)) == []
    assert len(query.splitlines()) < 100


def test_one_service_of_a_federation_is_read_with_its_unknown_directives():
    sdl = 'type User @key(fields: "id") { id: ID! }\nextend type Query { me: User @auth }'
    assert " ".join(bodies(read(sdl))["me"].query.split()) == "query Me { me { id } }"


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (
            "type Query {\n  me: User\n  you",
            "a.graphql:3: Syntax Error: Expected ':', found the end of the file",
        ),
        ("type Query {\n  me: User\n}", "a.graphql:2: Unknown type 'User'"),
        ("type User { id: ID }", "no query and no mutation"),
        ({"__schema": {"queryType": {"name": "Query"}}}, "'types' is missing"),
    ],
)
def test_a_broken_schema_is_refused_with_the_cause(content, told):
    with pytest.raises(BrokenFileError, match=told):
        read(content, "a.graphql")
