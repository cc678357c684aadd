"""Give a secret its first origins: those that its environment and the requests that use it name."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from sendoff.engine.auth.login import find_login, with_variables
from sendoff.engine.auth.oauth2 import ENDPOINT_KEYS
from sendoff.engine.auth.providers import auths_behind, provider_step
from sendoff.engine.auth.source import TOKEN_TYPES, beside, names_sent_by
from sendoff.engine.destinations import destinations_of
from sendoff.engine.mcp_servers.envelopes import as_surveyed
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Scopes
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.calls.mcp import McpCall
from sendoff.model.documents import Auth, Environment, Request
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError
from sendoff.model.origins import origin_of
from sendoff.model.templates import placeholder_for, with_nested
from sendoff.model.tree import Step
from sendoff.safety.grants import FIRST_START, ISSUED, Slot
from sendoff.safety.secrets import from_variables, key_for, supplied_variables, variables_for

IsWanted = Callable[[str], bool]

_FETCHED_TOKEN = "$fetched token"
"""Stands among the names that a request uses for the token that its auth fetches."""


def bind_saved_secrets(
    session: Session,
    names: Iterable[str],
    owner: Environment | None,
    drafts: Sequence[Step] = (),
    *,
    only_where_used: bool = False,
) -> None:
    """For when a person saves secrets, perhaps out of `drafts`. Those already bound stay as they are."""
    survey = _Survey(session, drafts)
    environments = [owner] if owner else survey.environments
    origins_of = survey.origins_of_requests if only_where_used else survey.origins
    origins = {Slot.of(owner, key_for(name)): origins_of(environments, name.__eq__) for name in names}
    session.grants.bind_once(origins | survey.for_issued([owner]))


def bind_supplied_secrets(session: Session) -> None:
    """For when a server starts, before an agent can change anything.

    Each SENDOFF_SECRET_ variable is bound on the first start that sees it and never again, so an
    environment that an agent adds later gains nothing from a restart.
    """
    granted = session.grants.read()
    unseen = granted.unseen_variables()
    survey = _Survey(session)
    origins = {slot: survey.for_variable(variable) for variable, slot in unseen.items()}
    for owner in filter(None, survey.environments):
        for name in owner.secrets:
            secret = from_variables(name, owner, owner)
            if secret and secret.variable in unseen:
                origins[Slot.of(owner, secret.key)] = survey.origins([owner], name.__eq__)
    if granted.origins_of(FIRST_START) is None:
        origins |= survey.for_issued(survey.environments) | {FIRST_START: set()}
    session.grants.bind_once(origins)


class _Survey:
    """Where the workspace, as it stands, sends what."""

    def __init__(self, session: Session, drafts: Sequence[Step] = ()) -> None:
        self.environments: list[Environment | None] = [None, *session.workspace.environments.usable()]
        self._session = session
        self._drafts = drafts
        self._views: dict[str, _View] = {}

    def origins(self, environments: Sequence[Environment | None], is_wanted: IsWanted) -> set[str]:
        """Those that the environments' variables name, and those of the requests that use a wanted name."""
        named = (self._view(environment).named for environment in environments)
        return self.origins_of_requests(environments, is_wanted).union(*named)

    def origins_of_requests(
        self, environments: Sequence[Environment | None], is_wanted: IsWanted
    ) -> set[str]:
        requests = (request for environment in environments for request in self._view(environment).requests)
        return set[str]().union(*(origins for names, origins in requests if any(map(is_wanted, names))))

    def for_variable(self, variable: str) -> set[str]:
        """The origins for a variable when it supplies a secret that no environment declares."""
        prefixed = [owner for owner in self.environments if owner and variable.startswith(_prefix_of(owner))]
        own = origin_of(supplied_variables()[variable])  # an address with a key in it, as a chat's webhook is
        origins = {own} if own else set()
        for environment in prefixed or self.environments:
            origins |= self.origins([environment], _is_supplied_by(variable, environment))
        return origins

    def for_issued(self, environments: Iterable[Environment | None]) -> dict[Slot, set[str]]:
        extracted = {_FETCHED_TOKEN, *(name for step in self._steps for name in step.request.extract)}

        def is_issued(name: str) -> bool:
            return name in extracted or name in self._session.redactor.names  # as one that a script sets

        return {Slot.of(owner, ISSUED): self.origins([owner], is_issued) for owner in environments}

    @cached_property
    def _steps(self) -> list[Step]:
        from sendoff.workspace.flow_requests import FlowRequests  # a server starts without test files

        workspace = self._session.workspace
        in_tests = FlowRequests(workspace.collections).sent_by(workspace.tests.files())
        servers = [Step(McpCall(server=known.name)) for known in self._session.mcp_files.servers()]
        return [*workspace.collections.steps(), *in_tests, *servers, *self._drafts]

    def _view(self, environment: Environment | None) -> "_View":
        key = environment.id if environment else ""
        if key not in self._views:
            self._views[key] = _View(self._session, environment, self._steps)
        return self._views[key]


def _prefix_of(environment: Environment) -> str:
    return variables_for("", environment)[0]


def _is_supplied_by(variable: str, environment: Environment | None) -> IsWanted:
    return lambda name: variable in variables_for(name, environment)


class _View:
    """The survey under one environment."""

    def __init__(self, session: Session, environment: Environment | None, steps: list[Step]) -> None:
        self._session = session
        self._surroundings = surroundings = Surroundings(session, environment)
        self.named = set(self._origins_of_variables())
        self.requests: list[tuple[set[str], set[str]]] = []
        for step in steps:
            self._note(step)
            if isinstance(call := step.request, GraphqlCall) and call.url_in_use != call.url:
                self._note(replace(step, request=call.replace(url=call.url_in_use)))
        for name in surroundings.manifest.auth_providers:  # one that no request uses yet still has an issuer
            self._note(provider_step(name))

    def _origins_of_variables(self) -> Iterator[str]:
        environment = self._surroundings.environment
        owner = environment or self._surroundings.manifest
        for name in (*values_of(owner.variables), *owner.secrets):
            with suppress(SendoffError):
                if origin := origin_of(self._surroundings.renderer().text(placeholder_for(name))):
                    yield origin

    def _note(self, step: Step) -> None:
        """A request that names a provider may be sent as any of its senders."""
        with suppress(SendoffError):  # a request that cannot be resolved goes nowhere
            request = self._surroundings.inherit(step)
            for auth in auths_behind(request.auth, self._surroundings.manifest):
                with suppress(SendoffError):
                    self._note_with_auth(step, request.replace(auth=auth))

    def _note_with_auth(self, step: Step, request: Request) -> None:
        if not request.auth or request.auth.type not in TOKEN_TYPES:
            self.requests.append(self._names_and_origins(step, request))
            return

        # What earns a token goes to its issuer alone. The request itself gets only the token.
        with suppress(SendoffError):
            for errand in self._token_requests(step, request.auth):
                self.requests.append(self._names_and_origins(errand, self._surroundings.inherit(errand)))
        given = Auth.model_validate({"type": "bearer", "token": request.auth.options.get("accessToken")})
        names, origins = self._names_and_origins(step, request.replace(auth=given))
        self.requests.append((names | {_FETCHED_TOKEN}, origins))

    def _token_requests(self, step: Step, auth: Auth) -> list[Step]:
        """Stand-ins for the requests that fetch a token, which use the same variables and addresses."""
        if auth.type == "login":
            login = find_login(self._session, auth.options.get("collection"), auth.options.get("request"))
            return [with_variables(login, auth)]
        fields = {key: value for key, value in auth.options.items() if key != "accessToken"}
        urls = [str(fields[key]) for key in ENDPOINT_KEYS if fields.get(key)]
        return [beside(step, Request(url=url, json_body=fields)) for url in urls]

    def _names_and_origins(self, step: Step, request: Request) -> tuple[set[str], set[str]]:
        renderer = self._surroundings.renderer(step, lenient=True)
        if isinstance(request, McpCall):
            request = as_surveyed(self._session, request, renderer)
        headers = [(name, renderer.text(value)) for name, value in values_of(request.headers).items()]
        proxy = renderer.text(request.settings.proxy or "")
        url = request.with_scheme(renderer.text(request.url).strip())
        destinations = destinations_of(url, headers, request.settings, proxy)

        names = _with_nested(names_sent_by(request), self._surroundings.scopes(step))
        return names, {destination.origin for destination in destinations}


def _with_nested(names: set[str], scopes: Scopes) -> set[str]:
    def template_of(name: str) -> str | None:
        found = scopes.find(name)
        return found.value if found and isinstance(found.value, str) else None

    return with_nested(names, template_of)
