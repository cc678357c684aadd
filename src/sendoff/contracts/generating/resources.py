"""The things that an API keeps, as its paths tell: `/books` has the list, and `/books/{id}` each one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sendoff.contracts.generating.words import Words, singular, words_of
from sendoff.openapi.model import Endpoint
from sendoff.openapi.reading import TEMPLATE_VARIABLE

Route = tuple[str, ...]
"""The steps of a path, with `ANY` for each variable, so that its name does not matter."""

ANY = "{}"

_EXTENSION = re.compile(r"\.(json|xml)$")


@dataclass(frozen=True, eq=False)
class Resource:
    route: Route
    create: Endpoint | None
    listing: Endpoint | None
    read: Endpoint | None
    updates: tuple[Endpoint, ...]
    delete: Endpoint | None

    @property
    def plural(self) -> Words:
        return words_of(self.route[-1]) or ("items",)

    @property
    def noun(self) -> Words:
        return singular(self.plural)

    @property
    def of_one(self) -> list[Endpoint]:
        return [it for it in (self.read, self.delete, *self.updates) if it and route_of(it) != self.route]

    @property
    def key(self) -> str:
        """What the path of one of them calls its id."""
        return variables_in(self.of_one[0])[-1][0] if self.of_one else "id"


def route_of(endpoint: Endpoint) -> Route:
    path = _EXTENSION.sub("", re.split("[?#]", endpoint.path)[0])
    return tuple(TEMPLATE_VARIABLE.sub(ANY, step) for step in path.split("/") if step)


def variables_in(endpoint: Endpoint) -> list[tuple[str, Route]]:
    """Each variable of its path, with the route that comes before it."""
    steps, route = [step for step in endpoint.path.split("/") if step], route_of(endpoint)
    return [
        (name, route[:position])
        for position, step in enumerate(steps[: len(route)])
        for name in TEMPLATE_VARIABLE.findall(step)
    ]


def resources_of(endpoints: Iterable[Endpoint]) -> dict[Route, Resource]:
    at = defaultdict[Route, dict[str, Endpoint]](dict)
    for endpoint in endpoints:
        at[route_of(endpoint)].setdefault(endpoint.method, endpoint)

    routes = (route[:-1] if route[-1:] == (ANY,) else route for route in at)
    return {
        route: _resource(route, at.get(route, {}), at.get((*route, ANY), {}))
        for route in routes
        if route and ANY not in route[-1]
    }


def _resource(route: Route, of_all: dict[str, Endpoint], of_one: dict[str, Endpoint]) -> Resource:
    put = of_one.get("PUT")
    creating_put = put if put and any(it.status == "201" for it in put.responses) else None
    updates = tuple(of_one[it] for it in ("PUT", "PATCH", "POST") if it in of_one and of_one[it].bodies)
    if not put and "PUT" in of_all and "POST" in of_all:
        updates += (of_all["PUT"],)  # it may have the id in its body
    create = of_all.get("POST") or creating_put
    return Resource(route, create, of_all.get("GET"), of_one.get("GET"), updates, of_one.get("DELETE"))
