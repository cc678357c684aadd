"""The keys of OpenCollection YAML, as they are written."""

from __future__ import annotations

from pydantic import Field

from sendoff.formats.loose import AnyText, Loose
from sendoff.formats.postman.schema import Description
from sendoff.model.exact_json import Json

Mapping = dict[str, Json]


class Script(Loose):
    type: AnyText = ""
    code: AnyText = ""


class Action(Loose):
    type: AnyText = ""
    phase: AnyText = ""
    selector: Mapping = {}
    variable: Mapping = {}
    disabled: bool = False


class Assertion(Loose):
    expression: AnyText = ""
    operator: AnyText = "eq"
    value: AnyText = ""
    description: Description = ""
    disabled: bool = False


class Details(Loose):
    """A request's `http` or `runtime`, or the `request` that a folder hands down."""

    method: AnyText = ""
    url: AnyText = ""
    params: list[Mapping] = []
    headers: list[Mapping] = []
    body: Mapping | list[Mapping] = {}
    message: Mapping | list[Mapping] | str = {}
    metadata: list[Mapping] = []
    method_type: AnyText = ""
    proto_file_path: AnyText = ""
    auth: Mapping | str = {}
    variables: list[Mapping] = []
    scripts: list[Script] = []
    actions: list[Action] = []
    assertions: list[Assertion] = []


class Response(Loose):
    status: AnyText = ""
    status_text: AnyText = ""
    headers: list[Mapping] = []
    body: Mapping = {}


class Example(Loose):
    name: AnyText = ""
    request: Details | None = None
    response: Response = Response()


class Info(Loose):
    name: AnyText = ""
    type: AnyText = "folder"
    seq: Json = None
    tags: Json = None
    description: Description = ""


class Item(Loose):
    info: Info = Info()
    http: Details | None = None
    websocket: Details | None = None
    grpc: Details | None = None
    graphql: Details = Details()
    runtime: Details = Details()
    request: Details = Details()
    settings: Mapping = {}
    examples: list[Example] = []
    docs: Description = ""
    items: list[Item] = []


class Environment(Loose):
    name: AnyText = ""
    variables: list[Mapping] = []
    extends: Json = None
    external_secrets: Json = None


class Config(Loose):
    environments: list[Environment] = []
    proxy: Mapping = {}
    client_certificates: list[Mapping] = []


class Extensions(Loose):
    bruno: Mapping = {}


class Collection(Item):
    own_config: Config = Field(default=Config(), alias="config")
    extensions: Extensions = Extensions()
