"""What in a workspace needs a person's hand, each with the item where it can be mended."""

from collections.abc import Iterator
from typing import Literal

from sendoff.engine.secret_management import status_of
from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.results import HistoryEntry, Outcome
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.variables import InEnvironment
from sendoff.operations.definition import Context, Effect, operation
from sendoff.workspace.outline import Node


class Finding(Model):
    level: Literal["error", "warning"]
    place: str
    message: str
    hint: str = ""
    ref: Ref | None = None


class Findings(Model):
    findings: list[Finding]


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def list_problems(context: Context, arguments: InEnvironment) -> Findings:
    """Lists broken files, the environment's secrets that lack a value, and requests that last failed."""
    workspace = context.workspace
    nodes = [node for root in workspace.collections.outline() for node in (root, *root.descendants())]
    findings = [
        *_broken_files(context, nodes),
        *_empty_secrets(context, arguments),
        *_failures(context, nodes),
    ]
    if warning := workspace.database.warning:
        findings.insert(0, Finding(level="error", place="Local state", message=warning))
    return Findings(findings=findings)


def _path(node: Node) -> str:
    return PATH_SEPARATOR.join(step.name for step in node.lineage)


def _broken_files(context: Context, nodes: list[Node]) -> Iterator[Finding]:
    for node in nodes:
        for summary in (node.summary, node.examples):
            if summary and (problem := summary.problem):
                yield Finding(
                    level="error", place=_path(node), message=problem.message, hint=problem.hint, ref=node.ref
                )
    for file in context.workspace.environments.files():
        if problem := file.problem:
            name, ref = file.environment.name, Ref(kind="environment", environment_id=file.environment.id)
            yield Finding(level="error", place=name, message=problem.message, hint=problem.hint, ref=ref)


def _empty_secrets(context: Context, arguments: InEnvironment) -> Iterator[Finding]:
    for name, owner in context.session.declared_secrets():
        if owner and arguments.environment not in (owner.id, owner.name):
            continue
        status = status_of(context.session, name, owner)
        if status.source is None and not status.is_overridden:
            yield Finding(
                level="warning",
                place=owner.name if owner else "Workspace",
                message=f'The secret "{name}" has no value.',
                hint="Give it one, unless a request extracts it.",
                ref=Ref(kind="environment", environment_id=owner.id) if owner else Ref(kind="workspace"),
            )


def _failures(context: Context, nodes: list[Node]) -> Iterator[Finding]:
    by_id = {node.id: node for node in nodes}
    for request_id, entry in context.workspace.history.last_failures():
        if node := by_id.get(request_id):
            yield Finding(level="warning", place=_path(node), message=_failure_text(entry), ref=node.ref)


def _failure_text(entry: HistoryEntry) -> str:
    where = f" in {entry.environment}" if entry.environment else ""
    if entry.status is None:
        return f"Its last send{where} got no response."
    failed = "a check failed" if entry.outcome is Outcome.FAILED else "it ended in an error"
    return f"Its last send{where} was answered with {entry.status}, and {failed}."
