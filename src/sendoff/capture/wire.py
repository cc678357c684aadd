"""What the addon and Sendoff say to each other. It is not masked, and so is only ever in memory."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field, TypeAdapter

from sendoff.capture.bodies import MARGIN, text_of
from sendoff.engine.protocols.http.compression import expanded_start
from sendoff.model.base import Model
from sendoff.model.capture import BodyState
from sendoff.model.results import Header, Timing


class Body(Model):
    start: Base64Bytes
    size: int
    type: str
    codings: str
    is_whole: bool

    def text(self, most: int) -> tuple[str, BodyState]:
        codings = [coding.strip() for coding in self.codings.split(",")]
        content = expanded_start(self.start, codings, most + MARGIN)
        if content is None:
            return "", "binary"
        return text_of(content, self.type, is_whole=self.is_whole and len(content) < most + MARGIN)


class Request(Model):
    client: str
    method: str
    url: str
    headers: list[Header]
    body: Body


class Response(Model):
    status: int
    reason: str
    version: str
    headers: list[Header]
    body: Body


class Moments(Model):
    """Seconds since the epoch. Those of the connection are before `released` if it was reused."""

    began: float
    released: float
    ended: float
    connected: float | None = None
    secured: float | None = None
    sent: float | None = None
    answered: float | None = None

    def timing(self) -> Timing:
        ends = {
            "delay_ms": self.released,
            "connect_ms": self.connected,  # with looking up the name, which mitmproxy does not time
            "tls_ms": self.secured,
            "send_ms": self.sent,
            "wait_ms": self.answered or self.ended,
            "download_ms": self.ended,
        }
        phases, reached = {}, self.began
        for phase, moment in ends.items():
            end = min(max(moment or 0, reached), self.ended)
            phases[phase], reached = (end - reached) * 1000, end
        phases["wait_ms"] += phases.pop("delay_ms")  # that is what a rule's delay is to the program
        phases["total_ms"] = sum(phases.values())
        return Timing(**{phase: round(max(time, 0), 2) for phase, time in phases.items()})


class Note(Model):
    """What the rules did to a request. The addon hands it back with the exchange."""

    rule_ids: list[str] = []
    rules: list[str] = []
    is_staged: bool = False
    redirected_to: str | None = None


class Directions(Model):
    delay_ms: int = 0
    fails: bool = False
    answers: bool = False
    url: str | None = None
    request_headers: dict[str, str] = {}
    request_body: str | None = None
    status: int | None = None
    headers: dict[str, str] = {}
    body: str | None = None
    note: Note = Note()


class Clearance(Model):
    address: str | None = None
    """The one that was checked, and has to be connected to."""

    refusal: str | None = None


class Ready(Model):
    kind: Literal["ready"]
    port: int


class Arrived(Model):
    kind: Literal["arrived"]
    client: str
    port: int


class Left(Model):
    kind: Literal["left"]
    client: str


class AsksDirections(Model):
    kind: Literal["request"]
    number: int
    request: Request


class AsksToConnect(Model):
    kind: Literal["connect"]
    number: int
    client: str
    host: str
    port: int


class Report(Model):
    kind: Literal["exchange"]
    request: Request
    response: Response | None = None
    server: tuple[str, int] | None = None
    moments: Moments
    note: Note
    error: str | None
    is_own_doing: bool = False
    """The error is the program's or the proxy's, and not the server's."""


Answer = Directions | Clearance
Said = Ready | Arrived | Left | AsksDirections | AsksToConnect | Report
SAID = TypeAdapter[Said](Annotated[Said, Field(discriminator="kind")])
