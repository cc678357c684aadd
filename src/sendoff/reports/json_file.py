"""JSON: the run as `--json` gives it, and under `run` the parts of Newman's report that CI scripts read."""

import json
from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime
from statistics import fmean

from sendoff.model.exact_json import Json
from sendoff.model.results import CheckResult
from sendoff.model.runs import RequestResult
from sendoff.reports.report import Report, RunReport, failure_of, problems_of
from sendoff.reports.steps import place_of


class _Counts:
    """Taken while the results are being written, which saves reading them again."""

    def __init__(self) -> None:
        self.iterations: set[int] = set()
        self.skipped_checks = 0
        self.times = array("d")

    def passing(self, results: Iterable[RequestResult]) -> Iterator[RequestResult]:
        for result in results:
            self.iterations.add(result.iteration)
            self.skipped_checks += sum(check.status == "skipped" for check in result.checks)
            if result.status:
                self.times.append(result.duration_ms)
            yield result


def render(report: Report) -> Iterator[str]:
    """The long lists are written an item at a time, so that a long run is never in memory twice."""
    own = RunReport.of(report.run, []).model_dump(
        mode="json", exclude_none=True, exclude={"results", "failures"}
    )
    yield from _left_open(own | {"collection": {"info": {"name": report.run.name}}})
    yield from _list("failures", (failure_of(result).model_dump_json() for result in report.failed))
    counts = _Counts()
    yield from _list("results", map(_own_account, counts.passing(report.results)))

    yield ',\n"run": '
    yield from _left_open({"stats": _stats(report, counts), "timings": _timings(report, counts)})
    yield from _list(
        "failures", (json.dumps(found) for result in report.failed for found in _failures(result))
    )
    sent = (result for result in report.results if result.is_request and result.outcome != "skipped")
    yield from _list("executions", (json.dumps(_execution(result)) for result in sent))
    yield "}}\n"


def _own_account(result: RequestResult) -> str:
    """Without the visualization, whose template may have escaped a secret past recognition."""
    return result.model_dump_json(exclude_none=True, exclude={"visualization"})


def _left_open(fields: dict[str, Json]) -> Iterator[str]:
    yield json.dumps(fields, indent=2, ensure_ascii=False).removesuffix("\n}")


def _list(name: str, items: Iterable[str]) -> Iterator[str]:
    yield f',\n"{name}": ['
    for position, item in enumerate(items):
        yield f"{',' if position else ''}\n  {item}"
    yield "\n]"


def _stats(report: Report, counts: _Counts) -> dict[str, Json]:
    def stat(total: int, failed: int = 0, pending: int = 0) -> dict[str, int]:
        return {"total": total, "pending": pending, "failed": failed}

    totals = report.run.totals
    return {
        "iterations": stat(len(counts.iterations)),
        "items": stat(len(report.results)),
        "requests": stat(totals.requests, totals.requests_failed),
        "assertions": stat(totals.checks, totals.checks_failed, counts.skipped_checks),
    }


def _timings(report: Report, counts: _Counts) -> dict[str, Json]:
    started = round(datetime.fromisoformat(report.run.started_at).timestamp() * 1000)
    times = counts.times or [0]
    return {
        "started": started,
        "completed": started + round(report.run.duration_ms),
        "responseAverage": round(fmean(times), 1),
        "responseMin": min(times),
        "responseMax": max(times),
    }


def _failures(result: RequestResult) -> Iterator[Json]:
    errors = [{"name": problem.code, "message": problem.message} for _, problem in problems_of(result)]
    for error in (*errors, *filter(None, map(_error_of, result.checks))):
        yield {
            "error": error,
            "source": {"name": result.name},
            "parent": {"name": place_of(result)},
            "cursor": {"iteration": result.iteration - 1},
        }


def _execution(result: RequestResult) -> dict[str, Json]:
    execution: dict[str, Json] = {
        "cursor": {"iteration": result.iteration - 1},
        "item": {"name": result.name},
        "request": {"method": result.method, "url": {"raw": result.url}},
        "assertions": [_assertion(check) for check in result.checks],
    }
    if result.error:
        return execution | {"requestError": {"code": result.error.code, "message": result.error.message}}
    return execution | {"response": {"code": result.status, "responseTime": round(result.duration_ms)}}


def _assertion(check: CheckResult) -> dict[str, Json]:
    error = _error_of(check)
    return {"assertion": check.name, "skipped": check.status == "skipped"} | (
        {"error": error} if error else {}
    )


def _error_of(check: CheckResult) -> dict[str, str] | None:
    if check.status not in ("failed", "error"):
        return None
    return {"name": "AssertionError", "test": check.name, "message": check.message or ""}
