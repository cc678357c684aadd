"""Who is calling, what they may do, and how to put a question to the person behind them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from sendoff.model.approval import Decision, Proposal
from sendoff.model.review import Review, refusal


@dataclass(frozen=True)
class Question:
    kind: Literal["consent", "origin", "production"]
    text: str


Ask = Callable[[Question], Awaitable[bool]]


@dataclass(frozen=True)
class NetworkPolicy:
    block_private: bool = False
    allowed_hosts: tuple[str, ...] = ()
    only_local: bool = False
    """Nothing may leave this machine, as when fuzzing. There is no exception to it."""

    only_nearby: bool = False
    """Nothing may go beyond this machine and private networks, as in a load test."""


@dataclass(frozen=True)
class Caller:
    kind: Literal["person", "agent"]
    name: str
    """Shown in history: `app`, `cli`, or an MCP client's name."""

    ask: Ask | None = None
    """None when nobody can be asked, as in CI or for a client without elicitation."""

    review: Review | None = None
    """How an agent's call reaches the person at the app."""

    read_only: bool = False
    production_unlocked: bool = False
    """Whether an agent's server was started with `--allow-production`."""

    network: NetworkPolicy = NetworkPolicy()
    patience: float | None = None
    """Seconds that this caller waits for a run before it would rather poll."""

    is_unattended: bool = False
    """A schedule runs whatever the files say by then, which an agent may have changed."""

    @property
    def is_agent(self) -> bool:
        return self.kind == "agent"

    @property
    def is_supervised(self) -> bool:
        """Whether each send and write waits for a card in the app."""
        return self.review is not None and self.review.is_supervised

    async def clear(self, proposal: Proposal) -> Decision | None:
        """Return once `proposal` may be carried out, and raise if it may not. None means nobody was asked."""
        if not (self.review and self.is_supervised):
            return None
        decision = await self.review.decide(proposal)
        if not decision.is_yes:
            raise refusal(decision)
        return decision
