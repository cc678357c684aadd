import json

import pytest

from sendoff.model.errors import ConsentRequiredError, RefusedError, UsageError
from sendoff.operations.areas.presets import open_preset
from tests.support.project import AGENT


@pytest.fixture
def shop(project, api):
    def request(identity, name):
        check = {"type": "status", "expected": 200}
        return {"id": identity, "name": name, "url": f"{api.url}/{identity}", "assertions": [check]}

    project.write(
        {
            "collections/shop/_collection.yaml": "id: shop\nname: Shop",
            "collections/shop/health.yaml": request("health", "Health"),
            "collections/shop/orders/list.yaml": request("orders", "List"),
            "collections/shop/users/list.yaml": request("users", "List"),
        }
    )
    return project


def sent(api):
    return [seen.path for seen in api.received]


async def test_chosen_requests_go_in_the_order_given_and_may_repeat(shop, api):
    wanted = ["users/List", "Health", "orders", "health"]

    await shop.call("run_collection", AGENT, collection="Shop", requests=wanted)

    assert sent(api) == ["/users", "/health", "/orders", "/health"]


@pytest.mark.parametrize(("name", "complaint"), [("List", "More than one"), ("Helth", "no request")])
async def test_nothing_is_sent_when_a_chosen_request_is_unclear(shop, api, name, complaint):
    with pytest.raises(UsageError, match=complaint):
        await shop.call("run_collection", collection="Shop", requests=["Health", name])

    assert not api.received


async def test_a_saved_preset_survives_a_rename(shop, api):
    choices = {"collection": "Shop", "requests": ["users / List", "Health"], "iterations": 2}
    saved = await shop.call("save_preset", AGENT, name="Smoke", **choices)
    await shop.call("update_request", collection="Shop", request="Health", name="Ping")

    report = await shop.call("run_preset", AGENT, preset="smoke")

    assert (saved["path"], saved["description"]) == ("presets/smoke.yaml", "Shop, 2 requests, 2 iterations")
    assert shop.read(saved["path"]).startswith("name: Smoke\ncollection: shop\n")
    assert (report["verdict"], sent(api)) == ("CLEAN", ["/users", "/health"] * 2)


async def test_replacing_and_deleting_need_consent_and_replacing_keeps_comments(shop):
    shop.write({"presets/smoke.yaml": "# before each release\ncollection: Shop\nretries: 1\n"})

    with pytest.raises(ConsentRequiredError):
        await shop.call("save_preset", AGENT, name="Smoke", collection="Shop")
    with pytest.raises(ConsentRequiredError):
        await shop.call("delete_preset", AGENT, preset="Smoke")
    await shop.call("save_preset", AGENT, name="Smoke", collection="Shop", retries=2, confirm=True)

    assert "# before each release" in shop.read("presets/smoke.yaml")
    deleted = await shop.call("delete_preset", AGENT, preset="Smoke", confirm=True)
    assert deleted["setup"]["retries"] == 2
    assert (await shop.call("list_presets"))["items"] == []


@pytest.mark.parametrize(
    "unfit",
    [
        {"data": "postgresql://reader:hunter22@db.example/shop", "query": "SELECT 1"},
        {"data": "env:SHOP_DB", "query": "SELECT * FROM users WHERE pin = 'correct-horse'"},
        {"data": "../rows.csv"},
    ],
)
async def test_a_preset_takes_no_credential_and_no_path_out_of_the_workspace(shop, monkeypatch, unfit):
    monkeypatch.setenv("SENDOFF_SECRET_PIN", "correct-horse")

    with pytest.raises(RefusedError):
        await shop.call("save_preset", name="Rows", collection="Shop", **unfit)

    assert not (shop.root / "presets").exists()


async def test_a_preset_that_names_a_deleted_request_does_not_pass_without_it(shop, api):
    shop.write({"presets/old.yaml": "collection: Shop\nrequests: [Health, Refund]"})

    with pytest.raises(UsageError, match='no request "Refund"'):
        await shop.call("run_preset", preset="old")
    opened = await shop.run(open_preset, preset="old")

    assert not api.received
    assert (opened.setup.requests, len(opened.missing)) == (("health", "Refund"), 1)


async def test_a_broken_preset_is_listed_with_its_line_and_spoils_no_other(shop):
    shop.write({"presets/a.yaml": "collection: Shop\niteratons: 3", "presets/b.yml": "collection: Shop"})

    broken, sound = (await shop.call("list_presets"))["items"]

    assert broken["problem"]["message"].startswith("presets/a.yaml:2")
    assert "iterations" in broken["problem"]["hint"]
    assert (sound["name"], sound["description"]) == ("b", "Shop")


async def test_a_preset_gives_an_agent_no_way_into_production(shop, api):
    shop.write(
        {
            "environments/live.yaml": "name: Live\nproduction: true",
            "presets/live.yaml": "collection: Shop\nenvironment: Live",
        }
    )

    with pytest.raises(RefusedError, match="production"):
        await shop.call("run_preset", AGENT, preset="live")

    assert not api.received


@pytest.fixture
def by_hand(project, api):
    """Its files have no ids, so their paths stand for them."""
    names = {"shop/orders/list": "List", "shop/orders/create": "Create", "billing/ping": "Ping"}
    project.write(
        {
            f"collections/{path}.yaml": {"name": name, "url": f"{api.url}/{name}"}
            for path, name in names.items()
        }
    )
    return project


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("rename_item", {"ref": "request:List", "name": "All"}),
        ("rename_item", {"ref": "folder:orders", "name": "Purchases"}),
        ("rename_item", {"ref": "collection:shop", "name": "Store"}),
        ("update_request", {"collection": "shop", "request": "List", "name": "All"}),
        ("move_request", {"collection": "shop", "request": "orders", "to_collection": "billing"}),
        ("move_request", {"collection": "shop", "request": "List", "to_folder": "orders / Reading"}),
    ],
)
async def test_presets_and_history_follow_items_that_have_no_id(by_hand, api, tool, arguments):
    choices = {"collection": "shop", "folder": "orders", "requests": ["List", "Create"]}
    await by_hand.call("save_preset", name="Saved", **choices)
    by_hand.write({"presets/typed.yaml": f"# mine\n{json.dumps(choices)}", "presets/broken.yaml": "["})
    await by_hand.call("send_request", request="List")

    await by_hand.call(tool, AGENT, **arguments)
    for preset in ("Saved", "typed"):
        await by_hand.call("run_preset", AGENT, preset=preset)

    assert sent(api) == ["/List", *["/List", "/Create"] * 2]
    assert by_hand.read("presets/typed.yaml").startswith("# mine\n")
    name = "All" if arguments.get("name") == "All" else "List"
    assert (await by_hand.call("request_history", request=name))["total"] == 3


async def test_a_copy_does_not_make_the_names_in_a_preset_unclear(by_hand, api):
    by_hand.write({"presets/typed.yaml": "collection: shop\nrequests: [List]\n"})

    await by_hand.call("duplicate_item", ref="folder:orders")
    await by_hand.call("run_preset", preset="typed")

    assert sent(api) == ["/List"]
