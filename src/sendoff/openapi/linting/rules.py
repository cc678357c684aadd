"""Each kind of mistake, and how much it matters."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from sendoff.model.exact_json import Location
from sendoff.openapi.severity import Severity

RULES: dict[str, Severity] = {
    "syntax": "error",
    "duplicate-key": "error",
    "version": "error",
    "structure": "error",
    "dangling-reference": "error",
    "reference-loop": "error",
    "duplicate-operation-id": "error",
    "equivalent-paths": "error",
    "undeclared-path-parameter": "error",
    "unused-path-parameter": "error",
    "duplicate-parameter": "error",
    "conflicting-bodies": "error",
    "unknown-security-scheme": "error",
    "unknown-link-target": "error",
    "undeclared-server-variable": "error",
    "impossible-schema": "error",
    "unknown-scope": "warning",
    "malformed-path": "warning",
    "ignored-header": "warning",
    "unexpected-body": "warning",
    "no-success-response": "warning",
    "invalid-media-type": "warning",
    "example-mismatch": "warning",
    "default-mismatch": "warning",
    "enum-mismatch": "warning",
    "undefined-required-property": "warning",
    "array-without-items": "warning",
    "invalid-pattern": "warning",
    "ignored-keyword": "warning",
    "duplicate-tag": "warning",
    "unused-component": "warning",
    "remote-reference": "info",
    "missing-operation-id": "info",
    "missing-summary": "info",
    "undeclared-tag": "info",
    "no-servers": "info",
}


class Mistake(NamedTuple):
    rule: str
    location: Location
    message: str


def guess_at(word: str, known: Iterable[str]) -> str:
    """A sentence to add, if it looks like a slip. Among so many keys, a looser likeness would mislead."""
    by_lower_case = {it.lower(): it for it in sorted(known)}
    close = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.75)
    return f' Did you mean "{by_lower_case[close[0]]}"?' if close else ""
