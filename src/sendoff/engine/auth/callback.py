"""The loopback address that a browser brings an authorisation code back to (RFC 8252, section 7.3)."""

import asyncio
from contextlib import closing, suppress
from hmac import compare_digest
from http import HTTPStatus
from secrets import token_urlsafe
from typing import Self
from urllib.parse import parse_qsl, urlsplit

import h11

from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.origins import origin_of

_ADDRESSES = {"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "::1": "::1"}
_PATIENCE_SECONDS = 10


class Callback:
    """Listens while it is entered. Only a visit with the right Host, path and state counts."""

    def __init__(self, redirect_uri: str) -> None:
        self.uri = redirect_uri or "http://127.0.0.1/callback"
        self.state = token_urlsafe(24)
        self.answer: asyncio.Future[dict[str, str]] = asyncio.get_running_loop().create_future()

    async def __aenter__(self) -> Self:
        address = urlsplit(self.uri) if origin_of(self.uri) else None
        if address is None or address.scheme != "http" or address.hostname not in _ADDRESSES:
            hint = "Register one like http://127.0.0.1:8976/callback with the server, and give that."
            raise UsageError("invalid_auth", "The redirectUri is not an http address on this machine.", hint)
        try:
            self._server = await asyncio.start_server(
                self._serve, _ADDRESSES[address.hostname], address.port or 0
            )
        except OSError:
            hint = "Stop the program that has that port, or choose another redirectUri."
            raise SendoffError("login_failed", f"Sendoff cannot listen at {self.uri}.", hint) from None

        if not address.port:
            port = self._server.sockets[0].getsockname()[1]
            self.uri = address._replace(netloc=f"{address.netloc.removesuffix(':0')}:{port}").geturl()
        return self

    async def __aexit__(self, *error: object) -> None:
        self._server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, h11.ProtocolError):
            async with asyncio.timeout(_PATIENCE_SECONDS):  # browsers open spare connections
                connection = h11.Connection(h11.SERVER)
                while (request := connection.next_event()) is h11.NEED_DATA:
                    connection.receive_data(await reader.read(16 * 1024))
            if isinstance(request, h11.Request):
                status, text = self._judge(request)
                headers = {
                    "Content-Type": "text/plain",
                    "Content-Length": str(len(text)),
                    "Connection": "close",
                }
                response = h11.Response(status_code=status, headers=list(headers.items()))
                for event in (response, h11.Data(text.encode()), h11.EndOfMessage()):
                    writer.write(connection.send(event) or b"")

    def _judge(self, request: h11.Request) -> tuple[HTTPStatus, str]:
        expected = urlsplit(self.uri)
        path, _, query = request.target.decode().partition("?")
        if dict(request.headers).get(b"host", b"").lower() != expected.netloc.lower().encode():
            return HTTPStatus.MISDIRECTED_REQUEST, "This is not the address of the login."
        if request.method != b"GET" or path != (expected.path or "/"):
            return HTTPStatus.NOT_FOUND, "There is nothing here."

        fields = dict(parse_qsl(query))
        if self.answer.done() or not compare_digest(fields.get("state", "").encode(), self.state.encode()):
            return HTTPStatus.BAD_REQUEST, "This is not the login that Sendoff is waiting for."
        self.answer.set_result(fields)
        return HTTPStatus.OK, "Sendoff has the server's answer. You can close this tab."
