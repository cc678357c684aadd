"""Counts and times that are added up in a fixed amount of memory."""

from hdrh.histogram import HdrHistogram

from sendoff.load.messages import Samples
from sendoff.model.load.results import Latency

_MICROSECONDS = 1000
_LONGEST = 3600 * 1000 * _MICROSECONDS
_DIGITS = 3


class Distribution:
    def __init__(self) -> None:
        self.count = self.failed = self.overdue = 0
        self._histogram = HdrHistogram(1, _LONGEST, _DIGITS)
        self._total_ms = 0.0

    def add(self, samples: Samples) -> None:
        self.count += samples.count
        self.failed += samples.failed
        self.overdue += samples.overdue
        for milliseconds, count in samples.rounded.items():
            self._histogram.record_value(min(round(milliseconds * _MICROSECONDS), _LONGEST), count)
            self._total_ms += milliseconds * count

    def percentile(self, share: float) -> float | None:
        histogram = self._histogram
        return self._in_ms(histogram.get_value_at_percentile(share)) if histogram.total_count else None

    def latency(self) -> Latency | None:
        histogram = self._histogram
        if not histogram.total_count:
            return None
        found = histogram.get_percentile_to_value_dict([50, 90, 95, 99])
        return Latency(
            min=self._in_ms(histogram.min_value),
            mean=round(self._total_ms / histogram.total_count, 3),
            max=self._in_ms(histogram.max_value),
            **{f"p{share}": self._in_ms(value) for share, value in found.items()},
        )

    def _in_ms(self, value: int) -> float:
        """A percentile is the top of its bucket, whose fourth digit would only be noise."""
        return float(f"{min(value, self._histogram.max_value) / _MICROSECONDS:.{_DIGITS}g}")
