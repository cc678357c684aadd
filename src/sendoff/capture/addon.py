"""What runs inside mitmproxy. It asks Sendoff what to do with each request, does that, and reports.

mitmproxy may be on another Python, or frozen, so this imports nothing of Sendoff's. The two exchange lines of
JSON over the standard streams, in the forms of `wire.py`. When its input closes, this process ends.
"""

import asyncio
import base64
import json
import os
import threading
import time
from itertools import count
from typing import Any

from mitmproxy import ctx, http

Object = dict[str, Any]

_LAST_WORDS_SECONDS = 2


class Channel:
    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever mitmproxy prints must not come between the lines
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Object]] = {}
        self.closed = asyncio.Event()
        threading.Thread(target=self._listen, args=(asyncio.get_running_loop(),), daemon=True).start()

    def tell(self, kind: str, **facts: object) -> None:
        """This blocks while Sendoff is behind, so that no queue can grow."""
        try:
            self._output.write(json.dumps({"kind": kind, **facts}).encode() + b"\n")
            self._output.flush()
        except OSError:
            os._exit(0)

    async def ask(self, kind: str, **facts: object) -> Object:
        number = next(self._numbers)
        self._waiting[number] = answer = asyncio.Future[Object]()
        self.tell(kind, number=number, **facts)
        return await answer

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            for line in self._input:
                loop.call_soon_threadsafe(self._deliver, json.loads(line))
            loop.call_soon_threadsafe(self.closed.set)
            time.sleep(_LAST_WORDS_SECONDS)
        finally:
            os._exit(0)

    def _deliver(self, reply: Object) -> None:
        answer = self._waiting.pop(reply["number"])
        if not answer.done():
            answer.set_result(reply["answer"])


class Tap:
    """Keeps the start of a body as it goes by, with the headers that say how to read it."""

    def __init__(self, message: Any) -> None:
        self._type = message.headers.get("content-type", "")
        self._codings = message.headers.get("content-encoding", "")
        self._start = bytearray()
        self._size = 0
        self.is_finished = False

    @classmethod
    def of_whole(cls, message: Any) -> "Tap":
        tap = cls(message)
        tap(message.raw_content or b"")
        tap.is_finished = True
        return tap

    def __call__(self, chunk: bytes) -> bytes:
        self._size += len(chunk)
        self._start += chunk[: ctx.options.sendoff_body_bytes - len(self._start)]
        return chunk

    def facts(self) -> Object:
        return {
            "start": base64.b64encode(self._start).decode(),
            "size": self._size,
            "type": _valid(self._type),
            "codings": _valid(self._codings),
            "is_whole": self.is_finished and self._size == len(self._start),
        }


class Passage:
    """One exchange on its way through."""

    def __init__(self, client: Any, request: Any) -> None:
        self.client, self.request = client, request
        self.method, self.url = _valid(request.method), _url_of(request)
        self.directions: Object = {}
        self.began = self.released = time.time()
        self.sent = Tap(request)
        self.received: Tap | None = None

    def request_facts(self) -> Object:
        return {
            "client": self.client.id,
            "method": self.method,
            "url": self.url,
            "headers": _headers_of(self.request),
            "body": self.sent.facts(),
        }

    def facts(self, response: Any, server: Any, error: str | None) -> Object:
        moments = {"began": self.began, "released": self.released, "ended": time.time()}
        moments["sent"] = self.request.timestamp_end
        facts = {"request": self.request_facts(), "note": self.directions.get("note", {}), "moments": moments}
        if server and server.peername:
            facts["server"] = server.peername[:2]
            moments |= {"connected": server.timestamp_tcp_setup, "secured": server.timestamp_tls_setup}
        if response:
            moments["answered"] = response.timestamp_start
            facts["response"] = {
                "status": response.status_code,
                "reason": _valid(response.reason),
                "version": response.http_version,
                "headers": _headers_of(response),
                "body": (self.received or Tap.of_whole(response)).facts(),
            }
        return facts | {"error": error and _valid(error)}


class Relay:
    def __init__(self) -> None:
        self._channel = Channel()
        self._passages: dict[Any, Passage] = {}
        self._tunnels: dict[str, Passage] = {}
        self._addresses: dict[str, tuple[str, int]] = {}

    def load(self, loader: Any) -> None:
        loader.add_option("sendoff_body_bytes", int, 0, "How much of each body to report.")
        loader.add_option("sendoff_decrypts", bool, False, "Whether to decrypt HTTPS.")

    def running(self) -> None:
        self._finishing = asyncio.create_task(self._finish())
        self._channel.tell("ready", port=ctx.master.addons.get("proxyserver").listen_addrs()[0][1])

    def done(self) -> None:
        os._exit(0)  # mitmproxy unloads a script whose file changes, and would go on with no guard

    async def _finish(self) -> None:
        await self._channel.closed.wait()
        for flow in list(self._passages):
            self._report(flow, None if flow.response else "The capture stopped first.", is_own_doing=True)
        os._exit(0)

    def client_connected(self, client: Any) -> None:
        self._channel.tell("arrived", client=client.id, port=client.peername[1])

    def client_disconnected(self, client: Any) -> None:
        self._tunnels.pop(client.id, None)
        for flow in [flow for flow in self._passages if flow.client_conn is client]:
            self._report_abandoned(flow)
        self._channel.tell("left", client=client.id)

    async def requestheaders(self, flow: Any) -> None:
        passage = self._passages[flow] = Passage(flow.client_conn, flow.request)
        if not _is_short(flow.request):
            await self._direct(flow, passage)
            if not (flow.response or flow.error or "request_body" in passage.directions):
                flow.request.stream = passage.sent

    async def request(self, flow: Any) -> None:
        if (passage := self._passages.get(flow)) is None:
            return
        if flow.request.stream:
            passage.sent.is_finished = True
            return
        passage.sent = Tap.of_whole(flow.request)
        if not passage.directions:
            await self._direct(flow, passage)
        if "request_body" in passage.directions:
            _replace_body(flow.request, passage.directions["request_body"])
            passage.sent = Tap.of_whole(flow.request)

    async def _direct(self, flow: Any, passage: Passage) -> None:
        directions = await self._await_directions(passage)
        if url := directions.get("url"):
            flow.request.url = url
        _set_headers(flow.request, directions["request_headers"])
        if directions["fails"] and flow.killable:
            flow.kill()
        elif directions["answers"]:
            flow.response = http.Response.make()

    async def _await_directions(self, passage: Passage) -> Object:
        passage.directions = await self._channel.ask("request", request=passage.request_facts())
        passage.began = time.time()  # looking for the program is no part of the exchange
        await asyncio.sleep(passage.directions["delay_ms"] / 1000)
        passage.released = time.time()
        return passage.directions

    def responseheaders(self, flow: Any) -> None:
        if (passage := self._passages.get(flow)) is None:
            return
        response, directions = flow.response, passage.directions
        if "body" not in directions and not directions["answers"]:
            response.stream = passage.received = Tap(response)
        _set_headers(response, directions["headers"])
        if status := directions.get("status"):
            response.status_code, response.reason = status, http.status_codes.RESPONSES.get(status, "")

    def response(self, flow: Any) -> None:
        if (passage := self._passages.get(flow)) is None:
            return
        if "body" in passage.directions:
            _replace_body(flow.response, passage.directions["body"])
            if flow.request.method == "HEAD":
                flow.response.raw_content = b""
        elif passage.received:
            passage.received.is_finished = True
        self._report(flow, None)

    def error(self, flow: Any) -> None:
        if flow not in self._passages:
            return
        if self._passages[flow].directions.get("fails"):
            self._report(flow, "A rule dropped the connection.")
        elif not flow.client_conn.connected or "client" in flow.error.msg.lower().split()[:1]:
            self._report_abandoned(flow)
        else:
            self._report(flow, flow.error.msg)

    def _report_abandoned(self, flow: Any) -> None:
        error = None if flow.response else "The program hung up before the response came."
        self._report(flow, error, is_own_doing=error is not None)

    def _report(self, flow: Any, error: str | None, *, is_own_doing: bool = False) -> None:
        facts = self._passages.pop(flow).facts(flow.response, flow.server_conn, error)
        self._channel.tell("exchange", **facts, is_own_doing=is_own_doing)

    async def tls_clienthello(self, data: Any) -> None:
        if not ctx.options.sendoff_decrypts:
            data.ignore_connection = True
            if data.context.server.address:
                passage = self._tunnels[data.context.client.id] = _tunnel(data.context)
                await self._await_directions(passage)

    def tls_failed_client(self, data: Any) -> None:
        if data.context.server.address:
            error = (
                "The program broke off the TLS handshake. It may not trust Sendoff's certificate authority."
            )
            self._channel.tell(
                "exchange", **_tunnel(data.context).facts(None, None, error), is_own_doing=True
            )

    async def server_connect(self, data: Any) -> None:
        """Every connection comes by here, whether for a request, a tunnel or a redirect."""
        server, tunnel = data.server, self._tunnels.get(data.client.id)
        if tunnel and (tunnel.directions["fails"] or tunnel.directions["answers"]):
            server.error = "A rule dropped the connection."
            return

        earlier, server.error = server.error, "It was not checked."  # should anything below fail
        host, port = server.address[:2]
        clearance = await self._channel.ask("connect", client=data.client.id, host=_valid(host), port=port)
        server.error = clearance.get("refusal") or earlier
        if address := clearance.get("address"):
            self._addresses[server.id] = server.address
            server.address = (address, port)

    def server_connected(self, data: Any) -> None:
        self._settle(data, None)

    def server_connect_error(self, data: Any) -> None:
        self._settle(data, data.server.error)

    def _settle(self, data: Any, error: str | None) -> None:
        if named := self._addresses.pop(data.server.id, None):
            vars(data.server)["address"] = named  # it is reused by this name, which mitmproxy freezes by now
        if tunnel := self._tunnels.pop(data.client.id, None):
            self._channel.tell("exchange", **tunnel.facts(None, data.server, error))

    def tcp_message(self, flow: Any) -> None:
        flow.messages.clear()  # a WebSocket is relayed as plain bytes, and mitmproxy would keep them all


def _tunnel(context: Any) -> Passage:
    request = http.Request.make("CONNECT", "https://tunnel")
    request.data.host, request.data.port = context.server.address[:2]
    request.path = ""
    request.headers.clear()
    passage = Passage(context.client, request)
    passage.sent.is_finished = True
    return passage


def _is_short(request: Any) -> bool:
    """Whether it has no body, or one that can be waited for."""
    length = request.headers.get("content-length", "")
    if length.isascii() and length.isdigit():
        return bool(int(length) <= ctx.options.sendoff_body_bytes)
    is_chunked = "transfer-encoding" in request.headers
    return not is_chunked and (not request.is_http2 or request.method in ("GET", "HEAD", "OPTIONS", "DELETE"))


def _url_of(request: Any) -> str:
    host = f"[{request.host}]" if ":" in request.host else request.host
    port = "" if (request.scheme, request.port) in (("http", 80), ("https", 443)) else f":{request.port}"
    return _valid(f"{request.scheme}://{host}{port}{request.path}")


def _headers_of(message: Any) -> list[Object]:
    return [
        {"name": name.decode(errors="replace"), "value": value.decode(errors="replace")}
        for name, value in message.headers.fields
    ]


def _set_headers(message: Any, headers: dict[str, str]) -> None:
    for name, value in headers.items():
        if value:
            message.headers[name] = value
        else:
            message.headers.pop(name, None)


def _replace_body(message: Any, text: str) -> None:
    message.headers.pop("content-encoding", None)
    message.headers.pop("transfer-encoding", None)
    message.content = text.encode()


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()


addons = [Relay()]
