import pytest

from tests.engine.sending import failure, send


@pytest.mark.parametrize(("method", "length"), [("GET", None), ("POST", "0")])
async def test_a_request_without_a_body_has_a_length_only_where_servers_want_one(
    project, api, method, length
):
    await send(project, api.url, method=method)

    assert (api.received[0].header("Content-Length"), api.received[0].header("Content-Type")) == (
        length,
        None,
    )


async def test_a_typed_length_that_is_right_is_sent(project, api):
    await send(project, api.url, method="POST", body="é", headers={"content-length": "2"})

    assert [header for header in api.received[0].headers if "length" in header[0].lower()] == [
        ("content-length", "2")
    ]


@pytest.mark.parametrize("length", ["1", "10", "many"])
async def test_a_typed_length_that_is_wrong_sends_nothing(project, api, length):
    problem = await failure(send(project, api.url, body="abc", headers={"Content-Length": length}))

    assert problem.message == "The Content-Length header does not match the body, which has 3 bytes."
    assert api.received == []


@pytest.mark.parametrize("body", ["abc", {"type": "file", "path": "abc.txt"}])
async def test_a_typed_transfer_encoding_sends_chunks_and_no_length(project, listen, body):
    received = []

    async def record(reader, writer):
        received.append(await reader.readuntil(b"\r\n0\r\n\r\n"))
        writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")

    project.write({"abc.txt": "abc"})
    await send(
        project, await listen(record), method="POST", body=body, headers={"Transfer-Encoding": "chunked"}
    )

    assert received[0].endswith(b"\r\n\r\n3\r\nabc\r\n0\r\n\r\n")
    assert b"Content-Length" not in received[0]
