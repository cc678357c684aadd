"""Trouble in a workspace's files, its secrets and its local state."""

from collections.abc import Iterator
from functools import partial

from sendoff.engine.mcp_servers.literals import masked
from sendoff.engine.secret_management import status_of
from sendoff.insight.attention.scene import WORKSPACE, Scene
from sendoff.model.attention import Finding
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.workspace import damage
from sendoff.workspace.mcp_files import OWN_FILE
from sendoff.workspace.store import LOCAL_FOLDER


def lost_state(scene: Scene) -> Iterator[Finding]:
    if warning := scene.session.workspace.database.warning:
        hint = "Then start Sendoff again."
        yield Finding(
            level="error", kind="workspace", place="Local state", message=warning, hint=hint, ref=WORKSPACE
        )


def damaged_state(scene: Scene) -> Iterator[Finding]:
    for folder in (scene.session.workspace.root / LOCAL_FOLDER, scene.session.home.root):
        for file in damage.damaged_in(folder):
            yield Finding(
                level="warning",
                kind="workspace",
                place="Local state",
                message=f"A damaged {file.name} was set aside, and a new one begun.",
                hint=f"Delete {file.parent} once you need nothing from it.",
                ref=WORKSPACE,
            )


def broken_files(scene: Scene) -> Iterator[Finding]:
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
        (file.name, file.problem, Ref(kind="evaluation", path=file.location))
        for file in scene.session.workspace.evaluations.files()
        if file.problem
    ]
    broken += [
        (file.name, file.problem, Ref(kind="preset", path=file.location))
        for file in scene.session.workspace.presets.files()
        if file.problem
    ]
    for place, problem, ref in broken:
        yield Finding(
            level="error", kind="file", place=place, message=problem.message, hint=problem.hint, ref=ref
        )


def faulty_mcp_servers(scene: Scene) -> Iterator[Finding]:
    files = scene.session.mcp_files
    servers, problems = files.survey()
    broken = partial(Finding, level="error", kind="file")
    yield from (broken(place=OWN_FILE, message=it.message, hint=it.hint, ref=WORKSPACE) for it in problems)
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


def empty_secrets(scene: Scene) -> Iterator[Finding]:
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
                ref=Ref(kind="environment", environment_id=owner.id) if owner else WORKSPACE,
            )


async def unreviewed_changes(scene: Scene) -> list[Finding]:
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
