"""Trouble that earlier sends and runs have shown."""

from collections.abc import Iterator
from functools import partial

from sendoff.insight.attention.scene import WORKSPACE, Scene
from sendoff.insight.certificates import describe, known_certificates
from sendoff.insight.failures import requests_by_id
from sendoff.insight.flakiness import find_flaky
from sendoff.model.attention import Finding
from sendoff.model.errors import SendoffError
from sendoff.model.flows.passes import BAD_STATUSES
from sendoff.model.load.results import is_load_test
from sendoff.model.results import BAD_VERDICTS
from sendoff.model.runs import Run
from sendoff.model.wording import counted
from sendoff.monitors.figures import summary_of
from sendoff.workspace import items
from sendoff.workspace.figures import Send
from sendoff.workspace.load_tests import LoadTests
from sendoff.workspace.workspace import Workspace

_RUNS_CONSIDERED = 200
_MOST_FLAKY = 20
_FLIPS_WORTH_TELLING = 3
"""Two may be no more than a fault and its repair."""


def failing_monitors(scene: Scene) -> Iterator[Finding]:
    for monitor in (summary_of(scene.session, file) for file in scene.session.workspace.monitors.files()):
        last, finding = (
            monitor.last_result,
            partial(Finding, kind="monitor", place=monitor.name, ref=monitor.ref),
        )
        if monitor.problem:
            yield finding(level="error", message=monitor.problem.message, hint=monitor.problem.hint)
        elif last and monitor.state == "failing":
            message = f"It has failed {counted(last.failures_in_a_row, 'time')} in a row. {last.remarks}"
            hint = "See which of its requests fail, then run it again."
            yield finding(level="error", message=message, hint=hint, time=last.time)
        elif last and last.alert_error:
            yield finding(level="warning", message=last.remarks, hint="Check its webhook.", time=last.time)


def doubtful_certificates(scene: Scene) -> Iterator[Finding]:
    for certificate in known_certificates(scene.session.workspace):
        if certificate.state in ("expired", "untrusted", "expiring"):
            cure = "Mend it or trust its CA" if certificate.state == "untrusted" else "Renew it if need be"
            yield Finding(
                level="error" if certificate.state == "expired" else "warning",
                kind="certificate",
                place=certificate.host,
                message=describe(certificate),
                hint=f"{cure}, then check the host again.",
                ref=certificate.ref or WORKSPACE,
                time=certificate.seen_at,
            )


def failed_runs(scene: Scene) -> Iterator[Finding]:
    workspace = scene.session.workspace
    names = {collection.name for collection in scene.collections}
    for run in workspace.figures.newest_runs(among=_RUNS_CONSIDERED):
        if run.verdict in BAD_VERDICTS and _still_stands(workspace, run, names):
            yield Finding(
                level="warning",
                kind="run",
                place=run.name,
                message=f"Its last run{_where(run.environment)} failed. {_why_run_failed(run)}",
                hint="Open the run to see what failed, then run it again.",
                ref=run.ref,
                time=run.started_at,
            )


def _still_stands(workspace: Workspace, run: Run, collection_names: set[str]) -> bool:
    """Nothing could clear a run whose collection or files have gone."""
    origin = workspace.runs.origin(run)
    if origin.is_a_monitors:  # it is listed as its monitor
        return False
    if is_load_test(run.run_id):
        return _has_its_target(workspace, run)
    if origin.evaluation:
        return workspace.evaluation_log.runs_of(origin.evaluation, limit=1) == [run.run_id] and (
            (workspace.root / origin.evaluation).is_file()
        )
    if origin.tests is None:  # one with no setup may be of a Postman file
        return run.name in collection_names or origin.setup is None

    past, environment = workspace.flow_runs, run.environment or ""
    return any(
        (workspace.root / path).is_file()
        and past.runs_of(path, limit=1, environment=environment) == [run.run_id]
        for path in past.paths(run.run_id, BAD_STATUSES)
    )


def _has_its_target(workspace: Workspace, load_test: Run) -> bool:
    """One of a URL was a probe, which nobody is expected to repeat."""
    try:
        subject = LoadTests(workspace).get(load_test.run_id).subject
        return bool(subject and items.at(workspace, subject))
    except SendoffError:
        return False


def _why_run_failed(run: Run) -> str:
    return (
        run.reason or f"{run.totals.checks_failed:,} of {counted(run.totals.checks, 'check')} did not pass."
    )


def flaky_tests(scene: Scene) -> Iterator[Finding]:
    flaky, _ = find_flaky(scene.session.workspace, least_flips=_FLIPS_WORTH_TELLING)
    for test in flaky[:_MOST_FLAKY]:
        yield Finding(
            level="warning",
            kind="test",
            place=test.title,
            message=f"It is flaky. {test.why}",
            hint="Compare its passes and its failures in its history.",
            ref=test.ref,
            time=test.last_run_at,
        )


def failing_requests(scene: Scene) -> Iterator[Finding]:
    requests = requests_by_id(scene.collections)
    for send in scene.session.workspace.figures.standing_failures(list(requests)):
        node = requests[send.request_id or ""]
        if node.summary.problem:
            continue  # it is listed as a broken file
        message, hint = _failure_and_next_step(send)
        yield Finding(
            level="warning",
            kind="request",
            place=node.title,
            message=f"Its last send{_where(send.environment)} {message}",
            hint=hint,
            ref=node.ref,
            time=send.time,
            history_id=send.history_id,
        )


def _failure_and_next_step(send: Send) -> tuple[str, str]:
    if send.status is None:
        return f"failed before any response. {send.error or ''}".strip(), send.hint or "Send it again."

    answered = f"was answered with {send.status}"
    if send.failed_check is not None:
        return (
            f"{answered}, and a check failed.",
            f'Read the response to see why "{send.failed_check}" failed.',
        )
    if send.outcome == "error":
        message = f"{answered}, and it ended in an error. {send.error or ''}".strip()
        return message, send.hint or "Open that send to see the error."
    return f"{answered}.", "Read the response. If that status is right, add a check that expects it."


def _where(environment: str | None) -> str:
    return f" in {environment}" if environment else ""
