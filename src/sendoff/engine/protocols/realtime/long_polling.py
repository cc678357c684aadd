"""Engine.IO's other transport, for a Socket.IO server that takes no WebSocket. It is used as one is."""

import asyncio
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import quote

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.engine.protocols.http.payloads import Payload
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.line import too_large
from sendoff.model import exact_json
from sendoff.model.errors import NetworkError
from sendoff.model.origins import over_http

_SEPARATOR, _BINARY, _CLOSE = "\x1e", "b", "1"
_TEXT = "text/plain;charset=UTF-8"
_LARGEST_MESSAGES_IN_A_POLL = 4


class PollingLink:
    def __init__(self, errand: Errand, url: str, opening: Arrival) -> None:
        """Raises `ValueError` if the opening is not Engine.IO's."""
        self._errand, self._opening = errand, opening
        self._waiting = deque(self._frames_in(opening))
        match exact_json.loads(self._waiting[0][1:]):
            case {"sid": str(session), "pingInterval": int(interval_ms), "pingTimeout": int(timeout_ms)}:
                self._longest_silence = (interval_ms + timeout_ms) / 1000
            case _:
                raise ValueError("it names no session")

        outgoing = errand.outgoing
        self._outgoing = replace(outgoing, url=f"{url}&sid={quote(session)}", headers=list(outgoing.headers))
        for name, value in opening.headers:
            if name.lower() == "set-cookie":  # by which a load balancer keeps the session on one server
                self._outgoing.add_cookies(value.partition(";")[0])
        self._posting = asyncio.Lock()
        self.is_open = True

    def conversation(self) -> Conversation:
        it = self._opening
        return Conversation(
            self._errand.log, it.status, it.reason, it.http_version, it.headers, it.certificate
        )

    async def frames(self) -> AsyncIterator[str | bytes]:
        while True:
            while self._waiting:
                yield self._waiting.popleft()
            try:
                async with asyncio.timeout(self._longest_silence):
                    self._waiting += self._frames_in(await self._exchange(None))
            except (TimeoutError, ValueError):
                raise self._lost() from None

    async def send(self, data: str | bytes) -> None:
        async with self._posting:
            await self._exchange(data if isinstance(data, str) else _BINARY + b64encode(data).decode())

    async def aclose(self) -> None:
        with suppress(NetworkError, TimeoutError):
            if self.is_open:
                await asyncio.wait_for(self._errand.over_http(self._post(_CLOSE)), 1)

    async def _exchange(self, text: str | None) -> Arrival:
        try:
            arrival = await self._errand.over_http(self._outgoing if text is None else self._post(text))
        except NetworkError:
            raise self._lost() from None
        if arrival.status != HTTPStatus.OK:
            raise self._lost(f"it answered a poll with {arrival.status}")
        return arrival

    def _post(self, text: str) -> Outgoing:
        others = [header for header in self._outgoing.headers if header[0].lower() != "content-type"]
        headers = [*others, ("Content-Type", _TEXT)]
        return replace(self._outgoing, method="POST", headers=headers, payload=Payload(text, _TEXT))

    def _lost(self, cause: str = "") -> NetworkError:
        self.is_open = False
        return self._errand.lost(cause)

    def _frames_in(self, arrival: Arrival) -> list[str | bytes]:
        most = self._errand.limits.message_bytes
        if arrival.body.size > most * _LARGEST_MESSAGES_IN_A_POLL:
            raise too_large(self._errand)
        texts = arrival.body.read().decode().split(_SEPARATOR)
        if max(map(len, texts)) > most:
            raise too_large(self._errand)
        return [b64decode(text[1:]) if text.startswith(_BINARY) else text for text in texts]


async def open_polling(errand: Errand, url: str) -> PollingLink | None:
    """None if the server does not offer it."""
    url = over_http(url)
    opening = await errand.over_http(replace(errand.outgoing, url=url))
    with suppress(ValueError):
        if opening.status == HTTPStatus.OK:
            return PollingLink(errand, url, opening)
    return None
