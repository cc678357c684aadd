"""A loopback server that answers as OpenAI's, Anthropic's and Gemini's streaming APIs do."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, Self

from sendoff.model.llm.setup import AiSettings, Dialect, Provider
from sendoff.workspace.home import Home
from tests.support.api import Seen

DIALECTS: tuple[Dialect, ...] = ("openai", "anthropic", "gemini")


@dataclass(frozen=True)
class Says:
    text: str = ""
    calls: Sequence[tuple[str, Mapping[str, Any]]] = ()
    tokens: tuple[int, int] | None = (11, 7)
    hits_limit: bool = False
    cut: Literal["", "reset", "quietly"] = ""
    """The stream stops after its text: in the middle of a chunk, or as if that were all."""

    pause: threading.Event | None = None
    """It waits for this after its first word."""


@dataclass(frozen=True)
class Refuses:
    status: int
    message: str = "No."
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Garbles:
    body: str
    content_type: str = "text/event-stream"


Response = str | Says | Refuses | Garbles


@dataclass(frozen=True)
class Heard:
    seen: Seen
    dialect: Dialect

    @property
    def json(self) -> dict[str, Any]:
        return json.loads(self.seen.body)

    @property
    def model(self) -> str:
        return self.json.get("model") or re.split(r"models/|:", self.seen.path)[1]

    @property
    def key(self) -> str:
        found = (self.seen.header(name) for name in ("authorization", "x-api-key", "x-goog-api-key"))
        return next(filter(None, found), "").removeprefix("Bearer ")

    @property
    def system(self) -> str:
        messages = [it for it in self.json.get("messages", []) if it["role"] in ("system", "developer")]
        return _text_in(self.json.get("system") or self.json.get("systemInstruction") or messages)

    @property
    def prompt(self) -> str:
        return _text_in((self.json.get("messages") or self.json["contents"])[-1])


def _text_in(content: Any) -> str:
    if isinstance(content, dict):
        return _text_in(content.get("text") or content.get("content") or content.get("parts") or "")
    return content if isinstance(content, str) else "".join(map(_text_in, content))


class ModelServer(ThreadingHTTPServer):
    """Gives the responses in `script` in turn, and after those what `respond` returns."""

    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.heard: list[Heard] = []
        self.script: list[Response] = []
        self.respond: Callable[[Heard], Response] = lambda heard: f"You said: {heard.prompt}"

    def will(self, *responses: Response) -> None:
        self.script += responses

    def set_up(self, default: Dialect = "openai", **settings: Any) -> None:
        """As a person would: a provider named for each dialect, and the model `<default>/small`."""
        providers = {it: Provider(api=it, url=self.url + "/v1" * (it == "openai")) for it in DIALECTS}
        chosen = AiSettings.model_validate({"providers": providers, "model": f"{default}/small", **settings})
        Home().root.mkdir(exist_ok=True)
        Home().edit_settings(lambda old: old.replace(ai=chosen))

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        seen = Seen(self.command, self.path, list(self.headers.items()), body)
        dialect = next((it for it, ending in _PATHS.items() if seen.path.endswith(ending)), None)
        if dialect is None:
            self._send(404, "Not found", "text/plain", {})
            return

        self.server.heard.append(heard := Heard(seen, dialect))
        match self.server.script.pop(0) if self.server.script else self.server.respond(heard):
            case Refuses(status, message, headers):
                error = {"type": "error", "error": {"code": status, "type": "error", "message": message}}
                self._send(status, json.dumps(error), "application/json", headers)
            case Garbles(text, content_type):
                self._send(200, text, content_type, {})
            case says:
                self._stream(heard, Says(says) if isinstance(says, str) else says)

    def _send(self, status: int, text: str, content_type: str, headers: Mapping[str, str]) -> None:
        self._begin(status, {"Content-Type": content_type, "Content-Length": len(text.encode()), **headers})
        self.wfile.write(text.encode())

    def _begin(self, status: int, headers: Mapping[str, object]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _stream(self, heard: Heard, says: Says) -> None:
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in _STREAMS[heard.dialect](heard.model, says):
            named = f"event: {event['type']}\n" if "type" in event else ""
            text = f"{named}data: {json.dumps(event) if event else '[DONE]'}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(text), text))
        self.close_connection = says.cut == "reset"
        self.wfile.write(b"40\r\ndata: {" if self.close_connection else b"0\r\n\r\n")

    def log_message(self, *message: object) -> None:
        pass


def _words(says: Says) -> Iterator[str]:
    for word in re.findall(r"\s*\S+|\s+", says.text):
        yield word
        if says.pause:
            says.pause.wait(60)


def _as_openai(model: str, says: Says) -> Iterator[dict[str, Any]]:
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": model}

    def chunk(delta: dict[str, Any], reason: str | None = None) -> dict[str, Any]:
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}

    yield chunk({"role": "assistant", "content": ""})
    yield from (chunk({"content": word}) for word in _words(says))
    for index, (name, arguments) in enumerate(says.calls):
        function = {"name": name, "arguments": json.dumps(arguments)}
        yield chunk(
            {"tool_calls": [{"index": index, "id": f"c{index}", "type": "function", "function": function}]}
        )
    if says.cut:
        return
    yield chunk({}, "length" if says.hits_limit else "tool_calls" if says.calls else "stop")
    if says.tokens:
        usage = dict(zip(("prompt_tokens", "completion_tokens"), says.tokens, strict=True))
        yield head | {"choices": [], "usage": usage | {"total_tokens": sum(says.tokens)}}
    yield {}


def _as_anthropic(model: str, says: Says) -> Iterator[dict[str, Any]]:
    sent, received = says.tokens or (0, 0)
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {
        "type": "message_start",
        "message": message | {"usage": {"input_tokens": sent, "output_tokens": 0}},
    }
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for word in _words(says):
        yield {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": word}}
    if says.cut:
        return
    yield {"type": "content_block_stop", "index": 0}
    for index, (name, arguments) in enumerate(says.calls, 1):
        block = {"type": "tool_use", "id": f"toolu_{index}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "max_tokens" if says.hits_limit else "tool_use" if says.calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": received}}
    yield {"type": "message_stop"}


def _as_gemini(model: str, says: Says) -> Iterator[dict[str, Any]]:
    def chunk(parts: list[dict[str, Any]], **more: str) -> dict[str, Any]:
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **more}
        return {"candidates": [candidate], "modelVersion": model, "responseId": "r1"}

    yield from (chunk([{"text": word}]) for word in _words(says))
    if says.cut:
        return
    calls = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in says.calls]
    last = chunk(calls or [{"text": ""}], finishReason="MAX_TOKENS" if says.hits_limit else "STOP")
    usage = dict(zip(("promptTokenCount", "candidatesTokenCount"), says.tokens or (), strict=False))
    yield last | ({"usageMetadata": usage} if usage else {})


_PATHS: dict[Dialect, str] = {
    "openai": "/v1/chat/completions",
    "anthropic": "/v1/messages",
    "gemini": ":streamGenerateContent",
}
_STREAMS = {"openai": _as_openai, "anthropic": _as_anthropic, "gemini": _as_gemini}
