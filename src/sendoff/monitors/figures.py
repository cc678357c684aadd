"""How monitors stand: each one's state, its uptime by day, and each of its requests over recent runs."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from time import time
from typing import Literal

from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.monitors import Monitor, MonitorResult, UptimeDay, interval_text, uptime_of
from sendoff.model.refs import Ref
from sendoff.model.results import Outcome
from sendoff.model.runs import RequestResult
from sendoff.monitors.checking import is_down, why_down
from sendoff.monitors.subjects import subject_of
from sendoff.reports.breakdown import percentiles_of
from sendoff.workspace.named_files import MonitorFile
from sendoff.workspace.workspace import Workspace

_PERIODS_UNTIL_OVERDUE = 3

MonitorState = Literal["failing", "broken", "passing", "unchecked", "overdue", "paused", "waiting"]
"""`overdue` passed last time, but too long ago to count. `waiting` has never run here."""


class MonitorSummary(Model):
    name: str
    path: str
    state: MonitorState
    subject: str = ""
    """What it runs, by name."""

    environment: str | None = None
    schedule: str = ""
    next_run_at: str | None = None
    """If something keeps the schedule then."""

    runs_in_app: bool = False
    """Whether the app runs it on this machine. `sendoff monitor start` and `run --due` do in any case."""

    last_result: MonitorResult | None = None
    problem: Problem | None = None
    settings: Monitor | None = None
    ref: Ref


def summary_of(session: Session, file: MonitorFile) -> MonitorSummary:
    workspace, now = session.workspace, time()
    last, ref = workspace.monitor_log.latest(file.location), Ref(kind="monitor", path=file.location)
    summary = MonitorSummary(name=file.name, path=file.location, state="broken", last_result=last, ref=ref)
    try:
        monitor = file.document
        summary = summary.replace(settings=monitor, schedule=f"every {interval_text(monitor.seconds)}")
        subject = subject_of(workspace, monitor)
    except SendoffError as error:
        return summary.replace(problem=error.problem)

    slot = monitor.slot_at(now)
    due = slot + monitor.seconds if workspace.monitor_log.is_claimed(file.location, slot) else now
    return summary.replace(
        state=_state_of(monitor, last, now),
        subject=subject.title,
        environment=subject.environment.name if subject.environment else None,
        next_run_at=None if monitor.paused else f"{datetime.fromtimestamp(due, UTC):%Y-%m-%dT%H:%M:%SZ}",
        runs_in_app=file.location in session.grants.read().monitors,
    )


def _state_of(monitor: Monitor, last: MonitorResult | None, now: float) -> MonitorState:
    if monitor.paused:
        return "paused"
    if last is None:
        return "waiting"
    if last.status == "failed":
        return "failing"
    if now - datetime.fromisoformat(last.time).timestamp() > _PERIODS_UNTIL_OVERDUE * monitor.seconds:
        return "overdue"
    return "passing" if last.status == "passed" else "unchecked"


class Uptime(Model):
    monitor: str
    runs: int
    passed: int
    failed: int
    uptime: float | None
    """Per cent of the runs that passed or failed."""

    days: list[UptimeDay]
    """Oldest first, with those on which it did not run."""

    ref: Ref


def uptime(workspace: Workspace, file: MonitorFile, day_count: int) -> Uptime:
    today = datetime.now().astimezone().date()
    dates = [today - timedelta(days=back) for back in reversed(range(day_count))]
    known = workspace.monitor_log.days_since(file.location, dates[0])
    days = [known.get(date.isoformat()) or UptimeDay(date=date.isoformat()) for date in dates]
    passed, failed = sum(day.passed for day in days), sum(day.failed for day in days)
    return Uptime(
        monitor=file.name,
        runs=sum(day.runs for day in days),
        passed=passed,
        failed=failed,
        uptime=uptime_of(passed, failed),
        days=days,
        ref=Ref(kind="monitor", path=file.location),
    )


class WatchedRequest(Model):
    name: str
    folder: str
    method: str
    sends: int
    failures: int
    median_ms: float | None
    p95_ms: float | None
    latest_failure: str | None
    latest_failure_at: str | None
    history_id: str | None
    """Of that failure."""

    ref: Ref | None


def watched_requests(workspace: Workspace, file: MonitorFile, run_count: int) -> list[WatchedRequest]:
    """Those that fail most come first, and then the slowest."""
    sends = defaultdict[tuple[str, str, Ref | None], list[tuple[str, RequestResult]]](list)
    for ran in workspace.monitor_log.newest(file.location, run_count):
        for result in workspace.runs.results(ran.run_id) if ran.run_id else ():
            if result.outcome is not Outcome.SKIPPED and (result.is_request or is_down(result)):
                sends[result.folder, result.name, result.ref].append((ran.time, result))
    return sorted(map(_watched, sends.values()), key=lambda it: (-it.failures, -(it.p95_ms or 0)))


def _watched(sends: list[tuple[str, RequestResult]]) -> WatchedRequest:
    """`sends` are newest first, each with the time of its run."""
    newest = sends[0][1]
    failures = [(time, result) for time, result in sends if is_down(result)]
    answered = sorted(result.duration_ms for _, result in sends if result.status is not None)
    times = percentiles_of(answered) if answered else None
    return WatchedRequest(
        name=newest.name,
        folder=newest.folder,
        method=newest.method,
        sends=len(sends),
        failures=len(failures),
        median_ms=times.p50_ms if times else None,
        p95_ms=times.p95_ms if times else None,
        latest_failure=why_down(failures[0][1]) if failures else None,
        latest_failure_at=failures[0][0] if failures else None,
        history_id=(failures[0][1].history_id or None) if failures else None,
        ref=newest.ref,
    )
