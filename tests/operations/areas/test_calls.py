"""Calls of other protocols as saved items: through tools, in exports and as code."""

import json

import pytest

from sendoff.model.errors import ConsentRequiredError, UsageError
from tests.support.project import AGENT

GRPC = {
    "target": "{{host}}",
    "method": "shop.Orders/Get",
    "message": {"id": 1, "password": "hunter2-hunter2"},
}
MIXED = {
    "collections/shop/_collection.yaml": "name: Shop",
    "collections/shop/a.yaml": "name: Me\nendpoint: http://localhost\nquery: '{ me }'\nvariables: {n: 1}",
    "collections/shop/b.yaml": "name: Get order\ntarget: localhost:1\nmethod: shop.Orders/Get",
}


async def test_a_call_is_saved_without_its_credential_and_then_listed_read_and_changed(project):
    saved = await project.call("save_call", AGENT, collection="Shop", create=True, name="Get", keys=GRPC)
    named = {"collection": "Shop", "request": "Get"}
    await project.call("save_call", AGENT, **named, keys={"protos": ["shop.proto"], "method": None})

    details = await project.call("get_request", AGENT, **named)

    assert (saved["method"], saved["url"]) == ("GRPC", "{{host}}/shop.Orders/Get")
    assert [it["name"] for it in saved["placeholders"]] == ["password"]
    assert json.loads(details["body"]) == {
        "type": "grpc",
        "message": {"id": 1, "password": "{{password}}"},
        "protos": ["shop.proto"],
    }
    assert (await project.call("list_collections"))["items"][0]["calls"] == {"GRPC": 1}


@pytest.mark.parametrize(
    ("keys", "said"),
    [({"url": "http://localhost"}, "name no protocol"), ({"type": "grpc", "mesage": {}}, "Unknown argument")],
)
async def test_keys_that_make_no_call_are_refused(project, keys, said):
    with pytest.raises(UsageError, match=said):
        await project.call("save_call", AGENT, collection="Shop", create=True, keys=keys)


async def test_erasing_a_credential_that_was_typed_into_a_call_takes_consent(project):
    project.write(MIXED | {"collections/shop/c.json.yaml": json.dumps({"name": "Typed", **GRPC})})

    with pytest.raises(ConsentRequiredError):
        await project.call(
            "save_call", AGENT, collection="Shop", request="Typed", keys={"message": {"id": 2}}
        )


async def test_a_call_takes_no_http_body_but_its_headers_can_be_changed(project):
    project.write(MIXED)
    named = {"collection": "Shop", "request": "Get order"}

    await project.call("update_request", AGENT, **named, headers={"x-trace": "1"})
    with pytest.raises(UsageError, match="has no HTTP method or body"):
        await project.call("update_request", AGENT, **named, body="{}")

    assert "metadata:" in (project.root / "collections/shop/b.yaml").read_text()


async def test_an_export_holds_graphql_as_http_and_names_what_it_leaves_out(project):
    project.write(MIXED)

    exported = await project.call("export_collection", AGENT, collection="Shop", format="postman")
    docs = await project.call("collection_docs", AGENT, collection="Shop")

    assert '\\"mode\\": \\"graphql\\"' in json.dumps(exported)
    assert "shop.Orders" not in json.dumps(exported)
    assert any("left out" in note and "Get order" in note for note in exported["notes"])
    assert "shop.Orders/Get" in json.dumps(docs)


async def test_graphql_can_be_written_as_code_and_grpc_says_that_it_cannot(project):
    project.write(MIXED)

    written = await project.call("request_snippet", AGENT, request="Me", language="curl")
    with pytest.raises(UsageError, match="Only HTTP and GraphQL"):
        await project.call("request_snippet", AGENT, request="Get order", language="curl")

    assert '"variables": {"n": 1}' in written["snippet"].replace('":{', '": {').replace('":1', '": 1')


async def test_a_variable_in_a_call_is_found_and_renamed(project):
    project.write(
        MIXED | {"collections/shop/c.yaml": "name: C\nserver: files\ntool: read\narguments: {p: '{{old}}'}"}
    )

    await project.call("rename_variable", AGENT, name="old", new_name="new", confirm=True)

    assert "{{new}}" in (project.root / "collections/shop/c.yaml").read_text()
