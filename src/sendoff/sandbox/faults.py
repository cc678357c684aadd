"""The faults that are armed, and which of them a request or a webhook meets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from random import Random
from time import monotonic

from sendoff.model.errors import LimitError
from sendoff.model.faults import Fault
from sendoff.model.sandbox import ArmedFault
from sendoff.model.settings import Limits
from sendoff.sandbox.journal import Entry, Journal
from sendoff.sandbox.messages import path_fits


@dataclass
class _Armed:
    fault: Fault
    is_of_mode: bool
    random: Random
    strikes: int = 0
    first_strike: float | None = None

    @property
    def is_spent(self) -> bool:
        count, duration = self.fault.count, self.fault.duration
        if duration is not None and self.first_strike and monotonic() - self.first_strike >= duration / 1000:
            return True
        return count is not None and self.strikes >= count

    def strike(self) -> bool:
        if self.is_spent or self.random.random() >= self.fault.probability:
            return False
        self.strikes += 1
        self.first_strike = self.first_strike or monotonic()
        return True


class Faults:
    def __init__(self, limits: Limits, seed: int) -> None:
        self._most = limits.sandbox_faults
        self._seed = seed
        self._armed: list[_Armed] = []

    def arm(self, fault: Fault, *, is_of_mode: bool = False) -> None:
        """Each has dice of its own, so the same seed fails the same requests."""
        if len(self._armed) >= self._most:
            raise LimitError("The number of faults", "sandboxFaults", self._most)
        self._armed.append(_Armed(fault, is_of_mode, Random(f"{self._seed} {len(self._armed)}")))

    def clear(self, method: str = "", path: str = "") -> None:
        self._armed = [
            it
            for it in self._armed
            if not (method in ("", it.fault.method) and path_fits(path, it.fault.path))
        ]

    def clear_those_of_mode(self) -> None:
        self._armed = [it for it in self._armed if not it.is_of_mode]

    def shown(self) -> list[ArmedFault]:
        return [
            ArmedFault(fault=it.fault, strikes=it.strikes, is_spent=it.is_spent, is_of_mode=it.is_of_mode)
            for it in self._armed
        ]

    def met_by(self, entry: Entry, journal: Journal) -> list[Fault]:
        """Every latency adds up. Of the other kinds, the first that strikes comes last."""
        aimed = [it for it in self._armed if _is_aimed_at(it.fault, entry, journal)]
        delays = [it.fault for it in aimed if it.fault.kind == "latency" and it.strike()]
        return [*delays, *_first_to_strike(it for it in aimed if it.fault.kind != "latency")]

    def met_by_event(self, event: str) -> Fault | None:
        aimed = (it for it in self._armed if it.fault.is_of_webhooks and event_fits(it.fault.event, event))
        return next(_first_to_strike(aimed), None)


def event_fits(wanted: str, event: str) -> bool:
    return wanted in ("", event) or fnmatchcase(event, wanted)


def _is_aimed_at(fault: Fault, entry: Entry, journal: Journal) -> bool:
    """A request for no route, such as a probe of whether the server is up, uses up no fault."""
    is_of_method = not fault.is_of_webhooks and fault.method in ("", "*", entry.call.method)
    return is_of_method and bool(entry.template) and journal.is_at(fault.path, entry)


def _first_to_strike(aimed: Iterable[_Armed]) -> Iterator[Fault]:
    for armed in aimed:
        if armed.strike():
            yield armed.fault
            return
