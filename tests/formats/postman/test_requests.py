import pytest

from tests.formats.exports import converted, pairs

OFF = {"key": "off", "value": "0", "disabled": True}
WRITTEN_OFF = {"name": "off", "value": "0", "enabled": False}
HOST = {"protocol": "https", "host": ["shop", "test"]}


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("{{base}}/a?b=%20", {"url": "{{base}}/a?b=%20"}),
        ({"raw": "shop.test?a=1", "query": [OFF]}, {"url": "shop.test?a=1", "params": [WRITTEN_OFF]}),
        (
            HOST | {"raw": "stale", "port": 8443, "path": ["a", ""], "hash": "top"},
            {"url": "https://shop.test:8443/a/#top"},
        ),
        ({"host": "{{base}}", "path": "/a/b"}, {"url": "{{base}}/a/b"}),
        ({"path": ["a"]}, {"url": "/a"}),
        (
            HOST | {"query": [*pairs(a="1"), OFF, *pairs(a="x&y", flag=None, empty="")]},
            {"url": "https://shop.test?a=1&a=x%26y&flag&empty=", "params": [WRITTEN_OFF]},
        ),
        (
            HOST | {"query": [{"key": "a", "value": "1", "description": {"content": "Why"}}]},
            {"url": "https://shop.test", "params": [{"name": "a", "value": "1", "description": "Why"}]},
        ),
        (
            HOST | {"query": [{"key": "a", "value": "x+y", "description": "Why"}]},
            {"url": "https://shop.test?a=x+y", "description": "- `a`: Why"},
        ),
        (
            HOST | {"path": [":id", ":part"], "variable": [*pairs(id=7), {"id": "part", "value": "b"}]},
            {"url": "https://shop.test/:id/:part", "pathParams": {"id": "7", "part": "b"}},
        ),
    ],
)
def test_a_url_is_what_postman_would_send(url, expected):
    assert converted(url=url) == {"name": "Ping", **expected}


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (pairs(A="1", B=None), {"A": "1", "B": ""}),
        (pairs(A="1") + pairs(A=2), [{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]),
        ("A: b: c\n// off: 0\n", [{"name": "A", "value": "b: c"}, WRITTEN_OFF]),
        ([{"key": "", "value": "stray"}, {"key": ""}], [{"name": "", "value": "stray", "enabled": False}]),
    ],
)
def test_headers_keep_their_repeats_and_stay_off(header, expected):
    assert converted(header=header)["headers"] == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"mode": "raw", "raw": "a\r\nb "}, {"type": "text", "text": "a\r\nb "}),
        (
            {"mode": "raw", "raw": '{"a": 1.10}', "options": {"raw": {"language": "json"}}},
            {"type": "json", "text": '{"a": 1.10}'},
        ),
        ({"mode": "urlencoded", "urlencoded": [OFF]}, {"type": "form", "fields": [WRITTEN_OFF]}),
        ({"mode": "urlencoded", "urlencoded": "a=1&b"}, {"type": "form", "fields": {"a": "1", "b": ""}}),
        (
            {"mode": "formdata", "formdata": [OFF, {"key": "a", "value": "{}", "contentType": "a/b"}]},
            {"type": "multipart", "parts": (WRITTEN_OFF, {"name": "a", "value": "{}", "contentType": "a/b"})},
        ),
        (
            {"mode": "formdata", "formdata": [{"key": "f", "type": "file", "src": ["a", "b"]}]},
            {"type": "multipart", "parts": ({"name": "f", "file": "a"}, {"name": "f", "file": "b"})},
        ),
        (
            {"mode": "formdata", "formdata": [{"key": "f", "type": "file", "src": None}]},
            {"type": "multipart", "parts": ({"name": "f", "enabled": False, "file": ""},)},
        ),
        ({"mode": "file", "file": {"src": "a.png"}}, {"type": "file", "path": "a.png"}),
        ({"mode": "file", "file": {"content": "text"}}, {"type": "text", "text": "text"}),
        (
            {"mode": "graphql", "graphql": {"query": "{ a }", "variables": {"b": 1}}},
            {"type": "graphql", "query": "{ a }", "variables": '{"b":1}'},
        ),
        ({"mode": "raw", "raw": "a", "disabled": True}, None),
        ({"mode": "raw", "raw": "", "options": []}, None),
        ([], None),
    ],
)
def test_each_body_mode_has_its_counterpart(body, expected):
    assert converted(method="POST", body=body).get("body") == expected


@pytest.mark.parametrize("as_version", [dict, pairs], ids=["v2.0", "v2.1"])
@pytest.mark.parametrize(
    ("kind", "options", "expected"),
    [
        ("basic", {"username": "a", "showPassword": False}, {"type": "basic", "username": "a"}),
        ("bearer", {"token": "{{t}}"}, {"type": "bearer", "token": "{{t}}"}),
        (
            "apikey",
            {"key": "k", "value": None, "in": "query"},
            {"type": "apikey", "name": "k", "in": "query"},
        ),
        ("oauth2", {"grant_type": "password_credentials"}, {"type": "oauth2", "grant": "password"}),
        ("edgegrid", {"nonce": None, "host": "a"}, {"type": "edgegrid", "nonce": None, "host": "a"}),
        ("noauth", {}, {"type": "none"}),
        ("inherit", {}, None),
    ],
)
def test_auth_is_read_from_both_versions(as_version, kind, options, expected):
    assert converted(auth={"type": kind, kind: as_version(**options)}).get("auth") == expected
