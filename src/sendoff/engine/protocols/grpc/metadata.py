"""Between headers and gRPC's metadata, in which the value of a `-bin` key is bytes."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable

from sendoff.model.errors import UsageError
from sendoff.safety.recoding import refuse_unmaskable
from sendoff.safety.redaction import Redactor

Metadata = tuple[tuple[str, str | bytes], ...]

_KEY = re.compile(r"[0-9a-z_.-]+")
_VALUE = re.compile(r"[ -~]*")
_OF_THE_TRANSPORT = {
    *("connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade", "te", "host"),
    *("content-type", "content-length", "content-encoding", "accept-encoding", "user-agent"),
    *("grpc-timeout", "grpc-encoding", "grpc-accept-encoding"),
}
"""A folder may hand these down to all its requests. HTTP/2 forbids them, or gRPC sets them itself."""


def metadata_of(
    headers: Iterable[tuple[str, str]], redactor: Redactor, warn: Callable[[str], None]
) -> Metadata:
    metadata: list[tuple[str, str | bytes]] = []
    for name, value in headers:
        if (key := name.lower()) in _OF_THE_TRANSPORT:
            continue
        if _KEY.fullmatch(key) and key.endswith("-bin"):
            content = _bytes_of(value, name)
            refuse_unmaskable(redactor, value, b64encode(content).decode(), f'"{name}"')
            metadata.append((key, content))
        elif _KEY.fullmatch(key) and _VALUE.fullmatch(value):
            metadata.append((key, value))
        else:
            warn(
                f'"{name}" was not sent. Metadata is plain ASCII, or else base64 under a key ending in -bin.'
            )
    return tuple(metadata)


def headers_of(metadata: Iterable[tuple[str, str | bytes]] | None) -> list[tuple[str, str]]:
    return [(key, it if isinstance(it, str) else b64encode(it).decode()) for key, it in metadata or ()]


def _bytes_of(value: str, name: str) -> bytes:
    try:
        return b64decode(value + "=" * (-len(value) % 4), validate=True)
    except ValueError:
        hint = "A key that ends in -bin holds bytes, which are written as base64."
        raise UsageError("invalid_header", f'The value of "{name}" is not base64.', hint) from None
