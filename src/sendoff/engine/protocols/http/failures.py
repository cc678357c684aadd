"""Say in plain words why a request got no response, and what to try."""

import errno
import socket
import ssl
from collections.abc import Iterator
from typing import TypeGuard

import httpx
import socksio

from sendoff.model.errors import NetworkError, SendoffError, UsageError
from sendoff.model.wording import counted

_EXPIRED, _WRONG_NAME, _WRONG_ADDRESS = 10, 62, 64  # OpenSSL's X509_V_ERR codes


def explain_failure(error: Exception, server: str, proxy: str = "") -> SendoffError:
    """`server` is the origin as it may be shown. httpx's own messages can quote a secret; these do not."""
    for cause in _causes(error):
        if _is_from_tls(cause):
            return _tls_failure(cause, f"{server} or its proxy" if proxy.startswith("https:") else server)

    if proxy and isinstance(error, httpx.ConnectError | httpx.ProxyError | socksio.SOCKSError):
        return _proxy_failure(error, server)
    return _connection_failure(error, server) or _http_failure(error, server)


def broken_body(server: str, status: int, headers: httpx.Headers, arrived: int) -> NetworkError:
    """For a response that began well."""
    length = headers.get("content-length", "")
    if "transfer-encoding" in headers:
        cause = "its chunks broke off or were malformed"
    elif length.isdecimal():
        cause = f"its body broke off short of the Content-Length of {length}"
    else:
        cause = "its body broke off"
    message = f"{server} answered {status}, but {cause}, after {counted(arrived, 'byte')}."
    return NetworkError(
        "connection_lost", message, "Check the log of the server, and of any proxy before it."
    )


def overlong_body(server: str, status: int, length: int) -> NetworkError:
    message = f"{server} answered {status}, but sent more than its Content-Length of {length}."
    return NetworkError(
        "bad_length", message, "The server may be counting characters where it should count bytes."
    )


def is_tls_failure(error: Exception) -> bool:
    return any(map(_is_from_tls, _causes(error)))


def _is_from_tls(error: BaseException) -> TypeGuard[ssl.SSLError]:
    return isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLWantReadError)


def _connection_failure(error: Exception, target: str) -> NetworkError | None:
    for cause in _causes(error):
        if isinstance(cause, socket.gaierror):
            hint = "Check the spelling of the host, and your network, VPN or DNS."
            return NetworkError("dns_failed", f"The host of {target} could not be found.", hint)
        if isinstance(cause, ConnectionRefusedError):
            hint = "Check that the server is running, and that the host and port are right."
            return NetworkError("connection_refused", f"{target} refused the connection.", hint)
        if isinstance(cause, OSError) and cause.errno in (errno.ENETUNREACH, errno.EHOSTUNREACH):
            hint = "Check your network or VPN."
            return NetworkError("unreachable", f"There is no route to {target}.", hint)
    return None


def _proxy_failure(error: Exception, server: str) -> NetworkError:
    match error:
        case httpx.ProxyError():
            cause = f"would not pass the request on: {str(error).rstrip('. ')}"
        case socksio.SOCKSError():
            cause = "did not answer in SOCKS"
        case _:
            cause = "could not be reached"
    hint = (
        "Check its address and credentials in settings.proxy or HTTP(S)_PROXY, or list the host in NO_PROXY."
    )
    return NetworkError("proxy_failed", f"The proxy for {server} {cause}.", hint)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        if isinstance(error, BaseExceptionGroup):
            yield from _causes(error.exceptions[0])
        error = error.__cause__ or error.__context__


def _tls_failure(error: ssl.SSLError, target: str) -> NetworkError:
    if isinstance(error, ssl.SSLCertVerificationError):
        if error.verify_code in (_WRONG_NAME, _WRONG_ADDRESS):
            cause, hint = "is for another host", "Use the host name that the certificate was issued for."
        elif error.verify_code == _EXPIRED:
            cause, hint = "has expired", "It needs renewing, unless this machine's clock is wrong."
        else:
            cause = f"is not trusted ({error.verify_message})"
            hint = "Add its CA under settings.caFiles. For a test server, settings.verifyTls can be false."
        return NetworkError("tls_certificate", f"The certificate of {target} {cause}.", hint)

    reason = (getattr(error, "reason", None) or "the connection was closed").replace("_", " ").lower()
    if "certificate" in reason or "unknown ca" in reason:
        hint = (
            "The server wants a client certificate that it trusts. Set one under settings.clientCertificates."
        )
    else:
        hint = "If the server speaks plain HTTP on that port, use http:// instead of https://."
    return NetworkError("tls_failed", f"The TLS handshake with {target} failed: {reason}.", hint)


def _http_failure(error: Exception, target: str) -> SendoffError:
    match error:
        case httpx.InvalidURL():
            hint = "Check its host and port, and that it has fewer than 65,536 characters."
            return UsageError("invalid_url", f"The URL for {target} is not valid.", hint)
        case httpx.DecodingError():
            message = f"The body from {target} is cut short, or is not in the encoding it claims."
            hint = "Send the header Accept-Encoding: identity to get it uncompressed."
            return NetworkError("bad_encoding", message, hint)
        case httpx.ConnectError() | httpx.ConnectTimeout():
            hint = "Check the host, the port, and whether it wants http:// or https://."
            return NetworkError("connection_failed", f"Could not connect to {target}.", hint)
        case httpx.RemoteProtocolError() | httpx.NetworkError() | OSError():
            message = f"{target} closed the connection early, or did not answer in HTTP."
            hint = (
                "Check http:// against https://, whether it wants a client certificate, and the server's log."
            )
            return NetworkError("connection_lost", message, hint)
        case _:
            hint = "Check the URL, and any Content-Length, Transfer-Encoding or Host header that you set."
            return UsageError(
                "invalid_request", "The request is not valid HTTP, so it was not completed.", hint
            )
