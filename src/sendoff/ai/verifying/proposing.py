"""Verifying each candidate, and keeping them together as a proposal."""

from collections.abc import Sequence
from typing import NamedTuple

from sendoff.ai.proposals.diffs import change_of
from sendoff.ai.proposals.edits import NewFile
from sendoff.ai.proposals.shelf import Kept, Proposals
from sendoff.ai.subjects import plain_variables
from sendoff.ai.verifying.candidates import Prospect
from sendoff.ai.verifying.lint import read_over
from sendoff.ai.verifying.replay import replay
from sendoff.ai.verifying.replaying import Replayer
from sendoff.ai.verifying.safety import guard
from sendoff.ai.verifying.strength import weigh
from sendoff.model.assist import Assistance
from sendoff.model.documents import new_id
from sendoff.model.errors import UsageError
from sendoff.model.proposals import Badge, Item, Proposal, standing_of
from sendoff.workspace.history import timestamp
from sendoff.workspace.journal import digest_of


class Verified(NamedTuple):
    prospect: Prospect
    badges: list[Badge]

    @property
    def has_failed(self) -> bool:
        return standing_of(self.badges) == "failed"


async def verify(prospect: Prospect) -> Verified:
    """It raises if the change cannot even be made. Nothing is run for one that fails on being read."""
    session, candidate = prospect.session, prospect.candidate
    if prospect.after == prospect.before:
        raise UsageError("invalid_fix", "It would change nothing.")

    badges = list(read_over(prospect))
    if candidate.is_ai:
        badges.append(guard(prospect))
    if standing_of(badges) == "failed":
        return Verified(prospect, badges)

    step = candidate.subject.step if candidate.subject else None
    replayer = Replayer(session, plain_variables(session, step, prospect.environment) if step else {})
    if (candidate.is_ai or candidate.subject) and prospect.changed:
        badges.append(weigh(prospect, replayer))
    if isinstance(candidate.edit, NewFile):
        from sendoff.ai.verifying.mock import run_on_mock  # its server is slow to import

        badges.append(await run_on_mock(prospect, replayer))
    else:
        badges.append(await replay(prospect, replayer))
    return Verified(prospect, badges)


def propose(verified: Sequence[Verified], result: Assistance) -> Proposal:
    prospects = [it.prospect for it in verified]
    session, environment = prospects[0].session, prospects[0].environment
    proposal = Proposal(
        id=f"proposal-{new_id()}",
        task=result.task,
        title=result.title,
        created_at=timestamp(),
        model=result.model if any(it.candidate.is_ai for it in prospects) else None,
        environment=environment.name if environment else None,
        items=[_item(number, *it) for number, it in enumerate(verified, 1)],
    )
    proposal = Proposal.model_validate(session.redactor.data(proposal.model_dump(mode="json")))
    Proposals(session).save(
        Kept(
            proposal=proposal,
            edits=[it.candidate.edit for it in prospects],
            tests=[list(it.candidate.tests or [it.candidate.ref]) for it in prospects],
            digests={it.location: None if it.before is None else digest_of(it.before) for it in prospects},
            touched_at=proposal.created_at,
        )
    )
    return proposal


def _item(number: int, prospect: Prospect, badges: list[Badge]) -> Item:
    candidate, standing = prospect.candidate, standing_of(badges)
    return Item(
        number=number,
        title=candidate.title,
        is_ai=candidate.is_ai,
        standing=standing,
        is_ticked=standing in ("passed", "unverified"),
        badges=badges,
        change=change_of(prospect.session, prospect.location, prospect.before, prospect.after),
        ref=candidate.ref,
    )
