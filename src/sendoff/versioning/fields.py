"""The fields in which two versions of a document differ, and what a person calls them."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic.alias_generators import to_snake

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.flows.edits import read_step
from sendoff.model.keyed import Listed, Variant, as_written
from sendoff.model.merge import ABSENT, are_alike, is_same

FieldPath = tuple[str, ...]

NAMED_BY_MEMBER = {
    "pathParams": "path variable",
    "params": "parameter",
    "headers": "header",
    "cookies": "cookie",
    "vars": "variable",
    "variables": "variable",
    "secrets": "secret",
    "assertions": "check",
    "examples": "saved example",
    "settings": "setting",
    "authProviders": "auth provider",
    "requests": "request",
    "tests": "test",
}
_NOUNS = NAMED_BY_MEMBER | {
    "url": "URL",
    "description": "docs",
    "preRequestScript": "pre-request script",
    "dependsOn": "dependency",
}
_LONGEST_LINE = 80
_BODY_HOLDERS = ("json", "text", "fields", "parts")


class Difference(NamedTuple):
    path: FieldPath
    before: Json
    after: Json
    is_of_order: bool = False


def differences(before: Json, after: Json, path: FieldPath = ()) -> Iterator[Difference]:
    """Between two values of keyed data."""
    if is_same(before, after):
        return
    if not are_alike(before, after):
        yield Difference(path, before, after)
        return

    for key in after | before:
        yield from differences(before.get(key, ABSENT), after.get(key, ABSENT), (*path, key))
    if path and [key for key in before if key in after] != [key for key in after if key in before]:
        yield Difference(path, before, after, is_of_order=True)


def value_at(data: Json, path: FieldPath) -> Json:
    for key in path:
        data = data.get(key, ABSENT) if isinstance(data, dict) else ABSENT
    return data


def within_step(path: FieldPath) -> FieldPath:
    """A step's fields, and a flow's defaults, are like those of a request."""
    if path[0] == "tests" and len(path) > 2:
        return path[2:]
    return path[1:] if path[0] == "defaults" and len(path) > 1 else path


def is_unset(value: Json, path: FieldPath) -> bool:
    """Deeper down, as in a body or a header, a null or an empty text is a value like any other."""
    path = within_step(path)
    is_shallow = len(path) == 1 or path[0] == "settings"
    return value is ABSENT or (is_shallow and value in (None, ""))


def label_of(path: FieldPath) -> str:
    """`("headers", "X-Trace", "value")` is "header X-Trace"."""
    if (inner := within_step(path)) != path:
        return f"{label_of(inner)} of {path[1] if path[0] == 'tests' else 'the defaults'}"
    first, *rest = path
    is_data = path[:2] == ("body", "json")
    if first == "body" and rest and rest[0] in _BODY_HOLDERS:
        del rest[0]
    if len(rest) > 1 and rest[-1] == "value" and not is_data:
        del rest[-1]
    noun = _NOUNS.get(first) or to_snake(first).replace("_", " ")
    return f"{noun} {('.' if is_data else ' ').join(rest)}".strip()


def text_of(value: Json) -> str:
    if isinstance(value, Variant) and "dependsOn" in value:
        value = read_step(as_written(value)).as_written()
    elif isinstance(value, Variant) and "json" in value:
        value = value["json"]
    elif _is_entry(value):
        return f"{value.get('file') or value['value']}{'' if value['enabled'] else ' (off)'}"
    elif isinstance(value, dict) and not isinstance(value, Listed) and value.keys() & {"type", "status"}:
        value = type(value)({key: item for key, item in value.items() if item not in (None, "", {})})
    if isinstance(value, str):
        return value
    text = exact_json.dumps(as_written(value))
    return text if len(text) <= _LONGEST_LINE else exact_json.indent(text)


def _is_entry(value: Json) -> bool:
    return isinstance(value, dict) and value.keys() >= {"name", "value", "enabled", "description"}
