"""Serve a sandbox or a mock, and take its orders on a second port that only its owner has the token for."""

import asyncio
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing, suppress

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import SendoffError, UsageError, unexpected
from sendoff.model.sandbox import Deliveries, Status
from sendoff.sandbox.control.directory import Directory, Listing
from sendoff.sandbox.control.orders import (
    Arm,
    ClearFaults,
    Description,
    Emit,
    Envelope,
    Order,
    Plain,
    Read,
    Reply,
    SetMode,
)
from sendoff.sandbox.hosting import hosted
from sendoff.sandbox.messages import encoded
from sendoff.sandbox.sandbox import Sandbox
from sendoff.sandbox.scenarios.binding import Binding
from sendoff.sandbox.scenarios.built_in import bound
from sendoff.sandbox.stand_in import StandIn

_SECONDS_FOR_AN_ORDER = 10


async def serve(
    stand_in: StandIn,
    name: str,
    listener: socket.socket,
    origins: Sequence[str],
    directory: Directory,
    on_ready: Callable[[Status], None],
) -> None:
    """Until it is cancelled, or ordered down."""
    async with AsyncExitStack() as stack:
        stack.push_async_callback(stand_in.reset)  # which gives up on webhooks that are still waiting
        private = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        url = await stack.enter_async_context(hosted(stand_in.stage.handle, listener, origins))
        desk = _Desk(stand_in, stack.enter_context(directory.listed(name, url, private.getsockname()[1])))
        stack.enter_context(closing(await asyncio.start_server(desk.attend, sock=private)))
        on_ready(desk.status())
        await desk.is_ordered_down.wait()
    desk.is_down.set()


class _Desk:
    def __init__(self, stand_in: StandIn, listing: Listing) -> None:
        self.is_ordered_down = asyncio.Event()
        self.is_down = asyncio.Event()
        self._stand_in = stand_in
        self._listing = listing

    def status(self) -> Status:
        return self._stand_in.status(self._listing.name, self._listing.url)

    async def attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Whoever lacks the token is told nothing."""
        with closing(writer), suppress(OSError, ValueError):
            async with asyncio.timeout(_SECONDS_FOR_AN_ORDER):
                if not secrets.compare_digest(
                    (await reader.readline()).strip(), self._listing.token.encode()
                ):
                    return
                message = await reader.read()
            writer.write(encoded(exact_json.dumps((await self._reply_to(message)).as_written())))
            await writer.drain()

    async def _reply_to(self, message: bytes) -> Reply:
        try:
            result = await self._obey(Envelope.model_validate(exact_json.loads(message)).order)
            return Reply(result=result.model_dump())
        except Exception as error:
            return Reply(problem=(error if isinstance(error, SendoffError) else unexpected(error)).problem)

    async def _obey(self, order: Order) -> Model:
        stand_in = self._stand_in
        match order:
            case Read(do="requests"):
                return stand_in.requests(order.matcher, order.limit)
            case Arm():
                stand_in.arm(order.fault)
            case ClearFaults():
                stand_in.stage.faults.clear(order.method, order.path)
            case Plain(do="reset"):
                await stand_in.reset()
            case Plain(do="down"):
                last = self.status()
                self.is_ordered_down.set()
                await self.is_down.wait()  # so that its port is free by the time that the reply is read
                return last
            case Plain(do="status"):
                pass
            case _ if isinstance(stand_in, Sandbox):
                return await _obey_as_sandbox(stand_in, order) or self.status()
            case _:
                message = f'"{self._listing.name}" is a mock, which has no document, state or modes.'
                raise UsageError("not_a_sandbox", message, "Start a sandbox with `sendoff sandbox up SPEC`.")
        return self.status()


async def _obey_as_sandbox(sandbox: Sandbox, order: Order) -> Model | None:
    match order:
        case Read():
            return sandbox.stored(order.limit)
        case Emit():
            return Deliveries(deliveries=await sandbox.emit(order.event, order.data))
        case SetMode(scenario=chosen):
            sandbox.set_mode(
                bound(chosen, Binding(sandbox, order.endpoint)) if isinstance(chosen, str) else chosen
            )
        case Plain(do="clear mode"):
            sandbox.clear_mode()
        case Plain(do="verify"):
            return await sandbox.verify()
        case _:
            document, seeding = sandbox.service.document, sandbox.setup.seeding
            return Description(
                name=document.name, document=document.data, seed=seeding.seed, records=seeding.records
            )
    return None
