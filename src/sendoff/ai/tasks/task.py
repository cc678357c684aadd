"""What every task provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar, Generic

from sendoff.ai.disclosure import Disclosure
from sendoff.ai.prompts import Section
from sendoff.ai.replies import R
from sendoff.ai.verifying.candidates import Candidate
from sendoff.engine.session import Session
from sendoff.model.assist import FailureGroup, Finding, Flakiness, TaskInfo
from sendoff.model.documents import Environment
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.llm.setup import Privacy
from sendoff.model.refs import Ref


@dataclass(frozen=True)
class Wish:
    item: Ref | None = None
    question: str = ""
    context: str = ""
    hint: str = ""
    path: str = ""
    row: int = 1
    environment: str | None = None
    privacy: Privacy | None = None
    is_dry_run: bool = False
    uses_model: bool = True


@dataclass
class Harvest:
    """What is made of a model's reply."""

    answer: str | None = None
    findings: list[Finding] | None = None
    assumptions: list[str] | None = None
    candidates: list[Candidate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def noting_a_bad_fix(self) -> Iterator[None]:
        """One that cannot even be made costs a note, and not the whole answer."""
        try:
            yield
        except UsageError as error:
            self.notes.append(f"A suggestion was dropped. {error.problem.message}")


@dataclass
class Groundwork:
    """What a task knows without a model."""

    title: str
    ref: Ref | None
    environment: Environment | None
    """Where its proposal is tried."""

    groups: list[FailureGroup] | None = None
    flakiness: Flakiness | None = None
    notes: list[str] = field(default_factory=list)
    leaves_a_question: bool = True


class Task(ABC, Generic[R]):
    info: ClassVar[TaskInfo]
    instructions: ClassVar[tuple[str, ...]]
    schema: ClassVar[dict[str, Json] | None] = None
    """A server can hold a model to it. Only for a reply without free-form parts, which some would refuse."""

    reply: type[R]
    groundwork: Groundwork

    def __init__(self, session: Session, wish: Wish) -> None:
        self.session = session
        self.workspace = session.workspace
        self.wish = wish
        self.groundwork = self.study()

    @abstractmethod
    def study(self) -> Groundwork:
        """Read what it is about. It raises if that is not there."""

    @abstractmethod
    def sections(self, disclosure: Disclosure) -> list[Section]: ...

    @abstractmethod
    def harvest(self, reply: R) -> Harvest:
        """It raises `PoorAnswerError` if the reply is beside the point."""

    def drafts(self) -> Harvest:
        """What is proposed when a model gives nothing that can be applied."""
        return Harvest()

    def environment_called(self, name: str | None) -> Environment | None:
        """That of a past send or run, unless the wish names another. It may be gone by now."""
        if self.wish.environment is not None:
            return self.workspace.environment(self.wish.environment)
        return next((it for it in self.workspace.environments.usable() if it.name == name), None)
