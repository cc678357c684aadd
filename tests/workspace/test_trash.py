import pytest

from sendoff.model.errors import NotFoundError, StorageError
from sendoff.model.refs import Ref
from sendoff.workspace import deleting

FILES = {
    "collections/shop/orders/_folder.yaml": "name: Orders\n",
    "collections/shop/orders/get.yaml": "# mine\r\nurl: a\r\n",
    "collections/shop/orders/get.examples.yaml": "examples: [{name: Found}]\n",
}


@pytest.fixture
def delete(project, workspace):
    project.write(FILES)

    def delete_named(name):
        node = workspace.collections.find("shop").find(name, "request", "folder")
        return deleting.delete(workspace, [node])[0]

    return delete_named


def restore(workspace, trash_id):
    return deleting.restore(workspace, [trash_id], vet=lambda environment: None)[0]


@pytest.mark.parametrize("name", ["get", "Orders"])
def test_a_deleted_item_comes_back_byte_for_byte(project, workspace, delete, name):
    deleted = delete(name)
    assert not list(project.root.glob("collections/**/get*"))

    restore(workspace, deleted.trash_id)

    assert {file: project.read(file) for file in FILES} == FILES
    assert workspace.trash.entries() == []


def test_restoring_replaces_nothing(project, workspace, delete):
    delete("get")
    project.write({"collections/shop/orders/get.yaml": "url: newer"})

    restored = restore(workspace, "last")

    assert restored.location == "collections/shop/orders/get-2.yaml"
    assert "Found" in project.read("collections/shop/orders/get-2.examples.yaml")
    assert project.read("collections/shop/orders/get.yaml") == "url: newer"


def test_undoing_twice_brings_back_the_folder_and_then_its_request(project, workspace, delete):
    delete("get")
    delete("Orders")

    assert [restore(workspace, "last").name for _ in range(2)] == ["Orders", "get"]
    assert {file: project.read(file) for file in FILES} == FILES
    with pytest.raises(NotFoundError):
        restore(workspace, "last")


@pytest.mark.parametrize("locations", ["damaged", [], [".git/config"], ["collections/../workspace.json"]])
def test_a_record_that_is_damaged_or_foreign_is_passed_over(project, workspace, delete, locations):
    deleted = delete("get")
    record = {"trashId": "x", "kind": "request", "name": "x", "deletedAt": "9", "locations": locations}
    project.write({".sendoff/trash/x/deleted.json": record, ".sendoff/trash/x/0": "content"})

    assert workspace.trash.entries() == [deleted]


def test_an_item_returns_to_its_folder_wherever_that_has_gone(project, workspace, delete):
    project.write({"collections/shop/orders/_folder.yaml": "id: orders\n"})
    delete("get")
    (project.root / "collections/other").mkdir()
    (project.root / "collections/shop/orders").rename(project.root / "collections/other/sales")

    assert restore(workspace, "last").location == "collections/other/sales/get.yaml"


def test_a_collection_whose_name_and_id_were_taken_gets_others(project, workspace):
    files = {"collections/shop/_collection.yaml": "id: shop\nname: Shop\n"}
    project.write(files)
    deleting.delete(workspace, workspace.collections.outline())
    project.write(files)

    restored = restore(workspace, "last")

    assert restored.name == "Shop (restored)"
    assert workspace.collections.find("shop").location == "collections/shop"


def test_an_environment_never_takes_the_id_of_another(project, workspace):
    project.write({"environments/a.yaml": "id: same\nname: Live\nproduction: true\n"})
    ref = Ref(kind="environment", environment_id="same")
    deleting.delete(workspace, deleting.find_deletable(workspace, [ref]))
    project.write({"environments/b.yaml": "id: same\nname: Live\n"})

    restore(workspace, "last")

    assert not workspace.environments.find("same").production
    assert workspace.environments.find("Live (restored)").production


def test_several_items_go_wholly_or_not_at_all(project, workspace, delete):
    project.write({"collections/shop/ping.yaml": "url: x"})
    nodes = workspace.collections.find("shop").children
    (project.root / "collections/shop/ping.yaml").unlink()

    with pytest.raises(StorageError):
        deleting.delete(workspace, nodes)

    assert {file: project.read(file) for file in FILES} == FILES
    assert list(project.root.glob(".sendoff/trash/*")) == []
