"""A monitor: a collection or a test file that is run on a schedule, and how its runs have gone."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from sendoff.model.base import Document, Model, Text
from sendoff.model.errors import ExitCode
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict, exit_code_of
from sendoff.model.settings import Milliseconds
from sendoff.model.wording import SECONDS_IN, read_duration

SHORTEST_INTERVAL_SECONDS = 10
LONGEST_RUN_MS = 15 * 60_000

_LONGEST_INTERVAL_SECONDS = 999_999 * SECONDS_IN["days"]  # its next run must still have a date


def seconds_in(interval: str) -> int:
    """A bare number is minutes."""
    seconds = read_duration(interval, bare_unit="m")
    if seconds is None or seconds > _LONGEST_INTERVAL_SECONDS:
        raise ValueError("write it like 30s, 15m, 1h or 1d")
    if seconds < SHORTEST_INTERVAL_SECONDS:
        raise ValueError(f"it must be at least {SHORTEST_INTERVAL_SECONDS} seconds")
    return round(seconds)


def interval_text(seconds: int) -> str:
    """As it follows "every"."""
    name, size = next((name, size) for name, size in reversed(SECONDS_IN.items()) if seconds % size == 0)
    return name.removesuffix("s") if seconds == size else f"{seconds // size} {name}"


def _checked_interval(text: str) -> str:
    seconds_in(text)
    return text.strip()


Interval = Annotated[Text, AfterValidator(_checked_interval)]


class Alert(Document):
    webhook: Text = Field(min_length=1)
    after: int = Field(default=1, ge=1)
    """How many runs in a row must fail."""


class AgentMark(Document):
    """The agent that saved a monitor, and its server's limits. A file can only take rights away."""

    name: Text = "agent"
    block_private_networks: bool = False
    allowed_hosts: tuple[Text, ...] = ()


class Monitor(Document):
    name: Text = ""
    every: Interval
    test_file: Text = ""
    collection: Text = ""
    folder: Text = ""
    requests: tuple[Text, ...] = ()
    environment: Text = ""
    """By default a suite's own, or none. Never the active one, which would change under it."""

    sender: Text = ""
    retries: int = Field(default=0, ge=0)
    timeout: Milliseconds | None = None
    alert: Alert | None = None
    paused: bool = False
    saved_by: AgentMark | None = None

    @property
    def seconds(self) -> int:
        return seconds_in(self.every)

    @property
    def timeout_ms(self) -> int:
        return self.timeout or min(self.seconds * 1000, LONGEST_RUN_MS)

    def slot_at(self, moment: float) -> int:
        """The start of the period that `moment` is in. Periods count from 1970, so all machines agree."""
        return int(moment // self.seconds * self.seconds)

    @model_validator(mode="after")
    def _runs_one_thing(self) -> Self:
        if bool(self.test_file) == bool(self.collection) or (
            self.test_file and (self.folder or self.requests)
        ):
            raise ValueError("a monitor runs either a testFile, or a collection or a part of one")
        return self


class MonitorLeave(Model):
    """What a person, or an agent within its rights, has let one monitor do on this machine."""

    environment: str = ""
    """The one that the rest was given for."""

    production_unlocked: bool = False
    allow_production: bool = False


MonitorStatus = Literal["passed", "failed", "unchecked"]
AlertEvent = Literal["failing", "recovered"]


class MonitorResult(Model):
    monitor: str
    path: str
    time: str
    status: MonitorStatus
    verdict: Verdict
    reason: str | None = None
    """The first thing that went wrong."""

    run_id: str | None = None
    """Absent when it could not be started."""

    is_scheduled: bool
    duration_ms: float = 0
    requests: int = 0
    failed: int = 0
    median_ms: float | None = None
    p95_ms: float | None = None
    failures_in_a_row: int = 0
    alert: AlertEvent | None = None
    """What this run delivered to the webhook."""

    alert_error: str | None = None
    is_alerted: bool = False
    """Whether the last thing that the webhook heard is that it fails."""

    ref: Ref

    @property
    def remarks(self) -> str:
        """Its reason, and what became of its alert."""
        alert = f"The alert was not delivered. {self.alert_error}" if self.alert_error else ""
        return " ".join(filter(None, (self.reason, "An alert was sent." if self.alert else alert)))

    @property
    def exit_code(self) -> ExitCode:
        return exit_code_of(self.verdict, only_unchecked=self.status == "unchecked")


class UptimeDay(Model):
    date: str
    runs: int = 0
    passed: int = 0
    failed: int = 0
    uptime: float | None = None
    """Per cent of the runs that passed or failed. One that checked nothing says nothing."""

    slowest_p95_ms: float | None = None


def uptime_of(passed: int, failed: int) -> float | None:
    """Rounded down, so that one failure in a million is not 100."""
    return passed * 10_000 // (passed + failed) / 100 if passed + failed else None


def percent_text(uptime: float | None) -> str:
    return "—" if uptime is None else f"{uptime:g}%"
