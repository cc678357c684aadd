import asyncio
import json
import socket
import sys

import pytest

from sendoff.operations.areas.running import run_collection
from tests.engine.protocols.http.servers import answering, serving_http2
from tests.engine.sending import failure, save_requests, send, set_user_settings
from tests.support.api import Reply

TRUSTING = {"caFiles": ["ca.pem"]}


@pytest.fixture
async def http2_url(project, authority, tmp_path):
    async with serving_http2(authority.issue_cert("127.0.0.1"), tmp_path) as url:
        yield url
        await project.close()


async def test_the_response_is_shown_as_it_arrived(project, listen):
    head = b"HTTP/1.0 299 Fine, Thanks\r\nx-b: 2\r\nX-A: caf\xc3\xa9\r\nX-B: 1\r\n\r\n"
    body = '{ "b": 1.10,\r\n"a": 12345678901234567890, "a": "\\u00e9" } '

    exchange = await send(project, await listen(answering(head + body.encode())))

    assert [exchange[key] for key in ("httpVersion", "status", "statusText")] == [
        "HTTP/1.0",
        299,
        "Fine, Thanks",
    ]
    assert [tuple(header.values()) for header in exchange["headers"]] == [
        ("x-b", "2"),
        ("X-A", "café"),
        ("X-B", "1"),
    ]
    assert (exchange["body"], exchange["bodyBytes"]) == (body, len(body))
    assert "certificate" not in exchange


async def test_an_interim_response_is_passed_over_and_chunks_are_joined(project, listen):
    answer = (
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\na\xc3\r\n2\r\n\xa9b\r\n0\r\n\r\n"
    )

    exchange = await send(project, await listen(answering(answer)))

    assert (exchange["status"], exchange["body"]) == (200, "aéb")


async def test_a_connection_that_the_server_has_closed_is_replaced(project, listen):
    address = await listen(answering(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"))

    assert [(await send(project, address))["status"] for _ in range(3)] == [200, 200, 200]


@pytest.mark.parametrize(("settings", "version"), [({}, "2"), ({"http2": False}, "1.1")])
async def test_http2_is_used_where_the_server_offers_it(project, http2_url, settings, version):
    project.write({"large.bin": bytes(300_000)})  # past HTTP/2's first window
    headers = [{"name": "X-Tag", "value": "b"}, {"name": "X-Tag", "value": "a"}]
    headers.append({"name": "Connection", "value": "keep-alive"})
    body = {"type": "file", "path": "large.bin"}

    exchange = await send(
        project, http2_url, method="PUT", headers=headers, body=body, settings=TRUSTING | settings
    )

    seen = json.loads(exchange["body"])
    assert (exchange["httpVersion"], seen["version"], seen["size"]) == (f"HTTP/{version}", version, 300_000)
    assert [value for name, value in seen["headers"] if name == "x-tag"] == ["b", "a"]
    assert exchange["certificate"]["verified"]


async def test_http2_requests_share_a_connection_and_survive_one_that_timed_out(project, http2_url):
    project.write({"collections/api/_collection.yaml": {"settings": TRUSTING}})
    first = await send(project, http2_url)
    problem = await failure(send(project, f"{http2_url}/stall", settings={"timeout": 50}))

    later = await asyncio.gather(
        *(project.call("send_request", collection="api", url=http2_url) for _ in range(5))
    )

    assert problem.code == "timeout"
    assert len({json.loads(exchange["body"])["port"] for exchange in (first, *later)}) == 1


async def test_a_long_run_outlasts_a_servers_limit_of_requests_on_one_connection(project, http2_url):
    save_requests(project, {"one": {"url": http2_url, "settings": TRUSTING}})

    run = await project.run(run_collection, collection="api", iterations=1010)

    assert (run.totals.requests, run.failures) == (1010, [])


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")
async def test_the_next_address_is_tried_when_one_refuses(project, api, hosts):
    hosts["two.test"] = ["127.0.0.2", "127.0.0.1"]

    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.2", api.server_port))
        await send(project, f"http://two.test:{api.server_port}", method="POST", body="once")

    assert [(seen.header("Host"), seen.body) for seen in api.received] == [
        (f"two.test:{api.server_port}", b"once")
    ]


@pytest.mark.parametrize(("size", "fits"), [(1000, True), (1001, False)])
async def test_a_response_may_be_as_large_as_the_limit(project, api, home, size, fits):
    set_user_settings(home, limits={"responseBytes": 1000, "responseMemoryBytes": 100})
    api.on("/", Reply("a" * size))

    if fits:
        assert (await send(project, api.url))["body"] == "a" * size
    else:
        assert "limits.responseBytes" in (await failure(send(project, api.url))).hint
