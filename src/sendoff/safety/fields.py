"""Find the values of credential fields inside text: JSON, forms, multipart, XML, GraphQL and URLs.

The text is searched, not parsed, so that everything around a value stays exactly as it was, and so
that a document which is cut short or embedded in another is covered too.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sendoff.safety.names import CredentialNames

_COULD_HOLD_A_FIELD = re.compile(r'["=<@]')
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_JSON_KEY = re.compile(r'"([^"\\\n]{1,80})"\s*:\s*(?=["\[\d-])')
_JSON_VALUE = re.compile(rf"{_STRING}|-?\d[\d.eE+-]*|\[\s*{_STRING}(?:\s*,\s*{_STRING})*+\s*\]")
_JSON_SCALAR = re.compile(rf"{_STRING}|-?\d[\d.eE+-]*")
_ESCAPED_JSON = re.compile(r'\\"([^"\\\n]{1,80})\\"\s*:\s*\\"((?:[^"\\]++|\\\\\\"|\\\\|\\[^"\\])*+)\\"')
_FORM = re.compile(r"""(?:^|[?&#"])([\w.%\[\]-]{1,80})=([^&#\s"'<>\\]+)""")
_XML = re.compile(r"<(?:[\w.-]+:)?([\w.-]{1,80})(?:\s[^<>]*)?>([^<]+)</")
_MULTIPART = re.compile(r'form-data; name="([^"\r\n]{1,80})"\r?\n(?:[^\r\n]++\r?\n){0,4}\r?\n([^\r\n]+)')
_GRAPHQL_ARGUMENT = re.compile(r'(?<=[(,{\s])(\w{1,80})\s*:\s*"(?![,:}\]])((?:[^"\\\n]++|\\.)++)"(?=[\s,)}])')
_ESCAPED_GRAPHQL_ARGUMENT = re.compile(
    r'(?:[(,{\s]|\\[nt])(\w{1,80})\s*:\s*\\"((?:[^"\\]++|\\\\\\"|\\\\|\\[^"\\])++)\\"'
)
_TELLTALES = {
    _ESCAPED_JSON: '\\"',
    _FORM: "=",
    _XML: "</",
    _MULTIPART: "form-data;",
    _GRAPHQL_ARGUMENT: "mutation",
    _ESCAPED_GRAPHQL_ARGUMENT: "mutation",
}
_URL_PASSWORD = re.compile(r"""://[^/?#\s:@"'<>]*:([^/?#\s"'<>]+)@""")


class Field(NamedTuple):
    name: str
    start: int
    end: int
    is_number: bool = False


def credential_fields(text: str, names: CredentialNames) -> list[Field]:
    """The fields in the order they appear. None overlaps another."""
    fields: list[Field] = []
    for field in sorted(_candidates(text, names), key=lambda field: field.start):
        if not fields or field.start >= fields[-1].end:
            fields.append(field)
    return fields


def replace_fields(text: str, names: CredentialNames, replace: Callable[[str, str], str]) -> str:
    """`text` with each credential's value changed to `replace(name, value)`."""
    if not _COULD_HOLD_A_FIELD.search(text):
        return text

    pieces: list[str] = []
    position = 0
    for field in credential_fields(text, names):
        value = text[field.start : field.end]
        changed = replace(field.name, value)
        if changed != value:
            pieces += text[position : field.start], f'"{changed}"' if field.is_number else changed
            position = field.end
    return "".join(pieces) + text[position:] if pieces else text


def _candidates(text: str, names: CredentialNames) -> Iterator[Field]:
    if '"' in text:
        yield from _json_fields(text, names)
    for pattern, telltale in _TELLTALES.items():
        if telltale in text:
            yield from (
                Field(match[1], *match.span(2)) for match in pattern.finditer(text) if match[1] in names
            )
    if "@" in text:
        yield from (Field("password", *match.span(1)) for match in _URL_PASSWORD.finditer(text))


def _json_fields(text: str, names: CredentialNames) -> Iterator[Field]:
    for key in _JSON_KEY.finditer(text):
        if key[1] in names and (value := _JSON_VALUE.match(text, key.end())):
            for scalar in _JSON_SCALAR.finditer(text, *value.span()):
                if scalar[0].startswith('"'):
                    yield Field(key[1], scalar.start() + 1, scalar.end() - 1)
                else:
                    yield Field(key[1], *scalar.span(), is_number=True)
