"""A tool's arguments as a request. They are data: none reads a variable, or leads to another endpoint."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, unquote

from sendoff.contracts.apis import Api
from sendoff.contracts.overrides import parameters_of
from sendoff.contracts.publishing.arguments import BODY, METHOD_PARAMETER, Argument
from sendoff.contracts.publishing.offers import Offer
from sendoff.engine.protocols.http.outgoing import checked_header
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.formats.openapi.requests import BASE_URL
from sendoff.formats.openapi.values import Given
from sendoff.model import exact_json
from sendoff.model.bodies import FormBody, MultipartBody
from sendoff.model.documents import Request
from sendoff.model.entries import values_of
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.templates import OPEN_BRACES, placeholder_for
from sendoff.model.tree import Step
from sendoff.openapi.model import Endpoint, Place
from sendoff.openapi.reading import TEMPLATE_VARIABLE

_PATH_VARIABLE = re.compile(r"(?<=/):([\w-]+)")
_OWN_ENDPOINT = "Pass the value alone. A tool reaches only its own endpoint."


def step_for(api: Api, offer: Offer, values: Mapping[str, Json]) -> Step:
    """`values` are by the arguments' names. Nothing is made up for one that is left out."""
    endpoint, body = offer.endpoint, values.get(BODY)
    given: dict[tuple[Place, str], Json] = {(it.place, it.name): None for it in parameters_of(endpoint)}
    for argument in offer.arguments:
        if (parameter := argument.parameter) and argument.name in values:
            value = _written(argument, parameter.place, values[argument.name])
            given[parameter.place, parameter.name] = value

    with_body = endpoint if body is not None else replace(endpoint, bodies=())
    step = api.step(with_body, Given(given, _as_data(body)))
    request = _with_filled_path(step.request)
    if body is not None:
        _check_form(endpoint, request, body)
    _refuse_other_endpoint(api, endpoint, request)
    return replace(step, request=request.replace(name=offer.name, auth=offer.auth))


def _as_data(value: Json) -> Json:
    """Also braces that nothing closes, since the next item of a list could."""
    return exact_json.map_strings(value, lambda text: text.replace("{{", OPEN_BRACES), keys=True)


def _written(argument: Argument, place: Place, value: Json) -> Json:
    """In a request's URL, `%2F` is an escape. In an argument it is three characters."""
    if place == "path":
        if value in ("", [], {}):
            raise UsageError("invalid_arguments", f'"{argument.name}" is empty.', "Give it a value.")
        return exact_json.map_strings(value, lambda text: quote(text, safe=""), keys=True)
    if place in ("query", "querystring"):
        return _as_data(exact_json.map_strings(value, lambda text: text.replace("%", "%25"), keys=True))

    text = exact_json.text_of(value)
    checked_header(argument.name, "Any", text)
    if place == "cookie" and ";" in text:
        message = f'"{argument.name}" is one cookie, and cannot have a semicolon in it.'
        raise UsageError("invalid_arguments", message, "Percent-encode it, if the API expects that.")
    return _as_data(value)


def _with_filled_path(request: Request) -> Request:
    """As variables, its values would give way to whatever was extracted under the same names."""
    steps = values_of(request.path_params)
    url = _PATH_VARIABLE.sub(lambda match: steps.get(match[1], match[0]), request.url)
    for name, encoded_twice in values_of(request.vars).items():
        url = url.replace(placeholder_for(name), unquote(encoded_twice))
    return request.replace(url=url, path_params=(), vars=())


def _check_form(endpoint: Endpoint, request: Request, given: Json) -> None:
    """One that is given as text would be sent unread, with whatever fields it has."""
    content, hint = preferred(endpoint.bodies), "Pass an object with the fields that the tool lists."
    if content and kind_of(content.media_type) in ("form", "multipart") and not isinstance(given, dict):
        raise UsageError("invalid_arguments", "The body is a form, and so has to be an object.", hint)

    parts = request.body.parts if isinstance(request.body, MultipartBody) else ()
    if any(part.file is not None and part.name in given for part in parts):
        raise UsageError("invalid_arguments", "The body is a form, and cannot hold a file.", hint)


def _parameter_names(request: Request) -> list[str]:
    """Those of its query and its form, which many servers read as one."""
    names = [it.name for it in request.params if it.enabled]
    match request.body:
        case FormBody(fields=fields) | MultipartBody(parts=fields):
            return [*names, *(it.name for it in fields)]
        case _:
            return names


def _refuse_other_endpoint(api: Api, endpoint: Endpoint, request: Request) -> None:
    """Encoding is not enough. Servers decode a path before they route it, and some ignore case."""
    if METHOD_PARAMETER in map(str.lower, _parameter_names(request)):
        raise UsageError("invalid_arguments", f"{METHOD_PARAMETER} would change the method.", _OWN_ENDPOINT)

    path = request.url.removeprefix(placeholder_for(BASE_URL)).partition("?")[0]
    for step in (unquote(unquote(it)) for it in path.split("/")):
        if step.strip() in (".", "..") or "/" in step or "\\" in step:
            message = "A value in the path cannot have a slash in it, nor be . or .."
            raise UsageError("invalid_arguments", message, _OWN_ENDPOINT)

    for spelling in (path, path.lower()):
        found = api.document.router.exactly(endpoint.method, spelling)
        if found and _is_more_exact(found, endpoint):
            message = f"With that value, the path is not that of {endpoint.key}, but another endpoint's."
            raise UsageError("invalid_arguments", message, _OWN_ENDPOINT)


def _is_more_exact(found: Endpoint, endpoint: Endpoint) -> bool:
    """Whether it has fixed text where `endpoint` has a variable. Twins that differ only in names do not."""
    theirs, ours = (re.split("[?#]", it.path)[0].strip("/").split("/") for it in (found, endpoint))
    return any(
        "{" in our and len(TEMPLATE_VARIABLE.sub("", their)) > len(TEMPLATE_VARIABLE.sub("", our))
        for their, our in zip(theirs, ours, strict=False)
    )
