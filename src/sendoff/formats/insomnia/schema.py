"""An Insomnia export. v5's nested files are restated in the terms of v4, whose resources are a flat list."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from pydantic import Field

from sendoff.formats.loose import AnyText, Loose, Name
from sendoff.model.exact_json import Json


class Pair(Loose):
    name: AnyText = ""
    value: AnyText = ""
    description: AnyText = ""
    disabled: bool = False
    type: AnyText = ""
    file_name: AnyText = ""
    multiline: Json = False
    """In a multipart body, it may be the part's content type."""


class Argument(Loose):
    value: AnyText = ""
    mode: AnyText = "application/json"


class Emitted(Loose):
    """A payload of a WebSocket or Socket.IO request."""

    value: AnyText = ""
    event_name: AnyText = ""
    args: list[Argument] = []
    ack: bool = False


class Body(Emitted):
    mime_type: AnyText = ""
    text: AnyText = ""
    file_name: AnyText = ""
    params: list[Pair] = []


class _Common(Loose):
    """What both versions spell alike."""

    name: Name = ""
    url: AnyText = ""
    method: Name = ""
    body: Body = Body()
    parameters: list[Pair] = []
    path_parameters: list[Pair] = []
    headers: list[Pair] = []
    authentication: dict[str, Json] = {}
    environment: dict[AnyText, Json] = {}
    data: dict[AnyText, Json] = {}
    cookies: list[Json] = []
    event_listeners: list[Emitted] = []
    metadata: list[Pair] = []
    proto_method_name: AnyText = ""
    proto_file_id: AnyText = ""


class Resource(_Common, Emitted):
    id: AnyText = Field(default="", alias="_id")
    kind: AnyText = Field(default="", alias="_type")
    parent_id: AnyText = ""
    description: AnyText = ""
    meta_sort_key: float = 0
    is_private: bool = False
    scope: AnyText = ""
    contents: AnyText = ""
    pre_request_script: AnyText = ""
    after_response_script: AnyText = ""
    setting_follow_redirects: AnyText = "global"
    setting_send_cookies: bool = True
    setting_store_cookies: bool = True
    setting_disable_render_request_body: bool = False
    setting_encode_url: bool = True
    setting_rebuild_path: bool = True
    setting_path: AnyText = ""


class Export(Loose):
    resources: list[Resource]


class _Meta(Loose):
    id: AnyText = ""
    description: AnyText = ""
    sort_key: float = 0
    is_private: bool = False


class _Scripts(Loose):
    pre_request: AnyText = ""
    after_response: AnyText = ""


class _Cookies(Loose):
    send: bool = True
    store: bool = True


class _Settings(Loose):
    render_request_body: bool = True
    encode_url: bool = True
    follow_redirects: AnyText = "global"
    rebuild_path: bool = True
    cookies: _Cookies = _Cookies()
    path: AnyText = ""


class _Node(_Common):
    meta: _Meta = _Meta()
    scripts: _Scripts = _Scripts()
    settings: _Settings = _Settings()
    children: list[_Node] = []
    sub_environments: list[_Node] = []

    @property
    def item_kind(self) -> str:
        """Nothing names the kind of an item in a collection, so its keys have to tell."""
        if self.method:
            return "request"
        if self.meta.id.startswith("greq") or self.proto_method_name:
            return "grpc_request"
        if self.meta.id.startswith("socketio-req") or "event_listeners" in self.model_fields_set:
            return "socketio_request"
        is_socket = "url" in self.model_fields_set or self.meta.id.startswith("ws-req")
        return "websocket_request" if is_socket else "request_group"

    def resources(self, kind: str, parent_id: str, numbers: Iterator[int]) -> Iterator[Resource]:
        own = Resource(
            **{name: getattr(self, name) for name in _Common.model_fields},
            id=self.meta.id or f"unnamed {next(numbers)}",
            kind=kind,
            parent_id=parent_id,
            description=self.meta.description,
            meta_sort_key=self.meta.sort_key,
            is_private=self.meta.is_private,
            pre_request_script=self.scripts.pre_request,
            after_response_script=self.scripts.after_response,
            setting_follow_redirects=self.settings.follow_redirects,
            setting_send_cookies=self.settings.cookies.send,
            setting_store_cookies=self.settings.cookies.store,
            setting_disable_render_request_body=not self.settings.render_request_body,
            setting_encode_url=self.settings.encode_url,
            setting_rebuild_path=self.settings.rebuild_path,
            setting_path=self.settings.path,
        )
        yield own
        for child in self.children:
            yield from child.resources(child.item_kind, own.id, numbers)
        for environment in self.sub_environments:
            yield from environment.resources("environment", own.id, numbers)


class _Spec(Loose):
    contents: AnyText = ""


class File(Loose):
    """v5, which is one workspace."""

    type: str
    name: Name = ""
    meta: _Meta = _Meta()
    collection: list[_Node] = []
    environments: _Node | None = None
    cookie_jar: _Node | None = None
    spec: _Spec = _Spec()
    test_suites: list[_Node] = []
    certificates: list[_Node] = []
    server: _Node | None = None
    mcp_request: _Node | None = None

    def resources(self) -> Iterator[Resource]:
        root, numbers = "workspace", count(1)
        scope = self.type.partition(".")[0]
        yield Resource(
            id=root, kind="workspace", name=self.name, description=self.meta.description, scope=scope
        )
        yield Resource(kind="api_spec", parent_id=root, contents=self.spec.contents)

        others: dict[str, Sequence[_Node | None]] = {
            "environment": [self.environments],
            "cookie_jar": [self.cookie_jar],
            "unit_test_suite": self.test_suites,
            "ca_certificate": self.certificates,
            "mock_server": [self.server],
            "mcp_request": [self.mcp_request],
        }
        for item in self.collection:
            yield from item.resources(item.item_kind, root, numbers)
        for kind, nodes in others.items():
            for node in filter(None, nodes):
                yield from node.resources(kind, root, numbers)
