import json

import pytest

from sendoff.drift.routes import Route, inferred, operation_in, steps_of


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("/orders/17/items/3/", "/orders/{id}/items/{id}"),
        ("/files/0b1e4f0e-9c1d-4c57-8f0a-3a7f1c2d9e10", "/files/{id}"),
        ("/commits/9fceb02d0ae598e95dc970b74767f19372d61af8.json", "/commits/{id}.json"),
        ("/customers/cus_NffrFeUfNV2Hib", "/customers/{id}"),
        ("/links/aZ3kP9xQ", "/links/{id}"),
        ("/orders/ord_7:cancel", "/orders/{id}:cancel"),
        ("/users/ada%40example.com", "/users/{id}"),
        ("/hooks/***", "/hooks/{id}"),
        ("/rates/2026-03-01", "/rates/{date}"),
        ("/api/2/issues/ABC-12", "/api/2/issues/{id}"),
        ("/v1alpha1/oauth2/sha256/getUserByIdAndName", "/v1alpha1/oauth2/sha256/getUserByIdAndName"),
        ("/", "/"),
    ],
)
def test_ids_and_dates_become_variables(path, template):
    assert str(Route("GET", inferred(steps_of(path)))) == f"GET {template}"


def test_an_id_does_not_cover_a_word_but_a_named_variable_does():
    search = Route.named("GET /orders/search")

    assert not Route.named("GET /orders/{id}").covers(search)
    assert Route.named("GET /orders/{name}").covers(search)


def test_graphql_queries_are_told_apart_by_what_they_select():
    def step(query):
        return operation_in(json.dumps({"query": query}))

    assert step("query Me { user(id: 1) { name } }") == step("query Me {\n user(id: 2) {name}}")
    assert step("query Me { user { name } }") != step("query Me { user { name age } }")
    assert step("red shoes") == ()
    assert operation_in('{"jsonrpc": "2.0", "method": "tools/list"}') == ("#tools.list",)


@pytest.mark.parametrize("endpoint", ["POST /graphql#Me.1a2b3c", "POST /#sum", "GET /"])
def test_a_route_reads_back_from_its_name(endpoint):
    assert str(Route.named(endpoint)) == endpoint
