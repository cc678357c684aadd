"""Build the URL to send. What was typed goes as typed; what a variable supplies stays one value."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from sendoff.engine.variables import Piece, Renderer
from sendoff.model.documents import Request
from sendoff.model.entries import values_of
from sendoff.model.errors import UsageError
from sendoff.model.templates import PLACEHOLDER

_HARMLESS_IN_A_VALUE = ":@,!$'()*"
_ESCAPE = re.compile(r"(%[0-9A-Fa-f]{2})")
_IN_QUERY_VALUE = re.compile(r"[^#]*\?(?:[^#]*&)?[^#&=]*=[^#&]*")
_PAST_THE_HOST = re.compile(r"(?:[^/]*//)?+[^/?#]*[/?#]")
_IN_USERINFO = re.compile(r"[^/]*//[^/?#@:]*:")


def build_url(request: Request, renderer: Renderer) -> str:
    url = request.with_scheme(_fill(request.url.strip(), renderer).strip())
    url = _with_path_values(url, values_of(request.path_params), renderer)
    pairs = [
        f"{_component(renderer.pieces(param.name))}={_component(renderer.pieces(param.value))}"
        for param in request.params
        if param.enabled and param.name
    ]
    return with_query(url, pairs)


def with_query(url: str, pairs: list[str]) -> str:
    if not pairs:
        return url
    address, mark, fragment = url.partition("#")
    joint = "" if address.endswith(("?", "&")) else "&" if "?" in address else "?"
    return address + joint + "&".join(pairs) + mark + fragment


def encode(text: str) -> str:
    return quote(text, safe=_HARMLESS_IN_A_VALUE)


def _encode_keeping_escapes(text: str) -> str:
    """Encode text in which a `%2F` was most likely already meant as an escape."""
    return "".join(part if _ESCAPE.fullmatch(part) else encode(part) for part in _ESCAPE.split(text))


def _component(pieces: Iterable[Piece]) -> str:
    return "".join(
        encode(piece.text) if piece.is_value else _encode_keeping_escapes(piece.text) for piece in pieces
    )


def _fill(template: str, renderer: Renderer) -> str:
    if renderer.lenient or "{{" not in template:
        return renderer.text(template)  # Newman pastes values in as they are

    url, position = "", 0
    for placeholder in PLACEHOLDER.finditer(template):
        url += template[position : placeholder.start()]
        position = placeholder.end()
        url = _with_variable(url, list(renderer.pieces(placeholder[0])), template[position:])
    return url + template[position:]


def _with_variable(url: str, pieces: list[Piece], rest: str) -> str:
    """`url` and then one variable, which comes in several pieces if it uses others."""
    is_one_value = "?" in url and _IN_QUERY_VALUE.fullmatch(url)
    for index, piece in enumerate(pieces):
        if piece.secret and (_PAST_THE_HOST.match(url) or _is_password(url, pieces[index + 1 :], rest)):
            url += quote(piece.text, safe="")  # a / or # in it would let the URL's syntax cut it in two
        elif is_one_value or (piece.is_value and "?" in url and _IN_QUERY_VALUE.fullmatch(url)):
            url += _encode_keeping_escapes(piece.text)
        else:
            url += piece.text
    return url


def _is_password(before: str, after: list[Piece], rest: str) -> bool:
    following = "".join(piece.text for piece in after) + rest
    return bool(_IN_USERINFO.fullmatch(before)) and following.startswith("@")


def _with_path_values(url: str, templates: dict[str, str], renderer: Renderer) -> str:
    if not templates:
        return url

    def substitute(match: re.Match[str]) -> str:
        value = _component(renderer.pieces(templates[match[1]]))
        if value in (".", ".."):
            return value.replace(".", "%2E")  # or it would be a step along the path, and not a value
        if value or renderer.lenient:
            return value or match[0]
        raise UsageError(
            "unresolved_variable",
            f"The path variable :{match[1]} is empty.",
            "Give it a value under pathParams.",
        )

    names = "|".join(map(re.escape, sorted(templates, key=len, reverse=True)))
    path, mark, query = url.partition("?")
    return re.sub(rf"(?<=/):({names})(?![\w-])", substitute, path) + mark + query
