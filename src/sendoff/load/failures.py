"""Whether a request of a load test failed, and of which kind its failure is."""

from collections.abc import Sequence
from http import HTTPStatus

from sendoff.engine.sent import Sent
from sendoff.load.meter import Failure
from sendoff.model.errors import Problem
from sendoff.model.results import CheckResult

UNFINISHED = Failure("unfinished", "No answer had come when the test ended.")
WAITED_IN_VAIN = ("timeout", UNFINISHED.kind)
"""These count in the latencies, or a server would look better for never answering."""

_OF_STATUS = ("status", "grpc-status")


def failure_of(sent: Sent, *, is_poll: bool) -> Failure | None:
    """The status of a poll that is followed by another is no failure."""
    if sent.error:
        return failure_from(sent.redactor.problem(sent.error.problem))

    arrival = sent.journey.arrival if sent.journey else None
    is_judged = not is_poll or any(check.type == "until" for check in sent.checks)
    if arrival and is_judged and _is_unexpected(arrival.status, sent.checks):
        reason = sent.redactor.values(arrival.reason)
        if sent.step.request.protocol == "grpc":
            return Failure(f"grpc_{reason.lower()}", f"The call ended with {reason}.")
        return Failure(f"status_{arrival.status}", f"The status was {f'{arrival.status} {reason}'.strip()}.")

    failure = failure_among(sent.masked_checks, sent.scripted.errors)
    return failure and failure._replace(example=sent.redactor.text(failure.example))


def failure_among(checks: Sequence[CheckResult], problems: Sequence[Problem]) -> Failure | None:
    if bad := next((check for check in checks if check.status in ("failed", "error")), None):
        said = bad.message or ""
        return Failure("check_failed", said if bad.name in said else f"{bad.name}: {said}".rstrip(": "))
    return failure_from(problems[0]) if problems else None


def failure_from(problem: Problem) -> Failure:
    return Failure(problem.code, problem.message)


def _is_unexpected(status: int, checks: Sequence[CheckResult]) -> bool:
    """A script's tests may be about anything, so they do not excuse a server's error."""
    if status < HTTPStatus.BAD_REQUEST:
        return False
    excusing = _OF_STATUS if status >= HTTPStatus.INTERNAL_SERVER_ERROR else (*_OF_STATUS, "script")
    return not any(check.passed and check.type in excusing for check in checks)
