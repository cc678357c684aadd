"""A real HTTP/1.1 server on loopback, which records what it is sent."""

import json
import ssl
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self


@dataclass(frozen=True)
class Seen:
    method: str
    target: str
    headers: list[tuple[str, str]]
    body: bytes

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    def header(self, name: str) -> str | None:
        return next((value for found, value in self.headers if found.lower() == name.lower()), None)


@dataclass(frozen=True)
class Reply:
    """A body of bytes or text goes as it is, and anything else as JSON."""

    body: object = b""
    status: int = 200
    headers: Mapping[str, str] | Sequence[tuple[str, str]] = ()


def echo(seen: Seen) -> Reply:
    body = seen.body.decode(errors="replace")
    return Reply({"method": seen.method, "target": seen.target, "headers": dict(seen.headers), "body": body})


class Api(ThreadingHTTPServer):
    """Echoes every request, except at the paths given to `on`."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.received: list[Seen] = []
        self.routes: dict[str, Callable[[Seen], Reply]] = {}
        self._closing = threading.Event()

    def on(self, path: str, answer: Reply | Callable[[Seen], Reply]) -> None:
        self.routes[path] = answer if callable(answer) else lambda _: answer

    def stall(self, path: str) -> threading.Event:
        """Never answer at `path`. The event is set once a request has arrived there."""
        arrived = threading.Event()

        def wait(_: Seen) -> Reply:
            arrived.set()
            self._closing.wait()
            return Reply()

        self.on(path, wait)
        return arrived

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """Clients hang up on purpose in many tests."""


class _Handler(BaseHTTPRequestHandler):
    server: Api
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __getattr__(self, name: str) -> Callable[[], None]:
        if name.startswith("do_"):
            return self._respond
        raise AttributeError(name)

    def _respond(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, self.path, list(self.headers.items()), body)
        self.server.received.append(seen)
        reply = self.server.routes.get(seen.path, echo)(seen)

        headers = list(reply.headers.items() if isinstance(reply.headers, Mapping) else reply.headers)
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        if not isinstance(content, bytes):
            content = json.dumps(content).encode()
            headers.append(("Content-Type", "application/json"))

        self.send_response(reply.status)
        for name, value in (*headers, ("Content-Length", str(len(content)))):
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *message: object) -> None:
        pass
