"""What a task is about: a saved request or a step of a test file, and the ways to name one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from sendoff.engine.checks.credential_shapes import masked_field
from sendoff.engine.session import Session
from sendoff.model.documents import Check, Environment
from sendoff.model.entries import values_of
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.flows.steps import FlowStep, HttpStep
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR, Step
from sendoff.safety.known_values import SHORTEST
from sendoff.safety.redaction import MASK
from sendoff.safety.secrets import supplied_variables
from sendoff.workspace import items
from sendoff.workspace.flow_requests import FlowRequests
from sendoff.workspace.workspace import Workspace

_FLAKY_PREFIX = "test-case:"


@dataclass(frozen=True)
class Subject:
    ref: Ref
    title: str
    location: str
    step: Step
    """As it is sent, with all that it inherits."""

    written: FlowStep | None = None
    """As its test file has it. None for a saved request."""

    saved: "Subject | None" = None
    """The saved request that its step names."""

    @property
    def checks(self) -> list[Check]:
        return [check for check in self.step.request.assertions if check.enabled]

    def owner_of(self, check: Check) -> "Subject":
        """Whose file the check is written in."""
        is_inherited = self.written is not None and check not in self.written.assertions
        return self.saved if self.saved and is_inherited else self


def subject_at(workspace: Workspace, ref: Ref) -> Subject:
    if ref.kind == "request":
        node = workspace.collections.at(ref)
        return Subject(node.ref, node.title, node.location, workspace.collections.step(node))

    file = workspace.tests.find(ref.path or "")
    file.refuse_if_broken()
    place = file.graph.find(ref.step or "")
    step = FlowRequests(workspace.collections).of(file)[place.key]
    names_one = isinstance(place.step, HttpStep) and place.step.request and not step.problem
    return Subject(
        Ref(kind="test", path=file.location, step=place.key),
        PATH_SEPARATOR.join((workspace.tests.short(file.location), place.name)),
        file.location,
        step,
        place.step,
        subject_at(workspace, step.ref) if names_one and step.ref else None,
    )


def ref_for(workspace: Workspace, given: Ref | str) -> Ref:
    """Beside any ref or name, it takes `request:C:R`, `run:ID:SEND`, `test:PATH:STEP` and `test-case:ID`."""
    if isinstance(given, str):
        if not given.startswith(_FLAKY_PREFIX):
            return _called(workspace, given)
        given = Ref(kind="test", path=given.removeprefix(_FLAKY_PREFIX))

    first, _, second = (given.path or given.run_id or given.request_id or "").partition(":")
    if second and given.kind == "test":
        return given.replace(path=first, step=second)
    if second and given.kind == "run":
        return Ref(kind="history", history_id=second)
    if second and given.kind == "request" and not given.collection_id:
        return given.replace(collection_id=first, request_id=second)
    return given


def _called(workspace: Workspace, name: str) -> Ref:
    """A collection often has the name of its API, which no task is run on."""
    with suppress(NotFoundError):
        return workspace.collections.find(name).ref
    return items.called(workspace, name).ref


def insist_on_kind(ref: Ref | None, wanted: str, *kinds: str) -> Ref:
    if ref is None or ref.kind not in kinds:
        raise UsageError("wrong_kind", f"This task needs {wanted}.", "Name one as its item.")
    return ref


def given_names(session: Session, step: Step) -> set[str]:
    """The variables and secrets that the files give a step, in any environment."""
    workspace = session.workspace
    layers = (
        session.home.settings.variables,
        workspace.manifest().variables,
        *(environment.variables for environment in workspace.environments.usable()),
        *(folder.variables for folder in step.ancestors),
        step.request.vars,
    )
    names = values_of(entry for layer in layers for entry in layer)
    return {*names, *(name for name, _ in session.declared_secrets())}


def has_short_secret(session: Session) -> bool:
    """One that is too short to be masked by its value, and so may be in what history kept of a request."""
    declared = (session.secrets.find(name, owner, owner) for name, owner in session.declared_secrets())
    values = [*supplied_variables().values(), *(secret.value for secret in declared if secret)]
    return any(len(value.strip()) < SHORTEST for value in values)


def plain_variables(session: Session, step: Step, environment: Environment | None) -> Mapping[str, str]:
    """What the files give a step. Nothing that is secret or looks it is among them, so none can be probed."""
    collection, folders = step.ancestors[:1], step.ancestors[1:]
    layers = (
        session.home.settings.variables,
        session.workspace.manifest().variables,
        *(it.variables for it in collection),
        environment.variables if environment else (),
        *(it.variables for it in folders),
        step.request.vars,
    )
    values = values_of(entry for layer in layers for entry in layer)
    secrets = {name for name, _ in session.declared_secrets()}
    return {
        name: value
        for name, value in values.items()
        if value and name not in secrets and MASK not in masked_field(name, value, session.redactor)
    }
