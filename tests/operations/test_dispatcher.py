"""What all calls share: arguments, paging, truncation, consent, and the audit row."""

import json
from dataclasses import replace

import pytest

from sendoff.model.errors import ConsentRequiredError, SendoffError, UsageError
from sendoff.operations.areas.environments import list_environments
from sendoff.operations.arguments import Arguments, Paged
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.paging import Page
from tests.support.api import Reply
from tests.support.project import AGENT, PERSON


async def test_arguments_are_accepted_in_camel_case_and_as_strings_of_json(project, api):
    await project.call(
        "send_request", url=api.url, responseFormat="detailed", headers='{"X-Kind": "a"}', body='{"n": 1.10}'
    )

    assert (api.received[0].header("X-Kind"), api.received[0].body) == ("a", b'{"n": 1.10}')


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"colection": "Shop"}, "collection"),
        ({"limit": 501}, "500"),
        ({"limit": "many"}, "limit"),
        ({"cursor": "page two"}, "cursor"),
    ],
)
async def test_a_bad_argument_is_named(project, arguments, complaint):
    with pytest.raises(UsageError) as refusal:
        await project.call("list_requests", **arguments)

    assert complaint in f"{refusal.value.problem.message} {refusal.value.problem.hint}"


async def test_pages_hold_their_whole_limit_and_together_every_item(project):
    project.write({f"collections/c/r{number:03}.yaml": {"url": "x"} for number in range(250)})

    pages = [await project.call("list_requests")]
    while cursor := pages[-1].get("nextCursor"):
        pages.append(await project.call("list_requests", cursor=cursor))

    assert [(len(page["items"]), page["total"]) for page in pages] == [(100, 250), (100, 250), (50, 250)]
    assert [item["name"] for page in pages for item in page["items"]] == [f"r{n:03}" for n in range(250)]


async def test_a_cut_body_is_read_on_from_history_without_sending_again(project, api):
    body = json.dumps({"rows": list(range(9000)), "id": 12345678901234567890})
    api.on("/big", Reply(body))

    concise = await project.call("send_request", url=f"{api.url}/big")
    assert concise["body"] == body[:2000]
    assert concise["truncated"] == [{"path": "body", "shown": 2000, "total": len(body)}]
    assert concise["historyId"] in concise["note"]

    parts = [{"body": "", "nextOffset": 0}]
    while "nextOffset" in parts[-1]:
        parts.append(await project.call("read_response", history_id="last", offset=parts[-1]["nextOffset"]))
    narrowed = await project.call("read_response", history_id=concise["historyId"], path="$.id")

    assert "".join(part["body"] for part in parts) == body
    assert narrowed["body"] == "[12345678901234567890]"
    assert len(api.received) == 1


async def test_a_secret_is_masked_before_the_cut_that_would_halve_it(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "abcdefghijklmnop")
    api.on("/long", Reply("." * 1992 + "abcdefghijklmnop" + "." * 100))

    assert "abc" not in (await project.call("send_request", url=f"{api.url}/long"))["body"]


async def test_a_long_run_stays_within_the_cap_and_still_names_its_failure(project, api):
    api.on("/last", Reply(status=500))
    check = [{"type": "status", "expected": 200}]
    project.write(
        {f"collections/c/a{number:03}.yaml": {"url": api.url, "assertions": check} for number in range(120)}
        | {"collections/c/z.yaml": {"url": f"{api.url}/last", "assertions": check}}
    )

    run = await project.call("run_collection", collection="c")

    assert len(json.dumps(run)) <= 60_000
    assert run["truncated"] == [{"path": "results", "shown": 50, "total": 121}]
    assert [failure["name"] for failure in run["failures"]] == ["z"]
    assert (await project.call("get_run", run_id=run["runId"], only_failures=True))["total"] == 1


async def test_replacing_checks_needs_consent_and_adding_them_does_not(sample):
    arguments = {"collection": "Shop", "request": "Health", "checks": [{"type": "is-json"}]}

    assert len((await sample.call("set_request_checks", AGENT, **arguments))["checks"]) == 3
    with pytest.raises(ConsentRequiredError, match="it has 3"):
        await sample.call("set_request_checks", AGENT, **arguments, mode="replace")
    replaced = await sample.call("set_request_checks", AGENT, **arguments, mode="replace", confirm=True)
    assert replaced["checks"] == [{"type": "is-json"}]


async def test_a_person_who_confirmed_is_not_asked_again(sample):
    async def ask(question):
        raise AssertionError(question)

    caller = replace(PERSON, ask=ask)
    deleted = await sample.call("delete_request", caller, collection="Shop", request="Orders", confirm=True)

    assert len(deleted["requests"]) == 4


async def test_a_fault_of_our_own_gives_nothing_away_and_is_audited(project):
    @operation(Effect.READS | Effect.PERSON_ONLY, example={})
    async def faulty(context: Context, arguments: Arguments) -> Page[str]:
        raise KeyError("something private")

    with pytest.raises(SendoffError) as failure:
        await project.run(faulty)

    assert failure.value.problem.message == "Sendoff failed with KeyError."
    audit = project.dispatcher.session.workspace.database.rows("SELECT caller, operation, outcome FROM audit")
    assert list(map(tuple, audit)) == [("test", "faulty", "internal_error")]


async def test_the_windows_own_looks_leave_no_audit_row(project):
    for caller in (replace(PERSON, name="app"), replace(PERSON, name="cli")):
        await project.call("list_environments", caller)

    audit = project.dispatcher.session.workspace.database.rows("SELECT caller FROM audit")
    assert list(map(tuple, audit)) == [("cli",)]


async def test_the_items_of_a_page_keep_their_type_when_one_is_masked(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "abcdefghijklmnop")
    project.write({"environments/staging.yaml": "name: Staging abcdefghijklmnop"})

    page = await project.dispatcher.run(list_environments, Paged(), PERSON)

    assert page.items[0].name.startswith("Staging ")
    assert "abc" not in page.items[0].name
