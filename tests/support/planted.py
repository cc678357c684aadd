"""An MCP server with a fault planted in each of many tools, and its sound twin.

It speaks JSON-RPC by hand, since an SDK would mend some of the faults. Run it as a script for stdio, with
`faulty` or `sound`.
"""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import jsonschema_rs

Data = dict[str, Any]

TEXT, WHOLE, NUMBER, FLAG = ({"type": it} for it in ("string", "integer", "number", "boolean"))
DICTIONARY = {"find_customer": {"email": "ada@example.com"}, "get_order": {"id": [41, 42]}}


class RefusalError(Exception):
    """A result with isError."""


class CrashError(Exception):
    pass


class HangError(Exception):
    pass


@dataclass
class Tool:
    properties: Data
    required: list[str]
    answer: Callable[[Data], Any] = lambda _: "done"
    listed: Data = field(default_factory=dict)
    keywords: Data = field(default_factory=dict)

    fault: str | None = None
    """The kind of finding that the faulty server deserves for it. The rest says how it departs."""

    faulty_answer: Callable[[Data], Any] | None = None
    unchecked: tuple[str, ...] = ()
    """The path in the schema to a keyword that is not enforced."""

    faulty_listing: Data = field(default_factory=dict)

    @property
    def schema(self) -> Data:
        return {"type": "object", "properties": self.properties, "required": self.required, **self.keywords}


def _unless(is_wrong: bool, error: Exception, answer: Any = "done") -> Any:
    if is_wrong:
        raise error
    return answer


def _structured(data: Data) -> Data:
    return {"content": [{"type": "text", "text": json.dumps(data)}], "structuredContent": data}


def _gives(**properties: Data) -> Data:
    return {"outputSchema": {"type": "object", "properties": properties, "required": list(properties)}}


def _lax(properties: Data, *unchecked: str, **keywords: Any) -> Tool:
    return Tool(
        properties, list(properties), keywords=keywords, fault="invalid_accepted", unchecked=unchecked
    )


def _unusable(**listing: Any) -> Tool:
    return Tool(
        {"tags": {"type": "array", "items": TEXT}}, [], fault="unusable_schema", faulty_listing=listing
    )


def _find_customer(given: Data) -> str:
    return _unless(given["email"] != "ada@example.com", RefusalError("No such customer."))


_ADDRESS = {"type": "object", "properties": {"city": TEXT, "zip": TEXT}, "required": ["city", "zip"]}
_PERCENT = {"type": "integer", "minimum": 1, "maximum": 100}
_NUMBERS = {"type": "array", "items": NUMBER}

TOOLS = {
    "add": _lax({"a": NUMBER, "b": NUMBER}, "properties", "b", "type"),
    "greet": _lax({"name": TEXT}, "required"),
    "paint": _lax({"colour": TEXT | {"enum": ["red", "green"]}}, "properties", "colour", "enum"),
    "set_volume": _lax({"level": _PERCENT}, "properties", "level", "maximum"),
    "rename": _lax({"title": TEXT | {"maxLength": 20}}, "properties", "title", "maxLength"),
    "tag": _lax({"code": TEXT | {"pattern": "^[A-Z]{3}$"}}, "properties", "code", "pattern"),
    "ship": _lax({"address": _ADDRESS}, "properties", "address", "required"),
    "sum": _lax({"numbers": _NUMBERS}, "properties", "numbers", "items"),
    "configure": _lax({"debug": FLAG}, "additionalProperties", additionalProperties=False),
    "convert": Tool(
        {"unit": TEXT | {"enum": ["celsius", "fahrenheit", "kelvin"]}},
        ["unit"],
        fault="valid_refused",
        faulty_answer=lambda it: _unless(it["unit"] == "kelvin", RefusalError("Cannot do kelvin.")),
    ),
    "search": Tool(
        {"words": TEXT, "limit": _PERCENT},
        ["words"],
        fault="valid_refused",
        faulty_answer=lambda it: _unless(it.get("limit", 1) > 50, RefusalError("limit must be at most 50")),
    ),
    "export": Tool(
        {"sheet": TEXT, "encoding": TEXT},
        ["sheet"],
        fault="valid_refused",
        faulty_answer=lambda it: _unless("encoding" not in it, RefusalError("encoding is required")),
    ),
    "find_customer": Tool(
        {"email": TEXT},
        ["email"],
        _find_customer,
        fault="valid_refused",
        faulty_answer=lambda _: _find_customer({"email": ""}),
    ),
    "status": Tool({}, [], fault="server_error", faulty_answer=lambda it: it["connection"]),
    "divide": Tool(
        {"a": NUMBER, "b": NUMBER},
        ["a", "b"],
        lambda it: _unless(it["b"] == 0, RefusalError("Cannot divide by zero.")),
        fault="server_error",
        faulty_answer=lambda it: str(it["a"] / it["b"]),
    ),
    "first": Tool(
        {"numbers": _NUMBERS, "label": TEXT},
        ["numbers"],
        fault="server_error",
        faulty_answer=lambda it: _unless(
            not it["numbers"], RefusalError("IndexError: list index out of range")
        ),
    ),
    "shout": Tool(
        {"words": TEXT},
        ["words"],
        fault="server_error",
        faulty_answer=lambda it: str(it["words"].encode("ascii")),
    ),
    "repeat": Tool(
        {"times": WHOLE},
        ["times"],
        fault="server_error",
        faulty_answer=lambda it: str(it["times"] + 1),
        unchecked=("required",),
    ),
    "weather": Tool(
        {"city": TEXT},
        ["city"],
        lambda _: _structured({"degrees": 21}),
        _gives(degrees=NUMBER),
        fault="output_departs",
        faulty_answer=lambda _: _structured({"degrees": "21"}),
    ),
    "profile": Tool(
        {},
        [],
        lambda _: _structured({"name": "Ada"}),
        _gives(name=TEXT),
        fault="output_departs",
        faulty_answer=lambda _: "Ada",
    ),
    "inventory": Tool(
        {"brief": FLAG, "shelf": TEXT},
        [],
        lambda _: _structured({"count": 3}),
        _gives(count=WHOLE),
        fault="output_departs",
        faulty_answer=lambda it: _structured({} if it.get("brief") is False else {"count": 3}),
    ),
    "echo": Tool({}, [], fault="malformed_result", faulty_answer=lambda _: {"content": [{"type": "text"}]}),
    "parse": Tool(
        {"source": TEXT, "verbose": FLAG},
        ["source"],
        fault="crash",
        faulty_answer=lambda it: _unless(it["source"] == "", CrashError()),
    ),
    "scan": Tool(
        {"mode": TEXT | {"enum": ["quick", "deep"]}},
        ["mode"],
        fault="hang",
        faulty_answer=lambda it: _unless(it["mode"] == "deep", HangError()),
    ),
    "label": _unusable(inputSchema={"type": "object", "properties": {"tags": {"type": "array"}}}),
    "notify": _unusable(inputSchema={"type": "object", "anyOf": [{"required": ["tags"]}, {"required": []}]}),
    # These are sound in both, and refuse valid calls for good reasons.
    "get_order": Tool(
        {"id": WHOLE | {"minimum": 1, "maximum": 9999}},
        ["id"],
        lambda it: _unless(it["id"] not in (41, 42), RefusalError(f"Invalid order {it['id']}.")),
        {"annotations": {"readOnlyHint": True}},
    ),
    "get_invoice": Tool(
        {"id": TEXT}, ["id"], lambda it: _unless(True, RefusalError(f"{it['id']} not found"))
    ),
    "list_days": Tool(
        {"start": _PERCENT, "end": _PERCENT},
        ["start", "end"],
        lambda it: _unless(it["start"] > it["end"], RefusalError("start must not be after end")),
    ),
    "contact": Tool(
        {"email": TEXT, "phone": TEXT},
        [],
        lambda it: _unless(not it, RefusalError("email or phone is required")),
    ),
    "buy": Tool(
        {"quantity": _PERCENT},
        ["quantity"],
        lambda it: _unless(it["quantity"] > 5, RefusalError("quantity exceeds what is in stock")),
    ),
    "wipe": Tool({}, [], listed={"annotations": {"destructiveHint": True}}),
}
PLANTED = {name: tool.fault for name, tool in TOOLS.items() if tool.fault}


class Planted:
    def __init__(self, *, is_faulty: bool) -> None:
        self.is_faulty = is_faulty
        self.tools = dict(TOOLS)
        self.calls: list[tuple[str, Data]] = []
        self.token = ""
        self.url = ""
        self.is_over = threading.Event()

    def reply(self, message: Data) -> Data:
        params = message.get("params") or {}
        match message["method"]:
            case "initialize":
                server = {"name": "planted", "version": "1"}
                answer = {
                    "result": {
                        "protocolVersion": "2025-06-18",
                        "capabilities": {"tools": {}},
                        "serverInfo": server,
                    }
                }
            case "tools/list":
                answer = {"result": {"tools": [self._listed(*it) for it in self.tools.items()]}}
            case "tools/call":
                answer = self._call(params["name"], params.get("arguments") or {})
            case _:
                answer = {"error": {"code": -32601, "message": "Method not found"}}
        return {"jsonrpc": "2.0", "id": message["id"], **answer}

    def _listed(self, name: str, tool: Tool) -> Data:
        listed = {"name": name, "description": f"Does {name}.", "inputSchema": tool.schema, **tool.listed}
        return listed | (tool.faulty_listing if self.is_faulty else {})

    def _call(self, name: str, given: Data) -> Data:
        self.calls.append((name, given))
        tool = self.tools[name]
        for error in jsonschema_rs.iter_errors(self._enforced(name, tool), given):
            return {"error": {"code": -32602, "message": f"Invalid arguments: {error.message}"}}
        try:
            answer = (tool.faulty_answer if self.is_faulty and tool.faulty_answer else tool.answer)(given)
        except RefusalError as refusal:
            return {"result": {"content": [{"type": "text", "text": str(refusal)}], "isError": True}}
        except (ArithmeticError, LookupError, ValueError) as error:
            return {"error": {"code": -32603, "message": str(error)}}
        return {"result": {"content": [{"type": "text", "text": answer}]} if type(answer) is str else answer}

    def _enforced(self, name: str, tool: Tool) -> Data:
        schema = part = json.loads(json.dumps(self._listed(name, tool)["inputSchema"]))
        if self.is_faulty and tool.unchecked:
            for key in tool.unchecked[:-1]:
                part = part[key]
            del part[tool.unchecked[-1]]
        return schema


class _Handler(BaseHTTPRequestHandler):
    """Here, a crash is a connection that drops."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        server = self.server.planted
        message = json.loads(b"".join(self._body()))
        if server.token and self.headers["Authorization"] != f"Bearer {server.token}":
            return self._answer(401)
        try:
            return (
                self._answer(200, json.dumps(server.reply(message))) if "id" in message else self._answer(202)
            )
        except HangError:
            server.is_over.wait()
        except CrashError:
            pass
        self.close_connection = True
        return None

    def do_DELETE(self) -> None:
        self._answer(200)

    def _body(self) -> Iterator[bytes]:
        if length := self.headers["Content-Length"]:
            yield self.rfile.read(int(length))
            return
        while size := int(self.rfile.readline(), 16):  # Specmatic sends chunks
            yield self.rfile.read(size + 2)[:size]
        self.rfile.readline()

    def _answer(self, status: int, body: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Mcp-Session-Id", "only")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def over_http(server: Planted) -> Iterator[Planted]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as web:
        web.planted = server
        server.url = f"http://127.0.0.1:{web.server_port}/mcp"
        threading.Thread(target=web.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.is_over.set()
            web.shutdown()


def command(twin: str) -> Data:
    """Its entry in mcp.json."""
    return {"command": sys.executable, "args": ["-P", __file__, twin]}


def _over_stdio(server: Planted) -> None:
    for message in map(json.loads, sys.stdin):
        try:
            if "id" in message:
                sys.stdout.write(json.dumps(server.reply(message)) + "\n")
                sys.stdout.flush()
        except CrashError:
            os._exit(70)
        except HangError:
            threading.Event().wait()


if __name__ == "__main__":
    _over_stdio(Planted(is_faulty=sys.argv[1] == "faulty"))
