"""A call in which either side, or both, sends a stream of messages."""

import asyncio
from contextlib import suppress
from typing import Any

import grpc

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.grpc.catalog import name_of
from sendoff.engine.protocols.grpc.channel import Channel
from sendoff.engine.protocols.grpc.codec import Codec
from sendoff.engine.protocols.grpc.ending import VERSION, Ending
from sendoff.engine.protocols.grpc.metadata import Metadata, headers_of
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.model import exact_json
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.messages import Message

_OVER = (grpc.aio.AioRpcError, grpc.aio.InternalError, asyncio.InvalidStateError)
"""What reading or writing raises once the call has ended. Its status then says why."""


class Streaming:
    def __init__(self, call: GrpcCall, errand: Errand, channel: Channel, codec: Codec) -> None:
        self._call = call
        self._errand = errand
        self._channel = channel
        self._codec = codec
        self._method = codec.method
        self._talk = Conversation(
            errand.log, reason="Streaming", version=VERSION, certificate=channel.certificate, body=self._body
        )
        self._rpc: Any = None
        self._writing = asyncio.Lock()
        self._takes_more = self._method.client_streaming
        self._ending: Ending | None = None
        self._latest: Json = {}

    async def run(self, requests: list[bytes], metadata: Metadata) -> Arrival:
        talk, path = self._talk, f"/{name_of(self._method)}"
        wire: Any = self._channel.wire  # its stubs cannot say that messages stay bytes
        talk.say = self._say
        self._errand.open(talk)
        if self._method.client_streaming:
            self._rpc = wire.stream_stream(path)(metadata=metadata, timeout=self._deadline())
        else:
            self._rpc = wire.unary_stream(path)(requests[0], metadata=metadata, timeout=self._deadline())

        wait, count = (self._call.wait, self._call.count) if self._method.server_streaming else (None, None)
        try:
            await talk.listen(self._read(), wait, count, self._begin(requests))
        finally:
            self._rpc.cancel()
            if self._ending is None:
                talk.reason = "Stopped"
        return self._errand.ending()

    def _deadline(self) -> float | None:
        """The usual timeout does not cut short a stream that a person, or `wait`, is to end."""
        trip, has_wait = self._errand.trip, self._method.server_streaming and self._call.wait is not None
        if trip.settings.timeout is None and (self._talk.is_watched or has_wait):
            return None
        return trip.timeout_ms / 1000 or None

    async def _begin(self, requests: list[bytes]) -> None:
        if not self._method.client_streaming:
            self._log_sent(requests[0])
            return
        await self._write(requests, ends=not (self._call.keep_open and self._talk.is_watched))

    async def _say(self, written: dict[str, Json]) -> None:
        """It takes `message`, as the call itself does, or `end`."""
        if not self._takes_more:
            raise UsageError("stream_ended", "This call takes no more messages.", "Make the call again.")
        message = (await self._errand.fill(written, ("message",))).get("message")
        await self._write(self._codec.requests(message), ends=bool(written.get("end")))

    async def _write(self, requests: list[bytes], *, ends: bool) -> None:
        self._takes_more &= not ends
        async with self._writing:
            with suppress(*_OVER):
                await self._rpc.wait_for_connection()
                for request in requests:
                    if self._rpc.done():
                        return
                    self._log_sent(request)
                    # `write` would turn a refusal that has just come into INTERNAL.
                    await self._rpc._cython_call.send_serialized_message(request)
                if ends:
                    await self._rpc.done_writing()
                    self._errand.log.note("No more will be sent.")

    def _log_sent(self, request: bytes) -> None:
        self._errand.log.add(Message(direction="sent", data=self._codec.request_text(request)))

    async def _read(self) -> None:
        talk = self._talk
        talk.headers = headers_of(await self._rpc.initial_metadata())
        with suppress(*_OVER):
            while (encoded := await self._rpc.read()) is not grpc.aio.EOF:
                self._latest = self._codec.response(encoded)
                await talk.hear(Message(direction="received", data=exact_json.dumps(self._latest)))

        ending = await Ending.of_call(self._rpc)
        await ending.raise_if_broken(self._channel, self._errand)
        self._ending = ending
        talk.reason, talk.status = ending.code
        talk.headers = ending.headers
        talk.log.note(f"Ended with {ending.code.name}. {ending.message}".strip())

    def _body(self) -> Json:
        error = self._ending.error(self._codec) if self._ending else {}
        return self._talk.received() | error if self._method.server_streaming else error or self._latest
