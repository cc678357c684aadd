"""Who is calling, what they may do, and how to put a question to the person behind them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Question:
    kind: Literal["consent", "origin", "production"]
    text: str


Ask = Callable[[Question], Awaitable[bool]]


@dataclass(frozen=True)
class NetworkPolicy:
    block_private: bool = False
    allowed_hosts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Caller:
    kind: Literal["person", "agent"]
    name: str
    """Shown in history: `app`, `cli`, or an MCP client's name."""

    ask: Ask | None = None
    """None when nobody can be asked, as in CI or for a client without elicitation."""

    read_only: bool = False
    production_unlocked: bool = False
    """Whether an agent's server was started with `--allow-production`."""

    network: NetworkPolicy = NetworkPolicy()
    patience: float | None = None
    """Seconds that this caller waits for a run before it would rather poll."""

    @property
    def is_agent(self) -> bool:
        return self.kind == "agent"
