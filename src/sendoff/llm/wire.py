"""Carries a provider's client's requests on Sendoff's own transport, which guards and times them."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from time import perf_counter

import httpx2

from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.engine.protocols.http.payloads import Payload
from sendoff.engine.protocols.http.streams import Stream
from sendoff.engine.protocols.http.transport import Arrival, Transport, Trip
from sendoff.model.errors import LimitError, RefusedError, SendoffError
from sendoff.model.origins import origin_of
from sendoff.model.settings import HttpSettings, Limits

_OF_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding")


@dataclass
class _Relay(Stream):
    """Hands an event stream on as it comes."""

    most_bytes: int = 0
    has_opened: asyncio.Event = field(default_factory=asyncio.Event)
    chunks: asyncio.Queue[bytes | None] = field(default_factory=asyncio.Queue)

    async def follow(self, arrival: Arrival, chunks: AsyncIterator[bytes]) -> None:
        self.arrival, size = arrival, 0
        self.has_opened.set()
        async for chunk in chunks:
            if (size := size + len(chunk)) > self.most_bytes:
                raise _too_large(self.most_bytes)
            self.chunks.put_nowait(chunk)
            await asyncio.sleep(0)


class _Body(httpx2.AsyncByteStream):
    def __init__(self, relay: _Relay, sending: asyncio.Task[Arrival]) -> None:
        self._relay = relay
        self._sending = sending

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while (chunk := await self._relay.chunks.get()) is not None:
            yield chunk
        await self._sending


class Wire(httpx2.AsyncBaseTransport):
    def __init__(self, transport: Transport, trip: Trip, url: str, limits: Limits) -> None:
        self.failure: SendoffError | None = None
        """The clients wrap it in errors of their own, which say less."""

        self.sent_body = ""
        self._began = 0.0
        self._transport = transport
        self._trip = trip
        self._origin = origin_of(url)
        self._most_bytes = limits.model_answer_bytes
        self._sends: list[asyncio.Task[Arrival]] = []

    @property
    def elapsed_ms(self) -> float:
        """Since the request left, which is a while after a client's first call."""
        return round((perf_counter() - self._began) * 1000, 1)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        self.sent_body = body = (await request.aread()).decode()
        headers = [it for it in request.headers.multi_items() if it[0] not in _OF_THE_WIRE]
        payload = Payload(body, "application/json") if body else None
        outgoing = Outgoing(request.method, str(request.url), headers, payload, HttpSettings())

        self._began = perf_counter()
        relay = _Relay(watcher=None, most_bytes=self._most_bytes)
        self._sends.append(sending := asyncio.create_task(self._send(outgoing, relay)))
        await relay.has_opened.wait()

        arrival = relay.arrival or await sending
        headers = [it for it in arrival.headers if it[0].lower() not in _OF_THE_WIRE]
        encoded = [(name.encode(), value.encode()) for name, value in headers]
        if relay.arrival:
            return httpx2.Response(arrival.status, headers=encoded, stream=_Body(relay, sending))
        return httpx2.Response(arrival.status, headers=encoded, content=arrival.body.read())

    async def aclose(self) -> None:
        for sending in self._sends:
            sending.cancel()
        await asyncio.gather(*self._sends, return_exceptions=True)

    async def _send(self, outgoing: Outgoing, relay: _Relay) -> Arrival:
        try:
            if origin_of(outgoing.url) != self._origin:
                message = f"The client of {self._trip.shown_as} tried to reach another server."
                raise RefusedError("secret_origin_refused", message, "Check the provider's address.")
            arrival = await self._transport.send(outgoing, replace(self._trip, stream=relay))
            if arrival.body.size > self._most_bytes:
                raise _too_large(self._most_bytes)
        except SendoffError as error:
            self.failure = error
            raise
        finally:
            relay.has_opened.set()
            relay.chunks.put_nowait(None)
        return arrival


def _too_large(most_bytes: int) -> LimitError:
    return LimitError("The size of a model's answer", "modelAnswerBytes", most_bytes)
