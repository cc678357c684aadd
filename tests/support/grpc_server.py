"""A real gRPC server on loopback, whose descriptors protoc makes apart from Sendoff's own code."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import sendoff.engine.protocols.grpc  # noqa: F401  it quietens grpcio, so it comes first

# isort: split
import grpc
from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool, message_factory
from google.rpc import error_details_pb2, status_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2

PROTOS = {
    "protos/shop/v1/common.proto": """syntax = "proto3";
package shop.v1;
import "google/protobuf/timestamp.proto";
enum State { OPEN = 0; PAID = 1; }
message Order {
  int64 id = 1;
  string note = 2;
  bytes blob = 3;
  State state = 4;
  google.protobuf.Timestamp placed_at = 5;
  map<string, uint64> counts = 6;
  repeated Order parts = 7;
  oneof payer { string card = 8; string voucher = 9; }
}
""",
    "protos/shop/v1/orders.proto": """syntax = "proto3";
package shop.v1;
import "shop/v1/common.proto";
service Orders {
  rpc Get(Order) returns (Order) { option idempotency_level = NO_SIDE_EFFECTS; }
  rpc Place(Order) returns (Order) { option idempotency_level = IDEMPOTENT; }
  rpc Watch(Order) returns (stream Order);
  rpc Total(stream Order) returns (Order);
  rpc Chat(stream Order) returns (stream Order);
}
""",
}
ORDERS = "protos/shop/v1/orders.proto"


@cache
def _pool() -> descriptor_pool.DescriptorPool:
    with TemporaryDirectory() as folder:
        for name, text in PROTOS.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iprotos", "--include_imports", "-oset", ORDERS]
        subprocess.run(protoc, cwd=folder, check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(Path(folder, "set").read_bytes()).file
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)
    return pool


class Shop:
    """It echoes orders. One whose note is `missing`, `busy` or `stay` does as that says."""

    def __init__(
        self, reflects: str | None = "v1", credentials: grpc.ServerCredentials | None = None
    ) -> None:
        self.heard, self.metadata, self.peers = [], {}, set()
        self._order = order = message_factory.GetMessageClass(_pool().FindMessageTypeByName("shop.v1.Order"))
        coding = (order.FromString, order.SerializeToString)
        self._server = grpc.server(ThreadPoolExecutor(8))
        self._serve(
            "shop.v1.Orders",
            Get=grpc.unary_unary_rpc_method_handler(self._echo, *coding),
            Place=grpc.unary_unary_rpc_method_handler(self._echo, *coding),
            Watch=grpc.unary_stream_rpc_method_handler(self._watch, *coding),
            Total=grpc.stream_unary_rpc_method_handler(self._total, *coding),
            Chat=grpc.stream_stream_rpc_method_handler(self._chat, *coding),
        )
        if reflects:
            self._reflect(reflects)
        self.port = (
            self._server.add_secure_port("127.0.0.1:0", credentials)
            if credentials
            else self._server.add_insecure_port("127.0.0.1:0")
        )
        self.target = f"127.0.0.1:{self.port}"

    def __enter__(self) -> "Shop":
        self._server.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._server.stop(0).wait()

    def _serve(self, service: str, **methods: grpc.RpcMethodHandler) -> None:
        self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, methods)])

    def _reflect(self, version: str) -> None:
        handler = grpc.stream_stream_rpc_method_handler(
            reflection.ReflectionServicer(["shop.v1.Orders"], _pool()).ServerReflectionInfo,
            reflection_pb2.ServerReflectionRequest.FromString,
            reflection_pb2.ServerReflectionResponse.SerializeToString,
        )
        self._serve(f"grpc.reflection.{version}.ServerReflection", ServerReflectionInfo=handler)

    def _echo(self, order, context):
        self.heard.append(order)
        self.metadata = dict(context.invocation_metadata())
        self.peers.add(context.peer())
        context.send_initial_metadata([("served-by", "shop")])
        context.set_trailing_metadata([("cost-bin", b"\x00\xff")])
        self._obey(order, context)
        return order

    def _watch(self, order, context):
        """`id` says how many. None means without end."""
        for number in range(order.id) if order.id else count():
            yield self._order(id=number, blob=order.blob)
        self._obey(order, context)

    def _total(self, orders, context):
        if "locked" in dict(context.invocation_metadata()):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "Log in first")
        return self._order(id=sum(order.id for order in orders))

    def _chat(self, orders, context):
        for order in orders:
            self.heard.append(order)
            yield order

    def _obey(self, order, context) -> None:
        if order.note == "stay":
            ended = threading.Event()
            if context.add_callback(ended.set):
                ended.wait()
        if order.note == "busy":
            context.abort(grpc.StatusCode.UNAVAILABLE, "Try later")
        if order.note == "missing":
            detail = any_pb2.Any()
            detail.Pack(error_details_pb2.ErrorInfo(reason="NO_ORDER"))
            status = status_pb2.Status(code=5, details=[detail, any_pb2.Any(type_url="x/y.Z", value=b"a")])
            context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
            context.abort(grpc.StatusCode.NOT_FOUND, "No such order")
