"""Undo a response's Content-Encoding, a little at a time, so that the size limit stops a bomb early.

httpx's own decoders expand each chunk whole, and pass off a stream that was cut short as complete.
"""

import asyncio
import zlib
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import brotli  # type: ignore[import-untyped]
import httpx
import zstandard

from sendoff.engine.response import Spool
from sendoff.model.settings import MEGABYTE, Limits

Chunks = Iterator[bytes]

_SLICE_BYTES = 512  # zstd makes at most 16 MB of this, and zlib far less
_PADDING = b"\0\r\n"
_UNREADABLE = "the body could not be decompressed"


async def decompress(body: Spool, codings: list[str], limits: Limits) -> Spool:
    decompressor = Decompressor(codings)
    if not decompressor.has_work or not body.size:
        return body

    plain, paused_at = Spool(limits), 0
    for chunk in chain.from_iterable(map(decompressor.feed, body.chunks())):
        plain.append(chunk)
        if plain.size - paused_at > MEGABYTE:
            paused_at = plain.size
            await asyncio.sleep(0)  # lets a timeout or a cancel in
    if not decompressor.is_finished:
        raise httpx.DecodingError(_UNREADABLE)
    return plain


async def decompress_stream(chunks: AsyncIterator[bytes], codings: list[str]) -> AsyncIterator[bytes]:
    decompressor = Decompressor(codings)
    async for chunk in chunks:
        for plain in decompressor.feed(chunk):
            yield plain


def expanded_start(data: bytes, codings: list[str], most: int) -> bytes | None:
    """Up to `most` bytes of what a body, or the start of one, expands to. None if it is damaged."""
    plain = bytearray()
    try:
        for chunk in Decompressor(codings).feed(data):
            plain += chunk
            if len(plain) >= most:
                break
    except httpx.DecodingError:
        return None
    return bytes(plain[:most])


class Decompressor:
    """`codings` are in the order they were applied. A name that is no compression changes nothing."""

    def __init__(self, codings: list[str]) -> None:
        self._stages = [_STAGES[name]() for name in map(str.lower, reversed(codings)) if name in _STAGES]

    @property
    def has_work(self) -> bool:
        return bool(self._stages)

    @property
    def is_finished(self) -> bool:
        return all(stage.is_finished for stage in self._stages)

    def feed(self, chunk: bytes) -> Chunks:
        chunks = iter([chunk])
        for stage in self._stages:
            chunks = stage.expand(chunks)
        try:
            yield from chunks
        except (zlib.error, brotli.error, zstandard.ZstdError, RecursionError) as error:
            raise httpx.DecodingError(_UNREADABLE) from error


class _Frames:
    """gzip and zstd allow several frames in a row. `begin` makes the decompressor for one."""

    def __init__(self, begin: Callable[[bytes], Any]) -> None:
        self._begin = begin
        self._frame: Any = None

    @property
    def is_finished(self) -> bool:
        return self._frame is None

    def expand(self, chunks: Chunks) -> Chunks:
        for data in _slices(chunks):
            while data := data if self._frame else data.lstrip(_PADDING):
                frame = self._frame or self._begin(data)
                yield frame.decompress(data)
                data, self._frame = (frame.unused_data, None) if frame.eof else (b"", frame)


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()

    @property
    def is_finished(self) -> bool:
        return bool(self._stream.is_finished())

    def expand(self, chunks: Chunks) -> Chunks:
        process = partial(self._stream.process, output_buffer_limit=MEGABYTE)
        for data in chunks:
            yield process(data)
            while not self.is_finished and (more := process(b"")):
                yield more


def _slices(chunks: Chunks) -> Chunks:
    for chunk in chunks:
        for start in range(0, len(chunk), _SLICE_BYTES):
            yield chunk[start : start + _SLICE_BYTES]


def _begin_deflate(start: bytes) -> Any:
    """Some servers leave out the zlib header that `deflate` calls for (RFC 9110, section 8.4.1.2)."""
    has_header = start[0] & 0x0F == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
    return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)


_gzip = partial(_Frames, lambda _: zlib.decompressobj(zlib.MAX_WBITS | 16))

_STAGES: dict[str, Callable[[], _Frames | _Brotli]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": partial(_Frames, _begin_deflate),
    "br": _Brotli,
    "zstd": partial(_Frames, lambda _: zstandard.ZstdDecompressor().decompressobj()),
}
