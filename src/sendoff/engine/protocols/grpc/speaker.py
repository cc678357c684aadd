"""A gRPC call, as the pipeline sends it."""

from typing import TYPE_CHECKING

from sendoff.engine.extras import import_extra
from sendoff.engine.protocols.speaking import Speaker
from sendoff.model.calls.grpc import GrpcCall

if TYPE_CHECKING:
    from sendoff.engine.protocols.errand import Errand
    from sendoff.engine.protocols.http.transport import Arrival


class GrpcSpeaker(Speaker[GrpcCall]):
    schemes = ("grpc", "grpcs", "http", "https")

    async def speak(self, errand: "Errand") -> "Arrival":
        with errand.trip.stopwatch.paused():
            require_grpc()
        from sendoff.engine.protocols.grpc.visit import Visit

        return await Visit(self.call, errand).make()


def require_grpc() -> None:
    import_extra("sendoff.engine.protocols.grpc.visit", "grpc", "gRPC")
