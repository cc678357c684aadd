"""mitmproxy's hooks. They ask Sendoff what to do with each request, do that, and report."""

import asyncio
import os
import time
from typing import TYPE_CHECKING, Any

from mitmproxy import ctx, http

if TYPE_CHECKING:
    from sendoff.capture.addon.channel import Channel, Object
    from sendoff.capture.addon.passage import Passage, Tap, tunnel_of, valid
else:
    from channel import Channel, Object
    from passage import Passage, Tap, tunnel_of, valid

_FOR_THE_PROXY = ("proxy-connection", "proxy-authorization")  # mitmproxy would pass them on to the server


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
        _set_headers(flow.request, dict.fromkeys(_FOR_THE_PROXY, "") | directions["request_headers"])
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
                passage = self._tunnels[data.context.client.id] = tunnel_of(data.context)
                await self._await_directions(passage)

    def tls_failed_client(self, data: Any) -> None:
        if data.context.server.address:
            error = (
                "The program broke off the TLS handshake. It may not trust Sendoff's certificate authority."
            )
            self._channel.tell(
                "exchange", **tunnel_of(data.context).facts(None, None, error), is_own_doing=True
            )

    async def server_connect(self, data: Any) -> None:
        """Every connection comes by here, whether for a request, a tunnel or a redirect."""
        server, tunnel = data.server, self._tunnels.get(data.client.id)
        if tunnel and (tunnel.directions["fails"] or tunnel.directions["answers"]):
            server.error = "A rule dropped the connection."
            return

        earlier, server.error = server.error, "It was not checked."  # should anything below fail
        host, port = server.address[:2]
        clearance = await self._channel.ask("connect", client=data.client.id, host=valid(host), port=port)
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


def _is_short(request: Any) -> bool:
    """Whether it has no body, or one that can be waited for."""
    length = request.headers.get("content-length", "")
    if length.isascii() and length.isdigit():
        return bool(int(length) <= ctx.options.sendoff_body_bytes)
    is_chunked = "transfer-encoding" in request.headers
    return not is_chunked and (not request.is_http2 or request.method in ("GET", "HEAD", "OPTIONS", "DELETE"))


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


addons = [Relay()]
