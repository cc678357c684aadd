"""Calling a published endpoint."""

import json

import pytest

from sendoff.model.approval import Decision
from sendoff.model.caller import Caller
from sendoff.model.errors import RefusedError, SendoffError, UsageError
from sendoff.operations.areas.access import list_agent_calls
from sendoff.operations.areas.api_publishing import publish_api
from tests.support.agents import sdk_client
from tests.support.apis import document, json_of
from tests.support.desk import Overseer
from tests.support.library import PASSWORDS
from tests.support.project import AGENT


@pytest.fixture
async def staffed(project, library, monkeypatch):
    """The library, published as its reader, who logs in."""
    monkeypatch.setenv("SENDOFF_SECRET_READERPASSWORD", PASSWORDS["reader"])
    login = {"url": "{{baseUrl}}/auth/login", "method": "POST", "auth": {"type": "none"}}
    login |= {"name": "Enter", "json": {"username": "{{user}}", "password": "{{readerPassword}}"}}
    senders = {name: {"variables": {"user": name}} for name in ("admin", "reader")}
    staff = {"auth": {"type": "login", "request": "Enter"}, "senders": senders}
    manifest = {"format": 1, "id": "test", "secrets": ["readerPassword"], "authProviders": {"staff": staff}}
    project.write({"workspace.json": manifest, "collections/library/enter.yaml": login})
    await project.restart(as_server=True)
    return await project.run(publish_api, sender="reader")


async def all_of_history(project):
    entries = (await project.call("history_list", AGENT))["items"]
    return [project.dispatcher.session.workspace.history.exchange(it["historyId"]) for it in entries]


async def test_a_real_client_calls_a_real_service_and_never_learns_as_whom(project, library, staffed):
    library.faults.add("dropped field")
    async with sdk_client(project.root) as client:
        listed = [it for it in (await client.list_tools()).tools if it.name.startswith("library_")]
        made = await client.call_tool("library_create_author", {"body": '{"name": "Ada"}'})
        read = await client.call_tool("library_get_author", {"authorId": 101})
        refused = await client.call_tool("library_list_users", {})
        catalogue = await client.call_tool("list_api_tools", {})

    assert library.shelves["authors"][101]["name"] == "Ada"
    assert (made.structured_content["status"], made.structured_content["verdict"]) == (201, "CLEAN")
    assert "$.name is missing" in read.structured_content["checks"][0]["actual"]
    assert (refused.is_error, refused.structured_content["status"]) == (True, 403)
    assert "library_log_in" not in [it.name for it in listed]

    history = await all_of_history(project)
    seen = "".join(it.model_dump_json() for it in (*listed, made, read, refused, catalogue, *history))
    assert len(history) == 3
    assert not [word for word in ("reader", "staff", "Enter", *library.tokens) if word in seen]
    assert (await project.run(list_agent_calls, query="library_create_author")).items[0].outcome == "ok"


async def test_the_card_names_the_identity_and_a_no_sends_nothing(project, library, staffed):
    person = Overseer(project, Decision.ALLOWED, Decision.DENIED)

    with pytest.raises(RefusedError):
        await project.call("library_create_author", person.agent(), body={"name": "Ada"})

    assert (person.shown[-1].name, person.shown[-1].identity) == ("library_create_author", "reader of staff")
    assert not library.shelves["authors"]


async def test_only_a_person_is_told_why_the_identity_failed(project, staffed, api, monkeypatch):
    async def fails(code, cause):
        with pytest.raises(SendoffError, match="library_list_books was not sent") as raised:
            await project.call("library_list_books", AGENT)
        with pytest.raises(SendoffError, match=cause):
            await project.call("library_list_books")

        seen = repr((raised.value.problem, await all_of_history(project)))
        assert raised.value.problem.code == code
        assert not any(word in seen for word in ("reader", "staff", "Enter"))

    monkeypatch.delenv("SENDOFF_SECRET_READERPASSWORD")
    await fails("unresolved_variable", "readerPassword")

    monkeypatch.setenv("SENDOFF_SECRET_READERPASSWORD", "another-passphrase")
    await fails("login_failed", "Enter")

    await project.call("set_collection_variable", collection="Library", name="baseUrl", value=api.url)
    with pytest.raises(RefusedError, match="Its credentials are not allowed to go to that address"):
        await project.call("library_list_books", AGENT)
    assert not api.received


async def test_a_sender_reaches_only_what_its_auth_rules_give_it_and_history_masks_its_key(pets):
    senders = {name: {"value": name} for name in ("ann", "bob")}
    staff = {"auth": {"type": "apikey", "name": "X-Who"}, "senders": senders}
    rule = {"type": "provider", "name": "staff"}
    collection = json.loads(pets.project.read("collections/pets/_collection.yaml"))
    pets.project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "authProviders": {"staff": staff}},
            "collections/pets/_collection.yaml": collection | {"auth": rule},
            "collections/pets/add.yaml": {
                "operation": "POST /pets",
                "url": "x",
                "auth": rule | {"sender": "ann"},
            },
        }
    )

    catalogue = await pets.project.run(publish_api, sender="bob")
    await pets.project.call("pets_list_pets", AGENT)

    assert [it.identity for it in catalogue.entries] == ["bob of staff", None, "bob of staff"]
    assert pets.api.received[0].header("X-Who") == "bob"
    assert "bob" not in (await all_of_history(pets.project))[0].request.model_dump_json()

    pets.project.write({"workspace.json": {"format": 1, "id": "test"}})
    assert "pets_list_pets" not in pets.project.dispatcher.tools


def parameter(name, place, kind="string", **more):
    return {"name": name, "in": place, "schema": {"type": kind}, **more}


@pytest.fixture
async def files(pets, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "a-secret-of-the-workspace")
    parameters = [parameter("q", "query"), parameter("ids", "query", "array", explode=False)]
    parameters += [
        parameter("filter", "query", "object"),
        parameter("X-Note", "header"),
        parameter("c", "cookie"),
    ]
    form = {"application/x-www-form-urlencoded": {"schema": {"properties": {"note": {"type": "string"}}}}}
    paths = {
        "/files/{name}": {
            "post": {"operationId": "put", "parameters": parameters, "requestBody": json_of({})}
        },
        "/files/all": {"post": {"x-internal": True}},
        "/files/v{name}.txt": {"put": {"operationId": "form", "requestBody": {"content": form}}},
    }
    pets.describe(document(paths))
    await pets.project.run(publish_api)
    return pets


async def test_arguments_are_data_and_nothing_is_made_up(files):
    call, received = files.project.call, files.api.received
    await call(
        "pets_put",
        AGENT,
        name="{{key}}?#",
        q="{{key}}%41",
        ids=["{{key", "}}"],
        **{"X-Note": "{{key}}"},
        body={"{{key}}": "{{key}}"},
    )
    await call("pets_form", AGENT, name="{{key}}?", body={"note": "{{key}}"})
    await call("pets_put", AGENT, name="plain")

    key = "%7B%7Bkey%7D%7D"
    assert received[0].target == f"/files/{key}%3F%23?q={key}%2541&ids=%7B%7Bkey,%7D%7D"
    assert (received[0].header("X-Note"), json.loads(received[0].body)) == ("{{key}}", {"{{key}}": "{{key}}"})
    assert (received[1].target, received[1].body) == (f"/files/v{key}%3F.txt", f"note={key}".encode())
    assert (received[2].target, received[2].body) == ("/files/plain", b"")


async def test_no_value_leads_to_another_endpoint(files):
    names = ("..", ".", "a/b", "a\\b", "%2e%2e", "a%2Fb", "", "all", "ALL", ["all"])
    others = (
        {"filter": {"_method": "DELETE"}},
        {"c": "1; session=2"},
        {"x_note": "1\r\nHost: a"},
        {"url": "/"},
    )
    for given in (*({"name": name} for name in names), *({"name": "a"} | it for it in others), {}):
        with pytest.raises(UsageError):
            await files.project.call("pets_put", AGENT, **given)
    with pytest.raises(UsageError, match="would change the method"):
        await files.project.call("pets_form", AGENT, name="a", body={"_method": "DELETE"})
    with pytest.raises(UsageError, match="has to be an object"):
        await files.project.call("pets_form", AGENT, name="a", body="_method=DELETE")

    assert not files.api.received


async def test_production_needs_both_yeses(files):
    files.project.write({"environments/live.yaml": {"name": "Live", "production": True}})
    unlocked, given = Caller("agent", "agent", production_unlocked=True), {"name": "a", "environment": "Live"}

    with pytest.raises(RefusedError, match="may not use"):
        await files.project.call("pets_put", AGENT, **given, allow_production=True)
    with pytest.raises(RefusedError, match="could change data"):
        await files.project.call("pets_put", unlocked, **given)
    await files.project.call("pets_put", unlocked, **given, allow_production=True)

    assert len(files.api.received) == 1
