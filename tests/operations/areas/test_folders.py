import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.folders import open_folder, save_folder
from tests.support.project import AGENT, Project

COLLECTION = "collections/shop/_collection.yaml"
SHOP = {"kind": "collection", "collectionId": "Shop"}


@pytest.fixture
def shop(project: Project) -> Project:
    project.write(
        {
            COLLECTION: "name: Shop\ndocs: Sells things.\nvariables:\n  version: 1.10 # pinned\n",
            "collections/shop/orders/list.yaml": "name: List\nurl: /orders\ndescription: Newest first.\n",
        }
    )
    return project


async def test_an_agent_sets_and_removes_a_collection_variable(shop: Project):
    before = shop.read(COLLECTION)

    result = await shop.call(
        "set_collection_variable", AGENT, collection="Shop", name="currency", value="EUR"
    )
    assert result["variables"] == ["version", "currency"]
    assert shop.read(COLLECTION) == before + "  currency: EUR\n"

    await shop.call("set_collection_variable", AGENT, collection="Shop", name="currency", remove=True)
    assert shop.read(COLLECTION) == before


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"name": "apiKey", "value": "key-0123456789"}, "secret_refused"),
        ({"name": "versoin", "remove": True}, "not_found"),
        ({"name": "version"}, "invalid_arguments"),
    ],
)
async def test_a_bad_variable_changes_nothing(shop: Project, arguments: dict[str, object], code: str):
    before = shop.read(COLLECTION)

    with pytest.raises(SendoffError) as raised:
        await shop.call("set_collection_variable", AGENT, collection="Shop", **arguments)

    assert (raised.value.problem.code, shop.read(COLLECTION)) == (code, before)


async def test_the_docs_of_a_collection_take_in_its_folders_and_requests(shop: Project):
    docs = await shop.call("collection_docs", AGENT, collection="Shop")

    assert docs["markdown"].split("\n\n") == [
        "# Shop",
        "Sells things.",
        "## orders",
        "### List",
        "    GET /orders",
        "Newest first.",
    ]


async def test_a_save_merges_another_change_and_refuses_a_clash(shop: Project):
    base = (await shop.run(open_folder, ref=SHOP)).folder
    shop.write({COLLECTION: "name: Shop\ndocs: Theirs.\n"})

    with pytest.raises(SendoffError, match="changed elsewhere while you edited it: docs"):
        await shop.run(save_folder, ref=SHOP, base=base, draft=base.replace(docs="Mine."))
    await shop.run(save_folder, ref=SHOP, base=base, draft=base.replace(test_script="mine()"))

    assert shop.read(COLLECTION) == "name: Shop\ndocs: Theirs.\ntestScript: mine()\n"


async def test_a_folder_is_created_with_those_above_it_and_only_once(project):
    project.write({"collections/till/_collection.yaml": "name: Till"})

    made = await project.call("create_folder", collection="Till", folder="Orders / Refunds")
    again = await project.call("create_folder", collection="Till", folder="Orders / Refunds")

    assert (made["name"], made["path"], made["ref"]["kind"]) == ("Refunds", "Orders / Refunds", "folder")
    assert again == made
    assert "name: Refunds" in project.read("collections/till/orders/refunds/_folder.yaml")
