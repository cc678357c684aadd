"""An import is whole or absent, and can be taken back."""

import json

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.importing import import_file
from tests.formats.exports import collection, item, pairs
from tests.support.process import sendoff
from tests.support.project import AGENT, Project

SECRET = "s3cret-value-41"
FILES = {
    "shop.json": collection(item(header=pairs(Authorization=f"Bearer {SECRET}"))),
    "staging.json": {"name": "Staging", "values": pairs(page="1")},
    "globals.json": {"_postman_variable_scope": "globals", "values": pairs(region="eu")},
    "pets.json": {"openapi": "3.1.0", "info": {"title": "Pets"}, "paths": {"/pets": {"get": {}}}},
}


def tracked(project):
    files = (file for file in project.root.rglob("*") if file.is_file() and ".sendoff" not in file.parts)
    return {file.relative_to(project.root).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def exports(tmp_path):
    Project(tmp_path / "exports").write(FILES)
    return str(tmp_path / "exports")


def test_the_command_previews_imports_and_undoes_to_the_last_byte(project, exports, tmp_path):
    before = tracked(project)

    preview = sendoff("import", exports, "--dry-run", "-w", project.root)
    assert "  GET Ping\n" in preview.out
    assert (tracked(project), (tmp_path / "keyring.json").exists()) == (before, False)

    assert "Document specs/pets.json" in sendoff("import", exports, "-w", project.root).out
    assert "Pass --yes" in sendoff("import", "--undo", "-w", project.root).err
    undone = sendoff("import", "--undo", "--yes", "--json", "-w", project.root)

    assert (undone.data["deleted"], tracked(project)) == (["Pets", "Shop", "Staging"], before)
    assert SECRET not in (tmp_path / "keyring.json").read_text()
    piped = sendoff("import", "-", "--json", "-w", project.root, stdin=json.dumps(FILES["pets.json"]))
    assert piped.data["collections"] == ["Pets"]


async def test_undoing_keeps_what_was_changed_or_came_into_use_since(project, exports):
    report = await project.run(import_file, source=exports)
    project.write({"specs/pets.json": "{}", "collections/mine/a.yaml": "url: 'http://a.test/{{token}}'"})
    await project.call("delete_item", ref="environment:Staging", confirm=True)

    undone = await project.call("undo_import", import_id=report.import_id, confirm=True)

    assert (undone["deleted"], len(undone["notes"])) == (["Pets", "Shop"], 2)
    assert (project.read("specs/pets.json"), "token" in project.read("workspace.json")) == ("{}", True)
    assert len((await project.call("list_trash"))["items"]) == 3
    with pytest.raises(SendoffError, match="no import to undo"):
        await project.call("undo_import", confirm=True)


async def test_an_agent_that_undoes_a_persons_import_deletes_no_secret(project, exports, tmp_path):
    await project.run(import_file, source=exports)

    await project.call("undo_import", AGENT, confirm=True)

    assert SECRET in (tmp_path / "keyring.json").read_text()


async def test_an_import_that_fails_halfway_leaves_nothing(project, exports, tmp_path):
    project.write({"specs": "a file where the folder should be"})
    before = tracked(project)

    with pytest.raises(SendoffError, match="Could not write"):
        await project.run(import_file, source=exports)

    assert (tracked(project), (tmp_path / "keyring.json").exists()) == (before, False)


async def test_undoing_keeps_a_secret_that_was_set_since_and_what_others_use(project, exports, tmp_path):
    await project.run(import_file, source=exports)
    project.dispatcher.session.secrets.save("token", None, "my-own-value")
    project.write({"collections/mine/_collection.yaml": "spec: specs/pets.json\ndocs: In {{region}}."})

    undone = await project.call("undo_import", confirm=True)

    assert [note.rpartition(": ")[2] for note in undone["notes"]] == ["specs/pets.json.", "region.", "token."]
    assert "my-own-value" in (tmp_path / "keyring.json").read_text()
    assert ("region" in project.read("workspace.json"), "Pets" in project.read("specs/pets.json")) == (
        True,
        True,
    )


async def test_undoing_keeps_what_only_a_test_file_uses(project, exports, tmp_path):
    await project.run(import_file, source=exports)
    step = {
        "url": "http://a.test/{{region}}",
        "headers": {"Authorization": "Bearer {{token}}"},
        "assertions": [{"type": "openapi", "spec": "specs/pets.json"}],
    }
    project.write({"tests/mine.yaml": {"tests": [step]}})

    undone = await project.call("undo_import", confirm=True)

    assert [note.rpartition(": ")[2] for note in undone["notes"]] == ["specs/pets.json.", "region.", "token."]
    assert SECRET in (tmp_path / "keyring.json").read_text()
