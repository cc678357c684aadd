"""Read a HAR file: each entry is a request, to be sent again as it was."""

import re
from collections import defaultdict
from typing import Protocol
from urllib.parse import unquote, unquote_plus

from sendoff.formats.har import schema
from sendoff.formats.har.credentials import Credentials, Decode, is_data
from sendoff.formats.imported import Imported
from sendoff.formats.loose import parse
from sendoff.formats.parts import FORM, header_value, typed_body, variable_name, with_content_type
from sendoff.formats.remarks import UPLOADS_FILES, Remarks
from sendoff.formats.source import ImportSource
from sendoff.model.bodies import Body, FormBody, MultipartBody, Part
from sendoff.model.documents import Example, Folder, Request
from sendoff.model.entries import Entry, entries_of
from sendoff.model.errors import BrokenFileError
from sendoff.model.settings import MEGABYTE, HttpSettings
from sendoff.model.templates import placeholder_for
from sendoff.model.tree import Branch, Leaf
from sendoff.safety.placeholders import unescaped_json
from sendoff.workspace.naming import distinct

_LONGEST_EXAMPLE = 64 * 1024
_ALL_EXAMPLES = 4 * MEGABYTE
_LONGEST_NAME = 80
_ADDRESS = re.compile(r"(?is)(?P<scheme>https?://)(?P<login>[^/?#]*@)?(?P<host>[^/?#]+)(?P<target>.*)")
_SET_BY_THE_TRANSPORT = frozenset(
    {
        "accept-encoding", "connection", "content-length", "http2-settings", "keep-alive", "proxy-connection",
        "te", "transfer-encoding", "upgrade",
    }
)  # fmt: skip

# Each hop of a redirect is an entry of its own, and each entry has all the cookies that it was sent with.
_AS_RECORDED = HttpSettings(follow_redirects=False, use_cookies=False)


def read_har(source: ImportSource) -> Imported | None:
    log = source.data.get("log") if isinstance(source.data, dict) else None
    if not isinstance(log, dict) or not log.keys() & {"entries", "creator"}:
        return None

    entries = parse(schema.Archive, source.data, source.name).log.entries
    if not entries:
        hint = "Open the browser's network panel before you load the page, and save it again."
        raise BrokenFileError(source.name, None, "It recorded no requests.", hint)
    credentials = Credentials(entries)
    converter = Converter(entries, credentials)
    return Imported(
        "HAR", [converter.collection(source.title, credentials.variables)], notes=converter.remarks.notes()
    )


class HidesTokens(Protocol):
    def template(self, text: str, decode: Decode = str) -> str:
        """For a request."""

    def masked(self, text: str) -> str:
        """For a response."""


class Converter:
    def __init__(self, entries: list[schema.Entry], credentials: HidesTokens) -> None:
        self.remarks = Remarks()
        self._entries = entries
        self._credentials = credentials
        self.origins = _origin_variables(entries)
        self._room_for_examples = _ALL_EXAMPLES

    def collection(self, name: str, tokens: dict[str, str]) -> Branch:
        """`tokens` fills up as the requests are made."""
        requests = [self.request(entry) for entry in self._entries]  # first, to name what responses issue
        by_host: defaultdict[str, list[Leaf]] = defaultdict(list)
        for entry, request in zip(self._entries, requests, strict=True):
            address = _ADDRESS.fullmatch(entry.request.url)
            leaf = Leaf(request, self.examples(entry.response, request.name))
            by_host[address["host"].lower() if address else "Other"].append(leaf)

        variables = {variable: origin for origin, variable in self.origins.items()}
        root = Folder(name=name, variables=entries_of(variables | tokens), settings=_AS_RECORDED)
        folders = tuple(Branch(Folder(name=host), tuple(leaves)) for host, leaves in by_host.items())
        return Branch(root, folders if len(folders) > 1 else folders[0].children)

    def request(self, entry: schema.Entry) -> Request:
        source, method = entry.request, entry.request.method.upper() or "GET"
        address = _ADDRESS.fullmatch(source.url)
        path, mark, query = (address["target"] if address else _without_data(source.url)).partition("?")
        path = self._credentials.template(path, unquote)
        target = path + mark + self._credentials.template(query, unquote_plus)
        name = f"{method} {path.partition('#')[0] or '/'}"[:_LONGEST_NAME]

        if address is None:
            self.remarks.add("These have no HTTP address, and cannot be sent", name)
        elif address["login"]:
            target = address["scheme"] + address["login"] + address["host"] + target
        else:
            target = placeholder_for(self.origins[_origin(address)]) + target

        headers = self._headers(source, address["host"] if address else "")
        content_type = header_value(headers, "Content-Type") or source.post_data.mime_type
        body = self._body(source, content_type, name)
        return Request(
            name=name,
            description=self._credentials.masked(entry.comment),
            method=method,
            url=target,
            params=() if mark else self._fields(source.query_string),
            headers=with_content_type(headers, content_type) if body else headers,
            body=body,
        )

    def _fields(self, pairs: list[schema.Pair] | tuple[Entry, ...]) -> tuple[Entry, ...]:
        fill = self._credentials.template
        return tuple(Entry(name=fill(pair.name), value=fill(pair.value)) for pair in pairs)

    def _headers(self, source: schema.Request, host: str) -> tuple[Entry, ...]:
        kept: list[schema.Pair] = []
        cookies = [header for header in source.headers if header.name.lower() == "cookie"]
        for header in source.headers:
            name = header.name.lower()
            if name == "cookie":  # HTTP/2 may split it, and HTTP/1.1 allows only one
                kept += [header.replace(value="; ".join(it.value for it in cookies))] * (header is cookies[0])
            elif not (_is_automatic(name) or (name, header.value.lower()) == ("host", host.lower())):
                kept.append(header)
        if source.cookies and not cookies:
            kept.append(
                schema.Pair(name="Cookie", value="; ".join(f"{it.name}={it.value}" for it in source.cookies))
            )
        return self._fields(kept)

    def _body(self, source: schema.Request, content_type: str, name: str) -> Body | None:
        text, params = source.post_data.readable(), source.post_data.params
        if text is None or (not text and not params and source.body_size > 0):
            self.remarks.add("The body is binary or was not recorded, and was left out of", name)
            return None
        if not text and params:
            if FORM in content_type.lower():
                return FormBody(type="form", fields=self._fields(params))
            return MultipartBody(type="multipart", parts=tuple(self._part(pair, name) for pair in params))
        if not text:
            return None

        if "multipart/" in content_type.lower() and "filename=" in text:
            self.remarks.add("Browsers do not always record an uploaded file, so check the body of", name)
        body = typed_body(content_type, text)
        if isinstance(body, FormBody):
            return body.replace(fields=self._fields(body.fields))
        return body.replace(
            text=self._credentials.template(text, unescaped_json if body.type == "json" else str)
        )

    def _part(self, pair: schema.Pair, name: str) -> Part:
        [field] = self._fields([pair])
        part = Part(name=field.name, content_type=pair.content_type)
        if pair.file_name is None:
            return part.replace(value=field.value)
        self.remarks.add(UPLOADS_FILES, name)
        return part.replace(file=pair.file_name)

    def examples(self, source: schema.Response, name: str) -> tuple[Example, ...]:
        if source.status <= 0:  # it was blocked or cancelled
            return ()

        body = source.content.readable() if is_data(source.content.mime_type) else None
        if body is None or len(body) > min(_LONGEST_EXAMPLE, self._room_for_examples):
            body = ""
        self._room_for_examples -= len(body)
        if source.content.text and not body:
            remark = "Only short texts are saved, and no script or style. The response's body was left out of"
            self.remarks.add(remark, name)

        mask = self._credentials.masked
        headers = (
            Entry(name=header.name, value=mask(value))
            for header in source.headers
            for value in header.value.split("\n")  # how Firefox writes a repeated one
            if not header.name.startswith(":")
        )
        example = Example(
            name="Recorded",
            status=source.status,
            status_text=source.status_text,
            headers=tuple(headers),
            body=mask(body),
        )
        return (example,)


def _is_automatic(name: str) -> bool:
    return not name or name.startswith(":") or name in _SET_BY_THE_TRANSPORT


def _without_data(url: str) -> str:
    """A `data:` URL holds a whole file."""
    return url.partition(",")[0] if url.lower().startswith("data:") else url


def _origin(address: re.Match[str]) -> str:
    return (address["scheme"] + address["host"]).lower()


def _origin_variables(entries: list[schema.Entry]) -> dict[str, str]:
    addresses = filter(None, (_ADDRESS.fullmatch(entry.request.url) for entry in entries))
    origins = dict.fromkeys(map(_origin, addresses), "baseUrl")
    if len(origins) > 1:
        for origin in origins:
            origins[origin] = distinct(variable_name(origin.partition("//")[2], "url"), origins.values(), "")
    return origins
