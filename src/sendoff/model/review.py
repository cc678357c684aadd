"""One tool call's dealings with the person at the app."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from secrets import token_hex
from time import monotonic
from typing import Protocol

from sendoff.model.approval import Card, Connection, Decision, Proposal
from sendoff.model.errors import RefusedError


class Desk(Protocol):
    """Where cards are shown: in this process's window, or in the app that has the same workspace open."""

    @property
    def is_attended(self) -> bool: ...

    @property
    def is_supervising(self) -> bool:
        """Whether sends and writes need a card too."""

    async def decide(self, card: Card) -> Decision: ...

    def forget(self, connection_id: str) -> None:
        """That agent has disconnected, so its cards go and its Allow all ends."""


class Review:
    def __init__(self, desk: Desk, connection: Connection) -> None:
        self.desk = desk
        self.decisions: list[Decision] = []
        """Each one once, in the order that they first came."""

        self.deadline: float | None = None
        """By `time.monotonic`. The cards of one call share its time."""

        self.on_decision: Callable[[], object] = lambda: None
        self._connection = connection
        self._one_card_at_a_time = asyncio.Lock()

    @cached_property
    def is_supervised(self) -> bool:
        """It holds for the whole call, so that closing the app cannot let the rest of a run through."""
        return self.desk.is_supervising

    @property
    def was_refused(self) -> bool:
        return not all(decision.is_yes for decision in self.decisions)

    async def decide(self, proposal: Proposal) -> Decision:
        """A no holds for the rest of the call, so that neither a run nor a script can keep asking."""
        async with self._one_card_at_a_time:
            if self.was_refused:
                return self.decisions[-1]
            left = None if self.deadline is None else self.deadline - monotonic()
            card = Card(id=token_hex(8), connection=self._connection, proposal=proposal, seconds_left=left)
            decision = await self.desk.decide(card)

        if decision not in self.decisions:
            self.decisions.append(decision)
            self.on_decision()
        return decision


def refusal(decision: Decision) -> RefusedError:
    if decision is Decision.DENIED:
        return RefusedError(
            "denied",
            "The user denied this in the Sendoff app, so it was not done.",
            "Do not try again unasked.",
        )
    return RefusedError(
        "no_answer",
        "Nobody answered the approval card in the Sendoff app in time, so this was not done.",
        "Ask the user to watch the app, then call again. A card waits for limits.approvalSeconds at most.",
    )
