"""Say in plain words why an MCP server gave no answer."""

from collections.abc import Iterator

import httpx2
from mcp.shared.exceptions import MCPError

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.failures import is_tls_failure
from sendoff.engine.protocols.mcp.connection import BrokenError
from sendoff.engine.protocols.mcp.link import Link
from sendoff.engine.protocols.mcp.remote import HttpAnswerError
from sendoff.model.errors import LimitError, NetworkError, SendoffError

_UNREADABLE = ("Failed to parse ", "Server response contains undecodable text")
_TOO_LARGE = "SSE stream failed"
"""How the errors begin that the SDK makes up, and passes off as the server's."""


def http_answer_in(error: BrokenError) -> HttpAnswerError | None:
    return next((cause for cause in _causes(error) if isinstance(cause, HttpAnswerError)), None)


def explain_break(error: BrokenError, errand: Errand, link: Link, subject: str) -> SendoffError:
    for cause in _causes(error):
        if isinstance(cause, SendoffError):
            return cause
        if isinstance(cause, httpx2.SSEError):
            return _too_large(errand)
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return _not_reached(cause, errand)
    if link.is_overrun:
        return _too_large(errand)
    if is_tls_failure(error):
        return errand.explain(error)
    if link.transport == "stdio":
        message = f"{subject} ended before it answered.{_quoted(link)}"
        return NetworkError("connection_lost", message, "Run its command in a terminal to see more.")
    return errand.lost("it closed before the answer came")


def explain_silence(errand: Errand, link: Link, subject: str) -> NetworkError:
    message = f"{subject} did not answer within {errand.trip.timeout_ms:,} ms.{_quoted(link)}"
    return NetworkError("timeout", message, "Check the server, or raise settings.timeout.")


def explain_refusal(error: MCPError, link: Link, subject: str) -> NetworkError:
    message = f"{subject} refused the handshake: {error.message} ({error.code}).{_quoted(link)}"
    return NetworkError("handshake_failed", message, "Check its log, and protocolVersion in mcp.json.")


def made_up_by_the_sdk(error: MCPError, errand: Errand, subject: str) -> SendoffError | None:
    if error.message.startswith(_TOO_LARGE):
        return _too_large(errand)
    if error.message.startswith(_UNREADABLE):
        message = f"{subject} gave an answer that is not valid JSON-RPC."
        return NetworkError("invalid_answer", message, "Check the server's log.")
    return None


def _not_reached(error: Exception, errand: Errand) -> SendoffError:
    explained = errand.explain(error)
    if explained.problem.code not in ("invalid_request", "connection_lost"):
        return explained
    hint = "Check the host, the port, any proxy, and whether it wants http:// or https://."
    return NetworkError("connection_failed", f"Could not connect to {errand.server}.", hint)


def _too_large(errand: Errand) -> LimitError:
    return LimitError("The size of a message", "messageBytes", errand.limits.message_bytes)


def _quoted(link: Link) -> str:
    return f" Its stderr ends:\n{link.last_words}" if link.last_words else ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
