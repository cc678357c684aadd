"""A Bruno collection, in the shape of its JSON export. The two file formats are read into this too."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from sendoff.formats.loose import AnyText, Loose
from sendoff.formats.postman.schema import Description
from sendoff.model.exact_json import Json


def _whole_number(value: Json) -> int | None:
    """Bruno passes over anything else, such as the timeout `inherit`."""
    return int(str(value)) if str(value).isdecimal() else None


WholeNumber = Annotated[int | None, BeforeValidator(_whole_number)]
Names = Annotated[list[AnyText], BeforeValidator(lambda it: it.splitlines() if isinstance(it, str) else it)]


class Row(Loose):
    name: AnyText = ""
    value: AnyText = ""
    enabled: bool = True
    description: Description = ""
    type: AnyText = ""
    secret: bool = False


class Part(Loose):
    name: AnyText = ""
    value: Json = ""
    """For a file, a list of paths."""

    enabled: bool = True
    description: Description = ""
    type: AnyText = "text"
    content_type: AnyText = ""


class File(Loose):
    file_path: AnyText = ""
    content_type: AnyText = ""
    selected: bool = False


class Graphql(Loose):
    query: AnyText = ""
    variables: AnyText = ""


class SocketMessage(Loose):
    name: AnyText = ""
    type: AnyText = "text"
    content: AnyText = ""


class Body(Loose):
    mode: AnyText = "none"
    json_text: AnyText = Field(default="", alias="json")
    text: AnyText = ""
    xml: AnyText = ""
    sparql: AnyText = ""
    graphql: Graphql = Graphql()
    form_url_encoded: list[Row] = []
    multipart_form: list[Part] = []
    file: list[File] = []
    ws: list[SocketMessage] = []
    grpc: list[SocketMessage] = []


class Scripts(Loose):
    req: AnyText = ""
    res: AnyText = ""


class Variables(Loose):
    req: list[Row] = []
    res: list[Row] = []
    """Their values are JavaScript expressions."""


class Request(Loose):
    """Also what a collection or a folder hands down."""

    method: AnyText = "GET"
    method_type: AnyText = ""
    proto_path: AnyText = ""
    url: AnyText = ""
    params: list[Row] = []
    headers: list[Row] = []
    auth: dict[str, Json] = {}
    body: Body = Body()
    vars: Variables = Variables()
    assertions: list[Row] = []
    script: Scripts = Scripts()
    tests: AnyText = ""
    docs: Description = ""


class Settings(Loose):
    encode_url: bool = False
    timeout: WholeNumber = None
    follow_redirects: bool = True
    max_redirects: WholeNumber = None
    omit_headers: Names = []


class Content(Loose):
    content: AnyText = ""


class Response(Loose):
    status: AnyText = ""
    status_text: AnyText = ""
    headers: list[Row] = []
    body: Content = Content()


class Example(Loose):
    name: AnyText = ""
    request: Request | None = None
    response: Response = Response()


class Root(Loose):
    request: Request = Request()
    docs: Description = ""


class Item(Loose):
    type: Annotated[AnyText, AfterValidator(lambda kind: kind.removesuffix("-request"))] = "http"
    name: AnyText = ""
    seq: WholeNumber = None
    tags: Names = []
    request: Request = Request()
    settings: Settings = Settings()
    examples: list[Example] = []
    root: Root = Root()
    items: list[Item] = []
    unknown_blocks: list[str] = []

    @property
    def is_folder(self) -> bool:
        return self.type == "folder"

    @property
    def own(self) -> Request:
        """Its headers, auth, variables and scripts."""
        return self.root.request if self.is_folder else self.request


class ExternalSecrets(Loose):
    variables: list[Row] = []


class Environment(Loose):
    name: AnyText = ""
    variables: list[Row] = []
    extends: Names = []
    external_secrets: ExternalSecrets = ExternalSecrets()


class ProxyAuth(Loose):
    username: AnyText = ""
    password: AnyText = ""
    enabled: bool = True
    disabled: bool = False


class Proxy(Loose):
    """Older versions say `enabled`, and have the address beside it. Newer ones have it under `config`."""

    enabled: Json = None
    inherit: bool = True
    disabled: bool = False
    config: Proxy | None = None
    protocol: AnyText = "http"
    hostname: AnyText = ""
    port: AnyText = ""
    auth: ProxyAuth = ProxyAuth()
    bypass_proxy: AnyText = ""


class Certificate(Loose):
    domain: AnyText = ""


class Certificates(Loose):
    certs: list[Certificate] = []


class Scripting(Loose):
    flow: AnyText = "sandwich"


class Config(Loose):
    name: AnyText = ""
    ignore: Names = []
    scripts: Scripting = Scripting()
    proxy: Proxy = Proxy()
    client_certificates: Certificates = Certificates()


class Collection(Item):
    type: str = "folder"
    environments: list[Environment] = []
    bruno_config: Config = Config()
