"""Where ids come from, what is never sent, and what is never overwritten."""

import json
import re
from typing import Any

import pytest
import yaml

from sendoff.model.errors import ConsentRequiredError, SendoffError
from tests.support import corpus
from tests.support.api import Api, Reply
from tests.support.apis import document, json_of
from tests.support.project import Project

_TEXT = {"type": "string"}
_NOTE = {"type": "object", "required": ["title"], "properties": {"title": _TEXT}}


def notes(created: dict[str, Any], key: str = "id", body: dict[str, Any] = _NOTE) -> dict[str, Any]:
    fine = {"responses": {"200": {"description": "Fine"}}}
    return document(
        {
            "/notes": {"post": {"requestBody": json_of(body), "responses": {"201": created}}},
            f"/notes/{{{key}}}": {"delete": {"operationId": "dropNote", **fine}},
        }
    )


def steps_in(project: Project, generated: dict[str, Any]) -> list[dict[str, Any]]:
    return yaml.safe_load(project.read(generated["files"][0]["path"]))["tests"]


@pytest.mark.parametrize(
    ("created", "key", "deleted"),
    [
        (json_of({"properties": {"data": {"properties": {"id": _TEXT}}, "meta": {}}}), "id", "wrapped"),
        ({"headers": {"Location": {"schema": _TEXT}}}, "id", "located"),
        (
            {"links": {"Drop": {"operationId": "dropNote", "parameters": {"id": "$response.body#/a/0"}}}},
            "id",
            "linked",
        ),
    ],
)
async def test_the_new_id_reaches_the_clean_up(
    project: Project, api: Api, created: dict, key: str, deleted: str
):
    project.write({"specs/notes.json": notes(created, key) | {"servers": [{"url": api.url}]}})
    body = {"data": {"id": "wrapped"}, "a": ["linked"]}
    api.on("/notes", Reply(body, 201, {"Location": "/notes/located/?from=a/b"}))

    generated = await project.call("generate_flows")
    await project.call(
        "run_tests", paths=[generated["files"][0]["path"]], environment=generated["environment"]
    )

    assert [(it.method, it.path) for it in api.received] == [
        ("POST", "/notes"),
        ("DELETE", f"/notes/{deleted}"),
    ]


async def test_an_id_of_the_callers_is_new_and_a_cookie_login_comes_first(project: Project, api: Api):
    described = notes({}, "title") | {"servers": [{"url": api.url}], "security": [{"session": []}]}
    account = json_of({"required": ["password"], "properties": {"password": _TEXT}})
    described["paths"]["/sign-in"] = {"post": {"security": [], "requestBody": account, "responses": {}}}
    described["components"]["securitySchemes"] = {
        "session": {"type": "apiKey", "in": "cookie", "name": "sid"}
    }
    project.write({"specs/notes.json": described})
    api.on("/sign-in", Reply(headers={"Set-Cookie": "sid=of-the-login"}))

    generated = await project.call("generate_flows")
    paths, inputs = [generated["files"][0]["path"]], {"petsPassword": "open-sesame"}
    await project.call("run_tests", paths=paths, environment=generated["environment"], inputs=inputs)

    _, created, deleted = api.received
    title = json.loads(created.body)["title"]
    assert re.fullmatch(r"test\d{11,}", title)
    assert (deleted.path, deleted.header("Cookie")) == (f"/notes/{title}", "sid=of-the-login")


async def test_a_form_sends_the_optional_field_that_is_then_checked(project: Project):
    form = {"content": {"application/x-www-form-urlencoded": {"schema": {"properties": {"title": _TEXT}}}}}
    described = notes({})
    described["paths"]["/notes/{id}"] |= {
        "get": {"responses": {"200": json_of(_NOTE)}},
        "patch": {"requestBody": form, "responses": {}},
    }
    project.write({"specs/notes.json": described})

    *_, update, check, _, _ = steps_in(project, await project.call("generate_flows"))

    changed = "changed{{newNoteTitle}}"
    assert update["body"]["fields"] == {"title": changed}
    assert {"type": "equals", "path": "$.title", "expected": changed} in check["assertions"]


async def test_a_create_never_sends_the_name_or_key_of_an_example(project: Project, api: Api):
    """Something real may have it, which a server could answer with, and the flow would then delete."""
    example = {"code": "OR01", "name": "urgent", "email": "jane@acme.test", "colour": "red"}
    fields = dict.fromkeys(example, _TEXT) | {"code": _TEXT | {"pattern": r"^[A-Z]{2}\d{2}$"}}
    body = {"required": [*example], "properties": fields, "example": example}
    project.write({"specs/notes.json": notes(json_of(body), "code", body) | {"servers": [{"url": api.url}]}})

    generated = await project.call("generate_flows")
    flow, suite = (it["path"] for it in generated["files"])
    await project.call("run_tests", paths=[flow], environment=generated["environment"])

    sent = json.loads(api.received[0].body)
    assert [name for name in example if sent[name] == example[name]] == ["colour"]
    assert re.fullmatch(r"[A-Z]{2}\d{2}", sent["code"])
    assert sent["email"].endswith("@example.com")
    assert "concurrency: 1" in project.read(suite)


async def test_a_post_is_sent_only_if_it_seems_to_add_or_to_read(project: Project):
    found = {"links": {"Drop": {"operationId": "dropNote", "parameters": {"id": "$response.body#/0/id"}}}}
    described = notes({})
    del described["paths"]["/notes"]
    answers = {"reset": {"201": {}}, "settings": {"200": {}}, "shares": {"201": {}}, "search": {"200": found}}
    described["paths"] |= {f"/notes/{step}": {"post": {"responses": it}} for step, it in answers.items()}
    project.write({"specs/notes.json": described})

    steps = steps_in(project, await project.call("generate_tests"))

    assert [it["url"].rpartition("/")[2] for it in steps if "skip" not in it] == ["shares", "search"]
    assert "did not make" in steps[-1]["skip"]


async def test_an_oauth2_token_endpoint_is_tested_with_the_account(project: Project):
    form = {"content": {"application/x-www-form-urlencoded": {"schema": {"properties": {"username": _TEXT}}}}}
    described = document({"/api/v1/token": {"post": {"requestBody": form}}}) | {"security": [{"staff": []}]}
    flows = {"password": {"tokenUrl": "/api/v1/token"}}
    described["components"]["securitySchemes"] = {"staff": {"type": "oauth2", "flows": flows}}
    project.write({"specs/notes.json": described})

    generated = await project.call("generate_tests")

    fields = steps_in(project, generated)[0]["body"]["fields"]
    assert (fields["username"], fields["password"]) == ("{{petsUsername}}", "{{petsPassword}}")
    assert [it["name"] for it in generated["variables"] if it["isSecret"]] == ["petsPassword"]
    assert generated["files"][0]["path"].endswith("/token.yaml")


async def test_what_a_file_did_not_make_is_not_deleted(project: Project):
    described = notes({})
    del described["paths"]["/notes"]
    project.write({"specs/notes.json": described})

    generated = await project.call("generate_tests")

    (step,) = steps_in(project, generated)
    assert "did not make" in step["skip"]
    assert any("no call gives it" in it["about"] for it in generated["variables"])
    with pytest.raises(SendoffError, match="no resource that can be created"):
        await project.call("generate_flows")


async def test_resources_that_need_each_other_leave_one_id_to_a_person(project: Project):
    def creating(other: str) -> dict[str, Any]:
        body = {"required": [other], "properties": {other: {"type": "integer"}}}
        return {
            "post": {"requestBody": json_of(body), "responses": {"201": json_of({"properties": {"id": {}}})}}
        }

    project.write({"specs/farm.json": document({"/hens": creating("egg_id"), "/eggs": creating("hen_id")})})

    chain = await project.call("plan_prerequisites", endpoint="POST /hens")

    assert [it["endpoint"] for it in chain["prerequisites"]] == ["POST /eggs"]
    assert "needs this one first" in chain["unresolved"][0]["reason"]


async def test_a_field_that_is_named_after_a_resources_key_needs_that_resource(project: Project):
    described = notes({}, "title")
    pinning = json_of({"required": ["note_title"], "properties": {"note_title": _TEXT}})
    described["paths"]["/pins"] = {"post": {"requestBody": pinning}}
    project.write({"specs/notes.json": described})

    chain = await project.call("plan_prerequisites", endpoint="POST /pins")

    assert [(it["endpoint"], it["gives"]) for it in chain["prerequisites"]] == [
        ("POST /notes", ["noteTitle"])
    ]


async def test_an_example_gives_neither_a_credential_nor_a_template(project: Project):
    example = {"text": "{{$env.HOME}}", "password": "hunter2-hunter2"}
    project.write({"specs/notes.json": notes({}, body=_NOTE | {"example": example})})

    sent = steps_in(project, await project.call("generate_flows"))[0]["json"]

    assert sent == {"text": "{{$openBraces}}$env.HOME}}", "password": "{{$randomPassword}}"}


async def test_a_credential_that_is_typed_into_the_collection_is_not_copied(project: Project):
    auth = {"type": "bearer", "token": "typed-in-token"}
    collection = {"name": "Notes", "spec": "specs/notes.json", "auth": auth}
    project.write({"specs/notes.json": notes({}), "collections/notes/_collection.yaml": collection})

    generated = await project.call("generate_flows")

    assert "typed-in-token" not in project.read(generated["files"][0]["path"])
    assert [it["name"] for it in generated["variables"] if it["isSecret"]] == ["token"]


async def test_invalid_requests_cover_each_kind_of_mistake(project: Project, library: object):
    generated = await project.call("generate_tests", tags=["books"])

    names = {it["name"] for it in steps_in(project, generated) if it.get("tags") == ["invalid"]}
    assert names >= {
        "Create Book: without title",
        "Create Book: title of the wrong type",
        "Create Book: title too short",
        "Create Book: without auth",
        "List Books: limit too large",
        "Get Book: unknown book_id",
    }


async def test_a_file_is_replaced_only_with_consent(project: Project):
    project.write({"specs/notes.json": notes({})})
    (path, _) = (it["path"] for it in (await project.call("generate_flows", dry_run=True))["files"])
    assert not (project.root / "tests").exists()
    assert not (project.root / "environments").exists()

    await project.call("generate_flows")
    project.write({path: "url: mine\n"})
    again = await project.call("generate_flows")
    assert [it["change"] for it in again["files"]] == ["kept", "unchanged"]
    with pytest.raises(ConsentRequiredError):
        await project.call("generate_flows", overwrite=True)
    assert project.read(path) == "url: mine\n"

    await project.call("generate_flows", overwrite=True, confirm=True)
    assert "round trip" in project.read(path)


async def test_a_real_document_gives_files_that_lint_clean(project: Project):
    project.write({"specs/realworld.yml": (corpus("openapi") / "realworld.yml").read_bytes()})

    for tool in ("generate_flows", "generate_tests"):
        assert len((await project.call(tool))["files"]) > 2

    assert not (await project.call("lint_tests"))["problems"]
