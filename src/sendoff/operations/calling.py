"""What the tools of every protocol share: how a call is chosen, sent and answered."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, TypeVar

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.engine.sent import Sent
from sendoff.model.base import Model
from sendoff.model.calls.base import Call
from sendoff.model.documents import Request
from sendoff.model.errors import ExitCode, Problem, UsageError
from sendoff.model.events import SendEvent
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.model.results import CheckResult, Exchange, Outcome, Verdict, exit_code_of
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.model.validation import refusing_invalid
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    Decoded,
    EnvironmentName,
    Sized,
    Variables,
)
from sendoff.operations.call_time import within_a_tools_time
from sendoff.operations.definition import Context
from sendoff.operations.request_fields import EntryChanges, RequestFields

C = TypeVar("C", bound=Call)


class CallArguments(Sized):
    collection: AnyText = Field(default="", description="A collection, whose variables and auth then apply.")
    request: AnyText = Field(default="", description="A saved one to start from, by name or id.")
    headers: EntryChanges = Field(default=[], description="Values by name. Write secrets as {{name}}.")
    auth: Annotated[Variables | None, Decoded] = Field(
        default=None, description='{"type": "bearer", "token": …}, or basic with username and password.'
    )
    environment: EnvironmentName = None
    variables: Variables = Field(default={}, description="Values of {{variables}}, for this call only.")
    sender: AnyText = Field(default="", description="An identity of its auth provider.")
    timeout_ms: int | None = Field(default=None, ge=0, description="How long the server may take.")
    allow_production: AllowProduction = False

    def step(self, context: Context, kind: type[C], keys: dict[str, Json]) -> Step:
        """`keys` are as a file has them. Those that are not None are laid over any saved call."""
        collections = context.workspace.collections
        if self.request:
            step = collections.step(collections.find_request(self.collection, self.request))
            if not step.problem and not isinstance(step.request, kind):
                message = f'"{step.request.name}" is not {kind.noun}.'
                raise UsageError("wrong_kind", message, "send_request sends a saved request of any kind.")
        else:
            folders = collections.folders_around(collections.find(self.collection)) if self.collection else ()
            step = Step(kind(), folders)
        if step.problem:
            return step

        fields = RequestFields.model_construct(headers=self.headers, auth=self.auth)
        call = fields.apply(fields.as_request(), to=call_from(kind, step.request.as_written(), keys))
        if self.timeout_ms is not None:
            call = call.replace(settings=call.settings.overlaid_with(HttpSettings(timeout=self.timeout_ms)))
        return replace(step, request=call)

    def options(self, context: Context) -> SendOptions:
        environment = context.workspace.environment(self.environment)
        return SendOptions(environment, self.allow_production, self.variables, sender=self.sender)


class FromTerminal(Arguments):
    """What only a person may choose."""

    trust_scripts: bool = False
    insecure: bool = False

    def over(self, options: SendOptions) -> SendOptions:
        settings = HttpSettings(verify_tls=False) if self.insecure else options.settings
        return replace(options, trust_scripts=self.trust_scripts, settings=settings)


class DraftCall(Arguments):
    """A call as it stands in an editor."""

    draft: Request
    ref: Ref | None = None
    environment: str | None = None
    sender: str = ""

    def step(self, context: Context) -> Step:
        return Step(self.draft, context.workspace.collections.folders_at(self.ref))

    def options(self, context: Context) -> SendOptions:
        return SendOptions(context.workspace.environment(self.environment), sender=self.sender)


class CallResult(Model):
    """Each protocol's tool adds what came back, in that protocol's words."""

    history_id: str
    verdict: Verdict
    error: Problem | None = None
    """Why it broke off. The rest is what had come by then."""

    duration_ms: float
    checks: list[CheckResult]
    extracted: dict[str, str]
    warnings: list[str]
    outcome: Outcome

    @property
    def exit_code(self) -> ExitCode:
        return exit_code_of(self.verdict, only_unchecked=self.outcome in (Outcome.UNCHECKED, Outcome.SKIPPED))

    @property
    def is_error(self) -> bool:
        return self.error is not None

    @staticmethod
    def fields_of(exchange: Exchange) -> dict[str, Json]:
        shared = {key: getattr(exchange, key) for key in CallResult.model_fields if key != "duration_ms"}
        return shared | {"duration_ms": exchange.timing.total_ms}


def call_from(kind: type[C], written: dict[str, Json], changes: dict[str, Json]) -> C:
    with refusing_invalid(kind, noun="argument", whole="The call"):
        return kind.model_validate(written | {key: it for key, it in changes.items() if it is not None})


async def send_call(
    context: Context, options: SendOptions, step: Step, listener: Callable[[SendEvent], None] | None = None
) -> Sent:
    """Raises if nothing came back. If it broke off later, the error is in the result."""
    from sendoff.engine.pipeline import send_once  # the app starts without it

    sent = await send_once(context.session, context.caller, options, step, listener)
    if sent.error and not (sent.body and sent.exchange.protocol):
        raise sent.error
    return sent


async def send_for_tool(context: Context, options: SendOptions, step: Step) -> Exchange:
    step, warnings = within_a_tools_time(step)
    sent = await send_call(context, options, step)
    sent.warn(warnings)
    return sent.exchange
