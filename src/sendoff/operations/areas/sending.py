"""Sending one request."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.engine.sent import Sent
from sendoff.model.bodies import FileBody
from sendoff.model.content import LiveExchange
from sendoff.model.documents import Request
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.operations.areas.trust import trust_typed
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    Decoded,
    EnvironmentName,
    Sized,
    Variables,
)
from sendoff.operations.calling import send_call, send_for_tool
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Listener, Usage, operation
from sendoff.operations.request_fields import FieldsOrSnippet
from sendoff.workspace import disk

_AS_THE_API_TOOLS_SAY = {"provider": "collection", "spec": "collection", "operation_id": "endpoint"}


class SendRequest(Sized, FieldsOrSnippet):
    collection: AnyText = Field(default="", description="The saved request's collection, by name or id.")
    request: AnyText = Field(default="", description="The saved request's name or id. Or give url instead.")
    endpoint: AnyText = Field(default="", description="Or one from list_endpoints.")
    params: Annotated[dict[str, Json], Decoded] = Field(default={}, description="The endpoint's, by name.")
    environment: EnvironmentName = None
    variables: Variables = Field(default={}, description="Values for this send only.")
    sender: AnyText = Field(default="", description="An identity of its auth provider.")
    allow_production: AllowProduction = False

    @classmethod
    def listed_as(cls, given: str) -> str:
        name = super().listed_as(given)
        return _AS_THE_API_TOOLS_SAY.get(name, name)

    def step(self, context: Context) -> Step:
        if sum(map(bool, (self.request, self.endpoint, self.url, self.snippet))) != 1:
            hint = (
                "For a saved request, pass collection and request. Otherwise pass url, and method if not GET."
            )
            raise UsageError("invalid_arguments", "Pass either request or url or snippet or endpoint.", hint)
        if self.endpoint:
            return self._step_of_endpoint(context)
        if self.params:
            raise UsageError("invalid_arguments", "Only an endpoint takes params.", "Put a query in the url.")

        collections, given = context.workspace.collections, self.new_request()
        if self.request:
            saved = collections.step(collections.find_request(self.collection, self.request))
            return Step(self.apply(given, to=saved.request), saved.ancestors, saved.ref)
        return Step(
            given, collections.folders_around(collections.find(self.collection)) if self.collection else ()
        )

    def _step_of_endpoint(self, context: Context) -> Step:
        from sendoff.contracts.apis import find_api  # the app starts without these
        from sendoff.contracts.overrides import given_for

        api = find_api(context.session, self.collection)
        endpoint = api.endpoint(self.endpoint)
        step = api.step(endpoint, given_for(endpoint, self.params))
        return replace(step, request=self.apply(self.new_request(), to=step.request))

    def options(self, context: Context) -> SendOptions:
        environment = context.workspace.environment(self.environment)
        return SendOptions(environment, self.allow_production, self.variables, sender=self.sender)

    def with_notes(self, exchange: Exchange) -> Exchange:
        """What was ignored in a snippet is a warning about the send."""
        return (
            exchange.replace(warnings=[*self.parsed.notes, *exchange.warnings]) if self.parsed else exchange
        )


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Send a request",
        when="you need one response. Write secrets as {{name}}.",
        when_not="for several saved requests in order; use run_collection.",
        keywords="call fetch hit try http get post api endpoint execute put patch response",
        minimal=True,
        declares_output=True,
    ),
    example={"collection": "Shop", "request": "Health", "environment": "Local"},
)
async def send_request(context: Context, arguments: SendRequest) -> Exchange:
    """Sends a saved request, an endpoint, a url or a snippet. Gives status, body and checks."""
    exchange = await send_for_tool(context, arguments.options(context), arguments.step(context))
    return arguments.with_notes(exchange)


class SendFromTerminal(SendRequest):
    settings: HttpSettings = HttpSettings()
    trust_scripts: bool = False
    body_file: Path | None = None
    """A file anywhere on this machine, to send as the body."""

    output: Path | None = None
    """Where to write the body's own bytes, unmasked."""


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"request": "Health"})
async def send_from_terminal(context: Context, arguments: SendFromTerminal) -> Exchange:
    """As `send_request`, with what only a person may choose: connection settings, and a file for the body."""
    step = arguments.step(context)
    options = replace(
        arguments.options(context),
        settings=arguments.settings,
        trust_scripts=arguments.trust_scripts,
        chosen_files=arguments.parsed.files if arguments.parsed else (),
    )
    if arguments.body_file:
        body = FileBody(type="file", path=str(arguments.body_file))
        method = step.request.method if arguments.method or arguments.request else "POST"
        step = replace(step, request=step.request.replace(method=method, body=body, json_body=None))
        options = replace(options, chosen_files=(*options.chosen_files, body.path))

    sent = await send_call(context, options, step)
    if arguments.output and sent.body:
        with (
            disk.writing(f"the response, which did arrive, to {arguments.output}"),
            arguments.output.open("wb") as file,
        ):
            file.writelines(sent.body.chunks())
    return arguments.with_notes(sent.exchange)


class SendDraft(Arguments):
    draft: Request
    base: Request | None = None
    """The request as the editor opened it. A script that differs from it was typed, and is trusted."""

    ref: Ref | None = None
    """The saved request that it is a draft of, or the folder or collection that a new one inherits from."""

    environment: str | None = None
    sender: str = ""


@operation(Effect.SENDS | PERSON_UNMASKED, example={"draft": {"url": "{{baseUrl}}/health"}})
async def send_draft(context: Context, arguments: SendDraft) -> LiveExchange:
    """Sends a request as it stands in the editor. The live response is unmasked, and holds any error.

    Cancelling it once an event stream has opened ends the stream, and gives what came.
    """
    if arguments.base:
        trust_typed(context, arguments.draft, arguments.base)
    collections, ref = context.workspace.collections, arguments.ref
    folders = collections.folders_at(ref)
    step = Step(arguments.draft, folders, ref if ref and ref.kind == "request" else None)
    options = SendOptions(context.workspace.environment(arguments.environment), sender=arguments.sender)
    return (await _send(context, options, step, context.listener)).unmasked()


async def _send(context: Context, options: SendOptions, step: Step, listener: Listener | None = None) -> Sent:
    from sendoff.engine.pipeline import send_once  # the app starts without it

    return await send_once(context.session, context.caller, options, step, listener)
