import json

import pytest

from tests.engine.sending import failure, send, send_file
from tests.support.api import Reply

EVERY_BYTE = bytes(range(256))


async def test_json_keeps_its_numbers_and_key_order_and_escapes_values(project, api):
    await send_file(
        project,
        f"""
        url: {api.url}
        method: POST
        vars: {{ note: "say \\"hi\\"\\n\\\\ é", key: k }}
        json:
          z: 12345678901234567890123
          price: 1.10
          tiny: 1e-400
          flags: [true, null, "007", no]
          "{{{{key}}}}": "<{{{{note}}}}>"
        """,
    )

    assert api.received[0].header("Content-Type") == "application/json"
    assert api.received[0].body.decode() == (
        '{"z":12345678901234567890123,"price":1.10,"tiny":1e-400,"flags":[true,null,"007","no"],'
        '"k":"<say \\"hi\\"\\n\\\\ é>"}'
    )


@pytest.mark.parametrize("value", [{}, [], False, 0, ""])
async def test_json_that_is_empty_or_false_is_still_a_body(project, api, value):
    await send(project, api.url, method="POST", json=value)

    assert api.received[0].body.decode() == json.dumps(value)


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (' { "a" : 1.0, "a": 9007199254740993, }\r\n', "application/json"),
        ('<?xml version="1.0"?>\n<a b="é">&amp;</a>', "application/xml"),
        ("plain\r\n\ttext 日本 \n\n", "text/plain"),
        ({"type": "text", "text": "{not json}"}, "text/plain"),
        ({"type": "html", "text": "<p>"}, "text/html"),
    ],
)
async def test_text_is_sent_byte_for_byte(project, api, body, content_type):
    exchange = await send(project, api.url, method="POST", body=body)

    text = body if isinstance(body, str) else body["text"]
    assert (api.received[0].body, api.received[0].header("Content-Type")) == (text.encode(), content_type)
    assert exchange["request"]["body"] == text


async def test_a_typed_content_type_wins(project, api):
    await send(project, api.url, method="POST", json={}, headers={"content-type": "application/ld+json"})

    sent = [header for header in api.received[0].headers if header[0].lower() == "content-type"]
    assert sent == [("content-type", "application/ld+json")]


async def test_a_variable_is_pasted_into_text_as_it_is(project, api):
    await send(project, api.url, body='{"a":{"b":{{n}}},"c":{{list}}}', vars={"n": "1", "list": '["x"]'})

    assert api.received[0].body == b'{"a":{"b":1},"c":["x"]}'


async def test_a_secret_anywhere_in_a_json_string_is_escaped(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_WORD", 'pa"ss\\word')
    monkeypatch.setenv("SENDOFF_SECRET_WHOLE", '{"k": "v"}')

    await send(project, api.url, body='{"a": "{{word}}", "b": "\\"user:{{word}}", "c": {{whole}}}')

    assert json.loads(api.received[0].body) == {"a": 'pa"ss\\word', "b": '"user:pa"ss\\word', "c": {"k": "v"}}


async def test_a_form_keeps_order_and_repeats(project, api):
    fields = [
        {"name": "b", "value": "1 + 1&é"},
        {"name": "off", "value": "1", "enabled": False},
        {"name": "", "value": ""},
        {"name": "a[]", "value": "{{v}}"},
        {"name": "b"},
    ]

    await send(project, api.url, method="POST", body={"type": "form", "fields": fields}, vars={"v": "x=%20"})

    assert api.received[0].header("Content-Type") == "application/x-www-form-urlencoded"
    assert api.received[0].body == b"b=1+%2B+1%26%C3%A9&a%5B%5D=x%3D%2520&b="


async def test_multipart_carries_text_and_files_unchanged(project, api):
    project.write({"files/logo.png": EVERY_BYTE})
    parts = [
        {"name": "note", "value": "é\n{{v}}"},
        {"name": "off", "file": "missing.bin", "enabled": False},
        {"name": "logo", "file": "files/logo.png"},
        {"name": 'a"b', "value": "{}", "contentType": "application/json"},
    ]

    await send(project, api.url, method="POST", body={"type": "multipart", "parts": parts}, vars={"v": "1"})

    kind, _, boundary = api.received[0].header("Content-Type").partition("; boundary=")
    assert kind == "multipart/form-data"
    assert api.received[0].body.split(f"--{boundary}".encode()) == [
        b"",
        '\r\nContent-Disposition: form-data; name="note"\r\n\r\né\n1\r\n'.encode(),
        b'\r\nContent-Disposition: form-data; name="logo"; filename="logo.png"\r\n'
        b"Content-Type: image/png\r\n\r\n" + EVERY_BYTE + b"\r\n",
        b'\r\nContent-Disposition: form-data; name="a%22b"\r\nContent-Type: application/json\r\n\r\n{}\r\n',
        b"--\r\n",
    ]


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        ("multipart/form-data", "multipart/form-data; boundary="),
        ("multipart/form-data; boundary=mine", "multipart/form-data; boundary=mine"),
        ("multipart/mixed", "multipart/mixed; boundary="),
        ('multipart/related; boundary="mine"', 'multipart/related; boundary="mine"'),
        ("application/json", "multipart/form-data; boundary="),
    ],
)
async def test_a_typed_multipart_type_is_kept_and_names_the_real_boundary(project, api, typed, start):
    body = {"type": "multipart", "parts": [{"name": "a", "value": "1"}]}

    await send(project, api.url, method="POST", body=body, headers={"Content-Type": typed})

    content_type = api.received[0].header("Content-Type")
    boundary = content_type.partition("boundary=")[2].strip('"')
    assert content_type.startswith(start)
    assert api.received[0].body.startswith(f"--{boundary}\r\n".encode())


@pytest.mark.parametrize("content", [EVERY_BYTE * 4000, b""], ids=["large", "empty"])
async def test_a_file_is_sent_whole_with_its_length(project, api, content):
    project.write({"report.pdf": content})
    api.on("/", Reply())

    exchange = await send(project, api.url, method="PUT", body={"type": "file", "path": "report.pdf"})

    seen = api.received[0]
    assert (seen.body, seen.header("Content-Type")) == (content, "application/pdf")
    assert (seen.header("Content-Length"), seen.header("Transfer-Encoding")) == (str(len(content)), None)
    assert exchange["request"]["body"] == "<file report.pdf>"


async def test_graphql_is_sent_as_one_json_document(project, api):
    body = {
        "type": "graphql",
        "query": 'query One($id: ID!) {\n  order(id: $id, tag: "a") { id }\n}',
        "variables": '{"id": {{id}}, "rate": 1.10}',
        "operationName": "One",
    }

    await send(project, api.url, method="POST", body=body, vars={"id": "9007199254740993"})

    assert api.received[0].header("Content-Type") == "application/json"
    assert api.received[0].body.decode() == (
        f'{{"query":{json.dumps(body["query"])},'
        '"variables":{"id":9007199254740993,"rate":1.10},"operationName":"One"}'
    )


@pytest.mark.parametrize(
    ("body", "code", "said"),
    [
        ({"type": "file", "path": "gone.bin"}, "unreadable_file", 'no file "gone.bin"'),
        ({"type": "file", "path": "collections"}, "unreadable_file", 'no file "collections"'),
        ({"type": "file", "path": "a" * 5000}, "path_refused", "not a usable path"),
        ({"type": "file"}, "invalid_body", "names no file"),
        ({"type": "file", "path": "../outside.txt"}, "path_refused", "is outside the workspace"),
        (
            {"type": "multipart", "parts": [{"name": "f", "file": "../outside.txt"}]},
            "path_refused",
            "outside",
        ),
        ({"type": "multipart", "parts": [{"name": "f", "contentType": "a\nb"}]}, "invalid_header", "break"),
        ({"type": "graphql", "query": "{a}", "variables": "{id: 1}"}, "invalid_body", "line 1"),
        ({"type": "graphql", "query": "{a}", "variables": '{"n": NaN}'}, "invalid_body", "NaN"),
    ],
)
async def test_a_body_that_cannot_be_made_stops_the_send(project, api, body, code, said):
    (project.root.parent / "outside.txt").write_text("private")

    problem = await failure(send(project, api.url, method="POST", body=body))

    assert (problem.code, api.received) == (code, [])
    assert said in problem.message
    assert problem.hint
