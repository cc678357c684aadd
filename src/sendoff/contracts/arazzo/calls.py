"""A step that calls an operation, as a step that sends a request."""

from sendoff.contracts.apis import Api
from sendoff.contracts.arazzo.documents import Parameter, RequestBody, Step
from sendoff.contracts.arazzo.naming import Names
from sendoff.contracts.arazzo.payloads import Payloads
from sendoff.contracts.arazzo.sources import Sources, Target
from sendoff.contracts.overrides import parameters_of
from sendoff.engine.base_urls import BASE
from sendoff.formats.openapi.requests import BASE_URL
from sendoff.formats.openapi.values import Given
from sendoff.model import exact_json
from sendoff.model.bodies import FormBody, MultipartBody
from sendoff.model.documents import Check, Request
from sendoff.model.entries import Entry, entries_of, values_of
from sendoff.model.exact_json import Json
from sendoff.model.flows.requests import with_request
from sendoff.model.flows.steps import HttpStep
from sendoff.model.templates import literal, placeholder_for
from sendoff.model.tool_names import folded
from sendoff.openapi.model import Endpoint
from sendoff.openapi.reading import TEMPLATE_VARIABLE
from sendoff.openapi.references import References

_KEYS = {"query": "params", "header": "headers", "cookie": "cookies"}

Values = dict[tuple[str, str], Json]
"""By place and name."""


class Calls:
    """Those of one workflow."""

    def __init__(self, sources: Sources, names: Names) -> None:
        self.addresses: dict[str, str] = {}
        """The variable for each source's base URL, with its usual value."""

        self.remarks: list[str] = []
        self._sources = sources
        self._names = names

    def step(self, written: Step, parameters: list[Parameter]) -> HttpStep:
        target = Target.of(written)
        if written.request_body is None and (fields := [it for it in parameters if it.place == "body"]):
            # The drafts of 1.0 had these, and its first examples still do.
            written = written.replace(request_body=RequestBody(payload={it.name: it.value for it in fields}))
            parameters = [it for it in parameters if it.place != "body"]

        values: Values = {(it.place, it.name): self._names.template(it.value) for it in parameters}
        if found := self._sources.find(target):
            api, endpoint = self._sources.apis[found[0]], found[1]
            request = self._to_endpoint(written, api, endpoint, values)
            request = request.replace(url=request.url.replace(BASE, self._address(found[0], api), 1))
            request = self._with_body(written, request, endpoint, api.definition.references)
        else:
            request = self._with_body(written, _to_path(target, values), None, References(None))

        step = with_request(HttpStep(url=request.url), request)
        if not (found or target.path):
            self.remarks.append(
                f'"{written.step_id}" is skipped, since no document has {target.operation_id}.'
            )
            return step.replace(skip=f"The method and the path of {target.operation_id} are not known.")
        return step

    def _address(self, source: str, api: Api) -> str:
        variable = f"{source}Url" if self._sources.are_several else BASE_URL
        self.addresses[variable] = values_of(api.folder.variables).get(BASE_URL, "")
        return placeholder_for(variable)

    def _to_endpoint(self, written: Step, api: Api, endpoint: Endpoint, values: Values) -> Request:
        declared, given = parameters_of(endpoint), {}
        for parameter in declared:
            if key := next((it for it in values if _means(it, parameter.place, parameter.name)), None):
                given[parameter.place, parameter.name] = values.pop(key)
            elif parameter.required:
                given[parameter.place, parameter.name] = self._names.template(f"$inputs.{parameter.name}")
        if strays := [name for place, name in values if place not in _KEYS]:
            self.remarks.append(f'"{written.step_id}" gives {", ".join(strays)}, which {endpoint.key} lacks.')

        made = api.step(endpoint, Given(given))
        has_own_auth = any(name.lower() == "authorization" for _, name in values)
        fits = Check.model_validate({"type": "openapi", "spec": api.spec})
        request = made.request.replace(
            name="",
            auth=None if has_own_auth or (made.auth and made.auth.type == "none") else made.auth,
            body=None,
            json_body=None,
            assertions=(fits,) if endpoint.responses else (),
            **{key: _in_use(getattr(made.request, key)) for key in ("path_params", *_KEYS.values())},
        )
        return _with_values(request, values)

    def _with_body(
        self, written: Step, request: Request, endpoint: Endpoint | None, references: References
    ) -> Request:
        if written.request_body is None:
            return request
        payloads = Payloads(self._names, endpoint, references)
        request = request.replace(**payloads.body(written.request_body))
        if payloads.lost_replacements:
            self.remarks.append(
                f'"{written.step_id}" does not replace {", ".join(payloads.lost_replacements)}.'
            )

        media_type = payloads.media_type(written.request_body)
        is_implied = media_type == "application/json" or isinstance(request.body, FormBody | MultipartBody)
        if is_implied or "*" in media_type:
            return request
        return _with_values(request, {("header", "Content-Type"): literal(media_type)})


def _means(given: tuple[str, str], place: str, name: str) -> bool:
    """OpenAPI has a parameter for the Authorization header ignored."""
    if place == "header":
        return given[0] in ("", place) and given[1].lower() == name.lower() != "authorization"
    if place == "path":  # whose name is not sent, so another spelling does no harm
        return given[0] in ("", place) and folded(given[1]) == folded(name)
    return given[0] in ("", place) and given[1] == name


def _in_use(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    kept = (entry for entry in entries if entry.enabled and entry.name != "Content-Type")
    return tuple(entry.replace(description="") for entry in kept)


def _to_path(target: Target, values: Values) -> Request:
    def fill(name: str) -> str:
        return exact_json.text_of(values.get(("path", name), placeholder_for(name)))

    path = TEMPLATE_VARIABLE.sub(lambda found: fill(found[1]), target.path or f"/{target.operation_id}")
    return _with_values(Request(method=target.method or "GET", url=BASE + path), values)


def _with_values(request: Request, values: Values) -> Request:
    for place, key in _KEYS.items():
        added = {literal(name): exact_json.text_of(it) for (own, name), it in values.items() if own == place}
        replaced = {name.lower() for name in added}
        kept = (entry for entry in getattr(request, key) if entry.name.lower() not in replaced)
        request = request.replace(**{key: (*kept, *entries_of(added))})
    return request
