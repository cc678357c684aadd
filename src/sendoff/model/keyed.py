"""A document as mappings all the way down, so that two versions can be compared a field at a time."""

from collections import Counter
from typing import TypeVar

from sendoff.model.base import Model
from sendoff.model.calls.base import CallKeys
from sendoff.model.documents import Check
from sendoff.model.exact_json import Json, text_of

D = TypeVar("D", bound=Model)

_AS_JSON = "json value"


class Listed(dict[str, Json]):
    """A list, with each member under its name. A repeated name is numbered, as in `Accept (2)`."""


class Variant(dict[str, Json]):
    """An auth or a body. Its `type` decides what its other keys mean."""


def keyed(value: Json) -> Json:
    """Defaults are kept, so that a field which goes back to one has changed, and has not gone."""
    if isinstance(value, tuple):
        is_point = [type(item) for item in value] == [int, int]  # whose numbers do not move one at a time
        return list(value) if is_point else _listed(value)
    if isinstance(value, dict):
        return {key: keyed(item) for key, item in value.items()}
    if not isinstance(value, Model):
        return value

    fields = {
        field.alias or name: keyed(getattr(value, name)) for name, field in type(value).model_fields.items()
    }
    if fields.keys() >= {"body", "json"} and (data := fields.pop("json")) is not None:
        fields["body"] = Variant(type=_AS_JSON, json=data)  # a request has one or the other
    if isinstance(value, CallKeys) and value.sequences:
        written = value.model_dump(include=set(value.sequences), exclude_defaults=True)
        fields |= {name: list(written.get(name, ())) or None for name in value.sequences}
    fields |= value.model_extra or {}
    return Variant(fields) if "type" in fields else fields


def document_from(model: type[D], fields: dict[str, Json]) -> D:
    return model.model_validate(as_written(fields))


def as_written(value: Json) -> Json:
    """Keyed data, or any part of it, in the shape that a file has."""
    if isinstance(value, Listed):
        return list(map(as_written, value.values()))
    if not isinstance(value, dict):
        return value

    fields = {key: as_written(item) for key, item in value.items()}
    if isinstance(body := value.get("body"), Variant) and body["type"] == _AS_JSON:
        fields |= {"body": None, "json": body["json"]}
    if isinstance(value, Variant) and value["type"] == "":
        # A step that leaves its type to its keys. Having `assertions`, even none, would make it an assert.
        return {key: item for key, item in fields.items() if item or key not in ("type", "assertions")}
    return fields


def _listed(members: tuple[Json, ...]) -> Listed:
    listed, counts = Listed(), Counter[str]()
    for member in members:
        key = name = _name_of(member)
        while key in listed:
            counts[name] += 1
            key = f"{name} ({counts[name] + 1})"
        listed[key] = keyed(member)
    return listed


def _name_of(member: Json) -> str:
    if isinstance(member, Check):
        subject = member.name or member.options.get("path") or member.options.get("header") or ""
        return f"{member.type} {text_of(subject)}".strip()
    if isinstance(member, Model):
        labels = (getattr(member, key, "") for key in ("id", "name", "host", "summary"))
        return str(next(filter(None, labels), ""))
    return text_of(member)
