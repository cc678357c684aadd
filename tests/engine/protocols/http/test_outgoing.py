import pytest

from sendoff import __version__
from tests.engine.sending import failure, headers_named, send, send_file
from tests.support.api import Reply


@pytest.mark.parametrize("method", ["GET", "post", "PUT", "PATCH", "DELETE", "OPTIONS", "QUERY", "M-SEARCH"])
async def test_any_method_is_sent_with_its_body(project, api, method):
    await send(project, api.url, method=method, body="hello")

    assert (api.received[0].method, api.received[0].body) == (method.upper(), b"hello")


async def test_a_head_response_has_headers_and_no_body(project, api):
    api.on("/", Reply("12345", headers={"Content-Encoding": "br"}))

    exchange = await send(project, api.url, method="HEAD")

    assert headers_named("content-length", exchange["headers"]) == ["5"]
    assert (exchange["body"], exchange["bodyBytes"]) == ("", 0)


async def test_headers_go_in_their_order_and_letter_case_and_are_reported_as_sent(project, api):
    headers = [
        {"name": "x-TAG", "value": "one"},
        {"name": "X-Off", "value": "no", "enabled": False},
        {"name": "accept", "value": "text/csv"},
        {"name": "", "value": ""},
        {"name": "X-Tag", "value": " two "},
        {"name": "X-Empty"},
    ]

    exchange = await send(project, api.url, headers=headers)

    assert api.received[0].headers == [
        ("Host", api.url.removeprefix("http://")),
        ("x-TAG", "one"),
        ("accept", "text/csv"),
        ("X-Tag", "two"),
        ("X-Empty", ""),
        ("User-Agent", f"Sendoff/{__version__}"),
        ("Accept-Encoding", "gzip, deflate, br, zstd"),
    ]
    assert [tuple(header.values()) for header in exchange["request"]["headers"]] == api.received[0].headers


async def test_a_header_keeps_its_spelling_in_the_file(project, api):
    await send_file(project, f"url: {api.url}\nheaders: {{A: 1.10, B: 007, C: True, D: 2026-01-02, E: Zoë}}")

    sent = [api.received[0].header(name).encode("latin-1").decode() for name in "ABCDE"]
    assert sent == ["1.10", "007", "True", "2026-01-02", "Zoë"]


async def test_a_typed_host_header_is_sent_to_the_address_in_the_url(project, api):
    await send(project, api.url, headers={"Host": "other.test"})

    assert [value for name, value in api.received[0].headers if name == "Host"] == ["other.test"]


async def test_typed_cookies_share_one_header(project, api):
    cookies = [{"name": "b", "value": "2"}, {"name": "c", "value": "3", "enabled": False}]

    await send(project, api.url, headers={"Cookie": "a=1"}, cookies=cookies)

    assert [value for name, value in api.received[0].headers if name == "Cookie"] == ["a=1; b=2"]


@pytest.mark.parametrize(
    ("keys", "code", "said"),
    [
        ({"headers": {"X-Note": "a\r\nX-Admin: 1"}}, "invalid_header", '"X-Note" has a line break'),
        ({"headers": {"X-Note": "{{v}}"}, "vars": {"v": "a\n"}}, "invalid_header", "has a line break"),
        ({"headers": {"X-Note": "a\0"}}, "invalid_header", "control character"),
        ({"headers": {"X Note": "a"}}, "invalid_header", "'X Note' is not a valid header name"),
        ({"headers": {"X-Note:": "a"}}, "invalid_header", "is not a valid header name"),
        ({"cookies": {"a": "1\n"}}, "invalid_header", '"Cookie" has a line break'),
        ({"auth": {"type": "bearer", "token": "a\nb"}}, "invalid_header", '"Authorization" has a line'),
        ({"method": "GET /"}, "invalid_method", "is not an HTTP method"),
        ({"headers": {"Host": "a b"}}, "invalid_url", "The Host header"),
    ],
)
async def test_what_http_cannot_carry_is_refused_before_anything_is_sent(project, api, keys, code, said):
    problem = await failure(send(project, api.url, **keys))

    assert (problem.code, api.received) == (code, [])
    assert said in problem.message
    assert problem.hint


@pytest.mark.parametrize(
    "url",
    [
        " ",
        "http://",
        "/orders",
        "ftp://shop.test/file",
        "http://shop test/",
        "http://shop..test/",
        "http://shop.test:port/",
        "http://shop.test:99999/",
        "http://nowhere.test:0/",
        "http://[::1/",
        "http://127.0.0.999/",
        "http://nowhere.test/a\nb",
        "{{empty}}/orders",
        pytest.param("http://nowhere.test/" + "a" * 70_000, id="too long"),
    ],
)
async def test_a_bad_url_is_called_that(project, url):
    problem = await failure(send(project, url, vars={"empty": ""}))

    assert problem.code == "invalid_url"
    assert problem.hint
