"""What each answer proves. That can depend on what the other senders got."""

from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

from sendoff.contracts.access.planning import AccessPlan, Expected, Planned
from sendoff.contracts.trials import Report
from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict
from sendoff.model.wording import counted

Result = Literal[
    "as_expected", "observed", "unverifiable", "unexpected_success", "unexpected_refusal", "server_error"
]

FINDINGS: tuple[Result, ...] = ("unexpected_success", "server_error", "unexpected_refusal")


class Answer(NamedTuple):
    sender: str
    status: int | None
    history_id: str
    problem: str = ""

    @property
    def is_success(self) -> bool:
        return self.status is not None and (self.status // 100 == 2 or self.status == 304)


class AccessCell(Model):
    sender: str
    expected: Expected | None = None
    result: Result | None = None
    """Absent while it has not been sent."""

    status: int | None = None
    message: str | None = None
    ref: Ref | None = None


class AccessRow(Model):
    endpoint: str
    cells: list[AccessCell]
    not_sent: str | None = None


class AccessFinding(AccessCell):
    endpoint: str


class AccessReport(Report):
    shelf: ClassVar[str] = "access"

    senders: list[str] = []
    findings: list[AccessFinding] = []
    rows: list[AccessRow] = []


def report_of(api: str, plan: AccessPlan, answers: dict[str, list[Answer]]) -> AccessReport:
    """`answers` has each endpoint's, in the order in which they came."""
    recognised = recognised_in(plan, answers)
    rows = [judged_row(it, answers.get(it.endpoint.key, ()), recognised) for it in plan.rows]
    findings = [
        AccessFinding(endpoint=row.endpoint, **dict(cell))
        for result in FINDINGS
        for row in rows
        for cell in row.cells
        if cell.result == result
    ]
    verdict, reason = _verdict(plan, rows, findings)
    return AccessReport(
        verdict=verdict, reason=reason, api=api, senders=list(plan.senders), findings=findings, rows=rows
    )


def recognised_in(plan: AccessPlan, answers: dict[str, list[Answer]]) -> set[str]:
    """Those whose 401 means something: they have no credentials, or were let in where nobody was not."""
    strangers = {title for title, sender in plan.senders.items() if not sender.has_credentials}
    guarded = (
        row for row in answers.values() if not any(it.is_success and it.sender in strangers for it in row)
    )
    return strangers | {it.sender for row in guarded for it in row if it.is_success}


def judged_row(planned: Planned, answers: Sequence[Answer], recognised: set[str]) -> AccessRow:
    cells = {sender: AccessCell(sender=sender, expected=it) for sender, it in planned.expected.items()}
    for position, answer in enumerate(answers):
        # After another's DELETE, a 404 is only the truth.
        witnesses = answers[position:] if planned.changes_data else answers
        result, message = _judged(
            answer,
            planned.expected[answer.sender],
            is_recognised=answer.sender in recognised,
            is_there=any(it.is_success for it in witnesses),
        )
        ref = Ref(kind="history", history_id=answer.history_id)
        cells[answer.sender] = cells[answer.sender].replace(
            result=result, status=answer.status, message=message, ref=ref
        )
    return AccessRow(endpoint=planned.endpoint.key, cells=list(cells.values()), not_sent=planned.why_not)


def _judged(
    answer: Answer, expected: Expected | None, *, is_recognised: bool, is_there: bool
) -> tuple[Result, str | None]:
    status = answer.status
    if status is None:
        return "unverifiable", answer.problem
    if status >= 500:
        return "server_error", f"The server failed with {status}."
    if answer.is_success:
        if expected == "refused":
            return "unexpected_success", f"It got {status}, and should have been refused."
        return "as_expected" if expected else "observed", None

    if status == 401 and not is_recognised:
        return "unverifiable", "It got 401, and nothing shows that its credentials are good."
    is_veiled = is_there and (status == 404 or status // 100 == 3)  # hidden, or sent off to log in
    if status not in (401, 403) and not is_veiled:
        return "unverifiable", f"It got {status}, which says nothing of access."
    if expected == "allowed":
        return "unexpected_refusal", f"It got {status}, and should have been let in."
    return "as_expected" if expected else "observed", None


def _verdict(
    plan: AccessPlan, rows: list[AccessRow], findings: list[AccessFinding]
) -> tuple[Verdict, str | None]:
    if findings:
        endpoints = counted(len({it.endpoint for it in findings}), "endpoint")
        return Verdict.FINDINGS, f"{counted(len(findings), 'finding')} in {endpoints}."

    cells = [(row.endpoint, cell) for row in rows for cell in row.cells]
    doubts = [f"{it.endpoint.key}: {it.why_not}" for it in plan.rows if it.is_owed and it.why_not]
    doubts += [f"{key} as {it.sender}: {it.message}" for key, it in cells if it.result == "unverifiable"]
    if doubts:
        return Verdict.UNVERIFIABLE, f"{len(doubts)} could not be verified. {doubts[0]}"
    if not any(it.result == "as_expected" for _, it in cells):
        return Verdict.UNVERIFIABLE, "Neither the document nor a rule expects anything of what was sent."
    return Verdict.CLEAN, None
