"""Carry a connection through: open it, subscribe, send, listen, and close."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial
from importlib import import_module

from sendoff.engine.extras import import_extra
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.payloads import LocateFile, Payload
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.line import Line, message_of, readable
from sendoff.engine.protocols.realtime.sse import EventSource, stream_request
from sendoff.engine.protocols.speaking import Speaker, fill
from sendoff.engine.provisions import Provisions
from sendoff.engine.variables import Renderer
from sendoff.model import exact_json
from sendoff.model.calls.connection import MODES, Connection, Mode, message_misfit
from sendoff.model.calls.outbound import JSON_TEXTS, Outbound
from sendoff.model.documents import Request
from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.validation import refusing_invalid
from sendoff.safety.recoding import refuse_unmaskable

_LINES = {"websocket": "WebSocketLine", "socketio": "SocketIoLine", "mqtt": "MqttLine", "kafka": "KafkaLine"}
"""Each is in the module that is named for its mode."""


class RealtimeSpeaker(Speaker[Connection]):
    def __init__(
        self, call: Connection, renderer: Renderer, locate: LocateFile, provisions: Provisions
    ) -> None:
        self.mode = mode = call.mode_at(renderer.fresh().text(call.url))
        _refuse(call.misfit(mode), "Leave that out, or name the mode that you mean.")
        super().__init__(call.replace(mode=mode, messages=()), renderer, locate, provisions)

        messages = (_read(fill(it.as_written(), renderer, JSON_TEXTS)) for it in call.messages)
        self.call = self.call.replace(messages=tuple(messages))
        self.schemes = MODES[mode].schemes
        self.is_http = mode == "sse"

    def envelope(self) -> Request:
        return stream_request(self.call) if self.mode == "sse" else super().envelope()

    def shown_keys(self, payload: Payload | None) -> dict[str, Json]:
        return super().shown_keys(payload) | ({"body": payload.preview} if payload else {})

    async def speak(self, errand: Errand) -> Arrival:
        if self.mode == "sse":
            return await EventSource(errand, self.call).follow()

        kind = _line_for(self.mode)
        for message in self.call.opening_messages:
            self._check(kind, message)
        line = await kind.open(errand, self.call)
        if isinstance(line, Arrival):
            return line

        async with aclosing(line):
            line.conversation.say = partial(self._say, errand, line)
            errand.log.note("Connected.")
            conversation, call = errand.open(line.conversation), self.call
            await conversation.listen(line.receive(), call.wait, call.count, self._begin(errand, line))
        return errand.ending()

    async def _begin(self, errand: Errand, line: Line) -> None:
        """Subscribing comes first, so that no answer to a message is missed."""
        async with _in_time(errand):
            for name in filter(None, self.call.subscribe):
                await line.subscribe(name)
            for message in self.call.opening_messages:
                await line.conversation.until_heard(message.after or 0)
                await line.send(message)

    async def _say(self, errand: Errand, line: Line, written: dict[str, Json]) -> None:
        """A message, or `subscribe` or `unsubscribe` with a name."""
        await line.conversation.has_begun.wait()
        match await errand.fill(written, JSON_TEXTS):
            case {"subscribe": str(name)} if name:
                action = partial(line.subscribe, name)
            case {"unsubscribe": str(name)} if name:
                action = partial(line.unsubscribe, name)
            case filled:
                message = _read(filled)
                self._check(type(line), message)
                await errand.admit_write()
                action = partial(line.send, message)
        async with _in_time(errand):
            await action()

    def _check(self, kind: type[Line], message: Outbound) -> None:
        _refuse(message_misfit(message, self.mode), "Leave that out.")
        try:
            exact_json.dumps(message.as_written()).encode()
        except UnicodeEncodeError:
            _refuse("a message is not valid UTF-8 text", "Send it as base64.")
        kind.check(message, self.call)
        if isinstance(payload := message.payload(), bytes):
            for form in (payload, readable(payload)):
                shown = message_of("sent", form).data
                refuse_unmaskable(self.provisions.session.redactor, message.as_text, shown, "a message")


def _line_for(mode: Mode) -> type[Line]:
    name = f"{__package__}.{mode}"
    is_extra = mode in ("mqtt", "kafka")
    module = import_extra(name, "brokers", MODES[mode].title) if is_extra else import_module(name)
    line: type[Line] = getattr(module, _LINES[mode])
    return line


def _read(written: dict[str, Json]) -> Outbound:
    with refusing_invalid(Outbound, code="invalid_message", whole="The message"):
        return Outbound.model_validate(written)


def _refuse(complaint: str | None, hint: str) -> None:
    if complaint:
        raise UsageError("invalid_call", f"{complaint[0].upper()}{complaint[1:]}.", hint)


@asynccontextmanager
async def _in_time(errand: Errand) -> AsyncIterator[None]:
    timeout_ms = errand.trip.timeout_ms
    try:
        async with asyncio.timeout(timeout_ms / 1000 or None):
            yield
    except TimeoutError:
        message = f"{errand.server} did not take or answer what was sent within {timeout_ms:,} ms."
        raise NetworkError("timeout", message, "Check the server, or raise settings.timeout.") from None
