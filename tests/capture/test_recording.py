"""Traffic as a collection, and as a flow that passes when it is run."""

import json
from itertools import count
from urllib.parse import parse_qs

import pytest
import yaml

from sendoff.model.errors import UsageError
from tests.support.api import Reply
from tests.support.capture import entry, har
from tests.support.project import AGENT

SHOP = "https://shop.example"
TOKEN = "tok_4f9a1c77e2b04d35"
PASSWORD = "p&ss w0rd"


def journey(url: str) -> list[dict]:
    signed = {"Authorization": f"Bearer {TOKEN}", "Cookie": "sid=abc", "Sec-Fetch-Mode": "cors"}
    page = '<form><input type="hidden" name="csrf" value="c5rf0000aaaa"></form>'
    return [
        entry("GET", f"{url}/login", page),
        entry("GET", f"{url}/app.js", "", type="text/javascript"),
        entry(
            "POST", f"{url}/login", {"access_token": TOKEN},
            sent="user=ada&password=p%26ss+w0rd&csrf=c5rf0000aaaa",
            answers_with={"Set-Cookie": "sid=abc; Path=/"},
        ),
        entry("OPTIONS", f"{url}/orders", status=204, headers={"Access-Control-Request-Method": "POST"}),
        entry(
            "POST", f"{url}/orders", {"id": 1, "quantity": 1}, 201,
            sent={"quantity": 1}, headers=signed | {"Idempotency-Key": "0b1c2d3e"},
        ),
        entry("GET", f"{url}/orders/1", {"id": 1}, headers=signed),
        entry("GET", f"{url}/orders/1", {"id": 1}, headers=signed),
        entry(
            "POST", f"{url}/v1/pay?page=1", status=303,
            sent={"orderId": 1, "tries": 1}, headers=signed,
            answers_with={"Location": "/receipts/r-20260001"},
        ),
        entry("GET", f"{url}/receipts/r-20260001", "Paid", headers=signed),
    ]  # fmt: skip


def serve_with_new_values(api) -> None:
    """Every value differs from the recorded one, so only a flow that extracts them all passes."""
    numbers = count(41)

    def log_in(seen):
        if seen.method == "GET":
            return Reply('<input type="hidden" name="csrf" value="another-9">')
        is_right = parse_qs(seen.body.decode()) == {
            "user": ["ada"],
            "password": [PASSWORD],
            "csrf": ["another-9"],
        }
        return Reply(
            {"access_token": "fresh-token"}, 200 if is_right else 401, {"Set-Cookie": "sid=fresh-sid"}
        )

    def signed(answer):
        wanted = ("Bearer fresh-token", "sid=fresh-sid")
        return lambda seen: (
            answer(seen)
            if (seen.header("Authorization"), seen.header("Cookie")) == wanted
            else Reply(status=401)
        )

    def pay(seen):
        is_right = json.loads(seen.body) == {"orderId": 41, "tries": 1} and seen.target.endswith("?page=1")
        return Reply(status=303 if is_right else 400, headers={"Location": "/receipts/r-77"})

    api.on("/login", log_in)
    api.on("/orders", signed(lambda _: Reply({"id": next(numbers)}, 201)))
    api.on("/v1/pay", signed(pay))
    for stale in ("/orders/1", "/receipts/r-20260001"):
        api.on(stale, Reply(status=404))


async def test_a_recorded_flow_passes_though_every_value_is_new(project, api, monkeypatch):
    project.write({"in.har": har(*journey(api.url))})
    await project.call("debugger_session", action="open", path="in.har")
    serve_with_new_values(api)

    made = await project.call("flow_from_exchanges", AGENT, name="Check out")
    monkeypatch.setenv("SENDOFF_SECRET_PASSWORD", PASSWORD)
    run = await project.call("run_tests", paths=[made["path"]])

    text = project.read("tests/recorded/check-out.yaml")
    assert (run["verdict"], len(api.received)) == ("CLEAN", 6), text
    assert sorted(made["extracts"]) == ["accessToken", "csrf", "location", "orderId", "sidCookie"]
    assert made["secrets"] == ["password"]
    assert made["leftOut"] == {"scripts, styles and media": 1, "CORS preflights": 1, "repeats": 1}
    assert not [it for it in (TOKEN, "w0rd", "c5rf", "***", "Sec-Fetch", "0b1c2d3e") if it in text]


async def test_a_token_is_still_followed_in_a_har_file_that_was_saved_masked(project):
    project.write({"in.har": har(*journey(SHOP))})
    await project.call("debugger_session", action="open", path="in.har")
    await project.call("debugger_session", action="save", path="out.har")

    made = await project.call("flow_from_exchanges", har="out.har", dry_run=True)

    assert made["secrets"] == ["password"]


async def drafted(project, *entries) -> list[dict]:
    project.write({"in.har": har(*entries)})
    made = await project.call(
        "flow_from_exchanges", AGENT, har="in.har", dry_run=True, response_format="detailed"
    )
    assert not (project.root / "tests").exists()
    return yaml.safe_load(made["content"])["tests"]


async def test_a_short_id_goes_to_the_place_that_names_its_thing(project):
    steps = await drafted(
        project,
        entry("POST", f"{SHOP}/users", {"id": 1}),
        entry("POST", f"{SHOP}/categories", {"data": {"id": 1}}),
        entry("GET", f"{SHOP}/users", [{"id": 1}]),
        entry("GET", f"{SHOP}/users/1/categories/1/pages/1"),
    )

    assert steps[3]["url"] == "{{baseUrl}}/users/{{userId}}/categories/{{categoryId}}/pages/1"
    assert [it.get("extract") for it in steps[:3]] == [{"userId": "$.id"}, {"categoryId": "$.data.id"}, None]


async def test_an_echo_is_not_extracted_and_a_link_is(project):
    steps = await drafted(
        project,
        entry(
            "POST",
            f"{SHOP}/carts",
            {"sku": "SKU-000123", "next-page": f"{SHOP}/carts?page=2"},
            sent={"sku": "SKU-000123"},
        ),
        entry("GET", f"{SHOP}/carts?page=2"),
        entry("GET", f"{SHOP}/products/SKU-000123?q={{{{odd}}}}"),
    )

    assert steps[0]["extract"] == {"nextPage": '$["next-page"]'}
    assert [it["url"] for it in steps[1:]] == [
        "{{nextPage}}",
        "{{baseUrl}}/products/SKU-000123?q={{$openBraces}}odd}}",
    ]


async def test_pages_are_followed_by_a_cursor_and_by_a_link_header(project):
    steps = await drafted(
        project,
        entry("GET", f"{SHOP}/orders", {"next_cursor": "Mg=="}),
        entry(
            "GET", f"{SHOP}/orders?cursor=Mg%3D%3D", answers_with={"Link": '</orders?after=x>; rel="next"'}
        ),
        entry("GET", f"{SHOP}/orders?after=x"),
    )

    assert [(it["name"], it["url"], it.get("extract")) for it in steps] == [
        ("GET /orders", "{{baseUrl}}/orders", {"nextCursor": "$.next_cursor"}),
        ("GET /orders", "{{baseUrl}}/orders?cursor={{nextCursor}}", {"nextLink": "link:next"}),
        ("GET {{nextLink}}", "{{baseUrl}}{{nextLink}}", None),
    ]


async def test_the_workspaces_own_variable_and_secret_are_used(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_SHOPKEY", "k3y-of-the-shop")
    project.write({"workspace.json": {"format": 1, "variables": {"shop": SHOP}, "secrets": ["shopKey"]}})

    [step] = await drafted(project, entry("GET", f"{SHOP}/orders", headers={"X-API-Key": "k3y-of-the-shop"}))

    assert (step["url"], step["headers"]) == ("{{shop}}/orders", {"X-API-Key": "{{shopKey}}"})


async def test_traffic_that_is_all_noise_makes_nothing(project):
    with pytest.raises(UsageError, match=r"server failures \(1\)"):
        await drafted(project, entry("GET", SHOP, status=500))


@pytest.mark.parametrize(
    ("group", "folders"),
    [
        ("host", {"shop.example", "other.example"}),
        ("path", {"login", "orders", "pay", "receipts"}),
        ("none", {""}),
    ],
)
async def test_a_collection_has_folders_variables_and_no_secret(project, group, folders):
    project.write(
        {"in.har": har(*journey(SHOP), entry("GET", "https://ada:hunter2@other.example/api/orders"))}
    )

    made = await project.call("debugger_save_to_collection", AGENT, har="in.har", name="Seen", group=group)

    listed = (await project.call("list_requests", collection="Seen"))["items"]
    assert ({it.get("folder", "") for it in listed}, len(listed)) == (folders, 7)
    assert listed[0]["url"] == "{{shopExampleUrl}}/login"
    assert "password" in made["secrets"]
    everything = "".join(file.read_text() for file in project.root.glob("collections/**/*.yaml"))
    assert not [it for it in (TOKEN, "w0rd", "c5rf", "hunter2", "~") if it in everything]


async def test_a_collections_login_supplies_the_tokens_of_its_other_requests(project, api, monkeypatch):
    project.write({"in.har": har(*journey(api.url)[:5])})
    serve_with_new_values(api)

    made = await project.call("debugger_save_to_collection", har="in.har", name="Seen")
    monkeypatch.setenv("SENDOFF_SECRET_PASSWORD", PASSWORD)
    await project.call("run_collection", collection="Seen")

    order = api.received[-1]
    assert made["secrets"] == ["password"]
    assert (order.header("Authorization"), order.header("Cookie")) == ("Bearer fresh-token", "sid=fresh-sid")


async def test_chosen_exchanges_are_added_to_a_collection_and_can_be_sent(project, api):
    project.write(
        {"collections/shop/_collection.yaml": "name: Shop\nvariables: { baseUrl: 'https://a.example' }"}
    )
    project.write(
        {"in.har": har(entry("GET", f"{api.url}/skipped"), entry("GET", f"{api.url}/kept", {"n": 1}))}
    )
    await project.call("debugger_session", action="open", path="in.har")

    await project.call("debugger_save_to_collection", ids=["c2"], collection="Shop", group="none")

    await project.call("run_collection", collection="Shop")
    assert [seen.path for seen in api.received] == ["/kept"]
    assert "https://a.example" in project.read("collections/shop/_collection.yaml")
    [example] = yaml.safe_load(project.read("collections/shop/get-kept.examples.yaml"))["examples"]
    assert example["body"] == '{"n": 1}'
