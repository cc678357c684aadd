"""From checks to outcomes, and from outcomes to a run's verdict. A pass means something was checked."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sendoff.model.results import CheckResult, Outcome, RequestResult, Totals, Verdict
from sendoff.model.tree import Step


class Judgement(NamedTuple):
    outcome: Outcome
    verdict: Verdict
    reason: str | None = None


NO_RESPONSE = Judgement(Outcome.ERROR, Verdict.ERROR)


def judge_request(step: Step, checks: Sequence[CheckResult]) -> Judgement:
    """Judge a request that got a response."""
    statuses = {check.status for check in checks}
    if "failed" in statuses:
        return Judgement(Outcome.FAILED, Verdict.FINDINGS)
    if "error" in statuses:
        return Judgement(Outcome.ERROR, Verdict.ERROR, "A check could not be run.")
    if any(item.pre_request_script.strip() or item.test_script.strip() for item in step.lineage):
        return Judgement(
            Outcome.UNVERIFIED, Verdict.UNVERIFIABLE, "It has a script, and scripts are not run."
        )
    if "unverified" in statuses:
        return Judgement(Outcome.UNVERIFIED, Verdict.UNVERIFIABLE, "A check depends on a masked value.")
    if not checks:
        return Judgement(Outcome.UNCHECKED, Verdict.UNVERIFIABLE, "It has no checks.")
    return Judgement(Outcome.PASSED, Verdict.CLEAN)


class Tally:
    """Counts a run's results as they arrive."""

    def __init__(self) -> None:
        self._outcomes = Counter[Outcome]()
        self._checks = Counter[str]()
        self._without_response = 0
        self._first_doubt = ""

    def add(self, result: RequestResult) -> None:
        self._outcomes[result.outcome] += 1
        self._checks.update(check.status for check in result.checks)
        self._without_response += result.error is not None
        if result.outcome is Outcome.UNVERIFIED and not self._first_doubt:
            self._first_doubt = f'"{result.name}": {result.reason}'

    @property
    def totals(self) -> Totals:
        return Totals(
            requests=self._outcomes.total(),
            requests_failed=self._without_response,
            checks=self._checks.total(),
            checks_failed=self._checks["failed"] + self._checks["error"],
            unchecked=self._outcomes[Outcome.UNCHECKED],
            unverified=self._outcomes[Outcome.UNVERIFIED],
        )

    def verdict(self, *, require_checks: bool) -> tuple[Verdict, str | None]:
        outcomes, total = self._outcomes, self._outcomes.total()
        if outcomes[Outcome.FAILED]:
            return Verdict.FINDINGS, None
        if outcomes[Outcome.ERROR]:
            return (
                Verdict.ERROR,
                f"{outcomes[Outcome.ERROR]} of {total} requests could not be sent or checked.",
            )
        if count := outcomes[Outcome.UNVERIFIED]:
            return Verdict.UNVERIFIABLE, f"{count} of {total} requests are unverified. {self._first_doubt}"
        if not outcomes[Outcome.PASSED]:
            verdict = Verdict.ERROR if require_checks else Verdict.UNVERIFIABLE
            return verdict, "Nothing was checked: no request has a check."
        return Verdict.CLEAN, None
