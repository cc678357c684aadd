import pytest

from sendoff.model.errors import NotFoundError

FILES = {
    "collections/shop/orders/_folder.yaml": "name: Orders\n",
    "collections/shop/orders/get.yaml": "# mine\r\nurl: a\r\n",
    "collections/shop/orders/get.examples.yaml": "examples: [{name: Found}]\n",
}


@pytest.fixture
def delete(project, workspace):
    project.write(FILES)
    return lambda name: workspace.trash.put(
        workspace.collections.find("shop").find(name, "request", "folder")
    )


@pytest.mark.parametrize("name", ["get", "Orders"])
def test_a_deleted_item_comes_back_byte_for_byte(project, workspace, delete, name):
    deleted = delete(name)
    assert not list(project.root.glob("collections/**/get*"))

    workspace.trash.restore(deleted.trash_id)

    assert {file: project.read(file) for file in FILES} == FILES
    assert workspace.trash.entries() == []


def test_restoring_replaces_nothing(project, workspace, delete):
    delete("get")
    project.write({"collections/shop/orders/get.yaml": "url: newer"})

    restored = workspace.trash.restore("last")

    assert [name.rpartition("/")[2] for name in restored.locations] == ["get-2.yaml", "get-2.examples.yaml"]
    assert project.read("collections/shop/orders/get.yaml") == "url: newer"


def test_undoing_twice_brings_back_the_folder_and_then_its_request(project, workspace, delete):
    delete("get")
    delete("Orders")

    assert [workspace.trash.restore("last").name for _ in range(2)] == ["Orders", "get"]
    assert {file: project.read(file) for file in FILES} == FILES
    with pytest.raises(NotFoundError):
        workspace.trash.restore("last")


@pytest.mark.parametrize("locations", ["damaged", [], [".git/config"], ["collections/../workspace.json"]])
def test_a_record_that_is_damaged_or_foreign_is_passed_over(project, workspace, delete, locations):
    deleted = delete("get")
    record = {"trashId": "x", "kind": "request", "name": "x", "deletedAt": "9", "locations": locations}
    project.write({".sendoff/trash/x/deleted.json": record, ".sendoff/trash/x/0": "content"})

    assert workspace.trash.entries() == [deleted]
