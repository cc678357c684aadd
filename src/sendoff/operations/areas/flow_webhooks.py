"""Putting a flow behind a webhook."""

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.flows.files import Flow, Webhook
from sendoff.model.flows.webhooks import flaws_of_path, is_literal, path_of
from sendoff.model.refs import Ref
from sendoff.model.templates import placeholder_for
from sendoff.operations.arguments import AnyText, Confirmable
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.deployments import HookedFlow, hook_of, refuse
from sendoff.operations.flow_arguments import FlowPath
from sendoff.operations.request_views import PlaceholderNote
from sendoff.workspace.flow_marks import marked_files
from sendoff.workspace.flow_reading import FlowFile, webhooks_in

_SECRET_NAME = "webhookSecret"


class SetWebhook(Confirmable):
    file: FlowPath
    path: AnyText | None = Field(default=None, description="Where it is called. By default /hooks/<file>.")
    secret: AnyText | None = Field(
        default=None, description='A {{VARIABLE}} whose value callers must know; "" is for none.'
    )
    remove: bool = Field(default=False, description="Take the webhook away.")


class Hooked(Model):
    file: str
    webhook: HookedFlow | None
    placeholders: list[PlaceholderNote]
    hint: str | None
    ref: Ref


def _hook_lost(context: Context, arguments: SetWebhook) -> str | None:
    file = context.workspace.tests.find(arguments.file)
    webhook = file.flow.webhook
    if webhook and arguments.remove:
        return f"remove the webhook {path_of(webhook, file.location)} from {file.location}"
    if webhook and webhook.secret and arguments.secret == "":
        return f"let {path_of(webhook, file.location)} be called without a secret"
    return None


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Put a flow behind a webhook",
        when="another system should start a flow by an HTTP call, and get its output.",
        when_not="to offer it to agents; use flow_expose.",
        keywords="hook endpoint trigger url serve deploy incoming callback",
    ),
    example={"file": "order-round-trip.yaml", "path": "/hooks/order", "secret": "{{webhookSecret}}"},
    consent=_hook_lost,
)
async def flow_webhook_set(context: Context, arguments: SetWebhook) -> Hooked:
    """Writes or removes a flow's webhook block. `sendoff serve flows` then runs the flow when its path is
    called. A secret that is no {{variable}} is not kept: a variable takes its place.
    """
    tests = context.workspace.tests
    file = tests.find(arguments.file)
    is_replaced = not arguments.remove and is_literal(arguments.secret or "")
    secret = placeholder_for(_SECRET_NAME) if is_replaced else arguments.secret
    webhook = None if arguments.remove else _webhook(context, file, arguments.path, secret)

    file = tests.edit(file.location, Flow, lambda flow: flow.replace(webhook=webhook))
    hook = hook_of(context, file)
    return Hooked(
        file=tests.short(file.location),
        webhook=hook,
        placeholders=[PlaceholderNote(name=_SECRET_NAME, found_in="webhook")] if is_replaced else [],
        hint=_how_to_serve(hook) if hook else None,
        ref=Ref(kind="test", path=file.location),
    )


def _webhook(context: Context, file: FlowFile, path: str | None, secret: str | None) -> Webhook:
    """Its path is always written, so that moving the file does not move the webhook."""
    before = file.flow.webhook or Webhook()
    webhook = Webhook(
        path=path_of(before if path is None else Webhook(path=path), file.location),
        secret=before.secret if secret is None else secret,
    )
    refuse(flaws_of_path(webhook, file.location, webhooks_in(marked_files(context.workspace, "webhook"))))
    return webhook


def _how_to_serve(hook: HookedFlow) -> str:
    first = f"`sendoff secret set {hook.variable}` gives the secret its value. " if hook.variable else ""
    return f"{first}`sendoff serve flows` serves it."
