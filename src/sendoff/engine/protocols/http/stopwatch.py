"""Time the phases of a request from httpcore's trace events."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from sendoff.engine.tracer import Tracer
from sendoff.model.results import Timing

_PHASES = {
    "connect_tcp": "connect_ms",
    "start_tls": "tls_ms",
    "send_request_headers": "send_ms",
    "send_request_body": "send_ms",
    "receive_response_headers": "wait_ms",
    "receive_response_body": "download_ms",
}
_SPAN_NAMES = {"dns_ms": "DNS", "connect_ms": "TCP", "tls_ms": "TLS"}


class Stopwatch:
    def __init__(self, tracer: Tracer | None = None) -> None:
        self._tracer = tracer
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._phase_began = 0.0
        self._paused_seconds = 0.0

    @property
    def elapsed_ms(self) -> float:
        return sum(self._seconds.values()) * 1000

    @contextmanager
    def measure(self, phase: str) -> Iterator[None]:
        began = perf_counter()
        try:
            yield
        finally:
            self._add(phase, perf_counter() - began)

    @contextmanager
    def paused(self) -> Iterator[None]:
        began = perf_counter()
        try:
            yield
        finally:
            self._paused_seconds += perf_counter() - began

    @contextmanager
    def rest_as(self, phase: str) -> Iterator[None]:
        """Whatever time in here is neither measured as another phase nor paused."""
        began = perf_counter() - self._accounted_seconds
        try:
            yield
        finally:
            if (rest := perf_counter() - self._accounted_seconds - began) > 0:
                self._add(phase, rest)

    @property
    def _accounted_seconds(self) -> float:
        return sum(self._seconds.values()) + self._paused_seconds

    async def trace(self, event: str, details: object) -> None:
        _, step, moment = event.split(".")
        if step not in _PHASES:
            return
        if moment == "started":
            self._phase_began = perf_counter()
        else:
            self._add(_PHASES[step], perf_counter() - self._phase_began)

    def _add(self, phase: str, seconds: float) -> None:
        """It has just ended."""
        self._seconds[phase] += seconds
        if self._tracer:
            now = perf_counter()
            self._tracer.mark(_SPAN_NAMES.get(phase) or phase.removesuffix("_ms"), now - seconds, now)

    def timing(self) -> Timing:
        """The total is the sum of the phases, so it leaves out any wait for a person's answer."""
        phases = {phase: round(seconds * 1000, 2) for phase, seconds in self._seconds.items()}
        return Timing(total_ms=round(sum(phases.values()), 2), **phases)
