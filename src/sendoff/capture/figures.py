"""Captured traffic in numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from sendoff.model.base import Model
from sendoff.model.capture import TUNNEL, Line
from sendoff.reports.breakdown import percentiles_of

_MOST_GROUPS = 20
_MOST_SLOW = 5


class Tally(Model):
    exchanges: int
    failed: int
    """With no response, or a status of 400 or more."""

    body_bytes: int
    median_ms: float | None
    p95_ms: float | None


class Group(Tally):
    name: str


class Figures(Tally):
    first: str | None
    last: str | None
    statuses: dict[str, int]
    methods: dict[str, int]
    hosts: list[Group]
    programs: list[Group]
    slowest: list[Line]


def figures_of(lines: list[Line]) -> Figures:
    return Figures(
        **dict(_tally(lines)),
        first=min((line.time for line in lines), default=None),
        last=max((line.time for line in lines), default=None),
        statuses=dict(sorted(Counter(map(_class_of, lines)).items())),
        methods=dict(Counter(line.method for line in lines).most_common()),
        hosts=_groups(lines, lambda line: line.host),
        programs=_groups(lines, lambda line: line.program_name or "unknown"),
        slowest=sorted(lines, key=lambda line: -line.duration_ms)[:_MOST_SLOW],
    )


def _class_of(line: Line) -> str:
    if line.status:
        return f"{line.status // 100}xx"
    return "tunnel" if line.method == TUNNEL and not line.error else "no response"


def _tally(lines: list[Line]) -> Tally:
    times = sorted(line.duration_ms for line in lines if line.status)
    spread = percentiles_of(times) if times else None
    median, p95 = (spread.p50_ms, spread.p95_ms) if spread else (None, None)
    return Tally(
        exchanges=len(lines),
        failed=sum(line.has_failed for line in lines),
        body_bytes=sum(line.body_bytes for line in lines),
        median_ms=median,
        p95_ms=p95,
    )


def _groups(lines: Iterable[Line], name_of: Callable[[Line], str]) -> list[Group]:
    members = defaultdict[str, list[Line]](list)
    for line in lines:
        members[name_of(line)].append(line)
    largest = sorted(members, key=lambda name: -len(members[name]))[:_MOST_GROUPS]
    return [Group(name=name, **dict(_tally(members[name]))) for name in largest]
