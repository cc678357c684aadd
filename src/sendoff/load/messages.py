"""What passes between the calling process and a worker. Both are this very program, so it is pickled."""

import pickle
import struct
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf

from sendoff.model.errors import Problem

LENGTH = struct.Struct("!Q")


class Word(Enum):
    READY = auto()
    GO = auto()
    STOP = auto()


@dataclass
class Samples:
    count: int = 0
    failed: int = 0
    times: list[float] = field(default_factory=list)
    """Milliseconds, until `compact` moves them to `rounded`."""

    rounded: Counter[float] = field(default_factory=Counter)
    overdue: int = 0
    """Those that ended after the test did, and so are no part of its throughput."""

    def compact(self) -> None:
        """To three digits, which leaves the calling process far fewer to add up."""
        self.rounded.update(float(f"{time:.3g}") for time in self.times)
        self.times = []


@dataclass
class Batch:
    """What one worker has seen since its last batch."""

    at: float = 0
    ends_at: float = inf
    """Seconds from the start, like `at`. A stop brings it forward."""

    users: int = 0
    """The most that were at work at once."""

    steps: defaultdict[str, Samples] = field(default_factory=lambda: defaultdict(Samples))
    warm_up: Samples = field(default_factory=Samples)
    iterations: Samples = field(default_factory=Samples)
    errors: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By kind and step."""

    examples: dict[tuple[str, str], str] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    busy_seconds: float = 0
    lag_ms: float = 0
    problem: Problem | None = None
    """What ended the worker early."""

    is_last: bool = False


def framed(message: object) -> bytes:
    content = pickle.dumps(message)
    return LENGTH.pack(len(content)) + content
