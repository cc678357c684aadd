"""What changed from one run to another."""

from collections.abc import Iterable, Iterator, Sequence

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.results import Outcome, Verdict
from sendoff.model.runs import RequestResult, Run
from sendoff.reports.breakdown import Census, RequestFigures
from sendoff.reports.report import Titles, problems_of

_SLOWER_FACTOR = 1.5
_SLOWER_MS = 100  # a factor alone would flag every jitter of a fast request


class Case(Model):
    """A check of a request, or with no `check` its being sent and its scripts run."""

    request: str
    check: str | None = None
    message: str | None = None
    history_id: str | None = None
    """Absent for a step that sent nothing."""


class Slower(Model):
    request: str
    base_ms: float
    median_ms: float


class Comparison(Model):
    run_id: str
    base_run_id: str | None = None
    verdict: Verdict
    passed: bool
    reason: str | None = None
    new_failures: list[Case] = []
    fixed: list[Case] = []
    still_failing: list[Case] = []
    slower: list[Slower] = []
    added: list[str] = []
    removed: list[str] = []
    totals_change: dict[str, int] = {}

    @property
    def exit_code(self) -> ExitCode:
        codes = {Verdict.CLEAN: ExitCode.PASSED, Verdict.FINDINGS: ExitCode.FINDINGS}
        return codes.get(self.verdict, ExitCode.COULD_NOT_RUN)


_Key = tuple[str, str | None]


class _Cases:
    """A case that failed in any iteration counts as failed."""

    def __init__(self, results: Iterable[RequestResult], titles: Titles) -> None:
        self.failed: dict[_Key, Case] = {}
        self.passed: dict[_Key, Case] = {}
        census = Census(titles=titles)
        for result in results:
            census.add(result)
            for check, has_passed, message in _endings(result):
                found, key = self.passed if has_passed else self.failed, (titles.of(result), check)
                if key not in found:
                    history_id = result.history_id or None
                    found[key] = Case(request=key[0], check=check, message=message, history_id=history_id)
        self.requests = {request.name: request for request in census.requests()}


def without_base(run: Run) -> Comparison:
    reason = f'There is no earlier run of "{run.name}" to compare it with.'
    return Comparison(run_id=run.run_id, verdict=Verdict.UNVERIFIABLE, passed=False, reason=reason)


def compare(
    base: Run, base_results: Sequence[RequestResult], run: Run, results: Sequence[RequestResult]
) -> Comparison:
    titles = Titles()
    before, after = _Cases(base_results, titles), _Cases(results, titles)
    new_failures = [case for key, case in after.failed.items() if key not in before.failed]
    slower = list(_slower(before.requests, after.requests))
    doubt = _doubt(run, before, after)
    verdict = Verdict.FINDINGS if new_failures or slower else Verdict.UNVERIFIABLE if doubt else Verdict.CLEAN

    totals = base.totals.model_dump()
    return Comparison(
        run_id=run.run_id,
        base_run_id=base.run_id,
        verdict=verdict,
        passed=verdict is Verdict.CLEAN,
        reason=doubt,
        new_failures=new_failures,
        fixed=[
            case for key, case in after.passed.items() if key in before.failed and key not in after.failed
        ],
        still_failing=[case for key, case in after.failed.items() if key in before.failed],
        slower=slower,
        added=[name for name in after.requests if name not in before.requests],
        removed=[name for name in before.requests if name not in after.requests],
        totals_change={name: count - totals[name] for name, count in run.totals.model_dump().items()},
    )


def _endings(result: RequestResult) -> Iterator[tuple[str | None, bool, str | None]]:
    problem = next((problem for _, problem in problems_of(result)), None)
    if problem or result.status or (not result.is_request and result.outcome is not Outcome.SKIPPED):
        yield None, problem is None, problem.message if problem else None
    for check in result.checks:
        if check.status in ("passed", "failed", "error"):
            yield check.name, check.passed, check.message


def _slower(before: dict[str, RequestFigures], after: dict[str, RequestFigures]) -> Iterator[Slower]:
    for name, request in after.items():
        was, now = before[name].median_ms if name in before else None, request.median_ms
        if was is not None and now is not None and now >= max(was * _SLOWER_FACTOR, was + _SLOWER_MS):
            yield Slower(request=name, base_ms=was, median_ms=now)


def _doubt(run: Run, before: _Cases, after: _Cases) -> str | None:
    if run.state != "finished":
        return "The run did not reach its end, so it may hide a regression."
    if not before.requests.keys() & after.requests.keys():
        return "The two runs have no request in common."
    return run.reason if run.verdict is Verdict.UNVERIFIABLE else None
