"""Follow each token through a recording.

A browser's tokens wander: one is issued in a response, and comes back in a path, a Referer or a field of any
name. So every message is searched first, and then each value is replaced wherever it occurs.
"""

import json
import re
from collections.abc import Callable, Iterator
from urllib.parse import quote, quote_plus, unquote

from sendoff.formats.har import schema
from sendoff.formats.parts import variable_name
from sendoff.model.templates import literal, placeholder_for
from sendoff.safety.fields import credential_fields
from sendoff.safety.names import CredentialNames, split_scheme
from sendoff.safety.placeholders import unescaped_json
from sendoff.safety.redaction import MASK
from sendoff.workspace.naming import distinct

_BUILT_IN = CredentialNames()

# In a workspace these are mostly ordinary fields. In a browser's traffic, with such a value, they are not.
_NAMES = CredentialNames(
    (
        "assertion", "auth", "client_assertion", "csrf", "nonce", "otp", "SAMLRequest", "SAMLResponse", "sid",
        "session", "session_state", "sig", "ticket", "x-auth", "x-csrf", "x-session", "x-xsrf", "xsrf",
        "id_token_hint", "auth_code", "authorization_code",
    )
)  # fmt: skip
_IN_A_QUERY = re.compile(r"(?:^|[?&#;])([\w.-]{1,80})=([^&#;\s\"'<>\\]+)")
_ONLY_IN_A_QUERY = ("code", "key", "state")
_IN_A_PAGE = re.compile(r"""\bname=["']([\w.-]{1,80})["'][^<>]{0,200}?\b(?:value|content)=["']([^"'<>]+)""")
_JWT = re.compile(r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w.-]*[\w-]")
COOKIE_PAIR = re.compile(r"(?<![^;\s])([^=;\s]++)=([^;\n]+)")

# What could not be ordinary text, a path or an address, and so is safe to replace everywhere.
DISTINCTIVE = re.compile(r"(?!https?[:%]|(?:/[a-z0-9._-]+)+/?$)(?:(?=.*\d)(?=.*[^\W\d_])\S{8,}|[^\s/]{16,})")

Decode = Callable[[str], str]


class Credentials:
    def __init__(self, entries: list[schema.Entry]) -> None:
        self.variables: dict[str, str] = {}
        """By name, the values that requests use. An import turns them into secrets."""

        self._by_value: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._found_in: dict[str, list[str]] = {}
        for entry in entries:
            for name, value in _found_in_entry(entry):
                if DISTINCTIVE.fullmatch(value) and value not in self._spellings:
                    self._spellings |= dict.fromkeys(spellings_of(value), name)

    def template(self, text: str, decode: Decode = str) -> str:
        """`text` with variables in it. `decode` undoes the escaping that a send will do again."""
        return self._replaced(text, lambda found: self._variable(found, decode(found)), literal)

    def masked(self, text: str) -> str:
        """For a response, in which a value that no request uses is not worth a secret."""

        def mask(found: str) -> str:
            return placeholder_for(self._by_value[found]) if found in self._by_value else MASK

        return self._replaced(text, mask, str)

    def _replaced(self, text: str, replace: Callable[[str], str], around: Callable[[str], str]) -> str:
        if text not in self._found_in:  # headers repeat, and one pattern of all the values would be slow
            self._found_in[text] = sorted((it for it in self._spellings if it in text), key=len, reverse=True)
        if not self._found_in[text]:
            return around(text)
        pieces = re.split(f"({'|'.join(map(re.escape, self._found_in[text]))})", text)
        return "".join(replace(piece) if at % 2 else around(piece) for at, piece in enumerate(pieces))

    def _variable(self, spelling: str, value: str) -> str:
        if value not in self._by_value:
            name = variable_name(re.sub(r"(?i)^x-", "", self._spellings[spelling]))
            self._by_value[value] = free = distinct(
                name if name in _BUILT_IN else f"{name}Token", self.variables, ""
            )
            self.variables[free] = value
        return placeholder_for(self._by_value[value])


def spellings_of(value: str) -> set[str]:
    spellings = {value}
    for plain in {value, unquote(value), unescaped_json(value)}:
        encoded, escaped = quote(plain, safe="", errors="replace"), json.dumps(plain)[1:-1]
        spellings |= {plain, encoded, quote(encoded), quote_plus(plain, errors="replace")}
        spellings |= {escaped, escaped.replace("/", "\\/")}
    return {spelling for spelling in spellings if len(spelling) >= 8}


def _found_in_entry(entry: schema.Entry) -> Iterator[tuple[str, str]]:
    request, response = entry.request, entry.response
    for message in (request, response):
        yield from ((f"{cookie.name} cookie", cookie.value) for cookie in message.cookies)
        for header in message.headers:
            yield from found_in_header(header.name, header.value)

    fields = (*request.query_string, *request.post_data.params)
    yield from ((it.name, it.value) for it in fields if it.name in _NAMES or it.name in _ONLY_IN_A_QUERY)
    yield from found_in_address(request.url)
    yield from found_in_text(request.post_data.readable() or "")
    if is_data(response.content.mime_type):
        yield from found_in_text(response.content.readable() or "")


def is_data(content_type: str) -> bool:
    """Whether it is more than one of a page's scripts, styles, fonts or pictures."""
    return not re.search(r"script|css|font|image|audio|video|wasm", content_type.partition(";")[0])


def found_in_header(name: str, text: str) -> Iterator[tuple[str, str]]:
    if name.lower() == "cookie":
        yield from ((f"{cookie} cookie", value) for cookie, value in COOKIE_PAIR.findall(text))
    elif name.lower() == "set-cookie":  # Firefox joins them with line breaks
        firsts = filter(None, map(COOKIE_PAIR.match, text.split("\n")))
        yield from ((f"{cookie[1]} cookie", cookie[2]) for cookie in firsts)
    elif name in _NAMES:
        scheme, credential = split_scheme(text)
        yield "token" if scheme else name, credential
    else:
        yield from found_in_address(text)


def found_in_address(text: str) -> Iterator[tuple[str, str]]:
    """One address may carry another, encoded, as a login does its way back."""
    yield from found_in_text(text)
    if "%3D" in text.upper():
        inner = (unquote(value) for _, value in _IN_A_QUERY.findall(text))
        yield from (found for address in inner for found in found_in_text(address))


def found_in_text(text: str) -> Iterator[tuple[str, str]]:
    yield from ((field.name, text[field.start : field.end]) for field in credential_fields(text, _NAMES))
    if "=" in text:
        yield from (it for it in _IN_A_QUERY.findall(text) if it[0] in _NAMES or it[0] in _ONLY_IN_A_QUERY)
        yield from (it for it in _IN_A_PAGE.findall(text) if it[0] in _NAMES)
    if "eyJ" in text:
        yield from (("jwt", token) for token in _JWT.findall(text))
