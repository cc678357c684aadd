"""The messages of a WEBSOCKET request, which lines of `===` set apart."""

import re

from sendoff.model.calls.outbound import Outbound

_SEPARATOR = re.compile(r"^===[ \t]*(wait-for-server)?[ \t]*(?://.*)?$", re.MULTILINE)


def messages_in(body: str) -> tuple[Outbound, ...]:
    """Each `=== wait-for-server` holds what follows until one more message has come."""
    first, *rest = _SEPARATOR.split(body)
    messages, awaited = [], 0
    for waits, text in ((None, first), *zip(rest[::2], rest[1::2], strict=True)):
        awaited += bool(waits)
        if text.strip():
            messages.append(Outbound.typed(text.strip()).replace(after=awaited or None))
    return tuple(messages)
