"""A load test as JUnit XML, for a CI system: a case for each threshold, and one for the verdict."""

from collections.abc import Iterator

from sendoff.model.errors import ExitCode
from sendoff.model.load.results import LoadResult, rate_text
from sendoff.model.results import CheckResult, Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.wording import counted
from sendoff.reports import junit
from sendoff.reports.report import Report


def render(result: LoadResult) -> Iterator[str]:
    has_passed = result.exit_code == ExitCode.PASSED
    checks = [_check(it.rule, f"Found: {it.found}", has_passed=it.passed) for it in result.thresholds]
    whole = RequestResult(
        name=result.name,
        folder="",
        iteration=1,
        method="LOAD",
        url=f"{counted(result.requests, 'request')}, {rate_text(result.rps)}, {result.failed:,} failed",
        outcome=Outcome.PASSED if has_passed else Outcome.FAILED,
        duration_ms=result.duration_ms,
        checks=[*checks, _check("Verdict", result.reason or result.verdict, has_passed=has_passed)],
        history_id="",
    )
    return junit.render(Report(result, [whole], [], exchange_of=lambda _: None))


def _check(name: str, message: str, *, has_passed: bool) -> CheckResult:
    return CheckResult(
        type="load",
        name=name,
        status="passed" if has_passed else "failed",
        passed=has_passed,
        message=message,
    )
