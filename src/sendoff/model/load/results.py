"""What a load test measured."""

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.load.shape import LoadShape
from sendoff.model.refs import Ref
from sendoff.model.results import exit_code_of
from sendoff.model.runs import Run
from sendoff.model.wording import duration_text

ID_PREFIX = "load-"


def is_load_test(run_id: str | None) -> bool:
    return (run_id or "").startswith(ID_PREFIX)


def rate_text(each_second: float) -> str:
    return f"{each_second:,.0f}/s" if each_second >= 100 else f"{each_second:.1f}/s"


def share_text(percent: float) -> str:
    """A few failures among very many must not read as none."""
    return "<0.01%" if 0 < percent < 0.01 else f"{round(percent, 2):g}%"


class Latency(Model):
    """In milliseconds."""

    min: float
    mean: float
    p50: float
    p90: float
    p95: float
    p99: float
    max: float


class StepFigures(Model):
    name: str
    requests: int
    failed: int
    rps: float
    latency: Latency | None = None


class IterationFigures(Model):
    """Passes through the target, by one user each. One that the end cut short counts only if it failed."""

    runs: int = 0
    failed: int = 0
    latency: Latency | None = None


class ErrorCount(Model):
    kind: str
    """An error's code, `status_503`, `check_failed`, or `unfinished`."""

    step: str
    count: int
    example: str


class Moment(Model):
    """A stretch of the test. One that was merged from several has the worst of their latencies."""

    at: float
    """Its end, in seconds from the start."""

    seconds: float
    users: int
    requests: int
    failed: int
    p50: float | None = None
    p95: float | None = None
    p99: float | None = None

    @property
    def rps(self) -> float:
        return self.requests / self.seconds if self.seconds else 0

    @property
    def failed_rps(self) -> float:
        return self.failed / self.seconds if self.seconds else 0

    @property
    def summary(self) -> str:
        times = {"p50": self.p50, "p95": self.p95, "p99": self.p99}
        said = (f"{name} {duration_text(time)}" for name, time in times.items() if time is not None)
        return ", ".join((rate_text(self.rps), *said, f"{self.failed:,} failed", f"{self.users:,} active"))


class ThresholdResult(Model):
    rule: str
    passed: bool
    actual: float | None = None
    found: str
    """The actual value with its unit, or why there is none."""


class Arrivals(Model):
    """Of a test at a fixed rate."""

    started: int
    late: int
    """They waited for a free user. The wait is part of their latency."""

    dropped: int
    """They were still waiting when the test ended."""


class Generator(Model):
    """How hard Sendoff itself was working."""

    workers: int
    busy_percent: float = 0
    """Of one core, in the busiest worker."""

    lag_ms: float = 0
    """How long work that was due waited there, on average."""

    is_bottleneck: bool = False


class LoadFigures(Model):
    """The warm-up is in none of these but `warm_up_requests` and `series`."""

    target: str
    subject: Ref | None = None
    """The saved item that it was aimed at."""

    shape: LoadShape
    seconds: float = 0
    requests: int = 0
    failed: int = 0
    error_percent: float = 0
    rps: float = 0
    latency: Latency | None = None
    thresholds: list[ThresholdResult] = []
    errors: list[ErrorCount] = []
    steps: list[StepFigures] = []
    iteration: IterationFigures = IterationFigures()
    arrivals: Arrivals | None = None
    warm_up_requests: int = 0
    extra_exchanges: int = 0
    """Redirects and auth challenges, which a server counts as requests of their own."""

    generator: Generator
    series: list[Moment] | None = None

    @property
    def has_iterations_of_note(self) -> bool:
        """Whether an iteration is more than one request."""
        return len(self.steps) > 1 or bool(self.subject and self.subject.kind == "test")

    def remarks(self) -> list[str]:
        """What its counts leave out."""
        found = []
        if arrivals := self.arrivals:
            found.append(
                f"Arrivals: {arrivals.started:,} started, {arrivals.late:,} of them late, "
                f"and {arrivals.dropped:,} dropped."
            )
        if self.warm_up_requests:
            found.append(f"Requests of the warm-up, which are not counted: {self.warm_up_requests:,}.")
        if self.extra_exchanges:
            found.append(f"Redirects and auth challenges on the way: {self.extra_exchanges:,}.")
        return found


class LoadResult(LoadFigures, Run):
    @property
    def exit_code(self) -> ExitCode:
        is_unjudged = not (self.shape.thresholds or self.totals.checks)
        return exit_code_of(self.verdict, only_unchecked=is_unjudged and self.state == "finished")

    @property
    def figures(self) -> LoadFigures:
        return LoadFigures(**{name: getattr(self, name) for name in LoadFigures.model_fields})


class Change(Model):
    """In percent, since the finished test before it of the same target, environment and load."""

    since: str
    rps: float | None = None
    p95: float | None = None

    @property
    def summary(self) -> str:
        changes = {"rate": self.rps, "p95": self.p95}
        return ", ".join(f"{name} {change:+.0f}%" for name, change in changes.items() if change is not None)


class PastLoadTest(Run):
    target: str
    load: str
    vus: int
    requests: int
    failed: int
    error_percent: float
    rps: float
    latency: Latency | None = None
    thresholds: list[ThresholdResult]
    change: Change | None = None
    trend: str
    """The same for all tests of one target, environment and load."""
