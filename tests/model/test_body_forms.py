import pytest

from sendoff.model.body_forms import Received, file_name_for
from sendoff.model.content import Content
from sendoff.model.hex_dump import hex_dump
from sendoff.model.results import Exchange


def exchange(
    body: str = "", url: str = "http://shop.example/", state: str = "complete", **headers: str
) -> Exchange:
    return Exchange.model_validate(
        {
            "historyId": "h-1",
            "outcome": "unchecked",
            "verdict": "UNVERIFIABLE",
            "request": {"method": "GET", "url": url},
            "headers": [{"name": f"content-{name}", "value": value} for name, value in headers.items()],
            "body": body,
            "bodyState": state,
        }
    )


@pytest.mark.parametrize(
    ("response", "form"),
    [
        (exchange('\n {"a": 1}', type="text/html"), "json"),
        (exchange('{"a": 1', type="application/json"), "text"),
        (exchange('{"a": 1', state="cut"), "json"),
        (exchange("<!DOCTYPE html><p>", type="text/plain"), "html"),
        (exchange("<?xml version='1.0'?>", type="application/xhtml+xml"), "html"),
        (exchange("<feed/>", type="application/atom+xml; charset=utf-8"), "xml"),
        (exchange("data: {}\n\n", type="text/event-stream"), "events"),
        (exchange(state="binary", type="image/png"), "binary"),
    ],
    ids=range(8),
)
def test_a_body_is_known_by_its_start_and_then_by_its_declared_type(response: Exchange, form: str):
    assert Received.of(response).form == form


@pytest.mark.parametrize(
    ("response", "name"),
    [
        (exchange("{}", "http://shop.example/orders?page=a/b"), "orders.json"),
        (exchange("a,b", type="text/csv"), "response.csv"),
        (exchange("x", "http://shop.example/files/my%20notes.md"), "my notes.md"),
        (exchange("x", disposition="attachment; filename*=UTF-8''%C3%A9t%C3%A9.txt"), "été.txt"),
        (exchange("x", disposition='attachment; filename="..\\\\..\\\\.profile"'), "profile.txt"),
    ],
    ids=range(5),
)
def test_the_suggested_file_name_is_plain_and_has_a_suffix(response: Exchange, name: str):
    assert file_name_for(response, Received.of(response).form) == name


def test_a_hex_dump_has_a_line_for_every_few_bytes():
    lines = "".join(hex_dump(Content.of_bytes(bytes(40_000) + b"ok\xff"), 4)).split("\n")

    assert len(lines) == 10_001
    assert lines[-2:] == ["00009c3c  00 00 00 00  |....|", "00009c40  6f 6b ff     |ok.|"]
