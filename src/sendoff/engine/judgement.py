"""From checks to outcomes, and from outcomes to a run's verdict. A pass means something was checked."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sendoff.model.errors import Problem
from sendoff.model.results import CheckResult, Outcome, SideRequest, Verdict
from sendoff.model.runs import RequestResult, Totals


class Judgement(NamedTuple):
    outcome: Outcome
    verdict: Verdict
    reason: str | None = None


NO_RESPONSE = Judgement(Outcome.ERROR, Verdict.ERROR)
SKIPPED = Judgement(Outcome.SKIPPED, Verdict.UNVERIFIABLE, "A script skipped it.")


def judge_request(
    checks: Sequence[CheckResult], script_errors: Sequence[Problem], side_requests: Sequence[SideRequest]
) -> Judgement:
    """Judge a request that got a response."""
    statuses = {check.status for check in checks}
    if "failed" in statuses:
        return Judgement(Outcome.FAILED, Verdict.FINDINGS)
    if "error" in statuses:
        return Judgement(Outcome.ERROR, Verdict.ERROR, "A check could not be run.")
    if script_errors:
        return Judgement(Outcome.ERROR, Verdict.ERROR, "A script failed.")
    if any(side.error for side in side_requests):
        return Judgement(Outcome.ERROR, Verdict.ERROR, "A request that was sent for it got no response.")
    if "unverified" in statuses:
        doubt = next(check for check in checks if check.status == "unverified")
        reason = "A test never finished." if doubt.type == "script" else "A check depends on a masked value."
        return Judgement(Outcome.UNVERIFIED, Verdict.UNVERIFIABLE, doubt.message if doubt.basis else reason)
    if "passed" not in statuses:
        return Judgement(Outcome.UNCHECKED, Verdict.UNVERIFIABLE, "It has no checks.")
    return Judgement(Outcome.PASSED, Verdict.CLEAN)


class Tally:
    """Counts a run's results as they arrive."""

    def __init__(self) -> None:
        self._outcomes = Counter[Outcome]()
        self._checks = Counter[str]()
        self._without_response = 0
        self._requests = 0
        self._script_errors = 0
        self._first_doubt = ""
        self._noun = "request"

    def add(self, result: RequestResult) -> None:
        if result.step:
            self._noun = "step"
        if result.is_request or result.outcome is not Outcome.UNCHECKED:  # nobody expects checks of a delay
            self._outcomes[result.outcome] += 1
        self._requests += result.is_request and result.outcome is not Outcome.SKIPPED
        self._checks.update(check.status for check in result.checks)
        self._without_response += bool(result.error and result.is_request)
        self._without_response += sum(bool(side.error) for side in result.side_requests)
        self._requests += len(result.side_requests)
        self._script_errors += len(result.script_errors)
        if result.outcome is Outcome.UNVERIFIED and not self._first_doubt:
            self._first_doubt = f'"{result.name}": {result.reason}'

    @property
    def totals(self) -> Totals:
        return Totals(
            requests=self._requests,
            requests_failed=self._without_response,
            checks=self._checks.total(),
            checks_failed=self._checks["failed"] + self._checks["error"],
            script_errors=self._script_errors,
            skipped=self._outcomes[Outcome.SKIPPED],
            unchecked=self._outcomes[Outcome.UNCHECKED],
            unverified=self._outcomes[Outcome.UNVERIFIED],
        )

    def verdict(self, *, require_checks: bool) -> tuple[Verdict, str | None]:
        outcomes, total = self._outcomes, f"{self._outcomes.total()} {self._noun}s"
        if outcomes[Outcome.FAILED]:
            return Verdict.FINDINGS, None
        if outcomes[Outcome.ERROR]:
            return (
                Verdict.ERROR,
                f"{outcomes[Outcome.ERROR]} of {total} could not be sent or checked.",
            )
        if count := outcomes[Outcome.UNVERIFIED]:
            return Verdict.UNVERIFIABLE, f"{count} of {total} are unverified. {self._first_doubt}"
        if not outcomes[Outcome.PASSED]:
            verdict = Verdict.ERROR if require_checks else Verdict.UNVERIFIABLE
            return verdict, f"Nothing was checked: no {self._noun} has a check."
        return Verdict.CLEAN, None
