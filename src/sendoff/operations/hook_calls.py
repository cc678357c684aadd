"""What a server of webhooks asks of a workspace: the flow at a path, its secret, and a run of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sendoff.engine.options import SendOptions
from sendoff.engine.running import wait_for_run
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import typed_text
from sendoff.flows.answers import masked_data
from sendoff.flows.hook_inputs import admit
from sendoff.flows.hooks import Hook, hooks_of, secret_of
from sendoff.flows.program import Programs
from sendoff.flows.reach import programs_reached
from sendoff.flows.starting import Launch, prepare
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.flows.webhooks import is_literal
from sendoff.model.refs import Ref
from sendoff.model.runs import Run
from sendoff.model.setups import FlowSetup
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, Operation
from sendoff.operations.dispatcher import Dispatcher
from sendoff.workspace.flow_marks import marked_files

__all__ = ["Hook", "HookAnswer", "Hooks", "Terms"]


@dataclass(frozen=True)
class Terms:
    """What the person who starts the server decides. No call changes any of it."""

    environment: str | None = None
    allow_production: bool = False
    network: NetworkPolicy = NetworkPolicy()  # noqa: RUF009


class _CallHook(Arguments):
    path: str
    environment: str
    values: dict[str, Any]


class HookAnswer(Model):
    run: Run
    output: str
    """A JSON object, masked."""

    failed_steps: list[str]
    ignored: list[str]
    """The names in the call that did not become inputs."""

    ref: Ref


async def webhook(context: Context, arguments: _CallHook) -> HookAnswer:
    session = context.session
    programs, environment = Programs(context.workspace), context.workspace.environment(arguments.environment)
    programs.at(arguments.path).file.refuse_if_broken()
    given = {name: typed_text(value) for name, value in arguments.values.items()}
    admitted = admit(given, programs_reached(programs, [arguments.path]), Surroundings(session, environment))

    launch = Launch(
        FlowSetup(paths=(arguments.path,), environment=arguments.environment),
        inputs=admitted.inputs,
        options=SendOptions(allow_production=context.caller.production_unlocked),
        timeout_ms=int(session.limits.webhook_seconds * 1000),
    )
    runner = await prepare(session, context.caller, launch)
    run = await wait_for_run(runner, context.caller, context.listener)
    return HookAnswer(
        run=run,
        output=exact_json.dumps(masked_data(runner.output, session.redactor)),
        failed_steps=list(dict.fromkeys(result.name for result in runner.failures)),
        ignored=admitted.ignored,
        ref=run.ref,
    )


_WEBHOOK = Operation(webhook, Effect.SENDS, example={}, usage=None, consent=None)


class Hooks:
    """Whoever calls has an agent's restrictions, and there is nobody to ask for more."""

    def __init__(self, dispatcher: Dispatcher, terms: Terms, *, is_public: bool) -> None:
        """It `is_public` if calls can come from another machine."""
        self._is_public = is_public
        self.limits = dispatcher.session.limits
        self._dispatcher = dispatcher
        self._workspace = dispatcher.session.workspace
        self._terms = terms
        self._caller = Caller(
            "agent", "webhook", production_unlocked=terms.allow_production, network=terms.network
        )

        # Fixed now, or choosing another environment in the app would redirect a running server.
        self.environment = self._workspace.environment(terms.environment)
        self._environment_id = self.environment.id if self.environment else ""

    async def inspect(self) -> list[Hook]:
        """All of them. It raises unless each can be served safely."""
        if self.environment and self.environment.production and not self._terms.allow_production:
            message = f'"{self.environment.name}" is a production environment.'
            raise RefusedError("production_refused", message, "If you mean to, pass --allow-production.")
        hooks = hooks_of(self._workspace)
        if not hooks:
            hint = next(iter(self.warnings()), "Give one a webhook with `sendoff flow webhook FILE`.")
            raise UsageError("no_webhooks", "No flow here has a webhook.", hint)
        for hook in hooks:
            await self.secret_of(hook)
        return hooks

    def warnings(self) -> list[str]:
        broken = (file.problem for file in marked_files(self._workspace, "webhook"))
        literal = (hook for hook in hooks_of(self._workspace) if is_literal(hook.webhook.secret))
        return [
            *(problem.message for problem in broken if problem),
            *(
                f"{hook.file.location} has its secret in the file. Use a {{{{variable}}}}."
                for hook in literal
            ),
        ]

    def at(self, path: str) -> Hook | None:
        """As the files are now."""
        return next((hook for hook in hooks_of(self._workspace) if hook.path == path.rstrip("/")), None)

    async def secret_of(self, hook: Hook) -> str | None:
        """None if it may be called without one. It raises if it may not be called at all."""
        if hook.problem:
            raise UsageError.of(hook.problem)
        session = self._dispatcher.session
        await session.learn_secrets()
        secret = secret_of(session, hook, self._workspace.environment(self._environment_id))
        if secret is None and self._is_public:
            raise RefusedError(
                "webhook_unprotected",
                f"{hook.path} in {hook.file.location} has no secret, so it is served only on loopback.",
                "Give it one with `sendoff flow webhook FILE --secret NAME`.",
            )
        return secret

    async def call(self, hook: Hook, values: Mapping[str, Json]) -> HookAnswer:
        arguments = _CallHook(path=hook.file.location, environment=self._environment_id, values=dict(values))
        return await self._dispatcher.run(_WEBHOOK, arguments, self._caller)
