"""Starting, resetting and stopping sandboxes and mocks, which only a person does."""

import asyncio
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from pydantic import Field, SecretStr

from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.origins import origin_pattern
from sendoff.model.sandbox import USUAL_WEBHOOK_SECRET, Status, Stored
from sendoff.operations.arguments import AnyText, Arguments, Name
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.sandbox_arguments import NamesSandbox, document_of
from sendoff.sandbox.control.orders import Plain, Read

if TYPE_CHECKING:
    from sendoff.sandbox.stand_in import StandIn

_LOCAL_STATE = Effect.READS | Effect.PERSON_ONLY


class Hosts(Arguments):
    name: AnyText = ""
    port: int = Field(default=0, ge=0, le=65_535)
    allowed_origins: list[str] = []


class SandboxUp(Hosts):
    spec: AnyText = ""
    seed: int = 0
    records: int = Field(default=3, ge=0, le=1000)
    credential: SecretStr = SecretStr("")
    webhook_url: AnyText = ""
    webhook_secret: SecretStr = SecretStr("")


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"spec": "specs/shop.yaml"})
async def sandbox_up(context: Context, arguments: SandboxUp) -> Status:
    """Serves an OpenAPI document on loopback, with state, until it is stopped or the workspace is closed."""
    from sendoff.sandbox.api.service import Seeding
    from sendoff.sandbox.posting import posting_to
    from sendoff.sandbox.sandbox import Sandbox, Setup

    session, document = context.session, await document_of(context, arguments.spec)
    if not (document.definition.endpoints or document.definition.webhooks):
        raise UsageError("nothing_to_serve", f"{document.name} has no endpoints.", "Add some under paths.")

    setup = Setup(
        Seeding(arguments.seed, arguments.records),
        arguments.credential.get_secret_value(),
        posting_to(arguments.webhook_url, session, context.caller) if arguments.webhook_url else None,
        arguments.webhook_secret.get_secret_value() or USUAL_WEBHOOK_SECRET,
    )
    for secret in (arguments.credential, arguments.webhook_secret):
        session.redactor.learn(secret.get_secret_value(), slot=object())
    sandbox = Sandbox(document, session.limits, session.redactor, setup)
    return await _start(context, sandbox, PurePosixPath(document.name).stem, arguments)


class MockUp(Hosts):
    collection: Name


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"collection": "Shop"})
async def mock_up(context: Context, arguments: MockUp) -> Status:
    """Serves a collection's saved examples on loopback, until it is stopped or the workspace is closed."""
    from sendoff.sandbox.mock import Mock, saved_in
    from sendoff.sandbox.stand_in import StandIn

    session, node = context.session, context.workspace.collections.find(arguments.collection)
    mock = Mock(partial(saved_in, context.workspace, node.id))
    if not mock.routes:
        hint = "Save a response as an example, or serve its document with `sendoff sandbox up`."
        raise UsageError("nothing_to_serve", f'"{node.name}" has no saved examples.', hint)
    return await _start(
        context, StandIn(node.name, mock, session.limits, session.redactor), node.name, arguments
    )


async def _start(context: Context, stand_in: "StandIn", usual_name: str, arguments: Hosts) -> Status:
    from sendoff.operations.listening import listening
    from sendoff.sandbox.control.directory import Directory
    from sendoff.sandbox.control.serving import serve
    from sendoff.workspace.naming import slug

    session, origins = context.session, list(map(origin_pattern, arguments.allowed_origins))
    name, listener = arguments.name.strip() or slug(usual_name), listening(arguments.port)
    ready = asyncio.Future[Status]()
    task = asyncio.create_task(
        serve(stand_in, name, listener, origins, Directory(session.home), ready.set_result)
    )
    session.services.add(task)
    task.add_done_callback(session.services.discard)
    task.add_done_callback(lambda _: listener.close())

    either: list[asyncio.Future[Any]] = [ready, task]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    if task.done():
        task.result()  # which raises whatever kept it from starting
    return ready.result()


class Running(Model):
    sandboxes: list[Status]


@operation(_LOCAL_STATE, example={})
async def sandbox_status(context: Context, arguments: NamesSandbox) -> Running:
    """Gives each of this user's running sandboxes and mocks, with its mode and faults."""
    from sendoff.sandbox.control.directory import Directory
    from sendoff.sandbox.control.remote import ask

    directory = Directory(context.session.home)
    listings = [directory.find(arguments.sandbox)] if arguments.sandbox else directory.running()
    asked = await asyncio.gather(
        *(ask(it, Plain(do="status"), Status) for it in listings), return_exceptions=True
    )
    return Running(sandboxes=[it for it in asked if isinstance(it, Status)])  # the others stopped meanwhile


class ReadsState(NamesSandbox):
    limit: int = Field(default=200, ge=1)


@operation(_LOCAL_STATE, example={})
async def sandbox_state(context: Context, arguments: ReadsState) -> Stored:
    """Gives the records that a sandbox holds, the latest written first."""
    return await arguments.ask(context, Read(do="state", limit=arguments.limit), Stored)


@operation(Effect.DESTROYS | Effect.PERSON_ONLY, example={})
async def sandbox_reset(context: Context, arguments: NamesSandbox) -> Status:
    """Puts a sandbox back as it started: seeded data, and no journal, faults or mode."""
    return await arguments.ask(context, Plain(do="reset"), Status)


@operation(Effect.DESTROYS | Effect.PERSON_ONLY, example={})
async def sandbox_down(context: Context, arguments: NamesSandbox) -> Status:
    """Stops a sandbox or a mock, whichever process serves it."""
    return await arguments.ask(context, Plain(do="down"), Status)
