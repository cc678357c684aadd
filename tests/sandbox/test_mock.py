"""A collection's saved examples, served."""

import pytest

from sendoff.model.errors import UsageError
from sendoff.operations.areas.sandbox_hosting import mock_up

FILES = {
    "collections/shop/_collection.yaml": "name: Shop\nvariables: { baseUrl: https://shop.example/v2 }",
    "collections/shop/get.yaml": 'url: "{{baseUrl}}/orders/:id"',
    "collections/shop/get.examples.yaml": """
        examples:
          - { name: Missing, status: 404, body: none }
          - name: Found
            headers: { X-Kind: saved, Content-Encoding: gzip, Content-Length: 3 }
            body: '{"total": 1.10}'
          - { name: Seven, body: seven, request: { url: "{{baseUrl}}/orders/:id", pathParams: { id: 7 } } }
          - { name: Expanded, body: expanded, request: { url: "{{baseUrl}}/orders/:id?expand=all" } }
    """,
    "collections/shop/latest.yaml": "url: https://shop.example/orders/latest",
    "collections/shop/latest.examples.yaml": "examples: [{ body: latest }]",
}


@pytest.fixture
async def shop(project, http):
    project.write(FILES)
    http.base_url = (await project.run(mock_up, collection="Shop")).url
    return http


async def test_the_example_that_fits_best_is_served_as_it_was_saved(shop):
    found = await shop.get("/v2/orders/1")
    assert (found.text, found.headers["X-Kind"]) == ('{"total": 1.10}', "saved")
    assert found.headers["Content-Type"] == "application/json"

    paths = "/orders/7", "/orders/1?expand=all", "/orders/latest"
    assert [(await shop.get(it)).text for it in paths] == ["seven", "expanded", "latest"]


async def test_a_status_or_a_name_can_be_asked_for(shop):
    for header in ({"Prefer": "code=404"}, {"Prefer": 'example="missing"'}, {"x-mock-response-code": "404"}):
        assert (await shop.get("/orders/7", headers=header)).text == "none"

    unknown = await shop.get("/orders/1", headers={"Prefer": "code=500"})
    assert {"name": "Missing", "status": 404} in unknown.json()["examples"]


async def test_an_unknown_route_is_told_the_nearest(shop):
    response = await shop.get("/order/latest")

    assert response.status_code == 404
    assert "Did you mean GET /orders/latest?" in response.json()["message"]


async def test_it_takes_faults_but_no_modes(project, shop):
    (armed,) = (await project.call("arm_fault", kind="error", path="/orders/{id}", count=1))["faults"]

    assert (armed["fault"]["path"], armed["fault"]["count"], armed["strikes"]) == ("/orders/{id}", 1, 0)
    assert [(await shop.get("/orders/1")).status_code for _ in "12"] == [500, 200]
    with pytest.raises(UsageError, match="is a mock"):
        await project.call("set_mode", scenario="timeout")
