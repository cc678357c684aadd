"""gRPC's status codes, and what is told of a method."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError, UsageError

STATUS_HEADER = "grpc-status"
"""Among a response's headers, the metadata comes before it and the trailers after."""


class Code(NamedTuple):
    name: str
    http_status: int


CODES = (
    Code("OK", 200),
    Code("CANCELLED", 499),
    Code("UNKNOWN", 500),
    Code("INVALID_ARGUMENT", 400),
    Code("DEADLINE_EXCEEDED", 504),
    Code("NOT_FOUND", 404),
    Code("ALREADY_EXISTS", 409),
    Code("PERMISSION_DENIED", 403),
    Code("RESOURCE_EXHAUSTED", 429),
    Code("FAILED_PRECONDITION", 400),
    Code("ABORTED", 409),
    Code("OUT_OF_RANGE", 400),
    Code("UNIMPLEMENTED", 501),
    Code("INTERNAL", 500),
    Code("UNAVAILABLE", 503),
    Code("DATA_LOSS", 500),
    Code("UNAUTHENTICATED", 401),
)
"""By number. The HTTP statuses are those of google/rpc/code.proto."""

NAMES_BY_NUMBER = {str(number): code.name for number, code in enumerate(CODES)}

MethodKind = Literal["unary", "server stream", "client stream", "bidirectional"]


class MethodSummary(Model):
    name: str
    kind: MethodKind
    is_read: bool
    example: str
    """A request, as JSON text."""

    definition: str | None = None
    """The method and its types, much as a .proto file has them."""

    @property
    def takes_stream(self) -> bool:
        return self.kind in ("client stream", "bidirectional")


def names_meant_by(written: str, known: Iterable[str]) -> list[str]:
    """A dot may stand for the slash, and the package or the service may be left out."""
    dotted = {f".{name.replace('/', '.')}": name for name in known}
    wanted = "." + written.strip().strip("/.").replace("/", ".")
    return [dotted[wanted]] if wanted in dotted else [dotted[it] for it in dotted if it.endswith(wanted)]


def full_name_of(written: str, known: Collection[str]) -> str:
    fitting = names_meant_by(written, known)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise UsageError(
            "ambiguous", f'"{written}" could be several methods.', f"Use {' or '.join(fitting)}."
        )
    names = known if "/" in written or "." in written else {name.partition("/")[2] for name in known}
    raise NotFoundError("method", written, sorted(names))
