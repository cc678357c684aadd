import errno
import json
import os
import re

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.exporting import save_export
from tests.support.files import tracked_files
from tests.support.project import AGENT, Project


@pytest.fixture
def shop(project: Project) -> Project:
    project.write(
        {
            "workspace.json": {"format": 1, "variables": {"host": "of-the-workspace", "unused": "x"}},
            "environments/local.yaml": {
                "name": "Local",
                "variables": {"baseUrl": "http://of-the-environment"},
            },
            "collections/shop/_collection.yaml": {
                "name": "Shop",
                "variables": {"a": "of-the-collection"},
                "headers": {"X-Host": "{{host}}"},
                "auth": {"type": "bearer", "token": "typed-Vo2t"},
            },
            "collections/shop/health.yaml": {"url": "{{baseUrl}}/health"},
            "collections/shop/Orders/list.yaml": {
                "url": "{{baseUrl}}/orders",
                "vars": {"b": "of-the-request"},
            },
        }
    )
    return project


async def refusal(call):
    with pytest.raises(SendoffError) as raised:
        await call
    return raised.value.problem


async def test_a_folder_takes_along_what_it_inherits_and_nothing_else(shop):
    result = await shop.call("export_collection", collection="Shop", folder="Orders")

    document = json.loads(result["text"])
    (folder,) = document["item"]
    assert (document["info"]["name"], folder["name"]) == ("Shop - Orders", "Orders")
    assert folder["item"][0]["request"]["header"] == [{"key": "X-Host", "value": "{{host}}"}]
    assert document["auth"]["bearer"][0]["value"] == "{{token}}"
    assert {it["key"]: it["value"] for it in document["variable"]} == {
        "a": "of-the-collection",
        "token": "",
        "host": "of-the-workspace",
    }
    assert result["notes"] == ["Secrets are exported as names with no value: token."]


async def test_a_plain_variable_that_is_used_as_a_credential_becomes_a_secret(shop):
    request = {
        "url": "a.example?token={{host}}",
        "headers": [{"name": "Authorization", "value": "Bearer {{baseUrl}}", "description": "Ours."}],
        "auth": {"type": "apikey", "value": "{{a}}"},
    }
    shop.write({"collections/shop/health.yaml": request})

    result = await shop.call("export_collection", collection="Shop", environments=["Local"], output="out")

    written = "".join(shop.read(file["path"]) for file in result["files"])
    assert set(re.findall(r"of-the-\w+", written)) == {"of-the-request"}
    assert result["notes"] == ["Secrets are exported as names with no value: token, a, host, baseUrl."]


@pytest.mark.parametrize("kind", ["postman", "bruno", "openapi", "har", "markdown", "html"])
async def test_an_agent_gets_no_value_of_a_variable(shop, kind):
    result = await shop.call(
        "export_collection", AGENT, collection="Shop", format=kind, environments=["Local"], output="exports"
    )

    written = "".join(shop.read(file["path"]) for file in result["files"])
    assert "baseUrl" in written
    assert "of-the-" not in written


async def test_an_agent_cannot_read_a_file_by_naming_it_as_a_schema(shop):
    check = {"type": "json-schema", "expected": "environments/local.yaml"}
    shop.write({"collections/shop/health.yaml": {"url": "a.example", "assertions": [check]}})

    assert "of-the-" not in (await shop.call("export_collection", AGENT, collection="Shop"))["text"]


async def test_a_long_text_comes_in_pieces_that_make_the_whole(shop):
    shop.write({"collections/shop/health.yaml": {"url": "a.example", "description": "é line\n" * 6000}})
    pieces, offset = [], 0

    while offset is not None:
        result = await shop.call("collection_openapi", AGENT, collection="Shop", offset=offset)
        assert "truncated" not in result
        pieces.append(result["text"])
        offset = result.get("nextOffset")

    assert len(pieces) > 1
    assert len("".join(pieces).encode()) == result["files"][0]["size"]
    assert pieces[0].startswith('openapi: "3.1.0"\n')


async def test_a_file_is_replaced_only_with_consent_unless_it_is_the_same(shop):
    wanted = {"collection": "Shop", "output": "docs/api.md"}
    await shop.call("export_collection", AGENT, **wanted)
    await shop.call("export_collection", AGENT, **wanted)
    shop.write({"docs/api.md": "Mine."})

    problem = await refusal(shop.call("export_collection", AGENT, **wanted))
    assert (problem.code, shop.read("docs/api.md")) == ("confirmation_required", "Mine.")

    await shop.call("export_collection", AGENT, **wanted, confirm=True)
    assert shop.read("docs/api.md").startswith("# Shop")


@pytest.mark.parametrize(
    "output",
    [
        "../out.json",
        ".git/x.json",
        "workspace.json",
        "Environments/local.yaml",
        "collections/shop/",
        "tests/shop.yaml",
        "monitors/shop.yaml",
        ".mcp.json",
        "server.py",
    ],
)
async def test_an_agent_writes_only_to_the_free_parts_of_the_workspace(shop, tmp_path, output):
    before = tracked_files(shop.root)

    problem = await refusal(
        shop.call("export_collection", AGENT, collection="Shop", output=output, confirm=True)
    )

    assert (problem.code, tracked_files(shop.root)) == ("path_refused", before)
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize("file", ["health.yaml", "health.examples.yaml", "Orders/_folder.yaml"])
async def test_a_broken_file_fails_the_export_with_its_path(shop, file):
    shop.write({f"collections/shop/{file}": "name: [unclosed"})

    assert (
        f"collections/shop/{file}"
        in (await refusal(shop.call("export_collection", collection="Shop"))).message
    )


async def test_a_full_disk_leaves_no_file_and_no_folder(shop, tmp_path, monkeypatch):
    await shop.call("list_collections")
    room = iter([True])

    def sync_until_full(descriptor):
        if not next(room, False):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync_until_full)
    export = shop.run(
        save_export, collection="Shop", environments=["Local"], output=str(tmp_path / "new/deep")
    )

    assert (await refusal(export)).code == "disk_full"
    assert not (tmp_path / "new").exists()


async def test_an_unknown_format_names_the_nearest(shop):
    problem = await refusal(shop.call("export_collection", collection="Shop", format="postmen"))

    assert problem.hint == 'Did you mean "postman"?'
