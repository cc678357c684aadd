"""The `openapi` check, conformance and coverage."""

import json

import pytest

from tests.support.api import Reply
from tests.support.apis import PETS, Provided, document, json_of
from tests.support.library import Library
from tests.support.project import AGENT, PERSON, Project

REX = {"id": 7, "name": "Rex"}
TOKEN = "eyJ-a-freshly-issued-token"


async def get_pet(pets: Provided, body: object, status: int = 200) -> dict:
    pets.answer("/pets/7", body, status)
    return await pets.project.call("send_request", url=f"{pets.api.url}/pets/7")


async def test_an_import_checks_each_request(project: Project, api) -> None:
    await project.call("import_definition", text=json.dumps(PETS | {"servers": [{"url": f"{api.url}/v2"}]}))
    api.on("/v2/pets", Reply("oops", 500))

    sent = await project.call("send_request", request="listPets")

    assert sent["checks"][0]["actual"] == "status is 500, but the document has 200"


async def test_a_request_without_the_check_is_warned_of(pets: Provided, project: Project) -> None:
    project.write({"collections/pets/rex.yaml": "name: Rex\nurl: '{{baseUrl}}/pets/7'"})
    pets.answer("/pets/7", {"id": 7})

    sent = await project.call("send_request", AGENT, request="Rex")

    assert (sent["outcome"], sent["warnings"]) == (
        "unchecked",
        ["Rex departs from specs/pets.json: $.name is missing."],
    )


@pytest.mark.parametrize(
    ("schema", "for_an_agent"), [({"type": "string"}, "passed"), ({"pattern": "^[^!]+$"}, "unverified")]
)
async def test_a_masked_value_never_passes_on_its_mask(
    pets: Provided, project: Project, schema: dict, for_an_agent: str
) -> None:
    answer = json_of({"properties": {"accessToken": schema}})
    pets.describe(document({"/login": {"post": {"responses": {"200": answer}}}}))
    pets.answer("/login", {"accessToken": TOKEN})

    sent = [await project.call("send_request", it, endpoint="POST /login") for it in (PERSON, AGENT)]
    recorded = await project.call("conformance", AGENT)

    assert [it["outcome"] for it in sent] == ["passed", for_an_agent]
    assert (recorded["verdict"], recorded["violations"]) == ("UNVERIFIABLE", [])
    assert [it["place"] for it in recorded["unverifiable"]] == ["$.accessToken"]


async def test_conformance_groups_what_history_holds(pets: Provided, project: Project) -> None:
    assert (await project.call("conformance"))["verdict"] == "UNVERIFIABLE"
    await get_pet(pets, REX)
    assert (await project.call("conformance"))["verdict"] == "CLEAN"

    for body, status in (({"id": 7}, 200), ({"id": 7}, 200), (REX | {"tags": [1, 2]}, 200), ({}, 418)):
        last = await get_pet(pets, body, status)
    found = await project.call("conformance", AGENT)

    assert [(it["kind"], it["place"], it["responses"], it["isInLatest"]) for it in found["violations"]] == [
        ("undeclared_status", "status", 1, True),
        ("wrong_type", "$.tags[*]", 1, True),
        ("missing_field", "$.name", 2, False),
    ]
    assert (found["verdict"], found["violations"][0]["ref"]["historyId"]) == ("FINDINGS", last["historyId"])


async def test_coverage_is_of_the_latest_run_unless_history_is_asked_for(
    pets: Provided, project: Project
) -> None:
    steps = [{"url": f"{pets.api.url}{path}"} for path in ("/pets/7?full=1", "/pets/8", "/owners")]
    project.write({"tests/pets.yaml": {"tests": steps}})
    pets.answer("/pets/8", {}, 503)
    assert (await project.call("api_coverage"))["verdict"] == "UNVERIFIABLE"

    await project.call("run_tests")
    await project.call("send_request", endpoint="listPets")
    of_run, of_all = [
        await project.call("api_coverage", AGENT, history=it, min_percent=50) for it in (False, True)
    ]

    assert [(it["seen"], it["unseen"], it["undeclared"]) for it in of_run["called"]] == [
        (["200"], ["404"], [503])
    ]
    assert [it["request"] for it in of_run["unknownPaths"]] == ["GET /owners"]
    assert [(it["verdict"], it["endpoints"]["percent"]) for it in (of_run, of_all)] == [
        ("FINDINGS", 33.3),
        ("CLEAN", 66.6),
    ]


async def test_a_schema_that_is_not_there_is_no_pass(pets: Provided, project: Project) -> None:
    answer = json_of({"properties": {"owner": {"$ref": "#/components/schemas/Ownr"}}})
    pets.describe(document({"/pets": {"get": {"responses": {"200": answer}}}}))
    pets.answer("/pets", {"owner": 1})

    sent = await project.call("send_request", endpoint="GET /pets")
    recorded = await project.call("conformance")

    assert sent["checks"][0]["status"] == "error"
    assert "$.owner should fit #/components/schemas/Ownr" in sent["checks"][0]["message"]
    assert (recorded["verdict"], recorded["unverifiable"][0]["kind"]) == ("UNVERIFIABLE", "unknown_schema")


async def test_only_an_apis_own_calls_are_held_against_it(pets: Provided, project: Project) -> None:
    def provider(name: str, base_url: str) -> dict:
        collection = {"name": name, "spec": f"specs/{name}.json", "variables": {"baseUrl": base_url}}
        described = PETS | {"paths": PETS["paths"] | {"/toys": {"get": {}}}}
        return {
            f"specs/{name}.json": json.dumps(described),
            f"collections/{name}/_collection.yaml": collection,
        }

    elsewhere = pets.api.url.replace("127.0.0.1", "localhost")
    project.write(provider("twin", pets.api.url) | provider("below", f"{pets.api.url}/below"))
    project.write(
        {
            "collections/twin/theirs.yaml": "name: Theirs\nurl: '{{baseUrl}}/pets'",
            "collections/pets/owned.yaml": "name: Owned\nurl: '{{baseUrl}}/owners/3/pets'",
            "collections/pets/other.yaml": f"name: Other\nurl: {elsewhere}/pets",
        }
    )
    await project.call("send_request", request="Theirs")
    await project.call("send_request", collection="below", endpoint="listPets")
    await project.call("send_request", spec="twin", operationId="GET /toys")
    own = [await project.call("send_request", request=it) for it in ("Owned", "Other")]

    coverage = await project.call("api_coverage", spec="Pets", history=True)

    assert [it.get("warnings", []) for it in own] == [[], []]
    assert coverage["called"] == []
    assert [it["request"] for it in coverage["unknownPaths"]] == ["GET /owners/3/pets"]


async def test_a_trial_is_not_the_latest_run(pets: Provided, project: Project) -> None:
    project.write({"tests/pets.yaml": {"tests": [{"url": f"{pets.api.url}/pets/7"}]}})
    run = await project.call("run_tests")
    sent_before = len(pets.api.received)
    await project.call("access_matrix", endpoints=["listPets"])

    assert len(pets.api.received) > sent_before
    assert (await project.call("api_coverage"))["runIds"] == [run["runId"]]


async def test_a_dropped_field_of_a_real_service_is_found(library: Library, project: Project) -> None:
    library.tokens["a-readers-token"] = "reader"
    auth = {"type": "bearer", "token": "a-readers-token"}
    made = await project.call("send_request", endpoint="create_author", auth=auth)
    reading = {
        "endpoint": "get_author",
        "params": {"author_id": json.loads(made["body"])["id"]},
        "auth": auth,
    }
    sound = await project.call("send_request", **reading)

    library.faults.add("dropped field")

    assert [it["verdict"] for it in (made, sound)] == ["CLEAN", "CLEAN"]
    assert (await project.call("send_request", **reading))["verdict"] == "FINDINGS"
    assert [it["place"] for it in (await project.call("conformance"))["violations"]] == ["$.name"]
