"""An Insomnia request or folder."""

from collections.abc import Callable
from contextlib import suppress

from sendoff.formats.grpc_calls import grpc_call
from sendoff.formats.insomnia import schema
from sendoff.formats.insomnia.auth import converted_auth
from sendoff.formats.insomnia.templates import Templates
from sendoff.formats.parts import FORM, typed_body, with_content_type
from sendoff.formats.remarks import UPLOADS_FILES
from sendoff.model import exact_json
from sendoff.model.bodies import Body, FileBody, FormBody, GraphqlBody, MultipartBody, Part, TextBody
from sendoff.model.calls.converting import in_place_of
from sendoff.model.documents import Auth, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import literal

Fill = Callable[[str], str]

_GRAPHQL = "application/graphql"


class Items:
    def __init__(self, templates: Templates) -> None:
        self._templates = templates

    def folder(self, source: schema.Resource, variables: tuple[Entry, ...]) -> Folder:
        headers = _entries(source.headers, self._templates.text)
        return Folder(docs=source.description, variables=variables, headers=headers, **self._shared(source))

    def request(self, source: schema.Resource) -> Request:
        fill = self._templates.text
        body = self._body(source.body, literal if source.setting_disable_render_request_body else fill)
        headers = _entries(source.headers, fill)
        if isinstance(body, TextBody) and source.body.mime_type != _GRAPHQL:
            headers = with_content_type(headers, source.body.mime_type)
        return Request(
            description=source.description,
            method=source.method or "GET",
            url=fill(source.url),
            path_params=_entries(source.path_parameters, fill),
            params=_entries(source.parameters, fill),
            headers=headers,
            body=body,
            settings=self._settings(source),
            **self._shared(source),  # last, since its script computes what the other parts use
        )

    def grpc_call(self, source: schema.Resource) -> Request:
        if source.proto_file_id:
            self._remark("The server is asked by reflection until a file is named under protos, in")
        call = grpc_call(source.proto_method_name, [self._templates.text(source.body.text)])
        return in_place_of(self.request(source.model_copy(update={"headers": source.metadata})), call)

    def _remark(self, remark: str) -> None:
        self._templates.remarks.add(remark, self._templates.owner)

    def _shared(self, source: schema.Resource) -> dict[str, Json]:
        auth = self._auth(source.authentication)
        before = self._templates.stand_ins.with_formulas(source.pre_request_script)
        self._templates.remarks.about_scripts(self._templates.owner, before, source.after_response_script)
        scripts = {"pre_request_script": before, "test_script": source.after_response_script}
        return {"name": self._templates.owner, "auth": auth, **scripts}

    def _auth(self, source: dict[str, Json]) -> Auth | None:
        kind = source.get("type")
        if not kind:
            return None
        if source.get("disabled"):
            self._remark("Auth that is turned off was left out, and is inherited as in Insomnia, in")
            return None

        if source.get("useISO88591"):
            self._remark("Basic auth is sent as UTF-8, and not as ISO 8859-1, in")
        auth = converted_auth(exact_json.map_strings(source, self._templates.text))
        if auth is None:
            what = f"OAuth 2 {source.get('grantType')}" if kind == "oauth2" else kind
            self._remark(f"Sendoff has no {what} auth, so none is sent in")
        return auth or Auth(type="none")

    def _body(self, source: schema.Body, fill: Fill) -> Body | None:
        if source.mime_type == FORM and not source.text:
            return FormBody(type="form", fields=_entries(source.params, fill))
        if source.mime_type == "multipart/form-data" and not source.text:
            parts = (self._part(pair, fill) for pair in source.params if pair.name or pair.value)
            return MultipartBody(type="multipart", parts=tuple(parts))
        if source.file_name:
            self._remark(UPLOADS_FILES)
            return FileBody(type="file", path=fill(source.file_name))
        if not source.text:
            return None
        if source.mime_type == _GRAPHQL:
            return _graphql(source.text, fill) or TextBody(type="json", text=fill(source.text))
        return typed_body(source.mime_type, fill(source.text))

    def _part(self, pair: schema.Pair, fill: Fill) -> Part:
        part = Part(name=fill(pair.name), enabled=not pair.disabled, description=pair.description)
        if pair.type == "file":
            self._remark(UPLOADS_FILES)
            return part.replace(file=fill(pair.file_name), enabled=part.enabled and bool(pair.file_name))
        content_type = pair.multiline if isinstance(pair.multiline, str) else ""
        return part.replace(value=fill(pair.value), content_type=content_type)

    def _settings(self, source: schema.Resource) -> HttpSettings:
        if source.setting_send_cookies != source.setting_store_cookies:
            self._remark("Cookies are either both sent and stored, or neither. Sending decided it in")
        if not (source.setting_encode_url and source.setting_rebuild_path):
            self._remark("Sendoff always encodes a URL's spaces and resolves its dots, also in")
        chosen: dict[str, Json] = {
            "follow_redirects": {"on": True, "off": False}.get(source.setting_follow_redirects),
            "use_cookies": None if source.setting_send_cookies else False,
        }
        return HttpSettings(**chosen)


def _entries(pairs: list[schema.Pair], fill: Fill) -> tuple[Entry, ...]:
    return tuple(
        Entry(name=fill(it.name), value=fill(it.value), enabled=not it.disabled, description=it.description)
        for it in pairs
        if it.name or it.value
    )


def _graphql(text: str, fill: Fill) -> GraphqlBody | None:
    """Its text is the JSON to send, unless a template outside a string has made that unreadable."""
    document: Json = None
    with suppress(ValueError):
        document = exact_json.loads(text)
    if not isinstance(document, dict) or not isinstance(document.get("query"), str):
        return None

    variables = exact_json.map_strings(document.get("variables") or "", fill)
    return GraphqlBody(
        type="graphql",
        query=fill(document["query"]),
        variables=variables if isinstance(variables, str) else exact_json.indent(exact_json.dumps(variables)),
        operation_name=exact_json.text_of(document.get("operationName") or ""),
    )
