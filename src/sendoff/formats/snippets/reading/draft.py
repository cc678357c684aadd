"""What a reader fills in, and the request that it becomes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import quote_plus

from sendoff.engine.protocols.http.outgoing import checked_header, checked_method
from sendoff.formats.parts import typed_body
from sendoff.model import exact_json
from sendoff.model.bodies import Body, FileBody, FormBody, MultipartBody
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import UsageError
from sendoff.model.settings import MEGABYTE, HttpSettings
from sendoff.model.templates import OPEN_BRACES, PLACEHOLDER, has_placeholder, literal, placeholder_for
from sendoff.safety.secrets import PREFIX

JSON = "application/json"

_PLAINLY_A_VARIABLE = re.compile(r"\{\{\$?[^\W\d][\w.-]*\}\}")
_MOST_EXPANDED = 64 * MEGABYTE
_COST_OF_AN_EXPANSION = 32 * 1024


@dataclass(frozen=True)
class Snippet:
    request: Request
    format: str
    notes: list[str]
    """What was left out or will differ. A note never quotes a value, which could be a credential."""

    @property
    def files(self) -> tuple[str, ...]:
        """The paths that it names."""
        body, settings = self.request.body, self.request.settings
        paths = [body.path] if isinstance(body, FileBody) else []
        if isinstance(body, MultipartBody):
            paths += [part.file or "" for part in body.parts]
        for certificate in settings.client_certificates or ():
            paths += [certificate.cert, certificate.key]
        return tuple(filter(None, (*paths, *(settings.ca_files or ()))))


def unreadable(message: str, hint: str = "Copy the whole snippet again, as plain text.") -> UsageError:
    return UsageError("invalid_snippet", message, hint)


def encode_around_variables(text: str) -> str:
    """Encode a form's name or value. A variable in it has to stay readable to be filled in."""
    pieces = re.split(f"({_PLAINLY_A_VARIABLE.pattern})", text)
    return "".join(piece if _PLAINLY_A_VARIABLE.fullmatch(piece) else quote_plus(piece) for piece in pieces)


def form_encoded(pairs: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{encode_around_variables(name)}={encode_around_variables(value)}" for name, value in pairs]


@dataclass
class Draft:
    format: str = ""
    method: str = "GET"
    url: str = ""
    headers: list[Entry] = field(default_factory=list)
    auth: Auth | None = None
    body: str | FileBody | FormBody | MultipartBody | None = None
    settings: HttpSettings = field(default_factory=HttpSettings)
    _notes: dict[str, None] = field(default_factory=dict)
    _expanded: int = 0

    def note(self, text: str) -> None:
        self._notes[text] = None

    def ignore(self, flag: str) -> None:
        self.note(f"{flag} was ignored.")

    def variable(self, name: str) -> str:
        """What stands for a variable of the snippet's own language, whose value is never looked up."""
        placeholder = placeholder_for(name.removeprefix(PREFIX))
        self.note(f"The snippet's variable {name} became {placeholder}.")
        return placeholder

    def count_expansion(self, value: object) -> None:
        """A few variables that each use the last one twice would otherwise fill the memory."""
        self._expanded += len(str(value)) + _COST_OF_AN_EXPANSION
        if self._expanded > _MOST_EXPANDED:
            raise unreadable("The snippet's variables expand without end.", "Write their values out.")

    def header(self, name: str) -> str | None:
        return next((header.value for header in self.headers if header.name.lower() == name.lower()), None)

    def add_header(self, name: str, value: str) -> None:
        if name.startswith(":"):
            self.ignore(f"The HTTP/2 pseudo-header {name}")
        else:
            self.headers.append(Entry(name=name.strip(), value=value.strip()))

    def default_header(self, name: str, value: str) -> None:
        if self.header(name) is None:
            self.add_header(name, value)

    def sign_in(self, kind: str, username: str, password: str) -> None:
        self.auth = Auth.model_validate({"type": kind, "username": username, "password": password})

    def configure(self, **settings: object) -> None:
        self.settings = self.settings.replace(**settings)

    def number(self, flag: str, text: str) -> float:
        if not re.fullmatch(r"\d{1,9}(?:\.\d*)?|\.\d+", text):
            raise unreadable(f"{flag} takes a number.", "Write it like 30 or 2.5.")
        return float(text)

    def finish(self) -> Snippet:
        if not self.url.strip():
            raise unreadable("The snippet has no URL.")
        for header in self.headers:
            shown_name = header.name.partition(" ")[0]  # with its colon missing, the rest is its value
            checked_header(shown_name, PLACEHOLDER.sub("x", header.name), header.value)

        request = Request(
            method=checked_method(self.method),
            url=self.url,
            headers=tuple(self.headers),
            auth=self.auth,
            body=self._typed_body(),
            settings=self.settings,
        )
        request = self._with_braces_kept(request)
        return Snippet(request, self.format, list(self._notes))

    def _typed_body(self) -> Body | None:
        if not isinstance(self.body, str) or not self.body:
            return self.body or None

        return typed_body(self.header("Content-Type") or "", self.body)

    def _with_braces_kept(self, request: Request) -> Request:
        """Those of another template language are only text here."""

        def keep(match: re.Match[str]) -> str:
            return match[0] if _PLAINLY_A_VARIABLE.fullmatch(match[0]) else literal(match[0])

        written = request.as_written()
        kept = exact_json.map_strings(
            written, lambda text: PLACEHOLDER.sub(keep, text) if has_placeholder(text) else text, keys=True
        )
        if exact_json.identical(kept, written):
            return request
        self.note(f"Double braces that are no variable are written {OPEN_BRACES}, and are sent as typed.")
        return Request.model_validate(kept)
