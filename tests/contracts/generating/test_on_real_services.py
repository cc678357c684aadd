"""What is generated passes as it is on a sound service, and fails on a faulty one."""

import json
from typing import Any

import pytest

from tests.support.library import PASSWORDS, Library
from tests.support.project import Project

_ACCOUNT = {"libraryUsername": "admin"}


@pytest.fixture(autouse=True)
def _password(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SENDOFF_SECRET_LIBRARYPASSWORD", PASSWORDS["admin"])


async def run(project: Project, generated: dict[str, Any], **inputs: str) -> dict[str, Any]:
    suite = generated["files"][-1]["path"]
    return await project.call("run_tests", paths=[suite], environment=generated["environment"], inputs=inputs)


@pytest.mark.parametrize("tool", ["generate_flows", "generate_tests"])
async def test_it_passes_unedited_leaves_nothing_and_finds_a_dropped_field(
    project: Project, library: Library, tool: str
):
    generated = await project.call(tool)
    wanted = {it["name"]: (it["isSecret"], it.get("hasValue")) for it in generated["variables"]}
    assert wanted == {
        "baseUrl": (False, True),
        "libraryPassword": (True, None),
        "libraryUsername": (False, False),
    }
    assert not (await project.call("lint_tests"))["problems"]

    sound = await run(project, generated, **_ACCOUNT)
    assert sound["verdict"] == "CLEAN", json.dumps(sound, indent=1)
    assert not any(library.shelves.values())

    library.faults.add("dropped field")
    faulty = await run(project, generated, **_ACCOUNT)
    assert faulty["verdict"] == "FINDINGS"
    assert "$.name is missing" in json.dumps(faulty)
    assert not any(library.shelves.values())


@pytest.mark.parametrize("tool", ["generate_flows", "generate_tests"])
async def test_on_the_demo_its_own_login_and_environment_are_used(sample: Project, tool: str):
    generated = await sample.call(tool, spec="Shop")

    assert (generated["environment"], generated.get("isEnvironmentChanged")) == ("Local", None)
    outcome = await run(sample, generated)
    assert outcome["verdict"] == "CLEAN", json.dumps(outcome, indent=1)
    assert not (await sample.call("lint_tests"))["problems"]


async def test_a_chain_has_its_reasons_and_is_saved_as_a_flow(project: Project, library: Library):
    chain = await project.call("plan_prerequisites", endpoint="delete_review")

    calls = {it["operationId"]: it for it in chain["prerequisites"]}
    assert list(calls) == ["log_in", "create_author", "create_book", "create_review"]
    assert calls["create_author"]["reasons"] == [
        "POST /books needs author_id in the body: this makes one, and answers with $.id."
    ]

    saved = await project.call("generate_flows", endpoint="delete_review")
    assert project.read(saved["files"][0]["path"]) == chain["flow"]
    assert (await run(project, saved, **_ACCOUNT))["verdict"] == "CLEAN"
    assert not any(library.shelves.values())


async def test_a_collection_without_a_document_gets_flows_of_its_requests(project: Project, library: Library):
    def saved(name: str, method: str, path: str, **more: object) -> dict[str, Any]:
        request = {"name": name, "method": method, "url": "{{baseUrl}}" + path, **more}
        return {f"collections/by-hand/{name.replace(' ', '-')}.yaml": request}

    account = {"username": "admin", "password": "{{libraryPassword}}"}
    auth = {"type": "bearer", "token": "{{token}}"}
    project.write(
        {
            "collections/by-hand/_collection.yaml": {
                "name": "By hand",
                "variables": {"baseUrl": library.url},
                "auth": auth,
            }
        }
        | saved(
            "Enter",
            "POST",
            "/auth/login",
            json=account,
            auth={"type": "none"},
            extract={"token": "$.access_token"},
        )
        | saved("Add author", "POST", "/authors", json={"name": "Ada"})
        | saved("Drop author", "DELETE", "/authors/7")
        | saved("Add book", "POST", "/books", body='{"title": "A", "pages": 3, "author_id": {{writer}}}')
        | saved("Show book", "GET", "/books/{{book}}")
        | saved("Rename book", "PATCH", "/books/:id", pathParams={"id": "7"}, json={"title": "B"})
        | saved("Drop book", "DELETE", "/books/{{book}}")
    )

    generated = await project.call("generate_flows", collection="By hand")

    assert not (await project.call("lint_tests"))["problems"]
    outcome = await run(project, generated)
    assert outcome["verdict"] == "CLEAN", json.dumps(outcome, indent=1)
    assert "See it gone" in project.read("tests/by-hand/flows/books.yaml")
    assert not any(library.shelves.values())
