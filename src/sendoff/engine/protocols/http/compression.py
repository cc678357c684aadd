"""Undo a response's Content-Encoding, a little at a time, so that the size limit stops a bomb early.

httpx's own decoders expand each chunk whole, and pass off a stream that was cut short as complete.
"""

import asyncio
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import brotli  # type: ignore[import-untyped]
import httpx
import zstandard

from sendoff.engine.response import Spool
from sendoff.model.settings import MEGABYTE, Limits

Chunks = Iterator[bytes]

_SLICE_BYTES = 512  # zstd makes at most 16 MB of this, and zlib far less
_PADDING = b"\0\r\n"


async def decompress(body: Spool, codings: list[str], limits: Limits) -> Spool:
    """`codings` are in the order they were applied. A name that is no compression changes nothing."""
    decoders = [_DECODERS[name] for name in map(str.lower, reversed(codings)) if name in _DECODERS]
    if not decoders or not body.size:
        return body

    chunks = body.chunks()
    for decoder in decoders:
        chunks = decoder(chunks)

    plain, paused_at = Spool(limits), 0
    try:
        for chunk in chunks:
            plain.append(chunk)
            if plain.size - paused_at > MEGABYTE:
                paused_at = plain.size
                await asyncio.sleep(0)  # lets a timeout or a cancel in
    except (zlib.error, brotli.error, zstandard.ZstdError, EOFError, RecursionError) as error:
        raise httpx.DecodingError("the body could not be decompressed") from error
    return plain


def _frames(begin: Callable[[bytes], Any], chunks: Chunks) -> Chunks:
    """gzip and zstd allow several frames in a row. `begin` makes the decompressor for one."""
    frame = None
    for data in _slices(chunks):
        while data := data if frame else data.lstrip(_PADDING):
            frame = frame or begin(data)
            yield frame.decompress(data)
            data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame:
        raise EOFError


def _slices(chunks: Chunks) -> Chunks:
    for chunk in chunks:
        for start in range(0, len(chunk), _SLICE_BYTES):
            yield chunk[start : start + _SLICE_BYTES]


def _begin_deflate(start: bytes) -> Any:
    """Some servers leave out the zlib header that `deflate` calls for (RFC 9110, section 8.4.1.2)."""
    has_header = start[0] & 0x0F == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
    return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)


def _brotli(chunks: Chunks) -> Chunks:
    stream = brotli.Decompressor()
    for data in chunks:
        yield stream.process(data, output_buffer_limit=MEGABYTE)
        while not stream.is_finished() and (more := stream.process(b"", output_buffer_limit=MEGABYTE)):
            yield more
    if not stream.is_finished():
        raise EOFError


_gzip = partial(_frames, lambda _: zlib.decompressobj(zlib.MAX_WBITS | 16))

_DECODERS: dict[str, Callable[[Chunks], Chunks]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": partial(_frames, _begin_deflate),
    "br": _brotli,
    "zstd": partial(_frames, lambda _: zstandard.ZstdDecompressor().decompressobj()),
}
