"""The ways in which a sandbox can be told to misbehave."""

import re
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from sendoff.model.base import Document, Text
from sendoff.model.settings import Milliseconds

HttpKind = Literal[
    "error", "rate_limit", "latency", "hang", "slow_body", "connection_reset", "malformed_body",
    "wrong_length",
]  # fmt: skip
WebhookKind = Literal["duplicate_webhook", "drop_webhook", "delay_webhook", "reorder_webhook"]
FaultKind = Literal[HttpKind, WebhookKind]

Method = Annotated[Text, AfterValidator(str.strip), AfterValidator(str.upper)]

_OF_HTTP = ("method", "path")
_OF_AN_ERROR = (*_OF_HTTP, "status", "retry_after", "body", "content_type", "applied")
KEYS_OF_KIND: dict[FaultKind, tuple[str, ...]] = {
    "error": _OF_AN_ERROR,
    "rate_limit": _OF_AN_ERROR,
    "latency": (*_OF_HTTP, "delay"),
    "hang": (*_OF_HTTP, "applied"),
    "slow_body": (*_OF_HTTP, "delay"),
    "connection_reset": (*_OF_HTTP, "applied"),
    "malformed_body": _OF_HTTP,
    "wrong_length": _OF_HTTP,
    "duplicate_webhook": ("event",),
    "drop_webhook": ("event",),
    "delay_webhook": ("event", "delay"),
    "reorder_webhook": ("event", "delay"),
}
"""What each kind takes, beyond what every kind does."""

KEYS_OF_EVERY_KIND = ("kind", "count", "probability", "duration")
USUAL_DELAY_MS = 2000


class Fault(Document):
    kind: FaultKind
    method: Method = ""
    path: Text = ""
    """As the document writes it, or with values in it. `*` stands for anything. By default every route."""

    event: Text = ""
    count: Annotated[int, Field(ge=1)] | None = None
    """How often it strikes. By default until it is cleared."""

    probability: float = Field(default=1, gt=0, le=1)
    duration: Milliseconds | None = None
    """How long it lasts, from when it first strikes."""

    delay: Milliseconds | None = None
    status: Annotated[int, Field(ge=400, le=599)] | None = None
    retry_after: Milliseconds | None = None
    body: Text | None = None
    """In place of an error in the document's own shape."""

    content_type: Text = ""
    applied: bool = False
    """The request is carried out, and only its answer fails."""

    @model_validator(mode="after")
    def _has_only_keys_of_its_kind(self) -> Self:
        for name, field in type(self).model_fields.items():
            is_foreign = name not in (*KEYS_OF_EVERY_KIND, *KEYS_OF_KIND[self.kind])
            if is_foreign and getattr(self, name) != field.default:
                raise ValueError(f"{self.kind} takes no {field.alias}")
        if not re.fullmatch(r"[ -~]*", self.content_type):
            raise ValueError("contentType may hold only printable ASCII")
        return self

    @property
    def is_of_webhooks(self) -> bool:
        return self.kind in get_args(WebhookKind)

    @property
    def delay_seconds(self) -> float:
        return (USUAL_DELAY_MS if self.delay is None else self.delay) / 1000

    @property
    def target(self) -> str:
        if self.is_of_webhooks:
            return self.event or "every event"
        return f"{self.method} {self.path}".strip() or "every route"
