"""What a document's `links` say: that a parameter of one endpoint comes from the answer of another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sendoff.model.exact_json import Json
from sendoff.model.locations import path_to
from sendoff.openapi.loose import mapping, text
from sendoff.openapi.model import Definition, Endpoint
from sendoff.openapi.pointers import keys_of_pointer, steps_of

_EXPRESSION = re.compile(r"\$response\.(?:body#(?P<pointer>/.+)|header\.(?P<header>.+))")


class Link(NamedTuple):
    name: str
    origin: Endpoint
    source: str
    """As an extract spells it."""


def links_in(definition: Definition) -> dict[tuple[str, str], Link]:
    """By the key of the endpoint that is linked to, and its parameter. One from a POST is preferred."""
    targets = {it.operation_id: it.key for it in definition.endpoints if it.operation_id}
    found: dict[tuple[str, str], Link] = {}
    for origin in sorted(definition.endpoints, key=lambda it: it.method != "POST"):
        for name, link in _links_of(origin, definition) if origin.method in ("POST", "GET") else ():
            target = targets.get(text(link.get("operationId"))) or _key_at(text(link.get("operationRef")))
            for parameter, expression in mapping(link.get("parameters")).items():
                if (source := _source(text(expression))) and target != origin.key:
                    bare = re.sub(r"^(path|query|header|cookie)\.", "", parameter)
                    found.setdefault((target, bare), Link(name, origin, source))
    return found


def _links_of(endpoint: Endpoint, definition: Definition) -> Iterator[tuple[str, dict[str, Json]]]:
    follow = definition.references.follow
    *_, operation = {}, *definition.references.along(endpoint.location)  # a saved request has no location
    for status, response in mapping(operation.get("responses")).items():
        links = mapping(follow(response).get("links")) if status.startswith("2") else {}
        yield from ((name, follow(link)) for name, link in links.items())


def _key_at(reference: str) -> str:
    *_, path, method = "", "", *steps_of(reference)
    return f"{method.upper()} {path}"


def _source(expression: str) -> str:
    if (match := _EXPRESSION.fullmatch(expression)) is None:
        return ""
    if match["header"]:
        return f"header:{match['header']}"
    return path_to(keys_of_pointer(match["pointer"]))
