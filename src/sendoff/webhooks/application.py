"""One call to a webhook, from its headers to its answer."""

import asyncio
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from sendoff.model.errors import Problem, SendoffError
from sendoff.model.exact_json import Json
from sendoff.operations.hook_calls import Hook, HookAnswer, Hooks
from sendoff.webhooks.admission import Proof, Rate, proof_of, refuse_foreign
from sendoff.webhooks.reading import body_of, values_in
from sendoff.webhooks.replies import RefusalError, answered

_STOPPED = Problem("server_stopped", "The server is stopping.", "Steps may have run already.")
_NOT_READY = Problem(
    "webhook_unavailable", "This webhook cannot be run just now.", "The server's log says why."
)


@dataclass(frozen=True)
class Served:
    """A line of the server's log. It has a run's `answer`, or else the `cause` of a refusal."""

    path: str
    status: int
    answer: HookAnswer | None = None
    cause: str = ""


class Application:
    def __init__(self, hooks: Hooks, names: Collection[str], log: Callable[[Served], object]) -> None:
        """`names` are the host names that it may be called by, besides localhost and addresses."""
        self._hooks = hooks
        self._names = [name.lower() for name in names]
        self._log = log
        self._running: set[asyncio.Task[HookAnswer]] = set()
        self._is_stopping = False

        # Counted apart, so that a stranger's guesses do not use up the calls of those who know the secret.
        self._refusals = Rate(hooks.limits.webhook_calls_per_minute)
        self._runs = Rate(hooks.limits.webhook_calls_per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._answer(Request(scope, receive))
        await response(scope, receive, send)

    async def drain(self, grace_seconds: float) -> None:
        """Start no more runs, and return once those that are going have ended or have been cancelled."""
        self._is_stopping = True
        if self._running:
            await asyncio.wait(self._running, timeout=grace_seconds)
        for run in self._running:
            run.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _answer(self, request: Request) -> Response:
        path = request.scope["path"]
        try:
            hook, body, proof = await self._admit(request)
            # A signature covers only the body, so whoever had seen one call could add a query to it.
            query = b"" if proof == "signature" else request.scope["query_string"]
            self._runs.insist_on_room(hook.path)
            self._runs.count(hook.path)
            answer = await self._run(hook, values_in(body, request.headers.get("content-type", ""), query))
        except RefusalError as refusal:
            self._log(Served(path, refusal.response.status_code, cause=refusal.cause))
            return refusal.response

        response = answered(answer)
        self._log(Served(path, response.status_code, answer))
        return response

    async def _admit(self, request: Request) -> tuple[Hook, bytes, Proof | None]:
        address = request.client.host if request.client else ""
        refuse_foreign(request.headers, self._names)
        with self._counting_refusals(address):
            hook = self._hook_for(request)
            secret = await self._hooks.secret_of(hook)
            body = await body_of(request, self._hooks.limits)
        with self._counting_refusals(address):  # anew, or many guesses at once would all be heard
            return hook, body, proof_of(secret, request.headers, body) if secret else None

    @contextmanager
    def _counting_refusals(self, address: str) -> Iterator[None]:
        self._refusals.insist_on_room(address)
        try:
            yield
        except SendoffError as error:
            self._refusals.count(address)
            raise _unavailable(error) from None
        except RefusalError:
            self._refusals.count(address)
            raise

    def _hook_for(self, request: Request) -> Hook:
        hook = self._hooks.at(request.scope["path"])
        if hook is None:
            problem = Problem(
                "not_found", "No flow answers at this path.", "`sendoff lint` finds broken files."
            )
            raise RefusalError(HTTPStatus.NOT_FOUND, problem)
        if request.method != "POST":
            problem = Problem("method_not_allowed", "A webhook is called with POST.", "")
            raise RefusalError(HTTPStatus.METHOD_NOT_ALLOWED, problem, {"Allow": "POST"})
        return hook

    async def _run(self, hook: Hook, values: dict[str, Json]) -> HookAnswer:
        most = self._hooks.limits.webhook_runs
        if self._is_stopping:
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, _STOPPED)
        if len(self._running) >= most:
            problem = Problem(
                "limit_exceeded", f"It is busy with {most} runs (webhookRuns).", "Try again soon."
            )
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, problem, {"Retry-After": "1"})

        self._running.add(run := asyncio.create_task(self._hooks.call(hook, values)))
        run.add_done_callback(self._running.discard)
        await asyncio.wait([run])
        if run.cancelled():
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, _STOPPED)
        try:
            return run.result()
        except SendoffError as error:
            if error.problem.code == "missing_input":
                raise RefusalError(HTTPStatus.BAD_REQUEST, error.problem) from None
            raise _unavailable(error) from None


def _unavailable(error: SendoffError) -> RefusalError:
    """What is wrong with the workspace is not the caller's to know."""
    cause = f"{error.problem.message} {error.problem.hint}".strip()
    return RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, _NOT_READY, cause=cause)
