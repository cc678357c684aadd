"""The checks and the extract that a value of a response suggests. None of them holds a secret."""

import re
from contextlib import suppress
from typing import NamedTuple

from sendoff.engine.checks.value import type_of
from sendoff.model import exact_json
from sendoff.model.documents import Check
from sendoff.model.exact_json import Json, Location
from sendoff.model.locations import last_key, path_to
from sendoff.model.results import Exchange
from sendoff.model.settings import MEGABYTE
from sendoff.model.templates import has_placeholder
from sendoff.safety.redaction import MASK, Redactor

_LONGEST_EXPECTED = 1000
_WORD = re.compile(r"[^\W_]+")


class Suggested(NamedTuple):
    checks: list[Check]
    variable: str
    source: str


def for_field(
    location: Location, value: Json, length: int | None, stored: Exchange | None, redactor: Redactor
) -> Suggested | None:
    """`value` is empty for an object or an array. `stored` is the masked account of the same response."""
    path = path_to(location)
    if not _can_be_written(path, redactor.values(path)):
        return None

    checks = [_check("exists", path), _check("type", path, expected=type_of(value))]
    if length is not None:
        checks.insert(0, _check("length", path, expected=length))
    elif not isinstance(value, dict | list) and _is_plain(location, value, stored, redactor):
        checks.insert(0, _check("equals", path, expected=value))
    return Suggested(checks, _variable_name(last_key(location)), path)


def for_text(text: str, stored: Exchange | None, redactor: Redactor) -> Suggested | None:
    """Text that the masked account lacks may be part of a secret."""
    if stored and text in stored.body and _can_be_written(text, redactor.text(text)):
        return Suggested([Check.model_validate({"type": "contains", "expected": text})], "", "")
    return None


def for_header(name: str, value: str, redactor: Redactor) -> Suggested | None:
    if not _can_be_written(name, redactor.values(name)):
        return None
    checks = [_check("header", name)]
    if name not in redactor.names and _can_be_written(value, redactor.header(name, value)):
        checks.insert(0, _check("header", name, expected=value))
    return Suggested(checks, _variable_name(re.sub(r"^x-", "", name.lower())), f"header:{name}")


def for_cookie(name: str, redactor: Redactor) -> Suggested | None:
    if not _can_be_written(name, redactor.values(name)):
        return None
    return Suggested([_check("cookie", name)], _variable_name(name), f"cookie:{name}")


def _is_plain(location: Location, value: Json, stored: Exchange | None, redactor: Redactor) -> bool:
    """The stored body shows what the workspace's own paths mask; failing that, the value's place does."""
    with suppress(ValueError, LookupError, TypeError):
        if stored and len(stored.body) <= MEGABYTE:
            kept = exact_json.loads(stored.body)
            for key in location:
                if (kept := kept[key]) == MASK:
                    return False
            if MASK in exact_json.text_of(kept):
                return False

    document = value
    for key in reversed(location):
        document = [document] if isinstance(key, int) else {key: document}
    text = exact_json.dumps(document)
    return _can_be_written(exact_json.text_of(value)) and redactor.body(text) == text


def _can_be_written(text: str, masked: str | None = None) -> bool:
    """A check would take `{{braces}}` for a variable."""
    is_hidden = MASK in text or masked not in (None, text)
    has_surrogate = text.encode(errors="replace").decode() != text
    return not (is_hidden or has_surrogate or has_placeholder(text)) and len(text) <= _LONGEST_EXPECTED


def _check(kind: str, path: str, **options: Json) -> Check:
    return Check.model_validate({"type": kind, "path": path, **options})


def _variable_name(text: str) -> str:
    first, *others = _WORD.findall(text) or ["value"]
    return "".join([first, *(word.capitalize() for word in others)])
