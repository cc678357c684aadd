"""Turn a request into a `Portable`: fill in its variables as a send would, and take out its credentials."""

import json
import re
from pathlib import Path
from urllib.parse import quote, quote_plus

from sendoff.engine.protocols.http import urls
from sendoff.engine.protocols.http.outgoing import checked_header, checked_method
from sendoff.engine.protocols.http.payloads import build_payload, content_type_for
from sendoff.engine.variables import Renderer
from sendoff.formats.parts import FORM
from sendoff.formats.snippets.writing.portable import Encoded, Field, Login, Lookup, Portable, Text, joined
from sendoff.formats.snippets.writing.stand_ins import StandIns
from sendoff.model import exact_json
from sendoff.model.bodies import Body, FileBody, FormBody, MultipartBody, TextBody
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import UsageError
from sendoff.model.settings import HttpSettings, Limits
from sendoff.safety.placeholders import Placeholders
from sendoff.safety.redaction import Redactor

_JSON_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")')
_HOST = re.compile(r"(?:[^/]*//(?:[^/?#]*@)?)?([^/?#]*)")
_SAFE_IN_A_URL = "%/:?#[]@!$&'()*+,;=~{}|"


def prepare(request: Request, stand_ins: StandIns, placeholders: Placeholders, limits: Limits) -> Portable:
    """`request` has already inherited its auth, headers and settings."""
    if not request.url.strip():
        raise UsageError("invalid_url", "The request has no URL.", "Enter one, like https://api.example.com.")
    filled = _filled(request, stand_ins, Renderer(stand_ins.scopes, Redactor(), limits))

    # Only now can a credential be seen that a plain variable supplied. Stand-ins must not be taken for one.
    written = exact_json.map_strings(filled.as_written(), stand_ins.as_variables)
    written = placeholders.request(Request.model_validate(written)).as_written()
    added = [placeholder.name for placeholder in placeholders.found]
    filled = Request.model_validate(
        exact_json.map_strings(written, lambda text: stand_ins.as_words(text, added))
    )

    settings = request.settings
    portable = _Preparation(stand_ins, filled, settings).finish()
    if settings.proxy or settings.ca_files or settings.client_certificates:
        portable.notes.append("The proxy and certificate settings are left out.")
    if request.pre_request_script:
        portable.notes.append("The pre-request script was not run, so what it would change is missing.")
    return portable


def _filled(request: Request, stand_ins: StandIns, renderer: Renderer) -> Request:
    def entries(typed: tuple[Entry, ...]) -> tuple[Entry, ...]:
        enabled = (entry for entry in typed if entry.enabled and entry.name)
        return tuple(type(entry).model_validate(renderer.data(entry.as_written())) for entry in enabled)

    url = urls.build_url(request, renderer)
    if stand_ins.begins(renderer.text(request.url.strip())):
        url = url.partition("://")[2]  # the value that is looked up brings its own scheme

    body: Body | None = None
    content_type = ""
    match request.body:
        case MultipartBody() as multipart:
            body = multipart.replace(parts=entries(multipart.parts))
        case FormBody() as form:
            body, content_type = (
                form.replace(fields=entries(form.fields)),
                FORM,
            )
        case FileBody() as file:
            body = file.replace(path=renderer.text(file.path))
            content_type = content_type_for(Path(body.path))
        case _ if payload := build_payload(request, renderer, Path):
            content_type = payload.content_type
            body = TextBody(type="json" if "json" in content_type else "text", text=str(payload.content))

    headers = entries(request.headers)
    if content_type and not any(header.name.lower() == "content-type" for header in headers):
        headers += (Entry(name="Content-Type", value=content_type),)
    return Request(
        name=request.name,
        method=checked_method(request.method),
        url=url,
        headers=headers,
        cookies=entries(request.cookies),
        auth=request.auth and Auth.model_validate(renderer.data(request.auth.as_written())),
        body=body,
    )


class _Preparation:
    def __init__(self, stand_ins: StandIns, filled: Request, settings: HttpSettings) -> None:
        self._stand_ins = stand_ins
        self._request = filled
        self._url = filled.url
        self._headers = [(header.name, header.value) for header in filled.headers]
        self._cookies = [f"{cookie.name}={cookie.value}" for cookie in filled.cookies]
        self._portable = Portable(filled.method, (), [], settings)

    def finish(self) -> Portable:
        if self._request.auth:
            self._add_auth(self._request.auth)
        self._add_url()
        self._add_headers()
        self._add_body()
        return self._portable

    def _add_auth(self, auth: Auth) -> None:
        def option(name: str, default: str = "") -> str:
            return default if auth.options.get(name) is None else exact_json.text_of(auth.options[name])

        typed_names = {name.lower() for name, _ in self._headers}  # a header that was typed out wins
        key_name = option("name", "X-API-Key")
        match auth.type, option("in", "header"):
            case "basic" | "digest" | "ntlm" | "bearer", _ if "authorization" in typed_names:
                pass
            case "basic" | "digest" | "ntlm", _:
                username = "\\".join(filter(None, (option("domain"), option("username"))))
                self._portable.login = Login(
                    auth.type, *map(self._stand_ins.cut, (username, option("password")))
                )
            case "bearer", _ if option("token"):
                self._headers.append(("Authorization", f"{option('prefix', 'Bearer')} {option('token')}"))
            case "apikey", "query":
                self._url = urls.with_query(self._url, [f"{urls.encode(key_name)}={option('value')}"])
            case "apikey", "cookie":
                self._cookies.append(f"{key_name}={option('value')}")
            case "apikey", _ if key_name and key_name.lower() not in typed_names:
                self._headers.append((key_name, option("value")))
            case kind, _ if kind not in ("none", "bearer", "apikey"):
                self._portable.notes.append(f"The {kind} auth is left out; add it by hand.")

    def _add_url(self) -> None:
        host = _HOST.match(self._url)
        start, end = host.span(1) if host else (0, 0)
        before, after = (quote(text, safe=_SAFE_IN_A_URL) for text in (self._url[:start], self._url[end:]))
        self._portable.url = joined(
            self._url_encoded(before), self._stand_ins.cut(self._url[start:end]), self._url_encoded(after)
        )

    def _url_encoded(self, text: str) -> Text:
        pieces = self._stand_ins.cut(text)
        return tuple(Encoded("url", (piece,)) if isinstance(piece, Lookup) else piece for piece in pieces)

    def _add_headers(self) -> None:
        # Each client works these out for itself.
        dropped = {"content-length"} | (
            {"content-type"} if isinstance(self._request.body, MultipartBody) else set()
        )
        headers = [(name, value) for name, value in self._headers if name.lower() not in dropped]
        if self._cookies:
            typed = [value for name, value in headers if name.lower() == "cookie"]
            headers = [header for header in headers if header[0].lower() != "cookie"]
            headers.append(("Cookie", "; ".join([*typed, *self._cookies])))

        for name, value in headers:
            name, value = checked_header(self._stand_ins.named(name), name, value)
            self._portable.headers.append(Field(self._stand_ins.named(name), self._stand_ins.cut(value)))

    def _add_body(self) -> None:
        portable, cut, named = self._portable, self._stand_ins.cut, self._stand_ins.named
        match self._request.body:
            case TextBody(type="json", text=text):
                portable.body = joined(*map(self._json_piece, _JSON_STRING.split(text)))
            case TextBody(text=text):
                portable.body = cut(text)
            case FormBody(fields=fields):
                portable.form = [Field(named(field.name), cut(field.value)) for field in fields]
                pairs = (f"{quote_plus(field.name)}={quote_plus(field.value)}" for field in fields)
                portable.body = self._url_encoded("&".join(pairs))
            case FileBody(path=path):
                portable.file = named(path)
            case MultipartBody(parts=parts):
                portable.parts = [
                    Field(named(part.name), cut(part.value), named(part.file or ""), named(part.content_type))
                    for part in parts
                ]
        if portable.file or any(part.file for part in portable.parts):
            portable.notes.append("A file's path starts at the workspace's folder, so run the code there.")

    def _json_piece(self, source: str) -> Text:
        """A string with a secret in it is left to the code, since the secret may need escaping."""
        pieces = self._stand_ins.cut(source)
        if not source.startswith('"') or not any(isinstance(piece, Lookup) for piece in pieces):
            return pieces
        try:
            return (Encoded("json", self._stand_ins.cut(json.loads(source))),)
        except ValueError:
            return pieces
