"""The guards that every request passes before it leaves: production, and the origins of its secrets."""

import asyncio
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from sendoff.model.approval import Widening
from sendoff.model.caller import Caller, Question
from sendoff.model.documents import Environment
from sendoff.model.errors import RefusedError
from sendoff.model.origins import UNVERIFIED, matches
from sendoff.safety.grants import FIRST_START, ISSUED, Grants, Slot
from sendoff.safety.secrets import Secret, key_for

PRODUCTION_HINT = (
    "Use another environment, or ask the user to restart the server with --allow-production. "
    "The app's server has that switch in Settings > AI agents."
)
_ONE_ANSWER = "In a run, your answer holds for every request."


@dataclass(frozen=True)
class Destination:
    """An origin that will see a request: its server, a proxy, or the host that a Host header names."""

    origin: str
    shown_as: str
    """The origin as a message may name it, which differs when part of it came from a secret."""


class ProductionGuard:
    def __init__(
        self,
        caller: Caller,
        environment: Environment | None,
        production_origins: Mapping[str, str],
        *,
        allowed: bool,
    ) -> None:
        """`production_origins` maps each origin that only production environments name to one of them."""
        self._caller = caller
        self._environment = environment
        self._origins = production_origins
        self._may_write: bool | None = True if allowed else None
        self._asking = asyncio.Lock()  # requests that go at the same time wait for the one answer

    @property
    def is_relevant(self) -> bool:
        return bool(self._origins or (self._environment and self._environment.production))

    def guards(self, destinations: Iterable[Destination]) -> bool:
        return self._production_target(destinations) is not None

    async def admit(self, destinations: Iterable[Destination], *, changes_data: bool) -> None:
        target = self._production_target(destinations)
        if target is None:
            return
        _refuse_if_locked(self._caller, target)
        if not changes_data:
            return

        async with self._asking:
            if self._may_write is None and self._caller.ask and not self._caller.is_agent:
                question = Question("production", f"This can change data in {target}. {_ONE_ANSWER} Send it?")
                self._may_write = await self._caller.ask(question)
        if not self._may_write:
            message = f"Nothing was sent, because it could change data in {target}."
            raise RefusedError("production_write_refused", message, self._way_to_allow())

    def _way_to_allow(self) -> str:
        if self._caller.is_agent:
            return "Ask the user, then call again with allow_production: true."
        if self._caller.ask:
            return "If you mean to, try again and confirm it."
        return "If you mean to, pass --allow-production."

    def _production_target(self, destinations: Iterable[Destination]) -> str | None:
        if self._environment and self._environment.production:
            return f'the production environment "{self._environment.name}"'
        for destination in destinations:
            if name := self._origins.get(destination.origin):
                return f'{destination.shown_as} (production: only the environment "{name}" names it)'
        return None


def refuse_locked_production(caller: Caller, environment: Environment | None) -> None:
    """For an agent's use of an environment other than to send: changing it, or making it the active one."""
    if environment and environment.production:
        _refuse_if_locked(caller, f'the production environment "{environment.name}"')


def _refuse_if_locked(caller: Caller, target: str) -> None:
    if caller.is_agent and not caller.production_unlocked:
        raise RefusedError(
            "production_refused",
            f"Agents may not use {target}.",
            PRODUCTION_HINT,
        )


class OriginGuard:
    """Lets a secret go only where it is bound. A person's approval, and nothing else, widens that."""

    def __init__(self, caller: Caller, grants: Grants, environment: Environment | None) -> None:
        self._caller = caller
        self._grants = grants
        self._granted = grants.read()
        self._environment = environment
        self._declined: set[tuple[Slot, str]] = set()
        self._asking = asyncio.Lock()

    async def admit(self, secrets: Iterable[Secret], destinations: Collection[Destination]) -> None:
        for secret in (source for carried in secrets for source in carried.held_to or (carried,)):
            if self._applies_to(secret):
                for destination in destinations:
                    if not self._is_bound(secret, destination.origin):
                        async with self._asking:
                            await self._seek_approval(secret, destination)

    def lets_cookie_reach(self, issuer: str, destinations: Iterable[Destination]) -> bool:
        """Cookies ignore ports and span subdomains, so for an agent the jar's own rules are not enough."""
        if not self._caller.is_agent:
            return True
        patterns = [*_spellings(issuer), *self._patterns(Slot.of(self._environment, ISSUED))]
        return all(_matches_any(patterns, destination.origin) for destination in destinations)

    def _applies_to(self, secret: Secret) -> bool:
        if self._caller.is_agent or secret.source == "keyring":
            return True
        # A person who hands a value to this very process, as CI does, has already chosen to use it. The same
        # goes for the tokens that it earns and for a schedule, until an agent may have edited them.
        is_in_doubt = secret.source == "issued" or self._caller.is_unattended
        return is_in_doubt and self._granted.origins_of(FIRST_START) is not None

    def _is_bound(self, secret: Secret, origin: str) -> bool:
        patterns = [*secret.bound_to, *self._patterns(Slot.of(secret.owner, secret.key))]
        if secret.source == "issued":
            patterns = [*_spellings(secret.issuer), *patterns, *self._patterns(Slot.of(secret.owner, ISSUED))]
        return _matches_any(patterns, origin)

    def _patterns(self, slot: Slot) -> list[str]:
        return self._granted.origins_of(slot) or []

    async def _seek_approval(self, secret: Secret, destination: Destination) -> None:
        if self._is_bound(secret, destination.origin):  # by the answer that it has just waited for
            return
        slot = Slot.of(secret.owner, secret.key)
        place = _describe(destination)
        if (slot, destination.origin) not in self._declined:
            owner = secret.owner.name if secret.owner else None
            if await self._is_approved(Widening(secret=secret.name, origin=place, environment=owner)):
                self._grants.widen(slot, [destination.origin])
                self._granted = self._grants.read()
                return
            self._declined.add((slot, destination.origin))

        name = secret.name if key_for(secret.name) == secret.key else secret.key
        origin = destination.origin if destination.origin == destination.shown_as else "ORIGIN"
        command = [
            "sendoff",
            "secret",
            "allow",
            name,
            origin,
            "-e",
            secret.owner.name if secret.owner else "",
        ]
        raise RefusedError(
            "secret_origin_refused",
            f'The secret "{secret.name}" is not allowed to go to {place}.',
            f"Only a person can allow it, by running: {shlex.join(command)}",
        )

    async def _is_approved(self, widening: Widening) -> bool:
        """The app's card comes first for a caller that it supervises, and last for any other."""
        caller, review = self._caller, self._caller.review
        if review and (caller.is_supervised or (caller.ask is None and review.desk.is_attended)):
            return (await review.decide(widening)).is_yes
        return caller.ask is not None and await caller.ask(Question("origin", widening.question))


def _spellings(issuer: str) -> list[str]:
    """What came from an unverified server may also go back to it verified."""
    return [issuer, issuer.removeprefix(UNVERIFIED)]


def _matches_any(patterns: Iterable[str], origin: str) -> bool:
    return any(matches(pattern, origin) for pattern in patterns)


def _describe(destination: Destination) -> str:
    if destination.origin.startswith(UNVERIFIED):
        return f"{destination.shown_as.removeprefix(UNVERIFIED)} without the usual certificate check"
    return destination.shown_as
