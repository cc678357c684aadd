"""Finding an API's endpoints, and sending to them."""

import json

import pytest

from sendoff.model.errors import RefusedError, UsageError
from sendoff.operations.areas.editing import list_check_types
from tests.support.apis import PETS, Provided
from tests.support.project import AGENT, Project

REX = {"id": 7, "name": "Rex"}


async def test_providers_come_first_and_a_file_of_schemas_is_no_api(pets: Provided, project: Project) -> None:
    project.write(
        {"specs/other.yaml": PETS, "specs/parts.yaml": "Pet: { type: object }", "specs/torn.yaml": "a: ["}
    )

    listed = (await project.call("list_providers", AGENT))["items"]

    assert [(it["name"], it["isProvider"], it.get("endpoints")) for it in listed] == [
        ("Pets", True, 3),
        ("other.yaml", False, 3),
        ("torn.yaml", False, None),
    ]
    assert "specs/torn.yaml" in listed[2]["problem"]["message"]
    assert pets.api.url not in str(listed)
    with pytest.raises(UsageError, match="more than one API"):
        await project.call("list_endpoints")


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ({"query": "STRAY"}, ["addPet"]),
        ({"query": "pets id"}, ["getPet"]),
        ({"tag": "pets", "method": "get"}, ["listPets"]),
        ({"provider": "specs/pets.json", "query": "invoice"}, []),
    ],
)
async def test_endpoints_are_searched(pets: Provided, project: Project, wanted: dict, found: list) -> None:
    assert [it["operationId"] for it in (await project.call("list_endpoints", **wanted))["items"]] == found


async def test_an_endpoint_is_described_by_direction(pets: Provided, project: Project) -> None:
    project.write({"collections/pets/add.yaml": "id: add\nmethod: POST\nurl: '{{baseUrl}}/pets'"})

    described = await project.call("describe_endpoint", AGENT, endpoint="post /pets")

    assert described["body"]["type"] == "{name: string(1..), tags?: string[]}"
    assert described["responses"][0]["body"]["type"] == "{id: integer, name: string(1..), tags?: string[]}"
    assert json.loads(described["request"]["body"]) == {"name": "string", "tags": ["string"]}
    assert [it["requestId"] for it in described["savedRequests"]] == ["add"]


async def test_an_endpoint_is_sent_with_overrides_and_checked(pets: Provided, project: Project) -> None:
    pets.answer("/pets", [REX])
    pets.answer("/pets/7", {"id": "7"})

    listed = await project.call("send_request", AGENT, endpoint="listPets", params={"tag": ["a b", "c"]})
    one = await project.call(
        "send_request",
        AGENT,
        provider="Pets",
        endpoint="getPet",
        params={"id": "{{pet}}"},
        variables={"pet": 7},
    )

    assert [seen.target for seen in pets.api.received] == ["/pets?tag=a%20b&tag=c", "/pets/7"]
    assert (listed["verdict"], one["verdict"]) == ("CLEAN", "FINDINGS")
    assert set(one["checks"][0]["actual"].split("; ")) == {"$.id is string, not integer", "$.name is missing"}


@pytest.mark.parametrize(
    ("params", "complaint"), [({}, "needs a value for id"), ({"id": 1, "idd": 2}, 'no parameter "idd"')]
)
async def test_a_path_is_never_made_up(
    pets: Provided, project: Project, params: dict, complaint: str
) -> None:
    with pytest.raises(UsageError, match=complaint):
        await project.call("send_request", endpoint="getPet", params=params)

    assert pets.api.received == []


async def test_auth_is_the_saved_requests_or_else_the_collections(pets: Provided, project: Project) -> None:
    secured = PETS | {
        "security": [{"key": []}],
        "components": {"securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }
    pets.describe(secured)
    collection = {"spec": "specs/pets.json", "variables": {"baseUrl": pets.api.url}}
    project.write(
        {
            "collections/pets/_collection.yaml": collection | {"auth": {"type": "bearer", "token": "reader"}},
            "collections/pets/admin/_folder.yaml": "auth: { type: bearer, token: writer }",
            "collections/pets/admin/add.yaml": "operation: POST /pets\nurl: x",
        }
    )

    for endpoint in ("listPets", "addPet"):
        await project.call("send_request", endpoint=endpoint)

    assert [seen.header("Authorization") for seen in pets.api.received] == ["Bearer reader", "Bearer writer"]


async def test_a_document_in_several_files_is_bound_and_followed(project: Project, api) -> None:
    described = json.dumps(PETS).replace("#/components/schemas/Pet", "../schemas/pet.yaml")
    project.write({"api/openapi.json": described, "schemas/pet.yaml": "required: [name]"})
    await project.call("bind_provider", AGENT, spec="api/openapi.json", collection="Zoo", base_url=api.url)
    before = await project.call("describe_endpoint", spec="Zoo", endpoint="getPet")

    project.write({"schemas/pet.yaml": "properties: { legs: { type: integer } }"})

    after = await project.call("describe_endpoint", spec="Zoo", endpoint="getPet")
    assert [it["responses"][0]["body"]["type"] for it in (before, after)] == ["any", "{legs?: integer}"]


async def test_an_endpoint_is_found_by_a_search_of_the_workspace(pets: Provided, project: Project) -> None:
    (hit,) = (await project.call("search_workspace", query="getPet"))["items"]

    assert hit["kind"] == "endpoint"
    assert hit["ref"] == {"kind": "api", "path": "specs/pets.json", "endpoint": "GET /pets/{id}"}


async def test_a_file_name_that_two_documents_share_is_not_guessed(pets: Provided, project: Project) -> None:
    project.write({"specs/old/pets.json": project.read("specs/pets.json")})
    bound = await project.call("bind_provider", spec="specs/old/pets.json", collection="Old")

    assert (bound["name"], bound["spec"], bound["endpoints"]) == ("Old", "specs/old/pets.json", 3)
    with pytest.raises(UsageError, match="more than one API"):
        await project.call("list_endpoints", spec="pets.json")


async def test_a_misspelt_tag_is_named(pets: Provided, project: Project) -> None:
    with pytest.raises(UsageError, match='no tag "Pest"'):
        await project.call("list_endpoints", tag="Pest")


async def test_the_editor_spells_the_checks_keys_as_files_do(project: Project) -> None:
    options = {it.name: it.options for it in (await project.run(list_check_types)).types}

    assert [it.name for it in options["openapi"]] == ["spec", "operationId"]


async def test_an_outline_puts_untagged_endpoints_last_and_can_give_one_alone(
    pets: Provided, project: Project
) -> None:
    whole = await project.call("openapi_outline", AGENT)
    (one,) = (await project.call("openapi_outline", AGENT, operation_id="GET /pets/{id}"))["items"]

    assert [it["operationId"] for it in whole["items"]] == ["listPets", "addPet", "getPet"]
    assert whole["byTag"] == {"Pets": 2}
    assert [it["name"] for it in one["parameters"]] == ["id"]
    assert [it["status"] for it in one["responses"]] == ["200", "404"]


async def test_a_base_url_with_a_password_is_not_written_by_binding(project):
    project.write(
        {"specs/zoo.json": {"openapi": "3.0.3", "info": {"title": "Zoo", "version": "1"}, "paths": {}}}
    )
    address = "http://keeper:hunter2-hunter2@localhost"

    with pytest.raises(RefusedError, match="looks like one"):
        await project.call("bind_provider", AGENT, spec="specs/zoo.json", collection="Zoo", base_url=address)
