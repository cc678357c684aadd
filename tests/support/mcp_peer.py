"""A small MCP server that can misbehave. Run as a program it speaks on stdio, and starts in no time.

Its arguments are switches: `stateless` speaks only 2026-07-28, `noisy` prints a banner, and `fails` exits.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]

_ANY = {"type": "object"}
ORDER = {
    "type": "object",
    "properties": {
        "sku": {"type": "string", "description": "The product."},
        "quantity": {"type": "integer", "minimum": 1, "default": 1},
        "size": {"enum": ["S", "M"]},
        "gift": {"anyOf": [{"type": "boolean"}, {"type": "null"}]},
        "tags": {"type": "array", "items": {"type": "string"}},
        "address": {"$ref": "#/$defs/Address"},
        "extra": {"oneOf": [{"type": "string"}, {"type": "object"}]},
    },
    "required": ["sku"],
    "$defs": {"Address": {"type": "object", "properties": {"city": {"type": "string"}}}},
}
TOOLS = [
    {"name": "echo", "inputSchema": _ANY, "annotations": {"readOnlyHint": True}},
    {"name": "order", "description": "Places an <b>order</b>.", "inputSchema": ORDER},
    *({"name": name, "inputSchema": _ANY} for name in ("whoami", "fail", "crash", "die", "hang", "spawn")),
]
_FIRST_PAGE = 3
_SLEEPER = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(); time.sleep(120)"


class HangUpError(Exception):
    """The server goes away in the middle of a call."""


class Peer:
    def __init__(self, *switches: str) -> None:
        self.switches = switches
        self.called: list[str] = []

    def answer(self, request: Message, notify: Callable[[Message], object]) -> Message | None:
        if "id" not in request or "method" not in request:
            return None
        outcome = self._outcome(request, notify)
        return {"jsonrpc": "2.0", "id": request["id"], **outcome} if outcome else None

    def _outcome(self, request: Message, notify: Callable[[Message], object]) -> Message:
        params, is_stateless = request.get("params", {}), "stateless" in self.switches
        capabilities = {"tools": {}, "resources": {}, "prompts": {}}
        if is_stateless != ("io.modelcontextprotocol/protocolVersion" in params.get("_meta", {})):
            return {"error": {"code": -32022, "message": "Unsupported protocol version"}}
        if request["method"] == "tools/call":
            return self._call(params["name"], params["arguments"], notify)

        is_later = "cursor" in params and "loops" not in self.switches
        results = {
            "initialize": {
                "protocolVersion": params.get("protocolVersion"),
                "capabilities": capabilities,
                "serverInfo": {"name": "Peer", "version": "1.0"},
            },
            "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": capabilities},
            "tools/list": {"tools": TOOLS[_FIRST_PAGE:]}
            if is_later
            else {"tools": TOOLS[:_FIRST_PAGE], "nextCursor": "2"},
            "resources/list": {"resources": [{"uri": "peer://motto", "name": "Motto"}]},
            "resources/read": {"contents": [{"uri": params.get("uri"), "text": "Keep going"}]},
            "prompts/list": {
                "prompts": [{"name": "greet", "arguments": [{"name": "who", "required": True}]}]
            },
            "prompts/get": {"messages": [{"role": "user", "content": _text(params.get("arguments"))}]},
        }
        if request["method"] not in results:
            return {"error": {"code": -32601, "message": "No such method"}}
        return {"result": results[request["method"]]}

    def _call(self, name: str, arguments: Message, notify: Callable[[Message], object]) -> Message:
        self.called.append(name)
        if name in ("die", "hang"):
            notify({"jsonrpc": "2.0", "method": "notifications/message", "params": {"data": "working"}})
            if name == "die":
                raise HangUpError
            time.sleep(arguments.get("deafFor", 0))
            return {}
        outcomes = {
            "echo": lambda: _result(arguments),
            "order": lambda: _result(arguments),
            "whoami": lambda: _result({"pid": os.getpid(), "cwd": os.getcwd(), "env": dict(os.environ)}),  # noqa: PTH109
            "spawn": lambda: _result({"pids": [os.getpid(), *_stubborn_children()]}),
            "fail": lambda: {"result": {"content": [_text("Out of stock")], "isError": True}},
            "crash": lambda: {"error": {"code": -32603, "message": "Boom", "data": {"at": 1}}},
        }
        return outcomes.get(name, lambda: {"error": {"code": -32602, "message": "No such tool"}})()


def _text(said: object) -> Message:
    return {"type": "text", "text": said if isinstance(said, str) else json.dumps(said)}


def _result(data: Message) -> Message:
    return {"result": {"content": [_text(data)], "structuredContent": data}}


def _stubborn_children() -> list[int]:
    """They ignore SIGTERM, and on Linux one leaves the process group as well."""
    children = [
        subprocess.Popen(
            [sys.executable, "-S", "-u", "-c", _SLEEPER],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            start_new_session=leaves,
        )
        for leaves in (False, sys.platform == "linux")
    ]
    for child in children:
        child.stdout.readline()
    return [child.pid for child in children]


def _serve_stdio(switches: list[str]) -> None:
    def write(message: Message) -> None:
        sys.stdout.write(json.dumps(message) + "\n")
        sys.stdout.flush()

    if "fails" in switches:
        sys.exit(f"Cannot log in with {os.environ.get('API_KEY')}")
    if "noisy" in switches:
        sys.stdout.write("Welcome!\n")
    peer = Peer(*switches)
    for line in sys.stdin:
        try:
            if answer := peer.answer(json.loads(line), write):
                write(answer)
        except HangUpError:
            sys.stderr.write("Out of memory\n")
            sys.exit(3)


if __name__ == "__main__":
    _serve_stdio(sys.argv[1:])
