"""Listing the conflicts of a merge that has stopped, and settling them."""

from typing import Annotated, Literal

from pydantic import Field

from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, NotFoundError, UsageError
from sendoff.model.versions import Conflict, Side
from sendoff.model.wording import counted
from sendoff.operations.arguments import AnyText, Confirmable, Decoded, Sized
from sendoff.operations.consent import obtain_consent
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.git_access import Access
from sendoff.safety.guards import refuse_locked_production
from sendoff.versioning.conflicts import environments_in
from sendoff.versioning.disputes import Dispute
from sendoff.versioning.syncing import Unfinished

MERGES = Effect.WRITES | Effect.DESTROYS | Effect.ASKS


class MayStop(Model):
    state: str
    message: str
    files: list[str] = []
    """Those with conflicts."""

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FINDINGS if self.state == "conflicts" else ExitCode.PASSED


class GitConflicts(Model):
    merging: str | None = None
    """The remote branch, or the git command, whose merge is not finished. None if there is no such."""

    conflicts: list[Conflict] = []

    @property
    def undecided(self) -> int:
        return sum(conflict.choice is None for conflict in self.conflicts)

    @property
    def summary(self) -> str:
        rest = f"{counted(self.undecided, 'conflict')} to settle" if self.undecided else "only to be finished"
        return f"The merge ({self.merging}) has {rest}."

    @property
    def files(self) -> list[str]:
        return sorted({conflict.file for conflict in self.conflicts if conflict.choice is None})


def conflicts_in(access: Access, unfinished: Unfinished | None) -> GitConflicts:
    if unfinished is None:
        return GitConflicts()
    return GitConflicts(merging=unfinished.source, conflicts=unfinished.contest.told(access.teller))


@operation(
    Effect.READS,
    usage=Usage(
        title="List git conflicts",
        when="git_sync has ended in conflicts, or a plain git pull has stopped.",
        when_not="for changes that do not clash; use git_diff.",
        keywords="merge clash collision both sides unmerged markers base ours theirs",
    ),
    example={},
)
async def git_conflicts(context: Context, arguments: Sized) -> GitConflicts:
    """Lists each conflict of an unfinished merge with its id, its field, and three versions: base, ours and
    theirs. A version that is left out does not have the field. Values of variables are masked.
    """
    access = await Access.of(context)
    return await access.run(lambda repository: conflicts_in(access, Unfinished.find(repository)))


class Resolve(Confirmable):
    choices: Annotated[dict[str, Side], Decoded] = Field(
        default={}, description="A side for each conflict's id."
    )
    side: Side | None = Field(default=None, description="The side for every conflict that has no choice yet.")
    file: AnyText = Field(default="", description="Apply `side` only to this file's conflicts.")
    abort: bool = Field(default=False, description="Give the merge up.")


class Resolved(MayStop):
    state: Literal["merged", "conflicts", "given-up", "nothing-to-resolve"]


@operation(
    MERGES,
    usage=Usage(
        title="Resolve git conflicts",
        when="git_conflicts lists some, and the user has said which side should win.",
        when_not="to push the result; call git_sync afterwards.",
        keywords="settle fix merge keep mine accept take theirs ours choose side abort",
    ),
    example={"side": "theirs", "confirm": True},
)
async def git_resolve(context: Context, arguments: Resolve) -> Resolved:
    """Settles conflicts with a choice for each, or one side for a file or for all, or gives the merge up.
    Once each has a choice, the merge is finished.
    """
    access = await Access.of(context)
    listed = await access.run(Unfinished.find)
    if listed is None:
        return Resolved(state="nothing-to-resolve", message="No merge is waiting.")
    if arguments.abort:
        await _approve(context, Writing(action=f"give up the merge ({listed.source})"), arguments)
        await access.run(lambda _: listed.give_up())
        return Resolved(state="given-up", message="The merge was given up.")

    chosen = _chosen(access, listed, arguments)
    choices = {dispute.fingerprint: side for dispute, side in chosen}
    settled = await access.run(lambda repository: Unfinished.find(repository, choices)) or listed
    await _approve(
        context, await access.run(lambda _: _resolve_card(access, listed, settled, chosen)), arguments
    )
    return await access.run(lambda _: _concluded(access, settled))


def _chosen(access: Access, listed: Unfinished, arguments: Resolve) -> list[tuple[Dispute, Side]]:
    disputes = {dispute.id: dispute for dispute in listed.contest.merge.disputes}
    if unknown := arguments.choices.keys() - disputes.keys():
        raise NotFoundError("conflict", min(unknown), disputes)

    rest = listed.contest.undecided
    if arguments.file:
        (file,) = access.locations([arguments.file])
        files = sorted({path for dispute in rest for path in dispute.paths})
        if not (rest := [dispute for dispute in rest if file in dispute.paths]):
            raise NotFoundError("conflict in", file, files)

    sides = {dispute.id: arguments.side for dispute in rest if arguments.side} | arguments.choices
    if rest and not sides:
        raise UsageError(
            "invalid_arguments", "No side was chosen.", "Choose ours or theirs, or give the merge up."
        )
    for name in sides:
        for environment in environments_in(disputes[name], access.repository.reader):
            refuse_locked_production(access.context.caller, environment)
    return [(disputes[name], side) for name, side in sides.items()]


def _resolve_card(
    access: Access, listed: Unfinished, settled: Unfinished, chosen: list[tuple[Dispute, Side]]
) -> Writing:
    told = {conflict.id: conflict for conflict in listed.contest.told(access.teller)}
    facts = {
        f"Takes {wanted}": "; ".join(
            f"{told[it.id].name}, {told[it.id].field}" for it, side in chosen if side == wanted
        )
        for wanted in ("ours", "theirs")
    }
    before, after = settled.outcome()
    return Writing(
        action=f"settle {counted(len(chosen), 'conflict')} of the merge ({listed.source})",
        facts=facts,
        changes=access.for_a_card(before, after),
        is_production=access.touches_production(before, after),
    )


async def _approve(context: Context, proposal: Writing, arguments: Resolve) -> None:
    if not context.caller.is_supervised:
        await obtain_consent(context, "git_resolve", proposal.action, arguments)
    await context.caller.clear(proposal.replace(lacks_consent=not arguments.confirm))


def _concluded(access: Access, settled: Unfinished) -> Resolved:
    is_agent = access.context.caller.is_agent
    if not settled.conclude(access.context.workspace.store, is_for_agent=is_agent):
        rest = (
            "Its commit would hold other work too, so a person has to finish the merge."
            if is_agent
            else "There are changes outside it too, so finish the merge with git."
        )
        return Resolved(state="merged", message=f"The workspace is merged. {rest}")
    waiting = conflicts_in(access, Unfinished.find(access.repository))
    if waiting.merging:
        return Resolved(state="conflicts", message=waiting.summary, files=waiting.files)
    return Resolved(state="merged", message="Merged. Sync to push the result.")
