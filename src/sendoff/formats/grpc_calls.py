"""What the gRPC requests of other tools' files have in common."""

import re
from collections.abc import Sequence

from sendoff.model.calls.grpc import GrpcCall

_ADDRESS = re.compile(r"(?P<target>(?:\w+://)?[^/]*)/*(?P<method>.*)", re.DOTALL)


def grpc_call(method: str, messages: Sequence[str]) -> GrpcCall:
    """With only what an HTTP request lacks. Messages stay text, as a variable may stand for a number."""
    texts = [text.strip() for text in messages if text.strip()]
    message = f"[{', '.join(texts)}]" if texts[1:] else next(iter(texts), None)
    return GrpcCall(method=method.strip().lstrip("/"), message=message)


def target_and_method(address: str) -> tuple[str, str]:
    """Of `host:port/package.Service/Method`."""
    parts = _ADDRESS.fullmatch(address)
    assert parts
    return parts["target"], parts["method"]
