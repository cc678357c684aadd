import pytest

from sendoff.model.errors import ConsentRequiredError, RefusedError, UsageError
from sendoff.operations.areas.trash import discard_deleted
from tests.support.project import AGENT

LIVE = "name: Live\nproduction: true\nvariables: {baseUrl: 'https://shop.example'}\n"


async def test_a_collection_is_deleted_with_consent_listed_and_restored(sample):
    before = await sample.call("list_requests")
    with pytest.raises(ConsentRequiredError, match='the collection "Shop" and the 6 requests'):
        await sample.call("delete_item", AGENT, ref="collection:Shop")

    await sample.call("delete_item", AGENT, ref="request:Get order", confirm=True)
    await sample.call(
        "delete_item", AGENT, ref='{"kind": "collection", "collectionId": "shop"}', confirm=True
    )
    collection, request = (await sample.call("list_trash", AGENT))["items"]
    assert (collection["name"], collection["requests"], request["wasIn"]) == ("Shop", 5, "Shop / Orders")

    for entry in (collection, request):
        await sample.call("restore_item", AGENT, trash_id=entry["trashId"])
    assert await sample.call("list_requests") == before


@pytest.mark.parametrize("content", [LIVE, LIVE + "slip: 1\n"])
async def test_only_a_person_deletes_a_production_environment_and_it_comes_back_as_one(project, content):
    project.write({"environments/live.yaml": content})
    with pytest.raises(RefusedError, match="production guard"):
        await project.call("delete_item", AGENT, ref="environment:live", confirm=True)

    await project.call("delete_item", ref="environment:live", confirm=True)
    assert not (project.root / "environments/live.yaml").exists()
    await project.call("restore_item", AGENT, trash_id="last")

    assert project.read("environments/live.yaml") == content


async def test_an_agent_cannot_restore_what_would_unguard_a_production_origin(project):
    project.write({"environments/old.yaml": "variables: {baseUrl: 'https://shop.example'}\n"})
    await project.call("delete_item", AGENT, ref="environment:old", confirm=True)
    project.write({"environments/live.yaml": LIVE})

    with pytest.raises(RefusedError, match="production guard"):
        await project.call("restore_item", AGENT, trash_id="last")

    assert (await project.call("restore_item", trash_id="last"))["file"] == "environments/old.yaml"


@pytest.mark.parametrize(("ref", "complaint"), [("run:1", 'of the kind "run"'), ("Helth", 'no item "Helth"')])
async def test_what_is_no_deletable_item_is_refused_with_the_reason(sample, ref, complaint):
    with pytest.raises(UsageError, match=complaint):
        await sample.call("delete_item", ref=ref, confirm=True)


async def test_what_is_discarded_leaves_no_file(sample):
    deleted = await sample.call("delete_item", ref="folder:Orders", confirm=True)

    await sample.run(discard_deleted, trash_ids=[deleted["trashId"]], confirm=True)

    assert list(sample.root.glob(".sendoff/trash/*")) == []


@pytest.mark.parametrize("ref", [{"kind": "collection"}, "collection:", "collection:/"])
async def test_a_ref_that_names_nothing_does_not_mean_the_only_collection(project, ref):
    project.write({"collections/only/ping.yaml": "url: x"})

    with pytest.raises(UsageError, match="There is no collection"):
        await project.call("delete_item", AGENT, ref=ref, confirm=True)

    assert project.read("collections/only/ping.yaml") == "url: x"
