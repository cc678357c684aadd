"""The variables that generated files leave to a person, and the environment that has a place for them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sendoff.contracts.generating.drafts import Draft
from sendoff.engine.checks.credential_shapes import masked_field
from sendoff.engine.session import Session
from sendoff.flows.program import Program, Programs
from sendoff.formats.openapi.requests import BASE_URL
from sendoff.model.base import Model
from sendoff.model.documents import Environment
from sendoff.model.entries import entries_of, values_of
from sendoff.model.templates import names_in
from sendoff.workspace.flow_reading import FlowFile


class Wanted(Model):
    name: str
    is_secret: bool
    has_value: bool | None
    """In the environment. It is not looked up for a secret."""

    about: str

    @property
    def state(self) -> str:
        return "a secret" if self.is_secret else "set" if self.has_value else "empty"


class Provision(NamedTuple):
    wanted: list[Wanted]
    environment: Environment | None
    """As it should be. It has no id if it is new."""

    is_changed: bool


def provide_for(session: Session, draft: Draft, files: Iterable[FlowFile]) -> Provision:
    """An environment that has every name is used as it is. Or else the API gets one, and no other changes."""
    workspace, inherited = session.workspace, draft.source.variables
    manifest, names = workspace.manifest(), _names_left_open(session, files)
    shared = values_of(session.home.settings.variables) | values_of(manifest.variables)

    def lacking(environment: Environment) -> list[str]:
        has = {*shared, *manifest.secrets, *values_of(environment.variables), *environment.secrets}
        return [name for name in names if name not in has]

    own_name, active = f"{draft.source.name} tests", workspace.active_environment_id()
    usable = [it for it in workspace.environments.usable() if not it.production]
    usable.sort(key=lambda it: (it.name != own_name, it.id != active))
    own = next((it for it in usable if it.name == own_name), Environment(name=own_name))
    environment = next((it for it in usable if not lacking(it)), own)

    if missing := lacking(environment):
        nested = (name for it in missing for name in names_in(inherited.get(it, "")) if name[0] != "$")
        names = list(dict.fromkeys((*names, *nested)))
        environment = _with(session, environment, lacking(environment), inherited)

    values, secrets = shared | values_of(environment.variables), {*manifest.secrets, *environment.secrets}
    about = {it.variable: it.text for it in reversed(draft.reasons) if it.first is None}
    about[BASE_URL] = "The API's address."
    wanted = [
        Wanted(
            name=name,
            is_secret=name in secrets,
            has_value=None if name in secrets else bool(values.get(name)),
            about=about.get(name, "The login, the auth or a request is sent with it."),
        )
        for name in names
    ]
    return Provision(wanted, environment if environment.id or missing else None, bool(missing))


def _names_left_open(session: Session, files: Iterable[FlowFile]) -> list[str]:
    programs = Programs(session.workspace)

    def of(program: Program) -> Iterator[str]:
        for node in program.graph.nodes.values():
            at_hand = {name for name, value in program.own_variables(node).items() if value}
            yield from program.uses(node) - at_hand - program.producers.keys()

    names = {name for file in files if file.graph.nodes for name in of(Program(file, programs))}
    return sorted(name for name in names if not name.startswith(("$", "vault:")))


def _with(
    session: Session, environment: Environment, names: list[str], inherited: dict[str, str]
) -> Environment:
    """A plain variable starts with the value that it has in the collection."""
    redactor = session.redactor
    secrets = [name for name in names if name in redactor.names]
    plain = {name: inherited.get(name, "") for name in names if name not in secrets}
    harmless = {name: it if masked_field(name, it, redactor) == it else "" for name, it in plain.items()}
    return environment.replace(
        variables=(*environment.variables, *entries_of(harmless)), secrets=(*environment.secrets, *secrets)
    )
