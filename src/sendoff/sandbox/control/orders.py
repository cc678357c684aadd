"""What can be asked of a running sandbox, and the form of its replies."""

from typing import Annotated, Literal

from pydantic import Field

from sendoff.model.base import Data, Model
from sendoff.model.errors import Problem
from sendoff.model.faults import Fault
from sendoff.model.scenarios import Matcher, Scenario


class Plain(Model):
    do: Literal["status", "reset", "down", "clear mode", "verify", "describe"]


class Arm(Model):
    do: Literal["arm"]
    fault: Fault


class ClearFaults(Model):
    do: Literal["clear faults"]
    method: str
    path: str


class SetMode(Model):
    do: Literal["set mode"]
    scenario: Scenario | str
    """A file's, or the name of a built-in one."""

    endpoint: str


class Read(Model):
    do: Literal["requests", "state"]
    limit: int
    matcher: Matcher = Matcher()


class Emit(Model):
    do: Literal["emit"]
    event: str
    data: Data = None


Order = Annotated[Plain | Arm | ClearFaults | SetMode | Read | Emit, Field(discriminator="do")]


class Envelope(Model):
    order: Order


class Description(Model):
    """All that a throwaway copy needs."""

    name: str
    document: Data
    seed: int
    records: int


class Reply(Model):
    result: Data = None
    problem: Problem | None = None
