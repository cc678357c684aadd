"""Mistakes in paths and operations that no schema of a document can express."""

import re
from collections.abc import Iterator

from sendoff.model.exact_json import Location
from sendoff.openapi.linting.parts import METHODS
from sendoff.openapi.linting.rules import Mistake
from sendoff.openapi.linting.subject import Subject
from sendoff.openapi.loose import mapping, members, sequence, text
from sendoff.openapi.model import Endpoint
from sendoff.openapi.reading import TEMPLATE_VARIABLE

_DESCRIBED_ELSEWHERE = {
    "accept": "the content of its responses",
    "content-type": "the content of its requestBody",
    "authorization": "a security scheme",
}
_RIVALS = {"body": ("body", "formData"), "formData": ("body",)}
_MEDIA_TYPE = re.compile(r"[\w*.+-]+/[\w*.+!#$&^-]+\s*(?:;.*)?")
_ROUTER_VARIABLE = re.compile(r"(?<=/):(\w+)")


def mistakes(subject: Subject) -> Iterator[Mistake]:
    for rule in (_operation_ids, _paths, _parameters, _media_types):
        yield from rule(subject)
    for endpoint in subject.definition.endpoints:
        yield from _path_parameters(subject, endpoint)
        yield from _endpoint(endpoint)


def _operation_ids(subject: Subject) -> Iterator[Mistake]:
    first: dict[str, str] = {}
    for endpoint in (*subject.definition.endpoints, *subject.definition.webhooks):
        if (name := endpoint.operation_id) and first.setdefault(name, endpoint.key) != endpoint.key:
            message = f'{first[name]} already has the operationId "{name}".'
            yield Mistake("duplicate-operation-id", (*endpoint.location, "operationId"), message)

    known = {text(part.node.get("operationId")) for part in subject.parts["operation"]}
    for link in subject.parts["link"]:
        if (name := text(link.node.get("operationId"))) and name not in known:
            yield Mistake(
                "unknown-link-target", (*link.location, "operationId"), f'No operation is "{name}".'
            )


def _paths(subject: Subject) -> Iterator[Mistake]:
    first: dict[str, str] = {}
    for path in members(subject.whole.get("paths")):
        location, fixed = ("paths", path), TEMPLATE_VARIABLE.sub("\0", path)
        if first.setdefault(fixed, path) != path:
            yield Mistake(
                "equivalent-paths", location, f"It is {first[fixed]} with other names for its variables."
            )
        if "?" in fixed:
            yield Mistake("malformed-path", location, "A path has no query. Declare parameters in: query.")
        elif {"{", "}"} & {*fixed}:
            yield Mistake("malformed-path", location, "A variable is a name in one pair of braces.")
        elif variable := _ROUTER_VARIABLE.search(path):
            yield Mistake("malformed-path", location, f"Write {variable[0]} as {{{variable[1]}}}.")


def _parameters(subject: Subject) -> Iterator[Mistake]:
    for holder in subject.all("path", "operation"):
        seen: list[tuple[str, str]] = []
        for index, parameter in enumerate(map(subject.follow, sequence(holder.node.get("parameters")))):
            location = (*holder.location, "parameters", index)
            place, name = text(parameter.get("in")), text(parameter.get("name"))
            key = place, name.lower() if place == "header" else name
            if name and key in seen:
                yield Mistake(
                    "duplicate-parameter", location, f'The {place} parameter "{name}" is here twice.'
                )
            elif any(earlier in _RIVALS.get(place, ()) for earlier, _ in seen):
                yield Mistake("conflicting-bodies", location, "An operation has either one body or a form.")
            seen.append(key)

    for part in subject.parts["parameter"] if subject.version != "2.0" else ():
        name = text(part.node.get("name"))
        if part.node.get("in") == "header" and (instead := _DESCRIBED_ELSEWHERE.get(name.lower())):
            yield Mistake("ignored-header", part.location, f'A parameter "{name}" is ignored. Use {instead}.')


def _media_types(subject: Subject) -> Iterator[Mistake]:
    for part in subject.all("body", "response", "parameter", "header"):
        for name in (it for it in mapping(part.node.get("content")) if not _MEDIA_TYPE.fullmatch(it)):
            message = f'"{name}" is no media type, such as application/json.'
            yield Mistake("invalid-media-type", (*part.location, "content", name), message)


def _path_parameters(subject: Subject, endpoint: Endpoint) -> Iterator[Mistake]:
    variables = TEMPLATE_VARIABLE.findall(endpoint.path)
    declared = [it.name for it in endpoint.parameters if it.place == "path"]
    written = dict(_written_parameters(subject, endpoint))
    is_all_known = "" not in written  # or else a dangling reference may stand for it
    for name in (it for it in variables if it not in declared and is_all_known):
        message = f'{endpoint.key} declares no parameter "{name}" with in: path.'
        yield Mistake("undeclared-path-parameter", endpoint.location, message)
    for name in (it for it in declared if it not in variables):
        message = f"{endpoint.path} has no {{{name}}}."
        yield Mistake("unused-path-parameter", written.get(name, endpoint.location), message)


def _written_parameters(subject: Subject, endpoint: Endpoint) -> Iterator[tuple[str, Location]]:
    item, method = subject.follow(subject.whole["paths"][endpoint.path]), str(endpoint.location[-1])
    operation = item.get(method) if method.lower() in METHODS else item["additionalOperations"][method]
    for location, holder in ((endpoint.location[:2], item), (endpoint.location, mapping(operation))):
        for index, parameter in enumerate(map(subject.follow, sequence(holder.get("parameters")))):
            if parameter.get("in", "path") == "path":
                yield text(parameter.get("name")), (*location, "parameters", index)


def _endpoint(endpoint: Endpoint) -> Iterator[Mistake]:
    location = endpoint.location
    if not endpoint.operation_id:
        yield Mistake("missing-operation-id", location, f"{endpoint.key} has no operationId to be called by.")
    if not (endpoint.summary or endpoint.description):
        yield Mistake("missing-summary", location, f"{endpoint.key} has neither a summary nor a description.")
    if endpoint.bodies and endpoint.method in ("GET", "HEAD", "TRACE"):
        message = f"Many clients and proxies drop the body of a {endpoint.method}."
        yield Mistake("unexpected-body", (*location, "requestBody"), message)

    if endpoint.responses and all(it.status.startswith(("4", "5")) for it in endpoint.responses):
        yield Mistake("no-success-response", (*location, "responses"), f"{endpoint.key} can only fail.")
    for response in endpoint.responses:
        if response.status in ("204", "304") and any(it.schema for it in response.contents):
            message = f"A {response.status} never has a body."
            yield Mistake("unexpected-body", (*location, "responses", response.status), message)
