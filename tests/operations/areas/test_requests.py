"""Saving, reading, changing and deleting requests through tools."""

import pytest

from sendoff.model.errors import NotFoundError, UsageError
from tests.support.project import AGENT


async def test_a_saved_request_can_be_read_checked_and_sent(project, api):
    saved = await project.call(
        "save_request",
        AGENT,
        collection="Billing",
        create=True,
        folder="Invoices / Drafts",
        name="Add invoice",
        method="post",
        url=f"{api.url}/invoices",
        body='{"total": 1.10}',
        extract={"verb": "$.method"},
    )
    named = {"collection": "billing", "request": saved["id"]}
    await project.call("set_request_checks", AGENT, **named, checks=[{"type": "status", "expected": 200}])

    details = await project.call("get_request", AGENT, **named)
    sent = await project.call("send_request", AGENT, **named)

    assert details["file"] == "collections/billing/invoices/drafts/add-invoice.yaml"
    assert (details["method"], details["bodyType"], details["body"]) == ("POST", "json", '{"total": 1.10}')
    assert (sent["verdict"], sent["extracted"], sent["ref"]) == ("CLEAN", {"verb": "POST"}, saved["ref"])
    assert api.received[0].body == b'{"total": 1.10}'


async def test_a_missing_collection_is_made_only_on_request(project):
    with pytest.raises(NotFoundError):
        await project.call("save_request", AGENT, collection="Billing", url="http://localhost/")

    assert (await project.call("list_collections"))["items"] == []


async def test_an_update_changes_only_its_own_lines(project):
    original = (
        "# Ask the billing team first.\nurl: http://localhost/a\nheaders:\n"
        "  Accept: text/csv   # for the export\n  X-Old: '1'\n  X-Region: eu\n"
    )
    project.write({"collections/c/export.yaml": original})

    headers = {"x-region": "us", "X-Old": None}
    await project.call("update_request", AGENT, collection="c", request="export", headers=headers)

    assert project.read("collections/c/export.yaml") == original.replace("  X-Old: '1'\n", "").replace(
        "eu", "us"
    )


async def test_a_check_that_could_never_run_is_not_saved(sample):
    before = sample.read("collections/shop/health.yaml")

    with pytest.raises(UsageError) as refusal:
        await sample.call(
            "set_request_checks", collection="Shop", request="Health", checks=[{"type": "staus"}]
        )

    assert '"status"' in refusal.value.problem.hint
    assert sample.read("collections/shop/health.yaml") == before


async def test_a_deleted_folder_comes_back_whole(sample):
    before = await sample.call("list_requests")

    deleted = await sample.call("delete_request", AGENT, collection="Shop", request="Orders", confirm=True)
    assert (await sample.call("list_requests"))["total"] == 2
    await sample.call("restore_item", AGENT, trash_id=deleted["trashId"])

    assert await sample.call("list_requests") == before


async def test_requests_are_found_by_words(sample):
    found = await sample.call("list_requests", query="post ORDERS")

    assert [item["name"] for item in found["items"]] == ["Create order"]


async def test_an_inherited_auth_is_shown_with_its_source(sample):
    details = await sample.call("get_request", collection="Shop", request="Orders/List orders")

    assert details["auth"] == {"type": "bearer", "token": "{{accessToken}}"}
    assert details["authInheritedFrom"] == "Shop"


async def test_extracts_are_merged_like_headers(project):
    project.write({"collections/c/a.yaml": {"url": "x", "extract": {"kept": "$.a", "old": "$.b"}}})
    named = {"collection": "c", "request": "a"}

    await project.call("update_request", **named, extract={"old": None, "new": "status"})

    assert (await project.call("get_request", **named))["extract"] == {"kept": "$.a", "new": "status"}


@pytest.mark.parametrize(
    "parts", [{"method": "GE T"}, {"headers": {"A": "b\nc"}}, {"url": ""}, {"auth": {"token": "{{a}}"}}]
)
async def test_a_request_that_could_never_be_sent_is_not_saved(sample, parts):
    with pytest.raises(UsageError):
        await sample.call("update_request", collection="Shop", request="Health", **parts)


async def test_a_second_request_of_the_same_name_is_numbered(sample):
    assert (await sample.call("save_request", collection="Shop", name="health", url="x"))[
        "name"
    ] == "health 2"
