"""What is noted of an exchange as it goes by."""

import base64
import time
from typing import Any

from mitmproxy import ctx, http

Object = dict[str, Any]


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
            "type": valid(self._type),
            "codings": valid(self._codings),
            "is_whole": self.is_finished and self._size == len(self._start),
        }


class Passage:
    """One exchange on its way through."""

    def __init__(self, client: Any, request: Any) -> None:
        self.client, self.request = client, request
        self.method, self.url = valid(request.method), _url_of(request)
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
                "reason": valid(response.reason),
                "version": response.http_version,
                "headers": _headers_of(response),
                "body": (self.received or Tap.of_whole(response)).facts(),
            }
        return facts | {"error": error and valid(error)}


def tunnel_of(context: Any) -> Passage:
    request = http.Request.make("CONNECT", "https://tunnel")
    request.data.host, request.data.port = context.server.address[:2]
    request.path = ""
    request.headers.clear()
    passage = Passage(context.client, request)
    passage.sent.is_finished = True
    return passage


def valid(text: str) -> str:
    return text.encode(errors="replace").decode()


def _url_of(request: Any) -> str:
    host = f"[{request.host}]" if ":" in request.host else request.host
    port = "" if (request.scheme, request.port) in (("http", 80), ("https", 443)) else f":{request.port}"
    return valid(f"{request.scheme}://{host}{port}{request.path}")


def _headers_of(message: Any) -> list[Object]:
    return [
        {"name": name.decode(errors="replace"), "value": value.decode(errors="replace")}
        for name, value in message.headers.fields
    ]
