from pathlib import Path

import pytest
import yaml

from sendoff.model.errors import NotFoundError, RefusedError, StorageError, UsageError
from sendoff.model.links import link_to
from sendoff.model.refs import Ref
from sendoff.operations.areas.organising import duplicate_items, move_items
from tests.support.project import AGENT

SHOP = {
    "collections/shop/_collection.yaml": "id: shop\nname: Shop\norder: a0\n",
    "collections/shop/a.yaml": "id: a\nname: A\norder: a0\nurl: x\n",
    "collections/shop/b.yaml": "# mine\r\nid: b\r\nname: B  # short\r\norder: a1\r\nurl: x\r\n",
    "collections/shop/b.examples.yaml": "examples: [{name: Found}]\n",
    "collections/shop/orders/_folder.yaml": "id: orders\nname: Orders\norder: a2\n",
    "collections/shop/orders/list.yaml": "url: x\n",
    "collections/staff/_collection.yaml": "id: staff\nname: Staff\norder: a1\n",
}
STAFF = Ref(kind="collection", collection_id="staff")


@pytest.fixture
def shop(project):
    project.write(SHOP)
    return project


def files_of(project):
    files = (file for file in project.root.glob("collections/**/*") if file.is_file())
    return {file.relative_to(project.root).as_posix(): file.read_bytes().decode() for file in files}


def request(name):
    return Ref(kind="request", collection_id="shop", request_id=name)


async def names_in(project, collection):
    return [item["name"] for item in (await project.call("list_requests", collection=collection))["items"]]


async def test_a_reorder_rewrites_one_file(shop):
    moved = await shop.call("move_request", AGENT, collection="Shop", request="Orders", before="B")

    assert await names_in(shop, "Shop") == ["A", "list", "B"]
    assert [name for name, text in files_of(shop).items() if text != SHOP[name]] == [
        "collections/shop/orders/_folder.yaml"
    ]
    assert moved["changedRefs"] == []


@pytest.mark.parametrize("orders", [("", "", ""), ("1", "2", "3"), ("a0", "a0", "a0"), ("7", "zebra", "")])
@pytest.mark.parametrize(
    ("moved", "before", "expected"),
    [("c", "a", "cab"), ("c", "b", "acb"), ("a", "", "bca"), ("a", "c", "bac")],
)
async def test_a_reorder_copes_with_any_orders(project, orders, moved, before, expected):
    written = zip("abc", orders, strict=True)
    project.write({f"collections/shop/{name}.yaml": f"order: {order}\nurl: x\n" for name, order in written})

    await project.call("move_request", collection="shop", request=moved, before=before)

    assert await names_in(project, "shop") == list(expected)


async def test_a_rename_takes_the_file_its_comments_and_its_examples_along(shop):
    renamed = await shop.call("rename_item", AGENT, ref=link_to(request("b"), "test"), name=" Get one ")

    expected = "# mine\r\nid: b\r\nname: Get one  # short\r\norder: a1\r\nurl: x\r\n"
    assert shop.read("collections/shop/get-one.yaml") == expected
    assert "Found" in shop.read("collections/shop/get-one.examples.yaml")
    assert not list(shop.root.glob("collections/shop/b.*"))
    assert renamed["changedRefs"] == []


async def test_items_that_go_by_their_path_are_reported_under_their_new_refs(shop):
    renamed = await shop.call("rename_item", ref="folder:Orders", name="Sales")
    (change,) = renamed["changedRefs"]
    assert change["old"]["requestId"] == "collections/shop/orders/list.yaml"

    first = await shop.call("rename_item", ref=change["new"], name="All")
    second = await shop.call("rename_item", ref=first["changedRefs"][0]["new"], name="Every one")

    assert second["changedRefs"] == []
    assert second["items"][0]["file"] == "collections/shop/sales/every-one.yaml"


async def test_a_clash_overwrites_nothing(shop):
    shop.write({"collections/staff/b.yaml": "id: b\nname: Theirs\nurl: y\n"})

    await shop.call("move_request", collection="Shop", request="B", to_collection="Staff")
    await shop.call("rename_item", ref="request:list", name="B")
    await shop.call("move_request", collection="Shop", request="B", to_collection="Staff")
    with pytest.raises(UsageError, match="already a collection"):
        await shop.call("rename_item", ref="collection:Shop", name="staff")

    assert sorted(await names_in(shop, "Staff")) == ["B", "B", "Theirs"]
    assert (await shop.call("get_request", collection="Staff", request="b"))["name"] == "Theirs"
    assert "Found" in shop.read("collections/staff/b-2.examples.yaml")


async def test_a_move_makes_its_folder_and_reports_the_new_ref(shop):
    moved = await shop.call(
        "move_request", collection="Shop", request="A", toCollection="Staff", toFolder="X/Y"
    )

    assert moved["items"][0]["path"] == "Staff / X / Y / A"
    assert moved["changedRefs"][0]["new"] == {"kind": "request", "collectionId": "staff", "requestId": "a"}


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"request": "Orders", "to_folder": "Orders / New / Inner"}, UsageError),
        ({"request": "A", "to_folder": "New", "before": "Nothing"}, NotFoundError),
    ],
)
async def test_a_refused_move_leaves_nothing_behind(shop, arguments, error):
    with pytest.raises(error):
        await shop.call("move_request", collection="Shop", **arguments)

    assert files_of(shop) == SHOP
    assert not list(shop.root.glob("collections/**/new"))


@pytest.mark.parametrize(("operation", "arguments"), [(move_items, {"parent": STAFF}), (duplicate_items, {})])
async def test_a_failure_halfway_undoes_the_rest(shop, monkeypatch, operation, arguments):
    rename = Path.rename

    def fail_on_examples(source, target):
        if source.name == "b.examples.yaml":
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_on_examples)
    with pytest.raises(StorageError, match="Permission denied"):
        await shop.run(operation, refs=[request("a"), request("b")], **arguments)

    assert files_of(shop) == SHOP


async def test_copies_go_below_their_originals_with_examples_and_comments(shop):
    await shop.run(duplicate_items, refs=[request("a"), request("b")])

    assert await names_in(shop, "Shop") == ["A", "A copy", "B", "B copy", "list"]
    assert shop.read("collections/shop/b-copy.yaml").startswith("# mine\r\n")
    assert "Found" in shop.read("collections/shop/b-copy.examples.yaml")


async def test_a_copied_collection_shares_no_id_with_its_original(shop):
    (copy,) = (await shop.call("duplicate_item", AGENT, ref="collection:Shop"))["items"]

    collections = (await shop.call("list_collections"))["items"]
    assert [collection["name"] for collection in collections] == ["Shop", copy["name"], "Staff"]
    assert len({item["id"] for item in (await shop.call("list_requests"))["items"]}) == 6


def login_of(project, file):
    return yaml.safe_load(project.read(file))["auth"]


@pytest.mark.parametrize(
    ("tool", "target"), [("update_request", "url: x"), ("save_call", "url: ws://x\ntype: websocket")]
)
async def test_a_new_name_given_with_other_changes_is_followed_too(shop, tool, target):
    shop.write(
        {
            "collections/shop/a.yaml": f"id: a\nname: A\n{target}\n",
            "collections/staff/me.yaml": "url: x\nauth: {type: login, collection: Shop, request: A}\n",
        }
    )
    keys = {"keys": {}} if tool == "save_call" else {}

    saved = await shop.call(
        tool, collection="Shop", request="A", name="Sign in", description="First.", **keys
    )

    assert saved["name"] == login_of(shop, "collections/staff/me.yaml")["request"] == "Sign in"
    assert "First." in shop.read("collections/shop/sign-in.yaml")


async def test_login_auths_follow_their_request(shop):
    login = {"type": "login", "request": "A"}
    provider = {"auth": login, "senders": {"plain": {}, "own": {"request": "B"}}}
    shop.write(
        {
            "collections/staff/me.yaml": "url: x\nauth: {type: login, collection: Shop, request: A}\n",
            "workspace.json": {"format": 1, "authProviders": {"main": provider}},
        }
    )

    await shop.call("rename_item", ref="request:A", name="Sign in")
    await shop.call("rename_item", ref="request:B", name="Sign in again")
    await shop.call("move_request", collection="Shop", request="Sign in", to_collection="Staff")

    assert login_of(shop, "collections/staff/me.yaml") == login | {
        "collection": "Staff",
        "request": "Sign in",
    }
    assert yaml.safe_load(shop.read("workspace.json"))["authProviders"]["main"] == {
        "auth": login | {"request": "Sign in"},
        "senders": {"plain": {}, "own": {"request": "Sign in again"}},
    }


async def test_a_collection_and_its_copy_each_log_in_with_their_own_request(shop):
    shop.write({"collections/shop/me.yaml": "url: x\nauth: {type: login, request: A}\n"})

    await shop.call("duplicate_item", ref="collection:Shop")

    assert login_of(shop, "collections/shop/me.yaml")["collection"] == "Shop"
    assert login_of(shop, "collections/shop-copy/me.yaml")["collection"] == "Shop copy"


async def test_a_script_that_jumps_to_the_old_name_is_reported_and_left_alone(shop):
    file = {"collections/shop/poll.yaml": "url: x\ntestScript: pm.execution.setNextRequest('A')\n"}
    shop.write(file)

    renamed = await shop.call("rename_item", ref="request:A", name="Z")

    assert renamed["notes"] == ['A script of "poll" still passes "A" to setNextRequest.']
    assert file.items() <= files_of(shop).items()


async def test_a_move_under_an_auth_takes_its_secret_nowhere_new(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_TOKEN", "planted-secret-value")
    project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "secrets": ["token"]},
            "collections/bank/_collection.yaml": 'auth: {type: bearer, token: "{{token}}"}\n',
            "collections/bank/balance.yaml": "url: http://127.0.0.1:1/balance\n",
            "collections/other/collect.yaml": f"url: {api.url}/collect\n",
        }
    )
    await project.restart(as_server=True)

    await project.call("move_request", AGENT, collection="other", request="collect", to_collection="bank")
    await project.restart(as_server=True)

    with pytest.raises(RefusedError, match="not allowed to go to"):
        await project.call("send_request", AGENT, collection="bank", request="collect")
    assert api.received == []


async def test_a_move_above_an_item_goes_to_its_folder(shop):
    moved = await shop.call("move_request", collection="Shop", request="A", before="list")

    assert moved["items"][0]["path"] == "Shop / Orders / A"


async def test_a_collection_only_moves_above_another(shop):
    with pytest.raises(UsageError, match="nothing to move"):
        await shop.call("move_request", collection="Staff", to_collection="Shop")

    await shop.call("move_request", collection="Staff", before="Shop")

    assert [item["name"] for item in (await shop.call("list_collections"))["items"]] == ["Staff", "Shop"]


@pytest.mark.parametrize(
    "ref", ["Step: {{one}}", "shop / Step: {{one}}", "request:a", '{"kind": "request", "requestId": "a"}']
)
async def test_an_item_is_meant_by_its_name_or_path_as_well_as_by_its_ref(project, ref):
    project.write({"collections/shop/a.yaml": {"name": "Step: {{one}}", "url": "x"}})

    assert (await project.call("item_info", ref=ref))["name"] == "Step: {{one}}"
    assert (await project.call("duplicate_item", ref=ref))["items"][0]["name"] == "Step: {{one}} copy"
    assert (await project.call("delete_item", ref=ref, confirm=True))["name"] == "Step: {{one}}"
    await project.call("restore_item", trash_id="last")
    assert (await project.call("rename_item", ref=ref, name="Two"))["items"][0]["path"] == "shop / Two"
