"""Approval cards for a load test. They are answered beforehand, and the workers are held to the answers."""

from dataclasses import dataclass, field

from sendoff.model.approval import Card, Connection, Decision, Proposal, Sending
from sendoff.model.errors import RefusedError
from sendoff.model.review import Review

_CONNECTION = Connection(id="load", agent="load")
_FOR_THE_WHOLE_RUN = (Decision.ALLOWED_RUN, Decision.ALLOWED_ALL, Decision.COVERED)


@dataclass
class Approvals:
    allowed: list[Sending] = field(default_factory=list)
    decisions: set[Decision] = field(default_factory=set)

    def noting(self, real: Review, load: str) -> Review:
        """For the calling process. Each card goes to the person, and says how much load there is to be."""
        return Review(_NotingDesk(self, real, load), _CONNECTION)

    def enforcing(self) -> Review:
        """For a worker."""
        return Review(_EnforcingDesk(self), _CONNECTION)

    def cover(self, proposal: Proposal) -> bool:
        if not isinstance(proposal, Sending):
            return False
        if proposal.is_routine and not self.decisions.isdisjoint(_FOR_THE_WHOLE_RUN):
            return True
        return proposal in self.allowed or (Decision.SAFE in self.decisions and not proposal.changes_data)


class _Desk:
    is_attended = is_supervising = True

    def forget(self, connection_id: str) -> None: ...


@dataclass
class _NotingDesk(_Desk):
    approvals: Approvals
    real: Review
    load: str

    async def decide(self, card: Card) -> Decision:
        proposal = card.proposal
        if not isinstance(proposal, Sending):
            return await self.real.decide(proposal)

        decision = await self.real.decide(proposal.replace(load=self.load))
        if decision.is_yes:
            self.approvals.allowed.append(proposal)
            self.approvals.decisions.add(decision)
        return decision


@dataclass
class _EnforcingDesk(_Desk):
    approvals: Approvals

    async def decide(self, card: Card) -> Decision:
        if self.approvals.cover(card.proposal):
            return Decision.COVERED
        raise RefusedError(
            "not_approved",
            "A request came out otherwise than on the cards that the user allowed, so it was not sent.",
            "If requests vary from one send to the next, ask the user to allow the whole run.",
        )
