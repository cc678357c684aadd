import pytest

from sendoff.model.content import Content
from sendoff.model.errors import SendoffError
from sendoff.operations.areas.bodies import filter_body, save_body
from sendoff.operations.areas.responses import suggest_uses
from tests.engine.sending import save_requests
from tests.support.api import Reply
from tests.support.process import sendoff
from tests.support.project import AGENT
from tests.support.streams import event_source


async def answered(project, api, *replies):
    """The history ids of one saved request, sent once for each reply."""
    save_requests(project, {"ping": {"url": f"{api.url}/ping"}})
    ids = []
    for reply in replies:
        api.on("/ping", reply)
        ids.append((await project.call("send_request", request="ping"))["historyId"])
    return ids


async def test_a_requests_history_has_only_its_own_responses_newest_first(project, api):
    ids = await answered(project, api, Reply(), Reply(status=500), Reply())
    await project.call("send_request", url=f"{api.url}/ping")

    first = await project.call("request_history", AGENT, request="ping", limit=2)
    second = await project.call("request_history", AGENT, request="ping", cursor=first["nextCursor"])

    assert [entry["historyId"] for entry in first["items"] + second["items"]] == ids[::-1]


async def test_json_is_compared_by_field_with_exact_numbers_and_without_secrets(project, api):
    before = Reply('{"a":1.10,"list":[1,2],"token":"first-secret","x y":0}', headers={"ETag": "1"})
    after = Reply('{"token":"second-secret","list":[1],"a":1.1,"x y":0,"new":{"b":null}}')
    earlier, _ = await answered(project, api, before, after)

    found = await project.call("compare_responses", AGENT, before=earlier)

    assert found["fields"] == [
        {"path": "$.a", "change": "changed", "before": "1.10", "after": "1.1"},
        {"path": "$.list[1]", "change": "removed", "before": "2"},
        {"path": "$.new", "change": "added", "after": '{"b":null}'},
    ]
    assert {"path": "etag", "change": "removed", "before": "1"} in found["headers"]
    assert "-secret" not in str(found)


async def test_bodies_that_history_lacks_are_never_called_the_same(project, api):
    earlier, _ = await answered(project, api, Reply(b"\0a"), Reply(b"\0b"))

    found = await project.call("compare_responses", before=earlier)

    assert "sameBody" not in found
    assert "only the sizes are compared" in found["notes"][0]


async def test_the_terminal_prints_a_comparison_as_a_diff(project, api):
    earlier, _ = await answered(project, api, Reply("one\ntwo"), Reply("one\nsix", 404))

    done = sendoff("compare", earlier, "-w", project.root)

    assert done.out.startswith("@@ line 1\n one\n-two\n+six\n")
    assert "Status: 200 → 404" in done.err


async def test_a_filter_keeps_numbers_and_knows_where_its_matches_are(project):
    body = '{"a":[{"n":1e400},{"n":12345678901234567890},{"n":"\\ud800"}]}'.encode("utf-16")
    content = Content(len(body), lambda offset, most: body[offset : offset + most], "utf-16")

    several = await project.run(filter_body, content=content, path="$.a[*].n")
    one = await project.run(filter_body, content=content, path="a[1]")

    assert several.content.text() == '[1e400,12345678901234567890,"\\ud800"]'
    assert (several.origin_of((1,)), several.origin_of(())) == (("a", 1, "n"), None)
    assert (one.content.text(), one.origin_of(("n",))) == ('{"n":12345678901234567890}', ("a", 1, "n"))


@pytest.mark.parametrize(
    ("body", "path", "code"),
    [("[1,", "$", "not_json"), ("0" * 999_999, "$[", "invalid_jsonpath")],
    ids=["body", "path"],
)
async def test_a_filter_that_cannot_work_says_why(project, body, path, code):
    with pytest.raises(SendoffError) as raised:
        await project.run(filter_body, content=body, path=path)

    assert raised.value.problem.code == code


async def test_a_body_that_cannot_be_saved_names_the_file(project, tmp_path):
    with pytest.raises(SendoffError, match=r"Could not write .*absent"):
        await project.run(save_body, content="x", file=tmp_path / "absent" / "body.txt")


async def test_no_suggested_check_holds_what_is_masked(project, api):
    manifest = {"format": 1, "id": "test", "redact": {"paths": ["$.people[1].born"]}}
    project.write({"workspace.json": manifest})
    body = {"people": [{"born": "1970-01-01"}, {"born": "1980-02-02"}], "password": "hunter-two"}
    (sent,) = await answered(project, api, Reply(body))

    async def kinds(**about):
        return [check.type for check in (await project.run(suggest_uses, history_id=sent, **about)).checks]

    assert "equals" in await kinds(part="body", location=["people", 0, "born"], value="1970-01-01")
    assert "equals" not in await kinds(part="body", location=["people", 1, "born"], value="1980-02-02")
    assert await kinds(part="text", value="1970") == ["contains"]
    assert await kinds(part="text", value="hunter") == []


async def test_a_stream_that_outlasts_the_timeout_is_the_response_as_far_as_it_came(project):
    with event_source("data: hello\n\n") as source:
        save_requests(project, {"prices": {"url": source.url, "settings": {"timeout": 1000}}})

        sent = await project.call("send_request", AGENT, request="prices")

    assert (sent["status"], sent["body"]) == (200, "data: hello\n\n")
    assert "as far as it came" in sent["warnings"][0]
