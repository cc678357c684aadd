import gzip
import random
import tracemalloc
import zlib

import brotli
import pytest
import zstandard

from sendoff.model.settings import MEGABYTE
from sendoff.operations.areas.sending import send_from_terminal
from tests.engine.sending import failure, headers_named, send, set_user_settings
from tests.support.api import Reply

COMPRESSORS = {
    "gzip": lambda content: gzip.compress(content, 1),
    "deflate": lambda content: zlib.compress(content, 1),
    "br": lambda content: brotli.compress(content, quality=3),
    "zstd": zstandard.compress,
    "gzip, BR": lambda content: brotli.compress(gzip.compress(content, 1), quality=3),
}
TEXT = "All work and no play. é"


def reply(coding: str, content: bytes) -> Reply:
    return Reply(content, headers={"Content-Encoding": coding})


@pytest.mark.parametrize("coding", COMPRESSORS)
async def test_a_compressed_body_arrives_whole(project, api, tmp_path, coding):
    content = random.Random(0).randbytes(MEGABYTE + 7) + bytes(9 * MEGABYTE)
    api.on("/", reply(coding, COMPRESSORS[coding](content)))

    exchange = await project.run(send_from_terminal, url=api.url, output=tmp_path / "body")

    assert exchange.body_bytes == len(content)
    assert (tmp_path / "body").read_bytes() == content


@pytest.mark.parametrize(
    ("coding", "content"),
    [
        ("deflate", zlib.compress(TEXT.encode(), wbits=-15)),
        ("x-gzip", gzip.compress(TEXT.encode())),
        ("gzip", gzip.compress(TEXT.encode()) + b"\r\n"),
        ("gzip", gzip.compress(TEXT[:5].encode()) + gzip.compress(TEXT[5:].encode())),
        ("zstd", zstandard.compress(TEXT[:5].encode()) + zstandard.compress(TEXT[5:].encode())),
        ("identity", TEXT.encode()),
        ("UTF-8", TEXT.encode()),
    ],
    ids=["bare deflate", "x-gzip", "line end", "two members", "two frames", "identity", "no coding"],
)
async def test_the_ways_that_servers_really_compress_are_read(project, api, coding, content):
    api.on("/", reply(coding, content))

    exchange = await send(project, api.url)

    assert exchange["body"] == TEXT
    assert headers_named("content-encoding", exchange["headers"]) == [coding]


@pytest.mark.parametrize("coding", COMPRESSORS)
@pytest.mark.parametrize("fault", ["cut short", "not compressed"])
async def test_a_body_that_is_not_what_it_claims_is_an_error(project, api, coding, fault):
    compressed = COMPRESSORS[coding](TEXT.encode() * 10)
    api.on("/", reply(coding, compressed[:-3] if fault == "cut short" else TEXT.encode()))

    problem = await failure(send(project, api.url))

    assert problem.code == "bad_encoding"
    assert "Accept-Encoding: identity" in problem.hint


@pytest.mark.parametrize("coding", COMPRESSORS)
async def test_a_bomb_is_stopped_at_the_limit_without_filling_memory(project, api, home, coding):
    set_user_settings(home, limits={"responseBytes": MEGABYTE})
    api.on("/bomb", reply(coding, COMPRESSORS[coding](bytes(100 * MEGABYTE))))
    await send(project, api.url)  # so that imports are not counted

    tracemalloc.start()
    try:
        problem = await failure(send(project, f"{api.url}/bomb"))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert problem.message == "The size of the response is past the limit responseBytes (1,048,576)."
    assert peak < 50 * MEGABYTE
