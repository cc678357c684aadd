"""How much load there is, and for how long."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sendoff.model.base import Document, Names
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.load.thresholds import Threshold, read_threshold
from sendoff.model.validation import refusing_invalid
from sendoff.model.wording import counted, read_duration

USUAL_USERS = 10
USUAL_USERS_AT_A_RATE = 50
USUAL_SECONDS = 10


def _as_seconds(written: object) -> object:
    if not isinstance(written, str):
        return written
    if (seconds := read_duration(written, bare_unit="s")) is None:
        raise ValueError("write a time such as 500ms, 30s or 1m30s")
    return seconds


def _readable(rules: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(read_threshold(rule).text for rule in rules if rule.strip())
    except UsageError as error:
        raise ValueError(f"{error} {error.problem.hint}".rstrip(".")) from None


Seconds = Annotated[
    float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_as_seconds, json_schema_input_type=float | str)
]
"""A number of seconds, or a time with its units: `500ms`, `30s`, `1m30s`."""


def seconds_text(seconds: float) -> str:
    """As `Seconds` reads it."""
    minutes, rest = divmod(seconds, 60)
    if minutes and not rest:
        return f"{minutes:.0f}m"
    return f"{seconds * 1000:.10g}ms" if 0 < seconds < 1 else f"{seconds:.10g}s"


class LoadShape(Document):
    vus: int | None = Field(default=None, ge=1)
    """Virtual users. With a `rate`, the most that may be at work at once."""

    rate: float | None = Field(default=None, gt=0, le=10_000_000)
    """Iterations to start each second, however long the earlier ones take."""

    duration: Annotated[Seconds, Field(gt=0)] = USUAL_SECONDS
    """The time that is measured. It follows the warm-up."""

    warm_up: Seconds = 0
    ramp_up: Seconds = 0
    """From the very start, the time in which the users or the rate rise to the full number."""

    think_time: Seconds = 0
    iterations: int | None = Field(default=None, ge=1)
    """Over all users. It ends after so many, if its time is not up before."""

    thresholds: Annotated[Names, AfterValidator(_readable)] = ()

    @model_validator(mode="after")
    def _reaches_its_full_load(self) -> Self:
        if self.ramp_up > self.seconds:
            raise ValueError("the ramp-up is longer than the warm-up and the duration together")
        return self

    @property
    def users(self) -> int:
        return self.vus or (USUAL_USERS_AT_A_RATE if self.rate else USUAL_USERS)

    @property
    def seconds(self) -> float:
        return self.warm_up + self.duration

    @property
    def rules(self) -> list[Threshold]:
        return list(map(read_threshold, self.thresholds))

    @property
    def intensity(self) -> str:
        """Tests of one target are comparable when this is the same."""
        amount = f"{self.rate:,.10g} a second" if self.rate else counted(self.users, "user")
        return f"{amount}, thinking {seconds_text(self.think_time)}" if self.think_time else amount

    @property
    def summary(self) -> str:
        end = f", or {counted(self.iterations, 'iteration')}" if self.iterations else ""
        warming = f" after a warm-up of {seconds_text(self.warm_up)}" if self.warm_up else ""
        return f"{self.intensity} for {seconds_text(self.duration)}{warming}{end}"


def shape_from(written: Mapping[str, Json]) -> LoadShape:
    rules = written.get("thresholds") or ()
    for rule in [rules] if isinstance(rules, str) else rules:
        if isinstance(rule, str) and rule.strip():
            read_threshold(rule)  # whose own error says more than pydantic's would
    with refusing_invalid(LoadShape, noun="choice", whole="The load"):
        return LoadShape.model_validate(dict(written))
