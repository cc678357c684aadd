import pytest

from sendoff.operations.areas.sending import send_from_terminal
from tests.engine.sending import check, send, set_user_settings
from tests.support.api import Reply


@pytest.mark.parametrize(
    ("content_type", "content", "text"),
    [
        ("text/plain", "é日".encode(), "é日"),
        ("application/json", "\ufeff[]".encode(), "[]"),
        ("text/plain; charset=ISO-8859-1", b"caf\xe9", "café"),
        ('text/html; Charset="windows-1252"', b"\x80", "€"),
        ("text/plain; charset=Shift_JIS", "日本".encode("shift_jis"), "日本"),
        ("application/xml; charset=utf-16", "<é/>".encode("utf-16"), "<é/>"),
        ("text/plain; charset=klingon", "é".encode(), "é"),
        ("text/plain; charset=base64", b"YQ==", "YQ=="),
        ("text/plain; charset=utf-7", b"+2D0-", "+2D0-"),
        ("text/plain", b"caf\xe9!", "caf\ufffd!"),
        ("application/problem+json", b'"caf\xe9!"', '"caf\ufffd!"'),
        ("image/svg+xml", b"<svg/>", "<svg/>"),
        ("application/octet-stream", b"a" + "é".encode() * 600, "a" + "é" * 600),
    ],
    ids=lambda value: value if isinstance(value, str) and "/" in value else "",
)
async def test_text_is_read_in_its_charset_or_else_as_utf_8(project, api, content_type, content, text):
    api.on("/", Reply(content, headers={"Content-Type": content_type}))

    exchange = await send(project, api.url, assertions=[{"type": "equals", "expected": text}])

    assert (exchange["body"], exchange["bodyBytes"], exchange["outcome"]) == (text, len(content), "passed")


@pytest.mark.parametrize(
    ("content_type", "content"),
    [
        ("image/png", b"\x89PNG\r\n"),
        ("application/pdf", b"%PDF-1.7"),
        ("text/plain", bytes(range(256))),
        ("application/x-protobuf", b"\x08\x96\x01\x12\x02hi"),
    ],
    ids=["image", "pdf", "mislabelled", "protobuf"],
)
async def test_binary_is_never_shown_as_text_and_is_saved_unchanged(
    project, api, tmp_path, content_type, content
):
    api.on("/", Reply(content, headers={"Content-Type": content_type}))

    exchange = await project.run(send_from_terminal, url=api.url, output=tmp_path / "saved")

    assert (exchange.body_state, exchange.body, exchange.body_bytes) == ("binary", "", len(content))
    assert (tmp_path / "saved").read_bytes() == content


async def test_checks_see_all_of_a_body_that_is_on_disk_and_too_long_to_keep(project, api, home):
    set_user_settings(home, limits={"responseMemoryBytes": 1000, "historyBodyBytes": 1000})
    api.on("/", Reply({"filler": "a" * 100_000, "last": 1}))

    exchange = await send(project, api.url)

    assert (exchange["bodyState"], len(exchange["body"])) == ("cut", 1000)
    assert (await check(project, api.url, "{type: equals, path: $.last, expected: 1}"))["passed"]
