"""The auth that a document declares: whether a request has it, and how a client would give it."""

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import NamedTuple

from sendoff.model.exact_json import Json
from sendoff.openapi.loose import text
from sendoff.openapi.model import Definition, Endpoint, Requirement
from sendoff.sandbox.messages import Call


class Slot(NamedTuple):
    """Where a credential goes."""

    place: str
    name: str
    scheme: str = ""

    def read(self, call: Call) -> str:
        if self.place == "query":
            return next(iter(call.values_of(self.name)), "")
        if self.place == "cookie":
            return call.cookies.get(self.name, "")
        value = call.headers.get(self.name.lower(), "").strip()
        if not self.scheme:
            return value

        scheme, _, rest = value.partition(" ")
        if scheme.lower() != self.scheme.lower():
            return ""
        return _password_in(rest) if self.scheme == "Basic" else rest.strip()

    def written(self, credential: str) -> str:
        if self.scheme == "Basic":
            credential = b64encode(f"sandbox:{credential}".encode()).decode()
        return f"{self.scheme} {credential}".strip()

    def __str__(self) -> str:
        return f"{self.name}: {self.scheme} …" if self.scheme else f"the {self.place} {self.name}"


def ways_in(endpoint: Endpoint, definition: Definition) -> list[list[Slot]]:
    """Alternatives, each with all that it needs. There are none where auth is optional."""
    requirements = definition.security_of(endpoint)
    ways = [_slots_of(requirement, definition) for requirement in requirements]
    return ways if all(ways) else []


def objection_to(call: Call, ways: list[list[Slot]], only: str) -> str:
    """Any credential in the right place will do, unless `only` one does."""
    given = [[slot.read(call) for slot in way] for way in ways]
    complete = [values for values in given if all(values)]
    if ways and not complete:
        return f"This endpoint needs {', or '.join(' and '.join(map(str, way)) for way in ways)}."
    # A key that goes in Authorization usually has a word before it, which its document does not declare.
    if ways and only and not any(it.split()[-1:] == [only] for values in complete for it in values):
        return "That credential is not the one that this sandbox accepts."
    return ""


def _slots_of(requirement: Requirement, definition: Definition) -> list[Slot]:
    return [slot for name in requirement if (slot := _slot_of(definition.security_schemes.get(name, {})))]


def _slot_of(scheme: dict[str, Json]) -> Slot | None:
    """A client certificate cannot be asked for over plain HTTP."""
    match text(scheme.get("type")).lower():
        case "apikey":
            return Slot(text(scheme.get("in")) or "header", text(scheme.get("name")))
        case "http":
            return Slot("header", "Authorization", text(scheme.get("scheme")).capitalize() or "Bearer")
        case "oauth2" | "openidconnect":
            return Slot("header", "Authorization", "Bearer")
        case _:
            return None


def _password_in(credentials: str) -> str:
    """Some APIs take their key as the user's name, with no password."""
    with suppress(ValueError):
        user, colon, password = b64decode(credentials.strip(), validate=True).decode().partition(":")
        return (password or user) if colon else ""
    return ""
