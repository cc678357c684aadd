import pytest

from tests.engine.sending import send
from tests.support.api import Reply

BODY = '{"id": 9007199254740993, "price": 1.10, "note": null, "ok": true, "text": "a \\"{{b}}\\"",\n' + (
    '"status": "paid", "items": [{"sku": "A"}, {"sku": "B"}]}'
)


@pytest.fixture(autouse=True)
def order(api):
    headers = [
        ("Location", "/orders/7"),
        ("Link", "<a>"),
        ("Link", '<b>; rel=next-archive, </c?ids=1,2>; rel="last next"'),
        ("Set-Cookie", "visit=v-1; Path=/"),
    ]
    api.on("/order", Reply(BODY, status=201, headers=headers))


async def test_every_source_gives_the_text_that_arrived_to_later_requests(project, api):
    values = {
        "$.id": "9007199254740993",
        "$.price": "1.10",
        "$.note": "null",
        "$.ok": "true",
        "$.text": 'a "{{b}}"',
        "$.items[1]": '{"sku":"B"}',
        "$.items[*].sku": "A",
        "items[1].sku": "B",
        "$.status": "paid",
        "status": "201",
        "header:location": "/orders/7",
        "Header: Link": "<a>",
        "cookie:visit": "v-1",
        'regex:"sku": "([B-Z])"': "B",
        r"regex:\d\.\d+": "1.10",
        "link:next": "/c?ids=1,2",
    }
    extract = {f"v{index}": source for index, source in enumerate(values)}

    exchange = await send(project, f"{api.url}/order", extract=extract)
    await send(
        project, api.url, body={"type": "text", "text": "\n".join(f"{{{{{name}}}}}" for name in extract)}
    )

    assert dict(zip(values, api.received[1].body.decode().split("\n"), strict=True)) == values
    assert (exchange["extracted"]["v0"], exchange["extracted"]["v12"]) == ("9007199254740993", "***")
    assert exchange["outcome"] == "unchecked"


@pytest.mark.parametrize("source", ["$.gone", "header:X-Gone", "cookie:gone", "regex:gone", "regex:(x)?id"])
async def test_a_source_that_matches_nothing_fails_the_request(project, api, source):
    exchange = await send(project, f"{api.url}/order", extract={"v": source, "id": "$.id"})

    assert (exchange["outcome"], list(exchange["extracted"])) == ("failed", ["id"])
    assert exchange["checks"][0]["message"] == f"Nothing in the response matches {source}."


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("$.items[", "is not a usable JSONPath"),
        ("", "is not a usable JSONPath"),
        ("regex:(", "is not valid"),
        ("regex:", "names no regex"),
        ("header:", "names no header"),
    ],
)
@pytest.mark.parametrize("body", [BODY, "not JSON"], ids=["json", "text"])
async def test_a_source_that_is_written_wrongly_is_an_error(project, api, source, said, body):
    api.on("/", Reply(body))

    exchange = await send(project, api.url, extract={"v": source})

    assert exchange["outcome"] == "error"
    assert said in exchange["checks"][0]["message"]


@pytest.mark.parametrize("body", ["[" * 800 + "]" * 800, '["\\ud83d"]'], ids=["deep", "half a pair"])
async def test_a_value_that_cannot_be_kept_is_an_error_of_that_extract_alone(project, api, body):
    api.on("/", Reply(body))

    exchange = await send(project, api.url, extract={"v": "$[0]", "code": "status"})

    assert (exchange["outcome"], exchange["extracted"]) == ("error", {"code": "200"})
