"""A newer document, merged into the collection that was made from the older one."""

import json

import pytest

from sendoff.model.errors import ConsentRequiredError, SendoffError
from sendoff.operations.areas.importing import import_file
from tests.support.process import sendoff

OLD = """paths:
  /pets:
    get:
      summary: List
      tags: [Pets]
      parameters:
        - {name: limit, in: query, required: true, example: 10}
        - {name: X-API-Key, in: header, required: true, example: sk-live-4711}
  /pets/{id}: {get: {summary: Read, tags: [Pets], description: One pet.}}
  /old: {get: {summary: Untouched}}
  /mine: {get: {summary: Edited}}
  /unwanted: {get: {summary: Deleted}}
"""
NEW = """paths:
  /pets:
    get:
      summary: List all
      tags: [Pets]
      parameters:
        - {name: limit, in: query, required: true, example: 20}
        - {name: sort, in: query, required: true, example: name}
        - {name: X-API-Key, in: header, required: true, example: sk-live-4711}
    post: {summary: Add, tags: [Pets], responses: {201: {content: {text/plain: {example: made}}}}}
  /pets/{petId}: {get: {summary: Fetch, tags: [Pets], description: A pet by its id.}}
  /stores: {get: {summary: Stores, tags: [Stores]}}
  /unwanted: {get: {summary: Deleted}}
"""
LIST = "collections/pet-shop/pets/list.yaml"


@pytest.fixture
async def edited(project, head):
    await project.run(import_file, text=head + OLD)
    mine = project.read(LIST).replace('limit: "10"', 'limit: "5"  # enough')
    project.write({LIST: mine + "assertions: [{type: status, expected: 200}]\n"})
    await project.call("update_request", collection="Pet shop", request="Edited", method="HEAD")
    await project.call("delete_request", collection="Pet shop", request="Deleted", confirm=True)
    await project.call("save_request", collection="Pet shop", name="Own", url="{{baseUrl}}/own")
    return project


async def test_the_documents_changes_arrive_and_the_users_stay(edited, head, api):
    report = await edited.call("update_definition", collection="Pet shop", text=head + NEW, confirm=True)
    run = await edited.call("run_collection", collection="Pet shop")

    assert (report["added"], report["changed"], report["removed"]) == (
        ["Add", "Stores"],
        ["List", "Read"],
        ["Untouched"],
    )
    assert [note.rpartition(": ")[2] for note in report["notes"]] == ["Edited.", "List (params limit value)."]
    assert [(it["folder"], it["name"]) for it in run["results"]] == [
        ("Pets", "List all"),
        ("Pets", "Fetch"),
        ("Pets", "Add"),
        ("", "Edited"),
        ("", "Own"),
        ("Stores", "Stores"),
    ]
    assert (api.received[0].target, api.received[0].header("X-API-Key"), run["totals"]["checks"]) == (
        "/pets?limit=5&sort=name",
        "sk-live-4711",
        2,  # the user's own, and that of the new response
    )
    assert "# enough" in edited.read(LIST)
    assert "operation: GET /pets/{petId}" in edited.read("collections/pet-shop/pets/read.yaml")
    assert "body: made" in edited.read("collections/pet-shop/pets/add.examples.yaml")
    assert edited.read("specs/pet-shop.yaml") == (head + NEW).replace("sk-live-4711", "REDACTED")

    again = await edited.call("update_definition", collection="Pet shop", text=head + NEW, dry_run=True)
    assert again["added"] + again["changed"] + again["removed"] + again["notes"] == []


async def test_without_consent_it_only_says_what_it_would_do(edited, head, tmp_path):
    before = edited.read(LIST)
    (tmp_path / "new.yaml").write_text(head + NEW)

    with pytest.raises(ConsentRequiredError, match="add 2 requests, change 2 and delete 1") as refused:
        await edited.call("update_definition", collection="Pet shop", text=head + NEW)
    preview = sendoff("import", "new.yaml", "--update", "Pet shop", "--dry-run", "-w", edited.root)

    assert refused.value.preview["added"] == ["Add", "Stores"]
    assert "+ Stores\n~ List\n" in preview.out
    assert edited.read(LIST) == before
    assert sendoff("import", "new.yaml", "--update", "Pet shop", "--yes", "--json", "-w", edited.root).data[
        "isApplied"
    ]


async def test_only_a_collection_with_a_document_takes_only_a_document(edited, head):
    await edited.call("create_collection", name="By hand")

    with pytest.raises(SendoffError, match="was not made from an OpenAPI document"):
        await edited.call("update_definition", collection="By hand", text=head + NEW, confirm=True)
    with pytest.raises(SendoffError, match="this is Postman"):
        await edited.call(
            "update_definition", collection="Pet shop", text='{"info": {}, "item": []}', confirm=True
        )


async def test_a_new_title_or_syntax_breaks_neither_the_auth_nor_the_next_update(project):
    first = {
        "openapi": "3.1.0",
        "info": {"title": "Pets"},
        "security": [{"key": []}],
        "paths": {"/a": {"get": {}}},
        "components": {"securitySchemes": {"key": {"type": "oauth2"}}},
    }
    second = "".join(f"{key}: {json.dumps(value)}\n" for key, value in first.items()).replace("Pets", "Zoo")
    await project.run(import_file, text=json.dumps(first))

    await project.call("update_definition", collection="Pets", text=second, confirm=True)
    kept = project.read("specs/pets.json")
    again = await project.call("update_definition", collection="Pets", text=kept, confirm=True)

    assert "{{petsToken}}" in project.read("collections/pets/_collection.yaml")
    assert json.loads(kept)["info"] == {"title": "Zoo"}
    assert again["notes"][0].startswith("It is the same as specs/pets.json.")
