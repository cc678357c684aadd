"""What can be chosen for a load test, and the setup that those choices make."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field, WithJsonSchema

from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.documents import Request
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.load.setup import LoadSetup
from sendoff.model.load.shape import LoadShape, shape_from
from sendoff.model.refs import Ref
from sendoff.model.validation import refusing_invalid
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    Decoded,
    EnvironmentName,
    Variables,
)
from sendoff.operations.request_fields import EntryChanges, RequestFields
from sendoff.operations.run_arguments import DataName, FolderName
from sendoff.operations.run_setups import preset_setup
from sendoff.workspace import items
from sendoff.workspace.workspace import Workspace

_Rules = Annotated[
    list[AnyText] | AnyText, Decoded, WithJsonSchema({"type": "array", "items": {"type": "string"}})
]


class LoadChoices(Arguments):
    url: AnyText = Field(default="", description="An address to load. It may use {{variables}}.")
    method: AnyText | None = Field(default=None, description="With url. GET, or POST if there is a body.")
    headers: EntryChanges = Field(default=[], description="With url, or as grpc's metadata.")
    body: AnyText | None = Field(default=None, description="With url, sent exactly as given.")
    collection: AnyText = Field(default="", description="Or a collection, which each user sends in order.")
    folder: FolderName = ""
    request: AnyText = Field(default="", description="Only this saved request.")
    test_file: AnyText = Field(default="", description="Or a flow, the whole of which each user runs.")
    grpc: Annotated[dict[str, Json] | None, Decoded] = Field(
        default=None, description="Or a gRPC call: {target, method, message}, and protos or tls if need be."
    )
    preset: AnyText = Field(default="", description="Or a preset, with any load that it has saved.")

    vus: int | None = Field(
        default=None, description="Virtual users, 10 by default. With rate, the most: 50."
    )
    rate: float | None = Field(default=None, description="Iterations to start a second. Queueing counts.")
    duration: AnyText | None = Field(default=None, description='Such as "30s". By default 10s.')
    warm_up: AnyText | None = Field(default=None, description="A time before that, which is not counted.")
    ramp_up: AnyText | None = Field(default=None, description="The time to reach the full users or rate.")
    think_time: AnyText | None = Field(default=None, description='A pause after each request: "500ms".')
    iterations: int | None = Field(default=None, description="End after so many, over all users.")
    thresholds: _Rules = Field(default=[], description='Such as "p95<500", "errors<1%", "STEP:p99<2s".')

    environment: EnvironmentName = None
    data: DataName = ""
    query: AnyText = Field(default="", description="SQL, for a database.")
    sender: AnyText = Field(default="", description="The identity to send as.")
    variables: Variables = Field(default={}, description="Values for this test only.")
    require_checks: bool = Field(default=False, description="Fail without a threshold or a check.")
    allow_production: AllowProduction = False

    def setup(self, workspace: Workspace) -> LoadSetup:
        """What is given beside a preset wins over it."""
        self._insist_on_one_target()
        saved = saved_setup(workspace, self.preset) if self.preset else LoadSetup()
        shape = saved.shape.model_dump(by_alias=False) | self._given(LoadShape.model_fields)
        return saved.replace(
            **self._given(LoadSetup.model_fields.keys() - {"request"}),
            request=self._unsaved_request(),
            requests=(self.request,) if self.request else saved.requests,
            shape=shape_from(shape),
        )

    def _given(self, names: Iterable[str]) -> dict[str, Json]:
        own = type(self).model_fields
        return {
            name: getattr(self, name)
            for name in names
            if name in own and getattr(self, name) != own[name].default
        }

    def _insist_on_one_target(self) -> None:
        is_unsaved = bool(self.url) or self.grpc is not None
        is_saved = bool(self.request or self.folder or (self.collection and not is_unsaved))
        if sum(map(bool, (self.url, self.grpc is not None, is_saved, self.test_file, self.preset))) != 1:
            hint = "Pass url, or collection or request, or test_file, or grpc, or preset."
            raise UsageError("invalid_arguments", "A load test needs exactly one target.", hint)
        if self.folder and not self.collection:
            raise UsageError("invalid_arguments", "A folder needs its collection.", "Name that too.")
        if (self.headers and not is_unsaved) or ((self.method or self.body is not None) and not self.url):
            hint = "What is saved is sent as it is. Change its values with variables."
            raise UsageError("invalid_arguments", "A method, headers and a body go only with a URL.", hint)

    def _unsaved_request(self) -> Request | None:
        if self.url:
            given = RequestFields(url=self.url, method=self.method, headers=self.headers, body=self.body)
            return given.as_request()
        if self.grpc is None:
            return None
        with refusing_invalid(GrpcCall):
            call = GrpcCall.model_validate(self.grpc)
        if not (call.url and call.method):
            hint = "Give the target as host:port, and the method as package.Service/Method."
            raise UsageError("invalid_arguments", "A gRPC call needs a target and a method.", hint)
        return call.replace(headers=(*call.headers, *self.headers))


def target_named(workspace: Workspace, collection: str, name: str) -> dict[str, Json]:
    """The arguments for what a person calls `name`: a collection, a folder, a request or a test file."""
    if collection:
        return target_at(workspace.collections.find(collection).find(name, "folder", "request").ref, name)
    return target_at(items.called(workspace, name).ref, name)


def target_at(ref: Ref, name: str) -> dict[str, Json]:
    if ref.kind == "test":
        return {"test_file": ref.path or ""}
    if ref.kind not in ("collection", "folder", "request"):
        hint = "Name a collection, a folder, a request or a test file, or give a URL."
        raise UsageError(
            "wrong_kind", f'"{name}" is of the kind {ref.kind}, and cannot be load-tested.', hint
        )
    part = {"request": ref.request_id} if ref.request_id else {"folder": ref.folder_id or ""}
    return {"collection": ref.collection_id or "", **part}


def saved_setup(workspace: Workspace, name: str) -> LoadSetup:
    run = preset_setup(workspace, name)
    shared = {field: value for field, value in run if field in LoadSetup.model_fields}
    return LoadSetup(**shared, shape=workspace.presets.find(name).document.load or LoadShape())
