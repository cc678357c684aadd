"""Extracts and checks as lines of Python, for those that mean the same there."""

import re
from collections.abc import Callable

from sendoff.engine.checks import CHECK_TYPES
from sendoff.engine.checks.response import HasHeader, Latency, Status
from sendoff.engine.extraction import link_pattern, parse_source
from sendoff.model import exact_json
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError
from sendoff.model.templates import has_placeholder

_SEGMENT = re.compile(r"""\.([\w-]+)|\[(-?\d+)\]|\['([^'\\]*)'\]|\["([^"\\]*)"\]""")
_STATUS_WORDS = {"success": "2..", "error": "[45].."}

Fill = Callable[[str], str]
"""Gives the expression for a template."""


def extraction(source: str) -> str | None:
    """An expression that is MISSING where nothing matches. None if there is no such expression."""
    kind, argument = parse_source(source)
    match kind:
        case "status":
            return "response.status_code"
        case "header" | "cookie":
            return f"response.{kind}s.get({argument!r}, MISSING)"
        case "regex":
            return f"search({argument!r}, response.text)" if _compiles(argument) else None
        case "link":
            return f"search({link_pattern(argument)!r}, response.headers.get('Link', ''))"
    return _at(argument)


def condition(check: Check, fill: Fill) -> str | None:
    """An expression that is true if the check passes. None if there is no such expression."""
    options = check.options
    if check.type in ("equals", "not-equals", "exists", "not-exists"):
        return _about_a_value(check, fill) if options.keys() <= {"path", "expected"} else None
    if check.type == "no-error":
        return "response.status_code < 400"
    if check.type == "is-json":
        return "at(response) is not MISSING"
    if check.type == "graphql-no-errors" and not options:
        return "at(response) is not MISSING and at(response, 'errors') in (MISSING, None, [])"
    if has_placeholder(exact_json.dumps(list(options.values()))):
        return None
    return _about_the_response(check)


def _about_the_response(check: Check) -> str | None:
    try:
        built = CHECK_TYPES.build(check.type, check.options)
    except SendoffError:
        return None
    if isinstance(built, Status):
        pattern = "|".join(_STATUS_WORDS.get(word) or word.replace("x", ".") for word in built.expected)
        if pattern.isdigit():
            return f"response.status_code == {pattern}"
        return f"re.fullmatch({pattern!r}, str(response.status_code))"
    if isinstance(built, Latency):
        return f"response.request_meta['response_time'] <= {built.max}"
    if isinstance(built, HasHeader):
        value = f"response.headers[{built.path!r}]"
        parts = [f"{built.path!r} in response.headers"]
        parts += [] if built.expected is None else [f"{value} == {built.expected!r}"]
        parts += [] if built.contains is None else [f"{built.contains!r} in {value}"]
        return " and ".join(parts)
    return None


def _about_a_value(check: Check, fill: Fill) -> str | None:
    found, expected = _at(str(check.options.get("path") or "")), check.options.get("expected")
    if found is None or isinstance(expected, dict | list):
        return None
    if check.type.endswith("exists"):
        return f"{found} is {'' if check.type == 'not-exists' else 'not '}MISSING"

    if isinstance(expected, str) and has_placeholder(expected):
        found, value = f"text({found})", fill(expected)
    elif isinstance(expected, str | bool) or expected is None:
        value = repr(str(expected) if isinstance(expected, str) else expected)
    else:
        value = exact_json.dumps(expected)
    if check.type == "equals":
        return f"same({found}, {value})"
    return f"{found} is not MISSING and not same({found}, {value})"


def _at(path: str) -> str | None:
    """Only for a path of plain names and indexes."""
    path = path.strip()
    rest = path[1:] if path.startswith("$") else path if path.startswith("[") else f".{path}"
    if not path or _SEGMENT.sub("", rest):
        return None
    keys = (int(it[2]) if it[2] else it[it.lastindex or 1] for it in _SEGMENT.finditer(rest))
    return f"at({', '.join(['response', *map(repr, keys)])})"


def _compiles(pattern: str) -> bool:
    try:
        re.compile(pattern)
    except re.error:
        return False
    return True
