"""gRPC: listing a service's methods, and calling one."""

from contextlib import aclosing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.model.base import Model
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.documents import Check
from sendoff.model.errors import ExitCode, UsageError
from sendoff.model.grpc import NAMES_BY_NUMBER, STATUS_HEADER, MethodSummary, full_name_of
from sendoff.model.results import Exchange, Header
from sendoff.model.settings import Milliseconds
from sendoff.model.tree import Step
from sendoff.operations.arguments import AnyText, Decoded
from sendoff.operations.calling import (
    CallArguments,
    CallResult,
    DraftCall,
    FromTerminal,
    send_call,
    send_for_tool,
)
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation

_DEMO = {"protos": ["protos/shop.proto"]}

Paths = Annotated[list[str] | None, Decoded]


class CallGrpc(CallArguments):
    target: AnyText | None = Field(default=None, description="host:port. Or give request instead.")
    method: AnyText | None = Field(
        default=None, description="package.Service/Method. Leave out to list them."
    )
    message: AnyText | None = Field(
        default=None, description="The request, as JSON text. A list of them for a client's stream."
    )
    protos: Paths = Field(
        default=None, description=".proto files of the workspace. Leave out for reflection."
    )
    import_paths: Paths = Field(default=None, description="Folders in which their imports are found.")
    tls: bool | None = Field(default=None, description="By default only for grpcs:// or port 443.")
    count: int | None = Field(default=None, ge=1, description="Leave the server's stream after this many.")
    wait_ms: int | None = Field(default=None, ge=0, description="Or after this long, at most 45000.")

    @classmethod
    def listed_as(cls, given: str) -> str:
        name = super().listed_as(given)
        return {"metadata": "headers", "url": "target"}.get(name, name)

    def grpc_step(self, context: Context) -> Step:
        if not (self.target or self.request or (self.protos and not self.method)):
            raise UsageError(
                "invalid_arguments", "Pass target or request.", "target is like localhost:50051."
            )
        keys = {key: getattr(self, key) for key in ("target", "method", "message", "protos", "tls", "count")}
        return self.step(context, GrpcCall, keys | {"importPaths": self.import_paths, "wait": self.wait_ms})


class Methods(Model):
    methods: list[MethodSummary]


class Answered(CallResult):
    code: str | None
    """Such as OK or NOT_FOUND. There is none if the server's stream was left before it ended."""

    body: str
    """JSON as text: the message, or a stream's `messages`, with any `error`."""

    metadata: list[Header]
    trailers: list[Header]


class GrpcResult(Model):
    """It holds the one or the other."""

    methods: list[MethodSummary] | None = None
    response: Answered | None = None

    @property
    def exit_code(self) -> ExitCode:
        return self.response.exit_code if self.response else ExitCode.PASSED

    @property
    def is_error(self) -> bool:
        return bool(self.response and self.response.is_error)


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Call a gRPC method",
        when="to call a gRPC service, or without method, to list its methods with example requests.",
        when_not="to keep the call; use save_call.",
        keywords="protobuf proto rpc reflection service unary streaming metadata trailers grpcurl",
    ),
    example=_DEMO,
)
async def grpc_call(context: Context, arguments: CallGrpc) -> GrpcResult:
    """Calls a method that .proto files or the server's reflection describe, and gives its status and answer.

    headers are its metadata, and timeout_ms its deadline. Only a NO_SIDE_EFFECTS method counts as a read.
    """
    step, options = arguments.grpc_step(context), arguments.options(context)
    if not step.request.method:
        listed = await _methods(context, options, step)
        return GrpcResult(methods=[it.replace(definition=None) for it in listed])
    return GrpcResult(response=_answered(await send_for_tool(context, options, step)))


def _answered(exchange: Exchange) -> Answered:
    headers = [it for it in exchange.headers if it.name != "content-type"]
    split = next((index for index, it in enumerate(headers) if it.name == STATUS_HEADER), len(headers))
    metadata, trailers = headers[:split], headers[split:]
    return Answered(
        **CallResult.fields_of(exchange),
        code=NAMES_BY_NUMBER.get(trailers[0].value) if trailers else None,
        body=exchange.body,
        metadata=metadata,
        trailers=trailers[1:],
    )


async def _methods(context: Context, options: SendOptions, step: Step) -> list[MethodSummary]:
    from sendoff.engine.protocols.grpc.listing import methods_of

    return await methods_of(context.session, context.caller, options, step)


class GrpcFromTerminal(FromTerminal, CallGrpc):
    wait: Milliseconds | None = None
    described: str = ""
    chosen_folder: str = ""

    def terminal_options(self, context: Context) -> SendOptions:
        folder = Path(self.chosen_folder).resolve() if self.chosen_folder else None
        return replace(self.over(self.options(context)), chosen_folder=folder)


@operation(Effect.SENDS | Effect.PERSON_ONLY, example=_DEMO | {"described": "GetProduct"})
async def grpc_methods_from_terminal(context: Context, arguments: GrpcFromTerminal) -> Methods:
    """Lists the methods with their definitions, or only the one that is to be described."""
    listed = await _methods(context, arguments.terminal_options(context), arguments.grpc_step(context))
    if not arguments.described:
        return Methods(methods=listed)

    name = full_name_of(arguments.described, [it.name for it in listed])
    return Methods(methods=[it for it in listed if it.name == name])


@operation(
    Effect.SENDS | Effect.PERSON_ONLY, example=_DEMO | {"target": "{{baseUrl}}", "environment": "Local"}
)
async def grpc_from_terminal(context: Context, arguments: GrpcFromTerminal) -> Exchange:
    """Makes a call, and reports each message of a stream as it comes.

    One without checks is checked for the status, so that its exit code means something.
    """
    from sendoff.engine.protocols.realtime.attending import Attendance

    step = arguments.grpc_step(context)
    wait, count = arguments.wait, arguments.count
    if isinstance(call := step.request, GrpcCall):
        checks = call.assertions or (Check.model_validate({"type": "status", "expected": 200}),)
        step = replace(step, request=call.replace(assertions=checks, keep_open=False))
        wait, count = call.wait if wait is None else wait, call.count

    attendance = Attendance(context.session, context.listener, None, wait, count, False)
    async with aclosing(attendance):
        return (await send_call(context, arguments.terminal_options(context), step, attendance.hear)).exchange


@operation(Effect.SENDS | PERSON_UNMASKED, example={"draft": _DEMO})
async def grpc_methods_of_draft(context: Context, arguments: DraftCall) -> Methods:
    """Gives the methods for the call in the editor."""
    return Methods(methods=await _methods(context, arguments.options(context), arguments.step(context)))
