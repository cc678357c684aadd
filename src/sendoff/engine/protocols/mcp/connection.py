"""JSON-RPC over one link. It lives in a task of its own, so that it can outlast the call that opened it."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count

import anyio
import anyio.abc
from mcp.shared.dispatcher import CallOptions
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from mcp.shared.transport_context import TransportContext
from mcp_types import METHOD_NOT_FOUND

from sendoff.engine.protocols.mcp.link import Link
from sendoff.engine.protocols.mcp.trace import Follower, Tap, Trace
from sendoff.model.exact_json import Json
from sendoff.model.messages import MessageLog

Result = dict[str, Json]

_NEVER_CANCELLED = ("initialize", "server/discover")
_OUTPUT_SECONDS = 0.5


class BrokenError(Exception):
    """No answer can come. Its `__cause__`, if it has one, says why."""


class Connection:
    def __init__(self, link: Link, whole_log: MessageLog | None) -> None:
        self.link = link
        self.trace = Trace(whole_log)
        self._dispatcher: JSONRPCDispatcher[TransportContext] | None = None
        self._request_ids = count(1)
        self._failure: BaseException | None = None
        self._is_open = True
        self._life = anyio.CancelScope()
        self._is_settled = asyncio.Event()
        self._task = asyncio.create_task(self._live())

    @property
    def is_open(self) -> bool:
        return self._is_open

    @contextmanager
    def followed_by(self, follower: Follower) -> Iterator[None]:
        with self.trace.followed_by(follower):
            try:
                yield
            finally:
                self._note_output()

    async def request(
        self, method: str, params: Mapping[str, Json], headers: dict[str, str], follower: Follower
    ) -> Result:
        """Raises the SDK's `MCPError` for an error that the server gave, and `BrokenError` for any other."""
        await self._is_settled.wait()
        request_id = next(self._request_ids)
        follower.request_ids.add(request_id)
        options = CallOptions(
            request_id=request_id, headers=headers, cancel_on_abandon=method not in _NEVER_CANCELLED
        )
        if method == "tools/call":
            options["on_progress"] = _ignore  # the trace shows it
        try:
            if self._dispatcher:
                return await self._dispatcher.send_raw_request(method, params, options)
        except ConnectionClosedError as error:
            if self.link.transport == "http" and self._is_open:  # there, each request has its own connection
                raise BrokenError from error.__cause__
        await self.aclose()
        raise BrokenError from self._failure

    async def notify(self, method: str, headers: dict[str, str]) -> None:
        if self._dispatcher:
            await self._dispatcher.notify(method, None, CallOptions(headers=headers))

    def abandon(self, failure: Exception | None = None) -> None:
        """Begin to close, without waiting for that."""
        self._failure = self._failure or failure
        self._is_open = False
        self._life.cancel()

    async def aclose(self) -> None:
        self.abandon()
        await asyncio.wait([self._task])  # which, unlike awaiting it, does not pass a cancellation on

    async def _live(self) -> None:
        try:
            with self._life:
                await self._converse()
        except Exception as error:
            self._failure = self._failure or error
        finally:
            self._is_open = False
            self._is_settled.set()
            self._note_output()
            self.trace.note("The connection is closed.")

    async def _converse(self) -> None:
        async with self.link.opened(self.abandon) as (reading, writing), anyio.create_task_group() as tasks:
            dispatcher = JSONRPCDispatcher[TransportContext](
                Tap(reading, partial(self.trace.record, "received")),
                Tap(writing, partial(self.trace.record, "sent")),
            )

            async def run(task_status: anyio.abc.TaskStatus[None]) -> None:
                await dispatcher.run(_answer, _ignore, task_status=task_status)
                self._is_open = False
                tasks.cancel_scope.cancel()

            await tasks.start(run)
            self._dispatcher = dispatcher
            self._is_settled.set()
            while True:
                await anyio.sleep(_OUTPUT_SECONDS)
                self._note_output()

    def _note_output(self) -> None:
        for line in self.link.take_output():
            self.trace.note(line, "stderr")


async def _answer(_: object, method: str, __: object) -> Result:
    """Sendoff declares no capability, so a server may only ask whether it is there."""
    if method != "ping":
        raise MCPError(METHOD_NOT_FOUND, f"Sendoff does not offer {method}.")
    return {}


async def _ignore(*_: object, **__: object) -> None:
    pass
