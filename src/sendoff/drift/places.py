"""Places in a body, as JSON paths, and the types that are found there."""

import json
import re

from sendoff.engine.response import NOT_JSON
from sendoff.model.exact_json import Json
from sendoff.safety.redaction import MASK

ROOT = "$"
ITEMS = "[*]"
ENTRIES = ".*"

EMPTY = object()
"""Stands for a body of no bytes."""

_PLAIN_KEY = re.compile(r"[\w-]+")
_LAST_FIELD = re.compile(r'(.+?)(?:\.([\w-]+)|\[("(?:[^"\\]|\\.)*")\])')
_TYPES = {type(None): "null", bool: "boolean", str: "string", list: "array", dict: "object"}


def field_of(place: str, key: str) -> str:
    return (
        f"{place}.{key}" if _PLAIN_KEY.fullmatch(key) else f"{place}[{json.dumps(key, ensure_ascii=False)}]"
    )


def owner_of(place: str) -> str | None:
    """The object that `place` is a named field of."""
    found = _LAST_FIELD.fullmatch(place)
    return found[1] if found else None


def type_of(value: Json) -> str | None:
    """None for a mask, which may stand for anything.

    An integer is a number like any other, since most servers write 10.0 as 10.
    """
    if value is EMPTY:
        return "empty"
    if value is NOT_JSON:
        return "not JSON"
    return None if value == MASK else _TYPES.get(type(value), "number")
