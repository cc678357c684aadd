"""A response's body as the window gets it: all of its bytes, to be read a piece at a time."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from pydantic import Field, InstanceOf

from sendoff.model.results import Exchange

_PIECE_BYTES = 32 * 1024


@dataclass(frozen=True)
class Content:
    size: int
    read: Callable[[int, int], bytes]
    """Takes an offset and the most bytes to give."""

    charset: str = "utf-8"

    @classmethod
    def of_bytes(cls, data: bytes | bytearray) -> Self:
        return cls(len(data), lambda offset, most: bytes(data[offset : offset + most]))

    def first(self, most: int) -> Self:
        size = min(self.size, most)
        return type(self)(
            size, lambda offset, wanted: self.read(offset, min(wanted, size - offset)), self.charset
        )

    def chunks(self) -> Iterator[bytes]:
        return (self.read(offset, _PIECE_BYTES) for offset in range(0, self.size, _PIECE_BYTES))

    def texts(self) -> Iterator[str]:
        return codecs.iterdecode(self.chunks(), self.charset, errors="replace")

    def text(self) -> str:
        return "".join(self.texts())


class LiveExchange(Exchange):
    """An exchange that has just happened, unmasked. `body` may be only a start; `content` is all of it."""

    content: InstanceOf[Content] | None = Field(default=None, exclude=True)


def content_of(exchange: Exchange) -> Content:
    """For an exchange from history, this is the text that was kept."""
    if isinstance(exchange, LiveExchange) and exchange.content:
        return exchange.content
    return Content.of_bytes(exchange.body.encode(errors="replace"))


def has_whole_body(exchange: Exchange) -> bool:
    is_live = isinstance(exchange, LiveExchange) and exchange.content is not None
    return is_live or exchange.body_state == "complete"
