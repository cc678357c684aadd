"""The app's desk: the cards that wait for the person, and the answers that still stand."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from sendoff.model.approval import Card, Connection, Decision, Sending
from sendoff.operations.dispatcher import Dispatcher

SESSIONLESS_MINUTES = 10
"""How long Allow all lasts for a client whose going cannot be noticed."""


@dataclass(frozen=True)
class Waiting:
    card: Card
    deadline: float
    """By `time.monotonic`."""


@dataclass(frozen=True)
class DeskState:
    waiting: tuple[Waiting, ...] = ()
    """Oldest first."""

    allowed: tuple[Connection, ...] = ()
    """Those that were given Allow all."""


class AppDesk:
    """It lives on the engine's thread, and tells `on_change` of every new state."""

    is_attended = True
    is_supervising = True

    def __init__(self, dispatcher: Dispatcher, on_change: Callable[[DeskState], object]) -> None:
        self._home = dispatcher.session.home
        self._on_change = on_change
        self._waiting: dict[str, tuple[Waiting, asyncio.Future[Decision]]] = {}
        self._allowed: dict[str, Connection] = {}
        self._lapses: dict[str, asyncio.TimerHandle] = {}
        self._allowed_runs: set[str] = set()

    async def decide(self, card: Card) -> Decision:
        if standing := self._standing_answer(card):
            return standing

        seconds = card.patience(self._home.settings.limits.approval_seconds)
        answer = asyncio.Future[Decision]()
        self._waiting[card.id] = Waiting(card, monotonic() + seconds), answer
        self._tell()
        try:
            return await asyncio.wait_for(answer, seconds)
        except TimeoutError:
            return Decision.UNANSWERED
        finally:
            del self._waiting[card.id]
            self._tell()

    def answer(self, card_id: str, decision: Decision) -> None:
        """An answer that comes after its card has gone counts for nothing, even Allow all."""
        if card_id not in self._waiting or self._waiting[card_id][1].done():
            return

        waiting, answer = self._waiting[card_id]
        answer.set_result(decision)
        if decision is Decision.ALLOWED_ALL:
            self._allow_all(waiting.card.connection)
        elif decision is Decision.ALLOWED_RUN and (run_id := waiting.card.run_id):
            self._allowed_runs.add(run_id)

        for other, its_answer in self._waiting.values():
            if not its_answer.done() and (standing := self._standing_answer(other.card)):
                its_answer.set_result(standing)

    def forget(self, connection_id: str) -> None:
        self.revoke(connection_id)
        for waiting, _ in self._waiting.values():
            if waiting.card.connection.id == connection_id:
                self.answer(waiting.card.id, Decision.UNANSWERED)

    def revoke(self, connection_id: str) -> None:
        """End its Allow all."""
        if lapse := self._lapses.pop(connection_id, None):
            lapse.cancel()
        if self._allowed.pop(connection_id, None):
            self._tell()

    def _allow_all(self, connection: Connection) -> None:
        self._allowed[connection.id] = connection
        if not connection.has_end:
            loop = asyncio.get_running_loop()
            self._lapses[connection.id] = loop.call_later(
                SESSIONLESS_MINUTES * 60, self.revoke, connection.id
            )

    def _standing_answer(self, card: Card) -> Decision | None:
        proposal = card.proposal
        if not proposal.is_routine:
            return None
        if card.connection.id in self._allowed or card.run_id in self._allowed_runs:
            return Decision.COVERED
        is_safe = isinstance(proposal, Sending) and proposal.is_safe
        return Decision.SAFE if is_safe and self._home.settings.agents.lets_safe_methods_through else None

    def _tell(self) -> None:
        waiting = tuple(entry for entry, _ in self._waiting.values())
        self._on_change(DeskState(waiting, tuple(self._allowed.values())))
