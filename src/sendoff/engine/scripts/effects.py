"""What the scripts of one request said and decided."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sendoff.model.errors import Problem
from sendoff.model.results import LogLine


class Jump(NamedTuple):
    """`setNextRequest`: the name or id to go on with, or None to end the iteration."""

    target: str | None


@dataclass
class Scripted:
    logs: list[LogLine] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    visualization: str | None = None
    jump: Jump | None = None
    holds: bool = False
    """What a condition came to."""

    is_skipped: bool = False
    is_halted: bool = False
    """Whether a script failed so that no other runs for this request."""
