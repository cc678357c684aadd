"""A request's body, from its example or its schema."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sendoff.formats.imported import note_about
from sendoff.formats.openapi.values import Values
from sendoff.model import exact_json
from sendoff.model.bodies import FileBody, FormBody, MultipartBody, Part, TextBody
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.templates import literal
from sendoff.openapi import styles
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.media_types import FORM, MULTIPART, bare, is_json
from sendoff.openapi.model import Content, Endpoint, Example
from sendoff.openapi.references import References, reference_in
from sendoff.openapi.schemas import flattened, is_file, type_of

_KINDS = ("json", "form", "multipart", "xml", "text", "file")
"""Best first."""

_IMPLIED = {
    "json": "application/json",
    "form": FORM,
    "multipart": MULTIPART,
    "xml": "application/xml",
    "text": "text/plain",
}


def kind_of(media_type: str) -> str:
    name = bare(media_type)
    if is_json(name) or name in ("*/*", "application/*"):
        return "json"
    if name.endswith(("/xml", "+xml")):
        return "xml"
    if name == FORM or name.startswith("multipart/"):
        return "form" if name == FORM else "multipart"
    return "text" if name.startswith("text/") else "file"


def preferred(contents: Sequence[Content]) -> Content | None:
    return min(
        contents, key=lambda it: (_KINDS.index(kind_of(it.media_type)), "*" in it.media_type), default=None
    )


def written(value: Json) -> str:
    """An example of any media type may be given as data, or as its text."""
    return value if isinstance(value, str) else exact_json.indent(exact_json.dumps(value))


class BodyMaker:
    def __init__(self, references: References, values: Values) -> None:
        self._references = references
        self._values = values
        self._needing_a_file: list[str] = []

    def make(self, endpoint: Endpoint, name: str, given: Json = None) -> tuple[dict[str, Json], str]:
        """The request's key for its body with the value, and a Content-Type unless the body implies it."""
        content = preferred(endpoint.bodies)
        if content is None:
            return {}, ""

        kind, schema = kind_of(content.media_type), flattened(content.schema, self._references)
        if kind == "file" and (
            content.examples or given is not None or (type_of(schema) and not is_file(schema))
        ):
            kind = "text"
        is_implied = content.media_type == _IMPLIED.get(kind) or "*" in content.media_type
        return self._body(kind, content, schema, name, given), "" if is_implied else content.media_type

    def notes(self) -> list[str]:
        return note_about("Choose the file to upload in", self._needing_a_file)

    def _body(
        self, kind: str, content: Content, schema: dict[str, Json], name: str, given: Json
    ) -> dict[str, Json]:
        if kind == "file":
            self._needing_a_file.append(name)
            return {"body": FileBody(type="file")}

        if given is None:
            value = self._values.of(content) if schema or content.examples else {}
        else:
            value, content = given, replace(content, examples=(Example("", given),))  # all of which is sent
        match kind:
            case "json" if (
                isinstance(value, str)
                and value.lstrip().startswith(("{", "["))
                and type_of(schema) != "string"
            ):
                return {"body": TextBody(type="json", text=value)}
            case "json":
                return {"json_body": value}
            case "form" if isinstance(value, dict):
                return {"body": FormBody(type="form", fields=tuple(self._fields(content, schema, value)))}
            case "multipart":
                parts = tuple(self._parts(content, schema, mapping(value), name))
                return {"body": MultipartBody(type="multipart", parts=parts)}
            case "xml":
                return {
                    "body": TextBody(
                        type="xml", text=value if isinstance(value, str) else self._xml(content, value)
                    )
                }
            case _:
                return {"body": TextBody(type="text", text=written(value or ""))}

    def _fields(self, content: Content, schema: dict[str, Json], values: dict[str, Json]) -> Iterator[Entry]:
        for key, value in values.items():
            encoding = mapping(content.encoding.get(key))
            style = text(encoding.get("style")) or "form"
            if isinstance(value, dict) and not encoding.keys() & {"style", "explode"}:
                pairs = [(key, exact_json.dumps(value))]
            else:
                pairs = styles.pairs(
                    key, value, style, explode=encoding.get("explode", style == "form") is True
                )
            yield from (
                Entry(name=name, value=word, enabled=_is_sent(key, content, schema)) for name, word in pairs
            )

    def _parts(
        self, content: Content, schema: dict[str, Json], values: dict[str, Json], name: str
    ) -> Iterator[Part]:
        properties = {
            key: flattened(it, self._references) for key, it in mapping(schema.get("properties")).items()
        }
        files = [
            key
            for key, it in properties.items()
            if is_file(it) or is_file(flattened(it.get("items"), self._references))
        ]
        for key in files:
            is_required = key in sequence(schema.get("required"))
            self._needing_a_file += [name] * is_required
            yield Part(name=literal(key), file="", enabled=is_required)

        for key, value in values.items():
            declared = text(mapping(content.encoding.get(key)).get("contentType")).partition(",")[0]
            for item in () if key in files else value if isinstance(value, list) else [value]:
                content_type = literal(declared) or (
                    "application/json" if isinstance(item, dict | list) else ""
                )
                is_sent = _is_sent(key, content, schema)
                yield Part(
                    name=key, value=exact_json.text_of(item), content_type=content_type, enabled=is_sent
                )

    def _xml(self, content: Content, value: Json) -> str:
        holder = Element("")
        name = literal((reference_in(content.schema) or "root").rpartition("/")[2])
        self._add_xml(holder, name, content.schema, value, is_root=True)
        indent(holder[0])
        return tostring(holder[0], encoding="unicode")

    def _add_xml(
        self, parent: Element, name: str, described: Json, value: Json, *, is_root: bool = False
    ) -> None:
        schema = flattened(described, self._references)
        hints = exact_json.map_strings(mapping(schema.get("xml")), literal)
        own_name = ":".join(filter(None, (text(hints.get("prefix")), text(hints.get("name")) or name)))
        if isinstance(value, list):
            is_wrapped = is_root or hints.get("wrapped") or hints.get("nodeType") == "element"
            holder = SubElement(parent, own_name) if is_wrapped else parent
            for item in value:
                self._add_xml(holder, name, schema.get("items"), item)
        elif not is_root and (hints.get("attribute") or hints.get("nodeType") == "attribute"):
            parent.set(own_name, text(value))
        else:
            element = SubElement(parent, own_name)
            element.text = text(value)
            if namespace := text(hints.get("namespace")):
                element.set(":".join(filter(None, ("xmlns", text(hints.get("prefix"))))), namespace)
            for key, item in mapping(value).items():
                self._add_xml(element, key, mapping(schema.get("properties")).get(key), item)


def _is_sent(key: str, content: Content, schema: dict[str, Json]) -> bool:
    """All of an example is sent, but of made-up fields only those that are required."""
    return bool(content.examples or "example" in schema) or key in sequence(schema.get("required"))
