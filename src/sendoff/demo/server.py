"""Serve the shop on loopback, from a thread of this process."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from sendoff.demo import graphql, mcp
from sendoff.demo.shop import Reply, Shop, refusal
from sendoff.model.exact_json import Json

_DOCUMENT = Path(__file__).parent / "sample/specs/shop.yaml"
_USUAL_PORT = 8642
_LONGEST_BODY = 1024 * 1024


class _Server(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.shop = Shop()
        self.hosts = [f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")]

    def handle_error(self, request: object, client_address: object) -> None:
        """A client that hangs up, as Cancel does, is nothing to report."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def _respond(self) -> None:
        reply = self._reply()
        if reply.status == HTTPStatus.SWITCHING_PROTOCOLS:
            from sendoff.demo.subscribing import serve_subscription

            serve_subscription(self.connection, self.requestline, self.headers.items())
            return

        content = b"" if reply.body is None else json.dumps(reply.body).encode()
        if reply.is_stream:
            content = "".join(f"data: {json.dumps(event)}\n\n" for event in reply.body).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/event-stream" if reply.is_stream else "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _respond  # noqa: N815

    def _reply(self) -> Reply:
        # A web page can reach loopback too, under a name of its own or from an origin of its own.
        origin = self.headers.get("Origin")
        if self.headers.get("Host") not in self.server.hosts or (
            origin and origin.removeprefix("http://") not in self.server.hosts
        ):
            return refusal(HTTPStatus.FORBIDDEN, "This API answers only at its own address.")

        try:
            length = min(max(int(self.headers.get("Content-Length", 0)), 0), _LONGEST_BODY)
            body = dict(json.loads(self.rfile.read(length) or "{}"))
        except (ValueError, TypeError):
            return refusal(HTTPStatus.BAD_REQUEST, "The body is not a JSON object.")
        method = "GET" if self.command == "HEAD" else self.command
        path, authorization = urlsplit(self.path).path, self.headers.get("Authorization", "")
        if (method, path) == ("POST", graphql.PATH):
            return graphql.answer(body)
        if path == graphql.PATH and self.headers.get("Upgrade", "").lower() == "websocket":
            return Reply(HTTPStatus.SWITCHING_PROTOCOLS, None)
        if (method, path) == ("GET", "/openapi.json"):
            return Reply(HTTPStatus.OK, _document(f"http://{self.headers['Host']}"))
        if (method, path) == ("POST", mcp.PATH):
            return mcp.answer(body)
        return self.server.shop.answer(method, path, authorization, body)

    def log_message(self, format: str, *args: object) -> None:  # noqa: A002
        pass


def _document(base_url: str) -> Json:
    return yaml.safe_load(_DOCUMENT.read_bytes()) | {"servers": [{"url": base_url}]}


@contextmanager
def serving(port: int = _USUAL_PORT) -> Iterator[str]:
    """Yields the API's address. If `port` is taken, any free one is used."""
    try:
        server = _Server(port)
    except OSError:
        server = _Server(0)

    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{server.hosts[0]}"
        finally:
            server.shutdown()
