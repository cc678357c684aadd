"""Running monitors: one now, those that are due, or all of them for as long as a process lasts."""

import asyncio

from sendoff.drift.following import Follower
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, Problem, UsageError
from sendoff.model.events import MonitorRan, MonitorStalled, RunEvent
from sendoff.model.monitors import MonitorResult
from sendoff.model.results import Verdict
from sendoff.model.runs import RequestResult
from sendoff.monitors.alerts import send_trial
from sendoff.monitors.authority import authority_for
from sendoff.monitors.checking import Checking, why_down
from sendoff.monitors.schedule import Schedule
from sendoff.operations.areas.monitors import NamesMonitor
from sendoff.operations.arguments import AllowProduction, Arguments, Sized
from sendoff.operations.definition import Context, Effect, Listener, Usage, operation
from sendoff.reports.report import Failure
from sendoff.workspace.workspace import Workspace


class RunMonitor(Sized, NamesMonitor):
    allow_production: AllowProduction = False


class MonitorRun(Model):
    verdict: Verdict
    run_id: str | None
    result: MonitorResult | None = None
    """Absent while it is still running."""

    failures: list[Failure] = []
    hint: str | None = None

    @property
    def exit_code(self) -> ExitCode:
        return self.result.exit_code if self.result else ExitCode.COULD_NOT_RUN


def _unheard(_: Workspace) -> "set[asyncio.Task[MonitorResult]]":
    """Runs that have outlived their calls. asyncio itself holds a task only weakly."""
    return set()


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run a monitor now",
        when="to see whether a failing monitor is mended, without waiting for its schedule.",
        when_not="for what is no monitor; use run_collection or run_tests.",
        keywords="trigger scheduled check immediately recheck",
        declares_output=True,
    ),
    example={"monitor": "Orders work"},
)
async def run_monitor(context: Context, arguments: RunMonitor) -> MonitorRun:
    """Runs a monitor once, also a paused one, and returns its result and the requests that failed. The run
    counts toward its uptime and its alerts.
    """
    session, file = context.session, context.workspace.monitors.find(arguments.monitor)
    authority = authority_for(session, file, context.caller, allow_production=arguments.allow_production)
    checking = Checking(session, authority, file, is_scheduled=False)
    listeners = [context.listener]

    async def run_in_turn() -> MonitorResult:
        with context.workspace.monitor_log.turn_of(file.location) as has_turn:
            if not has_turn:
                raise UsageError("already_running", f'"{file.name}" is running now.', "Wait for its result.")
            return await checking.carry_out(lambda event: _tell_all(listeners, event))

    task, unheard = asyncio.create_task(run_in_turn()), context.workspace.kept(_unheard)
    unheard.add(task)
    task.add_done_callback(unheard.discard)
    try:
        await asyncio.wait([task], timeout=context.caller.patience)
    except asyncio.CancelledError:
        task.cancel()
        await asyncio.wait([task])
        raise
    finally:
        listeners.clear()

    if task.cancelled():
        raise UsageError("cancelled", "The run was stopped, and so has no result.", "Run it again.")
    if not task.done():
        hint = "It is still going. Follow it with get_run; monitor_results has the result afterwards."
        return MonitorRun(verdict=Verdict.UNVERIFIABLE, run_id=checking.run_id, hint=hint)
    result, failures = task.result(), list(map(_failure_of, checking.failures))
    return MonitorRun(verdict=result.verdict, run_id=checking.run_id, result=result, failures=failures)


def _failure_of(result: RequestResult) -> Failure:
    return Failure(
        name=result.name,
        folder=result.folder,
        iteration=result.iteration,
        messages=[why_down(result)],
        history_id=result.history_id,
    )


def _tell_all(listeners: list[Listener], event: RunEvent) -> None:
    for listener in listeners:
        listener(event)


class KeepSchedule(Arguments):
    monitors: tuple[str, ...] = ()
    """By default, all."""

    allow_production: bool = False
    is_app: bool = False
    is_once: bool = False
    """Run what is due, and return."""


class MonitorsRun(Model):
    results: list[MonitorResult]
    problems: list[Problem]

    @property
    def exit_code(self) -> ExitCode:
        """A finding outranks a run that could not be made, as it does in one run."""
        codes = {result.exit_code for result in self.results}
        if self.problems:
            codes.add(ExitCode.BAD_USAGE)
        return min(filter(None, codes), default=ExitCode.PASSED)


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"is_once": True})
async def keep_schedule(context: Context, arguments: KeepSchedule) -> MonitorsRun:
    """Runs each monitor when it is due, until it is cancelled. The listener hears of each result."""
    monitors, problems = context.workspace.monitors, list[Problem]()
    if not arguments.is_app and not monitors.files():
        raise UsageError("empty_run", "There are no monitors.", "Save one with `sendoff monitor save`.")

    drift = Follower(context.session)

    def hear(event: RunEvent) -> None:
        if isinstance(event, MonitorStalled):
            problems.append(event.problem)
        elif isinstance(event, MonitorRan):
            drift.nudge()
        context.listener(event)

    only = frozenset(monitors.find(name).location for name in arguments.monitors)
    schedule = Schedule(
        context.session,
        context.caller,
        hear,
        only=only,
        needs_leave=arguments.is_app,
        allow_production=arguments.allow_production,
    )
    results = await drift.accompany(schedule.run_due() if arguments.is_once else schedule.keep())
    return MonitorsRun(results=results, problems=problems)


class TryAlert(NamesMonitor):
    allow_production: AllowProduction = False


class AlertTried(Model):
    monitor: str
    delivered: bool = True


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Try a monitor's alert",
        when="after saving a monitor, to see that its webhook works.",
        when_not="to run the monitor; use run_monitor.",
        keywords="test notification slack discord webhook delivery arrives",
    ),
    example={"monitor": "Orders work"},
)
async def try_monitor_alert(context: Context, arguments: TryAlert) -> AlertTried:
    """Posts a message with the event "test" to a monitor's webhook. It fails if that does not arrive."""
    session, file = context.session, context.workspace.monitors.find(arguments.monitor)
    authority = authority_for(session, file, context.caller, allow_production=arguments.allow_production)
    await send_trial(session, authority, file)
    return AlertTried(monitor=file.name)
