"""What history shows, for reading."""

from math import ceil

from sendoff.cli.cells import duration_cell, local_time, show_verdict
from sendoff.cli.display import Styled, remark, say, show_table
from sendoff.cli.exchanges import status_style
from sendoff.model.attention import Findings
from sendoff.model.figures import Activity, CollectionHealth, CollectionTiming, Failure, ResponseTimes
from sendoff.model.results import Timing
from sendoff.model.wording import counted, duration_text
from sendoff.operations.paging import Page

_STATE_STYLES = {"failing": "red", "broken": "red", "passing": "green"}
_LONGEST_BAR = 30


def show_findings(found: Findings) -> None:
    if not found.findings:
        say("Nothing needs attention.")
    for finding in found.findings:
        style = "red" if finding.level == "error" else "yellow"
        say((f"{finding.level:8}", style), (finding.place, "bold"), f": {finding.message}")
        stored = finding.history_id or finding.ref.run_id
        say((f"{'':8}{finding.hint}{f' ({stored})' if stored else ''}", "dim"))


def show_failures(page: Page[Failure]) -> None:
    if not page.items:
        say("History has no failed request.")
        return
    rows = (
        (
            (failure.history_id, "dim"),
            local_time(failure.time),
            _status(failure.status),
            duration_text(failure.duration_ms),
            f"{failure.method} {failure.name or failure.url}",
            failure.reason,
        )
        for failure in page.items
    )
    show_table(("Id", "When", "Status", "Time", "Request", "Why"), rows)
    _say_if_cut(len(page.items), page.total or 0)


def show_health(health: CollectionHealth) -> None:
    rows = (
        (
            (request.state, _STATE_STYLES.get(request.state, "dim")),
            f"{request.method} {request.path}".strip(),
            "yes" if request.has_checks else ("none", "yellow"),
            f"{request.failures} of {request.sends}" if request.sends else "",
            _status(request.last_status) if request.sends else "",
            duration_cell(request.median_ms),
            request.reason or "",
        )
        for request in health.requests
    )
    if health.requests:
        show_table(("State", "Request", "Checks", "Failed", "Status", "Median", "Why"), rows)
        _say_if_cut(len(health.requests), health.total)
        say()
    show_verdict(health.verdict, health.reason)


def show_timing(timing: CollectionTiming) -> None:
    def cells(name: str, responses: int, mean: Timing) -> tuple[str, ...]:
        return name, f"{responses:,}", *map(duration_cell, (*mean.phases().values(), mean.total_ms))

    if not timing.responses:
        say(timing.summary)
        return
    rows = [cells(request.path, request.responses, request.mean) for request in timing.requests]
    overall = [(cell, "bold") for cell in cells("All", timing.responses, timing.mean)]
    show_table(("Request", "Responses", *timing.mean.phases(), "Total"), [*rows, overall])
    _say_if_cut(len(rows), timing.total)
    say()
    say(timing.summary)
    say(f"{counted(timing.new_connections, 'new connection')}, {timing.reused_connections:,} reused.")


def show_response_times(times: ResponseTimes) -> None:
    say((times.name, "bold"), f". {times.summary()}.")
    if times.mean_ms is not None:
        show_table(list(times.figures()), [list(map(duration_cell, times.figures().values()))])


def show_activity(activity: Activity) -> None:
    busiest = max(day.requests for day in activity.days) or 1
    rows = (
        (
            day.date,
            f"{day.requests:,}",
            _failed(day.failed),
            duration_cell(day.median_ms),
            f"{day.runs:,}",
            _failed(day.failed_runs),
            ("#" * ceil(day.requests * _LONGEST_BAR / busiest), "dim"),
        )
        for day in activity.days
    )
    show_table(("Day", "Requests", "Failed", "Median", "Runs", "Failed", ""), rows)
    if activity.slowest:
        say()
        slowest = (
            (
                f"{it.method} {it.name}",
                it.place,
                f"{it.responses:,}",
                duration_cell(it.mean_ms),
                duration_cell(it.slowest_ms),
            )
            for it in activity.slowest
        )
        show_table(("Slowest on average", "In", "Responses", "Mean", "Up to"), slowest)


def _say_if_cut(shown: int, total: int) -> None:
    if shown < total:
        remark((f"The first {shown} of {total:,}. -n shows more.", "dim"))


def _status(status: int | None) -> Styled:
    return str(status or "none"), status_style(status)


def _failed(count: int) -> Styled:
    return f"{count:,}", "red" if count else "dim"
