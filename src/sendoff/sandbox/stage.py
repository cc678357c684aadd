"""Takes a request through the journal and the faults to whatever answers it, and acts the faults out."""

import asyncio
import socket
import struct
import sys
from collections.abc import Callable
from math import ceil
from time import monotonic

from aiohttp import web

from sendoff.model.errors import LimitError, SendoffError, unexpected
from sendoff.model.faults import Fault
from sendoff.model.settings import Limits
from sendoff.safety.redaction import Redactor
from sendoff.sandbox.faults import Faults
from sendoff.sandbox.hosting import Headers, response_of
from sendoff.sandbox.journal import ABANDONED, BROKEN, Entry, Journal
from sendoff.sandbox.messages import JSON, Answer, Call, Responder, encoded, plain_refusal

_PIECES_OF_A_SLOW_BODY = 20
_MISSING_BYTES = 64
_NO_LINGER = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)


class Stage:
    def __init__(self, responder: Responder, limits: Limits, redactor: Redactor, seed: int = 0) -> None:
        self.responder = responder
        self.faults = Faults(limits, seed)
        self.journal = Journal(limits, redactor)
        self.on_arrival: Callable[[], None] = lambda: None
        self._limits = limits

    async def handle(self, request: web.BaseRequest, more: Headers) -> web.StreamResponse:
        headers = {name.decode().lower(): value.decode("latin-1") for name, value in request.raw_headers}
        call = Call(request.method, request.rel_url.raw_path, list(request.query.items()), headers)
        is_whole = not request.body_exists or await self._read_body(request, call)
        entry = self.journal.add(call, self.responder.template_of(call))
        self.on_arrival()
        try:
            if not is_whole:
                error = LimitError("The body", "sandboxBodyBytes", self._limits.sandbox_body_bytes)
                return response_of(_noted(entry, self.responder.refusal(call, 413, str(error))), more)
            for fault in self.faults.met_by(entry, self.journal):
                entry.fault = fault.kind
                if fault.kind != "latency":
                    return await self._fail(fault, request, call, entry, more)
                await asyncio.sleep(fault.delay_seconds)
            return response_of(_noted(entry, self._carry_out(call, entry)), more)
        except (asyncio.CancelledError, ConnectionError):
            entry.ending, entry.answered = ABANDONED, None
            raise

    async def _read_body(self, request: web.BaseRequest, call: Call) -> bool:
        if call.headers.get("expect", "").lower() == "100-continue" and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = bytearray()
        while chunk := await request.content.readany():
            body += chunk
            if len(body) > self._limits.sandbox_body_bytes:
                return False
        call.body = bytes(body)
        return True

    def _carry_out(self, call: Call, entry: Entry) -> Answer:
        try:
            answer = self.responder.answer(call)
        except Exception as error:
            problem = (error if isinstance(error, SendoffError) else unexpected(error)).problem
            return plain_refusal(500, problem.message, hint=problem.hint)
        entry.is_replay = answer.is_replay
        entry.is_carried_out = answer.status < 400 and not answer.is_replay
        return answer

    async def _fail(
        self, fault: Fault, request: web.BaseRequest, call: Call, entry: Entry, more: Headers
    ) -> web.StreamResponse:
        if fault.applied:
            self._carry_out(call, entry)
        if fault.kind in ("error", "rate_limit"):
            return response_of(_noted(entry, self._error(fault, call, entry)), more)
        if fault.kind in ("hang", "connection_reset"):
            await asyncio.sleep(self._limits.sandbox_hang_seconds if fault.kind == "hang" else 0)
            entry.ending, entry.answered = BROKEN, monotonic()
            return _reset(request)

        answer = self._carry_out(call, entry)
        if fault.kind == "slow_body":
            response = await _dripped(request, answer, more, fault.delay_seconds)
            _noted(entry, answer)
            return response

        entry.ending, entry.answered = BROKEN, monotonic()
        status = 200 if answer.status == 204 else answer.status  # which may have no body to spoil
        if fault.kind == "malformed_body":
            # Half of an object is never JSON, but half of a number would be.
            return response_of(
                Answer(status, answer.headers, answer.body[: len(answer.body) // 2] + b'{"'), more
            )
        return await _cut_short(request, Answer(status, answer.headers, answer.body), more)

    def _error(self, fault: Fault, call: Call, entry: Entry) -> Answer:
        is_limit = fault.kind == "rate_limit"
        status = fault.status or (429 if is_limit else 500)
        if fault.body is None:
            answer = self.responder.refusal(call, status, f"The sandbox's {fault.kind} fault struck.")
        else:
            answer = Answer(status, [("Content-Type", fault.content_type or JSON)], encoded(fault.body))

        answer.headers = [it for it in answer.headers if it[0].lower() != "retry-after"]
        if fault.retry_after is not None or is_limit:
            entry.retry_after = 1 if fault.retry_after is None else ceil(fault.retry_after / 1000)
            answer.headers.append(("Retry-After", str(entry.retry_after)))
        return answer


def _noted(entry: Entry, answer: Answer) -> Answer:
    entry.ending, entry.note, entry.answered = str(answer.status), answer.note, monotonic()
    return answer


def _reset(request: web.BaseRequest) -> web.StreamResponse:
    """Closing without lingering sends a TCP reset. The response goes nowhere."""
    if transport := request.transport:
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
        transport.abort()
    return web.Response()


async def _dripped(
    request: web.BaseRequest, answer: Answer, more: Headers, seconds: float
) -> web.StreamResponse:
    response = web.StreamResponse(status=answer.status, headers=[*answer.headers, *more])
    response.content_length = len(answer.body)
    size = ceil(len(answer.body) / _PIECES_OF_A_SLOW_BODY) or 1
    pieces = [answer.body[start : start + size] for start in range(0, len(answer.body), size)]
    if not pieces:
        await asyncio.sleep(seconds)

    await response.prepare(request)
    for piece in pieces:
        await asyncio.sleep(seconds / len(pieces))
        await response.write(piece)
    return response


async def _cut_short(request: web.BaseRequest, answer: Answer, more: Headers) -> web.StreamResponse:
    response = web.StreamResponse(status=answer.status, headers=[*answer.headers, *more])
    response.content_length = len(answer.body) + _MISSING_BYTES
    response.force_close()
    await response.prepare(request)
    await response.write(answer.body)
    return response
