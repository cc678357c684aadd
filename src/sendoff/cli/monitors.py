"""Monitors in the terminal."""

import signal
from contextlib import suppress

from sendoff.cli import display
from sendoff.cli.cells import duration_cell, exact_time
from sendoff.cli.display import Styled, remark, say, show_table
from sendoff.cli.terminal import Terminal
from sendoff.model.events import MonitorRan, MonitorStalled, RunEvent
from sendoff.model.monitors import MonitorResult, percent_text
from sendoff.model.wording import counted, duration_text
from sendoff.monitors.figures import MonitorSummary, Uptime, WatchedRequest
from sendoff.operations.areas.monitor_running import KeepSchedule, MonitorRun, MonitorsRun, keep_schedule
from sendoff.operations.areas.monitors import list_monitors
from sendoff.operations.paging import Page
from sendoff.reports.report import title_of

_STYLES = {"passing": "green", "passed": "green", "failing": "red", "failed": "red", "broken": "red"}
_NEVER_RUN = "It has not run yet. Try `sendoff monitor run NAME`."


def keep_until_stopped(terminal: Terminal, arguments: KeepSchedule) -> None:
    """Being told to stop is how it ends, and so is no failure."""

    def hear(event: RunEvent) -> None:
        if isinstance(event, MonitorRan):
            _show_result(event.result)
        elif isinstance(event, MonitorStalled):
            display.show_problem(event.problem)

    # A shell starts a background job with Ctrl+C ignored, and `kill` would then be ignored too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with suppress(KeyboardInterrupt):
        if listed := terminal.run_unpaged(list_monitors, {}).items:
            scheduled = len(arguments.monitors) or sum(it.next_run_at is not None for it in listed)
            remark((f"Keeping the schedule of {counted(scheduled, 'monitor')}. Ctrl+C stops.", "dim"))
        terminal.run(keep_schedule, arguments, hear)


def show_monitors(page: Page[MonitorSummary]) -> None:
    if not page.items:
        say("There are no monitors yet. Save one with `sendoff monitor save`.")
        return
    rows = (
        (
            it.name,
            _word(it.state),
            _subject(it),
            it.schedule,
            exact_time(it.last_result.time if it.last_result else None),
            exact_time(it.next_run_at),
        )
        for it in page.items
    )
    show_table(("Monitor", "State", "Runs", "Schedule", "Last run", "Next due"), rows)


def show_run(run: MonitorRun) -> None:
    if run.result:
        _show_result(run.result)
    for failure in run.failures[1:]:
        say((f"  {title_of(failure)}: {failure.messages[0]}", "dim"))


def show_due(ran: MonitorsRun) -> None:
    """Nothing at all if nothing was due, since cron mails whatever is printed."""
    for result in ran.results:
        _show_result(result)
    for problem in ran.problems:
        display.show_problem(problem)


def show_results(page: Page[MonitorResult]) -> None:
    if not page.items:
        say(_NEVER_RUN)
        return
    rows = (
        (
            exact_time(it.time),
            _word(it.status),
            duration_text(it.duration_ms),
            duration_cell(it.p95_ms),
            it.run_id or "",
            it.remarks,
        )
        for it in page.items
    )
    show_table(("Time", "Status", "Took", "p95", "Run", "Notes"), rows)


def show_requests(page: Page[WatchedRequest]) -> None:
    if not page.items:
        say(_NEVER_RUN)
        return
    rows = (
        (
            it.method,
            it.name,
            f"{it.failures} of {it.sends}",
            duration_cell(it.median_ms),
            duration_cell(it.p95_ms),
            it.latest_failure or "",
        )
        for it in page.items
    )
    show_table(("Method", "Request", "Failed", "Median", "p95", "Latest failure"), rows)


def show_uptime(uptime: Uptime) -> None:
    if not uptime.runs:
        say(f"It has not run in the last {counted(len(uptime.days), 'day')}.")
        return
    rows = (
        (
            day.date,
            percent_text(day.uptime),
            f"{day.runs:,}",
            (f"{day.failed:,}", "red" if day.failed else ""),
            duration_cell(day.slowest_p95_ms),
        )
        for day in uptime.days
        if day.runs
    )
    show_table(("Day", "Uptime", "Runs", "Failed", "Slowest p95"), rows)
    say(f"\n{percent_text(uptime.uptime)} over {counted(uptime.runs, 'run')}")


def _show_result(result: MonitorResult) -> None:
    facts = f"  {counted(result.requests, 'request')} in {duration_text(result.duration_ms)}"
    notes = f"  {result.remarks}" if result.remarks else ""
    say(
        (f"{exact_time(result.time)}  ", "dim"),
        _word(result.status),
        f"  {result.monitor}",
        (facts, "dim"),
        notes,
    )


def _subject(monitor: MonitorSummary) -> Styled:
    if monitor.problem:
        return monitor.problem.message, "red"
    return " in ".join(filter(None, (monitor.subject, monitor.environment)))


def _word(word: str) -> Styled:
    return word, _STYLES.get(word, "yellow")
