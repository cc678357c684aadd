"""What has been found, and how much that rests on."""

import asyncio
from contextlib import suppress

from sendoff.drift.files import BaselineFiles
from sendoff.drift.learning import catch_up, freeze_what_is_warm
from sendoff.drift.ledger import Ledger
from sendoff.drift.upstreams import Upstreams, upstream_named
from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.drift import Category, DriftEvent, Risk, Standing, reaches
from sendoff.model.errors import ExitCode, suggest
from sendoff.model.results import Verdict
from sendoff.model.wording import counted
from sendoff.workspace.workspace import Workspace

_INVISIBLE = "An endpoint without traffic is invisible: nothing here says that it is unchanged."
_REGARDLESS = "Incidents and divergence need no warm-up, and would have been reported."


class Warmup(Model):
    min_samples: int
    min_hours: float
    warmed_up: int
    warming: int
    families: list[Standing]
    notice: str = _INVISIBLE

    @property
    def gate(self) -> str:
        return f"{counted(self.min_samples, 'sample')} over {self.min_hours:g} hours"

    def progress_of(self, standing: Standing) -> str:
        if standing.hours is None:
            return f"{standing.samples:,}"
        hours = f", {standing.hours:g} of {self.min_hours:g} h" if self.min_hours else ""
        return f"{standing.samples:,} of {self.min_samples:,}{hours}"


class DriftReport(Model):
    verdict: Verdict
    reason: str
    events: list[DriftEvent]
    accepted: list[DriftEvent]
    warmup: Warmup
    warnings: list[str] = []

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


async def bring_up_to_date(session: Session, patience: float | None = None) -> bool:
    """Says whether all traffic was taken in within `patience` seconds. The rest waits for the next time."""
    is_complete = False
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            is_complete = await catch_up(session)
    freeze_what_is_warm(session)
    return is_complete


def events_of(workspace: Workspace, least_risk: Risk = "low") -> list[DriftEvent]:
    """The gravest first. Those that were accepted have a `because`."""
    upstreams = Upstreams(workspace)
    return [
        event.replace(because=upstreams[event.upstream].why_accepted(event.fingerprint))
        for event in workspace.kept(Ledger).events(least_risk)
    ]


async def glance(session: Session) -> bool:
    """Take in one batch at most, and say whether that leaves nothing to be judged."""
    workspace = session.workspace
    has_frozen = workspace.kept(BaselineFiles).read() or workspace.kept(Ledger).has_frozen()
    return not has_frozen or await catch_up(session, most_batches=1)


def pressing_events(workspace: Workspace) -> list[DriftEvent]:
    """Newest first. An incident of Sendoff's own sending shows as a failing request, run or monitor."""
    events = (it for it in events_of(workspace, "high") if not it.because)
    pressing = (
        it
        for it in events
        if it.category == "drift" or (it.category == "incident" and it.example.source in ("capture", "har"))
    )
    return sorted(pressing, key=lambda it: it.last_seen, reverse=True)


def warmup_of(workspace: Workspace, upstream: str = "") -> Warmup:
    settings = workspace.manifest().drift
    families = [
        it.standing_of(tally) for it in Upstreams(workspace).wanted(upstream) for tally in it.tallies()
    ]
    frozen = sum(it.state == "frozen" for it in families)
    return Warmup(
        min_samples=settings.warmup_samples,
        min_hours=settings.warmup_hours,
        warmed_up=frozen,
        warming=len(families) - frozen,
        families=families,
    )


def report_of(
    workspace: Workspace, given: str, risk: Risk, category: Category | None, *, is_complete: bool
) -> DriftReport:
    name = upstream_named(workspace, given)
    known = [it for it in events_of(workspace) if name in ("", it.upstream)]
    wanted = [it for it in known if reaches(it.risk, risk) and category in (None, it.category)]
    events, warmup = [it for it in wanted if not it.because], warmup_of(workspace, name)
    with_frozen = sorted({it.upstream for it in warmup.families if it.state == "frozen"})

    if events:
        verdict, reason = Verdict.FINDINGS, f"{summary_of(events)}."
    elif not is_complete:
        verdict, reason = Verdict.UNVERIFIABLE, "Some of the traffic has not been read yet. Ask again."
    elif not warmup.warmed_up:
        verdict, reason = Verdict.UNVERIFIABLE, f"{why_not_warm(workspace, name, warmup)} {_REGARDLESS}"
    elif not any(map(workspace.kept(Ledger).has_seen, with_frozen)):
        verdict = Verdict.UNVERIFIABLE
        reason = (
            f"This machine has seen no traffic to hold against the baselines of {', '.join(with_frozen)}."
        )
    else:
        ready = counted(warmup.warmed_up, "baseline")
        verdict, reason = (
            Verdict.CLEAN,
            f"Nothing was found, with {ready} warmed up and {warmup.warming:,} warming.",
        )

    if others := sum(not it.because for it in known) - len(events):
        reason += f" The filter leaves out {counted(others, 'finding')}."
    return DriftReport(
        verdict=verdict,
        reason=reason,
        events=events,
        accepted=[it for it in wanted if it.because],
        warmup=warmup,
        warnings=_warnings(workspace),
    )


def summary_of(events: list[DriftEvent]) -> str:
    risks = [it.risk for it in events]
    each = ", ".join(f"{risks.count(risk):,} {risk}" for risk in dict.fromkeys(risks))
    return f"{counted(len(events), 'finding')}: {each}"


def why_not_warm(workspace: Workspace, name: str, warmup: Warmup) -> str:
    if not warmup.families:
        others = Upstreams(workspace).names()
        advice = f" {suggest(name, others)}" if name and others else ""
        subject = f"{name} has no baselines" if name else "There are no baselines"
        return f"{subject} yet: 0 samples were seen, and warm-up takes {warmup.gate}.{advice}"

    best = max(warmup.families, key=lambda it: it.samples)
    seen = counted(sum(it.samples for it in warmup.families), "sample")
    return (
        f"No endpoint{f' of {name}' if name else ''} has passed the warm-up of {warmup.gate}. Of {seen} "
        f"seen, {best.endpoint} has the most: {best.samples:,} over {best.hours:g} hours."
    )


def _warnings(workspace: Workspace) -> list[str]:
    most = workspace.limits.drift_baselines
    if workspace.kept(Ledger).count_baselines() < most:
        return []
    return [
        f"No new endpoint is learned past the limit driftBaselines ({most:,}). Reset or ignore an upstream."
    ]
