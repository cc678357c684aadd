"""Notes when each part of one send took place, for its trace."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter, time_ns

from sendoff.model.traces import Course, Part, span_id_of, trace_id_of

_MOST_PARTS = 200


class Tracer:
    def __init__(self) -> None:
        self.key = ""
        """The id of the run or the send whose trace it belongs to. Empty if none is kept."""

        self.parent = ""
        self._start_ns, self._began = time_ns(), perf_counter()
        self._marks: list[tuple[str, float, float]] = []

    def mark(self, name: str, began: float, ended: float) -> None:
        """The times are `perf_counter`'s."""
        if name == "send" and self._marks and self._marks[-1][0] == name:  # the headers, and then the body
            began = self._marks.pop()[1]
        if len(self._marks) < _MOST_PARTS:
            self._marks.append((name, began, ended))

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        began = perf_counter()
        try:
            yield
        finally:
            self.mark(name, began, perf_counter())

    def traceparent(self, history_id: str) -> str:
        """As W3C Trace Context has it, with the flag that says that it is recorded."""
        return f"00-{trace_id_of(self.key)}-{span_id_of(history_id)}-01"

    def course(self, iteration: int) -> Course:
        parts = [
            Part(name, _ms(began - self._began), _ms(ended - began)) for name, began, ended in self._marks
        ]
        return Course(
            self.key, self.parent, self._start_ns, _ms(perf_counter() - self._began), parts, iteration
        )


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 3)
