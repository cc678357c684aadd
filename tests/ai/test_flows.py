"""A generated flow uses only saved requests, and has run on a mock before anyone sees it."""

import json

import pytest

from sendoff.model.errors import UsageError
from tests.support.assist import badges_of, check, details_of, status

CREATE, DELETE = {"request": "create"}, {"request": "delete", "finally": True}
READ = {"request": "read", "assertions": [check("equals", "$.title", expected="Other")]}


async def generated(shop, models, *steps):
    models.will(json.dumps({"name": "Books", "steps": steps, "assumptions": ["Ids are new."]}))
    return await shop.call("flow_generate", collection="Shop")


async def test_with_no_model_the_draft_is_verified_without_the_real_api_and_passes_on_it(shop, api):
    sent = len(api.received)

    result = await shop.call("flow_generate", collection="Shop", path="books/trip")

    (item,) = result["proposal"]["items"]
    assert (item["isAi"], item["change"]["location"], len(api.received)) == (
        False,
        "tests/books/trip.yaml",
        sent,
    )
    assert badges_of(item) == {
        "lint": "passed",
        "saved requests": "passed",
        "variables": "passed",
        "mock": "unverified",
    }
    assert 'No stored response fits "See it gone"' in details_of(item)
    assert not (shop.root / "tests").exists()

    await shop.call("ai_apply_proposal", id="last", confirm=True)
    with pytest.raises(UsageError, match="there already"):
        await shop.call("flow_generate", collection="Shop", path="books/trip")


async def test_the_samples_draft_logs_in_and_holds_on_the_real_api(sample):
    await sample.call("flow_generate", collection="Shop", folder="Orders")

    assert (await sample.call("ai_attempt_fix", id="last", times=1, confirm=True))["verdict"] == "stable"


async def test_requests_that_make_no_round_trip_are_taken_in_turn(project):
    project.write({"collections/shop/ping.yaml": "url: https://shop.example/ping"})

    (item,) = (await project.call("flow_generate", collection="shop"))["proposal"]["items"]

    assert "2xx" in item["change"]["diff"]
    assert item["standing"] == "unverified"


@pytest.mark.parametrize("dialect", ["openai", "anthropic", "gemini"])
async def test_an_invented_request_is_dropped_and_named(shop, api, models, dialect):
    models.set_up(dialect)
    sent = len(api.received)

    result = await generated(shop, models, CREATE, {"request": "lend-book"}, READ, DELETE)

    (item,) = result["proposal"]["items"]
    assert (result["model"], result["assumptions"]) == (f"{dialect}/small", ["Ids are new."])
    assert (badges_of(item)["saved requests"], badges_of(item)["mock"]) == ("flagged", "passed")
    assert '"lend-book"' in details_of(item)
    assert "lend-book" not in item["change"]["diff"]
    assert len(api.received) == sent


async def test_a_flow_that_fails_verification_is_shown_beside_the_draft(shop, models):
    for steps, verifier, reason in [
        ([READ, CREATE], "variables", "{{bookId}} is used before"),
        ([CREATE | {"json": {"title": "{{novel}}"}}], "variables", "{{novel}}"),
        ([CREATE | {"extract": {"isbn": "$.book.isbn"}}], "mock", "$.book.isbn"),
        ([CREATE | {"assertions": [status(200)]}], "mock", "does not expect 201"),
        ([CREATE | {"url": "{{baseUrl}}/admin"}], "saved requests", "another endpoint"),
        ([CREATE | {"url": "https://elsewhere.example/books"}], "safety", "does not use"),
        ([CREATE | {"testScript": "1"}], "safety", "testScript"),
    ]:
        written, draft = (await generated(shop, models, *steps))["proposal"]["items"]

        assert (badges_of(written)[verifier], written["isTicked"]) == ("failed", False), steps
        assert reason in details_of(written)
        assert (draft["isAi"], draft["isTicked"]) == (False, True)
