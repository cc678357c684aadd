"""What an upstream has been seen to answer, and how an answer departs from that."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from sendoff.model.base import Document, Model, Names, Text
from sendoff.model.refs import Ref
from sendoff.model.traffic import Source

Risk = Literal["high", "medium", "low"]
RISKS: tuple[Risk, ...] = get_args(Risk)

Category = Literal["drift", "incident", "divergence"]

BASELINES_FOLDER = "baselines"
LEDGER_FILE = "drift.sqlite"

ANY = "any"
"""The type of a place where every value was masked."""

_TYPES = ("array", "boolean", "number", "object", "string", "empty", "not JSON", ANY)
_BASELINE_NAME = re.compile(r"[A-Z-]+ /.* [234]xx")


def reaches(risk: Risk, tier: Risk) -> bool:
    return RISKS.index(risk) <= RISKS.index(tier)


def _known_types(written: str) -> str:
    if written and not set(written.split(" or ")) <= set(_TYPES):
        raise ValueError(f'write one of {", ".join(_TYPES)}, or several with "or" between them')
    return written


def _in_utc(written: str) -> str:
    """As recordings spell their times, so that the two compare as text."""
    try:
        moment = datetime.fromisoformat(written)
        return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    except (ValueError, OverflowError):
        raise ValueError("write a time like 2026-03-02T09:30:00Z") from None


def _named_as_a_baseline(name: str) -> str:
    if not _BASELINE_NAME.fullmatch(name):
        raise ValueError('name a baseline like "GET /orders/{id} 2xx"')
    return name


class Expectation(Document):
    """What is found at one JSON path."""

    type: Annotated[Text, AfterValidator(_known_types)] = ""
    """Such as `string` or `number or string`. Empty where there was never anything but null."""

    nullable: bool = False
    optional: bool = False
    usual: bool = False
    """It is optional, but was in most responses, so that a long run of them without it is a change."""

    values: Names = ()
    """Those of an enum."""

    open: bool = False
    """Not all that lies below it is listed, since that was too much."""

    @model_validator(mode="after")
    def _allows_something(self) -> Self:
        if not (self.type or self.nullable):
            raise ValueError(f'give it a type, or "{ANY}"')
        return self

    @property
    def types(self) -> list[str]:
        return self.type.split(" or ") if self.type else []

    @property
    def presence(self) -> str:
        return "always" if not self.optional else "usual" if self.usual else "optional"

    @property
    def in_words(self) -> str:
        return " or ".join([*self.types, *["null"] * self.nullable])


class Baseline(Document):
    """It is frozen: nothing that arrives later changes it."""

    samples: int = 0
    until: Annotated[Text, AfterValidator(_in_utc)] = ""
    """When its last sample was recorded."""

    statuses: tuple[int, ...] = ()
    """All that the endpoint had answered with by then, also those of other classes."""

    body: dict[Text, Expectation] = {}


class Acceptance(Document):
    finding: Text = ""
    because: Text = ""


class BaselineFile(Document):
    """One upstream's file in baselines/."""

    upstream: Annotated[Text, Field(min_length=1)]
    baselines: dict[Annotated[Text, AfterValidator(_named_as_a_baseline)], Baseline] = {}
    accepted: dict[Text, Acceptance] = {}


class Example(Model):
    source: Source
    url: str
    ref: Ref | None = None
    """The exchange, for as long as history or the capture keeps it."""


class DriftEvent(Model):
    """One change or failure, however often it was seen."""

    fingerprint: str
    category: Category
    kind: str
    risk: Risk
    upstream: str
    endpoint: str
    status: int | None = None
    place: str
    message: str
    before: str
    after: str
    count: int = 1
    first_seen: str
    last_seen: str
    example: Example
    """The newest."""

    because: str | None = None
    """Why it does not count, if it does not."""

    @property
    def order(self) -> tuple[int, str, str, str, str]:
        return RISKS.index(self.risk), self.upstream, self.endpoint, self.place, self.fingerprint

    def joined_with(self, other: "DriftEvent") -> "DriftEvent":
        newer = other if other.last_seen >= self.last_seen else self
        first_seen = min(self.first_seen, other.first_seen)
        return newer.replace(count=self.count + other.count, first_seen=first_seen)


class Standing(Model):
    """How far one baseline has come."""

    upstream: str
    endpoint: str
    status_class: str
    state: Literal["warming", "frozen"]
    samples: int
    hours: float | None = None
    """From its first sample to its last, while it is warming."""

    file: str | None = None
    """The tracked file that has it. Without one it is known on this machine only."""

    @property
    def name(self) -> str:
        return f"{self.endpoint} {self.status_class}"
