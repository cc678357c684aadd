"""Making a request again from what history kept of it."""

from typing import NamedTuple

from sendoff.engine.protocols.http.outgoing import DEFAULT_HEADERS
from sendoff.model import exact_json
from sendoff.model.bodies import TextBody
from sendoff.model.calls import CALL_TYPES
from sendoff.model.calls.base import Call
from sendoff.model.calls.mcp import McpCall
from sendoff.model.documents import Request
from sendoff.model.entries import Entry
from sendoff.model.mcp.servers import is_url
from sendoff.model.results import SentRequest
from sendoff.safety.redaction import MASK

_WORKED_OUT_FOR_EACH_SEND = {"host", "content-length", "transfer-encoding", "connection"}


class Remade(NamedTuple):
    request: Request
    notes: list[str]
    """What the person has to put back by hand."""


def remake(sent: SentRequest, protocol: str | None = None) -> Remade:
    """History has no secrets and no files. A header that held a secret is kept, but turned off."""
    headers = {header.name.lower(): header.value for header in sent.headers}
    is_multipart = headers.get("content-type", "").lower().startswith("multipart/")
    lacks_body = is_multipart or sent.body.startswith("<file ")
    left_out = _WORKED_OUT_FOR_EACH_SEND | ({"content-type"} if is_multipart else set())

    entries = tuple(
        Entry(name=header.name, value=header.value, enabled=MASK not in header.value)
        for header in sent.headers
        if header.name.lower() not in left_out and DEFAULT_HEADERS.get(header.name) != header.value
    )
    if protocol:
        request, notes = _call_of(sent, CALL_TYPES[protocol])
        if isinstance(request, McpCall) and not is_url(request.server):
            entries = tuple(entry for entry in entries if entry.enabled)  # mcp.json has its credentials
        return _with_word_of_masks(request.replace(headers=entries), notes)

    is_json = "json" in headers.get("content-type", "").lower()
    body = (
        TextBody(type="json" if is_json else "text", text=sent.body) if sent.body and not lacks_body else None
    )

    notes = []
    if lacks_body:
        notes.append("History keeps no files or multipart bodies, so the body is left out.")
    elif MASK not in sent.body and headers.get("content-length", "0") != str(len(sent.body.encode())):
        notes.append("History did not keep the body exactly, so check it.")
    return _with_word_of_masks(Request(method=sent.method, url=sent.url, headers=entries, body=body), notes)


def _call_of(sent: SentRequest, kind: type[Call]) -> Remade:
    address = {} if "url" in kind.unused else {"url": sent.url}
    try:
        return Remade(kind.model_validate(exact_json.loads(sent.body) | address), [])
    except ValueError:
        return Remade(kind.model_validate(address), ["History did not keep what it sent, so fill that in."])


def _with_word_of_masks(request: Request, notes: list[str]) -> Remade:
    if MASK in request.model_dump_json():
        notes = [*notes, f"Secrets were masked. Put a {{{{variable}}}} where it says {MASK}."]
    return Remade(request, notes)
