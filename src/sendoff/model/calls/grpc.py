"""A gRPC call."""

from typing import ClassVar, Literal

from pydantic import Field

from sendoff.model.base import Data, Names, Text
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.documents import DataEffect
from sendoff.model.entries import Entries
from sendoff.model.origins import with_scheme
from sendoff.model.settings import Milliseconds

_SECURED = {"grpc": "grpcs", "http": "https"}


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

    import_paths: Names = ()
    """Folders in which imports are looked for first. Then come those above each of the `protos`."""

    tls: bool | None = None
    """By default the target's scheme says, or else its port being 443."""

    wait: Milliseconds | None = None
    """How long the server's stream is listened to. By default until it ends, or the deadline."""

    count: int | None = Field(default=None, ge=1)
    """The server's stream is left once this many messages have come."""

    keep_open: bool = False
    """In the app, more messages can follow, until the person ends the stream."""


class GrpcCall(GrpcKeys, Call):
    type: Literal["grpc"] = "grpc"

    @property
    def label(self) -> str:
        return "GRPC"

    @property
    def address(self) -> str:
        return f"{self.url}/{self.method}" if self.method else self.url

    @property
    def effect(self) -> DataEffect:
        """Without a method it only lists them. With one, the method's descriptor knows."""
        return "unknown" if self.method else "reads"

    def with_scheme(self, url: str) -> str:
        """Whichever of `tls` and the scheme asks for TLS is heeded."""
        is_secure_port = self.tls is None and url.rstrip("/").endswith(":443")
        scheme, _, rest = with_scheme(url, "grpcs" if is_secure_port else "grpc").partition("://")
        return f"{_SECURED.get(scheme.lower(), scheme) if self.tls else scheme}://{rest}"
