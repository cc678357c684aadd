"""What each endpoint does to the stored records, as its path and its schemas tell."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sendoff.contracts.generating.resources import ANY, Resource, Route, resources_of, route_of, variables_in
from sendoff.contracts.generating.shapes import Shapes, successes
from sendoff.contracts.generating.words import ID_WORDS, words_of
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import sequence, text
from sendoff.openapi.model import Definition, Endpoint
from sendoff.sandbox.api.fitting import Fitter, Keys

Role = Literal["create", "list", "read", "update", "delete", "act", "single", "other"]
"""To `act` is to do something else to one record. A `single` has no id, as `/settings` has none."""


def folded(name: str) -> str:
    return "".join(words_of(name))


def is_a_state(name: str) -> bool:
    return folded(name).endswith(("status", "state", "stage", "phase"))


@dataclass(frozen=True)
class Place:
    """Where a record, or a list of them, is in a body."""

    whole: Json = None
    keys: Keys = ()
    record: Json = None


@dataclass(frozen=True, eq=False)
class Kind:
    """One kind of record that the API keeps."""

    resource: Resource
    schemas: tuple[Json, ...]
    """Each shape in which a record is shown, the fullest first."""

    id_field: str
    id_schema: Json

    @property
    def is_open(self) -> bool:
        """Nothing lists or creates them, so no id could be learned, and every id is taken to exist."""
        return not (self.resource.create or self.resource.listing)


@dataclass(frozen=True)
class Plan:
    endpoint: Endpoint
    role: Role
    kind: Kind | None
    given: Place
    shown: Place
    effect: dict[str, Json]
    """The fields that an act sets."""

    @cached_property
    def variables(self) -> list[tuple[str, Route]]:
        return variables_in(self.endpoint)


class Planner:
    """Each plan is worked out when it is first needed, since a document may have thousands of endpoints."""

    def __init__(self, definition: Definition, fitter: Fitter) -> None:
        self.resources = resources_of(definition.endpoints)
        self._shapes = Shapes(definition.references)
        self._fitter = fitter
        self._kinds: dict[Route, Kind | None] = {}
        self._plans: dict[str, Plan] = {}

    def plan(self, endpoint: Endpoint) -> Plan:
        if endpoint.key not in self._plans:
            role, kind = self._role_of(endpoint)
            noun = "".join(kind.resource.noun) if kind else ""
            shown = self._list_in(endpoint) if role == "list" else self._record_in(_answer_of(endpoint), noun)
            given = self._record_in(_body_of(endpoint), noun)
            effect = self._effect_of(endpoint, kind) if kind and role == "act" else {}
            self._plans[endpoint.key] = Plan(endpoint, role, kind, given, shown or Place(), effect)
        return self._plans[endpoint.key]

    def kind_at(self, route: Route) -> Kind | None:
        if route not in self._kinds:
            resource = self.resources.get(route)
            self._kinds[route] = self._kind_of(resource) if resource and self._is_kept(resource) else None
        return self._kinds[route]

    def _role_of(self, endpoint: Endpoint) -> tuple[Role, Kind | None]:
        route, method = route_of(endpoint), endpoint.method
        if route[-1:] == (ANY,) and (kind := self.kind_at(route[:-1])):
            if method in ("PUT", "PATCH", "POST") and endpoint.bodies:
                return "update", kind
            roles: dict[str, Role] = {"GET": "read", "HEAD": "read", "DELETE": "delete"}
            return roles.get(method, "act"), kind

        is_list = method == "GET" and self._list_in(endpoint) is not None
        if kind := self.kind_at(route):
            if method == "POST":
                return "create", kind
            is_of_one = self._fitter.properties(_body_of(endpoint))  # and not a list of them
            if is_list or (is_of_one and endpoint in kind.resource.updates):
                return "list" if is_list else "update", kind
        if is_list and (kind := self.kind_at(route[:-1])):  # such as /pets/findByStatus
            return "list", kind
        if method != "GET" and route[-2:-1] == (ANY,) and (kind := self.kind_at(route[:-2])):
            sibling = self.resources.get(route)
            if not (sibling and sibling.listing):
                return "act", kind
        return "single" if method in ("GET", "PUT", "PATCH") else "other", None

    def _effect_of(self, endpoint: Endpoint, kind: Kind) -> dict[str, Json]:
        """`/cancel` sets a status of `cancelled`, and `/follow` a flag `following`, where there is one."""
        stem, is_undone = folded(route_of(endpoint)[-1]).removesuffix("e"), endpoint.method == "DELETE"
        stems = (stem, re.sub("y$", "i", stem))  # as in `paid` and `verified`
        effect: dict[str, Json] = {}
        for name, own in self._fitter.properties(kind.schemas[0]).items() if kind.schemas and stem else ():
            states = (
                sequence(self._fitter.flat(own).get("enum")) if is_a_state(name) and not is_undone else []
            )
            if folded(name).removeprefix("is").startswith(stems) and self._fitter.fits(True, own):
                effect[name] = not is_undone
            elif named := [it for it in states if folded(text(it)).startswith(stems)]:
                effect[name] = named[0]
        return effect

    def _is_kept(self, resource: Resource) -> bool:
        if resource.of_one:
            return True
        if not (resource.listing and (listed := self._list_in(resource.listing))):
            return False
        # A list with most of the fields of the kind above it is a search of that kind.
        above, fields = self.kind_at(resource.route[:-1]), self._fitter.properties(listed.record).keys()
        shared = fields & {
            name for it in (above.schemas if above else ()) for name in self._fitter.properties(it)
        }
        return resource.create is not None or len(shared) < len(fields) * 0.8

    def _kind_of(self, resource: Resource) -> Kind:
        noun = "".join(resource.noun)
        places = [
            *(self._record_in(_answer_of(it), noun) for it in (resource.read,) if it),
            *(self._list_in(it) for it in (resource.listing,) if it),
            *(self._record_in(_answer_of(it), noun) for it in (resource.create, *resource.updates) if it),
        ]
        if not any(it and self._fitter.properties(it.record) for it in places) and resource.create:
            places = [self._record_in(_body_of(resource.create), noun)]
        schemas = tuple(it.record for it in places if it and self._fitter.properties(it.record))

        fields = {name: own for it in reversed(schemas) for name, own in self._fitter.properties(it).items()}
        by_folded = {folded(name): name for name in fields}
        key = folded(resource.key)
        wanted = (key, key.removeprefix(noun), *ID_WORDS, f"{noun}id")
        id_field = next((by_folded[it] for it in wanted if it in by_folded), resource.key)

        parameters = (it for one in resource.of_one for it in one.parameters if it.name == resource.key)
        in_path = next((it.schema for it in parameters), None)
        return Kind(
            resource, schemas, id_field, self._fitter.flat(in_path) | self._fitter.flat(fields.get(id_field))
        )

    def _record_in(self, schema: Json, noun: str) -> Place:
        fields = self._shapes.unwrapped(self._fitter.flat(schema), noun)
        keys = fields[0].keys[:-1] if fields else ()
        return Place(schema, keys, self._fitter.at(schema, keys))

    def _list_in(self, endpoint: Endpoint) -> Place | None:
        """A thing with an id of its own is no listing, though it may have a list in it."""
        schema = _answer_of(endpoint)
        found = self._shapes.listed(self._fitter.flat(schema))
        if (
            found is None
            or len(found[0]) > 2
            or any(it in ID_WORDS for it in self._fitter.properties(schema))
        ):
            return None
        return Place(schema, found[0], self._fitter.flat(self._fitter.at(schema, found[0])).get("items"))


def _answer_of(endpoint: Endpoint) -> Json:
    responses = successes(endpoint)[:1]
    return next(
        (it.schema for one in responses for it in one.contents if kind_of(it.media_type) == "json"), None
    )


def _body_of(endpoint: Endpoint) -> Json:
    return content.schema if (content := preferred(endpoint.bodies)) else None
