"""A tool's call: an ordinary send, of which nothing that an agent can read says whom it went as."""

from contextlib import aclosing
from dataclasses import astuple, replace

from sendoff.contracts.apis import Api
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.errors import ExitCode, Problem, RefusedError, SendoffError, UsageError
from sendoff.model.results import CheckResult, Exchange, Header, Verdict
from sendoff.model.tree import Step
from sendoff.workspace.history import Record

_NEW_ORIGIN = "secret_origin_refused"


class Answer(Model):
    """The response alone. The request, its login and what scripts printed may all name the identity."""

    status: int | None
    status_text: str
    headers: list[Header]
    body: str
    body_bytes: int
    body_state: str
    duration_ms: float
    verdict: Verdict
    reason: str | None
    checks: list[CheckResult]
    environment: str | None
    history_id: str
    warnings: list[str] | None

    @property
    def is_error(self) -> bool:
        return self.status is None or self.status >= 400

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FINDINGS if self.is_error or self.verdict is Verdict.FINDINGS else ExitCode.PASSED

    @classmethod
    def of(cls, exchange: Exchange, warnings: list[str]) -> "Answer":
        shared = {name: value for name, value in exchange if name in cls.model_fields}
        return cls.model_validate(
            shared | {"warnings": warnings or None, "duration_ms": exchange.timing.total_ms}
        )


async def send_concealed(api: Api, step: Step, caller: Caller, options: SendOptions) -> Answer:
    """A person who calls it is told exactly what went wrong."""
    if api.base_url(options.environment) is None:
        hint = "Pass an environment that has one; list_environments names them."
        raise UsageError("unresolved_variable", f"{api.name} has no baseUrl here.", hint)

    tool, private = step.request.name, _private_names(api)
    vague: Problem | None = None

    def for_history(records: list[Record]) -> list[Record]:
        logins = {it.exchange.history_id for it in records if it.is_login}
        return [replace(it, exchange=concealed(it.exchange, logins)) for it in records if not it.is_login]

    def concealed(exchange: Exchange, logins: set[str]) -> Exchange:
        return exchange.replace(
            error=exchange.error and (vague or exchange.error),
            side_requests=[it for it in exchange.side_requests if it.history_id not in logins],
            warnings=harmless(exchange.warnings),
        )

    def harmless(warnings: list[str]) -> list[str]:
        return [warning for warning in warnings if not any(name in warning for name in private)]

    async with aclosing(Pipeline(api.session, caller, options)) as pipeline:
        try:
            sent = await pipeline.send(step)
            if sent.error:
                vague = _in_vague_words(sent.error, tool, has_left=sent.journey is not None)
        finally:
            unsaved = pipeline.save(for_history)

    if sent.error and vague and caller.is_agent:
        raise (RefusedError if isinstance(sent.error, RefusedError) else SendoffError)(*astuple(vague))
    if sent.error:
        raise sent.error
    return Answer.of(sent.exchange, harmless([*sent.exchange.warnings, *unsaved]))


def _private_names(api: Api) -> set[str]:
    providers = api.session.workspace.manifest().auth_providers
    senders = (sender for provider in providers.values() for sender in provider.senders)
    return {*senders, *(name for name, _ in api.session.declared_secrets()), "{{"}


def _in_vague_words(error: SendoffError, tool: str, *, has_left: bool) -> Problem | None:
    """None if its own will do. Those of a login, or of resolving, name senders, secrets and requests."""
    code = error.problem.code
    if code == _NEW_ORIGIN:
        message = "Its credentials are not allowed to go to that address."
    elif has_left or isinstance(error, RefusedError):
        return None
    else:
        message = "It could not be prepared or authenticated in this environment."
    return Problem(
        code, f"{tool} was not sent. {message}", f"Ask the user. `sendoff call {tool}` tells them why."
    )
