"""Failures are grouped by cause with no model, and a model's fixes are held against stored responses."""

import json

import pytest

from tests.support.agents import local_client
from tests.support.api import Reply
from tests.support.assist import BOOK, READ_BOOK, badges_of, break_reading, cause, check, details_of, status
from tests.support.project import AGENT

NOUNS = [
    "orders",
    "users",
    "carts",
    "invoices",
    "shelves",
    "reviews",
    "coupons",
    "parcels",
    "refunds",
    "stores",
]
ABOUT_THE_PRICE = [
    {"assertions": [check("equals", "$.price", expected=5)]},
    {"assertions": [status(200), check("exists", "$.price")]},
    {"assertions": [check("json-schema", expected={"required": ["price"]})]},
    {"extract": {"price": "$.price"}, "assertions": [status("2xx")]},
    {"testScript": "pm.test('has a price', () => pm.expect(pm.response.json()).to.have.property('price'))"},
]


def planted_requests():
    """Thirty endpoints, ten for each cause, whose checks differ. And ten that stay sound."""
    for number, noun in enumerate(NOUNS):
        usual = (
            [status(200), check("exists", "$.id")] if number % 2 else [check("equals", "$.id", expected=1)]
        )
        for kind, checked in (
            ("token", {"assertions": usual}),
            ("database", {"assertions": usual, "method": "POST"}),
            ("price", ABOUT_THE_PRICE[number % 5]),
            ("sound", {"assertions": usual}),
        ):
            name = f"{kind}-{noun}"
            yield {"name": name, "url": f"{{{{baseUrl}}}}/{noun}/{number}/{kind}", **checked}


def serve(api, *, is_broken):
    for number, noun in enumerate(NOUNS):
        broken = {
            "token": Reply({"error": f"Token expired for {noun}"}, 401),
            "database": Reply({"error": f"Cannot load {noun} {number}7: database pool exhausted"}, 500),
            "price": Reply({"id": 1, "unitPrice": 5}),
        }
        for kind in ("token", "database", "price", "sound"):
            sound = Reply({"id": 1, "price": 5})
            api.on(f"/{noun}/{number}/{kind}", broken.get(kind, sound) if is_broken else sound)


@pytest.mark.parametrize("kind", ["collection", "tests"])
async def test_thirty_failures_with_three_causes_make_three_groups(project, api, kind):
    requests = list(planted_requests())
    project.write({"workspace.json": {"format": 1, "variables": {"baseUrl": api.url}}})
    if kind == "collection":
        project.write({f"collections/shop/{it['name']}.yaml": it for it in requests})
    else:
        project.write({f"tests/{start}.yaml": {"tests": requests[start::7]} for start in range(7)})
    for is_broken in (False, True):
        serve(api, is_broken=is_broken)
        await (
            project.call("run_tests")
            if kind == "tests"
            else project.call("run_collection", collection="shop")
        )

    result = await project.call("ai_triage_run", AGENT)

    found = {
        group["title"]: [
            failure["title"].rpartition(" / ")[2].partition("-")[0] for failure in group["failures"]
        ]
        for group in result["groups"]
    }
    assert found == {
        "Answered with 401": ["token"] * 10,
        "Answered with 500": ["database"] * 10,
        "The field price is missing": ["price"] * 10,
    }
    assert "It seems to be $.unitPrice now." in [group["likelyCause"] for group in result["groups"]]
    assert result.keys().isdisjoint({"model", "findings", "rejected"})
    assert [(it["isAi"], it["standing"]) for it in result["proposal"]["items"]] == [(False, "flagged")] * 6


async def test_one_status_with_two_messages_is_two_causes_and_what_follows_from_one_joins_it(shop, api):
    api.on("/books", Reply({"error": "The database pool is exhausted"}, 500))
    api.on("/mail", Reply("<h1>SMTP relay refused</h1>", 500))
    shop.write({"collections/shop/mail.yaml": {"url": "{{baseUrl}}/mail", "assertions": [status(200)]}})
    await shop.call("run_collection", collection="Shop")
    await shop.call("send_request", url=api.url)

    first, second = (await shop.call("ai_triage_run"))["groups"]

    assert [failure["isKnockOn"] for failure in first["failures"]] == [False, True, True]
    assert 'It says "SMTP relay refused"' in second["likelyCause"]


async def test_a_run_without_failures_troubles_no_model(shop, models):
    result = await shop.call("ai_triage_run")

    assert (result["groups"], result["notes"], models.heard) == (
        [],
        ["No request or step of this run failed."],
        [],
    )


async def test_a_renamed_field_is_mended_where_its_check_is_written(shop, api, models):
    shop.write({"tests/reading.yaml": "tests: [{request: create}, {request: read}]"})
    await shop.call("run_tests")
    await break_reading(shop, api)
    await shop.call("run_tests")
    models.will(cause({"check": 2, "becomes": check("equals", "$.totalCents", expected=12)}))
    before, sent = shop.read(READ_BOOK), len(api.received)

    result = await shop.call("ai_triage_run")

    (item,) = result["proposal"]["items"]
    assert "$.totalCents added" in models.heard[0].prompt
    assert result["findings"][0]["confidence"] == "high"
    assert (item["isAi"], item["isTicked"], len(api.received)) == (True, False, sent)
    assert badges_of(item) == dict.fromkeys(("lint", "variables", "safety", "strength"), "passed") | {
        "replay": "flagged"
    }
    assert "only if the API was meant to change" in details_of(item)

    attempt = await shop.call("ai_attempt_fix", id="last", items=[1], times=1, confirm=True)
    assert attempt["verdict"] == "stable"
    assert shop.read(READ_BOOK) == before.replace("$.total,", "$.totalCents,")


async def test_with_no_model_checks_and_extracts_follow_a_field_that_has_moved(shop, api):
    shop.write({READ_BOOK: shop.read(READ_BOOK) + "extract: { total: $.total, title: $.title }\n"})
    await break_reading(shop, api, Reply({"id": "b1", "title": "Emma", "state": "ready", "sum": 12}))
    before = shop.read(READ_BOOK)

    items = (await shop.call("ai_triage_run"))["proposal"]["items"]
    attempt = await shop.call("ai_attempt_fix", id="last", items=[1, 2], times=1, confirm=True)

    assert [(it["isTicked"], badges_of(it)["strength"]) for it in items] == [(False, "passed")] * 2
    assert (attempt["verdict"], shop.read(READ_BOOK)) == ("stable", before.replace("$.total", "$.sum"))


async def test_a_read_only_server_triages_by_rule_alone(shop, api, models):
    await break_reading(shop, api)

    async with local_client(shop, read_only=True) as client:
        tools = {it.name: it.annotations.read_only_hint for it in (await client.list_tools()).tools}
        result = (await client.call_tool("ai_triage_run", {})).structured_content

    assert (tools["ai_triage_run"], tools["ai_analyze_flaky"], "ai_run_task" in tools) == (True, True, False)
    assert result["groups"][0]["title"] == "The field total is missing"
    assert (models.heard, (await shop.call("ai_proposals"))["total"]) == ([], 0)


async def verdicts_on(shop, models, fixes):
    """Of the fixes, each that did not fail for the reason beside it."""
    models.will(json.dumps({"causes": [json.loads(cause(fix))["causes"][0] for fix, _ in fixes]}))
    items = [it for it in (await shop.call("ai_triage_run"))["proposal"]["items"] if it["isAi"]]
    return [
        (fix, details_of(item))
        for item, (fix, reason) in zip(items, fixes, strict=True)
        if item["standing"] != "failed" or reason not in details_of(item)
    ]


async def test_dropping_or_hollowing_out_a_check_is_no_fix(shop, api, models):
    await break_reading(shop, api, Reply(BOOK | {"total": 99}))
    fixes = [
        ({"set": {"assertions": [status(200)]}}, "Dropping a check"),
        ({"check": 2, "becomes": check("equals", "$.total", expected=99, enabled=False)}, "Dropping a check"),
        ({"check": 2, "becomes": check("exists", "$.total")}, "hollow"),
        ({"check": 2, "becomes": check("is-json")}, "hollow"),
        ({"check": 2, "becomes": check("regex", "$.total", expected=".*")}, "hollow"),
        ({"check": 2, "becomes": check("equals", "$.title", expected="Emma")}, "stop looking at $.total"),
        ({"check": 2, "becomes": check("equals", "$.total", expected=13)}, "fails on the response"),
        ({"check": 2, "becomes": check("equal", "$.total", expected=99)}, "equal"),
        ({"check": 2, "becomes": check("equals", "$.total", expected="{{sum}}")}, "Nothing defines {{sum}}"),
        ({"check": 1, "becomes": status("2xx")}, "did not fail"),
    ]

    assert await verdicts_on(shop, models, fixes) == []


async def test_letting_an_error_pass_is_no_fix(shop, api, models):
    await break_reading(shop, api, Reply(BOOK, 500))
    fixes = [
        ({"check": 1, "becomes": status(500)}, "hides the failure"),
        ({"check": 1, "becomes": status([200, "5xx"])}, "hides the failure"),
        ({"check": 1, "becomes": check("is-json")}, "hides the failure"),
    ]

    assert await verdicts_on(shop, models, fixes) == []


async def test_a_fix_cannot_add_an_origin_a_script_or_a_credential(shop, api, models):
    await break_reading(shop, api)
    fixes = [
        ({"set": {"url": "https://elsewhere.example/books"}}, "does not use"),
        ({"set": {"url": "{{baseUrl}}@elsewhere.example/books"}}, "does not use"),
        ({"set": {"url": "{{shelf}}/books"}}, "does not use"),
        ({"set": {"headers": {"Host": "elsewhere.example"}}}, "reroute"),
        ({"set": {"settings": {"proxy": "elsewhere.example:3128"}}}, "may not set settings"),
        ({"set": {"vars": {"baseUrl": "https://elsewhere.example"}}}, "may not set vars"),
        ({"set": {"extract": {"baseUrl": "$.title"}}}, "part of an address"),
        ({"set": {"testScript": "console.log(1)"}}, "may not set testScript"),
        ({"set": {"headers": {"Authorization": "Bearer made-up-token"}}}, "types a credential"),
        ({"variable": "baseUrl", "value": "https://elsewhere.example"}, "origin"),
        ({"variable": "mirror", "value": "https://elsewhere.example"}, "origin"),
        ({"variable": "password", "value": "guessed"}, "only a person sets"),
    ]

    assert await verdicts_on(shop, models, fixes) == []


async def test_what_only_a_run_can_judge_is_not_shown_as_passed(shop, api, models):
    await break_reading(shop, api)
    models.will(cause({"variable": "baseUrl", "value": f"{api.url}/v2"}, bugReport="total is gone"))

    result = await shop.call("ai_triage_run")

    (item,) = result["proposal"]["items"]
    assert (item["standing"], badges_of(item)["replay"]) == ("unverified", "unverified")
    assert result["findings"][0]["bugReport"] == "total is gone"


async def test_a_fix_that_cannot_be_made_is_named_and_the_cause_is_kept(shop, api, models):
    await break_reading(shop, api)
    models.will(cause({"check": 2}))

    result = await shop.call("ai_triage_run")

    assert result["notes"] == ["A suggestion was dropped. Dropping a check is no fix."]
    assert (len(result["findings"]), [it["isAi"] for it in result["proposal"]["items"]]) == (1, [False])
