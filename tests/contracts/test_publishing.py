"""A provider's endpoints as tools: which there are, and what an agent is told of them."""

import json
import re
import subprocess
import sys
from contextlib import AsyncExitStack

import jsonschema_rs
import pytest
from click.testing import CliRunner

from sendoff.cli.main import sendoff
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.operations.areas.api_publishing import open_publication, publish_api, unpublish_api
from sendoff.operations.areas.history import clear_history
from sendoff.operations.catalogue import load_catalogue
from tests.mcp_server.test_flow_tools import Heard, exposing, names_listed
from tests.operations.test_registry import assert_plain
from tests.support import corpus
from tests.support.agents import local_client
from tests.support.apis import A_PET, PETS, document, json_of
from tests.support.project import AGENT


def get(name, **more):
    return {"get": {"operationId": name, "responses": {"200": {"description": "It"}}, **more}}


def own_tools(project):
    return {name: it for name, it in project.dispatcher.tools.items() if it.module.endswith("api_tools")}


async def reasons(project):
    lines = (await project.call("list_api_tools", AGENT))["items"]
    return {it["endpoint"]: it.get("tool") or it["reason"] for it in lines}


async def test_nothing_is_a_tool_until_a_person_says_so_outside_the_workspace(pets):
    project = pets.project
    assert not own_tools(project)
    assert "Only a person" in (await reasons(project))["GET /pets"]
    files = {file: file.read_bytes() for file in project.root.rglob("*.*") if ".sendoff" not in file.parts}

    await project.run(publish_api)
    assert list(own_tools(project)) == ["pets_list_pets", "pets_add_pet", "pets_get_pet"]
    assert all(file.read_bytes() == content for file, content in files.items())

    await project.run(unpublish_api)
    with pytest.raises(NotFoundError):
        await project.call("pets_list_pets", AGENT)


async def test_the_catalogue_says_why_each_endpoint_is_missing(pets):
    upload = {"content": {"application/octet-stream": {}}}
    paths = {
        "/fine": get("fine", tags=["Open"]),
        "/old": get("old", deprecated=True, tags=["Open"]),
        "/own": get("own", tags=["Open"], **{"x-internal": True}),
        "/path": get("path", tags=["Open"]) | {"x-internal": True},
        "/tag": get("tag", tags=["Open", "Staff"]),
        "/other": get("other", tags=["Other"]),
        "/write": {"post": {"tags": ["Open"]}},
        "/file": get("file", tags=["Open"], requestBody=upload),
        "/away": get("away", tags=["Open"], servers=[{"url": "http://127.0.0.1:1"}]),
        "/built-in": get("sendRequest", tags=["Open"]),
        "/flow": get("ping", tags=["Open"]),
    }
    pets.describe(document(paths) | {"tags": [{"name": "Staff", "x-internal": True}]})
    pets.project.write({"tests/ping.yaml": exposing("ping")})

    await pets.project.run(publish_api, tags=["open"], read_only=True, prefix="")

    expected = ["fine", "deprecated", *["x-internal"] * 3, "not tagged Open", "read-only", "a file"]
    expected += ["server of its own", "called send_request", "called ping"]
    for said, words in zip((await reasons(pets.project)).values(), expected, strict=True):
        assert words in said
    assert list(own_tools(pets.project)) == ["fine"]
    with pytest.raises(NotFoundError, match='no tag "Opne"'):
        await pets.project.run(publish_api, tags=["Opne"])


async def test_a_name_is_short_and_stays_with_its_endpoint(pets):
    long = "listEveryPetThatWasEverTakenInByThisShelter"
    paths = {"/a": get(f"{long}A"), "/b": get(f"{long}B"), "/c": get("twin"), "/d": get("Twin")}
    paths |= {"/e/{id}": {"get": {}}, "/f/{id}": get("read_one_f__id__get")}
    pets.describe(document(paths))
    await pets.project.run(publish_api)
    before = await reasons(pets.project)

    pets.describe(document({"/new": get("new"), **dict(reversed(paths.items()))}))
    pets.project.write({"collections/pets/_collection.yaml": {"name": "Animals", "spec": "specs/pets.json"}})
    await pets.project.run(publish_api)

    assert len(set(before.values())) == 6
    assert all(re.fullmatch(r"pets_\w{1,35}", name) for name in before.values())
    assert before["GET /e/{id}"] == "pets_get_e_by_id"
    assert before["GET /f/{id}"] == "pets_read_one"
    assert before.items() <= (await reasons(pets.project)).items()


async def test_a_schema_is_plain_and_keeps_what_it_can(pets):
    cat = {"allOf": [A_PET, {"properties": {"lives": {"type": ["integer", "null"], "maximum": 9}}}]}
    dog = {
        "required": ["bark"],
        "allOf": [A_PET],
        "properties": {"bark": {"oneOf": [{"const": "a"}, {"const": "b"}]}},
    }
    dog["properties"]["friends"] = {"type": "array", "items": {"$ref": "#/components/schemas/Dog"}}
    names = [("query", "environment"), ("query", "Born<"), ("header", "Authorization"), ("header", "X-Key")]
    operation = {
        "parameters": [{"in": place, "name": name} for place, name in names],
        "requestBody": json_of({"oneOf": [cat, {"$ref": "#/components/schemas/Dog"}]}),
    }
    described = document({"/pets": {"put": operation}}, Dog=dog)
    described["components"]["securitySchemes"] = {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}
    pets.describe(described)
    await pets.project.run(publish_api)

    schema = own_tools(pets.project)["pets_put_pets"].input_schema
    body = schema["properties"]["body"]

    assert_plain(schema)
    assert list(schema["properties"])[:3] == ["query_environment", "born_lt", "body"]
    assert (body["required"], set(body["properties"])) == (
        ["name"],
        {"name", "tags", "lives", "bark", "friends"},
    )
    assert body["properties"]["lives"] == {"type": "integer", "maximum": 9}
    assert body["properties"]["bark"] == {"type": "string", "enum": ["a", "b"]}


def example_shown(pets):
    return own_tools(pets.project)["pets_add_pet"].description.rpartition("Example: pets_add_pet ")[2]


async def example_after(pets, body, status=201, **more):
    pets.answer("/pets", {"id": 1, "name": "Rex"}, status)
    await pets.project.call("send_request", endpoint="addPet", body=json.dumps(body), **more)
    return example_shown(pets)


async def test_an_example_is_a_scrubbed_success_and_then_stays(pets, monkeypatch):
    pets.project.write({"environments/live.yaml": {"name": "Live", "production": True}})
    await pets.project.run(publish_api)

    assert "only the shape" in await example_after(pets, {"name": ""}, 422)
    assert "only the shape" in await example_after(
        pets, {"name": "Real"}, environment="Live", allow_production=True
    )
    login = {"name": "later-a-secret", "user": "ann", "password": "hunter2-hunter2"}
    shown = await example_after(pets, login)
    assert (
        shown == '{"body":{"name":"later-a-secret","user":"…","password":"…"}} (from a call that succeeded)'
    )
    assert await example_after(pets, {"name": "Newer"}) == shown

    monkeypatch.setenv("SENDOFF_SECRET_WORD", "later-a-secret")
    async with local_client(pets.project) as client:
        assert "later-a-secret" not in (await client.list_tools()).model_dump_json()


async def test_an_example_outlasts_edits_to_the_collection_and_the_document(pets):
    await pets.project.run(publish_api)
    first = await example_after(pets, {"name": "First"})
    await example_after(pets, {"name": "Newer"})

    pets.project.write({"collections/pets/health.yaml": {"name": "Health", "url": "{{baseUrl}}/health"}})
    assert example_shown(pets) == first
    pets.describe(document(PETS["paths"] | {"/toys": get("listToys")}))
    assert example_shown(pets) == first


async def test_an_example_is_masked_by_what_is_learned_later(pets, monkeypatch):
    async def example_listed():
        await pets.project.call("list_api_tools")
        return json.loads(example_shown(pets).partition(" (")[0])["body"]

    await pets.project.run(publish_api)
    await example_after(pets, {"name": "Rex", "user": "ann", "phrase": "open-sesame"})

    monkeypatch.setenv("SENDOFF_SECRET_WORD", "open-sesame")
    assert await example_listed() == {"name": "Rex", "user": "…", "phrase": "…"}
    pets.project.write({"workspace.json": {"format": 1, "id": "test", "redact": {"paths": ["$.name"]}}})
    assert await example_listed() == {"name": "…", "user": "…", "phrase": "…"}


@pytest.mark.parametrize("rest", ["", "variables: [broken"])
async def test_an_example_goes_when_its_environment_becomes_production(pets, rest):
    pets.project.write({"environments/live.yaml": "name: live\n"})
    await pets.project.run(publish_api)
    assert "Real" in await example_after(pets, {"name": "Real"}, environment="live")

    pets.project.write({"environments/live.yaml": f"name: live\nproduction: true\n{rest}"})

    assert "only the shape" in example_shown(pets)


async def test_an_example_goes_with_history_even_if_more_was_sent_since(pets):
    await pets.project.run(publish_api)
    assert "Rex" in await example_after(pets, {"name": "Rex"})

    await pets.project.run(clear_history, confirm=True)

    assert "only the shape" in await example_after(pets, {"name": ""}, 422)


async def test_an_example_does_not_follow_the_collection_to_another_address(pets):
    await pets.project.run(publish_api)
    assert "Rex" in await example_after(pets, {"name": "Rex"})

    moved = {"name": "Pets", "spec": "specs/pets.json", "variables": {"baseUrl": f"{pets.api.url}/v2"}}
    pets.project.write({"collections/pets/_collection.yaml": moved})

    assert "only the shape" in example_shown(pets)


async def test_it_lapses_when_the_collection_is_bound_to_another_document(pets):
    await pets.project.run(publish_api)
    pets.project.write({"specs/other.json": PETS})
    await pets.project.call("bind_provider", AGENT, spec="specs/other.json", collection="Pets")

    assert not own_tools(pets.project)
    with pytest.raises(UsageError, match="no longer bound"):
        await pets.project.call("list_api_tools", spec="Pets")

    await pets.project.run(publish_api, spec="Pets")
    pets.project.write({"specs/other.json": "{"})
    assert not own_tools(pets.project)
    assert "other.json" in (await pets.project.run(open_publication, spec="Pets")).problem.message


async def test_annotations_are_true_and_a_read_only_server_sends_nothing(pets):
    pets.answer("/pets", [])
    pets.describe(document(PETS["paths"] | {"/odd": get("odd", summary="Cut in two: \ud83d")}))
    await pets.project.run(publish_api)

    async with local_client(pets.project) as client:
        hints = {it.name: it.annotations for it in (await client.list_tools()).tools}
    assert not hints["pets_list_pets"].destructive_hint
    assert hints["pets_list_pets"].open_world_hint
    assert hints["pets_add_pet"].destructive_hint
    assert not hints["pets_add_pet"].idempotent_hint

    async with local_client(pets.project, read_only=True) as client:
        assert {"pets_list_pets", "pets_add_pet"} & set(await names_listed(client)) == set()
        assert (await client.call_tool("pets_list_pets", {})).structured_content["code"] == "read_only"

    async with local_client(pets.project, minimal=True) as client:
        found = (await client.call_tool("search_tools", {"query": "list the pets"})).structured_content
        answer = await client.call_tool("call_tool", {"name": found["items"][0]["name"]})
    assert (answer.structured_content["body"], len(pets.api.received)) == ("[]", 1)


@pytest.mark.parametrize("era", ["legacy", "auto"])
async def test_a_client_is_told_of_the_choice_and_of_the_document(pets, era):
    heard = Heard()
    async with (
        local_client(pets.project, era=era, hear=heard) as client,
        AsyncExitStack() as streams,
    ):
        assert "pets_get_pet" not in await names_listed(client)
        if era != "legacy":
            await streams.enter_async_context(client.listen(tools_list_changed=True))

        await pets.project.run(publish_api)
        await heard.get()
        assert "pets_get_pet" in await names_listed(client)

        pets.describe(document({"/vets": get("listVets")}))
        await heard.get()
        assert {"pets_get_pet", "pets_list_vets"} & set(await names_listed(client)) == {"pets_list_vets"}


def test_the_commands_publish_list_and_take_back(pets):
    def said(*arguments):
        return CliRunner().invoke(sendoff, ["api", *arguments, "-w", str(pets.project.root)]).output

    assert "3 of 3 endpoints would be tools" in said("publish", "--dry-run")
    assert "was not published" in said("unpublish")
    said("publish", "Pets", "--tag", "Pets", "--read-only", "--prefix", "zoo")
    assert re.search(r"(?s)zoo_list_pets +GET /pets.*POST /pets +Only read-only.*1 of 3", said("tools"))
    assert "no longer published" in said("unpublish")


def test_listing_imports_nothing_of_it_while_nothing_is_published(pets, monkeypatch):
    """The fingerprint is fixed, since a source file that is saved meanwhile would outdate the catalogue."""
    program = """if True:
        import sys
        from sendoff.operations import catalogue
        from sendoff.operations.opening import open_workspace

        catalogue._fingerprint = lambda source: "unchanged"
        assert open_workspace(sys.argv[1]).tools
        assert not {"sendoff.contracts", "sendoff.openapi", "sendoff.formats"} & sys.modules.keys()
    """
    monkeypatch.setattr("sendoff.operations.catalogue._fingerprint", lambda source: "unchanged")
    load_catalogue.__wrapped__(
        pets.project.dispatcher.session.home.cache
    )  # which writes it for the other process

    subprocess.run([sys.executable, "-c", program, pets.project.root], check=True, timeout=60)


async def test_every_real_document_gives_tools_that_clients_accept(project):
    """They name other people's hosts, so none is called."""
    documents = [file for file in corpus("openapi").iterdir() if file.name != "expected.json"]
    for file in documents:
        collection = {"name": file.stem, "spec": f"specs/{file.name}"}
        project.write(
            {f"specs/{file.name}": file.read_bytes(), "collections/api/_collection.yaml": collection}
        )
        catalogue = await project.run(publish_api, spec=file.stem)

        tools = own_tools(project)
        assert len(tools) == catalogue.tools > len(catalogue.entries) / 2, file.name
        for tool in tools.values():
            assert re.fullmatch(r"[a-z]\w{0,39}", tool.name)
            assert len(tool.description) <= 1000
            assert all(part in tool.description for part in ("When to use:", "When not:", "Example:"))
            assert_plain(tool.input_schema)
            jsonschema_rs.meta.validate(json.loads(json.dumps(tool.input_schema, allow_nan=False)))
            assert all(re.fullmatch(r"[a-z][a-z0-9_]{0,63}", it) for it in tool.input_schema["properties"])
    assert documents
