"""Reading Assist's proposals, and applying, trying and undoing them."""

from functools import partial
from typing import Annotated

from pydantic import Field

from sendoff.ai.proposals import applying
from sendoff.ai.proposals.edits import NewFile
from sendoff.ai.proposals.shelf import Kept, Proposals
from sendoff.ai.proposals.trying import Trier, asked_once
from sendoff.engine.options import SendOptions
from sendoff.model.approval import FileChange, Writing
from sendoff.model.base import Model
from sendoff.model.proposals import Proposal, Trial
from sendoff.model.wording import counted
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Confirmable,
    Decoded,
    Name,
    Paged,
    Sized,
)
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.safety.guards import refuse_locked_production
from sendoff.workspace.history import timestamp

MOST_TRIES = 20
_CHANGES_FILES = Effect.WRITES | Effect.DESTROYS | Effect.ASKS


class ListProposals(Sized, Paged):
    id: AnyText = Field(default="", description='Only this one, or the "last".')


@operation(
    Effect.READS,
    usage=Usage(
        title="List AI proposals",
        when="to show the user a proposal's diffs and badges, or to see which are applied.",
        when_not="for an agent's proposal of a commit; use git_status.",
        keywords="assist pending suggestions suggested changes review verification",
    ),
    example={},
)
async def ai_proposals(context: Context, arguments: ListProposals) -> Page[Proposal]:
    """Lists the last day's proposals, newest first. Each item has its diff, and a badge for each verifier:
    passed, unverified, flagged or failed.
    """
    proposals = Proposals(context.session)
    found = [proposals.find(arguments.id)] if arguments.id else proposals.all()
    return Page[Proposal](items=[kept.proposal for kept in found])


class NamesProposal(Sized, Confirmable):
    id: Name = Field(description='The proposal\'s id, or "last".')


class ChoosesItems(NamesProposal):
    items: Annotated[tuple[int, ...], Decoded] = Field(
        default=(), description="The numbers of the items. By default the ticked ones."
    )


class ApplyProposal(ChoosesItems):
    dry_run: bool = Field(default=False, description="Only show what would change.")


class Applied(Model):
    id: str
    is_applied: bool
    items: list[int]
    changes: list[FileChange]


def _would_apply(context: Context, arguments: ChoosesItems) -> str:
    items = applying.chosen_items(Proposals(context.session).find(arguments.id).proposal, arguments.items)
    files = ", ".join(dict.fromkeys(item.change.location for item in items))
    author = " written by a model" if any(item.is_ai for item in items) else ""
    doubtful = sum(item.standing != "passed" for item in items)
    doubt = f" ({doubtful} flagged or not verified)" if doubtful else ""
    return f"make {counted(len(items), 'change')}{author} to {files}{doubt}"


def _preview(context: Context, arguments: ChoosesItems) -> Applied:
    kept = Proposals(context.session).find(arguments.id)
    items = applying.chosen_items(kept.proposal, arguments.items)
    changes = applying.preview(context.session, kept, items)
    return Applied(id=kept.proposal.id, is_applied=False, items=[it.number for it in items], changes=changes)


@operation(
    _CHANGES_FILES,
    usage=Usage(
        title="Apply an AI proposal",
        when="the user has seen a proposal and agrees to it.",
        when_not="to also run the tests several times; use ai_attempt_fix.",
        keywords="assist accept suggestion suggested fix ticked items",
    ),
    example={"id": "last", "confirm": True},
    consent=lambda context, it: None if it.dry_run else _would_apply(context, it),
    preview=_preview,
)
async def ai_apply_proposal(context: Context, arguments: ApplyProposal) -> Applied:
    """Writes a proposal's ticked items, or those named, all or none. It refuses an item that failed
    verification, and a file that has changed since.
    """
    applied = _preview(context, arguments)
    if not arguments.dry_run:
        await _apply(context, Proposals(context.session).find(applied.id), applied.items)
    return applied.replace(is_applied=not arguments.dry_run)


async def _apply(context: Context, kept: Kept, numbers: list[int]) -> Kept:
    items = applying.chosen_items(kept.proposal, numbers)
    written = await write_once_approved(
        context, Writing(action="apply a proposal"), lambda it: applying.apply(it.workspace, kept, items)
    )
    proposal = kept.proposal.replace(applied=[item.number for item in items], trial=None)
    Proposals(context.session).save(
        kept := kept.replace(proposal=proposal, written=written, touched_at=timestamp())
    )
    return kept


class Undone(Model):
    id: str
    files: list[str]


def _would_undo(context: Context, arguments: NamesProposal) -> str:
    kept = Proposals(context.session).find_applied(arguments.id)
    return f"undo what the proposal did to {', '.join(it.location for it in kept.written)}"


@operation(
    _CHANGES_FILES,
    usage=Usage(
        title="Undo an AI proposal",
        when="an applied proposal did not help, or the user does not want it after all.",
        when_not="for something that was deleted; use restore_item.",
        keywords="assist revert roll back take back suggested fix",
    ),
    example={"id": "last", "confirm": True},
    consent=_would_undo,
)
async def ai_undo_proposal(context: Context, arguments: NamesProposal) -> Undone:
    """Puts back what an applied proposal replaced, and removes what it added. It refuses if one of those
    files has been edited since.
    """
    proposals = Proposals(context.session)
    kept = proposals.find_applied(arguments.id)
    await write_once_approved(
        context, Writing(action="undo a proposal"), lambda it: applying.undo(it.workspace, kept)
    )
    proposals.save(kept.replace(proposal=kept.proposal.replace(applied=[]), written=[]))
    return Undone(id=kept.proposal.id, files=[it.location for it in kept.written])


class AttemptFix(ChoosesItems):
    times: int = Field(default=5, ge=1, le=MOST_TRIES, description="How often to run the tests.")
    environment: AnyText | None = Field(default=None, description="By default that of the runs behind it.")
    allow_production: AllowProduction = False


class Attempt(Trial):
    id: str
    items: list[int]


def _would_try(context: Context, arguments: AttemptFix) -> str:
    proposal = Proposals(context.session).find(arguments.id).proposal
    running = f"run the tests that it is for {counted(arguments.times, 'time')}"
    return (
        running if _is_in_place(proposal, arguments) else f"{_would_apply(context, arguments)}, and {running}"
    )


def _is_in_place(proposal: Proposal, arguments: AttemptFix) -> bool:
    return bool(proposal.applied) and sorted(set(arguments.items)) in ([], proposal.applied)


@operation(
    _CHANGES_FILES | Effect.SENDS,
    usage=Usage(
        title="Try a proposed fix",
        when="to see whether a proposed fix holds. If it does not, use ai_undo_proposal.",
        when_not="to apply it without sending anything; use ai_apply_proposal.",
        keywords="assist ai attempt verify repeat several times stable flaky confirm",
    ),
    example={"id": "last", "times": 2, "confirm": True},
    consent=_would_try,
)
async def ai_attempt_fix(context: Context, arguments: AttemptFix) -> Attempt:
    """Applies a proposal unless it is applied, and runs its tests several times on the real API. The verdict
    is stable, flaky, failing or undecided, and is kept with the proposal.
    """
    proposals = Proposals(context.session)
    kept = proposals.find(arguments.id)
    name = (kept.proposal.environment or "") if arguments.environment is None else arguments.environment
    environment = context.workspace.environment(name)
    refuse_locked_production(context.caller, environment)
    options = SendOptions(environment=environment, allow_production=arguments.allow_production)
    trier = partial(Trier, context.session, asked_once(context.caller), options)
    if not _is_in_place(kept.proposal, arguments):
        numbers = _preview(context, arguments).items
        new_files = {it: edit for it in numbers if isinstance(edit := kept.edits[it - 1], NewFile)}
        await trier(kept.tests_of(it for it in numbers if it not in new_files)).admit([*new_files.values()])
        kept = await _apply(context, kept, numbers)

    trial = await trier(kept.tests_of(kept.proposal.applied)).trial(arguments.times, context.listener)
    latest = proposals.find(kept.proposal.id)  # it may have been undone meanwhile
    proposals.save(latest.replace(proposal=latest.proposal.replace(trial=trial)))
    return Attempt(**dict(trial), id=kept.proposal.id, items=kept.proposal.applied)
