"""The methods that a gRPC call could name: from its proto files, or from its server."""

from dataclasses import replace
from pathlib import Path

from sendoff.engine.options import SendOptions
from sendoff.engine.protocols.grpc.speaker import require_grpc
from sendoff.engine.protocols.questions import answer_to
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.grpc import MethodSummary
from sendoff.model.tree import Step
from sendoff.safety.paths import confine


async def methods_of(
    session: Session, caller: Caller, options: SendOptions, step: Step
) -> list[MethodSummary]:
    """Files need no server. A server is asked as the call would be sent, with its auth, but not checked."""
    if step.problem:
        raise UsageError.of(step.problem)
    call = step.request
    assert isinstance(call, GrpcCall)
    require_grpc()
    if not call.protos:
        return await _ask(session, caller, options, step)

    from sendoff.engine.protocols.grpc.protos import catalog_of_files

    def locate(path: str) -> Path:
        return confine(path, options.chosen_folder, ()) if options.chosen_folder else session.confine(path)

    return (await catalog_of_files(call, locate, session.limits)).summaries()


async def _ask(session: Session, caller: Caller, options: SendOptions, step: Step) -> list[MethodSummary]:
    question = step.request.replace(method="", message=None)
    answer = await answer_to(session, caller, options, replace(step, request=question), "the methods")
    if "methods" not in answer.json:
        message = f"The server answered reflection with {answer.json['error']['status']}."
        raise NetworkError("no_schema", message, "Check the auth, or name its .proto files under protos.")
    return [MethodSummary.model_validate(it) for it in answer.json["methods"]]
