"""A gRPC call."""

from typing import ClassVar, Literal

from pydantic import Field

from sendoff.model.base import Data, Names, Text
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.entries import Entries


class GrpcKeys(CallKeys):
    kind: ClassVar[str] = "grpc"
    noun = "a gRPC call"
    marks: ClassVar[tuple[str, ...]] = ("target", "protos")
    unused = ("path_params", "params", "cookies", "body", "json_body")
    json_texts = ("message",)

    url: Text = Field(default="", alias="target")
    headers: Entries = Field(default=(), alias="metadata")
    method: Text = ""
    """As `package.Service/Method`."""

    message: Data = None
    """A list, for a method that takes a stream."""

    protos: Names = ()
    """Files of the workspace. Without any, the server is asked by reflection."""

    tls: bool | None = None


class GrpcCall(GrpcKeys, Call):
    type: Literal["grpc"] = "grpc"

    @property
    def label(self) -> str:
        return "GRPC"

    @property
    def address(self) -> str:
        return f"{self.url}/{self.method}" if self.method else self.url
