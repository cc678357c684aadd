"""The methods and types that a set of descriptors defines, from files or from a server."""

from collections.abc import Iterable
from graphlib import TopologicalSorter

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto, MethodOptions
from google.protobuf.descriptor_pool import DescriptorPool

from sendoff.engine.protocols.grpc.describing import definition_of, example_of
from sendoff.model import exact_json
from sendoff.model.grpc import MethodKind, MethodSummary, full_name_of

_KINDS: dict[tuple[bool, bool], MethodKind] = {
    (False, False): "unary",
    (False, True): "server stream",
    (True, False): "client stream",
    (True, True): "bidirectional",
}


class Catalog:
    def __init__(self, files: Iterable[FileDescriptorProto]) -> None:
        by_name = {file.name: file for file in files}
        self.pool = DescriptorPool()
        self.methods: dict[str, MethodDescriptor] = {}
        for name in TopologicalSorter({it.name: it.dependency for it in by_name.values()}).static_order():
            added = self.pool.AddSerializedFile(by_name[name].SerializeToString())
            for service in added.services_by_name.values():
                self.methods |= {name_of(method): method for method in service.methods}

    def find(self, written: str) -> MethodDescriptor:
        return self.methods[full_name_of(written, self.methods)]

    def summaries(self) -> list[MethodSummary]:
        return [
            MethodSummary(
                name=name,
                kind=_KINDS[method.client_streaming, method.server_streaming],
                is_read=is_read(method),
                example=exact_json.dumps(example_of(method.input_type)),
                definition=definition_of(method),
            )
            for name, method in self.methods.items()
        ]


def name_of(method: MethodDescriptor) -> str:
    return f"{method.containing_service.full_name}/{method.name}"


def is_read(method: MethodDescriptor) -> bool:
    return method.GetOptions().idempotency_level == MethodOptions.NO_SIDE_EFFECTS
