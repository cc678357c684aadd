"""The document as a whole: which requests make each operation, and what they all share."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sendoff.formats.anatomy import Address
from sendoff.formats.exporting import Exportable, Exported, json_bytes
from sendoff.formats.filling import Filler
from sendoff.formats.openapi.writing.inference import Object
from sendoff.formats.openapi.writing.operations import Call, parameters_of, request_body_of, responses_of
from sendoff.formats.openapi.writing.routes import Route, route_of, servers_of
from sendoff.formats.openapi.writing.security import Schemes
from sendoff.formats.parts import variable_name
from sendoff.formats.remarks import Remarks
from sendoff.model import exact_json
from sendoff.model.documents import Example
from sendoff.model.exact_json import Json
from sendoff.model.tree import Step
from sendoff.workspace.naming import distinct, slug
from sendoff.workspace.yaml_writer import Writer

_METHODS = ("GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE")
_OTHER_METHODS = "x-oai-additionalOperations"
"""OpenAPI 3.2 has this key without its prefix."""


def write_yaml(exportable: Exportable) -> Exported:
    describer = _Describer(exportable)
    content = Writer().document(describer.document()).encode(errors="backslashreplace")
    return Exported({f"{slug(exportable.name)}.openapi.yaml": content}, describer.remarks.notes())


def write_json(exportable: Exportable) -> Exported:
    describer = _Describer(exportable)
    content = json_bytes(describer.document())
    return Exported({f"{slug(exportable.name)}.openapi.json": content}, describer.remarks.notes())


class _Member(NamedTuple):
    """One of the requests of an operation."""

    step: Step
    call: Call
    servers: list[Object]
    security: Object


class _Describer:
    def __init__(self, exportable: Exportable) -> None:
        self.remarks = Remarks()
        self._exportable = exportable
        self._schemes = Schemes(self.remarks)
        self._operation_ids: set[str] = set()

    def document(self) -> Object:
        exportable = self._exportable
        members = [
            member for step, examples in exportable.steps() if (member := self._member(step, examples))
        ]
        servers = _commonest([member.servers for member in members]) or []
        security = _commonest([member.security for member in members]) or {}

        tags = {it.step.folder: it.step.ancestors[-1].docs for it in members if it.step.folder}
        info = {
            "title": exportable.name,
            "description": exportable.collection.folder.docs,
            "version": "1.0.0",
        }
        shared = {
            "servers": servers,
            "security": security and [security],
            "tags": [_filled_in({"name": name, "description": docs}) for name, docs in tags.items()],
        }
        return (
            {"openapi": "3.1.0", "info": {"title": ""} | _filled_in(info)}
            | _filled_in(shared)
            | {"paths": self._paths(members, servers, security)}
            | _filled_in({"components": _filled_in({"securitySchemes": self._schemes.declared})})
        )

    def _member(self, step: Step, examples: tuple[Example, ...]) -> _Member | None:
        request, environments = step.request, self._exportable.environments
        if not request.url.strip():
            self.remarks.add("These have no URL, and were left out", request.name)
            return None
        if (
            request.assertions
            or request.extract
            or any(it.pre_request_script or it.test_script for it in step.lineage)
        ):
            self.remarks.add("OpenAPI has no place for the scripts, checks and extracts of", request.name)

        filler = Filler(step, next(iter(environments), None))
        route = route_of(step, filler)
        servers = servers_of(route.origin, step, environments)
        for name in servers[0].get("variables", ()):
            self.remarks.add("With no environment that gives it a value, the server has the variable", name)
        query = Address.of(filler.text(request.url)).query
        call = Call(filler.request(request.replace(headers=step.headers)), route, query, examples)
        return _Member(step, call, servers, self._schemes.required_by(step, filler))

    def _paths(self, members: list[_Member], servers: list[Object], security: Object) -> Object:
        routes: dict[tuple[str, ...], Route] = {}
        groups = defaultdict[tuple[tuple[str, ...], str], list[_Member]](list)
        for member in members:
            routes.setdefault(member.call.route.pieces, member.call.route)
            groups[member.call.route.pieces, member.call.request.method].append(member)

        paths = defaultdict[str, Object](dict)
        for (pieces, method), group in groups.items():
            route = routes[pieces]
            operation = self._operation(group, route) | _overrides(group, servers, security)
            if method in _METHODS:
                paths[route.path][method.lower()] = operation
            else:
                paths[route.path].setdefault(_OTHER_METHODS, {})[method] = operation
                self.remarks.add(
                    f"OpenAPI 3.1 lacks these methods, so they are under {_OTHER_METHODS}", method
                )
            if group[1:]:
                self.remarks.add("Several requests were merged into each of", f"{method} {route.path}")
        return dict(paths)

    def _operation(self, group: list[_Member], route: Route) -> Object:
        calls = [member.call for member in group]
        descriptions = _distinct(call.request.description.strip() for call in calls)
        return _filled_in(
            {
                "tags": list(filter(None, _distinct(member.step.folder for member in group))),
                "summary": calls[0].request.name,
                "description": "\n\n".join(filter(None, descriptions)),
                "operationId": self._operation_id(calls[0].request.name),
                "parameters": parameters_of(calls, route),
                "requestBody": request_body_of(calls),
                "responses": responses_of(calls),
            }
        )

    def _operation_id(self, name: str) -> str:
        wanted = variable_name(name, otherwise="operation")
        free = distinct(wanted, self._operation_ids, "") if wanted in self._operation_ids else wanted
        self._operation_ids.add(free)
        return free


def _overrides(group: list[_Member], servers: list[Object], security: Object) -> Object:
    """Where an operation differs from the document. An empty requirement among others makes auth optional."""
    own_servers = _distinct(server for member in group for server in member.servers)
    own_security = _distinct(member.security for member in group)
    overrides: Object = {} if own_servers == servers else {"servers": own_servers}
    if own_security != [security]:
        overrides["security"] = own_security if any(own_security) else []
    return overrides


def _filled_in(members: Object) -> Object:
    return {key: value for key, value in members.items() if value}


def _distinct(values: Iterable[Json]) -> list[Json]:
    return list({exact_json.dumps(value): value for value in values}.values())


def _commonest(values: list[Json]) -> Json:
    counts = Counter(map(exact_json.dumps, values))
    return max(values, key=lambda value: counts[exact_json.dumps(value)], default=None)
