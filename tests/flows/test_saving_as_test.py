"""What is saved as a test sends what its original sent, and passes as it is."""

import pytest

from sendoff.model.errors import SendoffError
from tests.support.flows import Flows, outcomes
from tests.support.project import AGENT, Project

COLLECTION = "collections/shop/_collection.yaml"


@pytest.fixture(autouse=True)
def shop(flows: Flows, project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SENDOFF_SECRET_SHOPTOKEN", "a-real-secret")
    flows.answer("/v2/orders", {"id": 7}, status=201)
    flows.answer("/v2/orders/7", {})
    project.write(
        {
            COLLECTION: """
                name: Shop
                variables: { root: "{{baseUrl}}/{{version}}", version: v2, unused: x }
                headers: { X-Shop: one }
                auth: { type: bearer, token: "{{shopToken}}" }
                """,
            "collections/shop/orders/_folder.yaml": "name: Orders\nvariables: { sku: A-1 }",
            "collections/shop/orders/1.yaml": """
                name: Create
                method: POST
                url: "{{root}}/orders"
                json: { sku: "{{sku}}" }
                extract: { orderId: $.id }
                """,
            "collections/shop/read.yaml": """
                name: Read
                url: "{{root}}/orders/{{orderId}}"
                auth: { type: none }
                assertions: [{ type: status, expected: 200 }]
                """,
        }
    )


def sent(flows: Flows) -> list[tuple[object, ...]]:
    seen = [(it.method, it.target, sorted(it.headers), it.body) for it in flows.api.received]
    flows.api.received.clear()
    return seen


async def test_a_collection_is_copied_with_what_it_inherits(flows: Flows, project: Project) -> None:
    await project.call("run_collection", collection="Shop", environment="Local")
    original = sent(flows)

    saved = await project.call("save_test", AGENT, collection="Shop")
    await project.call("delete_item", ref="collection:Shop", confirm=True)
    report = await flows.run(paths=[saved["path"]])

    assert (saved["path"], saved["tests"], saved["problems"]) == ("tests/shop.yaml", 2, [])
    assert outcomes(report) == {"create": "passed", "read": "passed"}
    assert sent(flows) == original
    assert "unused" not in project.read("tests/shop.yaml")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("headers:", "preRequestScript: console.log(1)\nheaders:"), "inherit scripts"),
        (("{{shopToken}}", "typed-token"), "credential"),
        (("unused: x", "baseUrl: http://elsewhere.invalid"), "{{baseUrl}}"),
    ],
)
async def test_what_a_copy_would_change_is_named_instead(
    flows: Flows, project: Project, change: tuple[str, str], reason: str
) -> None:
    project.write({COLLECTION: project.read(COLLECTION).replace(*change)})
    await project.call("send_request", collection="Shop", request="Create", environment="Local")
    original = sent(flows)

    saved = await project.call("save_test", AGENT, collection="Shop", request="Orders")
    report = await flows.run(paths=[saved["path"]])

    assert reason in saved["notes"][0]
    assert "request: Shop / Orders / Create" in project.read("tests/orders.yaml")
    assert (outcomes(report), sent(flows)) == ({"create": "passed"}, original)


async def test_no_status_is_made_up_and_no_file_is_replaced(project: Project) -> None:
    first = await project.call("save_test", collection="Shop", request="Create")
    second = await project.call("save_test", ref="Create", linked=True)

    assert "no check" in first["notes"][0]
    assert "assertions" not in project.read(first["path"])
    assert second["path"] == "tests/create-2.yaml"
    with pytest.raises(SendoffError, match="already"):
        await project.call("save_test", ref="Create", path="create")


async def test_a_past_send_gets_its_base_its_status_and_placeholders(flows: Flows, project: Project) -> None:
    headers = {"Authorization": "Bearer typed-token", "X-Shop": "one"}
    url, body = "{{baseUrl}}/v2/orders", '{"password": "typed-password"}'
    exchange = await project.call(
        "send_request", method="POST", url=url, headers=headers, body=body, environment="Local"
    )
    original = sent(flows)

    saved = await project.call(
        "save_test", AGENT, ref={"kind": "history", "historyId": exchange["historyId"]}
    )
    report = await flows.run(
        paths=[saved["path"]], inputs={"token": "typed-token", "password": "typed-password"}
    )

    assert [it["name"] for it in saved["placeholders"]] == ["token", "password"]
    assert 'url: "{{baseUrl}}/v2/orders"' in project.read(saved["path"])
    assert (list(outcomes(report).values()), sent(flows)) == (["passed"], original)


async def test_a_past_send_with_a_secret_names_its_saved_request(flows: Flows, project: Project) -> None:
    await project.call("send_request", collection="Shop", request="Create", environment="Local")

    saved = await project.call("save_test", ref="history:last")

    assert outcomes(await flows.run(paths=[saved["path"]])) == {"create": "passed"}
