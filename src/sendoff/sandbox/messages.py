"""A request and its answer, apart from the server that carries them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple, Protocol

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.reading import TEMPLATE_VARIABLE

JSON = "application/json"


@dataclass(slots=True)
class Call:
    method: str
    path: str
    """Still percent-encoded."""

    query: Sequence[tuple[str, str]]
    headers: Mapping[str, str]
    """By names in lower case."""

    body: bytes = b""

    def values_of(self, name: str) -> list[str]:
        return [value for key, value in self.query if key == name]

    @property
    def cookies(self) -> dict[str, str]:
        pairs = (pair.strip().partition("=") for pair in self.headers.get("cookie", "").split(";"))
        return {name: value for name, _, value in pairs}


@dataclass(slots=True)
class Answer:
    status: int
    headers: list[tuple[str, str]] = field(default_factory=list)
    body: bytes = b""
    note: str = ""
    """For the journal: why it is a refusal, or which example it is."""

    is_replay: bool = False


class Route(NamedTuple):
    method: str
    path: str


class Responder(Protocol):
    """What stands behind the faults and the journal."""

    @property
    def routes(self) -> Sequence[Route]: ...

    def template_of(self, call: Call) -> str:
        """The path of the route that it is for, or nothing."""

    def answer(self, call: Call) -> Answer: ...

    def refusal(self, call: Call, status: int, message: str) -> Answer: ...


def encoded(text: str) -> bytes:
    """JSON may hold a lone surrogate, which goes back as the escape that it came as."""
    return text.encode(errors="backslashreplace")


def plain_refusal(status: int, message: str, **more: Json) -> Answer:
    body = encoded(exact_json.dumps({"message": message, **more}))
    return Answer(status, [("Content-Type", JSON)], body, message)


def path_fits(wanted: str, *paths: str) -> bool:
    """Whether one of `paths` is what a fault or a check names. What a variable is called does not matter."""
    pattern = TEMPLATE_VARIABLE.sub("{}", wanted).replace("[", "[[]")
    return not wanted or any(fnmatchcase(TEMPLATE_VARIABLE.sub("{}", it), pattern) for it in paths)
