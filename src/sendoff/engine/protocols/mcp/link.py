"""What a connection needs of the way by which its messages travel."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

from sendoff.model.mcp.servers import Transport
from sendoff.model.results import Certificate

Streams = tuple[Any, Any]
"""One to read and one to write. The SDK does not export their types."""


class Link(ABC):
    transport: Transport
    certificate: Certificate | None = None
    is_overrun = False
    """Whether it was closed for a message past the limit."""

    @abstractmethod
    def opened(self, on_failure: Callable[[Exception], None]) -> AbstractAsyncContextManager[Streams]:
        """`on_failure` hears of one that the streams themselves would not tell of."""

    def take_output(self) -> list[str]:
        """The lines that the server has written beside its messages, since this was last called."""
        return []

    @property
    def last_words(self) -> str:
        """The end of that output, for an error."""
        return ""
