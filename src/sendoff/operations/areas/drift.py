"""Drift: what has changed or failed upstream, and the gate for CI."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from typing import Annotated

from pydantic import Field

from sendoff.capture.har import recordings_in
from sendoff.drift.learning import Intake, learn_from
from sendoff.drift.replaying import Gate, Replay, replay
from sendoff.drift.reporting import DriftReport, Warmup, bring_up_to_date, report_of, warmup_of
from sendoff.drift.sources import stored_since
from sendoff.drift.upstreams import upstream_named
from sendoff.model.drift import RISKS, Category, Risk
from sendoff.model.errors import UsageError
from sendoff.model.monitors import seconds_in
from sendoff.model.results import Verdict
from sendoff.model.traffic import Recording
from sendoff.operations.arguments import AnyText, Arguments, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.traffic_arguments import har_path
from sendoff.workspace.history import timestamp

__all__ = ["DriftReport", "Gate", "Intake", "Replay", "Warmup"]

UpstreamName = Annotated[AnyText, Field(description="Its host, with any port. By default all.")]

_AGENTS_PATIENCE_SECONDS = 20
_LONGEST_LOOK_BACK = timedelta(days=36_500)


class DriftEvents(Sized):
    upstream: UpstreamName = ""
    risk: Risk = Field(default="low", description="Only findings of this risk or higher.")
    category: Category | None = Field(default=None, description="Only findings of this category.")


@operation(
    Effect.READS,
    usage=Usage(
        title="List drift and incidents",
        when="to learn whether a provider has changed its responses or has been failing.",
        when_not="to compare two documents; use openapi_diff. To gate a HAR file, use replay_ci.",
        keywords="upstream third party silently changed shape removed field null enum baseline 5xx 429",
    ),
    example={},
)
async def drift_events(context: Context, arguments: DriftEvents) -> DriftReport:
    """Lists how captured and sent traffic departs from learned baselines (drift) or from its OpenAPI
    document (divergence), and its 5xx, 429 and unreachable calls (incidents). Only drift needs warm-up;
    before that, and with nothing found, the verdict is UNVERIFIABLE.
    """
    is_complete = await bring_up_to_date(context.session, patience_of(context))
    return report_of(
        context.workspace, arguments.upstream, arguments.risk, arguments.category, is_complete=is_complete
    )


class ReplayCi(Sized):
    files: Names = Field(default=(), description="HAR files. By default history and captured traffic.")
    upstream: UpstreamName = ""
    fail_on: AnyText = Field(default="high", description="The least risk that fails: high, medium or low.")
    since: AnyText = Field(default="", description="Of stored traffic, only the last 30m, 12h or the like.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Gate recordings against baselines",
        when="in CI or before a release, to fail when recorded responses no longer match frozen baselines.",
        when_not="to see what was noticed as traffic arrived; use drift_events.",
        keywords="offline har recorded traffic drift regression pipeline build risk tier",
    ),
    example={"fail_on": "medium"},
)
async def replay_ci(context: Context, arguments: ReplayCi) -> Replay:
    """Holds HAR files or stored recordings against frozen baselines, and sends nothing. Accepted findings
    and those below fail_on never fail it. No baselines or no recordings is UNVERIFIABLE.
    """
    session, tier = context.session, arguments.fail_on.strip().lower()
    fail_on = next((risk for risk in RISKS if risk == tier), None)
    if fail_on is None:
        reason = f'There is no risk tier "{arguments.fail_on}". Choose from: {", ".join(RISKS)}.'
        return Replay(verdict=Verdict.ERROR, reason=reason, fail_on=arguments.fail_on)

    since, only = _start_of(arguments), upstream_named(context.workspace, arguments.upstream)
    with suppress(TimeoutError):
        async with asyncio.timeout(patience_of(context)):
            await bring_up_to_date(session)
            files = arguments.files
            recordings = recordings_of(context, files) if files else stored_since(context.workspace, since)
            return await replay(session, recordings, only, fail_on, is_named=bool(files))
    reason = "There is too much traffic for one call. Narrow it with since, or run `sendoff drift replay`."
    return Replay(verdict=Verdict.UNVERIFIABLE, reason=reason, fail_on=fail_on)


class LearnDrift(Arguments):
    files: Names = ()


class Learned(Intake):
    warmup: Warmup


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def learn_drift(context: Context, arguments: LearnDrift) -> Learned:
    """Takes HAR files in as traffic: they warm baselines up, or are judged against those that are frozen."""
    recordings = recordings_of(context, arguments.files)
    await bring_up_to_date(context.session)
    intake = await learn_from(context.session, recordings)
    return Learned(**dict(intake), warmup=warmup_of(context.workspace))


def recordings_of(context: Context, files: tuple[str, ...]) -> list[Recording]:
    session, paths = context.session, [har_path(context, file) for file in files]
    return [it for path in paths for it in recordings_in(path, session.redactor, session.limits)]


def patience_of(context: Context) -> float | None:
    return _AGENTS_PATIENCE_SECONDS if context.caller.is_agent else None


def _start_of(arguments: ReplayCi) -> str:
    if not arguments.since:
        return ""
    if arguments.files:
        raise UsageError("invalid_arguments", "A HAR file is gated whole.", "Leave out since, or the files.")
    try:
        return timestamp(ago=min(timedelta(seconds=seconds_in(arguments.since)), _LONGEST_LOOK_BACK))
    except ValueError:
        hint = "Write it like 30m, 12h or 7d."
        raise UsageError("invalid_arguments", f'"{arguments.since}" is not a length of time.', hint) from None
