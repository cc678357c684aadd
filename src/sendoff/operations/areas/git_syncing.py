"""Pulling and pushing in one step."""

from typing import Literal

from sendoff.model.approval import Writing
from sendoff.model.errors import RefusedError
from sendoff.model.versions import Commit
from sendoff.model.wording import counted
from sendoff.operations.areas.git_resolving import MERGES, MayStop, conflicts_in
from sendoff.operations.arguments import Confirmable
from sendoff.operations.consent import obtain_consent
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.git_access import Access
from sendoff.versioning.changes import Comparison
from sendoff.versioning.log import commits_between, unpushed
from sendoff.versioning.remotes import target_of
from sendoff.versioning.stopped import Stopped
from sendoff.versioning.syncing import Sync, Unfinished

_COMMITS_ON_A_CARD = 5


class Synced(MayStop):
    state: Literal["pushed", "up-to-date", "pulled-nothing-to-push", "conflicts"]
    pulled: int = 0
    pushed: int = 0
    """Commits, without the merge that the sync itself may have made."""


@operation(
    MERGES | Effect.SENDS,
    usage=Usage(
        title="Sync with git",
        when="to get the team's changes, and share what has been committed.",
        when_not="to commit; use git_propose_commit. Uncommitted work is kept, and is not pushed.",
        keywords="pull push fetch latest upstream origin remote teammates colleagues share",
    ),
    example={"confirm": True},
)
async def git_sync(context: Context, arguments: Confirmable) -> Synced:
    """Pulls and pushes in one step, merging by item and field. If there are conflicts it changes nothing,
    and lists their files.
    """
    access, policy = await Access.of(context), context.caller.network
    if await access.run(Stopped.find):
        return await access.run(lambda _: _stopped_sync(access))

    target = await access.run(target_of)
    if not context.caller.is_supervised:
        await obtain_consent(context, "git_sync", f"pull from {target.name}, and push to it", arguments)
    sync = await access.run(lambda repository: Sync.plan(repository, target, policy))
    if context.caller.is_agent:
        await access.run(lambda _: _refuse_secrets(access, sync))
    if sync.pull and sync.pull.open_contest:
        await access.run(lambda _: sync.wait())
        return await access.run(lambda _: _stopped_sync(access))

    incoming = await access.run(lambda repository: commits_between(repository, sync.head, sync.theirs))
    outgoing = await access.run(lambda repository: commits_between(repository, sync.theirs, sync.head))
    if context.caller.is_supervised and (incoming or outgoing):
        card = await access.run(lambda _: _sync_card(access, sync, incoming, outgoing))
        await context.caller.clear(card.replace(lacks_consent=not arguments.confirm))
    await access.run(lambda _: sync.carry_out(context.workspace.store, policy))
    return _synced(target.name, len(incoming), len(outgoing))


def _refuse_secrets(access: Access, sync: Sync) -> None:
    """Plain git commits with no check. A push takes every commit along, even one that was undone since."""
    repository = access.repository
    for commit, parents, message in unpushed(repository, sync.target.remote, sync.head) if sync.head else ():
        files = repository.committed(commit)
        earlier = [repository.committed(parent) for parent in parents] or [{}]
        changes = [Comparison(repository, before, files) for before in earlier]
        # Of a merge, only what neither side had is its own.
        own = set.intersection(*(set(change.paths) for change in changes))
        first, *others = (access.secrets_in(change, sorted(own), message) for change in changes)
        if found := next((it for it in first if all(it in other for other in others)), None):
            raise RefusedError(
                "secret_in_commit",
                f"Nothing was changed or pushed, because of commit {commit[:7]}: "
                f"{found.file}, {found.place}. {found.message}",
                "Tell the user. A person can take it out of that commit, or push it with `sendoff git sync`.",
            )


def _synced(remote: str, pulled: int, pushed: int) -> Synced:
    if not pushed and not pulled:
        return Synced(state="up-to-date", message=f"Up to date with {remote}.")
    if not pushed:
        message = f"Pulled {counted(pulled, 'commit')} from {remote}."
        return Synced(state="pulled-nothing-to-push", message=message, pulled=pulled)
    done = f"Pulled {counted(pulled, 'commit')} and pushed" if pulled else "Pushed"
    message = f"{done} {counted(pushed, 'commit')} to {remote}."
    return Synced(state="pushed", message=message, pulled=pulled, pushed=pushed)


def _stopped_sync(access: Access) -> Synced:
    waiting = conflicts_in(access, Unfinished.find(access.repository))
    message = f"Nothing was changed or pushed. {waiting.summary}"
    return Synced(state="conflicts", message=message, files=waiting.files)


def _sync_card(access: Access, sync: Sync, incoming: list[Commit], outgoing: list[Commit]) -> Writing:
    repository, pull = access.repository, sync.pull
    arriving = (pull.before.working, pull.after.working) if pull else ({}, {})
    leaving = (
        repository.committed(sync.theirs),
        pull.after.committed if pull else repository.committed(sync.head),
    )
    outside = repository.outside(repository.changed_paths(sync.theirs, sync.head))
    return Writing(
        action=f"sync with {sync.target.name}",
        facts={
            "Pulls": _listed(incoming),
            "Pushes": _listed(outgoing),
            "Elsewhere": f"{counted(len(outside), 'file')} outside the workspace" if outside else "",
        },
        changes=access.for_a_card(*arriving),
        outgoing=access.for_a_card(*leaving),
        is_production=access.touches_production(*arriving),
    )


def _listed(commits: list[Commit]) -> str:
    subjects = "; ".join(commit.subject for commit in commits[:_COMMITS_ON_A_CARD])
    more = "; …" if len(commits) > _COMMITS_ON_A_CARD else ""
    return f"{counted(len(commits), 'commit')}: {subjects}{more}" if commits else "Nothing"
