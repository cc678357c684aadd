"""Adding up the workers' batches."""

from collections import Counter
from collections.abc import Sequence

from sendoff.load.histogram import Distribution
from sendoff.load.messages import Batch
from sendoff.load.series import Series
from sendoff.model.load.results import (
    Arrivals,
    ErrorCount,
    Generator,
    IterationFigures,
    LoadFigures,
    Moment,
    StepFigures,
)
from sendoff.model.load.shape import LoadShape
from sendoff.model.runs import Totals
from sendoff.model.wording import shortened

MOST_STEPS = 200
_OTHER_STEPS = "Other requests"
_MOST_LIVE_STEPS = 20
_MOST_ERRORS = 50
_LONGEST_EXAMPLE = 300
_BUSY_SHARE, _LAG_MS = 0.85, 10
_STRAINED_SHARE = 1 / 3


class Ledger:
    def __init__(self, shape: LoadShape, labels: Sequence[str], workers: int) -> None:
        self.all, self.iterations = Distribution(), Distribution()
        self.steps: dict[str, Distribution] = {}
        self.counts = Counter[str]()
        self.errors = Counter[tuple[str, str]]()
        self._shape = shape
        self._labels = labels
        self._workers = workers
        self._named = {rule.scope.casefold() for rule in shape.rules}
        self._examples: dict[tuple[str, str], str] = {}
        self._series = Series()
        self._ends_at = shape.seconds
        self._at = self._measured = self._strained = self._busy = self._lag = 0.0

    @property
    def seconds(self) -> float:
        """The time in which the requests that count were started."""
        return max(min(self._at, self._ends_at) - self._shape.warm_up, 0)

    def rate_of(self, measured: Distribution) -> float:
        """Only what also ended in that time, or a server that falls behind would seem to keep up."""
        return round((measured.count - measured.overdue) / self.seconds, 2) if self.seconds else 0

    def add(self, batches: Sequence[Batch]) -> None:
        """One from each worker, for the same second."""
        now = Distribution()
        for batch in batches:
            for label, samples in batch.steps.items():
                for distribution in (now, self.all, self._step(label)):
                    distribution.add(samples)
            now.add(batch.warm_up)
            self.iterations.add(batch.iterations)
            self.counts.update(batch.counts, warm_up=batch.warm_up.count)
            self.errors.update(batch.errors)
            self._examples = batch.examples | self._examples
            self._ends_at = min(self._ends_at, batch.ends_at)

        seconds = max(*(batch.at for batch in batches), self._at) - self._at
        self._at += seconds
        self._note_strain(batches, seconds)
        latency = now.latency()
        moment = Moment(
            at=round(self._at, 3),
            seconds=round(seconds, 3),
            users=sum(batch.users for batch in batches),
            requests=now.count,
            failed=now.failed,
            **(latency.model_dump(include={"p50", "p95", "p99"}) if latency else {}),
        )
        self._series.add(moment)

    def totals(self) -> Totals:
        passed, failed, error, unverified = (
            self.counts[f"checks {status}"] for status in ("passed", "failed", "error", "unverified")
        )
        return Totals(
            requests=self.all.count,
            requests_failed=self.counts["unanswered"],
            checks=passed + failed + error + unverified,
            checks_failed=failed + error,
            script_errors=sum(count for (kind, _), count in self.errors.items() if kind.startswith("script")),
            unverified=unverified,
        )

    def fill_in(self, figures: LoadFigures, *, is_final: bool) -> LoadFigures:
        """Percentiles take milliseconds each, so those of many steps wait for the end."""
        total, counts, iterations = self.all, self.counts, self.iterations
        arrivals = Arrivals(started=counts["started"], late=counts["late"], dropped=counts["dropped"])
        return figures.replace(
            seconds=round(self.seconds, 3),
            requests=total.count,
            failed=total.failed,
            error_percent=round(100 * total.failed / total.count, 6) if total.count else 0,
            rps=self.rate_of(total),
            latency=total.latency(),
            errors=self._error_counts(),
            steps=self._step_figures(has_times=is_final or len(self.steps) <= _MOST_LIVE_STEPS),
            iteration=IterationFigures(
                runs=iterations.count, failed=iterations.failed, latency=iterations.latency()
            ),
            arrivals=arrivals if self._shape.rate else None,
            warm_up_requests=counts["warm_up"],
            extra_exchanges=counts["extra"],
            generator=self._generator(),
            series=list(self._series.moments),
        )

    def _step(self, label: str) -> Distribution:
        if label not in self.steps and len(self.steps) >= MOST_STEPS and label.casefold() not in self._named:
            label = _OTHER_STEPS
        if label not in self.steps:
            self.steps[label] = Distribution()
        return self.steps[label]

    def _step_figures(self, *, has_times: bool) -> list[StepFigures]:
        in_order = dict.fromkeys(label for label in (*self._labels, *self.steps) if label in self.steps)
        return [
            StepFigures(
                name=label,
                requests=(step := self.steps[label]).count,
                failed=step.failed,
                rps=self.rate_of(step),
                latency=step.latency() if has_times else None,
            )
            for label in in_order
        ]

    def _error_counts(self) -> list[ErrorCount]:
        return [
            ErrorCount(
                kind=kind,
                step=step,
                count=count,
                example=shortened(self._examples[kind, step], _LONGEST_EXAMPLE),
            )
            for (kind, step), count in self.errors.most_common(_MOST_ERRORS)
        ]

    def _note_strain(self, batches: Sequence[Batch], seconds: float) -> None:
        if self._at <= self._shape.warm_up or not seconds:
            return
        busy = min(max(batch.busy_seconds for batch in batches), seconds)
        lag_ms = max(batch.lag_ms for batch in batches)
        self._measured += seconds
        self._busy += busy
        self._lag += lag_ms * seconds
        if busy > _BUSY_SHARE * seconds or lag_ms > _LAG_MS:  # lag alone means that others have the cores
            self._strained += seconds

    def _generator(self) -> Generator:
        seconds = self._measured or 1
        return Generator(
            workers=self._workers,
            busy_percent=round(100 * self._busy / seconds),
            lag_ms=round(self._lag / seconds, 1),
            is_bottleneck=self._measured >= 1 and self._strained > _STRAINED_SHARE * seconds,
        )
