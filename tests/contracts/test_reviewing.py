"""Comparing and linting documents from wherever they are, and reviewing an API's changes."""

import json
from copy import deepcopy

import pytest

from sendoff.model.errors import RefusedError, UsageError
from sendoff.operations.areas.api_changes import mark_reviewed
from tests.support.apis import PETS, Provided
from tests.support.git import git
from tests.support.process import sendoff
from tests.support.project import AGENT, Project

WITHOUT_ONE = deepcopy(PETS)
del WITHOUT_ONE["paths"]["/pets/{id}"]
IN_TWO_FILES = json.dumps(PETS).replace("#/components/schemas/Pet", "parts/pet.yaml")


async def attention(project: Project) -> list[str]:
    found = await project.call("what_needs_attention", AGENT)
    return [it["message"] for it in found["items"] if it["kind"] == "api"]


async def test_a_change_shows_what_it_hits_until_a_person_reviews_it(project: Project, pets: Provided):
    steps = [
        {"id": "saved", "request": "Fetch"},
        {"id": "typed", "url": "{{baseUrl}}/pets/{{id}}?full=1"},
        {"id": "list", "url": "{{baseUrl}}/pets"},
        {"id": "another", "request": "Elsewhere"},
    ]
    project.write(
        {
            "collections/pets/fetch.yaml": {"name": "Fetch", "url": "{{baseUrl}}/pets/1"},
            "collections/zoo/_collection.yaml": {"name": "Zoo"},
            "collections/zoo/elsewhere.yaml": {"name": "Elsewhere", "url": "{{baseUrl}}/pets/1"},
            "tests/visit.yaml": {"name": "Visit", "tests": steps},
        }
    )
    first = await project.call("get_spec_changes", AGENT)
    pets.describe(WITHOUT_ONE)

    found = await project.call("get_spec_changes", AGENT)
    [removal] = found["findings"]
    assert (first["verdict"], found["verdict"]) == ("UNVERIFIABLE", "FINDINGS")
    assert [it["name"] for it in removal["hits"]] == ["Pets / Fetch", "Visit / saved", "Visit / typed"]
    assert await attention(project) == ["Its document has 1 unreviewed change that can break a client."]

    with pytest.raises(UsageError, match="has changed since you looked"):
        await project.run(mark_reviewed, digest=first["digest"])
    await project.run(mark_reviewed, digest=found["digest"])
    assert (await project.call("get_spec_changes"))["verdict"] == "CLEAN"
    assert await attention(project) == []


async def test_updates_keep_the_version_that_was_imported_as_the_baseline(project: Project):
    await project.call("import_definition", AGENT, text=json.dumps(PETS))
    for newer in (WITHOUT_ONE, WITHOUT_ONE | {"paths": WITHOUT_ONE["paths"] | {"/toys": {"get": {}}}}):
        await project.call(
            "update_definition", AGENT, collection="Pets", text=json.dumps(newer), confirm=True
        )

    found = await project.call("get_spec_changes", AGENT)

    assert (found["removed"], found["added"]) == (["GET /pets/{id}"], ["GET /toys"])


async def test_a_change_in_a_file_that_it_refers_to_needs_attention(project: Project, pets: Provided):
    project.write({"specs/pets.json": IN_TWO_FILES, "specs/parts/pet.yaml": "type: object"})
    assert await attention(project) == []

    project.write({"specs/parts/pet.yaml": "type: object\nrequired: [legs]"})

    assert len(await attention(project)) == 1


async def test_a_side_is_a_provider_a_url_or_text_but_no_file_outside(project: Project, pets: Provided):
    pets.answer("/openapi", IN_TWO_FILES)
    pets.answer("/parts/pet.yaml", json.dumps(PETS["components"]["schemas"]["Pet"]))
    outside = project.root.parent / "outside.json"
    outside.write_text(json.dumps(PETS))

    fetched = await project.call("openapi_diff", AGENT, base="Pets", revision=f"{pets.api.url}/openapi")
    given = await project.call(
        "openapi_diff", AGENT, base="specs/pets.json", revision=WITHOUT_ONE, failOn="ERR"
    )

    assert (fetched["verdict"], fetched["findings"]) == ("CLEAN", [])
    assert (given["verdict"], given["removed"]) == ("FINDINGS", ["GET /pets/{id}"])
    with pytest.raises(RefusedError, match="outside the workspace"):
        await project.call("openapi_diff", AGENT, base="Pets", revision=str(outside))


async def test_every_document_is_linted_and_a_broken_one_hides_no_other(project: Project, pets: Provided):
    parts = {"specs/parts/pet.yaml": "type: integer\nexample: many", "specs/zoo.yaml": "openapi: [3"}
    project.write({"specs/pets.json": IN_TWO_FILES, **parts})
    ignored = ["missing-summary", "no-servers", "array-without-items", "unused-component", "syntax"]

    found = await project.call("openapi_lint", AGENT, ignore=ignored)

    assert (found["verdict"], found["documents"]) == ("FINDINGS", ["specs/pets.json", "specs/zoo.yaml"])
    assert [(it["file"], it["rule"]) for it in found["problems"]] == [
        ("specs/zoo.yaml", "syntax"),
        ("specs/pets.json", "example-mismatch"),
    ]


def test_a_file_is_compared_with_its_last_commit_without_a_workspace(tmp_path, monkeypatch):
    folder = tmp_path / "service" / "api"
    (folder / "parts").mkdir(parents=True)
    (folder / "pets.json").write_text(IN_TWO_FILES)
    (folder / "parts/pet.yaml").write_text("type: object")
    git(folder.parent, "init")
    git(folder.parent, "add", ".")
    git(folder.parent, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "First")
    (folder / "parts/pet.yaml").write_text("type: object\nrequired: [legs]")
    monkeypatch.chdir(folder)

    failed = sendoff("api", "diff", "HEAD:pets.json", "pets.json")
    [line] = (it for it in failed.out.splitlines() if it.startswith("  error"))
    (folder / "accepted.txt").write_text(f"# Agreed\n{line.split()[-1]} every pet has legs\n")
    passed = sendoff("api", "diff", "HEAD:api/pets.json", "pets.json", "--ignore-file", "accepted.txt")

    assert "body $.legs was added, and is required" in line
    assert (failed.code, passed.code) == (1, 0)
