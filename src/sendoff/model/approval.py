"""What an agent wants to do, as a person is shown it, and what the person decides."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.results import Header


class Decision(StrEnum):
    ALLOWED = "allowed"
    ALLOWED_RUN = "allowed the run"
    ALLOWED_ALL = "allowed all"
    COVERED = "covered"
    """By an earlier answer for the whole run or connection."""

    SAFE = "safe method"
    DENIED = "denied"
    UNANSWERED = "no answer"

    @property
    def is_yes(self) -> bool:
        return self not in (Decision.DENIED, Decision.UNANSWERED)


class Sending(Model):
    """A request with its variables filled in, about to leave. Only the values of secrets are masked."""

    kind: Literal["send"] = "send"
    method: str
    url: str
    changes_data: bool = False
    asks_a_model: bool = False
    name: str = ""
    environment: str | None = None
    is_production: bool = False
    identity: str = ""
    secrets: list[str] = []
    """The names of those that it carries."""

    also_reaches: list[str] = []
    """A proxy, or what a Host header or a TLS override brings in."""

    headers: list[Header] = []
    body: str = ""
    files: list[str] = []
    """Those that the body is read from, each with its size."""

    is_redirect: bool = False
    is_revised: bool = False
    """One of its files changed after an earlier card for it was allowed."""

    run_id: str | None = None
    load: str = ""
    """How often it is to be repeated, in a load test."""

    @property
    def is_routine(self) -> bool:
        return not (self.is_production and self.changes_data)

    @property
    def is_safe(self) -> bool:
        """A prompt changes no data, but it costs money and shows its text to a provider."""
        return not (self.changes_data or self.asks_a_model)


class FileChange(Model):
    kind: Literal["added", "changed", "moved", "removed"]
    location: str
    former_location: str = ""
    diff: str = ""
    """The hunks of a unified diff."""


class Writing(Model):
    kind: Literal["write"] = "write"
    action: str
    """Completes "It wants to …"."""

    changes: list[FileChange] = []
    facts: dict[str, str] = {}
    """What the files do not show, such as the commits of a sync."""

    outgoing: list[FileChange] = []
    """What would leave this machine, or be offered for a commit."""

    is_production: bool = False
    lacks_consent: bool = False
    """It deletes or overwrites, and the agent does not claim that the user has agreed."""

    is_revised: bool = False
    """The files changed after an earlier card for the same call was allowed."""

    @property
    def is_routine(self) -> bool:
        return not (self.is_production or self.lacks_consent)


class Widening(Model):
    """A secret would go to an origin that it is not bound to."""

    kind: Literal["origin"] = "origin"
    secret: str
    origin: str
    environment: str | None = None

    @property
    def question(self) -> str:
        return f'Allow the secret "{self.secret}" to be sent to {self.origin}, now and from now on?'

    @property
    def is_routine(self) -> bool:
        return False


Proposal = Sending | Writing | Widening
"""One that `is_routine` can be covered by an earlier answer. Any other is always shown."""


class Connection(Model):
    """One agent, for as long as it is connected."""

    id: str
    agent: str
    has_end: bool = True
    """False over HTTP without sessions, where a server cannot tell when its client has gone."""


class Card(Model):
    id: str
    connection: Connection
    proposal: Proposal = Field(discriminator="kind")
    seconds_left: float | None = None
    """Until its call has to return. A run has no such limit."""

    def patience(self, usual_seconds: float) -> float:
        """How long it may wait for an answer."""
        return usual_seconds if self.seconds_left is None else min(usual_seconds, self.seconds_left)

    @property
    def run_id(self) -> str | None:
        return self.proposal.run_id if isinstance(self.proposal, Sending) else None

    @property
    def answers(self) -> list[Decision]:
        """Those that a person can give. One that would not cover this card is not offered on it."""
        wider = [Decision.ALLOWED_ALL, Decision.ALLOWED_RUN] if self.run_id else [Decision.ALLOWED_ALL]
        return [Decision.ALLOWED, Decision.DENIED, *(wider if self.proposal.is_routine else ())]
