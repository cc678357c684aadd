"""Server-sent events. The request is an ordinary one, whose body is heard as messages and not stored."""

import asyncio
import codecs
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, replace
from http import HTTPStatus

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.streams import Stream
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.line import message_of, too_large, until_one_ends
from sendoff.model.calls.connection import Connection
from sendoff.model.documents import Request
from sendoff.model.entries import Entry
from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.event_stream import EventParser
from sendoff.model.exact_json import Json

_LAST_EVENT_ID = "Last-Event-ID"
_USUAL_RETRY_MS, _SHORTEST_RETRY_MS = 3000, 100


def stream_request(call: Connection) -> Request:
    typed = {header.name.lower() for header in call.headers if header.enabled}
    usual = {"Accept": "text/event-stream", "Cache-Control": "no-cache"}
    added = (Entry(name=name, value=value) for name, value in usual.items() if name.lower() not in typed)
    return call.replace(headers=(*call.headers, *added))


@dataclass
class _Diverted(Stream):
    hear: Callable[[Arrival, AsyncIterator[bytes]], Awaitable[None]] | None = None

    async def follow(self, arrival: Arrival, chunks: AsyncIterator[bytes]) -> None:
        assert self.hear
        self.arrival = arrival
        await self.hear(arrival, chunks)


class EventSource:
    def __init__(self, errand: Errand, call: Connection) -> None:
        self._errand, self._call = errand, call
        self._conversation = Conversation(errand.log, say=self._say)
        self._events = set(filter(None, call.subscribe))
        self._last_id = call.last_event_id or errand.outgoing.header(_LAST_EVENT_ID) or ""
        self._retry_ms = _USUAL_RETRY_MS
        self._opened = asyncio.Event()
        self._refusal: Arrival | None = None

    async def follow(self) -> Arrival:
        """An answer that is no event stream is given as it is."""
        reading = asyncio.create_task(self._read_streams())

        async def the_end() -> None:
            await asyncio.shield(reading)

        async def the_opening() -> None:
            await self._opened.wait()

        try:
            await until_one_ends(the_opening(), the_end())
            if self._refusal:
                return self._refusal
            self._errand.open(self._conversation)
            await self._conversation.listen(the_end(), self._call.wait, self._call.count)
            return self._errand.ending()
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)

    @property
    def _reconnects(self) -> bool:
        is_in_the_app = self._conversation.is_watched and not self._errand.log.follower
        usually = is_in_the_app and self._call.effect == "reads"
        return usually if self._call.reconnect is None else self._call.reconnect

    async def _read_streams(self) -> None:
        while await self._read_stream():
            self._errand.log.note(f"Reconnecting in {self._retry_ms:,} ms.")
            await asyncio.sleep(self._retry_ms / 1000)

    async def _read_stream(self) -> bool:
        """Says whether to connect again."""
        errand, stream = self._errand, _Diverted(watcher=None, hear=self._hear)
        headers = [it for it in errand.outgoing.headers if it[0].lower() != _LAST_EVENT_ID.lower()]
        resuming = [(_LAST_EVENT_ID, self._last_id)] if self._last_id else []
        try:
            arrival = await errand.over_http(replace(errand.outgoing, headers=headers + resuming), stream)
        except NetworkError:
            if not self._opened.is_set():
                raise
            loss = errand.lost()
            if not self._reconnects:
                raise loss from None
            return True

        if stream.arrival:
            errand.log.note("The server ended the stream.")
            return self._reconnects
        if not self._opened.is_set():
            self._refusal = arrival
        elif arrival.status != HTTPStatus.NO_CONTENT:  # which is how a server says that there is no more
            raise errand.lost(f"reconnecting was answered with {arrival.status} and no event stream")
        return False

    async def _hear(self, arrival: Arrival, chunks: AsyncIterator[bytes]) -> None:
        talk = self._conversation
        talk.status, talk.reason, talk.version = arrival.status, arrival.reason, arrival.http_version
        talk.headers, talk.certificate = arrival.headers, arrival.certificate
        self._errand.log.note("Connected.")
        self._opened.set()
        await talk.has_begun.wait()

        parser = EventParser(self._errand.limits.message_bytes, self._last_id)
        decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        async for chunk in chunks:
            for event in parser.feed(decoder.decode(chunk)):
                if event.is_cut:
                    raise too_large(self._errand)
                if event.name in self._events or not self._events:
                    await talk.hear(message_of("received", event.data, event.name, id=event.id or None))
            if parser.is_cutting:
                raise too_large(self._errand)
            self._last_id = parser.last_id
            self._retry_ms = max(parser.retry_ms or self._retry_ms, _SHORTEST_RETRY_MS)
            await asyncio.sleep(0)  # a flood of other events must not keep a cancel out

    async def _say(self, written: dict[str, Json]) -> None:
        match await self._errand.fill(written):
            case {"subscribe": str(name)}:
                self._events.add(name)
            case {"unsubscribe": str(name)}:
                self._events.discard(name)
            case _:
                hint = "For a WebSocket at this address, set its mode to websocket."
                raise UsageError("invalid_message", "An event stream takes no messages.", hint)
