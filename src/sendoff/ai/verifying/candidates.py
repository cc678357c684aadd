"""A suggested change before it is verified, and the files and requests as it would leave them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sendoff.ai.proposals.applying import content_of
from sendoff.ai.proposals.edits import Assignment, Edit
from sendoff.ai.stored import Stored
from sendoff.ai.subjects import Subject
from sendoff.engine.session import Session
from sendoff.model.documents import Environment, Request
from sendoff.model.flows.steps import FlowStep
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.workspace.flow_files import is_test_location
from sendoff.workspace.flow_reading import FlowFile, read_flow_file
from sendoff.workspace.flow_requests import FlowRequests
from sendoff.workspace.outline import Node

Written = Request | FlowStep


@dataclass(frozen=True)
class Record:
    """The stored responses that a change is held against."""

    wanted: Sequence[Stored] = ()
    """Those that it is for: the failing ones of a fix, or the one that a check was suggested for."""

    good: Sequence[Stored] = ()
    bad: Sequence[Stored] = ()
    """Errors, which the test has to go on noticing."""

    has_moved_on: bool = False
    """Whether the API may have changed for good since the `good` ones."""


@dataclass(frozen=True)
class Candidate:
    title: str
    edit: Edit
    ref: Ref
    is_ai: bool = True
    subject: Subject | None = None
    """What a revision is made to."""

    place: Node | None = None
    """The collection or folder that a new request or flow is for."""

    tests: Sequence[Ref] = ()
    """What to run to try it. By default `ref`."""

    record: Record = Record()
    dropped: Sequence[str] = ()
    """What the model named as saved requests, and is none."""


@dataclass(frozen=True)
class Prospect:
    session: Session
    environment: Environment | None
    candidate: Candidate

    @property
    def location(self) -> str:
        return self.candidate.edit.location

    @cached_property
    def before(self) -> bytes | None:
        return content_of(self.session.workspace, self.location)

    @cached_property
    def after(self) -> bytes:
        return self.candidate.edit.made_to(self.before, self.session.workspace)

    @cached_property
    def file(self) -> FlowFile | None:
        """As it would be, if it is a test file."""
        is_test = is_test_location(self.location)
        return read_flow_file(self.after, self.location, self.session.limits) if is_test else None

    @property
    def old(self) -> Written | None:
        subject = self.candidate.subject
        return (subject.written or subject.step.request) if subject else None

    @cached_property
    def changed(self) -> list[tuple[Written, Step]]:
        """Each request or step that it adds or changes: as it would be written, and as it would be sent."""
        workspace, subject, place = self.session.workspace, self.candidate.subject, self.candidate.place
        if isinstance(self.candidate.edit, Assignment):
            return []
        if self.file:
            steps, nodes = FlowRequests(workspace.collections).of(self.file), self.file.graph.nodes
            return [
                (nodes[key].step, it) for key, it in steps.items() if not subject or key == subject.ref.step
            ]

        request = workspace.store.files.parse(self.after, self.location, Request)
        if subject:
            request = request.replace(id=subject.step.request.id, name=subject.step.request.name)
            return [(request, replace(subject.step, request=request))]
        return [(request, Step(request, workspace.collections.folders_around(place) if place else ()))]

    def keys_changed_in(self, new: Written) -> set[str]:
        before, after = self.old.as_written() if self.old else {}, new.as_written()
        return {key for key in before | after if before.get(key) != after.get(key)}
