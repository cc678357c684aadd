import pytest

from sendoff.model.errors import NotFoundError, UsageError
from sendoff.operations.areas.secrets import set_secret
from tests.support.api import Reply
from tests.support.project import AGENT

FILES = {
    "collections/shop/_collection.yaml": """
        name: Shop
        docs: Ask the warehouse before changing this.
        variables: { tenant: acme-plain-value }
    """,
    "collections/shop/orders/_folder.yaml": "name: Orders\nheaders: { X-Region: lisbon }",
    "collections/shop/orders/create.yaml": """
        id: create
        name: Create
        description: |
          Makes a basket.
          The Café in Straße 5 gets a discount.
        method: POST
        url: "{{baseUrl}}/baskets"
        params: { expand: parcels }
        headers: { X-Trace: breadcrumb }
        auth: { type: bearer, token: "{{accessToken}}" }
        json: { sku: teapot, quantity: 1042 }
        extract: { basketId: $.id }
        assertions: [{ type: latency, max: 750 }]
        testScript: pm.test("is quick", () => {})
    """,
    "collections/shop/orders/create.examples.yaml": "examples: [{ name: Sold out, body: empty shelf }]",
    "collections/shop/health.yaml": 'id: health\nname: Health\nurl: "{{baseUrl}}/health"',
    "collections/billing/invoice.yaml": "name: Invoice\nurl: /invoices\nbody: teapot",
    "environments/staging.yaml": "id: st\nname: Staging\nvariables: { region: hidden-value }\nsecrets: [pin]",
    "datasets/customers.csv": "name\nAda\n",
    "datasets/notes.md": "customers",
    "presets/smoke.yaml": "name: Smoke\ncollection: Shop",
}


@pytest.fixture
def shop(project, api):
    project.write(FILES | {"workspace.json": {"format": 1, "id": "test", "variables": {"baseUrl": api.url}}})
    return project


async def search(project, query, **narrowing):
    return (await project.call("search_workspace", AGENT, query=query, **narrowing))["items"]


async def names(project, query, **narrowing):
    return [hit["name"] for hit in await search(project, query, **narrowing)]


@pytest.mark.parametrize(
    ("query", "kind", "name", "part", "excerpt"),
    [
        ("baskets", "request", "Create", "url", "POST {{baseUrl}}/baskets"),
        ("parcels", "request", "Create", "params", "expand: parcels"),
        ("BREADCRUMB", "request", "Create", "headers", "X-Trace: breadcrumb"),
        ("1042", "request", "Create", "body", '{"sku":"teapot","quantity":1042}'),
        ("accesstoken", "request", "Create", "auth", 'bearer {"token":"{{accessToken}}"}'),
        ("latency 750", "request", "Create", "checks", 'latency {"max":750}'),
        ("basketid", "request", "Create", "extract", "basketId: $.id"),
        ("quick", "request", "Create", "scripts", 'pm.test("is quick", () => {})'),
        ("cafe strasse", "request", "Create", "docs", "The Café in Straße 5 gets a discount."),
        ("lisbon", "folder", "Orders", "headers", "X-Region: lisbon"),
        ("warehouse", "collection", "Shop", "docs", "Ask the warehouse before changing this."),
        ("shelf", "example", "Sold out", "body", "empty shelf"),
        ("stagïng", "environment", "Staging", "name", "Staging"),
        ("tenant", "variable", "tenant", "name", "tenant"),
        ("staging pin", "variable", "pin", "name", "pin"),
        ("customers", "dataset", "customers.csv", "name", "customers.csv"),
        ("smoke", "preset", "Smoke", "name", "Smoke"),
    ],
)
async def test_each_kind_is_found_by_each_part_and_its_ref_holds(shop, query, kind, name, part, excerpt):
    (hit,) = await search(shop, query)

    assert (hit["kind"], hit["name"], hit["matchedIn"], hit["excerpt"]) == (kind, name, part, excerpt)
    assert (await shop.call("resolve_ref", ref=hit["ref"]))["exists"]


async def test_runs_and_history_follow_the_files_and_pages_cross_them(shop, api):
    api.on("/health", Reply(status=503))
    shop.write({"collections/health/ping.yaml": 'url: "{{baseUrl}}/health"'})
    run = await shop.call("run_collection", collection="health", iterations=2)
    sent = await shop.call("send_request", collection="Shop", request="Health")

    pages = [
        await shop.call("search_workspace", query="health", limit=2, cursor=str(at)) for at in (0, 2, 4, 6)
    ]

    hits = [hit for page in pages for hit in page["items"]]
    assert [hit["kind"] for hit in hits] == ["collection", "request", "request", "run", *["history"] * 3]
    assert [(page["total"], page.get("nextCursor")) for page in pages] == [
        (7, "2"),
        (7, "4"),
        (7, "6"),
        (7, None),
    ]
    assert (hits[3]["ref"]["runId"], hits[4]["ref"]["historyId"]) == (run["runId"], sent["historyId"])
    assert await names(shop, "health 503", kinds=["history"]) == ["Health", "ping", "ping"]


async def test_names_come_first_and_the_closest_name_before_the_rest(project):
    requests = {
        "a": {"name": "Other", "url": "/", "description": "see the log"},
        "b": {"name": "Address", "url": "/log"},
        "c": {"name": "Catalog", "url": "/"},
        "d": {"name": "User log", "url": "/"},
        "e": {"name": "Login", "url": "/"},
        "f": {"name": "Log", "url": "/"},
    }
    project.write({f"collections/shop/{stem}.yaml": request for stem, request in requests.items()})

    assert await names(project, "log") == ["Log", "Login", "User log", "Catalog", "Address", "Other"]


async def test_a_folder_helps_to_find_what_is_in_it_but_does_not_list_it(shop):
    assert await names(shop, "orders create", kinds="request") == ["Create"]
    assert await names(shop, "orders") == ["Orders"]


async def test_it_narrows_by_kind_and_by_collection(shop):
    assert await names(shop, "teapot") == ["Invoice", "Create"]
    assert await names(shop, "teapot", collection="billing") == ["Invoice"]
    assert await names(shop, "shop", kinds=["preset", "dataset"]) == ["Smoke"]
    with pytest.raises(NotFoundError, match="no collection"):
        await search(shop, "teapot", collection="nowhere")
    with pytest.raises(UsageError, match="kinds"):
        await search(shop, "teapot", kinds=["invoice"])


@pytest.mark.parametrize(
    "query", ["teapot OR health", "tea*", "tea%", "t.apot", "' OR 1 --", "NEAR(", " ", "\u0301"]
)
async def test_a_query_is_only_ever_text(shop, query):
    assert await names(shop, query) == []


async def test_an_edit_a_rename_and_a_deletion_are_seen_by_the_next_search(shop):
    for number in range(20):
        shop.write(
            {"collections/billing/invoice.yaml": f"name: Invoice\nurl: /invoices\nbody: take{number:02}"}
        )
        assert [hit["excerpt"] for hit in await search(shop, "take")] == [f"take{number:02}"]

    await shop.call("rename_item", ref="folder:Orders", name="Baskets")
    assert [hit["place"] for hit in await search(shop, "breadcrumb")] == ["Shop / Baskets"]
    await shop.call("delete_item", ref="Create", confirm=True)
    assert await search(shop, "breadcrumb") == []


async def test_a_broken_file_is_found_by_its_name_and_hides_nothing_else(shop):
    shop.write(
        {
            "collections/shop/teapot.yaml": "url: [",
            "presets/teapot.yaml": "[",
            "environments/teapot.yaml": "[",
        }
    )

    kinds = [hit["kind"] for hit in await search(shop, "teapot")]

    assert kinds == ["request", "environment", "preset", "request", "request"]


async def test_an_excerpt_of_a_long_line_is_the_part_around_the_match(project):
    project.write({"collections/shop/a.yaml": {"url": "/", "body": "ßé " * 2000 + "Nädel" + " x" * 2000}})

    (hit,) = await search(project, "nadel")

    assert hit["excerpt"] == "…" + "ßé " * 10 + "Nädel" + " x" * 45 + "…"


HIDING_PLACES = {
    "a URL's query": {"url": "/?api_key=Zq7hidden"},
    "a URL's password": {"url": "http://me:Zq7hidden@shop.test"},
    "a header": {"headers": {"Authorization": "Bearer Zq7hidden"}},
    "a header with a variable too": {"headers": {"X-Api-Key": "Zq7hidden{{suffix}}"}},
    "a cookie": {"cookies": {"visit": "Zq7hidden"}},
    "basic auth": {"auth": {"type": "basic", "username": "me", "password": "Zq7hidden"}},
    "an API key": {"auth": {"type": "apikey", "key": "X-Id", "value": "Zq7hidden"}},
    "a JSON body": {"json": {"user": {"password": ["Zq7hidden", 1]}}},
    "a text body": {"body": "<token>Zq7hidden</token>"},
    "a listed path": {"body": '{"card": "Zq7hidden"}'},
    "a listed name": {"params": {"ssn": "Zq7hidden"}},
    "a form": {"body": {"type": "form", "fields": {"client_secret": "Zq7hidden"}}},
    "a check's key": {"assertions": [{"type": "jwt", "key": "Zq7hidden"}]},
    "a script": {"testScript": 'const password = "Zq7hidden";'},
    "a token's shape": {"description": "Use ghp_Zq7hidden" + "a" * 30},
    "a variable's value": {"vars": {"colour": "Zq7hidden"}},
}


async def test_no_credential_and_no_variable_can_be_spelled_out(shop):
    example = {"name": "In", "headers": {"Set-Cookie": "visit=Zq7hidden"}, "body": '{"token": "Zq7hidden"}'}
    shop.write(
        {
            "workspace.json": {"format": 1, "redact": {"names": ["ssn"], "paths": ["$.card"]}},
            "collections/vault/0.examples.yaml": {"examples": [example]},
            **{
                f"collections/vault/{number}.yaml": {"name": place, "url": "/", **request}
                for number, (place, request) in enumerate(HIDING_PLACES.items())
            },
        }
    )

    for probe in ("zq7", "7hid", "hidden-value", "acme"):
        assert await shop.call("search_workspace", AGENT, query=probe) == {"items": [], "total": 0}
    assert [hit["excerpt"] for hit in await search(shop, "authorization")] == ["Authorization: Bearer ***"]


@pytest.mark.parametrize("becomes_known_by", ["value", "name"])
async def test_a_secret_that_becomes_known_is_no_longer_found_anywhere(shop, becomes_known_by):
    shop.write({"collections/shop/old.yaml": 'url: "{{baseUrl}}/?code=Kq7vault"'})
    await shop.call("send_request", collection="Shop", request="old")
    probing = ("search_workspace", "list_requests", "history_list")
    assert [(await shop.call(tool, AGENT, query="kq7v"))["total"] for tool in probing] == [2, 1, 1]

    if becomes_known_by == "value":
        await shop.run(set_secret, name="pin", environment="Staging", value="Kq7vault")
    else:
        shop.write({"workspace.json": {"format": 1, "redact": {"names": ["code"]}}})

    assert [(await shop.call(tool, AGENT, query="kq7v"))["total"] for tool in probing] == [0, 0, 0]
    assert await names(shop, "code=***") == ["old", "old"]


async def test_a_search_leaves_no_content_on_disk(shop, home):
    await search(shop, "breadcrumb")

    kept = [file for folder in (shop.root / ".sendoff", home) for file in folder.rglob("*") if file.is_file()]
    assert kept
    assert [file.name for file in kept if b"teapot" in file.read_bytes()] == []
