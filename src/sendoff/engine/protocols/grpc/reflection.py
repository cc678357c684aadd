"""Ask a server for its own descriptors."""

import grpc
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from sendoff.engine.protocols.grpc.catalog import Catalog
from sendoff.engine.protocols.grpc.metadata import Metadata
from sendoff.model.errors import LimitError, NetworkError
from sendoff.model.settings import Limits

_VERSIONS = ("v1", "v1alpha")  # their messages are the same
_HINT = "Name its .proto files under protos."


async def reflect(channel: grpc.aio.Channel, metadata: Metadata, limits: Limits) -> Catalog:
    """Any refusal but UNIMPLEMENTED is raised as grpcio's own error."""
    for version in _VERSIONS:
        try:
            return await _Inquiry(channel, version, metadata, limits).catalog()
        except grpc.aio.AioRpcError as error:
            if error.code() is not grpc.StatusCode.UNIMPLEMENTED:
                raise
        except (DecodeError, KeyError, TypeError, ValueError):
            raise NetworkError(
                "no_schema", "The server's descriptors are broken or incomplete.", _HINT
            ) from None
    raise NetworkError("no_schema", "The server does not offer reflection.", _HINT)


class _Inquiry:
    def __init__(self, channel: grpc.aio.Channel, version: str, metadata: Metadata, limits: Limits) -> None:
        self._channel = channel
        self._path = f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
        self._metadata = metadata
        self._limits = limits
        self._files: dict[str, FileDescriptorProto] = {}
        self._size = 0

    async def catalog(self) -> Catalog:
        listed = await self._ask(ServerReflectionRequest(list_services="*"))
        served = {service.name for service in listed.list_services_response.service}
        for name in sorted(served):
            if not name.startswith("grpc.reflection."):
                await self._fetch(ServerReflectionRequest(file_containing_symbol=name))

        asked: set[str] = set()
        while missing := {it for file in self._files.values() for it in file.dependency} - {
            *self._files,
            *asked,
        }:
            asked.add(name := min(missing))
            await self._fetch(ServerReflectionRequest(file_by_filename=name))

        catalog = Catalog(self._files.values())
        catalog.methods = {
            name: it for name, it in catalog.methods.items() if name.partition("/")[0] in served
        }
        return catalog

    async def _fetch(self, question: ServerReflectionRequest) -> None:
        for encoded in (await self._ask(question)).file_descriptor_response.file_descriptor_proto:
            file = FileDescriptorProto.FromString(encoded)
            self._size += 0 if file.name in self._files else len(encoded)
            self._files[file.name] = file
        if self._size > self._limits.file_bytes:
            raise LimitError("The server's descriptors", "fileBytes", self._limits.file_bytes)

    async def _ask(self, question: ServerReflectionRequest) -> ServerReflectionResponse:
        """Each question is a stream of its own, with one message each way."""
        method: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(self._path)
        return ServerReflectionResponse.FromString(
            await method(question.SerializeToString(), metadata=self._metadata)
        )
