"""Resources and completions, in both protocol eras."""

import json
from urllib.parse import quote

import pytest
from mcp.shared.exceptions import MCPError
from mcp_types import INVALID_PARAMS, PromptReference, ResourceTemplateReference

from sendoff.onboarding.skill import skill_text
from tests.support.agents import ERAS, local_client
from tests.support.api import Reply

REQUEST = "sendoff://collections/{collection}/requests/{request}"


async def read(client, path):
    (content,) = (await client.read_resource(f"sendoff://{path}")).contents
    return json.loads(content.text) if content.mime_type == "application/json" else content.text


async def completed(client, argument, typed, **others):
    reference = ResourceTemplateReference(uri=REQUEST)
    return (await client.complete(reference, {"name": argument, "value": typed}, others)).completion


@pytest.mark.parametrize("era", ERAS)
async def test_every_listed_resource_is_read_and_shows_the_workspace(sample, era):
    await sample.call("send_request", request="Log in")
    sample.write({"collections/shop/lost.yaml": {"name": "Lost", "url": "{{baseUrl}}/lost"}})
    await sample.call("set_request_checks", collection="Shop", request="Lost", checks=[{"type": "no-error"}])
    await sample.call("send_request", request="Lost")

    async with local_client(sample, era=era, read_only=True) as client:
        listed = (await client.list_resources()).resources
        templates = (await client.list_resource_templates()).resource_templates
        found = {path: await read(client, path) for path in (it.uri.partition("//")[2] for it in listed)}
        request = await read(client, "collections/Shop/requests/Create%20order")
        assert "sendoff://skill" in client.instructions

    assert list(found) == [
        "skill",
        "guide",
        "workspace",
        "attention",
        "response/last",
        "collections/shop",
        "spec/shop",
    ]
    assert [it.uri_template for it in templates] == [
        "sendoff://collections/{collection}",
        REQUEST,
        "sendoff://spec/{provider}",
    ]
    assert found["spec/shop"] == sample.read("specs/shop.yaml")
    assert found["skill"] == skill_text()
    assert "| `json-schema` |" in found["guide"]
    assert found["workspace"]["environments"]["items"][0]["variables"] == ["baseUrl", "username"]
    assert "127.0.0.1" not in json.dumps(found["workspace"])
    assert "Lost" in json.dumps(found["attention"]["items"])
    last = found["response/last"]
    assert (last["name"], last["status"], last["checks"][0]["passed"]) == ("Lost", 404, False)
    assert last["request"]["url"].endswith("/lost")
    assert found["collections/shop"].startswith("# Shop\n\nThe demo API.")
    assert (request["method"], request["extract"]) == ("POST", {"orderId": "$.id"})


async def test_what_is_read_is_masked_bounded_and_audited(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", secret := "Zq81-very-secret")
    api.on("/", Reply(f"{secret} {'x' * 50_000}"))
    project.write(
        {
            "collections/c/_collection.yaml": {"docs": f"Use {secret}. {'y' * 50_000}"},
            "collections/c/a.yaml": {"url": api.url, "headers": {"X-Api-Key": "typed-Credential9"}},
        }
    )
    await project.call("send_request", request="a")

    async with local_client(project) as client:
        last, docs, request = [
            await read(client, path)
            for path in ("response/last", "collections/c", "collections/c/requests/a")
        ]

    assert not any(hidden in f"{last}{docs}{request}" for hidden in (secret, "typed-Credential9"))
    assert (len(last["body"]), last["nextOffset"]) == (20_000, 20_000)
    assert "> Truncated: these are 20,000 of 50," in docs
    audited = project.dispatcher.session.workspace.database.rows(
        "SELECT operation FROM audit WHERE caller LIKE 'agent%' ORDER BY rowid"
    )
    assert [row[0] for row in audited] == ["read_response", "collection_docs", "get_request"]


async def test_a_name_may_have_slashes_spaces_and_any_script_encoded_or_not(project):
    collection, request = "Zoë / 店 100%", "GET /a b/requests/{id}?x#y"
    project.write(
        {
            "collections/c/_collection.yaml": {"name": collection},
            "collections/c/a.yaml": {"name": request, "url": "u"},
        }
    )

    async with local_client(project) as client:
        uri = (await client.list_resources()).resources[-1].uri
        assert (await read(client, uri.partition("//")[2])).startswith(f"# {collection}")
        for spelt in (lambda name: quote(name, safe=""), str):
            found = await read(client, f"collections/{spelt(collection)}/requests/{spelt(request)}")
            assert found["name"] == request


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize(
    ("path", "words"),
    [("guid", "sendoff://guide"), ("collections/Shap", '"Shop"'), ("response/last", "History has no entry")],
)
async def test_what_is_not_there_is_an_error_with_a_hint(sample, era, path, words):
    async with local_client(sample, era=era) as client:
        with pytest.raises(MCPError, match=words) as refused:
            await read(client, path)

    assert (refused.value.code, refused.value.data["code"]) == (INVALID_PARAMS, "not_found")


async def test_many_collections_come_in_pages_and_are_completed_up_to_the_limit(project):
    project.write({f"collections/c{number:03}/_collection.yaml": "{}" for number in range(130)})

    async with local_client(project) as client:
        first = await client.list_resources()
        second = await client.list_resources(cursor=first.next_cursor)
        completion = await completed(client, "collection", "")
        with pytest.raises(MCPError, match="cursor"):
            await client.list_resources(cursor="nonsense")

    assert (len(first.resources), len(second.resources), second.next_cursor) == (105, 30, None)
    assert second.resources[0].name == "c100"
    assert (len(completion.values), completion.total, completion.has_more) == (100, 130, True)


@pytest.mark.parametrize("era", ERAS)
async def test_each_completion_names_one_thing(sample, era):
    sample.write({"collections/shop/twin.yaml": {"id": "twin", "name": "Get order", "url": "u"}})

    async with local_client(sample, era=era) as client:
        assert (await completed(client, "collection", "sh")).values == ["Shop"]
        assert (await completed(client, "request", "", collection="Sho")).values == []
        assert (await completed(client, "request", "orders / cr")).values == ["Orders / Create order"]
        twins = (await completed(client, "request", "get ord", collection="Shop")).values
        ids = [(await read(client, f"collections/Shop/requests/{value}"))["id"] for value in twins]

        prompt = PromptReference(name="import_and_test")
        environments = await client.complete(prompt, {"name": "environment", "value": "L"})
        sources = await client.complete(prompt, {"name": "source", "value": ""})

    assert sorted(ids) == ["get-order", "twin"]
    assert (environments.completion.values, sources.completion.values) == (["Local"], [])
