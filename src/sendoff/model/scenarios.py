"""A scenario's file: the faults that it arms, a client that copes with them, and what any client must do."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from sendoff.model.base import Data, Document, Text
from sendoff.model.faults import Fault, Method
from sendoff.model.settings import Milliseconds

Count = Annotated[int, Field(ge=0)]


def _ending(written: str) -> str:
    if not re.fullmatch(r"|[1-5](\d\d|xx)|abandoned|broken", written := written.strip().lower()):
        raise ValueError("write a status such as 429 or 2xx, or abandoned, or broken")
    return written


Ending = Annotated[Text, AfterValidator(_ending)]
"""How a request ended: with a status, `abandoned` by its client, or `broken` off by the server."""


def ends_as(wanted: str, actual: str) -> bool:
    return wanted in ("", actual) or (wanted.endswith("xx") and wanted[0] == actual[:1])


class Step(Document):
    """One thing that Sendoff's own client does, when the scenario is checked."""

    request: Text = ""
    """An endpoint, by its operationId or such as `POST /orders`. What is not given is made up to fit."""

    params: dict[str, Text] = {}
    """Of its path and its query."""

    headers: dict[str, Text] = {}
    json_body: Data = Field(default=None, alias="json")
    overlay: Data = Field(default=None, alias="with")
    """Fields that are laid over the body that is made up."""

    body: Text | None = None
    auth: bool = True
    credential: Text = "sandbox"
    timeout: Milliseconds = 30_000
    expect: Ending = ""
    equals: dict[str, Data] = {}
    """JSONPaths in the answer, each with its value."""

    extract: dict[str, Text] = {}
    wait: Milliseconds | None = None
    emit: Text = ""
    """A webhook's event."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum((bool(self.request), self.wait is not None, bool(self.emit))) != 1:
            raise ValueError("a step has exactly one of request, wait and emit")
        return self


class Matcher(Document):
    """Which requests a check is about. A key that is left out fits any."""

    method: Method = ""
    path: Text = ""
    status: Ending = ""
    headers: dict[str, Text] = {}
    """A blank value asks only that it is there."""

    query: dict[str, Text] = {}
    undeclared: bool = False
    """Only those whose method and path the document lacks."""

    @property
    def label(self) -> str:
        route = f"{self.method} {self.path}".strip() or (
            "any undeclared route" if self.undeclared else "any route"
        )
        return f"{route} ending as {self.status}" if self.status else route


class _Bounded(Document):
    min: Count | None = None
    """By default 1, unless there is a `max`."""

    max: Count | None = None

    @property
    def least(self) -> int:
        return int(self.max is None) if self.min is None else self.min


class RequestsCheck(Matcher, _Bounded):
    """So many requests came."""

    type: Literal["requests"]


class OrderCheck(Document):
    """These came one after another, with any others between them."""

    type: Literal["order"]
    requests: tuple[Matcher, ...] = Field(min_length=2)


class SpacingCheck(Matcher):
    """Each retry waited for the answer's Retry-After, or else for `min`."""

    type: Literal["spacing"]
    min: Milliseconds = 100
    between: Literal["retries", "all"] = "retries"


class RecoveryCheck(Matcher):
    """Each request that met a fault was tried again until it got through."""

    type: Literal["recovery"]


class NoRepeatCheck(Matcher):
    """A request that was refused was not sent again unchanged."""

    type: Literal["no-repeat"]


class OnceCheck(Matcher):
    """A write whose answer was lost was not carried out a second time."""

    type: Literal["once"]


class WebhooksCheck(_Bounded):
    """So many deliveries were answered with a 2xx."""

    type: Literal["webhooks"]
    event: Text = ""
    refused: bool = False
    """Count instead those that were sent and got no 2xx."""


class StateCheck(_Bounded):
    """So many of the records that were written meanwhile are stored, with these fields."""

    type: Literal["state"]
    path: Text
    where: dict[str, Data] = {}


def _tag_of(check: object) -> str:
    """In brackets, by which an error's place leaves it out."""
    return f"({check.get('type') if isinstance(check, dict) else getattr(check, 'type', '')})"


Check = Annotated[
    Annotated[RequestsCheck, Tag("(requests)")]
    | Annotated[OrderCheck, Tag("(order)")]
    | Annotated[SpacingCheck, Tag("(spacing)")]
    | Annotated[RecoveryCheck, Tag("(recovery)")]
    | Annotated[NoRepeatCheck, Tag("(no-repeat)")]
    | Annotated[OnceCheck, Tag("(once)")]
    | Annotated[WebhooksCheck, Tag("(webhooks)")]
    | Annotated[StateCheck, Tag("(state)")],
    Discriminator(
        _tag_of,
        custom_error_type="check_type",
        custom_error_message="its type should be requests, order, spacing, recovery, no-repeat, once, "
        "webhooks or state",
    ),
]


class Scenario(Document):
    name: Text = ""
    description: Text = ""
    faults: tuple[Fault, ...] = ()
    steps: tuple[Step, ...] = ()
    verify: tuple[Check, ...] = ()
