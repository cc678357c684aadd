"""Read a request as its endpoint declares it, and say what is wrong with it."""

import re
from dataclasses import dataclass, field
from email import message_from_bytes
from urllib.parse import parse_qsl

from sendoff.formats.openapi.bodies import kind_of
from sendoff.model import exact_json
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.openapi.matching import path_values
from sendoff.openapi.media_types import content_for, is_json
from sendoff.openapi.model import IGNORED_HEADERS, Content, Endpoint, Parameter
from sendoff.openapi.schemas import type_of
from sendoff.openapi.styles import SEPARATORS
from sendoff.sandbox.api.fitting import Fitter
from sendoff.sandbox.messages import Call, encoded
from sendoff.workspace.files import read_json

_DEEPEST_BODY = 64
_DEEPEST_FORM = 5


@dataclass
class Inputs:
    path: dict[str, str]
    query: dict[str, Json] = field(default_factory=dict)
    body: Json = None
    problems: list[str] = field(default_factory=list)
    is_unsupported: bool = False
    """Its media type is not one that the endpoint takes."""


class InputReader:
    def __init__(self, fitter: Fitter, limits: Limits) -> None:
        self._fitter = fitter
        self._limits = limits.replace(nesting=min(limits.nesting, _DEEPEST_BODY))

    def read(self, call: Call, endpoint: Endpoint) -> Inputs:
        inputs = Inputs(path_values(endpoint.path, call.path))
        for parameter in endpoint.parameters:
            is_ignored = parameter.place == "header" and parameter.name.lower() in IGNORED_HEADERS
            if not is_ignored and parameter.place != "querystring":
                self._read_parameter(parameter, call, inputs)
        if endpoint.bodies and call.body:
            self._read_body(call, endpoint, inputs)
        elif endpoint.is_body_required:
            inputs.problems.append("The body is missing")
        return inputs

    def _read_parameter(self, parameter: Parameter, call: Call, inputs: Inputs) -> None:
        label, schema = f"The {parameter.place} parameter {parameter.name}", parameter.schema
        if type_of(self._fitter.flat(schema)) == "object" and not parameter.media_type:
            return  # its fields are spread over the query in ways that documents seldom get right
        if not (texts := _texts_of(parameter, call, inputs)):
            inputs.problems += [f"{label} is missing"] * parameter.required
            return

        is_repeated = parameter.explode and parameter.place == "query"
        value = self._typed(texts, schema, "" if is_repeated else SEPARATORS.get(parameter.style, ","))
        inputs.problems += (label + it.removeprefix("$") for it in self._fitter.problems(value, schema))
        if parameter.place == "query":
            inputs.query[parameter.name] = value

    def _typed(self, texts: list[str], schema: Json, separator: str = "") -> Json:
        """Text could mean several things, and means the first that fits."""
        flat, last = self._fitter.flat(schema), texts[-1]
        if type_of(flat) == "array" and not last.startswith("["):
            items = [it for text in texts for it in text.split(separator)] if separator else texts
            return [self._typed([item], flat.get("items")) for item in items]
        if len(texts) > 1:
            return texts
        if self._fitter.fits(last, schema):
            return last
        try:
            value = read_json(last, "", self._limits)
        except SendoffError:
            return texts if type_of(flat) == "array" else last
        return value if type_of(flat) != "string" or self._fitter.fits(value, schema) else last

    def _read_body(self, call: Call, endpoint: Endpoint, inputs: Inputs) -> None:
        content_type = call.headers.get("content-type", "")
        if (content := content_for(content_type, endpoint.bodies)) is None:
            inputs.is_unsupported = True
            inputs.problems.append(
                f"Content-Type should be {' or '.join(it.media_type for it in endpoint.bodies)}"
            )
            return

        if is_json(content_type):
            try:
                inputs.body = read_json(call.body, "The body", self._limits)
            except SendoffError as error:
                inputs.problems.append(error.problem.message.removesuffix("."))
                return
        elif kind_of(content_type) in ("form", "multipart"):
            inputs.body = self._form(_fields_in(call.body, content_type), content)
        else:
            return
        inputs.problems += self._fitter.problems(inputs.body, content.schema)

    def _form(self, fields: list[tuple[str, str]], content: Content) -> dict[str, Json]:
        """`card[number]=…` is a field of an object, as Rails and PHP have it."""
        texts: dict[tuple[str, ...], list[str]] = {}
        for name, value in fields:
            is_declared = name in self._fitter.properties(content.schema)
            keys = [] if is_declared else [it for it in re.findall(r"[^\[\]]+", name) if not it.isdecimal()]
            texts.setdefault(tuple(keys[:_DEEPEST_FORM]) or (name,), []).append(value)

        form: dict[str, Json] = {}
        for path, values in texts.items():
            holder = form
            for key in path[:-1]:
                if not isinstance(holder.get(key), dict):
                    holder[key] = {}
                holder = holder[key]
            holder[path[-1]] = self._typed(values, self._fitter.at(content.schema, path))
        return form


def _texts_of(parameter: Parameter, call: Call, inputs: Inputs) -> list[str]:
    name = parameter.name
    if parameter.place == "query":
        return call.values_of(name) or call.values_of(f"{name}[]")
    if parameter.place == "path":
        if (text := inputs.path.get(name)) is None:  # the document declares one that its path lacks
            return [exact_json.text_of(parameter.examples[0].value if parameter.examples else 1)]
        mark = {"label": ".", "matrix": f";{name}="}.get(parameter.style, "")
        text = text.removeprefix(mark)
        return text.split(mark) if mark and parameter.explode else [text]
    found = call.headers.get(name.lower()) if parameter.place == "header" else call.cookies.get(name)
    return [] if found is None else [found]


def _fields_in(body: bytes, content_type: str) -> list[tuple[str, str]]:
    """A file counts as its name."""
    if kind_of(content_type) == "form":
        return parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    fields = []
    for part in message_from_bytes(encoded(f"Content-Type: {content_type}\r\n\r\n") + body).walk():
        name, payload = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
        if isinstance(name, str) and isinstance(payload, bytes):
            fields.append((name, part.get_filename() or payload.decode(errors="replace")))
    return fields
