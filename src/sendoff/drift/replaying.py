"""The gate for CI: recordings against frozen baselines. It learns nothing from them, and sends nothing."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable

from sendoff.drift.changes import Change, incident_in
from sendoff.drift.documents import Documents
from sendoff.drift.observations import Observation, Observer
from sendoff.drift.reporting import summary_of, warmup_of, why_not_warm
from sendoff.drift.routes import Route
from sendoff.drift.upstreams import Upstream, Upstreams
from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.drift import DriftEvent, Risk, reaches
from sendoff.model.errors import ExitCode
from sendoff.model.results import Verdict
from sendoff.model.traffic import Recording
from sendoff.model.wording import counted

_BETWEEN_TURNS = 100


class Skipped(Model):
    before_warmup: int = 0
    without_baseline: int = 0
    without_body: int = 0
    """Its status was a known one, but its body was not kept whole."""


class Gate(Model):
    """How one upstream fared."""

    verdict: Verdict
    reason: str
    gated: int
    skipped: Skipped
    findings: list[DriftEvent]
    accepted: list[DriftEvent]
    without_recordings: list[str]
    """The frozen baselines that nothing was held against."""


class Replay(Model):
    verdict: Verdict
    reason: str
    fail_on: str
    upstreams: dict[str, Gate] = {}

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.BAD_USAGE if self.is_error else self.verdict.exit_code

    @property
    def is_error(self) -> bool:
        return self.verdict is Verdict.ERROR


class _Sitting:
    """One upstream's part of a replay."""

    def __init__(self) -> None:
        self.gated = 0
        self.skipped = Counter[str]()
        self.events: dict[str, DriftEvent] = {}
        self.exercised: set[str] = set()

    def hold(self, observation: Observation, upstream: Upstream, *, is_named: bool) -> None:
        route = upstream.route_of(observation)
        since = upstream.frozen_since(route, observation.status_class)
        if since is None:
            self.skipped["without_baseline"] += 1
        elif not is_named and observation.recording.time <= since:
            self.skipped["before_warmup"] += 1
        elif incident := incident_in(observation.recording):
            self._count([incident], observation, route)
        else:
            self._compare(observation, upstream, route)

    def _compare(self, observation: Observation, upstream: Upstream, route: Route) -> None:
        changes = []
        if change := upstream.new_status_in(observation, route):
            changes.append(change)
            if not upstream.why_accepted(observation.event_of(change, route).fingerprint):
                self._count(changes, observation, route)
                return

        tally = upstream.tally_at(route, observation.status_class)
        if tally and tally.is_frozen and observation.is_whole:
            self.exercised.add(tally.name)
            changes += upstream.changes_in(observation, tally, is_replayed=True)
            self._count(changes, observation, route)
        elif changes:
            self._count(changes, observation, route)
        else:
            self.skipped["without_body" if tally and tally.is_frozen else "without_baseline"] += 1

    def _count(self, changes: list[Change], observation: Observation, route: Route) -> None:
        self.gated += 1
        for event in (observation.event_of(change, route) for change in changes):
            known = self.events.get(event.fingerprint)
            self.events[event.fingerprint] = known.joined_with(event) if known else event


async def replay(
    session: Session, recordings: Iterable[Recording], only: str, fail_on: Risk, *, is_named: bool
) -> Replay:
    """Of recordings that were not `named` but are simply there, only upstreams with a baseline are gated."""
    observer, upstreams = Observer(session, await Documents.of(session)), Upstreams(session.workspace)
    sittings = defaultdict[str, _Sitting](_Sitting)
    for number, recording in enumerate(recordings, start=1):
        observation = observer.observe(recording)
        if observation and only in ("", observation.upstream):
            upstream = upstreams[observation.upstream]
            sittings[upstream.name].hold(observation, upstream, is_named=is_named)
        if number % _BETWEEN_TURNS == 0:
            await asyncio.sleep(0)

    frozen = {it.name for it in upstreams.wanted(only) if any(tally.is_frozen for tally in it.tallies())}
    names = {only} if only else frozen | set(sittings if is_named or not frozen else ())
    gates = {name: _gate_of(session, upstreams[name], sittings[name], fail_on) for name in sorted(names)}
    verdict, reason = _verdict_of(gates)
    return Replay(verdict=verdict, reason=reason, fail_on=fail_on, upstreams=gates)


def _gate_of(session: Session, upstream: Upstream, sitting: _Sitting, fail_on: Risk) -> Gate:
    def excuse(event: DriftEvent) -> str | None:
        is_below = not reaches(event.risk, fail_on)
        return upstream.why_accepted(event.fingerprint) or (
            f"Its risk is below {fail_on}." if is_below else None
        )

    events = sorted(
        (it.replace(because=excuse(it)) for it in sitting.events.values()), key=lambda it: it.order
    )
    findings, skipped = [it for it in events if not it.because], Skipped(**sitting.skipped)
    frozen = [it.name for it in upstream.tallies() if it.is_frozen]

    if findings:
        verdict, reason = Verdict.FINDINGS, f"{upstream.name} has {summary_of(findings)}."
    elif not frozen:
        warmup = warmup_of(session.workspace, upstream.name)
        verdict, reason = Verdict.UNVERIFIABLE, why_not_warm(session.workspace, upstream.name, warmup)
    elif not sitting.gated:
        verdict = Verdict.UNVERIFIABLE
        reason = f"{upstream.name} has no recordings to hold against its baselines.{_of_skipped(skipped)}"
    else:
        passed = counted(sitting.gated, "recording")
        verdict, reason = Verdict.CLEAN, f"{passed} of {upstream.name} passed.{_of_skipped(skipped)}"

    return Gate(
        verdict=verdict,
        reason=reason,
        gated=sitting.gated,
        skipped=skipped,
        findings=findings,
        accepted=[it for it in events if it.because],
        without_recordings=[name for name in frozen if name not in sitting.exercised],
    )


def _of_skipped(skipped: Skipped) -> str:
    causes = {
        "from before the end of warm-up": skipped.before_warmup,
        "with no frozen baseline": skipped.without_baseline,
        "without a whole body": skipped.without_body,
    }
    told = ", ".join(f"{number:,} {cause}" for cause, number in causes.items() if number)
    return f" Skipped: {told}." if told else ""


def _verdict_of(gates: dict[str, Gate]) -> tuple[Verdict, str]:
    for verdict in (Verdict.FINDINGS, Verdict.UNVERIFIABLE, Verdict.CLEAN):
        if reasons := [it.reason for it in gates.values() if it.verdict is verdict]:
            return verdict, " ".join(reasons)
    return Verdict.UNVERIFIABLE, "There are no baselines and no recordings."
