"""The parts of a Bruno request, changed where that makes Sendoff send what Bruno would."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from sendoff.formats.bruno import schema
from sendoff.formats.bruno.auth import Remark
from sendoff.formats.grpc_calls import grpc_call
from sendoff.formats.parts import with_content_type
from sendoff.formats.postman.requests import uploads_files, without_comments
from sendoff.formats.remarks import UPLOADS_FILES
from sendoff.model import exact_json
from sendoff.model.bodies import Body, FileBody, FormBody, GraphqlBody, MultipartBody, Part, TextBody
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.outbound import Outbound
from sendoff.model.documents import Example, Request
from sendoff.model.entries import Entry
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import PLACEHOLDER

MAX_REDIRECTS = 5

_PLACEHOLDER_OR_TEXT = re.compile(rf"(?P<placeholder>{PLACEHOLDER.pattern})|.", re.DOTALL)


def entries(rows: Iterable[schema.Row]) -> tuple[Entry, ...]:
    return tuple(
        Entry(name=row.name, value=row.value, enabled=row.enabled, description=row.description)
        for row in rows
        if row.name
    )


def headers(rows: Iterable[schema.Row]) -> tuple[Entry, ...]:
    """Of headers with one name, Bruno sends only the last."""
    given = entries(rows)
    last = {header.name.lower(): header for header in given if header.enabled}
    return tuple(it if last.get(it.name.lower()) is it else it.replace(enabled=False) for it in given)


def message(source: schema.Request, remark: Remark, *, encodes_url: bool = False) -> Request:
    """Bruno sends the query that is in the URL. Its table of parameters only mirrors that."""
    query = [row for row in source.params if row.type != "path" and row.name]
    mirrored = [row for row in query if row.enabled and _is_in(source.url, row)]
    unsent = [row for row in query if row not in mirrored]
    if any(row.enabled for row in unsent):
        remark("Parameters that are not in the URL, which Bruno does not send, were turned off in")

    described = "\n".join(f"- `{row.name}`: {row.description}" for row in mirrored if row.description)
    sent_headers = _with_content_type(headers(source.headers), source.body)
    return Request(
        description="\n\n".join(filter(None, (source.docs.strip(), described))),
        method=source.method or "GET",
        url=_encoded(source.url) if encodes_url else source.url,
        path_params=entries(row for row in source.params if row.type == "path"),
        params=tuple(entry.replace(enabled=False) for entry in entries(unsent)),
        headers=sent_headers,
        body=_body_as_sent(source.body, sent_headers, remark),
    )


def connection(body: schema.Body) -> Connection:
    """Bruno sends a message only when asked, so each is a saved one."""
    fields = {"json": "json", "binary": "base64"}
    messages = ({"name": it.name, fields.get(it.type, "text"): it.content} for it in body.ws if it.content)
    return Connection(mode="websocket", saved_messages=tuple(map(Outbound.model_validate, messages)))


def call(source: schema.Request, remark: Remark) -> Request:
    """Of the messages of a method that takes only one, Bruno sends the first."""
    texts = [it.content for it in source.body.grpc]
    takes_stream = source.method_type in ("client-streaming", "bidi-streaming")
    made = grpc_call(source.method if "/" in source.method else "", texts if takes_stream else texts[:1])
    if not source.proto_path:
        return made
    remark("Copy the .proto files into the workspace, at the path under protos, for")
    return made.replace(protos=(source.proto_path,))


def settings(source: schema.Settings) -> HttpSettings:
    """Bruno writes its defaults into every request. A timeout of 0 leaves it to the app's preference."""
    chosen = {
        "timeout": source.timeout or None,
        "followRedirects": None if source.follow_redirects and source.max_redirects != 0 else False,
        "maxRedirects": None if source.max_redirects in (0, MAX_REDIRECTS) else source.max_redirects,
    }
    return HttpSettings.model_validate(chosen)


def example(source: schema.Example) -> Example:
    response = source.response
    status, text = response.status, response.status_text
    if text.isdecimal():  # some versions of Bruno swapped the two
        status, text = text, status
    return Example(
        name=source.name,
        status=int(status) if status.isdecimal() else None,
        status_text=text,
        headers=entries(response.headers),
        body=response.body.content,
        request=message(source.request, lambda _: None) if source.request else None,
    )


def _is_in(url: str, row: schema.Row) -> bool:
    names = {pair.partition("=")[0].strip() for pair in url.partition("?")[2].split("&")}
    return row.name in names or quote(row.name) in names


def _encoded(url: str) -> str:
    """What `encodeUrl` does to the typed parts of a query. Sendoff encodes its variables anyway."""

    def encode(text: str) -> str:
        return _PLACEHOLDER_OR_TEXT.sub(lambda it: it["placeholder"] or quote(it[0], safe="!*'()"), text)

    address, mark, query = url.partition("?")
    if address.endswith("{{"):  # the mark of a prompt
        return url
    return address + mark + "&".join("=".join(map(encode, pair.split("=", 1))) for pair in query.split("&"))


def _with_content_type(given: tuple[Entry, ...], body: schema.Body) -> tuple[Entry, ...]:
    if body.mode == "file" and (content_type := _selected_file(body).content_type):
        return with_content_type(tuple(it for it in given if it.name.lower() != "content-type"), content_type)
    return with_content_type(given, "application/sparql-query") if body.mode == "sparql" else given


def _selected_file(body: schema.Body) -> schema.File:
    return next((file for file in body.file if file.selected), schema.File())


def _body_as_sent(source: schema.Body, sent_headers: tuple[Entry, ...], remark: Remark) -> Body | None:
    body = _body(source)
    if uploads_files(body):
        remark(UPLOADS_FILES)
    if source.mode == "json" and (bare := without_comments(body, sent_headers)) != body:
        remark("Bruno sends JSON without its comments, so they were taken out in")
        return bare
    return body


def _body(source: schema.Body) -> Body | None:
    match source.mode:
        case "json" if source.json_text:
            return TextBody(type="json", text=source.json_text)
        case "xml":
            return TextBody(type="xml", text=source.xml)
        case "text" | "sparql":
            return TextBody(type="text", text=source.text if source.mode == "text" else source.sparql)
        case "graphql":
            variables = TextBody(type="json", text=source.graphql.variables.strip() or "{}")
            bare = without_comments(variables, ())
            assert isinstance(bare, TextBody)
            return GraphqlBody(type="graphql", query=source.graphql.query, variables=bare.text)
        case "formUrlEncoded":
            return FormBody(type="form", fields=entries(source.form_url_encoded))
        case "multipartForm":
            parts = (part for row in source.multipart_form for part in _parts(row))
            return MultipartBody(type="multipart", parts=tuple(parts))
        case "file":
            return FileBody(type="file", path=_selected_file(source).file_path)
        case _:
            return None


def _parts(row: schema.Part) -> list[Part]:
    part = Part(
        name=row.name, enabled=row.enabled, description=row.description, content_type=row.content_type
    )
    if row.type != "file":
        return [part.replace(value=exact_json.text_of(row.value))]
    paths = row.value if isinstance(row.value, list) else [row.value]
    return [part.replace(file=exact_json.text_of(path)) for path in paths if path]
