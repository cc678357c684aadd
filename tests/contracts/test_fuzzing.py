"""Fuzzing: what it finds in a real service, and what it never sends."""

import asyncio
import json
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from sendoff.contracts.apis import find_api
from sendoff.contracts.fuzzing import generating
from sendoff.contracts.fuzzing.findings import Tried
from sendoff.contracts.fuzzing.inputs import Inputs
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import send_once
from sendoff.model.errors import SendoffError
from sendoff.safety import network
from tests.support.api import Api, Reply
from tests.support.apis import A_PET, document, json_of
from tests.support.library import MOST_PAGES, serving_library
from tests.support.project import AGENT, PERSON
from tests.support.senders import give_senders

pytestmark = pytest.mark.usefixtures("character_tables")

FINE = {"200": {"description": "Fine"}}
PLAIN = document({"/ping": {"get": {"responses": FINE}, "delete": {"responses": FINE}}})


def parameter(name, place, **schema):
    return {"name": name, "in": place, "required": place == "path", "schema": schema}


SEARCH = document(
    {
        "/pets/{name}": {
            "post": {
                "parameters": [
                    parameter("name", "path", type="string"),
                    parameter("words", "query", type="array", items={"type": "string"}) | {"explode": False},
                    parameter("limit", "query", type="integer", maximum=9),
                    parameter("X-Note", "header", type="string"),
                    parameter("X-HTTP-Method-Override", "header", type="string"),
                ],
                "requestBody": json_of(A_PET),
                "responses": FINE,
            }
        }
    }
)


def inputs_of(pets):
    pets.describe(SEARCH)
    api = find_api(pets.project.dispatcher.session, "Pets")
    return Inputs(api, api.definition.endpoints[0], {})


async def test_a_crash_at_a_boundary_is_found_and_saved_as_a_request_that_fails_until_it_is_mended(project):
    with serving_library("boundary") as library:
        project.write({"specs/library.json": library.document})
        give_senders(project, library.url, "specs/library.json")
        files = set(project.root.iterdir())
        choices = {"random_cases": 0, "kinds": ["server_error"]}

        faulty = await project.call("api_fuzz", endpoints="create_book", **choices)

        [finding] = faulty["findings"]
        assert (faulty["verdict"], finding["endpoint"], finding["status"]) == ("FINDINGS", "POST /books", 500)
        assert json.loads(finding["request"]["body"])["pages"] == MOST_PAGES
        assert {it.name for it in set(project.root.iterdir()) - files} <= {".sendoff"}
        assert await project.call("get_fuzz_report") == faulty
        assert (await project.call("conformance"))["responses"] == 0
        assert (await project.call("get_run", run_id=faulty["runId"]))["verdict"] == "FINDINGS"

        [saved] = (await project.call("save_fuzz_finding", finding=finding["id"]))["requests"]
        assert (await project.call("send_request", request=saved["requestId"]))["verdict"] == "FINDINGS"
        library.faults.clear()
        await project.restart()  # the crash has cost it its connection
        assert (await project.call("send_request", request=saved["requestId"]))["verdict"] == "CLEAN"

        sound = await project.call("api_fuzz", exclude="log_in", **choices)
        assert (sound["verdict"], sound["findings"]) == ("CLEAN", [])
        assert all(it["statuses"].keys() & {"200", "201"} for it in sound["endpoints"])  # by ids that it made


async def test_findings_are_grouped_and_a_seed_gives_the_same_cases_again(pets):
    pets.describe(
        document({"/pets": {"post": {"requestBody": json_of(A_PET), "responses": {"200": json_of(A_PET)}}}})
    )
    pets.api.on("/pets", lambda seen: Reply({"id": 1}, 200 if seen.body else 418))

    report = await pets.project.call("api_fuzz", AGENT, seed=3, random_cases=10)
    first, pets.api.received = pets.api.received, []
    await pets.project.call("api_fuzz", AGENT, seed=3, random_cases=10)

    found = {(it["kind"], it["message"]): it for it in report["findings"]}
    assert found["response_departs", "$.name is missing"]["cases"] == report["cases"] - 1
    assert found["invalid_accepted", "body.name is missing"]["request"]["body"] == "{}"
    assert sum(message.startswith("body.name") for _, message in found) == 1
    assert ("undocumented_status", "status is 418, but the document has 200") in found
    assert [it.body for it in pets.api.received] == [it.body for it in first]


async def test_generated_text_is_sent_as_it_is_and_never_read_as_a_template(pets):
    case = {
        "path.name": "50%41",
        "query.words": ["{{baseUrl", "}}%41"],
        "header.X-Note": "{{baseUrl}}",
        "body": {"{{baseUrl}}": "{{$guid}}"},
    }

    await send_once(pets.project.dispatcher.session, PERSON, SendOptions(), inputs_of(pets).step(case))

    [seen] = pets.api.received
    assert seen.path == "/pets/50%2541"
    assert parse_qsl(urlsplit(seen.target).query) == [("words", "{{baseUrl,}}%41")]
    assert (seen.header("X-Note"), json.loads(seen.body)) == ("{{baseUrl}}", case["body"])


def test_a_case_cannot_become_a_request_to_another_endpoint(pets):
    inputs = inputs_of(pets)

    for name in ("", "..", "a/b", None):
        assert inputs.sendable({"path.name": name}) is None
    assert inputs.sendable({"path.name": "a", "body": {"_method": "delete"}}) is None
    assert inputs.sendable({"path.name": "a", "header.X-Note": "a\r\nb: c"}) is None
    assert inputs.sendable({"path.name": "a", "header.X-HTTP-Method-Override": "DELETE"}) == {
        "path.name": "a"
    }


def test_a_case_is_invalid_only_if_the_server_could_tell(pets):
    inputs = inputs_of(pets)

    def flaw(case):
        return inputs.flaw_of(inputs.sendable({"path.name": 1} | case))

    assert (
        flaw({"query.limit": "5", "query.words": False, "body": {"name": "Rex", "id": "read only"}}) is None
    )
    assert flaw({"query.limit": 10}) == "query.limit breaks the rule maximum: 9"
    assert flaw({"body": {"name": 1}}) == "body.name is integer, not string"


async def test_refusals_alone_are_never_clean_and_delete_is_sent_only_if_asked(pets):
    pets.describe(document({"/ping": {it: {"responses": {"401": FINE["200"]}} for it in ("get", "delete")}}))
    pets.answer("/ping", {}, 401)

    report = await pets.project.call("api_fuzz")
    await pets.project.call("api_fuzz", include_delete=True)

    assert (report["verdict"], report["endpoints"][0]["unverifiable"]) == (
        "UNVERIFIABLE",
        "Valid cases got only 401.",
    )
    assert [it.method for it in pets.api.received] == ["GET", "GET", "DELETE"]


async def test_a_login_page_that_every_case_is_sent_to_is_no_pass(pets):
    pets.describe(PLAIN)
    pets.api.on("/ping", Reply(status=302, headers={"Location": "/login"}))
    pets.answer("/login", "Who are you?")

    report = await pets.project.call("api_fuzz")

    assert (report["verdict"], report["endpoints"][0]["statuses"]) == ("UNVERIFIABLE", {"302": 1})


async def test_a_secret_that_a_crash_echoes_is_in_no_finding_and_no_saved_request(pets, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_DOOR", "a-long-door-code")
    described = {"parameters": [parameter("id", "path", type="string")], "responses": FINE}
    pets.describe(document({"/rooms/{id}": {"get": described}}))
    pets.project.write({"workspace.json": {"format": 1, "id": "test", "secrets": ["door"]}})
    pets.api.on("/rooms/a-long-door-code", lambda seen: Reply(f"No {seen.path}", 500))

    await pets.project.call("api_fuzz", PERSON, params={"id": "{{door}}"})
    report = await pets.project.call("get_fuzz_report", AGENT)
    await pets.project.call("save_fuzz_finding", AGENT)

    [saved] = (pets.project.root / "collections").rglob("fuzz-findings/get*.yaml")
    assert report["findings"][0]["response"] == "No /rooms/***"
    assert "a-long-door-code" not in json.dumps(report) + saved.read_text()
    assert "{{door}}" in saved.read_text()


def test_an_endpoint_that_soon_limits_its_rate_is_no_pass(pets):
    tried = Tried(find_api(pets.project.dispatcher.session, "Pets").endpoint("listPets"))
    for status in (200, 429, 429):
        tried.count(status, is_valid=True)

    assert tried.summary().unverifiable == "2 of its 3 cases got 429, and so tested nothing."


@pytest.mark.parametrize("address", ["127.0.0.1", "127.8.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0"])
def test_this_machines_addresses_are_local(address):
    network.refuse_remote([address], "It")
    assert network.is_local(address)


@pytest.mark.parametrize(
    "address", ["10.0.0.1", "169.254.0.9", "192.0.2.1", "fe80::1%eth0", "2002:7f00:1::", "::7f00:1"]
)
def test_a_name_with_any_other_address_is_refused(address):
    with pytest.raises(SendoffError, match="not on this machine"):
        network.refuse_remote(["127.0.0.1", address], "It")


async def test_each_redirect_is_judged_by_its_resolved_address(pets, api: Api, monkeypatch):
    judged = []
    monkeypatch.setattr(network, "is_local", lambda address: judged.append(address) or len(judged) == 1)
    pets.describe(PLAIN)
    api.on("/ping", Reply(status=302, headers={"Location": f"http://localhost:{api.server_port}/next"}))

    with pytest.raises(SendoffError, match="not on this machine"):
        await pets.project.call("api_fuzz")

    assert judged[1] in ("127.0.0.1", "::1")
    assert [it.path for it in api.received] == ["/ping"]


async def test_a_long_run_returns_its_id_and_can_be_cancelled(pets):
    pets.describe(PLAIN)
    arrived = pets.api.stall("/ping")

    report = await pets.project.call("api_fuzz", replace(AGENT, patience=0.01))
    await asyncio.to_thread(arrived.wait)
    await pets.project.restart()

    assert (report["state"], report["verdict"]) == ("running", "UNVERIFIABLE")
    latest = await pets.project.call("get_run", run_id=report["runId"])
    assert (latest["runId"], latest["state"], latest["verdict"]) == (report["runId"], "cancelled", "ERROR")


async def test_without_schemathesis_it_says_how_to_install_it(pets, monkeypatch):
    monkeypatch.setattr(generating, "find_spec", lambda _: None)

    with pytest.raises(SendoffError) as caught:
        await pets.project.call("api_fuzz")

    assert caught.value.problem.hint == "Run: pip install 'sendoff[fuzz]'"
