"""The `$VAR`, `${VAR}` and `${VAR:-default}` of mcp.json."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
# `${env:VAR}` is how VS Code and Cursor spell it.
_REFERENCE = re.compile(
    rf"\$\$|\$(?P<bare>{_NAME})|\$\{{(?:env:)?(?P<braced>{_NAME})(?::-(?P<default>[^}}]*))?\}}", re.ASCII
)
_UNKNOWN_FORM = re.compile(r"\$\{[^}:]*:?")


class Reference(NamedTuple):
    name: str
    default: str | None
    start: int
    end: int


def reference_to(name: str) -> str:
    return f"${{{name}}}"


def references_in(text: str) -> Iterator[Reference]:
    for match in _REFERENCE.finditer(text):
        if name := match["bare"] or match["braced"]:
            yield Reference(name, match["default"], *match.span())


def unknown_form_in(text: str) -> str | None:
    """The start of a `${…}` that means nothing here, such as an editor's `${input:`."""
    match = _UNKNOWN_FORM.search(_REFERENCE.sub("", text))
    return match[0] if match else None


def expand(text: str, values: Mapping[str, str]) -> str:
    """`$$` is a dollar sign. A variable with neither a value nor a default stays as it is typed."""

    def value_of(match: re.Match[str]) -> str:
        name, default = match["bare"] or match["braced"], match["default"]
        if name is None:
            return "$"
        return values.get(name, match[0]) if default is None else values.get(name) or default

    return _REFERENCE.sub(value_of, text)
