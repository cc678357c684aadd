"""A server that stalls, resets, lies about a length or sends a bomb gives a clear error, whoever asks."""

import asyncio
import gzip
import socket
import struct
import zlib
from contextlib import aclosing, suppress
from functools import cache

import brotli
import pytest
import zstandard

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.protocols.http.swift import HANDOVER, Handover, SwiftTransport
from sendoff.model.documents import Request
from sendoff.model.errors import NetworkError
from sendoff.model.settings import MEGABYTE
from sendoff.model.tree import Step
from tests.engine.sending import failure, save_requests, send, set_user_settings
from tests.support.agents import local_client
from tests.support.project import PERSON

OK = b"HTTP/1.1 200 OK\r\n"
FINE = OK + b"Content-Length: 4\r\n\r\nfine"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"
HALF = OK + b"Content-Length: 100\r\n\r\nhalf"
STALL, RESET, CLOSE = "stall", "reset", "close"
COMPRESSORS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstandard.compress,
}
TOO_LARGE = "past the limit responseBytes"


@cache
def bomb(layers: str, announced: str = "") -> bytes:
    body = bytes(3 * MEGABYTE)
    for coding in layers.split(", "):
        body = COMPRESSORS[coding](body)
    return (
        OK + f"Content-Encoding: {announced or layers}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
    )


# What the server does, a step at a time, and what the error says.
FAULTS = {
    "stalls at once": ([STALL], "within"),
    "stalls in the head": ([OK, STALL], "within"),
    "stalls in the body": ([HALF, STALL], "within"),
    "resets at once": ([RESET], "closed the connection early"),
    "resets in the body": ([HALF, RESET], "short of the Content-Length of 100"),
    "sends less than its length": ([HALF, CLOSE], "short of the Content-Length of 100"),
    "sends more than its length": ([FINE + b" and more"], "more than its Content-Length of 4"),
    "has two lengths": (
        [OK + b"Content-Length: 1\r\nContent-Length: 4\r\n\r\nhalf"],
        "did not answer in HTTP",
    ),
    "has a negative length": ([OK + b"Content-Length: -4\r\n\r\nhalf"], "did not answer in HTTP"),
    "has a head without end": ([OK + b"X: " + b"x" * 300_000], "did not answer in HTTP"),
    "ends between chunks": ([CHUNKED, CLOSE], "chunks broke off or were malformed"),
    "has a chunk with no size": ([CHUNKED, b"zz\r\nhalf\r\n0\r\n\r\n"], "chunks broke off or were malformed"),
    "has a chunk past its size": ([CHUNKED, b"1\r\nhalf\r\n0\r\n\r\n"], "chunks broke off or were malformed"),
    **{f"sends a {name} bomb": ([bomb(name)], TOO_LARGE) for name in (*COMPRESSORS, "zstd, br, gzip")},
    "sends a bomb that is all padding": ([bomb("gzip, gzip", "gzip, gzip, gzip")], TOO_LARGE),
    "stacks codings": ([bomb("gzip", ", ".join(["zstd"] * 500))], "not in the encoding it claims"),
}
# aiohttp reads the surplus as a second response, and gives up before it has handed over the first.
SAID_BY_AIOHTTP = {"sends more than its length": "did not answer in HTTP"}


def misbehaving(steps, *, fine_answers=0):
    """It is always well behaved at /fine, and keeps a connection open unless a step ends it."""
    fine_left = iter(range(fine_answers))

    async def serve(reader, writer):
        with suppress(OSError):
            while request := await reader.read(65536):
                is_fine = b" /fine " in request or next(fine_left, None) is not None
                for step in [FINE] if is_fine else steps:
                    if step == RESET:
                        at_once = struct.pack("ii", 1, 0)
                        writer.get_extra_info("socket").setsockopt(
                            socket.SOL_SOCKET, socket.SO_LINGER, at_once
                        )
                    if step in (RESET, CLOSE):
                        return
                    if step != STALL:
                        writer.write(step)
                        await asyncio.sleep(0.01)  # so that the client gets each by itself

    return serve


def settings_for(steps):
    return {"timeout": 50 if STALL in steps else 60_000}


@pytest.fixture(autouse=True)
def small_responses(home):
    set_user_settings(home, limits={"responseBytes": MEGABYTE})


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_send_a_run_and_the_tool_say_what_went_wrong_and_go_on(project, listen, fault):
    steps, words = FAULTS[fault]
    address = await listen(misbehaving(steps))
    bad = {"url": address, "settings": settings_for(steps)}
    fine = {"url": f"{address}/fine", "assertions": [{"type": "status", "expected": 200}]}
    save_requests(project, {"1": bad, "2": fine})

    run = await project.call("run_collection", collection="api")
    problem = await failure(send(project, **bad))
    async with local_client(project) as client:
        answer = await client.call_tool("send_request", {"collection": "api", "request": "1"})

    assert words in problem.message
    assert problem.hint
    assert (run["verdict"], run["totals"]["requestsFailed"], run["totals"]["checksFailed"]) == ("ERROR", 1, 0)
    assert words in str(run)
    assert answer.is_error
    assert words in answer.content[0].text


@pytest.fixture
async def send_swiftly(project):
    """As a load test does. Gives the exchange, and what could repeat it."""
    session = project.dispatcher.session
    session.transport = transport = SwiftTransport(session.limits)

    async def send_one(url, steps):
        token = HANDOVER.set(handover := Handover())
        async with aclosing(Pipeline(session, PERSON, SendOptions())) as pipeline:
            sent = await pipeline.send(Step(Request(url=url, settings=settings_for(steps))))
        HANDOVER.reset(token)
        return sent.exchange, handover.wire

    yield send_one
    await transport.shut_down()


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_load_tests_transport_says_so_too(listen, send_swiftly, fault):
    steps, words = FAULTS[fault]

    exchange, _ = await send_swiftly(await listen(misbehaving(steps)), steps)

    assert SAID_BY_AIOHTTP.get(fault, words) in exchange.error.message


@pytest.mark.parametrize("fault", [name for name in FAULTS if "bomb" not in name and "codings" not in name])
async def test_a_repeated_request_fails_too(listen, send_swiftly, fault):
    """A repeat decompresses nothing, so a bomb is only a small body to it."""
    steps, _ = FAULTS[fault]
    wire = None
    while wire is None:  # a busy machine may miss the short timeout
        _, wire = await send_swiftly(await listen(misbehaving(steps, fine_answers=1)), steps)

    with pytest.raises(NetworkError) as raised:
        await wire.repeat(200)

    assert raised.value.problem.code == ("timeout" if STALL in steps else "connection_lost")


@pytest.mark.parametrize("steps", [[FINE + b"\r\n"], [FINE, FINE.replace(b"fine", b"late")]])
async def test_what_comes_after_a_response_is_not_taken_for_the_next(project, listen, steps):
    has_written = asyncio.Event()

    async def serve(reader, writer):
        while await reader.read(65536):
            for step in steps:
                writer.write(step)
                await may_go_on.wait()
            has_written.set()

    may_go_on = asyncio.Event()
    address = await listen(serve)
    first = await send(project, address)
    may_go_on.set()
    await has_written.wait()
    await asyncio.sleep(0.01)  # a turn of the loop, in which it arrives
    steps = [FINE]

    assert (first["body"], (await send(project, address))["body"]) == ("fine", "fine")
