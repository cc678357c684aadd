"""Changes that Assist suggests, as a person is shown them before any is made."""

from typing import Literal

from sendoff.model.approval import FileChange
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict

Verifier = Literal["lint", "saved requests", "variables", "safety", "strength", "replay", "mock"]
Standing = Literal["passed", "unverified", "flagged", "failed"]
"""`flagged` may be applied, but is a compromise that a person has to choose."""

_WORST_FIRST: tuple[Standing, ...] = ("failed", "flagged", "unverified", "passed")


class Badge(Model):
    verifier: Verifier
    standing: Standing
    detail: str


def standing_of(badges: list[Badge]) -> Standing:
    found = {badge.standing for badge in badges}
    return next((standing for standing in _WORST_FIRST if standing in found), "unverified")


class Item(Model):
    number: int
    title: str
    is_ai: bool
    """Whether a model wrote it."""

    standing: Standing
    is_ticked: bool
    """Whether it is applied when no items are named."""

    badges: list[Badge]
    change: FileChange
    ref: Ref


class Trial(Model):
    """What came of running the tests again after a fix."""

    verdict: Literal["stable", "flaky", "failing", "undecided"]
    reason: str
    passed: int
    failed: int
    environment: str | None
    run_ids: list[str]

    @property
    def exit_code(self) -> ExitCode:
        if self.verdict == "undecided":
            return Verdict.UNVERIFIABLE.exit_code
        return (Verdict.CLEAN if self.verdict == "stable" else Verdict.FINDINGS).exit_code


class Proposal(Model):
    id: str
    task: str
    title: str
    created_at: str
    model: str | None = None
    """The one that wrote those of its items that are AI."""

    environment: str | None = None
    """Where it is tried."""

    items: list[Item]
    applied: list[int] = []
    """The numbers of the items that are in the files now."""

    trial: Trial | None = None

    @property
    def ticked(self) -> list[int]:
        return [item.number for item in self.items if item.is_ticked]

    def author_of(self, item: Item) -> str:
        return f"AI: {self.model}" if item.is_ai else "Drafted without AI"
