"""How each variable stands in an environment, for setting environments side by side."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sendoff.engine.session import Session
from sendoff.model.documents import Environment
from sendoff.model.entries import values_of

State = Literal["set", "empty", "disabled", "missing"]
Fallback = Literal["global", "workspace", "workspace secret"]
Difference = Literal["missing", "disabled", "secret on one side", "empty", "different value"]


class Standing(NamedTuple):
    state: State = "missing"
    is_secret: bool = False
    """A secret is `empty` when it has no value on this machine."""

    value: str = ""
    """Never a secret's."""


def standings_in(session: Session, environment: Environment) -> dict[str, Standing]:
    """As in a send, a secret wins over a plain variable of its name."""
    standings = {entry.name: Standing("disabled", value=entry.value) for entry in environment.variables}
    for name, value in values_of(environment.variables).items():
        standings[name] = Standing("set" if value else "empty", value=value)
    for name in environment.secrets:
        has_value = session.secrets.find(name, environment, environment) is not None
        standings[name] = Standing("set" if has_value else "empty", is_secret=True)
    return standings


def names_among(columns: Iterable[dict[str, Standing]]) -> list[str]:
    return sorted(set[str]().union(*columns), key=lambda name: (name.casefold(), name))


def fallbacks(session: Session) -> dict[str, Fallback]:
    """Where a name gets its value in an environment that lacks it."""
    manifest = session.workspace.manifest()
    weakest_first: dict[Fallback, Iterable[str]] = {
        "global": values_of(session.home.settings.variables),
        "workspace": values_of(manifest.variables),
        "workspace secret": manifest.secrets,
    }
    return {name: fallback for fallback, names in weakest_first.items() for name in names}


def is_gap(standing: Standing, fallback: Fallback | None) -> bool:
    """Whether a send would find no value, or an empty one. An empty variable defers to a secret alone."""
    if standing.state == "empty":
        return standing.is_secret or fallback != "workspace secret"
    return standing.state != "set" and fallback is None


def difference_between(left: Standing, right: Standing) -> Difference | None:
    """Secrets' values are never compared, since the answers would let an agent test a guess."""
    on_one_side = {left.state} ^ {right.state}
    if "missing" in on_one_side:
        return "missing"
    if "disabled" in on_one_side:
        return "disabled"
    if left.is_secret != right.is_secret:
        return "secret on one side"
    if "empty" in on_one_side:
        return "empty"
    return "different value" if left.value != right.value else None
