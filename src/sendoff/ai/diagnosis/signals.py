"""How a flaky test's failing runs differ from its passing ones, and the pattern that this suggests."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from statistics import median
from typing import NamedTuple

from sendoff.ai.diagnosis.failures import Objection, objections_in
from sendoff.ai.diagnosis.symptoms import message_in
from sendoff.ai.stored import LATEST, Stored, leaves_of, responses_of
from sendoff.ai.subjects import Subject, subject_at
from sendoff.engine.session import Session
from sendoff.insight.flakiness import track_of
from sendoff.model import exact_json
from sendoff.model.assist import Difference, Flakiness, Pattern, Side
from sendoff.model.errors import UsageError
from sendoff.model.flows.history import Appearance, Track
from sendoff.model.flows.passes import BAD_STATUSES
from sendoff.model.locations import path_to
from sendoff.model.refs import Ref
from sendoff.model.wording import duration_text, shortened

_ABSENT = "absent"
_MOST_DIFFERENCES = 8
_LONGEST_VALUE = 80
_MUCH_SLOWER = 2
_NOTICEABLE_MS = 50
_UNFINISHED = re.compile(
    r"pending|processing|queued|progress|running|waiting|started|creating", re.IGNORECASE
)
_TAKEN = re.compile(r"already|duplicate|unique|taken", re.IGNORECASE)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d|\b1\d{9}(\d{3})?\b")


class Guess(NamedTuple):
    pattern: Pattern
    why: str


_TOO_EARLY = Guess("timing", "Its failures seem to look before the work is done.")


@dataclass(frozen=True)
class Signals:
    subject: Subject
    track: Track
    passing: list[Stored]
    failing: list[Stored]

    @property
    def failed_runs(self) -> list[Appearance]:
        return [run for run in self.track.runs if run.outcome in BAD_STATUSES]

    @property
    def environment(self) -> str | None:
        """That of its newest failure."""
        return (self.failed_runs or self.track.runs)[0].environment

    @cached_property
    def objections(self) -> list[Objection]:
        checks = (it.exchange.checks for it in self.failing if it.exchange)
        return [objection for it in checks for objection in objections_in(it, self.subject)]

    def described(self) -> Flakiness:
        track, guess = self.track, next(self._guesses())
        passed = _side([run for run in track.runs if run.outcome in ("passed", "unchecked")])
        failed = _side(self.failed_runs)
        return Flakiness(
            test_id=track.test_id,
            title=track.title,
            is_flaky=track.is_flaky,
            pass_rate=round(track.passed / max(track.passed + track.failed, 1), 2),
            flips=track.flips,
            passed_after_retry=track.passed_after_retry,
            passed=passed,
            failed=failed,
            signature=[*_outward_differences(passed, failed), *self._fields[:_MOST_DIFFERENCES]],
            likely_pattern=guess.pattern,
            why=guess.why,
            ref=track.ref,
        )

    @cached_property
    def _fields(self) -> list[Difference]:
        """The values that no failure shares with a pass. One that is new each time, as an id is, is noise."""
        good, bad = ([leaves_of(it) for it in side] for side in (self.passing, self.failing))
        found = []
        for place in dict.fromkeys(place for body in (*bad, *good) for place in body) if good and bad else ():
            usual, odd = (
                [exact_json.dumps(body[place]) if place in body else _ABSENT for body in side]
                for side in (good, bad)
            )
            is_steady = len(set(usual)) == 1 or set(odd) == {_ABSENT}
            if is_steady and not set(usual) & set(odd):
                found.append(Difference(what=path_to(place), passing=_listed(usual), failing=_listed(odd)))
        return found

    def _guesses(self) -> Iterator[Guess]:
        """The likeliest first."""
        statuses = {run.status for run in self.failed_runs}
        if not self.failed_runs and not self.track.passed_after_retry:
            yield Guess("unknown", "It has not failed in these runs.")
        if not self.track.passed:
            yield Guess("unknown", "It has not passed in these runs, so it is broken and not flaky.")
        if HTTPStatus.TOO_MANY_REQUESTS in statuses:
            yield Guess("rate limit", "Its failures are answered with 429.")
        if HTTPStatus.CONFLICT in statuses or any(
            _TAKEN.search(message_in(it)) for it in self.failing if it.is_error
        ):
            yield Guess("data collision", "The API says that what it sends is there already.")
        if any(run.status is None and "within" in (run.message or "") for run in self.failed_runs):
            yield Guess("timing", "Its failures run out of time.")
        if any(status is None or status >= HTTPStatus.INTERNAL_SERVER_ERROR for status in statuses):
            yield Guess("external dependency", "Its failures get a server error, or no response.")
        if statuses & {HTTPStatus.ACCEPTED, HTTPStatus.NOT_FOUND}:
            yield _TOO_EARLY
        yield from self._guesses_from_checks()

    def _guesses_from_checks(self) -> Iterator[Guess]:
        kinds = {it.result.type for it in self.objections}
        got = " ".join(it.result.actual or "" for it in self.objections)
        if _UNFINISHED.search(got):
            yield _TOO_EARLY
        if kinds & {"latency", "until"}:
            yield Guess("timing", "Its failures are too slow for one of its checks.")
        if any(_is_reordered(bad, good) for bad in self.failing for good in self.passing[:1]):
            yield Guess("ordering", "A failing response has the same items in another order.")
        if _MOMENT.search(got):
            yield Guess("time-dependent", "The check that fails is of a date or a time.")
        if self.objections:
            yield Guess("shared state", "The same request finds other data from one run to the next.")
        yield Guess("unknown", "No failing response is kept, as when it only passed after a retry.")


def signals_of(session: Session, ref: Ref, row: int = 1) -> Signals:
    """Of a whole file, it takes the step that is least steady."""
    workspace = session.workspace
    file = workspace.tests.find(ref.path or "")
    file.refuse_if_broken()
    keys = [file.graph.find(ref.step).key] if ref.step else list(file.graph.nodes)
    tracks = [track_of(workspace, file, key, row=row, runs=LATEST, environment=None) for key in keys]
    track = max(tracks, key=lambda it: (it.flips + it.passed_after_retry, it.failed), default=None)
    if not (track and track.runs):
        raise UsageError("not_run", f"{file.location} has no runs to look at.", "Run it a few times first.")

    subject = subject_at(workspace, track.ref)
    responses = list(responses_of(session, subject, row))
    passing = [it for it in responses if not it.has_failed]
    return Signals(subject, track, passing, [it for it in responses if it.has_failed])


def _side(runs: Sequence[Appearance]) -> Side:
    return Side(
        runs=len(runs),
        statuses=dict(Counter(str(run.status or "none") for run in runs)),
        environments=dict(Counter(run.environment or "none" for run in runs)),
        median_ms=round(median(run.duration_ms for run in runs), 1) if runs else None,
    )


def _outward_differences(passed: Side, failed: Side) -> Iterator[Difference]:
    if passed.median_ms is None or failed.median_ms is None:
        return
    if failed.statuses.keys() - passed.statuses.keys():
        yield Difference(what="status", passing=_listed(passed.statuses), failing=_listed(failed.statuses))
    if failed.environments.keys() != passed.environments.keys():
        usual, odd = _listed(passed.environments), _listed(failed.environments)
        yield Difference(what="environment", passing=usual, failing=odd)
    if failed.median_ms > _MUCH_SLOWER * passed.median_ms + _NOTICEABLE_MS:
        usual, odd = duration_text(passed.median_ms), duration_text(failed.median_ms)
        yield Difference(what="median time", passing=usual, failing=odd)


def _listed(values: Sequence[str] | dict[str, int]) -> str:
    return shortened(", ".join(dict.fromkeys(values)), _LONGEST_VALUE)


def _is_reordered(one: Stored, other: Stored) -> bool:
    """Whether the values inside lists are the same, and only their positions differ."""
    placed = [
        [
            (place, exact_json.dumps(it))
            for place, it in leaves_of(response).items()
            if int in map(type, place)
        ]
        for response in (one, other)
    ]
    unplaced = [
        Counter((*(key for key in place if isinstance(key, str)), value) for place, value in leaves)
        for leaves in placed
    ]
    return unplaced[0] == unplaced[1] and set(placed[0]) != set(placed[1])
