"""Arazzo's criteria as checks where there is one that says the same, and otherwise as JavaScript."""

import json
import operator
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import regex

from sendoff.contracts.arazzo.documents import Criterion
from sendoff.contracts.arazzo.naming import Names
from sendoff.contracts.arazzo.pointers import HEADER, STATUS, keys_in_body
from sendoff.model import exact_json, jsonpath
from sendoff.model.documents import Check
from sendoff.model.exact_json import Json
from sendoff.model.locations import path_to
from sendoff.model.templates import literal, placeholder_for

_TOKEN = re.compile(
    rf"\s*('(?:[^']|'')*'|\"[^\"]*\"|\$[^\s=!<>&|()]+|{exact_json.NUMBER.pattern}"
    r"|true|false|null|[=!<>]=|&&|\|\||[<>!()])"
)
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CHECK_FOR = {"==": "equals", "!=": "not-equals", ">": "greater-than", "<": "less-than"}
_STATUSES = range(100, 600)
_REDIRECTS = (301, 302, 303, 307, 308)


class Spelling(NamedTuple):
    """How JavaScript names the parts of a response."""

    status: str
    body: str
    header: str


IN_A_SCRIPT = Spelling("pm.response.code", "pm.response.json()", "pm.response.headers.get({})")
IN_A_CONDITION = Spelling("response.status", "response.body", "response.headers[{}]")


def as_checks(criterion: Criterion, names: Names) -> list[Check] | None:
    match criterion.kind:
        case "simple":
            return _of_simple(_tokens(criterion.condition), names)
        case "regex" if criterion.context == STATUS:
            return [status_check(allowed)] if (allowed := _matching(criterion.condition)) else None
        case "regex" if (keys := keys_in_body(criterion.context)) is not None:
            place = {"path": path_to(keys)} if keys else {}
            return [_check("regex", **place, expected=literal(criterion.condition))]
        case "jsonpath" if (keys := keys_in_body(criterion.context)) is not None:
            path = path_to(keys) + criterion.condition.strip().removeprefix("$")
            return [_check("exists", path=literal(path))] if jsonpath.standard_query(path) else None
    return None


def as_javascript(criterion: Criterion, names: Names, spelling: Spelling) -> str | None:
    """It is made of known tokens only, so a document cannot bring code of its own."""
    if criterion.kind == "regex" and (subject := _javascript_of(criterion.context, names, spelling)):
        return f"new RegExp({json.dumps(criterion.condition)}).test({subject})"
    tokens = _tokens(criterion.condition) if criterion.kind == "simple" else []
    words = [_javascript_of(token, names, spelling) for token in tokens]
    return " ".join(filter(None, words)) if words and all(words) and _is_well_formed(tokens) else None


def expects_a_redirect(criterion: Criterion) -> bool:
    """Such a status is never seen if redirects are followed."""
    if criterion.kind == "regex":
        statuses = _matching(criterion.condition) if criterion.context == STATUS else []
        return any(status in _REDIRECTS for status in statuses)
    tokens = _tokens(criterion.condition)
    comparisons = set(zip(tokens, tokens[1:], tokens[2:], strict=False))
    return any((STATUS, "==", str(status)) in comparisons for status in _REDIRECTS)


def status_check(allowed: Iterable[int]) -> Check:
    codes, expected = set(allowed), list[Json]()
    for first in _STATUSES[::100]:
        among = sorted(codes & set(range(first, first + 100)))
        expected += [f"{first // 100}xx"] if len(among) == 100 else among
    return _check("status", expected=expected[0] if len(expected) == 1 else expected)


def _tokens(condition: str) -> list[str]:
    """Empty if it has anything else in it. Some authors put braces around the whole."""
    text = condition.strip()
    text = text[1:-1].strip() if text.startswith("{$") and text.endswith("}") else text
    found = list(_TOKEN.finditer(text))
    return [token[1] for token in found] if "".join(token[0] for token in found) == text else []


def _is_well_formed(tokens: list[str]) -> bool:
    """Each token becomes a letter, `v` for a value and `o` for an operator, and is reduced to one value."""
    shape = "".join(it if it in "!()" else "o" if it in (*_COMPARISONS, "&&", "||") else "v" for it in tokens)
    while (shorter := re.sub(r"!v|\(v\)|vov", "v", shape)) != shape:
        shape = shorter
    return shape == "v"


def _split(tokens: list[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for token in tokens:
        if token == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _of_simple(tokens: list[str], names: Names) -> list[Check] | None:
    alternatives = [_split(alternative, "&&") for alternative in _split(tokens, "||")]
    comparisons = [comparison for alternative in alternatives for comparison in alternative]
    if any(len(it) != 3 or it[1] not in _COMPARISONS for it in comparisons):
        return None

    if all(subject == STATUS and value.isdigit() for subject, _, value in comparisons):

        def allows(alternative: list[list[str]], status: int) -> bool:
            return all(_COMPARISONS[sign](status, int(value)) for _, sign, value in alternative)

        allowed = [status for status in _STATUSES if any(allows(it, status) for it in alternatives)]
        is_short = allowed and len(allowed) % 100 < 10  # whole hundreds are written as 2xx
        return [status_check(allowed)] if is_short else None

    checks = [_of_comparison(*comparison, names=names) for comparison in comparisons]
    return list(filter(None, checks)) if len(alternatives) == 1 and all(checks) else None


def _matching(pattern: str) -> list[int]:
    try:
        return [status for status in _STATUSES if regex.search(pattern, str(status), timeout=0.01)]
    except (regex.error, TimeoutError):
        return []


def _of_comparison(subject: str, sign: str, written: str, *, names: Names) -> Check | None:
    if written.startswith("$"):
        name = names.variable(written)
        if name is None:
            return None
        expected: Json = placeholder_for(name)
    else:
        expected = exact_json.map_strings(_value_of(written), literal)

    if subject == STATUS and sign == "==":
        return _check("status", expected=expected)
    if subject.startswith(HEADER) and (sign, expected is None) in (("==", False), ("!=", True)):
        wanted = {} if expected is None else {"expected": expected}
        return _check("header", path=subject.removeprefix(HEADER), **wanted)
    keys = keys_in_body(subject)
    if not keys or sign not in _CHECK_FOR or (sign, expected) == ("==", None):  # which holds if it is absent
        return None
    return _check(_CHECK_FOR[sign], path=path_to(keys), expected=expected)


def _value_of(token: str) -> Json:
    if token[0] in "'\"":
        return token[1:-1].replace("''", "'")
    return exact_json.loads(token) if token[0].isalnum() or token[0] == "-" else token


def _javascript_of(token: str, names: Names, spelling: Spelling) -> str | None:
    if token == STATUS:
        return spelling.status
    if token.startswith(HEADER):
        return spelling.header.format(json.dumps(token.removeprefix(HEADER)))
    if (keys := keys_in_body(token)) is not None:
        return spelling.body + "".join(f"?.[{json.dumps(key)}]" for key in keys)
    if token.startswith("$"):
        return (name := names.variable(token)) and f"pm.variables.get({json.dumps(name)})"
    if token[:1] in ("'", '"'):
        return json.dumps(_value_of(token)).replace("{{", "{\\u007b")
    return token if _TOKEN.fullmatch(token) else None


def _check(kind: str, **options: Json) -> Check:
    return Check.model_validate({"type": kind, **options})
