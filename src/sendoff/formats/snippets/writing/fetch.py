"""A request as a `fetch()` call, for Node.js. Without secrets or files it runs in a browser too."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from sendoff.formats.snippets.writing.portable import Encoded, Field, Lookup, Portable, Text

_SPECIAL = re.compile(r"['\\\x00-\x1f\x7f-\x9f\u2028\u2029]")
_ESCAPES = {"'": "\\'", "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_ENCODERS = {
    "url": "encodeURIComponent({})",
    "json": "JSON.stringify({})",
    "base64": "Buffer.from({}).toString('base64')",
}


def write(request: Portable) -> str:
    if request.has_body and request.method in ("GET", "HEAD"):
        request.notes.append(f"fetch refuses to send a body with {request.method}.")
    if request.settings.verify_tls is False:
        request.notes.append("fetch has no option to skip the check of a certificate.")
    request.leave_out_part_types(of_files=False)

    lines = []
    if request.file or any(part.file for part in request.parts):
        lines += ["import { readFile } from 'node:fs/promises';", ""]
    # An unset variable would otherwise be sent as the word "undefined".
    lines += [f"if (!process.env.{name}) throw new Error('Set {name}');" for name in request.variables]
    if request.parts:
        lines += ["const form = new FormData();", *map(_part, request.parts), ""]
    lines += [f"const response = await fetch({_expression(request.url)}, {{"]
    lines += [f"  {option}," for option in _options(request)]
    return "\n".join([*lines, "});", "console.log(await response.text());", ""])


def _options(request: Portable) -> Iterator[str]:
    yield f"method: {_string(request.method)}"
    if headers := request.merged_headers():
        members = "".join(f"    {_string(name)}: {_expression(value)},\n" for name, value in headers.items())
        yield f"headers: {{\n{members}  }}"

    if request.body:
        yield f"body: {_expression(request.body)}"
    elif request.has_body:
        yield f"body: await readFile({_string(request.file)})" if request.file else "body: form"
    if not request.follows_redirects:
        yield "redirect: 'manual'"
    if request.settings.timeout:
        yield f"signal: AbortSignal.timeout({request.settings.timeout})"


def _part(part: Field) -> str:
    if not part.file:
        return f"form.append({_string(part.name)}, {_expression(part.value)});"
    kind = f", {{ type: {_string(part.content_type)} }}" if part.content_type else ""
    content = f"new Blob([await readFile({_string(part.file)})]{kind})"
    return f"form.append({_string(part.name)}, {content}, {_string(PurePath(part.file).name)});"


def _expression(text: Text) -> str:
    return " + ".join(map(_piece, text)) or "''"


def _piece(piece: str | Lookup | Encoded) -> str:
    match piece:
        case Lookup(variable):
            return f"process.env.{variable}"
        case Encoded(encoding, text):
            return _ENCODERS[encoding].format(_expression(text))
        case _:
            return _string(piece)


def _string(text: str) -> str:
    return "'" + _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], f"\\u{ord(found[0]):04x}"), text) + "'"
