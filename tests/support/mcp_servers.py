"""MCP servers for the client's tests: the small peer as a command or on loopback, and server-everything."""

import json
import os
import shutil
import ssl
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import SimpleQueue
from secrets import token_hex
from typing import Any, Self

from sendoff.operations.areas.mcp_servers import review_mcp_servers, trust_mcp_servers
from tests.support import REPOSITORY, mcp_peer, needs
from tests.support.mcp_peer import HangUpError, Message, Peer
from tests.support.project import Project

_PEERS = REPOSITORY / "tests" / "peers"
_EVERYTHING = _PEERS / "node_modules/@modelcontextprotocol/server-everything/dist/index.js"


def peer_command(*switches: str, **more: object) -> dict[str, Any]:
    return {"command": sys.executable, "args": ["-I", "-S", mcp_peer.__file__, *switches], **more}


def write_servers(project: Project, **servers: object) -> None:
    project.write({"mcp.json": {"mcpServers": servers}})


async def trust_servers(project: Project, **servers: object) -> None:
    write_servers(project, **servers)
    reviewed = await project.run(review_mcp_servers)
    await project.run(trust_mcp_servers, fingerprints=[it.fingerprint for it in reviewed.servers])


def is_running(pid: int) -> bool:
    """One that has ended and waits to be reaped is not."""
    try:
        os.kill(pid, 0)
        return sys.platform != "linux" or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def everything_command() -> dict[str, Any]:
    needs(
        shutil.which("node") and _EVERYTHING.exists(), "server-everything: run `npm install` in tests/peers"
    )
    return {"command": "node", "args": [str(_EVERYTHING)]}


@contextmanager
def everything_at(transport: str) -> Iterator[str]:
    """Yields its address, without a path."""
    words = [
        "node",
        "--import",
        (_PEERS / "on_loopback.mjs").as_uri(),
        *everything_command()["args"],
        transport,
    ]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            port = next(line for line in process.stdout if line.startswith("port ")).split()[1]
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


class HttpPeer(ThreadingHTTPServer):
    """Streamable HTTP at /mcp, and SSE at /sse."""

    daemon_threads = True

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/mcp"
        self.peer = Peer()
        self.token = ""
        """If it is set, every request needs it."""

        self.headers: list[dict[str, str]] = []
        self.sessions: set[str] = set()
        self.streams: dict[str, SimpleQueue[Message | None]] = {}

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        for stream in self.streams.values():
            stream.put(None)
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        pass


class _Handler(BaseHTTPRequestHandler):
    server: HttpPeer
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path != "/sse":
            self._begin(405)
            return
        path = f"/messages/{token_hex(4)}"
        stream = self.server.streams[path] = SimpleQueue()
        self._begin(200, {"Content-Type": "text/event-stream"})
        self.wfile.write(f"event: endpoint\ndata: {path}\n\n".encode())
        while message := stream.get():
            self._event(message)

    def do_DELETE(self) -> None:
        self.server.sessions.discard(self.headers["Mcp-Session-Id"])
        self._begin(200)

    def do_POST(self) -> None:
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        session = self.headers.get("Mcp-Session-Id")
        if server.token and self.headers.get("Authorization") != f"Bearer {server.token}":
            self._begin(401, {"WWW-Authenticate": "Bearer"})
        elif stream := server.streams.get(self.path):
            self._begin(202)
            self._answer_on(stream, request)
        elif self.path != "/mcp" or (session and session not in server.sessions):
            self._begin(404)
        elif "id" not in request:
            self._begin(202)
        else:
            server.sessions.add(session := session or token_hex(4))
            self._begin(200, {"Content-Type": "text/event-stream", "Mcp-Session-Id": session})
            self._event(server.peer.answer(request, self._event))

    def _answer_on(self, stream: SimpleQueue[Message | None], request: Message) -> None:
        try:
            if answer := self.server.peer.answer(request, stream.put):
                stream.put(answer)
        except HangUpError:
            stream.put(None)

    def _begin(self, status: int, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in (headers or {"Content-Length": "0"}).items():
            self.send_header(name, value)
        self.end_headers()

    def _event(self, message: Message | None) -> None:
        self.wfile.write(f"event: message\ndata: {json.dumps(message)}\n\n".encode())

    def log_message(self, *message: object) -> None:
        pass
