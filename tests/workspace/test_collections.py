import sys

import pytest

from sendoff.model.documents import Example, Folder, Request
from sendoff.model.errors import NotFoundError, RefusedError, UsageError
from sendoff.model.tree import Branch, Leaf

with_symlinks = pytest.mark.skipif(sys.platform == "win32", reason="making a link takes a privilege")


def names(node):
    return [child.name for child in node.children]


def test_without_an_id_or_a_name_the_path_supplies_them_and_an_edit_adds_neither(project, workspace):
    project.write({"collections/shop/orders/list.yml": "url: a\n"})
    node = workspace.collections.find_request("shop", "orders/list")

    workspace.collections.edit(node, lambda request: request.replace(url="b"))

    assert (node.id, node.name, node.folder) == ("collections/shop/orders/list.yml", "list", "orders")
    assert workspace.collections.at(node.ref).summary.url == "b"
    assert project.read(node.location) == "url: b\n"


def test_a_copied_file_goes_by_its_path_and_is_edited_apart(project, workspace):
    original = "id: one\nname: Ping\nurl: a\n"
    project.write({"collections/shop/ping.yaml": original, "collections/shop/ping copy.yaml": original})
    first, copy = workspace.collections.find("shop").children

    workspace.collections.edit(workspace.collections.at(copy.ref), lambda request: request.replace(url="b"))

    assert (first.id, copy.id) == ("one", "collections/shop/ping copy.yaml")
    assert project.read("collections/shop/ping.yaml") == original
    with pytest.raises(UsageError, match="More than one request") as caught:
        workspace.collections.find_request("shop", "Ping")
    assert copy.id in caught.value.problem.hint


@pytest.mark.parametrize("name", ["r1", "Get one", "get ONE", "Orders / Get one", "orders/get one", "get"])
def test_a_request_is_found_by_id_name_path_or_file(project, workspace, name):
    project.write({"collections/shop/orders/get.yaml": "{id: r1, name: Get one, url: a}"})
    assert workspace.collections.find_request("SHOP", name).id == "r1"


def test_an_unknown_name_suggests_the_nearest(project, workspace):
    project.write({"collections/shop/health.yaml": "url: a"})
    with pytest.raises(NotFoundError) as caught:
        workspace.collections.find_request("shop", "helth")
    assert '"health"' in caught.value.problem.hint


def test_items_run_by_number_then_by_key_then_by_file_name(project, workspace):
    orders = {"a": "", "b": "a1", "c": 10, "d": 2, "e": "a0", "f": "", "g": 2.5, "h": -1}
    project.write(
        {f"collections/shop/{name}.yaml": {"url": "", "order": key} for name, key in orders.items()}
    )
    assert names(workspace.collections.find("shop")) == list("hdgcebaf")


def test_a_new_request_goes_last_and_rewrites_no_other_file(project, workspace):
    shop = workspace.collections.create(Folder(name="Shop"))
    first = workspace.collections.add_request(shop, "Orders / Refunds", Request(name="Z", url="a"))
    before = project.read(first.location)

    second = workspace.collections.add_request(shop, "orders/refunds", Request(name="A", url="a"))

    assert names(second.parent) == ["Z", "A"]
    assert second.location == "collections/shop/orders/refunds/a.yaml"
    assert project.read(first.location) == before


def test_a_whole_collection_keeps_its_order_examples_and_awkward_names(workspace):
    wanted = ["Get", "get", "get 2", "GET", "../..", "CON", "_collection", "a.examples", "😀" * 300]
    leaves = tuple(Leaf(Request(name=name, url="a"), (Example(name=name),)) for name in wanted)

    node = workspace.collections.add(Branch(Folder(name="Shop"), (*leaves, Branch(Folder(name="Get")))))

    assert names(node) == [*wanted, "Get"]
    assert [workspace.collections.examples(child)[0].name for child in node.requests()] == wanted


def test_a_collection_never_replaces_another(workspace):
    workspace.collections.create(Folder(name="Shop"))

    assert workspace.collections.add(Branch(Folder(name="shop"))).name == "shop 2"
    with pytest.raises(UsageError, match="already a collection"):
        workspace.collections.create(Folder(name="SHOP"))


@pytest.mark.parametrize(
    ("file", "content", "told"),
    [
        ("bad/get.yaml", "url: a\nmetod: GET\n", "collections/shop/bad/get.yaml:2"),
        ("bad/_folder.yaml", "name: bad\nauht: {}\n", "collections/shop/bad/_folder.yaml:2"),
        ("bad/_collection.yaml", "auth: {type: none}\n", "not the name of a folder's file"),
        ("bad/_folder.yml", "auth: {type: none}\n", "not the name of a folder's file"),
    ],
)
async def test_a_broken_file_fails_a_run_that_includes_it_and_no_other(project, api, file, content, told):
    good = {"url": api.url, "assertions": [{"type": "status", "expected": 200}]}
    project.write({"collections/shop/good/get.yaml": good, f"collections/shop/{file}": content})

    listed = await project.call("list_collections")
    whole = await project.call("run_collection", collection="shop")
    part = await project.call("run_collection", collection="shop", folder="good")

    assert told in listed["items"][0]["problems"][0]["message"]
    assert told in whole["failures"][0]["messages"][0]
    assert (whole["verdict"], part["verdict"]) == ("ERROR", "CLEAN")
    assert len(api.received) == 2


def test_broken_examples_are_reported_and_leave_their_request_usable(project, workspace):
    project.write({"collections/shop/a.yaml": "url: a", "collections/shop/a.examples.yaml": "exampels: []"})
    [node] = workspace.collections.find("shop").children

    assert workspace.collections.request(node).url == "a"
    assert "a.examples.yaml:1" in node.problems()[0].message


@with_symlinks
def test_a_link_is_not_followed(project, workspace, tmp_path):
    project.write({"collections/shop/a.yaml": "url: a", "../outside/b.yaml": "url: b"})
    (project.root / "collections/shop/file.yaml").symlink_to(tmp_path / "outside/b.yaml")
    (project.root / "collections/shop/folder").symlink_to(tmp_path / "outside")

    shop = workspace.collections.find("shop")

    assert ["symbolic link" in problem.message for problem in shop.problems()] == [True, True]
    assert [step.request.url for step in workspace.collections.branch(shop).steps()] == ["a", "", ""]


@with_symlinks
def test_the_collections_folder_may_not_lead_outside(project, workspace, tmp_path):
    project.write({"../outside/shop/b.yaml": "url: b"})
    (project.root / "collections").symlink_to(tmp_path / "outside")
    with pytest.raises(RefusedError):
        workspace.collections.outline()


def test_an_outline_is_built_anew_only_for_a_collection_that_changed(project, workspace):
    project.write({"collections/a/ping.yaml": "url: x\n", "collections/b/orders/list.yaml": "url: x\n"})
    untouched, before = workspace.collections.outline()

    project.write({"collections/b/orders/list.yaml": "name: All\nurl: x\n"})
    again, after = workspace.collections.outline()

    assert again is untouched
    assert [node.name for node in before.requests()[0].lineage] == ["b", "orders", "list"]
    assert [node.name for node in after.requests()[0].lineage] == ["b", "orders", "All"]
