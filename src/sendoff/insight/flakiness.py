"""Tests whose result keeps changing, and one test's results over its latest runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from statistics import median

from sendoff.model.flows.history import Appearance, FlakyTest, Steadiness, Track
from sendoff.model.flows.passes import worst_of
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.wording import counted
from sendoff.reports.report import messages_of
from sendoff.reports.steps import short_path
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.step_history import Occurrence, Suspect, occurrences, suspects
from sendoff.workspace.workspace import Workspace

RUNS_CONSIDERED = 20
LEAST_FLIPS = 2
MOST_SUSPECTS = 500


def find_flaky(
    workspace: Workspace, *, runs: int = RUNS_CONSIDERED, least_flips: int = LEAST_FLIPS
) -> tuple[list[FlakyTest], bool]:
    """Those that still exist, worst first, and whether every suspect was looked at."""
    found = suspects(workspace.database, runs=runs, least_flips=least_flips, limit=MOST_SUSPECTS)
    runs_of, read = cache(partial(workspace.flow_runs.runs_of, limit=runs)), cache(workspace.tests.read)
    flaky = []
    for suspect in found:
        seen = occurrences(workspace.database, runs_of(suspect.path), *suspect)
        figures = _steadiness(seen)
        if _is_flaky(figures, least_flips) and suspect.step in read(suspect.path).graph.nodes:
            flaky.append(_flaky_test(read(suspect.path), suspect, seen, figures))

    worst: dict[str, FlakyTest] = {}
    for test in sorted(flaky, key=lambda test: test.flips + test.passed_after_retry, reverse=True):
        worst.setdefault(test.test_id, test)
    return list(worst.values()), len(found) < MOST_SUSPECTS


def track_of(
    workspace: Workspace, file: FlowFile, step: str | None, *, row: int, runs: int, environment: str | None
) -> Track:
    path = file.location
    run_ids = workspace.flow_runs.runs_of(path, limit=runs, environment=environment)
    seen = occurrences(workspace.database, run_ids, path, step, row)
    figures, appearances = _steadiness(seen), [_appearance(workspace, it, path, step, row) for it in seen]
    times = [it.duration_ms for it in appearances if it.outcome not in ("skipped", "error")]
    return Track(
        **dict(figures),
        test_id=_id_of(path, step),
        title=_title_of(file, step),
        row=row,
        is_flaky=_is_flaky(figures, LEAST_FLIPS),
        median_ms=round(median(times), 1) if times else None,
        runs=appearances,
        ref=Ref(kind="test", path=path, step=step),
    )


def _is_flaky(figures: Steadiness, least_flips: int) -> bool:
    return figures.flips >= least_flips or figures.passed_after_retry > 0


def _decided(seen: Sequence[Occurrence]) -> list[Occurrence]:
    return [it for it in seen if it.has_failed or it.has_ended_well]


def _steadiness(seen: Sequence[Occurrence]) -> Steadiness:
    """A test that always fails in one environment, or with one row or input, is not flaky."""
    decided, alike = _decided(seen), defaultdict[tuple[str | None, ...], list[bool]](list)
    for it in decided:
        alike[it.environment, it.row, it.inputs].append(it.has_failed)
    failed = sum(it.has_failed for it in decided)
    return Steadiness(
        passed=len(decided) - failed,
        failed=failed,
        flips=sum(one != other for series in alike.values() for one, other in pairwise(series)),
        passed_after_retry=sum(it.attempts > 1 and not it.has_failed for it in decided),
    )


def _flaky_test(file: FlowFile, suspect: Suspect, seen: list[Occurrence], figures: Steadiness) -> FlakyTest:
    decided = _decided(seen)
    signs = {
        f"changed its result {counted(figures.flips, 'time')}": figures.flips,
        f"needed a retry {counted(figures.passed_after_retry, 'time')}": figures.passed_after_retry,
    }
    what = " and ".join(sign for sign, count in signs.items() if count)
    return FlakyTest(
        **dict(figures),
        test_id=_id_of(suspect.path, suspect.step),
        title=_title_of(file, suspect.step),
        row=suspect.iteration if decided[0].row not in (None, "{}") else None,
        environments=list(dict.fromkeys(filter(None, (it.environment for it in decided)))),
        recent=[not it.has_failed for it in reversed(decided)],
        why=f"In its last {counted(len(decided), 'run')} it {what}.",
        last_run_at=decided[0].time,
        ref=Ref(kind="test", path=suspect.path, step=suspect.step),
    )


def _appearance(workspace: Workspace, seen: Occurrence, path: str, step: str | None, row: int) -> Appearance:
    of_pass = workspace.flow_runs.results(seen.run_id, path, row)
    results = [it for it in of_pass if it.step and not it.step.within and step in (None, it.step.key)]
    telling = next((it for it in results if it.outcome in BAD_OUTCOMES), results[-1])
    whole = None if step else workspace.flow_runs.pass_of(seen.run_id, path, row)
    failed = Counter(check.name for it in results for check in it.checks if check.status in BAD_OUTCOMES)
    return Appearance(
        run_id=seen.run_id,
        started_at=seen.time,
        environment=seen.environment,
        outcome=whole.status if whole else worst_of({it.outcome for it in results}),
        status=telling.status,
        duration_ms=whole.duration_ms if whole else round(sum(it.duration_ms for it in results), 1),
        attempts=seen.attempts,
        failed_checks=list(failed),
        message=next(iter(messages_of(telling)), telling.reason if step else None),
        history_id=telling.history_id or None,
        ref=Ref(kind="run", run_id=seen.run_id),
    )


def _id_of(path: str, step: str | None) -> str:
    return f"{path}:{step}" if step else path


def _title_of(file: FlowFile, step: str | None) -> str:
    node = file.graph.nodes.get(step or "")
    return PATH_SEPARATOR.join(filter(None, (short_path(file.location), node.name if node else step)))
