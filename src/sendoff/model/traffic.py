"""An exchange that was observed, wherever that was. Drift and incidents are found in these."""

from typing import Literal

from sendoff.model.base import Model
from sendoff.model.results import Header

Source = Literal["capture", "har", "send", "run", "monitor"]

SANDBOX_HEADER = "Sendoff-Sandbox"
"""Every answer of a sandbox or a mock has it, so that none is taken for an upstream's."""


class Recording(Model):
    """Its secrets are masked already, so a masked value says nothing of its type."""

    id: str
    source: Source
    time: str
    """When it began, in UTC as history writes it."""

    method: str
    url: str
    request_headers: list[Header] = []
    request_body: str = ""
    status: int | None = None
    """Absent when no response came."""

    headers: list[Header] = []
    body: str = ""
    body_state: Literal["complete", "cut", "binary"] = "complete"
    error: str | None = None
    """Why the upstream could not be reached, or broke off."""

    duration_ms: float = 0
    is_staged: bool = False
    """A rule or a guard made or changed the answer, which therefore says nothing of the upstream."""
