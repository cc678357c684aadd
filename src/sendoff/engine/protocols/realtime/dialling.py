"""Connect to the very addresses that the network guard checked."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from typing import TypeVar

from sendoff.engine.protocols.http import tls
from sendoff.engine.protocols.http.failures import explain_failure
from sendoff.engine.protocols.http.transport import PATIENCE_PER_ADDRESS_SECONDS, Way
from sendoff.model.errors import NetworkError, SendoffError
from sendoff.model.results import Certificate

T = TypeVar("T")


async def dial(way: Way, connect: Callable[[str], Awaitable[T]]) -> T:
    """Try each in turn, since a name such as localhost often has one at which nothing listens."""
    *others, last = way.addresses
    for address in others:
        try:
            async with asyncio.timeout(PATIENCE_PER_ADDRESS_SECONDS):
                return await connect(address)
        except OSError as error:  # which a timeout is too
            if isinstance(error, ssl.SSLError):
                raise
    return await connect(last)


def certificate_of(transport: asyncio.BaseTransport, way: Way) -> Certificate | None:
    connection = transport.get_extra_info("ssl_object") if way.context else None
    return tls.describe_peer(connection, verified=way.route.tls.verify) if connection else None


def explain_broker_failure(error: Exception, server: str) -> SendoffError:
    """As for HTTP, but without the advice that holds only there."""
    explained = explain_failure(error, server)
    code, hint = explained.problem.code, "Check the port, and whether the broker wants TLS there."
    if code == "tls_failed" and "http" in explained.problem.hint:
        return NetworkError(code, explained.problem.message, hint)
    if code in ("connection_lost", "invalid_request"):
        message = f"{server} closed the connection early, or does not speak this protocol."
        return NetworkError("connection_lost", message, hint)
    return explained
