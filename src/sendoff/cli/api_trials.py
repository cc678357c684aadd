"""Fuzzing and the access matrix in the terminal."""

from sendoff.cli.cells import show_verdict
from sendoff.cli.display import Styled, remark, say, show_table
from sendoff.model.events import RequestFinished, RunEvent
from sendoff.model.wording import counted, shortened
from sendoff.operations.areas.access_matrix import FINDINGS, AccessCell, AccessOverview, AccessReport
from sendoff.operations.areas.fuzzing import KINDS, FuzzReport

_LONGEST_EXAMPLE = 300


def show_progress(event: RunEvent) -> None:
    if isinstance(event, RequestFinished):
        remark((f"{event.result.name}: {event.result.outcome}", "dim"))


def show_fuzzing(report: FuzzReport) -> None:
    rows = [
        (
            it.endpoint,
            f"{it.cases:,}",
            f"{it.invalid_cases:,}",
            ", ".join(f"{status} ({count:,})" for status, count in it.statuses.items()),
            (it.unverifiable or "", "yellow"),
        )
        for it in report.endpoints
    ]
    if rows:
        show_table(("Endpoint", "Cases", "Invalid", "Statuses", "Unverifiable"), rows)
        say()

    for it in report.findings:
        say((KINDS[it.kind], "red"), f"  {it.endpoint}  ", (f"{it.id}, {counted(it.cases, 'case')}", "dim"))
        say(f"  {it.message}")
        say((shortened(f"  {it.request.method} {it.request.url} {it.request.body}", _LONGEST_EXAMPLE), "dim"))
        say()
    if report.run_id:
        say(f"Sent {counted(report.cases, 'case')}. Repeat them with --seed {report.seed}.")
    show_verdict(report.verdict, report.reason or "")


def show_matrix(report: AccessReport) -> None:
    sent = [row for row in report.rows if not row.not_sent]
    show_table(("Endpoint", *report.senders), ((it.endpoint, *map(_cell, it.cells)) for it in sent))
    say()
    for row in report.rows:
        if row.not_sent:
            say((f"Not sent: {row.endpoint}. {row.not_sent}", "dim"))
    for row in sent:
        for it in (cell for cell in row.cells if cell.message and cell.ref):
            place = f"{row.endpoint} as {it.sender}: ", "red" if it.result in FINDINGS else "yellow"
            say(place, f"{it.message} ", (f"{it.ref and it.ref.history_id}", "dim"))
    show_verdict(report.verdict, report.reason or "")


def show_expectations(overview: AccessOverview) -> None:
    senders = [cell.sender for row in overview.planned[:1] for cell in row.cells]
    rows = (
        (row.endpoint, *(it.expected or ("either", "dim") for it in row.cells), (row.not_sent or "", "dim"))
        for row in overview.planned
    )
    show_table(("Endpoint", *senders, "Not sent"), rows)


def _cell(cell: AccessCell) -> Styled:
    status = str(cell.status or "-")
    if cell.result in FINDINGS:
        return f"{status} wrong", "red"
    if cell.result == "as_expected":
        return f"{status} ok", "green"
    return (f"{status} ?", "yellow") if cell.result == "unverifiable" else status
