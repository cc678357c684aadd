"""Captured traffic, and the state of the proxy that captures it."""

from typing import Literal, Self

from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, Header, Outcome, SentRequest, Timing, Verdict
from sendoff.model.traffic import Recording
from sendoff.model.wording import duration_text

USUAL_PORT = 8899
TUNNEL = "CONNECT"
"""The method of an HTTPS connection that was not decrypted."""

BodyState = Literal["complete", "cut", "binary"]
Colour = Literal["red", "orange", "green", "blue", "purple"]

_NOT_WHOLE = {"cut": "Only its start was kept", "binary": "Not text, and not kept"}


class Program(Model):
    name: str
    pid: int
    account: str = ""


class Captured(Recording):
    """A recording, with all else that a proxy sees of an exchange."""

    status_text: str = ""
    http_version: str = ""
    request_body_state: BodyState = "complete"
    request_bytes: int = 0
    body_bytes: int = 0
    """As they travelled, so before any decompression."""

    timing: Timing = Timing()
    server_address: str | None = None
    program: Program | None = None
    rules: list[str] = []
    """The names of the rules that changed it."""

    redirected_to: str | None = None

    @property
    def content_type(self) -> str:
        return header_in(self.headers, "content-type").partition(";")[0].strip().lower()

    @property
    def host(self) -> str:
        return host_in(self.url)

    def facts(self) -> dict[str, str]:
        """What is known of it beside its request and its response."""
        program, phases = self.program, self.timing.phases().items()
        known = {
            "Began": self.time,
            "Program": program and f"{program.name}, process {program.pid}, account {program.account}",
            "Server": self.server_address,
            "Timing": ", ".join(f"{phase} {duration_text(time)}" for phase, time in phases if time),
            "Rules": ", ".join(self.rules),
            "Redirected to": self.redirected_to,
            "Request's body": _NOT_WHOLE.get(self.request_body_state),
            "Response's body": _NOT_WHOLE.get(self.body_state),
        }
        return {name: value for name, value in known.items() if value}

    def as_exchange(self) -> Exchange:
        """For whatever shows or writes a sent request."""
        shared = ("status", "status_text", "http_version", "headers", "body", "body_bytes", "body_state")
        return Exchange(
            history_id="",
            outcome=Outcome.ERROR if self.error else Outcome.UNCHECKED,
            verdict=Verdict.ERROR if self.error else Verdict.UNVERIFIABLE,
            error=Problem("exchange_failed", self.error) if self.error else None,
            timing=self.timing,
            request=SentRequest(
                method=self.method, url=self.url, headers=self.request_headers, body=self.request_body
            ),
            **{name: getattr(self, name) for name in shared},
        )


class Line(Model):
    """An exchange as a list shows it."""

    id: str
    time: str
    method: str
    url: str
    status: int | None = None
    error: str | None = None
    content_type: str = ""
    body_bytes: int = 0
    duration_ms: float = 0
    send_ms: float = 0
    wait_ms: float = 0
    receive_ms: float = 0
    server_address: str | None = None
    program: Program | None = None
    rules: list[str] = []
    highlight: Colour | None = None
    ref: Ref | None = None

    @classmethod
    def of(cls, exchange: Captured) -> Self:
        shared = cls.model_fields.keys() & Captured.model_fields.keys()
        return cls(
            content_type=exchange.content_type,
            send_ms=exchange.timing.send_ms,
            wait_ms=exchange.timing.wait_ms,
            receive_ms=exchange.timing.download_ms,
            **{name: getattr(exchange, name) for name in shared},
        )

    @property
    def host(self) -> str:
        return host_in(self.url)

    @property
    def program_name(self) -> str:
        return self.program.name if self.program else ""

    @property
    def has_failed(self) -> bool:
        return self.error is not None or (self.status or 0) >= 400


class Running(Model):
    """A proxy that is listening."""

    url: str
    decrypts_https: bool
    blocks_private_networks: bool
    started_at: str
    started_by: str
    variables: dict[str, str]
    """What a program needs in its environment to go through it."""

    problem: str | None = None
    """Why traffic passes without being stored."""


def header_in(headers: list[Header], name: str) -> str:
    return next((header.value for header in headers if header.name.lower() == name), "")


def host_in(url: str) -> str:
    """With its port, if the URL has one. A masked URL need not be valid, so it is not parsed."""
    authority = url.partition("://")[2].partition("/")[0].partition("?")[0]
    return authority.rpartition("@")[2].lower()
