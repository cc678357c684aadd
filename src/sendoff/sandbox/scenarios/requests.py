"""The request that a step stands for. Whatever the step leaves out is made up to fit the document."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.model import exact_json
from sendoff.model.errors import NotFoundError
from sendoff.model.exact_json import Json
from sendoff.model.scenarios import Step
from sendoff.model.templates import PLACEHOLDER, name_in
from sendoff.openapi import styles
from sendoff.openapi.loose import mapping
from sendoff.openapi.matching import path_values
from sendoff.openapi.model import Endpoint
from sendoff.openapi.reading import TEMPLATE_VARIABLE
from sendoff.sandbox.api.credentials import ways_in
from sendoff.sandbox.api.fitting import overlaid
from sendoff.sandbox.api.service import Service
from sendoff.sandbox.messages import JSON, encoded

_BOUNDARY = "sendoff-scenario"


@dataclass
class Prepared:
    method: str
    path: str
    query: list[tuple[str, str]] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""

    def add(self, place: str, name: str, value: str) -> None:
        if place == "query":
            self.query.append((name, value))
        elif place == "cookie":
            self.headers["cookie"] = f"{self.headers.get('cookie', '')}; {name}={value}".removeprefix("; ")
        else:
            self.headers[name.lower()] = value


def filled(value: Json, variables: Mapping[str, Json]) -> Json:
    """A text that is one variable and no more takes that variable's type."""

    def value_of(placeholder: str) -> Json:
        if (name := name_in(placeholder)) not in variables:
            raise NotFoundError("extracted value", name, variables)
        return variables[name]

    def fill(text: str) -> Json:
        if PLACEHOLDER.fullmatch(text):
            return value_of(text)
        return PLACEHOLDER.sub(lambda match: exact_json.text_of(value_of(match[0])), text)

    return exact_json.map_strings(value, fill)


def prepared(step: Step, service: Service, variables: Mapping[str, Json]) -> Prepared:
    """The same step gives the same request, as a retry has to be."""
    endpoint = service.document.router.find(step.request)
    given = {name: exact_json.text_of(value) for name, value in filled(step.params, variables).items()}
    values = service.records.known_values(service.planner.plan(endpoint))
    if (written := step.request.partition(" ")[2]).startswith("/"):
        values |= {name: it for name, it in path_values(endpoint.path, written).items() if "{" not in it}
    values |= given
    template = re.split("[?#]", endpoint.path)[0]
    request = Prepared(endpoint.method, TEMPLATE_VARIABLE.sub(lambda it: quote(values[it[1]], ""), template))
    request.query += (it for it in given.items() if f"{{{it[0]}}}" not in template)

    fitter = service.for_requests
    fitter.begin(endpoint.key)
    for parameter in endpoint.parameters:
        if parameter.required and parameter.place != "path" and parameter.name not in given:
            value = fitter.made(parameter.schema, parameter.name)
            if value == []:  # which a query cannot say
                value = [fitter.made(fitter.flat(parameter.schema).get("items"), parameter.name)]
            is_exploded = parameter.explode and parameter.place == "query"
            for name, text in styles.pairs(parameter.name, value, parameter.style, explode=is_exploded):
                request.add(parameter.place, name, text)
    for slot in next(iter(ways_in(endpoint, service.document.definition)), []) if step.auth else ():
        request.add(slot.place, slot.name, slot.written(step.credential))

    _add_body(request, step, endpoint, service, variables)
    request.headers |= {
        name.lower(): exact_json.text_of(it) for name, it in filled(step.headers, variables).items()
    }
    return request


def _add_body(
    request: Prepared, step: Step, endpoint: Endpoint, service: Service, variables: Mapping[str, Json]
) -> None:
    if (content := preferred(endpoint.bodies)) is None:
        return
    request.headers["content-type"] = JSON if "*" in content.media_type else content.media_type
    if step.body is not None:
        request.body = encoded(exact_json.text_of(filled(step.body, variables)))
        return

    value = (
        service.for_requests.made(content.schema)
        if step.json_body is None
        else filled(step.json_body, variables)
    )
    value = overlaid(value, filled(step.overlay, variables)) if step.overlay else value
    fields = [
        pair
        for name, item in mapping(value).items()
        for pair in styles.pairs(name, item, "deepObject", explode=True)
    ]
    match kind_of(content.media_type):
        case "json":
            request.body = encoded(exact_json.dumps(value))
        case "form":
            request.body = urlencode(fields).encode()
        case "multipart":
            request.headers["content-type"] += f"; boundary={_BOUNDARY}"
            parts = (f'Content-Disposition: form-data; name="{name}"\r\n\r\n{text}' for name, text in fields)
            request.body = encoded(
                "".join(f"--{_BOUNDARY}\r\n{it}\r\n" for it in parts) + f"--{_BOUNDARY}--\r\n"
            )
        case _:
            request.body = encoded(exact_json.text_of(value))
