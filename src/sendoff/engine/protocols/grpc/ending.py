"""How a call ended: its status, and the metadata around it."""

from base64 import b64decode
from typing import Any, NamedTuple, Self

import grpc

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.grpc.channel import Channel
from sendoff.engine.protocols.grpc.codec import Codec
from sendoff.engine.protocols.grpc.metadata import headers_of
from sendoff.model.exact_json import Json
from sendoff.model.grpc import CODES, STATUS_HEADER, Code

VERSION = "HTTP/2"

_DETAILS = "grpc-status-details-bin"


class Ending(NamedTuple):
    status: grpc.StatusCode
    message: str
    metadata: list[tuple[str, str]]
    trailers: list[tuple[str, str]]

    @classmethod
    async def of_call(cls, call: grpc.aio.Call) -> Self:
        return cls._of(
            await call.code(),
            await call.details(),
            await call.initial_metadata(),
            await call.trailing_metadata(),
        )

    @classmethod
    def of_error(cls, error: grpc.aio.AioRpcError) -> Self:
        return cls._of(error.code(), error.details(), error.initial_metadata(), error.trailing_metadata())

    @classmethod
    def _of(cls, status: grpc.StatusCode, message: str | None, metadata: Any, trailers: Any) -> Self:
        return cls(status, message or "", headers_of(metadata), headers_of(trailers))

    @property
    def number(self) -> int:
        return int(self.status.value[0])

    @property
    def code(self) -> Code:
        return CODES[self.number]

    @property
    def headers(self) -> list[tuple[str, str]]:
        """The details are left to the body, since a secret in their base64 could not be masked."""
        said = [("grpc-message", self.message)] if self.message else []
        trailers = (trailer for trailer in self.trailers if trailer[0] != _DETAILS)
        return [*self.metadata, (STATUS_HEADER, str(self.number)), *said, *trailers]

    def error(self, codec: Codec | None) -> dict[str, Json]:
        """The body for it, which is empty if all went well."""
        if self.status is grpc.StatusCode.OK:
            return {}
        details = codec.error_details(b64decode(dict(self.trailers).get(_DETAILS, ""))) if codec else []
        return {
            "error": {
                "code": self.number,
                "status": self.code.name,
                "message": self.message,
                "details": details,
            }
        }

    async def raise_if_broken(self, channel: Channel, errand: Errand) -> None:
        if failure := await channel.failure(self.status, self.message, errand):
            raise failure from None
