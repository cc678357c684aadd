"""Choose the endpoints that a built-in scenario is about."""

from collections.abc import Callable
from typing import NamedTuple, TypedDict

from sendoff.contracts.generating.resources import route_of
from sendoff.formats.openapi.bodies import kind_of
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import sequence, text
from sendoff.openapi.matching import response_for
from sendoff.openapi.model import Endpoint
from sendoff.sandbox.api import idempotency
from sendoff.sandbox.api.plans import Kind, Plan, is_a_state
from sendoff.sandbox.sandbox import Sandbox


class UnboundError(Exception):
    """The document lacks what a scenario needs."""


class RouteKeys(TypedDict):
    method: str
    path: str


class Transition(NamedTuple):
    kind: Kind
    create: Endpoint
    field: str
    last_state: Json


def route_keys(endpoint: Endpoint) -> RouteKeys:
    return {"method": endpoint.method, "path": endpoint.path}


class Binding:
    def __init__(self, sandbox: Sandbox, endpoint: str = "") -> None:
        self.service = sandbox.service
        self.events = list(sandbox.events.declared)
        document = self.service.document
        self._chosen = document.router.find(endpoint) if endpoint else None
        self._endpoints = (
            [self._chosen] if self._chosen else sorted(document.definition.endpoints, key=_remoteness)
        )

    @property
    def scope(self) -> RouteKeys:
        """A gateway fails whatever is asked of it, so that is every route unless one was chosen."""
        return route_keys(self._chosen) if self._chosen else {"method": "", "path": ""}

    def plan(self, endpoint: Endpoint) -> Plan:
        return self.service.planner.plan(endpoint)

    def first(self, has_it: Callable[[Endpoint], bool], what: str) -> Endpoint:
        if found := next(filter(has_it, self._endpoints), None):
            return found
        raise UnboundError(f"No endpoint {'that was chosen ' if self._chosen else ''}{what}.")

    def any_endpoint(self, declaring: int = 200) -> Endpoint:
        declares = (it for it in self._endpoints if response_for(it, declaring))
        return next(declares, None) or self.first(lambda _: True, "is declared")

    def list_of(self, create: Endpoint) -> str:
        kind = self.plan(create).kind
        return "/" + "/".join(kind.resource.route if kind else route_of(create))

    def key_for(self, endpoint: Endpoint) -> str:
        """An idempotency key, in the form that the endpoint asks for."""
        name = idempotency.header_of(endpoint)
        schema = next((it.schema for it in endpoint.parameters if it.name == name), None)
        self.service.for_requests.begin(name)
        return text(self.service.for_requests.made(schema, "uuid"))

    def transitions_of(self, update: Endpoint) -> list[Transition]:
        """By a field of its body, or by its verb."""
        plan, fitter = self.plan(update), self.service.fitter
        if not (plan.role in ("update", "act") and plan.kind and (create := plan.kind.resource.create)):
            return []
        if plan.role == "act":
            return [Transition(plan.kind, create, *it) for it in plan.effect.items() if is_a_state(it[0])]
        fields = {name: fitter.flat(own) for name, own in fitter.properties(plan.given.record).items()}
        return [
            Transition(plan.kind, create, name, states[-1])
            for name, own in fields.items()
            if is_a_state(name) and not own.get("readOnly")
            if len(states := [it for it in sequence(own.get("enum")) if it is not None]) > 1
        ]


def _remoteness(endpoint: Endpoint) -> tuple[object, ...]:
    """Plain writes near the top come first, and those that take an idempotency key before others."""
    is_plain = not endpoint.bodies or any(
        kind_of(it.media_type) in ("json", "form") for it in endpoint.bodies
    )
    is_a_login = any(word in endpoint.path.lower() for word in ("login", "token", "auth", "session"))
    has_key = any(it.name == idempotency.header_of(endpoint) for it in endpoint.parameters)
    depth = endpoint.path.count("{")
    return endpoint.deprecated, not is_plain, is_a_login, depth, endpoint.method != "POST", not has_key
