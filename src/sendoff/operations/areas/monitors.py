"""Monitors: saving them, and reading how they have done."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from sendoff.model.monitors import Alert, Monitor, MonitorLeave, MonitorResult
from sendoff.model.validation import refusing_invalid
from sendoff.monitors import figures, saving
from sendoff.monitors.authority import give_leave, leave_of
from sendoff.monitors.figures import MonitorSummary, Uptime, WatchedRequest, summary_of
from sendoff.monitors.subjects import suite_environment
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    Confirmable,
    EnvironmentName,
    Name,
    NewName,
    Paged,
    Sized,
)
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.paging import Page
from sendoff.operations.run_arguments import FolderName

__all__ = ["MonitorSummary", "WatchedRequest"]

MonitorName = Annotated[Name, Field(description="The monitor's name or path.")]


class NamesMonitor(Arguments):
    monitor: MonitorName


@operation(
    Effect.READS,
    usage=Usage(
        title="List monitors",
        when="to see what runs on a schedule, and which of those fail.",
        when_not="for one monitor's past; use monitor_results or monitor_uptime.",
        keywords="scheduled checks cron recurring periodic status down next watch",
    ),
    example={},
)
async def list_monitors(context: Context, arguments: Paged) -> Page[MonitorSummary]:
    """Lists the monitors, each with what it runs, its schedule, its state, last result and next run."""
    return Page[MonitorSummary].of(
        context.workspace.monitors.files(), arguments, lambda file: summary_of(context.session, file)
    )


class SaveMonitor(Confirmable):
    name: NewName = Field(description="A monitor of this name is replaced.")
    every: Name = Field(description="Such as 15m, 1h or 1d. A bare number is minutes.")
    test_file: AnyText = Field(default="", description="A flow or a suite under tests/. Or give collection.")
    collection: AnyText = Field(default="", description="The collection's name or id.")
    folder: FolderName = ""
    requests: Names = Field(default=(), description="Only these of the collection's.")
    environment: EnvironmentName = None
    sender: AnyText = Field(default="", description="The identity to send as.")
    retries: int = Field(default=0, ge=0, description="How often to repeat a request before it counts.")
    timeout: AnyText | None = Field(
        default=None, description="For a whole run, such as 30s. By default its period, up to 15m."
    )
    webhook: AnyText = Field(
        default="", description="Told of failure and recovery. Best a secret {{variable}}."
    )
    alert_after: int = Field(default=1, ge=1, description="How many runs in a row must fail for an alert.")
    paused: bool = Field(default=False, description="Keep it off the schedule for now.")
    allow_production: AllowProduction = False

    def monitor(self, context: Context) -> Monitor:
        usual = suite_environment(context.workspace, self.test_file) or None
        environment = context.workspace.environment(usual if self.environment is None else self.environment)
        own = {name: value for name, value in self if name in Monitor.model_fields}
        alert = Alert(webhook=self.webhook, after=self.alert_after) if self.webhook else None
        return monitor_from(own | {"environment": environment.id if environment else "", "alert": alert})


def monitor_from(keys: Mapping[str, object]) -> Monitor:
    with refusing_invalid(Monitor, whole="The monitor"):
        return Monitor.model_validate(keys)


def _would_replace(context: Context, arguments: SaveMonitor) -> str | None:
    former = context.workspace.monitors.called(arguments.name)
    return f'replace the monitor "{former.name}"' if former else None


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Save a monitor",
        when="a collection or a flow should run on a schedule, and perhaps alert a webhook when it fails.",
        when_not="to run something once; use run_collection or run_tests.",
        keywords="schedule cron recurring periodic hourly nightly minutes alert notify slack pause watch",
    ),
    consent=_would_replace,
    example={"name": "Shop is up", "every": "15m", "collection": "Shop", "requests": ["Health"]},
)
async def save_monitor(context: Context, arguments: SaveMonitor) -> MonitorSummary:
    """Saves a monitor as a file in monitors/. It runs while the app is open, or under
    `sendoff monitor start` or cron, and always with no more rights than you have now.
    """
    monitor = arguments.monitor(context)
    file = saving.save(context.session, context.caller, monitor, allow_production=arguments.allow_production)
    return summary_of(context.session, file)


class EditMonitor(Arguments):
    monitor: Monitor
    path: str = ""
    """Empty for a new one."""

    allow_production: bool = False


@operation(
    Effect.WRITES | Effect.PERSON_ONLY,
    example={"monitor": {"name": "Orders", "every": "1h", "testFile": "order-round-trip.yaml"}},
)
async def edit_monitor(context: Context, arguments: EditMonitor) -> MonitorSummary:
    """As `save_monitor`, but it can rename one, and never replaces another."""
    monitors, monitor = context.workspace.monitors, arguments.monitor
    location = (
        monitors.find(arguments.path).location if arguments.path else monitors.free_location(monitor.name)
    )
    file = saving.save(
        context.session,
        context.caller,
        monitor,
        allow_production=arguments.allow_production,
        location=location,
    )
    return summary_of(context.session, file)


class OpenedMonitor(MonitorSummary):
    allow_production: bool


@operation(Effect.READS | PERSON_UNMASKED, example={"monitor": "Orders work"})
async def open_monitor(context: Context, arguments: NamesMonitor) -> OpenedMonitor:
    """Gives one monitor as it is written, and what it has been allowed on this machine."""
    file = context.workspace.monitors.find(arguments.monitor)
    summary = summary_of(context.session, file)
    is_allowed = summary.settings is not None and leave_of(context.session, file).allow_production
    return OpenedMonitor(**dict(summary), allow_production=is_allowed)


class SwitchMonitor(NamesMonitor):
    is_on: bool


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"monitor": "Orders work", "is_on": False})
async def switch_monitor(context: Context, arguments: SwitchMonitor) -> MonitorSummary:
    """Pauses a monitor everywhere, or resumes it and lets the app run it here. An agent's stays so."""
    session, monitors = context.session, context.workspace.monitors
    with context.workspace.store.lock():
        file = monitors.find(arguments.monitor)
        file = monitors.save(file.document.replace(paused=not arguments.is_on), file.location)
    if arguments.is_on and file.location not in session.grants.read().monitors:
        give_leave(session, file.location, MonitorLeave())
    return summary_of(session, file)


class DeleteMonitor(Confirmable, NamesMonitor):
    pass


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Delete a monitor",
        when="a scheduled check is no longer wanted.",
        when_not="to stop it for a while; use save_monitor with paused.",
        keywords="remove unschedule stop cron recurring",
    ),
    consent=lambda context, arguments: (
        f'delete the monitor "{context.workspace.monitors.find(arguments.monitor).name}" and its results'
    ),
    example={"monitor": "Orders work", "confirm": True},
)
async def delete_monitor(context: Context, arguments: DeleteMonitor) -> MonitorSummary:
    """Deletes a monitor's file and its results, and gives back what it held. What it ran stays."""
    file = context.workspace.monitors.delete(arguments.monitor)
    summary = summary_of(context.session, file)
    context.workspace.monitor_log.forget(file.location)
    give_leave(context.session, file.location, None)
    return summary.replace(next_run_at=None, runs_in_app=False)


class MonitorResults(Paged, NamesMonitor):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="A monitor's results",
        when="to see when a monitor failed, why, and which alerts went out.",
        when_not="for totals by day; use monitor_uptime.",
        keywords="scheduled past recent outage incident since when alerts log",
    ),
    example={"monitor": "Orders work", "limit": 20},
)
async def monitor_results(context: Context, arguments: MonitorResults) -> Page[MonitorResult]:
    """Lists a monitor's runs, newest first: status, the first failure, response times and alerts."""
    log, path = context.workspace.monitor_log, context.workspace.monitors.find(arguments.monitor).location
    total = log.count(path)
    return Page[MonitorResult](
        items=log.newest(path, arguments.limit, arguments.position),
        total=total,
        next_cursor=arguments.cursor_after(total),
    )


class MonitorRequests(Paged, NamesMonitor):
    runs: int = Field(default=20, ge=1, le=200, description="How many of its latest runs to go by.")


@operation(
    Effect.READS,
    usage=Usage(
        title="A monitor's requests",
        when="a monitor is slow or failing, and you want to know which request it is.",
        when_not="for each run; use monitor_results.",
        keywords="scheduled endpoint culprit latency median p95 slowest",
    ),
    example={"monitor": "Orders work"},
)
async def monitor_requests(context: Context, arguments: MonitorRequests) -> Page[WatchedRequest]:
    """Gives each request of a monitor over its latest runs: median and p95 time, how often it failed, and
    its latest failure. Those that fail most come first.
    """
    file = context.workspace.monitors.find(arguments.monitor)
    return Page[WatchedRequest](items=figures.watched_requests(context.workspace, file, arguments.runs))


class MonitorUptime(Sized, NamesMonitor):
    days: int = Field(default=14, ge=1, le=366, description="How many days, up to today.")


@operation(
    Effect.READS,
    usage=Usage(
        title="A monitor's uptime",
        when="to report availability over days or weeks.",
        when_not="for why it failed; use monitor_results.",
        keywords="availability sla percent reliability downtime daily month scheduled",
    ),
    example={"monitor": "Orders work", "days": 7},
)
async def monitor_uptime(context: Context, arguments: MonitorUptime) -> Uptime:
    """Gives a monitor's uptime in all and for each day, with that day's runs and its slowest p95. Runs that
    checked nothing do not count.
    """
    return figures.uptime(
        context.workspace, context.workspace.monitors.find(arguments.monitor), arguments.days
    )
