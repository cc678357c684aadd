import pytest

from tests.support.api import Api
from tests.support.process import sendoff
from tests.support.project import AGENT, Project


@pytest.fixture
def shop(project: Project, api: Api) -> Project:
    project.write(
        {
            "collections/shop/_collection.yaml": "id: c1\nname: Shop\nheaders: {X-Tenant: '{{tenant}}'}",
            "collections/shop/ping.yaml": {"id": "r1", "name": "Ping", "url": f"{api.url}/{{{{path}}}}"},
            "collections/other/_collection.yaml": "id: c2\nname: Other",
            "environments/local.yaml": "name: Local\nvariables: {tenant: north, path: ping}",
        }
    )
    return project


async def test_a_link_outlives_a_move_and_tells_of_a_deletion(shop: Project):
    link = (await shop.call("resolve_ref", AGENT, name="Ping"))["link"]

    moved = (shop.root / "collections/shop/ping.yaml").rename(shop.root / "collections/other/ping.yaml")
    assert (await shop.call("resolve_ref", AGENT, ref=link))["path"] == "Other / Ping"

    moved.unlink()
    gone = await shop.call("resolve_ref", AGENT, ref=link)
    assert (gone["exists"], gone["next"]["collectionId"]) == (False, "c1")


async def test_info_has_the_file_the_inherited_variables_and_the_latest_sends(shop: Project):
    await shop.call("send_request", AGENT, collection="Shop", request="Ping", environment="Local")

    info = await shop.call("item_info", AGENT, name="Shop / Ping")

    assert (info["file"], info["variables"]) == ("collections/shop/ping.yaml", ["path", "tenant"])
    assert [(send["status"], send["caller"]) for send in info["recentSends"]] == [(200, "test agent")]


async def test_the_workspace_is_an_item_too(shop: Project):
    info = await shop.call("item_info", AGENT, ref={"kind": "workspace"})

    assert (info["name"], info["file"]) == ("Test", "workspace.json")


async def test_history_is_narrowed_by_sender_and_cleared_from_the_terminal(shop: Project, api: Api):
    await shop.call("send_request", AGENT, url=f"{api.url}/agent")
    sendoff("send", f"{api.url}/terminal", "-w", shop.root)

    listed = await shop.call("history_list", AGENT, caller="cli")
    assert [entry["url"] for entry in listed["items"]] == [f"{api.url}/terminal"]

    for choice in (["agent"], ["--show", "last"]):
        refused = sendoff("history", *choice, "--clear", "--yes", "-w", shop.root)
        assert (refused.code, "Nothing was deleted" in refused.err) == (2, True)

    assert "2 requests" in sendoff("history", "--clear", "--yes", "-w", shop.root).out
    assert (await shop.call("history_list", AGENT))["items"] == []
