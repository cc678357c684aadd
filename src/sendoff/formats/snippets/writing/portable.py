"""A request with nothing left in it that only Sendoff could work out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sendoff.model.settings import HttpSettings


@dataclass(frozen=True)
class Lookup:
    """A value that the code reads from an environment variable."""

    variable: str
    is_late: bool = False
    """Then it is no environment variable, but one of Sendoff's, whose value the code has to come by."""


@dataclass(frozen=True)
class Encoded:
    """Text that the code has to encode itself, because only then is it known."""

    encoding: Literal["url", "json", "base64"]
    text: "Text"


Text = tuple[str | Lookup | Encoded, ...]


class Login(NamedTuple):
    kind: str
    username: Text
    password: Text

    @property
    def joined(self) -> Text:
        return joined(self.username, (":",), self.password)


class Field(NamedTuple):
    name: str
    value: Text
    file: str = ""
    content_type: str = ""


@dataclass
class Portable:
    """It has at most one of `body`, `file` and `parts`."""

    method: str
    url: Text
    headers: list[Field]
    settings: HttpSettings
    login: Login | None = None
    body: Text = ()
    form: list[Field] = field(default_factory=list)
    """The fields that `body` encodes, if it is a form."""

    file: str = ""
    parts: list[Field] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def has_body(self) -> bool:
        return bool(self.body or self.file or self.parts)

    @property
    def follows_redirects(self) -> bool:
        return self.settings.follow_redirects is not False

    @property
    def variables(self) -> list[str]:
        """The environment variables that it reads, but for those of a login that most clients leave out."""
        basic = self.login.joined if self.login and self.login.kind == "basic" else ()
        values = (entry.value for entry in (*self.headers, *self.parts))
        return list(dict.fromkeys(_variables_in(joined(self.url, basic, *values, self.body))))

    def leave_out_part_types(self, *, of_files: bool) -> None:
        if any(part.content_type and (of_files or not part.file) for part in self.parts):
            self.notes.append("A part's content type is left out, because this client cannot set it.")

    def leave_out_login(self) -> None:
        if self.login:
            self.notes.append(f"The {self.login.kind} auth is left out; add it by hand.")

    def merged_headers(self) -> dict[str, Text]:
        """One value for each name, with Basic auth among them, for a client that takes no more."""
        headers = list(self.headers)
        if self.login and self.login.kind == "basic":
            headers.append(Field("Authorization", ("Basic ", Encoded("base64", self.login.joined))))
        else:
            self.leave_out_login()

        merged: dict[str, Text] = {}
        for header in headers:
            name = next((name for name in merged if name.lower() == header.name.lower()), header.name)
            separator = "; " if name.lower() == "cookie" else ", "
            merged[name] = (
                joined(merged[name], (separator,), header.value) if name in merged else header.value
            )
        return merged


def joined(*texts: Text) -> Text:
    """The texts end to end, with neighbouring strings made one."""
    pieces: list[str | Lookup | Encoded] = []
    for piece in (piece for text in texts for piece in text if piece):
        if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return tuple(pieces)


def _variables_in(text: Text) -> Iterator[str]:
    for piece in text:
        if isinstance(piece, Lookup):
            yield piece.variable
        elif isinstance(piece, Encoded):
            yield from _variables_in(piece.text)


def encodings_in(text: Iterable[str | Lookup | Encoded]) -> Iterator[str]:
    return (piece.encoding for piece in text if isinstance(piece, Encoded))
