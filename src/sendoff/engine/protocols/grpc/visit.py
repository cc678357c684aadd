"""One call from end to end: find its method, make it, and put the outcome as a response."""

from dataclasses import replace
from urllib.parse import urlsplit

import grpc

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.grpc.catalog import Catalog, is_read, name_of
from sendoff.engine.protocols.grpc.channel import Channel, channel_for
from sendoff.engine.protocols.grpc.codec import Codec
from sendoff.engine.protocols.grpc.ending import VERSION, Ending
from sendoff.engine.protocols.grpc.metadata import headers_of, metadata_of
from sendoff.engine.protocols.grpc.protos import catalog_of_files
from sendoff.engine.protocols.grpc.reflection import reflect
from sendoff.engine.protocols.grpc.streaming import Streaming
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json


class Visit:
    def __init__(self, call: GrpcCall, errand: Errand) -> None:
        self._call = call
        self._errand = errand
        self._redactor = errand.speaker.provisions.session.redactor
        self._metadata = metadata_of(errand.outgoing.headers, self._redactor, self._warn)
        self._channel: Channel | None = None
        self._codec: Codec | None = None

    async def make(self) -> Arrival:
        self._check_address()
        try:
            arrival = await self._make()
        except grpc.aio.AioRpcError as error:
            assert self._channel
            ending = Ending.of_error(error)
            await ending.raise_if_broken(self._channel, self._errand)
            arrival = self._answer(ending, ending.error(self._codec))
        return replace(arrival, sent_headers=headers_of(self._metadata))

    async def _make(self) -> Arrival:
        call, errand = self._call, self._errand
        catalog = await self._catalog()
        if not call.method.strip():
            return errand.answer(200, "OK", {"methods": [it.model_dump() for it in catalog.summaries()]})

        method = catalog.find(call.method)
        self._codec = codec = Codec(method, self._redactor, self._warn)
        requests = codec.requests(call.message)
        if not is_read(method):
            await errand.admit_write()

        channel = await self._connect()
        if method.client_streaming or method.server_streaming:
            return await Streaming(call, errand, channel, codec).run(requests, self._metadata)

        errand.lift_timeout()
        unary: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.wire.unary_unary(
            f"/{name_of(method)}"
        )
        made = unary(requests[0], metadata=self._metadata, timeout=errand.trip.timeout_ms / 1000 or None)
        body = codec.response(await made)
        return self._answer(await Ending.of_call(made), body)

    async def _catalog(self) -> Catalog:
        errand = self._errand
        if self._call.protos:
            async with errand.off_the_clock():
                return await catalog_of_files(self._call, errand.speaker.locate, errand.limits)
        channel = await self._connect()
        channel.reflected = channel.reflected or await reflect(channel.wire, self._metadata, errand.limits)
        return channel.reflected

    async def _connect(self) -> Channel:
        self._channel = self._channel or await channel_for(self._errand)
        return self._channel

    def _answer(self, ending: Ending, body: Json) -> Arrival:
        certificate = self._channel.certificate if self._channel else None
        code = ending.code
        return self._errand.answer(code.http_status, code.name, body, ending.headers, VERSION, certificate)

    def _check_address(self) -> None:
        address = urlsplit(self._errand.outgoing.url)
        if address.path.strip("/"):
            hint = "Write it as host:port, and give package.Service/Method as the method."
            raise UsageError("invalid_url", f'The target "{self._call.url}" has a path.', hint)
        if address.query:
            self._warn("gRPC has no query, so that was not sent. Put an API key in a header.")

    def _warn(self, warning: str) -> None:
        if warning not in (warnings := self._errand.journey.warnings):
            warnings.append(warning)
