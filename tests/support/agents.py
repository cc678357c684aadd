"""MCP clients of a real `sendoff --mcp-server` process."""

import json
import os
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp_types import ElicitResult, Implementation

from sendoff.mcp_server.server import Tools
from sendoff.model.caller import Caller
from sendoff.operations.approvals.remote_desk import RemoteDesk
from sendoff.workspace.home import Home
from sendoff.workspace.server_token import server_token
from tests.support.process import COMMAND
from tests.support.project import Project

ERAS = ["legacy", "auto"]
"""The SDK's modes: the `initialize` handshake, and 2026-07-28."""


class User:
    """The person behind a client that has elicitation. They give these answers, in order."""

    def __init__(self, *actions: str) -> None:
        self.asked: list[str] = []
        self._actions = list(actions)

    async def __call__(self, context: object, params: Any) -> ElicitResult:
        self.asked.append(params.message)
        action = self._actions.pop(0)
        return ElicitResult(action=action, content={} if action == "accept" else None)


def sdk_client(
    root: Path, *flags: str, era: str = "auto", user: User | None = None, hear: Any = None
) -> Client:
    """`hear` is given the server's notifications."""
    arguments = [*COMMAND[1:], "--mcp-server", "-w", str(root), *flags]
    process = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    return Client(process, mode=era, elicitation_callback=user, message_handler=hear)


@asynccontextmanager
async def http_client(
    url: str,
    token: str,
    *,
    era: str = "auto",
    name: str = "tester",
    user: User | None = None,
    hear: Any = None,
) -> AsyncIterator[Client]:
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http:
        transport, about = (
            streamable_http_client(url, http_client=http),
            Implementation(name=name, version="1"),
        )
        async with Client(
            transport, mode=era, client_info=about, elicitation_callback=user, message_handler=hear
        ) as client:
            yield client


class HttpServer:
    """`sendoff mcp-server --http`, on a free port."""

    def __init__(self, root: Path, *flags: str) -> None:
        command = [*COMMAND, "mcp-server", "--http", "--port", "0", "-w", str(root), *flags]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.stderr.read()
        self.token = server_token(Home())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.process.kill()
        self.process.communicate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Wire:
    """Bare JSON-RPC, for what the SDK's client would hide or never send."""

    def __init__(self, root: Path, *flags: str) -> None:
        self._log = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*COMMAND, "mcp-server", "-w", str(root), *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            encoding="utf-8",
        )
        self.transcript = ""
        self.last_id = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.process.kill()
        self.process.communicate()
        self._log.close()

    @property
    def stderr(self) -> str:
        self._log.seek(0)
        return self._log.read()

    def shake_hands(self, version: str = "2025-06-18") -> dict[str, Any]:
        client = {"name": "wire", "version": "1"}
        result = self.request("initialize", protocolVersion=version, capabilities={}, clientInfo=client)
        self.write(method="notifications/initialized")
        return result

    def call(self, tool: str, /, **arguments: object) -> dict[str, Any]:
        return self.request("tools/call", name=tool, arguments=arguments)

    def request(self, method: str, **params: object) -> dict[str, Any]:
        self.begin(method, **params)
        for line in self.process.stdout:
            self.transcript += line
            message = json.loads(line)
            if message.get("id") == self.last_id:
                return message.get("result", message)
        raise AssertionError(f"the server exited: {self.stderr}")

    def begin(self, method: str, **params: object) -> None:
        self.last_id += 1
        self.write(id=self.last_id, method=method, params=params)

    def write(self, **message: object) -> None:
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.process.stdin.flush()

    def hang_up(self) -> int:
        """Close stdin and wait for the server to exit. What else it wrote joins the transcript."""
        self.transcript += self.process.communicate(timeout=30)[0]
        self.process.stdin = None
        return self.process.returncode


def local_client(
    project: Project, *, era: str = "auto", read_only: bool = False, minimal: bool = False, hear: Any = None
) -> Client:
    """Of a server in this process, which takes no time to start."""
    agent, desk = Caller("agent", "agent", read_only=read_only), RemoteDesk(project.dispatcher)
    return Client(
        Tools(project.dispatcher, agent, desk, minimal=minimal).server(), mode=era, message_handler=hear
    )
