"""A step's `requestBody` as the body of a request."""

from contextlib import suppress
from copy import deepcopy
from typing import Literal

from sendoff.contracts.arazzo.documents import RequestBody
from sendoff.contracts.arazzo.naming import Names
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.model import exact_json
from sendoff.model.bodies import FormBody, MultipartBody, Part, TextBody
from sendoff.model.entries import entries_of
from sendoff.model.exact_json import Json
from sendoff.model.templates import PLACEHOLDER
from sendoff.openapi.loose import mapping
from sendoff.openapi.model import Endpoint
from sendoff.openapi.pointers import keys_of_pointer
from sendoff.openapi.references import References
from sendoff.openapi.schemas import flattened, type_of

_TEXT_TYPES: dict[str, Literal["json", "xml"]] = {"json": "json", "xml": "xml"}
_BARE = "\0"
"""Marks a variable that is to lose its quotes."""


class Payloads:
    def __init__(self, names: Names, endpoint: Endpoint | None, references: References) -> None:
        self.lost_replacements: list[str] = []
        self._names = names
        self._contents = endpoint.bodies if endpoint else ()
        self._references = references

    def media_type(self, written: RequestBody) -> str:
        usual = preferred(self._contents)
        return written.content_type or (usual.media_type if usual else "application/json")

    def body(self, written: RequestBody) -> dict[str, Json]:
        """The request's key for it, with the value."""
        kind, value = kind_of(self.media_type(written)), self._names.template(self._replaced(written))
        if isinstance(value, str) and kind in ("form", "multipart"):
            with suppress(ValueError):  # its fields may be written as a JSON text
                value = mapping(exact_json.loads(value)) or value
        if isinstance(value, dict) and kind in ("form", "multipart"):
            fields = {name: exact_json.text_of(member) for name, member in value.items()}
            if kind == "form":
                return {"body": FormBody(type="form", fields=entries_of(fields))}
            parts = tuple(Part(name=name, value=text) for name, text in fields.items())
            return {"body": MultipartBody(type="multipart", parts=parts)}
        if isinstance(value, str):
            return {"body": TextBody(type=_TEXT_TYPES.get(kind, "text"), text=value)}

        content = next((it for it in self._contents if kind_of(it.media_type) == "json"), None)
        marked = self._marked(value, content.schema if content else None)
        if marked == value:
            return {"json_body": value}
        mark = exact_json.dumps(_BARE)[1:-1]
        text = exact_json.indent(exact_json.dumps(marked)).replace(f'"{mark}', "").replace(f'{mark}"', "")
        return {"body": TextBody(type="json", text=text)}

    def _replaced(self, written: RequestBody) -> Json:
        payload = {} if written.payload is None else deepcopy(written.payload)
        for replacement in written.replacements:
            if not (
                replacement.target.startswith("/") and _put(payload, replacement.target, replacement.value)
            ):
                self.lost_replacements.append(replacement.target)
        return payload

    def _marked(self, value: Json, written: Json) -> Json:
        """In `json:` a variable is always text. Where the schema wants no text, it needs a text body."""
        schema = flattened(written, self._references)
        if isinstance(value, dict):
            return {
                name: self._marked(it, mapping(schema.get("properties")).get(name))
                for name, it in value.items()
            }
        if isinstance(value, list):
            return [self._marked(item, schema.get("items")) for item in value]
        is_variable = isinstance(value, str) and PLACEHOLDER.fullmatch(value)
        return f"{_BARE}{value}{_BARE}" if is_variable and type_of(schema) not in ("", "string") else value


def _put(payload: Json, pointer: str, value: Json) -> bool:
    *above, last = keys_of_pointer(pointer)
    with suppress(LookupError, TypeError):
        for key in above:
            payload = payload.setdefault(str(key), {}) if isinstance(payload, dict) else payload[key]
        payload[str(last) if isinstance(payload, dict) else last] = value
        return True
    return False
