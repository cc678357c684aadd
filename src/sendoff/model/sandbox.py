"""What a sandbox tells of itself: its state, its journal, and its verdicts."""

from typing import Literal

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.faults import Fault
from sendoff.model.results import CheckStatus, Header, Verdict

USUAL_WEBHOOK_SECRET = "whsec_c2VuZG9mZi1zYW5kYm94LXdlYmhvb2tz"
"""It guards nothing, and is the same everywhere so that a test's settings can hold it."""


class ArmedFault(Model):
    fault: Fault
    strikes: int
    is_spent: bool
    is_of_mode: bool


class Mode(Model):
    name: str
    description: str = ""
    expects: list[str] = []
    after_request: int = 0
    """Only the requests with a higher number are judged."""


class Status(Model):
    name: str
    kind: Literal["sandbox", "mock"]
    url: str
    title: str
    routes: int
    requests: int
    records: int = 0
    mode: Mode | None = None
    faults: list[ArmedFault] = []
    events: list[str] = []
    has_webhook_url: bool = False


class JournaledRequest(Model):
    number: int
    at_ms: float
    """Since the sandbox started."""

    method: str
    path: str
    template: str
    """The route that it was taken for. Empty if there is none."""

    query: list[Header] = []
    headers: list[Header] = []
    body: str = ""
    ending: str
    """A status, `abandoned`, `broken`, or `pending`."""

    fault: str | None = None
    note: str | None = None
    is_replay: bool = False


class Delivery(Model):
    id: str
    event: str
    at_ms: float
    outcome: Literal["pending", "delivered", "dropped", "failed"]
    status: int | None = None
    fault: str | None = None
    error: str | None = None
    body: str = ""

    @property
    def is_acknowledged(self) -> bool:
        return 200 <= (self.status or 0) < 300

    @property
    def is_refused(self) -> bool:
        return self.outcome in ("delivered", "failed") and not self.is_acknowledged


class Deliveries(Model):
    deliveries: list[Delivery]

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FINDINGS if any(it.is_refused for it in self.deliveries) else ExitCode.PASSED


class Requests(Model):
    requests: list[JournaledRequest]
    """The newest is last."""

    total: int
    """How many of those that are kept match."""

    evicted: int
    warning: str | None = None
    deliveries: list[Delivery] = []


class StoredRecord(Model):
    path: str
    id: str
    is_seeded: bool
    content: str


class Stored(Model):
    records: list[StoredRecord]
    total: int


class Closest(Model):
    """The request that came nearest to one that never came."""

    wanted: str
    number: int
    method: str
    path: str
    differs: list[str]


class Checked(Model):
    name: str
    status: CheckStatus
    message: str


class Verification(Model):
    verdict: Verdict
    reason: str | None = None
    mode: str | None = None
    checks: list[Checked] = []
    closest: Closest | None = None

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


class ScenarioRun(Model):
    scenario: str
    verdict: Verdict
    reason: str | None = None
    steps: list[Checked] = []
    checks: list[Checked] = []


class Offer(Model):
    """A scenario, and whether it can be used with a document."""

    name: str
    description: str = ""
    path: str | None = None
    """Of its file, unless it is built in."""

    binds: bool
    reason: str | None = None
    bound_to: list[str] = []
    expects: list[str] = []
