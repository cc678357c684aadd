"""A request as a curl command for bash."""

import json
import re
import shlex
from collections.abc import Iterator
from urllib.parse import quote_plus

from sendoff.formats.snippets.writing.portable import (
    Encoded,
    Field,
    Lookup,
    Portable,
    Text,
    encodings_in,
    joined,
)
from sendoff.model.errors import UsageError

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def write(request: Portable) -> str:
    lines = [f"curl {_word(request.url)}", *_method(request), *_headers(request), *_body(request)]
    lines += _settings(request)

    unencoded = {*encodings_in(request.url), *(() if request.form else encodings_in(request.body))}
    request.notes += [
        f"curl puts a secret into the {place} as it is, so its value must be {encoding}-encoded."
        for place, encoding in (("URL", "URL"), ("body", "JSON"))
        if encoding.lower() in unencoded
    ]
    return " \\\n  ".join(lines) + "\n"


def _method(request: Portable) -> Iterator[str]:
    if request.method == "HEAD" and not request.has_body:
        yield "--head"
    elif request.method != ("POST" if request.has_body else "GET"):
        yield f"--request {_word((request.method,))}"


def _headers(request: Portable) -> Iterator[str]:
    for header in request.headers:
        # With nothing after its colon, curl would leave the header out.
        yield _flag("header", f"{header.name}: " if header.value else f"{header.name};", header.value)
    if login := request.login:
        yield ("" if login.kind == "basic" else f"--{login.kind} ") + _flag("user", "", login.joined)


def _body(request: Portable) -> Iterator[str]:
    if request.form and any(encodings_in(request.body)):
        yield from (
            _flag("data-urlencode", f"{quote_plus(name)}=", value) for name, value, *_ in request.form
        )
    elif request.body:
        yield _flag("data-raw", "", request.body)
    elif request.file:
        yield _flag("data-binary", "@", (_path(request.file),))
    yield from map(_part, request.parts)


def _part(part: Field) -> str:
    name = part.name.replace("=", "%3D")  # curl has no way to quote it, and would read on as if in the value
    kind = (
        ";type=" + re.sub(r"[^\w.+/-].*", "", part.content_type, flags=re.DOTALL) if part.content_type else ""
    )
    if part.file:
        return _flag("form", f'{name}=@"{_escaped(_path(part.file))}"{kind}', ())
    if kind and all(isinstance(piece, str) for piece in part.value):
        return _flag("form", f'{name}="{_escaped("".join(map(str, part.value)))}"{kind}', ())
    return _flag("form-string", f"{name}=", part.value)


def _escaped(text: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", text)


def _path(path: str) -> str:
    return "./-" if path == "-" else path


def _settings(request: Portable) -> Iterator[str]:
    if any(isinstance(piece, str) and re.search(r"[\[\]{}]", piece) for piece in request.url):
        yield "--globoff"
    if any(header.name.lower() == "accept-encoding" for header in request.headers):
        yield "--compressed"
    if request.follows_redirects:
        yield "--location"
    if request.settings.verify_tls is False:
        yield "--insecure"
    if request.settings.timeout:
        yield f"--max-time {request.settings.timeout / 1000}"


def _flag(name: str, start: str, rest: Text) -> str:
    return f"--{name} {_word(joined((start,), rest))}"


def _word(text: Text) -> str:
    return "".join(map(_piece, text)) or "''"


def _piece(piece: str | Lookup | Encoded) -> str:
    match piece:
        case Lookup(variable):
            return f'"${{{variable}:?}}"'  # an unset variable stops the command
        case Encoded("json", text):
            inside = (json.dumps(part)[1:-1] if isinstance(part, str) else part for part in text)
            return f'\\"{_word(tuple(inside))}\\"'
        case Encoded(_, text):
            return _word(text)
        case _:
            return _quoted(piece)


def _quoted(text: str) -> str:
    if "\0" in text:
        message = "A shell command cannot hold the request's NUL character."
        raise UsageError("invalid_body", message, "Send the body from a file, or choose another language.")
    if not _CONTROL.search(text):
        return shlex.quote(text)

    # A terminal would act on these characters, or change them, when the command is pasted.
    escaped = (
        re.sub(r"['\\]", r"\\\g<0>", text).replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")
    )
    return (
        "$'"
        + _CONTROL.sub(lambda found: "".join(f"\\x{byte:02x}" for byte in found[0].encode()), escaped)
        + "'"
    )
