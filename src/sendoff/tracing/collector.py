"""Where spans go: an address that was given, or the one in OpenTelemetry's usual variables."""

import os
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.entries import Entries, Entry
from sendoff.model.errors import UsageError
from sendoff.model.origins import with_scheme
from sendoff.model.templates import literal

_VARIABLE = "OTEL_EXPORTER_OTLP_"
_PATH = "/v1/traces"


class Collector(NamedTuple):
    url: str
    headers: Entries
    """Both may use variables."""


def find_collector(session: Session, caller: Caller, endpoint: str, headers: Entries) -> Collector:
    """The headers in the process's variables are credentials, so an agent cannot point them elsewhere."""
    if endpoint := endpoint.strip():
        url = endpoint if endpoint.startswith("{{") else with_scheme(endpoint)
        inherited = () if caller.is_agent else _headers_of_the_process(session)
        return Collector(_with_path(url), (*inherited, *headers))

    if base := os.environ.get(f"{_VARIABLE}ENDPOINT"):
        base = base.rstrip("/") + _PATH
    if not (url := os.environ.get(f"{_VARIABLE}TRACES_ENDPOINT") or base or ""):
        hint = f"Give its address, such as http://localhost:4318, or set {_VARIABLE}ENDPOINT."
        raise UsageError("invalid_arguments", "No collector is named.", hint)
    if caller.is_agent and headers:
        hint = "Leave headers out, or give endpoint too."
        raise UsageError("invalid_arguments", "The user's own collector has its own headers.", hint)
    return Collector(literal(url), (*_headers_of_the_process(session), *headers))


def _with_path(url: str) -> str:
    """An address with a path of its own is taken as it is."""
    try:
        has_path = urlsplit(url if "://" in url else f"//{url}").path.strip("/") or "?" in url
    except ValueError:
        return url  # sending says what is wrong with it
    return url if has_path else url.rstrip("/") + _PATH


def _headers_of_the_process(session: Session) -> Entries:
    written = os.environ.get(f"{_VARIABLE}TRACES_HEADERS") or os.environ.get(f"{_VARIABLE}HEADERS", "")
    pairs = (pair.partition("=") for pair in written.split(",") if "=" in pair)
    headers = {unquote(name).strip(): unquote(value).strip() for name, _, value in pairs}
    for value in headers.values():
        session.redactor.learn(value)
    return tuple(Entry(name=name, value=literal(value)) for name, value in headers.items())
