"""What an operation is: one decorated async function with a typed input and a typed output."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_type_hints

from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.events import RunEvent
from sendoff.model.exact_json import Json
from sendoff.operations.arguments import Arguments

if TYPE_CHECKING:
    from sendoff.engine.session import Session
    from sendoff.workspace.workspace import Workspace

In = TypeVar("In", bound=Arguments)
Out = TypeVar("Out", bound=Model)

Listener = Callable[[RunEvent], None]


class Effect(Flag):
    READS = auto()
    WRITES = auto()
    SENDS = auto()
    DESTROYS = auto()
    PERSON_ONLY = auto()
    """Reachable from the app and from its own command, and never as a tool."""

    ASKS = auto()
    """It writes, but cannot be rehearsed whole, so it gets its own approval from a supervised caller."""

    HOLDS_BACK = auto()
    """For a read-only caller it leaves out all that would send or write, so such a caller may use it."""

    UNMASKED = auto()
    """Its result is not redacted. Only for person-only operations."""


CHANGES = Effect.WRITES | Effect.SENDS | Effect.DESTROYS
PERSON_UNMASKED = Effect.PERSON_ONLY | Effect.UNMASKED
"""For an editor or a command, which is given things as they are."""


@dataclass(frozen=True)
class Context:
    session: "Session"
    caller: Caller
    listener: Listener

    @property
    def workspace(self) -> "Workspace":
        return self.session.workspace


@dataclass(frozen=True)
class Usage:
    """What an agent is told about a tool, beyond its docstring."""

    title: str
    when: str
    when_not: str
    keywords: str = ""
    minimal: bool = False
    """Whether `--profile minimal` lists it."""

    declares_output: bool = False


@dataclass(frozen=True)
class Operation(Generic[In, Out]):
    function: Callable[[Context, In], Awaitable[Out]]
    effects: Effect
    example: dict[str, Json]
    """Arguments that work on the demo workspace. A test runs them."""

    usage: Usage | None
    consent: Callable[[Context, In], str | None] | None
    """Says what a call would destroy, or returns None when it would destroy nothing."""

    preview: Callable[[Context, In], Out] | None = None
    """Gives the result of a dry run, for a call that lacks consent. It changes nothing."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @property
    def is_tool(self) -> bool:
        return Effect.PERSON_ONLY not in self.effects

    @property
    def suits_read_only(self) -> bool:
        return Effect.HOLDS_BACK in self.effects or not self.effects & CHANGES

    @property
    def is_rehearsed(self) -> bool:
        """Whether it is run on a copy of the workspace first, when a person is to approve what it writes."""
        return Effect.WRITES in self.effects and Effect.ASKS not in self.effects

    @property
    def input(self) -> type[In]:
        model: type[In] = get_type_hints(self.function)["arguments"]
        return model

    @property
    def output(self) -> type[Out]:
        model: type[Out] = get_type_hints(self.function)["return"]
        return model


def operation(
    effects: Effect,
    *,
    example: dict[str, Json],
    usage: Usage | None = None,
    consent: Callable[[Context, Any], str | None] | None = None,
    preview: Callable[[Context, Any], Any] | None = None,
) -> Callable[[Callable[[Context, In], Awaitable[Out]]], Operation[In, Out]]:
    if Effect.PERSON_ONLY not in effects and (usage is None or Effect.UNMASKED in effects):
        raise TypeError("a tool needs its usage, and its result is always masked")
    return lambda function: Operation(function, effects, example, usage, consent, preview)
