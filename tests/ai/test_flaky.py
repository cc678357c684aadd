"""A flaky test's signature needs no model, and a fix for one may not hide its failures."""

import pytest

from sendoff.model.errors import UsageError
from tests.support.api import Reply
from tests.support.assist import WAITING, badges_of, check, details_of, make_flaky, pattern

PENDING = Reply({"state": "pending"})


async def analysed(shop):
    return await shop.call("ai_analyze_flaky", item="test-case:tests/job.yaml:poll")


async def test_the_signature_is_what_sets_failures_apart_in_the_least_steady_step(shop, api):
    await make_flaky(shop, api, PENDING)

    flakiness = (await shop.call("ai_analyze_flaky", item="test:job.yaml"))["flakiness"]

    assert (flakiness["testId"], flakiness["passRate"], flakiness["flips"]) == (
        "tests/job.yaml:poll",
        0.67,
        2,
    )
    assert {"what": "$.state", "passing": '"ready"', "failing": '"pending"'} in flakiness["signature"]
    assert flakiness["likelyPattern"] == "timing"


@pytest.mark.parametrize(
    ("bad", "good", "likely"),
    [
        (Reply(status=429), 1, "rate limit"),
        (Reply({"message": "That name is already taken"}, 422), 1, "data collision"),
        (Reply(status=503), 1, "external dependency"),
        (Reply([2, 1]), 1, "ordering"),
        (Reply(["2026-01-02"]), "2026-01-01", "time-dependent"),
        (Reply([7, 2]), 1, "shared state"),
    ],
)
async def test_each_pattern_is_told_by_its_signs(shop, api, bad, good, likely):
    await make_flaky(shop, api, bad, Reply([good, 2]), check("equals", "$[0]", expected=good))

    assert (await analysed(shop))["flakiness"]["likelyPattern"] == likely


async def test_a_test_that_never_ran_says_so(shop):
    shop.write({"tests/job.yaml": "id: poll\nurl: '{{baseUrl}}'"})

    with pytest.raises(UsageError, match="no runs to look at"):
        await analysed(shop)


async def test_a_wait_is_replayed_then_tried_and_can_be_undone(shop, api, models):
    await make_flaky(shop, api, PENDING)
    before = shop.read("tests/job.yaml")
    models.will(pattern({"set": WAITING}))

    proposal = (await analysed(shop))["proposal"]
    attempt = await shop.call("ai_attempt_fix", id=proposal["id"], times=3, confirm=True)

    assert set(badges_of(proposal["items"][0]).values()) == {"passed"}
    assert (attempt["verdict"], attempt["passed"], attempt["environment"]) == ("stable", 3, "Local")
    assert (await shop.call("ai_proposals"))["items"][0]["trial"]["verdict"] == "stable"
    await shop.call("ai_undo_proposal", id="last", confirm=True)
    assert shop.read("tests/job.yaml") == before


async def test_a_fix_that_does_not_help_is_found_out_by_trying_it(shop, api, models):
    await make_flaky(shop, api, PENDING)
    models.will(pattern({"set": {"headers": {"Cache-Control": "no-cache"}}}))
    await analysed(shop)

    attempt = await shop.call("ai_attempt_fix", id="last", times=2, confirm=True)

    assert (attempt["verdict"], attempt["passed"], attempt["failed"]) == ("flaky", 1, 1)


async def test_a_fix_cannot_slip_past_the_verifiers_under_another_name(shop, api, models):
    await make_flaky(shop, api, PENDING)
    models.will(pattern({"set": {"id": "other", "skip": True}}))

    result = await analysed(shop)

    assert "proposal" not in result
    assert "may not rename a test" in result["notes"][0]


async def test_a_skip_or_a_useless_wait_fails_and_a_retry_is_flagged(shop, api, models):
    await make_flaky(shop, api, PENDING)
    for fix, standing, reason in [
        ({"set": {"skip": "flaky"}}, "failed", "Skipping a test"),
        ({"set": {"if": "false"}}, "failed", "Skipping a test"),
        ({"set": {"retries": 3}}, "flagged", "last resort"),
        ({"set": {"until": {"if": "status == 200"}}}, "failed", "would end at 1 of 1"),
        ({"set": {"until": {"if": "body.state == 'done'"}}}, "failed", "would not end"),
        ({"set": {"until": {"if": "pm.variables.set('a', 1)"}}}, "failed", "is code"),
        ({"check": 2, "becomes": check("equals", "$.state", expected="pending")}, "failed", "that passed"),
        ({"check": 2, "becomes": check("type", "$.state", expected="string")}, "flagged", "may notice less"),
    ]:
        models.will(pattern(fix))

        (item,) = (await analysed(shop))["proposal"]["items"]

        assert (item["standing"], item["isTicked"]) == (standing, False), fix
        assert reason in details_of(item)
