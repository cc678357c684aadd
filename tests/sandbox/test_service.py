"""A document that answers with state."""

import pytest

from sendoff.operations.areas.sandbox_hosting import sandbox_reset, sandbox_state
from tests.support.sandboxes import start_till

ORDER = {"sku": "A-1", "amount": 5}


async def test_what_is_created_is_read_updated_and_deleted(till):
    body = '{"id": 99, "sku": "A-1", "amount": 1.10, "pin": "1234", "memo": "gift", "stray": 1}'
    created = await till.post("/v1/orders", content=body, headers={"Content-Type": "application/json"})
    assert (created.status_code, created.headers["Location"]) == (201, "/v1/orders/4")
    assert '"amount":1.10' in created.text
    order = {"id": 4, "sku": "A-1", "amount": 1.1, "status": "open", "createdAt": "2025-01-01T00:00:00Z"}
    assert created.json() == (await till.get("/orders/4")).json() == {"data": order | {"memo": "gift"}}

    patched = await till.patch("/orders/4", json={"status": "paid"})
    assert patched.json()["data"] == order | {"memo": "gift", "status": "paid"}
    replaced = await till.put("/orders/4", json={"sku": "B-2", "amount": 2, "status": "open"})
    assert replaced.json()["data"] == order | {"sku": "B-2", "amount": 2}
    assert (await till.post("/orders/4/cancel")).json()["data"]["status"] == "cancelled"

    assert (await till.delete("/orders/4")).status_code == 204
    gone = await till.get("/orders/4")
    assert gone.status_code == 404
    assert gone.json() == {"error": {"code": "not_found", "message": "There is no order with that orderId."}}


async def test_a_verb_sets_its_state_and_the_time_of_it(till):
    assert "paidAt" not in (await till.post("/orders", json=ORDER)).json()["data"]

    paid = (await till.post("/orders/4/pay")).json()["data"]
    assert (paid["status"], paid["paidAt"]) == ("paid", "2025-01-01T00:00:01Z")


async def test_a_literal_path_is_no_id_under_any_method(till):
    refused = await till.delete("/orders/recent")

    assert (refused.status_code, refused.headers["Allow"]) == (405, "GET")


async def test_an_undeclared_refusal_has_its_usual_status_and_the_documents_shape(till):
    missing = await till.get("/orders/9/notes")

    assert (missing.status_code, missing.json()["error"]["code"]) == (404, "not_found")


async def test_a_cursor_survives_deletion_and_a_filter_narrows(till):
    first = (await till.get("/orders", params={"limit": 2})).json()
    await till.delete("/orders/2")
    second = (await till.get("/orders", params={"limit": 2, "cursor": first["next_cursor"]})).json()

    assert ([it["id"] for it in first["data"]], first["has_more"], first["total"]) == ([1, 2], True, 3)
    assert ([it["id"] for it in second["data"]], second["has_more"], second["next_cursor"]) == (
        [3],
        False,
        None,
    )
    assert (await till.get("/orders?cursor=nonsense")).status_code == 400

    for number, status in ((1, "open"), (3, "paid")):
        await till.patch(f"/orders/{number}", json={"status": status})
    assert [it["id"] for it in (await till.get("/orders?status=paid")).json()["data"]] == [3]


async def test_a_nested_list_belongs_to_its_parent_and_has_numbered_pages(till):
    await till.post("/orders", json=ORDER)
    for text in "abc":
        await till.post("/orders/4/notes", data={"text": text, "stars": "2"})

    first = await till.get("/orders/4/notes?per_page=2")
    last = (await till.get(first.links["next"]["url"])).json()
    assert [(it["text"], it["stars"], it["orderId"]) for it in first.json()["items"]] == [
        ("a", 2, 4),
        ("b", 2, 4),
    ]
    assert ([it["text"] for it in last["items"]], last["meta"]) == (["c"], {"page": 2, "totalPages": 2})

    await till.delete("/orders/4")
    assert (await till.get("/orders/4/notes")).status_code == 404


async def test_a_thing_without_an_id_keeps_what_is_put(till):
    await till.put("/settings", json={"currency": "NOK"})

    assert (await till.get("/settings", headers={"Authorization": ""})).json() == {"currency": "NOK"}


async def test_a_bad_request_is_refused_in_the_documents_own_shape(till):
    json = {"Content-Type": "application/json"}
    for sending, status, reason in [
        (till.post("/orders", json={"amount": 0}), 400, "$.sku is missing"),
        (till.post("/orders"), 400, "The body is missing"),
        (till.post("/orders", content="{", headers=json), 400, "not valid JSON"),
        (till.post("/orders", content="[" * 5000, headers=json), 400, "nested too deeply"),
        (
            till.post("/orders", content=r'{"sku": "\ud800", "amount": "\ud800"}', headers=json),
            400,
            "Unicode",
        ),
        (till.post("/orders", data={"a": "b"}), 415, "application/json"),
        (till.get("/orders?limit=many"), 400, "limit is string, not integer"),
        (till.get("/orders/x"), 400, "path parameter orderId"),
        (till.get("/orders", headers={"Authorization": "Basic YTpi"}), 401, "Authorization: Bearer"),
    ]:
        response = await sending
        assert response.status_code == status
        assert reason in response.json()["error"]["message"]

    assert "Did you mean GET /orders?" in (await till.get("/ordrs")).json()["message"]
    assert (await till.delete("/orders")).headers["Allow"] == "GET, POST"


async def test_a_header_that_is_not_utf8_is_read_as_latin1(project, till):
    assert (await till.get("/orders", headers={"X-Name": b"\xd6"})).status_code == 200

    [request] = (await project.call("get_requests"))["requests"]
    assert {"name": "x-name", "value": "Ö"} in request["headers"]


async def test_only_the_chosen_credential_is_accepted(project, http):
    http.base_url = await start_till(project, credential="right-one")

    assert (await http.get("/orders")).status_code == 401
    assert (await http.get("/orders", headers={"Authorization": "bearer right-one"})).status_code == 200


async def test_an_idempotency_key_replays_its_answer_and_refuses_another_request(till):
    key = {"Idempotency-Key": "k"}
    first, again = [await till.post("/orders", json=ORDER, headers=key) for _ in range(2)]

    assert (again.content, again.headers["Idempotent-Replayed"]) == (first.content, "true")
    assert (await till.get("/orders")).json()["total"] == 4
    assert (await till.post("/orders", json=ORDER | {"amount": 6}, headers=key)).status_code == 422


async def test_the_seed_alone_decides_the_data(project, till):
    before = (await till.get("/orders")).content
    await till.delete("/orders/1")
    await project.run(sandbox_reset)
    await till.get("/orders/2/notes")

    assert (await till.get("/orders")).content == before
    assert (await till.get(f"{await start_till(project, seed=1)}/orders")).content != before


async def test_memory_is_bounded(project, http, limited):
    limited(sandboxRecords=5, sandboxJournal=4, sandboxBodyBytes=100)
    http.base_url = await start_till(project)
    for _ in range(8):
        await http.post("/orders", json=ORDER)

    assert [it.id for it in (await project.run(sandbox_state)).records] == ["11", "10", "9", "8", "7"]
    assert (await http.post("/orders", json={"sku": "x" * 200})).status_code == 413
    journal = await project.call("get_requests")
    assert ([it["number"] for it in journal["requests"]], journal["evicted"]) == ([6, 7, 8, 9], 5)


async def test_pages_of_this_machine_may_call_it_and_other_sites_may_not(project, http):
    http.base_url = await start_till(project, allowed_origins=["https://app.test"])
    asking = {"Access-Control-Request-Method": "PUT", "Access-Control-Request-Headers": "authorization"}

    for origin in ("http://localhost:5173", "https://app.test"):
        preflight = await http.options("/orders/1", headers={"Origin": origin} | asking)
        assert preflight.headers["Access-Control-Allow-Headers"] == "authorization"
        refused = await http.get("/orders/0", headers={"Origin": origin})
        assert (refused.status_code, refused.headers["Access-Control-Allow-Origin"]) == (404, origin)
    for header in (
        {"Origin": "https://localhost.example"},
        {"Origin": "null"},
        {"Host": "rebound.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert (await http.delete("/orders/1", headers=header)).status_code == 403
    assert (await http.get("/orders/1")).status_code == 200


@pytest.mark.parametrize("tool", ["get_requests", "state"])
async def test_credentials_are_masked_in_what_it_tells(project, till, tool):
    await till.post("/orders?api_key=in-the-query", json=ORDER | {"password": "in-the-body"})

    told = str(await (project.run(sandbox_state) if tool == "state" else project.call(tool)))
    assert "A-1" in told
    assert not any(it in told for it in ("in-the-query", "in-the-body", "any-token-at-all"))
