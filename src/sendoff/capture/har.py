"""HAR files as captured traffic, and back."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode

from pydantic import Field

from sendoff.capture.bodies import within_limit
from sendoff.capture.marks import shown
from sendoff.capture.masking import Masker
from sendoff.capture.store import LOOK_BACK, recording_of
from sendoff.formats.har import schema, writing
from sendoff.formats.loose import AnyText, Loose, parse
from sendoff.formats.source import ImportSource
from sendoff.model.capture import TUNNEL, BodyState, Captured, Program, header_in
from sendoff.model.errors import BrokenFileError
from sendoff.model.exact_json import Json
from sendoff.model.results import Header, Timing
from sendoff.model.settings import Limits
from sendoff.model.traffic import Recording
from sendoff.safety.redaction import Redactor
from sendoff.workspace import disk
from sendoff.workspace.history import timestamp


class _Timings(Loose):
    dns: float = 0
    connect: float = 0
    ssl: float = 0
    send: float = 0
    wait: float = 0
    receive: float = 0


class _Response(schema.Response):
    http_version: AnyText = ""
    error: AnyText = Field(default="", alias="_error")


class _Own(Loose):
    """What Sendoff adds to an entry."""

    program: Program | None = None
    rules: list[str] = []
    redirected_to: str | None = None
    is_staged: bool = False
    body_state: BodyState | None = None
    request_body_state: BodyState | None = None


class _Entry(schema.Entry):
    response: _Response = _Response()
    started_date_time: AnyText = ""
    time: float = 0
    timings: _Timings = _Timings()
    server_address: AnyText = Field(default="", alias="serverIPAddress")
    own: _Own = Field(default=_Own(), alias="_sendoff")


class _Log(Loose):
    entries: list[_Entry]


class _Archive(Loose):
    log: _Log


def recordings_in(path: Path, redactor: Redactor, limits: Limits) -> list[Recording]:
    """Masked, in the file's order."""
    exchanges = marked_in(path, redactor, limits)
    return [recording_of(shown(exchange)) for exchange in exchanges if exchange.method != TUNNEL]


def marked_in(path: Path, redactor: Redactor, limits: Limits) -> list[Captured]:
    data = ImportSource(path.name, disk.read_bytes(path, limits), limits).data
    if not isinstance(data, dict) or not isinstance(data.get("log"), dict):
        hint = "Save one from a browser's network panel, or with `sendoff capture save`."
        raise BrokenFileError(path.name, None, "It is not a HAR file.", hint)

    entries = enumerate(parse(_Archive, data, path.name).log.entries, start=1)
    over_http = (it for it in entries if it[1].request.url.lower().startswith(("http", "ws")))
    exchanges = [_exchange(number, entry) for number, entry in over_http]
    if not exchanges:
        hint = "Open the browser's network panel before you load the page, and save it again."
        raise BrokenFileError(path.name, None, "It recorded no requests.", hint)
    return [within_limit(it, limits.captured_body_bytes) for it in _marked(exchanges, Masker(redactor))]


def har_of(exchanges: Iterable[Captured]) -> bytes:
    entries = []
    for exchange in exchanges:
        own = exchange.model_dump(mode="json", include=set(_Own.model_fields), exclude_defaults=True)
        added: dict[str, Json] = {"_sendoff": own}
        if exchange.server_address:
            added["serverIPAddress"] = (
                exchange.server_address.rpartition(":")[0].strip("[]") or exchange.server_address
            )
        entry = writing.entry_of(exchange.time, exchange.as_exchange())
        if exchange.request_body:  # history's form of a multipart body is not the one that travelled
            kind = header_in(exchange.request_headers, "content-type")
            entry["request"]["postData"] = {"mimeType": kind, "text": exchange.request_body}
        entries.append(entry | added)
    return writing.archive_of(entries)


def _marked(exchanges: list[Captured], masker: Masker) -> Iterator[Captured]:
    """It reads ahead, since a value may be issued before anything shows that it is a token."""
    for start in range(0, len(exchanges), LOOK_BACK):
        for exchange in exchanges[start : start + 2 * LOOK_BACK]:
            masker.learn(exchange)
        for exchange in exchanges[start : start + LOOK_BACK]:
            masker.learn(exchange)
            yield masker.marked(exchange)


def _exchange(number: int, entry: _Entry) -> Captured:
    request, response, own = entry.request, entry.response, entry.own
    sent, body = request.post_data.readable(), response.content.readable()
    if not sent and request.post_data.params and "multipart" not in request.post_data.mime_type:
        sent = urlencode([(it.name, it.value) for it in request.post_data.params], errors="replace")
    size = round(max(response.content.size, response.body_size, len(body or "")))
    is_answered = response.status > 0
    return Captured(
        id=f"har-{number}",
        source="har",
        time=_in_utc(entry.started_date_time),
        method=_valid(request.method.upper()) or "GET",
        url=_valid(request.url),
        request_headers=_headers(request.headers, request.post_data.mime_type if sent else ""),
        request_body=sent or "",
        request_body_state=own.request_body_state or _state(sent, request.body_size),
        request_bytes=len(sent or ""),
        status=response.status if is_answered else None,
        status_text=_valid(response.status_text),
        http_version=_valid(response.http_version.upper()),
        headers=_headers(response.headers, response.content.mime_type if body else ""),
        body=body or "",
        body_state=own.body_state or _state(body, response.content.size),
        body_bytes=size,
        error=_valid(response.error) or (None if is_answered else "No response was recorded."),
        duration_ms=max(entry.time, 0),
        timing=_timing(entry),
        server_address=_valid(entry.server_address) or None,
        program=own.program,
        rules=own.rules,
        redirected_to=own.redirected_to,
        is_staged=own.is_staged or (not is_answered and _was_given_up(response.error)),
    )


def _was_given_up(error: str) -> bool:
    """A browser also records what it cancelled or blocked itself, with no error or one of these."""
    return not error or "ABORTED" in error or "BLOCKED" in error


def _state(text: str | None, size: float) -> BodyState:
    if text is None:
        return "binary"
    return "cut" if size > 0 and not text else "complete"


def _headers(pairs: list[schema.Pair], content_type: str) -> list[Header]:
    real = (pair for pair in pairs if pair.name and not pair.name.startswith(":"))
    headers = [Header(name=_valid(pair.name), value=_valid(pair.value)) for pair in real]
    if content_type and not header_in(headers, "content-type"):
        headers.append(Header(name="Content-Type", value=_valid(content_type)))
    return headers


def _valid(text: str) -> str:
    """JSON can spell half of a surrogate pair, which nothing can store."""
    return text.encode(errors="replace").decode()


def _timing(entry: _Entry) -> Timing:
    phases = {name: max(value, 0) for name, value in entry.timings}  # -1 stands for none
    return Timing(
        dns_ms=phases["dns"],
        connect_ms=max(phases["connect"] - phases["ssl"], 0),
        tls_ms=phases["ssl"],
        send_ms=phases["send"],
        wait_ms=phases["wait"],
        download_ms=phases["receive"],
        total_ms=max(entry.time, 0),
    )


def _in_utc(written: str) -> str:
    with suppress(ValueError, OverflowError):
        return written_time(datetime.fromisoformat(written))
    return timestamp()


def written_time(moment: datetime) -> str:
    """As history writes a time."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
