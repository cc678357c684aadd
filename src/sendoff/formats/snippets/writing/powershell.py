"""A request as a call of Invoke-WebRequest, for PowerShell 7."""

import math
import re
from collections.abc import Iterable, Iterator

from sendoff.formats.snippets.writing.portable import Encoded, Field, Lookup, Portable, Text

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE")
_SPECIAL = re.compile('[`$"\u201c\u201d\u201e\x00-\x1f\x7f-\x9f]')
_ESCAPES = {"\n": "`n", "\r": "`r", "\t": "`t"}
_UTF8 = "[Text.Encoding]::UTF8.GetBytes({})"
_ENCODERS = {
    "url": "[Uri]::EscapeDataString({})",
    "json": "(ConvertTo-Json ({}))",
    "base64": f"[Convert]::ToBase64String({_UTF8})",
}


def write(request: Portable) -> str:
    request.leave_out_part_types(of_files=True)
    guards = [f"if (-not $env:{name}) {{ throw 'Set {name}' }}" for name in request.variables]
    call = " `\n  ".join(["$response = Invoke-WebRequest", *_parameters(request)])
    return "\n".join([*guards, call, "$response.Content", ""])


def _parameters(request: Portable) -> Iterator[str]:
    yield f"-Uri {_argument(request.url)}"
    yield (
        f"-Method {request.method}"
        if request.method in _METHODS
        else f"-CustomMethod {_string(request.method)}"
    )
    if headers := request.merged_headers():
        yield f"-Headers {_table((name, _expression(value)) for name, value in headers.items())}"
        yield "-SkipHeaderValidation"

    if request.body:
        yield f"-Body ({_UTF8.format(_expression(request.body))})"  # text would be sent in another encoding
    elif request.file:
        yield f"-InFile {_string(request.file)}"
    elif request.parts:
        parts = {part.name.lower(): part for part in request.parts}
        if len(parts) < len(request.parts):
            request.notes.append("Of the parts that share a name, PowerShell takes only the last.")
        yield f"-Form ([ordered]{_table((part.name, _part(part)) for part in parts.values())})"

    if not request.follows_redirects:
        yield "-MaximumRedirection 0"
    if request.settings.verify_tls is False:
        yield "-SkipCertificateCheck"
    if request.settings.timeout:
        yield f"-TimeoutSec {math.ceil(request.settings.timeout / 1000)}"


def _part(part: Field) -> str:
    return f"Get-Item -LiteralPath {_string(part.file)}" if part.file else _expression(part.value)


def _table(members: Iterable[tuple[str, str]]) -> str:
    return "@{\n" + "".join(f"    {_string(name)} = {value}\n" for name, value in members) + "  }"


def _argument(text: Text) -> str:
    return _expression(text) if len(text) == 1 and isinstance(text[0], str) else f"({_expression(text)})"


def _expression(text: Text) -> str:
    return " + ".join(map(_piece, text)) or "''"


def _piece(piece: str | Lookup | Encoded) -> str:
    match piece:
        case Lookup(variable):
            return f"$env:{variable}"
        case Encoded(encoding, text):
            return _ENCODERS[encoding].format(_expression(text))
        case _:
            return _string(piece)


def _string(text: str) -> str:
    """PowerShell takes typographic quotes for straight ones, so they need the same care."""
    if text.replace("\n", "").isprintable():
        return "'" + re.sub("['\u2018\u2019\u201a\u201b]", r"\g<0>\g<0>", text) + "'"
    return '"' + _SPECIAL.sub(_escaped, text) + '"'


def _escaped(found: re.Match[str]) -> str:
    character = found[0]
    return (
        f"`{character}" if character.isprintable() else _ESCAPES.get(character, f"`u{{{ord(character):x}}}")
    )
