"""All that an endpoint takes, as one object: its schema, whether a case fits that, and the case as a request.

A case has a key such as `query.limit` for each parameter, and `body`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from sendoff.contracts.apis import Api
from sendoff.contracts.overrides import parameters_of
from sendoff.contracts.trials import UNCOMPARED, values_for
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.formats.openapi.values import Given, Values
from sendoff.model import exact_json
from sendoff.model.bodies import FormBody, MultipartBody, TextBody
from sendoff.model.documents import Request
from sendoff.model.entries import Entries
from sendoff.model.exact_json import Json
from sendoff.model.templates import OPEN_BRACES, spelt_by
from sendoff.model.tree import Step
from sendoff.openapi import styles
from sendoff.openapi.dialect import Schema, standalone
from sendoff.openapi.loose import mapping, one_or_more, text
from sendoff.openapi.model import Endpoint, Parameter
from sendoff.openapi.schemas import flattened, type_of

Case = dict[str, Json]

BODY = "body"
_STEERING = {
    "header": (
        "accept", "authorization", "connection", "content-encoding", "content-length", "content-type",
        "cookie", "host", "transfer-encoding", "x-http-method", "x-http-method-override", "x-method-override",
    ),
    "query": ("_method",),
}  # fmt: skip
"""These would make it some other request, such as a DELETE."""

_CARRIED = {
    "path": re.compile(r"(?!\.+$)[^/\\{]+"),  # many servers decode %2F, and would route it elsewhere
    "header": re.compile(r"([!-~]([ -~]*[!-~])?)?"),
    "cookie": re.compile(r"[!#-+\--:<-\[\]-~]*"),  # RFC 6265, section 4.1.1
}
_ESCAPE = re.compile(r"%(?=[0-9A-Fa-f]{2})")


class Inputs:
    def __init__(self, api: Api, endpoint: Endpoint, values: dict[str, Json]) -> None:
        """A parameter that is among `values` keeps that value, which is a template."""
        self._api = api
        self._endpoint = endpoint
        self._references = api.definition.references
        self._body = preferred(endpoint.bodies)
        self._kind = kind_of(self._body.media_type) if self._body else ""

        inherited = Step(Request(url=""), api.step(endpoint).ancestors).headers
        supplied = {("header", it.name.lower()) for it in inherited if it.enabled}
        schemes = api.definition.security_schemes.values()
        reserved = {(text(it.get("in")), text(it.get("name")).lower()) for it in schemes}
        reserved |= supplied | {(place, name) for place, names in _STEERING.items() for name in names}

        fixed = dict(values_for(endpoint, values).parameters)
        self._varied: dict[str, Parameter] = {}
        for it in parameters_of(endpoint):
            if (it.place, it.name.lower()) in reserved:
                fixed.setdefault((it.place, it.name), None)
            elif (it.place, it.name) not in fixed:
                self._varied[f"{it.place}.{it.name}"] = it
        self._fixed = fixed

    @property
    def is_empty(self) -> bool:
        return not (self._varied or self._body)

    def schema(self) -> tuple[Schema, Json]:
        """It stands alone, with the `$defs` that come second."""
        properties = {key: it.schema or {"type": "string"} for key, it in self._varied.items()}
        if self._body:
            properties[BODY] = self._body.schema or {"type": "object" if self._kind == "json" else "string"}
        written = {"type": "object", "properties": properties, "additionalProperties": False}
        whole = standalone(written, self._api.definition, "request", _for_generating)

        root = whole["allOf"][0] | {"required": self._required}
        for key, it in self._varied.items():
            if it.examples and isinstance(root["properties"][key], dict) and _is_inert(it.examples[0].value):
                root["properties"][key]["examples"] = [it.examples[0].value]
        return root, whole["$defs"]

    def example(self) -> Case:
        """What the document suggests, which is the likeliest to be accepted."""
        values = Values(self._references)
        case = {key: values.of(it) for key, it in self._varied.items() if key in self._required}
        case |= {BODY: values.of(self._body)} if self._body else {}
        plain: Case = exact_json.map_strings(case, spelt_by, keys=True)
        return plain

    def sendable(self, generated: Case) -> Case | None:
        """The case as it will be sent, unless HTTP cannot carry it to this endpoint."""
        case = {key: generated[key] for key in self._varied if generated.get(key) not in (None, [], {})}
        for key, it in self._varied.items():
            if it.place == "query" and isinstance(case.get(key), dict) and not self._takes_an_object(it):
                return None  # its keys would go as other parameters
            spelt = styles.joined(it.name, case.get(key), "simple", explode=False)
            if it.place in _CARRIED and not _CARRIED[it.place].fullmatch(spelt):
                return None
        if text(mapping(generated.get(BODY)).get("_method")).upper() == "DELETE":  # Rails and Laravel obey it
            return None
        if self._body and BODY in generated:
            case[BODY] = self._without_read_only(generated[BODY], self._body.schema)
        return case

    def flaw_of(self, case: Case) -> str | None:
        """Why a server should refuse it. Only what a server could see counts: in a URL, 1 is also "1"."""
        if missing := next((key for key in self._required if key not in case), None):
            return f"{missing} is missing"

        validators = self._api.document.validators
        for key, it in self._varied.items():
            if key in case and it.schema:
                each = [
                    validators.deviations(read, it.schema, "request") for read in _readings(case[key], it)
                ]
                if all(each):
                    nearest = min(each, key=lambda found: found[0].kind == "wrong_type")[0]
                    return key + str(nearest).removeprefix("$")

        if self._body and self._body.schema and BODY in case:
            for found in validators.deviations(case[BODY], self._body.schema, "request"):
                is_of_a_form = self._kind in ("form", "multipart") and found.kind == "missing_field"
                if self._kind == "json" or is_of_a_form:
                    return BODY + str(found).removeprefix("$")
        return None

    def step(self, case: Case) -> Step:
        inert = exact_json.map_strings(case, _as_template, keys=True)
        parameters = {(it.place, it.name): inert.get(key) for key, it in self._varied.items()}
        body = inert.get(BODY)
        step = self._api.step(self._endpoint, Given(parameters | self._fixed, "" if body is None else body))

        request = step.request
        request = request.replace(
            path_params=self._unescaped(request.path_params, "path"),
            params=self._unescaped(request.params, "query"),
            body=self._body_of(case, request),
            json_body=None,
            assertions=(UNCOMPARED,),
        )
        return replace(step, request=request)

    @property
    def _required(self) -> list[str]:
        keys = [key for key, it in self._varied.items() if it.required or it.place == "path"]
        return [*keys, BODY] if self._body and self._endpoint.is_body_required else keys

    def _takes_an_object(self, parameter: Parameter) -> bool:
        return type_of(flattened(parameter.schema, self._references)) == "object"

    def _unescaped(self, entries: Entries, place: str) -> Entries:
        """In a request, %41 is taken for an escape. In a case it is three characters."""
        return tuple(
            it if (place, it.name) in self._fixed else it.replace(value=_ESCAPE.sub("%25", it.value))
            for it in entries
        )

    def _body_of(self, case: Case, request: Request) -> Json:
        body = request.body
        if BODY not in case:
            return None
        if self._kind == "json":
            return TextBody(type="json", text=_as_template(exact_json.dumps(case[BODY])))
        if isinstance(body, FormBody):
            return body.replace(fields=tuple(it.replace(enabled=True) for it in body.fields))
        if isinstance(body, MultipartBody):  # a file's content goes as a field, and no file is read
            given = {_as_template(name): _as_template(text(it)) for name, it in mapping(case[BODY]).items()}
            parts = (
                it.replace(enabled=True, file=None, value=it.value if it.file is None else given[it.name])
                for it in body.parts
                if it.name in given
            )
            return body.replace(parts=tuple(parts))
        return body

    def _without_read_only(self, value: Json, described: Json) -> Json:
        """A server may ignore those, so it is no fault to accept a bad one."""
        if not isinstance(value, dict | list):
            return value
        schema = flattened(described, self._references)
        if isinstance(value, list):
            return [self._without_read_only(item, schema.get("items")) for item in value]
        properties = mapping(schema.get("properties"))
        return {
            name: self._without_read_only(item, properties.get(name))
            for name, item in value.items()
            if not flattened(properties.get(name), self._references).get("readOnly")
        }


def _as_template(generated: str) -> str:
    """Also where they do not close: the next item of a list might close them."""
    return generated.replace("{{", OPEN_BRACES)


def _is_inert(value: Json) -> bool:
    """Schemathesis would follow a `$ref` wherever it stands."""
    return "$ref" not in repr(value)


def _for_generating(schema: Schema) -> Schema:
    unwanted = [key for key in ("enum", "const") if not _is_inert(schema.get(key))]
    unwanted += ["format"] if schema.get("format") == "binary" else []
    return {key: value for key, value in schema.items() if key not in unwanted}


def _readings(value: Json, parameter: Parameter) -> Iterator[Json]:
    """What a server may take it for, once it is text."""
    yield value
    if parameter.media_type:
        yield exact_json.text_of(value)
        return

    words = [text(it) for it in one_or_more(value)]
    if isinstance(value, dict):
        yield {name: _parsed(text(it)) for name, it in value.items()}
        yield {name: text(it) for name, it in value.items()}
        words = [styles.joined("", value, "simple", explode=False)]
    split = [part for word in words for part in word.split(",") if part]
    for items in (words, split):
        yield from (items, list(map(_parsed, items)))
    for word in (",".join(words), *words[:1], *words[-1:]):  # of a repeated name, one value is read
        yield from (word, _parsed(word))


def _parsed(word: str) -> Json:
    with suppress(ValueError):
        return exact_json.loads(word)
    return word
