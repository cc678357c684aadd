"""Undo a response's Content-Encoding, a little at a time, so that the size limit stops a bomb early.

httpx's own decoders expand each chunk whole, and pass off a stream that was cut short as complete.
"""

import asyncio
import zlib
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from itertools import chain
from time import monotonic
from typing import Any

import brotli  # type: ignore[import-untyped]
import httpx
import zstandard

from sendoff.engine.response import Spool
from sendoff.model.errors import LimitError
from sendoff.model.settings import MEGABYTE, Limits

Chunks = Iterator[bytes]

_SLICE_BYTES = 512
_MOST_OF_A_SLICE = 17 * MEGABYTE  # with zstd, and zlib makes far less of one
_MOST_CODINGS = 5  # as in curl. Each has a window of its own, which may take 128 MB.
_SECONDS_BETWEEN_PAUSES = 0.01
_PADDING = b"\0\r\n"
_UNREADABLE = "the body could not be decompressed"


async def decompress(body: Spool, codings: list[str], limits: Limits) -> Spool:
    decompressor = Decompressor(codings, limits.response_bytes)
    if not decompressor.has_work or not body.size:
        return body

    plain, paused_at = Spool(limits), monotonic()
    for chunk in chain.from_iterable(map(decompressor.feed, body.chunks())):
        plain.append(chunk)
        if monotonic() - paused_at > _SECONDS_BETWEEN_PAUSES:
            paused_at = monotonic()
            await asyncio.sleep(0)  # lets a timeout or a cancel in
    if not decompressor.is_finished:
        raise httpx.DecodingError(_UNREADABLE)
    return plain


async def decompress_stream(
    chunks: AsyncIterator[bytes], codings: list[str], limits: Limits
) -> AsyncIterator[bytes]:
    decompressor = Decompressor(codings, limits.response_bytes)
    async for chunk in chunks:
        for plain in decompressor.feed(chunk):
            yield plain


def expanded_start(data: bytes, codings: list[str], most: int) -> bytes | None:
    """Up to `most` bytes of what a body, or the start of one, expands to. None if it is damaged."""
    plain = bytearray()
    try:
        for chunk in Decompressor(codings, most + _MOST_OF_A_SLICE).feed(data):
            plain += chunk
            if len(plain) >= most:
                break
    except (httpx.DecodingError, LimitError):
        return None
    return bytes(plain[:most])


class Decompressor:
    """`codings` are in the order they were applied. A name that is no compression changes nothing.

    Each may expand to `most` bytes: an outer one can hold terabytes that the inner one makes nothing of.
    """

    def __init__(self, codings: list[str], most: int) -> None:
        names = [name for name in map(str.lower, reversed(codings)) if name in _STAGES]
        if len(names) > _MOST_CODINGS:
            raise httpx.DecodingError(_UNREADABLE)
        self._stages = [_STAGES[name]() for name in names]
        self._sizes = [0] * len(names)
        self._most = most

    @property
    def has_work(self) -> bool:
        return bool(self._stages)

    @property
    def is_finished(self) -> bool:
        return all(stage.is_finished for stage in self._stages)

    def feed(self, chunk: bytes) -> Chunks:
        """It also gives empty chunks, so that the caller has a turn however little comes out."""
        try:
            yield from self._through(0, chunk)
        except (zlib.error, brotli.error, zstandard.ZstdError) as error:
            raise httpx.DecodingError(_UNREADABLE) from error

    def _through(self, number: int, data: bytes) -> Chunks:
        if number == len(self._stages) or not data:
            yield data
            return
        for chunk in self._stages[number].expand(data):
            self._sizes[number] += len(chunk)
            if self._sizes[number] > self._most:
                raise LimitError("The size of the response", "responseBytes", self._most)
            yield from self._through(number + 1, chunk)
        yield b""


class _Frames:
    """gzip and zstd allow several frames in a row. `begin` makes the decompressor for one."""

    def __init__(self, begin: Callable[[bytes], Any]) -> None:
        self._begin = begin
        self._frame: Any = None

    @property
    def is_finished(self) -> bool:
        return self._frame is None

    def expand(self, chunk: bytes) -> Chunks:
        for start in range(0, len(chunk), _SLICE_BYTES):
            data = chunk[start : start + _SLICE_BYTES]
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

    def expand(self, chunk: bytes) -> Chunks:
        process = partial(self._stream.process, output_buffer_limit=MEGABYTE)
        yield process(chunk)
        while not self.is_finished and (more := process(b"")):
            yield more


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
