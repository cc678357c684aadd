"""Write HAR 1.2: of a collection's requests with their examples, and of exchanges from history."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import parse_qsl, quote, urlencode

from sendoff import __version__
from sendoff.formats.anatomy import (
    Address,
    body_of,
    content_type_in,
    content_type_of,
    encoded,
    graphql_document,
)
from sendoff.formats.exporting import Exportable, Exported, json_bytes
from sendoff.formats.filling import Filler
from sendoff.formats.remarks import Remarks
from sendoff.model import exact_json
from sendoff.model.bodies import FileBody, FormBody, GraphqlBody, MultipartBody, Part, TextBody
from sendoff.model.documents import Auth, Example, Request
from sendoff.model.entries import Entry, values_of
from sendoff.model.exact_json import Json
from sendoff.model.results import Exchange, Header, Timing
from sendoff.model.templates import names_in
from sendoff.model.tree import Step
from sendoff.workspace.naming import slug

Object = dict[str, Json]
Pair = Entry | Header

_NEVER_SENT = "1970-01-01T00:00:00.000Z"
_UNKNOWN = -1
_SAFE_IN_A_URL = "%/:?@[]!$&'()*+,;={}"  # the braces are of placeholders
_FILE_IN_HISTORY = re.compile(r"<file (.*)>")
_BODY_STATES = {"cut": "Only its start was kept.", "binary": "It was binary, and was not kept."}


def write_har(exportable: Exportable) -> Exported:
    remarks, entries = Remarks(), []
    environment, *unused = exportable.environments or (None,)
    for other in filter(None, unused):
        remarks.add("A HAR file has the values of one environment, so these were not used", other.name)

    for step, examples in exportable.steps():
        filler = Filler(step, environment)
        for example in examples or (Example(),):
            shown = Step((example.request or step.request).replace(auth=step.request.auth), step.ancestors)
            request = _planned(_authenticated(shown, step.request.name, remarks), filler)
            title = ": ".join(filter(None, (step.request.name, example.name)))
            entries.append(_entry(title, _NEVER_SENT, request, _saved(example), Timing()))
            for name in names_in(exact_json.dumps(request)):
                remarks.add("HAR has no variables. These have no value, and stay {{placeholders}}", name)
        if step.request.assertions or step.request.pre_request_script or step.request.test_script:
            remarks.add("HAR has no place for the scripts and checks of", step.request.name)
    return Exported({f"{slug(exportable.name)}.har": archive_of(entries)}, remarks.notes())


def har_of_exchanges(exchanges: Iterable[tuple[str, Exchange]]) -> bytes:
    """Each comes with the time at which it was sent, and is masked already."""
    return archive_of([entry_of(time, exchange) for time, exchange in exchanges])


def entry_of(time: str, exchange: Exchange) -> Object:
    return _entry(exchange.name, time, _sent(exchange), _received(exchange), exchange.timing)


def archive_of(entries: list[Object]) -> bytes:
    creator = {"name": "Sendoff", "version": __version__}
    return json_bytes({"log": {"version": "1.2", "creator": creator, "entries": entries}})


def _entry(title: str, started: str, request: Object, response: Object, timing: Timing) -> Object:
    phases = {
        "dns": timing.dns_ms,
        "connect": round(timing.connect_ms + timing.tls_ms, 3),  # HAR counts TLS in both this and `ssl`
        "send": timing.send_ms,
        "wait": timing.wait_ms,
        "receive": timing.download_ms,
    }
    return {
        "startedDateTime": started,
        "time": round(sum(phases.values()), 3),
        "request": request,
        "response": response,
        "cache": {},
        "timings": {"blocked": _UNKNOWN, "ssl": timing.tls_ms or _UNKNOWN} | phases,
        "comment": title,
    }


def _request(method: str, url: str, headers: Sequence[Pair], body: Object | None, version: str) -> Object:
    cookies = (pair for it in headers if it.name.lower() == "cookie" for pair in it.value.split(";"))
    query = parse_qsl(Address.of(url).query, keep_blank_values=True)
    return {
        "method": method,
        "url": quote(url.partition("#")[0], safe=_SAFE_IN_A_URL, errors="replace"),
        "httpVersion": version or "HTTP/1.1",
        "cookies": list(map(_cookie, cookies)),
        "headers": _pairs(headers),
        "queryString": [{"name": name, "value": value} for name, value in query],
        **({"postData": body} if body else {}),
        "headersSize": _UNKNOWN,
        "bodySize": _UNKNOWN if body else 0,
    }


def _response(
    status: int | None, reason: str, headers: Sequence[Pair], content: Object, version: str
) -> Object:
    """A status of zero is how browsers say that there was no response."""
    return {
        "status": status or 0,
        "statusText": reason,
        "httpVersion": version or "HTTP/1.1",
        "cookies": [_cookie(it.value.partition(";")[0]) for it in headers if it.name.lower() == "set-cookie"],
        "headers": _pairs(headers),
        "content": content,
        "redirectURL": next((it.value for it in headers if it.name.lower() == "location"), ""),
        "headersSize": _UNKNOWN,
        "bodySize": _UNKNOWN,
    }


def _pairs(pairs: Iterable[Pair]) -> list[Object]:
    return [{"name": pair.name, "value": pair.value} for pair in pairs]


def _cookie(pair: str) -> Object:
    name, _, value = pair.strip().partition("=")
    return {"name": name, "value": value}


def _sent(exchange: Exchange) -> Object:
    request = exchange.request
    kind = next((it.value for it in request.headers if it.name.lower() == "content-type"), "")
    body: Object = {"mimeType": kind, "text": request.body}
    if kind.lower().startswith("multipart/"):  # history keeps the parts as it would a form's fields
        fields = parse_qsl(request.body, keep_blank_values=True)
        files = {value: found[1] for _, value in fields if (found := _FILE_IN_HISTORY.fullmatch(value))}
        body = {
            "mimeType": kind,
            "params": [_param(Part(name=n, value=v, file=files.get(v))) for n, v in fields],
        }
    return _request(
        request.method, request.url, request.headers, body if request.body else None, exchange.http_version
    )


def _received(exchange: Exchange) -> Object:
    content: Object = {"size": exchange.body_bytes, "mimeType": exchange.content_type}
    if exchange.body_state != "binary":
        content["text"] = exchange.body
    if exchange.body_state in _BODY_STATES:
        content["comment"] = _BODY_STATES[exchange.body_state]
    response = _response(
        exchange.status, exchange.status_text, exchange.headers, content, exchange.http_version
    )
    return response | ({"_error": exchange.error.message} if exchange.error else {})


def _saved(example: Example) -> Object:
    size = len(example.body.encode(errors="replace"))
    content = {"size": size, "mimeType": content_type_in(example) if size else "", "text": example.body}
    return _response(example.status, example.status_text, example.headers, content, "")


def _authenticated(step: Step, title: str, remarks: Remarks) -> Request:
    """With its inherited headers, and any auth that is no more than a value in its place."""
    request = step.request.replace(headers=step.headers)
    auth = step.auth or Auth(type="none")
    options = {key: exact_json.text_of(value) for key, value in auth.options.items()}
    if auth.type == "apikey":
        place, entry = (
            options.get("in"),
            Entry(name=options.get("name", "X-API-Key"), value=options.get("value", "")),
        )
    elif auth.type == "bearer":
        value = f"{options.get('prefix', 'Bearer')} {options.get('token', '')}".strip()
        place, entry = "header", Entry(name="Authorization", value=value)
    else:
        if auth.type != "none":
            remarks.add(f"The {auth.type} auth is only worked out in a send, and is missing from", title)
        return request

    key = {"query": "params", "cookie": "cookies"}.get(place or "", "headers")
    present = getattr(request, key)
    is_typed = any(it.enabled and it.name.lower() == entry.name.lower() for it in present)
    return request if is_typed else request.replace(**{key: (*present, entry)})


def _planned(template: Request, filler: Filler) -> Object:
    request = filler.request(template)
    address, in_path = Address.of(filler.text(request.url)), values_of(request.path_params)
    path = re.sub(r"(?<=/):([\w-]+)", lambda it: encoded(in_path.get(it[1], "")) or it[0], address.path)
    added = (f"{encoded(it.name)}={encoded(it.value)}" for it in request.params if it.enabled and it.name)
    query = "&".join(filter(None, (address.query, *added)))

    headers = [it for it in request.headers if it.enabled and it.name]
    if cookies := "; ".join(f"{it.name}={it.value}" for it in request.cookies if it.enabled):
        headers.append(Entry(name="Cookie", value=cookies))
    kind = content_type_of(request)
    if kind:
        headers = [
            *(it for it in headers if it.name.lower() != "content-type"),
            Entry(name="Content-Type", value=kind),
        ]
    body = {"mimeType": kind} | _post_data(request) if kind else None
    return _request(request.method, address.origin + path + (query and f"?{query}"), headers, body, "")


def _post_data(request: Request) -> Object:
    match body_of(request):
        case TextBody(text=text):
            return {"text": text}
        case GraphqlBody() as body:
            return {"text": exact_json.dumps(graphql_document(body))}
        case FormBody(fields=fields):
            sent = [field for field in fields if field.enabled and field.name]
            text = urlencode([(it.name, it.value) for it in sent], safe="{}$", errors="replace")
            return {"params": _pairs(sent), "text": text}
        case MultipartBody(parts=parts):
            return {"params": [_param(part) for part in parts if part.enabled]}
        case FileBody(path=path):
            return {"text": "", "comment": f"The content of {path}."}
    return {}


def _param(part: Part) -> Object:
    content = {"value": part.value} if part.file is None else {"fileName": part.file}
    return {"name": part.name} | content | ({"contentType": part.content_type} if part.content_type else {})
