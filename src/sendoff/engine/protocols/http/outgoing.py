"""A request with its variables filled in, ready for the guards and then the wire."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote, unquote_plus, urlencode, urlsplit

from sendoff import __version__
from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.basic import BasicAuth
from sendoff.engine.auth.scheme import Credentials, Signer
from sendoff.engine.protocols.http import urls
from sendoff.engine.protocols.http.payloads import LocateFile, Payload, build_payload
from sendoff.engine.variables import Renderer
from sendoff.model import exact_json
from sendoff.model.calls.base import Call
from sendoff.model.documents import SAFE_METHODS, DataEffect, Request
from sendoff.model.errors import UsageError
from sendoff.model.origins import origin_of
from sendoff.model.settings import HttpSettings
from sendoff.safety.redaction import MASK
from sendoff.safety.secrets import Secret

if TYPE_CHECKING:
    from sendoff.engine.protocols.speaking import Speaker

METHOD_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")

_TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")  # RFC 9110, section 5.6.2
_NAMES_AN_OPERATION = re.compile(r"\?.*(?:query|operation|extensions|id=|%)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_TYPES_BY_SCHEME = {
    **dict.fromkeys(("ws", "wss", "mqtt", "mqtts", "kafka", "kafkas"), "websocket"),
    **dict.fromkeys(("grpc", "grpcs"), "grpc"),
}
DEFAULT_HEADERS = {
    "User-Agent": f"Sendoff/{__version__}",
    "Accept": "*/*",
    "Accept-Encoding": "gzip, deflate, br, zstd",
}


@dataclass
class Outgoing:
    method: str
    url: str
    headers: list[tuple[str, str]]
    payload: Payload | None
    overrides: HttpSettings
    """What the workspace's files say about how it travels, with their variables and paths resolved."""

    secrets: list[Secret] = field(default_factory=list)
    body_secrets: list[Secret] = field(default_factory=list)
    credentials: Credentials = field(default_factory=Credentials)
    signer: Signer | None = None
    has_secret_address: bool = False
    """Whether a secret supplied part of a host name, which messages must then not repeat."""

    speaker: "Speaker[Any] | None" = None
    """For another protocol. The rest is then its envelope."""

    @property
    def effect(self) -> DataEffect:
        overridden = [value.upper() for name, value in self.headers if name.lower() in METHOD_OVERRIDES]
        if not SAFE_METHODS.issuperset(overridden):
            return "writes"
        if self.method == "POST" and self.payload and self.payload.graphql:
            # Some servers would take another operation from the URL instead.
            is_plain = self.payload.graphql.effect == "reads" and not _NAMES_AN_OPERATION.search(self.url)
            return "reads" if is_plain else "writes"
        if self.speaker:
            return self.speaker.effect
        return "reads" if self.method in SAFE_METHODS else "writes"

    @property
    def changes_data(self) -> bool:
        """Whether it may."""
        return self.effect != "reads"

    @property
    def label(self) -> str:
        return str(self.speaker.call.label) if self.speaker else self.method

    @property
    def preview(self) -> str:
        """Its body for history or a card. Another protocol's is its own keys, as JSON."""
        if self.speaker:
            return exact_json.dumps(self.speaker.shown_keys(self.payload))
        return self.payload.preview if self.payload else ""

    def header(self, name: str) -> str | None:
        name = name.lower()
        for found, value in self.headers:
            if found.lower() == name:
                return value
        return None

    def has_header(self, name: str) -> bool:
        return self.header(name) is not None

    def add_cookies(self, cookies: str) -> None:
        """Join them to the Cookie header; a request may have only one (RFC 6265, section 5.4)."""
        for index, (name, value) in enumerate(self.headers):
            if name.lower() == "cookie":
                self.headers[index] = name, f"{value}; {cookies}"
                return
        self.headers.append(("Cookie", cookies))

    def add_credentials(self, credentials: Credentials) -> None:
        self.credentials = credentials
        for name, value in credentials.headers.items():
            if not self.has_header(name):  # a header that was typed out wins
                self.headers.append(checked_header(name, name, value))
        for name, value in credentials.cookies.items():
            _add_cookie(self, name, value)
        pairs = [f"{urls.encode(name)}={urls.encode(value)}" for name, value in credentials.params.items()]
        self.url = urls.with_query(self.url, pairs)

    def signed_with(self, signature: Credentials) -> "Outgoing":
        """A signature replaces whatever was typed in its place, which can only be an old one."""
        replaced = {name.lower() for name in signature.headers}
        signed = replace(
            self,
            url=without_params(self.url, signature.params),
            headers=[header for header in self.headers if header[0].lower() not in replaced],
        )
        signed.add_credentials(signature)
        if signature.form and self.payload and isinstance(self.payload.content, str):
            fields = _without_pairs(self.payload.content, signature.form)
            content = "&".join(filter(None, (fields, urlencode(signature.form, quote_via=quote))))
            signed.payload = replace(self.payload, content=content)
        return signed


def without_params(url: str, names: Collection[str]) -> str:
    address, _, query = url.partition("#")[0].partition("?")
    if not (names and query):
        return url
    kept = _without_pairs(query, names)
    return f"{address}?{kept}" if kept else address


def _without_pairs(encoded: str, names: Collection[str]) -> str:
    return "&".join(pair for pair in encoded.split("&") if unquote_plus(pair.partition("=")[0]) not in names)


def resolve(
    request: Request, renderer: Renderer, locate: LocateFile, speaker: "Speaker[Any] | None" = None
) -> Outgoing:
    """Fill in a request that has already inherited its auth, headers and settings."""
    payload = (speaker and speaker.payload()) or build_payload(request, renderer, locate)
    body_secrets = list(renderer.secrets)

    outgoing = Outgoing(
        method=checked_method(request.method),
        url=_url(request, renderer, speaker.schemes if speaker else ("http", "https")),
        headers=[
            checked_header(header.name, renderer.text(header.name), renderer.text(header.value))
            for header in request.headers
            if header.enabled and header.name
        ],
        payload=payload,
        overrides=_overrides(request.settings, renderer, locate),
        body_secrets=body_secrets,
        speaker=speaker,
    )
    for cookie in request.cookies:
        if cookie.enabled:
            _add_cookie(outgoing, renderer.text(cookie.name), renderer.text(cookie.value))
    _authenticate(outgoing, request, renderer)
    if speaker is None or speaker.is_http:
        _add_default_headers(outgoing)

    outgoing.secrets = list(dict.fromkeys(renderer.secrets))
    outgoing.has_secret_address = bool(outgoing.secrets) and _has_secret_address(request, renderer.fresh())
    return outgoing


def checked_method(method: str) -> str:
    if not _TOKEN.fullmatch(method):
        raise UsageError("invalid_method", f'"{method}" is not an HTTP method.', "Use one word, such as GET.")
    return method


def _url(request: Request, renderer: Renderer, schemes: tuple[str, ...]) -> str:
    # These messages quote the template, because the filled-in URL may hold part of a secret.
    if not request.url.strip():
        raise UsageError("invalid_url", "The request has no URL.", "Enter one, like https://api.example.com.")
    url = urls.build_url(request, renderer)
    if _CONTROL.search(url) or "\t" in url:
        message = f"The URL {request.url!r} has a line break or a control character in it."
        raise UsageError("invalid_url", message, "Remove it; it may come from a variable's value.")
    scheme = url.partition("://")[0].lower()
    if scheme in schemes and origin_of(url):
        return url

    if isinstance(request, Call):
        hint = f"Start it with one of {', '.join(f'{it}://' for it in schemes)}, and check its variables."
        raise UsageError("invalid_url", f'"{request.url}" is not an address for {request.noun}.', hint)
    hint = "Write it like https://api.example.com/orders, and check the values of its variables."
    if kind := _TYPES_BY_SCHEME.get(scheme):
        hint = f"For {scheme}://, give the request the type {kind}."
        if kind == "websocket":
            hint += " Or use `sendoff connect`, or the tool realtime_exchange."
    raise UsageError("invalid_url", f'"{request.url}" is not a valid HTTP address.', hint)


def checked_header(typed_name: str, name: str, value: str) -> tuple[str, str]:
    if not _TOKEN.fullmatch(name.strip(" ")):
        hint = "Use letters, digits and hyphens, with no spaces, colons or line breaks."
        raise UsageError("invalid_header", f"{typed_name!r} is not a valid header name.", hint)
    if _CONTROL.search(value):
        raise UsageError(
            "invalid_header",
            f'The header "{typed_name}" has a line break or a control character in its value.',
            "Remove it; it may come from a variable or a secret that was pasted with its newline.",
        )
    return name.strip(" "), value.strip(" \t")


def _add_cookie(outgoing: Outgoing, name: str, value: str) -> None:
    outgoing.add_cookies(checked_header("Cookie", "Cookie", f"{name}={value}")[1])


def _authenticate(outgoing: Outgoing, request: Request, renderer: Renderer) -> None:
    address = urlsplit(outgoing.url)
    if request.auth and request.auth.type != "none":
        scheme = AUTH_TYPES.build(request.auth.type, renderer.data(request.auth.options))
    elif address.username is not None:
        scheme = BasicAuth(username=unquote(address.username), password=unquote(address.password or ""))
    else:
        return

    if isinstance(scheme, Signer):
        outgoing.signer = scheme
    else:
        outgoing.add_credentials(scheme.credentials())


def _add_default_headers(outgoing: Outgoing) -> None:
    outgoing.headers += [header for header in DEFAULT_HEADERS.items() if not outgoing.has_header(header[0])]
    if outgoing.payload and not outgoing.has_header("content-type"):
        outgoing.headers.append(("Content-Type", outgoing.payload.content_type))
    if outgoing.payload and isinstance(outgoing.payload.content, list):
        outgoing.headers = [
            (name, _with_boundary(value) if name.lower() == "content-type" else value)
            for name, value in outgoing.headers
        ]


def _with_boundary(content_type: str) -> str:
    """Parts cannot be read without a boundary, or under a type such as a folder's application/json."""
    if "boundary=" in content_type.lower():
        return content_type
    kind = content_type if content_type.lower().startswith("multipart/") else "multipart/form-data"
    return f"{kind.rstrip('; ')}; boundary={token_hex(16)}"


def _overrides(settings: HttpSettings, renderer: Renderer, locate: LocateFile) -> HttpSettings:
    if not (settings.proxy or settings.ca_files or settings.client_certificates):
        return settings

    def located(path: str) -> str:
        return str(locate(path)) if path else ""

    certificates = tuple(
        certificate.replace(
            cert=located(certificate.cert),
            key=located(certificate.key),
            passphrase=renderer.fresh().text(certificate.passphrase),  # used here, and never sent
        )
        for certificate in settings.client_certificates or ()
    )
    return settings.replace(
        proxy=settings.proxy and renderer.text(settings.proxy),
        ca_files=settings.ca_files and tuple(map(located, settings.ca_files)),
        client_certificates=settings.client_certificates and certificates,
    )


def _has_secret_address(request: Request, renderer: Renderer) -> bool:
    url = renderer.masked_text(request.url)
    host = re.split(r"[/?#]", url.partition("://")[2] or url, maxsplit=1)[0].rpartition("@")[2]
    routing = [header.value for header in request.headers if header.enabled and "host" in header.name.lower()]
    others = [
        renderer.masked_text(text).rpartition("@")[2] for text in (*routing, request.settings.proxy or "")
    ]
    return any(MASK in text for text in (host, *others))
