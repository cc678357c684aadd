"""The sections of a gRPC call."""

from sendoff.gui.backend import Backend
from sendoff.gui.protocols.face import Counts, Face, Makers, Talk, mark
from sendoff.gui.protocols.grpc.loading import MethodLoader
from sendoff.gui.protocols.grpc.message import MessageSection
from sendoff.gui.protocols.grpc.service import ServiceSection
from sendoff.gui.request.draft import RequestDraft
from sendoff.model.calls.grpc import GrpcCall


class GrpcFace(Face[GrpcCall]):
    headers_title = "Metadata"

    def __init__(self, draft: RequestDraft, backend: Backend, talk: Talk) -> None:
        super().__init__(draft, backend, talk)
        self._loader = MethodLoader(self)

    @property
    def example_address(self) -> str:
        return "localhost:50051, or grpcs://api.example.com for TLS"

    @property
    def actions(self) -> tuple[str, str]:
        return "Call", "Cancel"

    def sections(self) -> Makers:
        return {
            "Message": lambda: MessageSection(self, self._loader).shown(),
            "Service": lambda: ServiceSection(self).shown(),
        }

    def counts(self) -> Counts:
        call = self.value
        return {"Message": mark(call.message), "Service": len(call.protos) or mark(call.tls is not None)}
