"""What in a workspace needs a hand, each with the item where it can be mended and the next step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import get_args

from sendoff.engine.mcp_servers.literals import masked
from sendoff.engine.secret_management import status_of
from sendoff.engine.session import Session
from sendoff.insight.certificates import describe, known_certificates
from sendoff.insight.drift_attention import drift_findings
from sendoff.insight.failures import requests_by_id
from sendoff.insight.flakiness import find_flaky
from sendoff.model.attention import Finding, Level
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.flows.passes import BAD_STATUSES
from sendoff.model.load.results import is_load_test
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_VERDICTS, Run
from sendoff.model.wording import counted
from sendoff.monitors.figures import summary_of
from sendoff.workspace import damage, items
from sendoff.workspace.figures import Send
from sendoff.workspace.load_tests import LoadTests
from sendoff.workspace.mcp_files import OWN_FILE
from sendoff.workspace.outline import Node
from sendoff.workspace.store import LOCAL_FOLDER
from sendoff.workspace.workspace import Workspace

_WORKSPACE = Ref(kind="workspace")
_RUNS_CONSIDERED = 200
_MOST_FLAKY = 20
_FLIPS_WORTH_TELLING = 3
"""Two may be no more than a fault and its repair."""


@dataclass(frozen=True)
class _Scene:
    """What the sources share, so that the files are listed only once."""

    session: Session
    environment_id: str | None
    collections: list[Node]


async def find_problems(session: Session, environment_id: str | None) -> list[Finding]:
    """Errors before warnings, and within each in the order of the sources."""
    scene = _Scene(session, environment_id, session.workspace.collections.outline())
    findings = [finding for source in _SOURCES for finding in source(scene)]
    findings += await drift_findings(session)
    findings += await _unreviewed_changes(scene)
    return sorted(findings, key=lambda finding: get_args(Level).index(finding.level))


def _lost_state(scene: _Scene) -> Iterator[Finding]:
    if warning := scene.session.workspace.database.warning:
        hint = "Then start Sendoff again."
        yield Finding(
            level="error", kind="workspace", place="Local state", message=warning, hint=hint, ref=_WORKSPACE
        )


def _damaged_state(scene: _Scene) -> Iterator[Finding]:
    for folder in (scene.session.workspace.root / LOCAL_FOLDER, scene.session.home.root):
        for file in damage.damaged_in(folder):
            yield Finding(
                level="warning",
                kind="workspace",
                place="Local state",
                message=f"A damaged {file.name} was set aside, and a new one begun.",
                hint=f"Delete {file.parent} once you need nothing from it.",
                ref=_WORKSPACE,
            )


def _monitors(scene: _Scene) -> Iterator[Finding]:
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


def _mcp_servers(scene: _Scene) -> Iterator[Finding]:
    files = scene.session.mcp_files
    servers, problems = files.survey()
    broken = partial(Finding, level="error", kind="file")
    yield from (broken(place=OWN_FILE, message=it.message, hint=it.hint, ref=_WORKSPACE) for it in problems)
    for known in servers:
        if isinstance(entry := known.content, Problem):
            yield broken(place=known.name, message=entry.message, hint=entry.hint, ref=known.ref)
        elif masked(entry, scene.session.redactor) != entry:
            yield Finding(
                level="warning",
                kind="secret",
                place=known.name,
                message=f"A credential of this MCP server is typed into {files.label(known.file)}.",
                hint="Put a ${VARIABLE} in its place, or edit the server in the app, which does that.",
                ref=known.ref,
            )


def _certificates(scene: _Scene) -> Iterator[Finding]:
    for certificate in known_certificates(scene.session.workspace):
        if certificate.state in ("expired", "untrusted", "expiring"):
            cure = "Mend it or trust its CA" if certificate.state == "untrusted" else "Renew it if need be"
            yield Finding(
                level="error" if certificate.state == "expired" else "warning",
                kind="certificate",
                place=certificate.host,
                message=describe(certificate),
                hint=f"{cure}, then check the host again.",
                ref=certificate.ref or _WORKSPACE,
                time=certificate.seen_at,
            )


def _failed_runs(scene: _Scene) -> Iterator[Finding]:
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


def _flaky_tests(scene: _Scene) -> Iterator[Finding]:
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


def _why_run_failed(run: Run) -> str:
    return (
        run.reason or f"{run.totals.checks_failed:,} of {counted(run.totals.checks, 'check')} did not pass."
    )


def _failing_requests(scene: _Scene) -> Iterator[Finding]:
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


def _broken_files(scene: _Scene) -> Iterator[Finding]:
    broken = [
        (node.title, summary.problem, node.ref)
        for collection in scene.collections
        if collection.problems()
        for node in collection.with_descendants()
        for summary in (node.summary, node.examples)
        if summary and summary.problem
    ]
    broken += [
        (file.environment.name, file.problem, Ref(kind="environment", environment_id=file.environment.id))
        for file in scene.session.workspace.environments.files()
        if file.problem
    ]
    broken += [
        (file.name, file.problem, Ref(kind="test", path=file.location))
        for file in scene.session.workspace.tests.files()
        if file.problem
    ]
    broken += [
        (file.name, file.content, Ref(kind="evaluation", path=file.location))
        for file in scene.session.workspace.evaluations.files()
        if isinstance(file.content, Problem)
    ]
    for place, problem, ref in broken:
        yield Finding(
            level="error", kind="file", place=place, message=problem.message, hint=problem.hint, ref=ref
        )


def _empty_secrets(scene: _Scene) -> Iterator[Finding]:
    for name, owner in scene.session.declared_secrets():
        if owner and scene.environment_id != owner.id:
            continue
        status = status_of(scene.session, name, owner)
        if status.source is None and not status.is_overridden:
            yield Finding(
                level="warning",
                kind="secret",
                place=owner.name if owner else "Workspace",
                message=f'The secret "{name}" has no value.',
                hint="A person can give it one, unless a request extracts it.",
                ref=Ref(kind="environment", environment_id=owner.id) if owner else _WORKSPACE,
            )


async def _unreviewed_changes(scene: _Scene) -> list[Finding]:
    """It is awaited, since comparing a large document takes a while."""
    from sendoff.contracts.reviewing.reviews import unreviewed_breaks  # the app starts without it

    return [
        Finding(
            level="warning",
            kind="api",
            place=api.name,
            message=f"Its document has {counted(count, 'unreviewed change')} that can break a client.",
            hint="See what its changes hit. A person can then mark them as reviewed.",
            ref=api.ref,
        )
        for api, count in await unreviewed_breaks(scene.session, scene.collections)
    ]


def _where(environment: str | None) -> str:
    return f" in {environment}" if environment else ""


_SOURCES: tuple[Callable[[_Scene], Iterator[Finding]], ...] = (
    _lost_state,
    _monitors,
    _certificates,
    _failed_runs,
    _flaky_tests,
    _failing_requests,
    _broken_files,
    _mcp_servers,
    _empty_secrets,
    _damaged_state,
)
"""Most severe first. Another kind of trouble is one more function here."""
