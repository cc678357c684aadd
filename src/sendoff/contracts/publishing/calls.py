"""A tool's call: an ordinary send, of which nothing that an agent can read says whom it went as."""

from contextlib import aclosing
from dataclasses import astuple, replace

from sendoff.contracts.apis import Api
from sendoff.engine.auth.scheme import Credentials
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.protocols.http.outgoing import without_params
from sendoff.engine.sent import Sent
from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.errors import ExitCode, Problem, RefusedError, SendoffError, UsageError
from sendoff.model.results import CheckResult, Exchange, Header, SentRequest, Verdict
from sendoff.model.tree import Step
from sendoff.safety.redaction import MASK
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

    veil = _Veil(api)
    async with aclosing(Pipeline(api.session, caller, options)) as pipeline:
        try:
            veil.sent = sent = await pipeline.send(step)
        finally:
            unsaved = pipeline.save(veil.over_records)

    if sent.error and caller.is_agent and (vague := _in_vague_words(sent)):
        raise (RefusedError if isinstance(sent.error, RefusedError) else SendoffError)(*astuple(vague))
    if sent.error:
        raise sent.error
    return Answer.of(sent.exchange, veil.over_warnings([*sent.exchange.warnings, *unsaved]))


class _Veil:
    def __init__(self, api: Api) -> None:
        self.sent: Sent | None = None
        """None if the call was cancelled."""

        providers = api.session.workspace.manifest().auth_providers
        senders = (sender for provider in providers.values() for sender in provider.senders)
        self._private = {*senders, *(name for name, _ in api.session.declared_secrets()), "{{"}

    def over_warnings(self, warnings: list[str]) -> list[str]:
        return [warning for warning in warnings if not any(name in warning for name in self._private)]

    def over_records(self, records: list[Record]) -> list[Record]:
        logins = {it.exchange.history_id for it in records if it.is_login}
        return [replace(it, exchange=self._over(it.exchange, logins)) for it in records if not it.is_login]

    def _over(self, exchange: Exchange, logins: set[str]) -> Exchange:
        if self.sent is None or exchange.history_id != self.sent.history_id:
            return exchange  # a script's own request
        request = exchange.request
        if journey := self.sent.journey:
            request = _without(journey.outgoing.credentials, request)
        return exchange.replace(
            request=request,
            error=_in_vague_words(self.sent) or exchange.error,
            side_requests=[it for it in exchange.side_requests if it.history_id not in logins],
            warnings=self.over_warnings(exchange.warnings),
        )


def _without(credentials: Credentials, request: SentRequest) -> SentRequest:
    """An API key may be a plain name, too short and too oddly called to be masked."""
    names = {name.lower() for name in credentials.headers}
    headers = [it.replace(value=MASK) if it.name.lower() in names else it for it in request.headers]
    return request.replace(url=without_params(request.url, credentials.params), headers=headers)


def _in_vague_words(sent: Sent) -> Problem | None:
    """None if its error's own will do. Those of a login, or of resolving, name senders and secrets."""
    if sent.error is None:
        return None
    code, tool = sent.error.problem.code, sent.step.request.name
    if code == _NEW_ORIGIN:
        message = "Its credentials are not allowed to go to that address."
    elif sent.journey or isinstance(sent.error, RefusedError):
        return None
    else:
        message = "It could not be prepared or authenticated in this environment."
    return Problem(
        code, f"{tool} was not sent. {message}", f"Ask the user. `sendoff call {tool}` tells them why."
    )
