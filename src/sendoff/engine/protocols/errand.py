"""One call on its way, once the guards have passed it: all that its speaker may use."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from sendoff.engine.destinations import destinations_for
from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.http.failures import explain_failure
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.engine.protocols.http.stopwatch import Stopwatch
from sendoff.engine.protocols.http.streams import Stream
from sendoff.engine.protocols.http.transport import Arrival, Trip, Way
from sendoff.engine.protocols.speaking import Speaker, fill
from sendoff.engine.response import Spool
from sendoff.model import exact_json
from sendoff.model.errors import NetworkError, SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.messages import MessageLog
from sendoff.model.results import Certificate
from sendoff.model.settings import Limits

if TYPE_CHECKING:
    from sendoff.engine.protocols.http.client import Journey

_JSON = ("content-type", "application/json")


@dataclass
class Errand:
    speaker: Speaker[Any]
    outgoing: Outgoing
    """Its address, and its headers with auth and cookies."""

    trip: Trip
    journey: "Journey"
    log: MessageLog = field(init=False)
    _conversation: Conversation | None = None

    def __post_init__(self) -> None:
        self._provisions = self.speaker.provisions
        self._session = self._provisions.session
        self.log = self.journey.log = MessageLog(self.limits)

    @property
    def limits(self) -> Limits:
        return self._session.limits

    @property
    def server(self) -> str:
        """As a message may name it."""
        return self.trip.shown_as

    @property
    def login(self) -> tuple[str, str] | None:
        """The user name and password of its basic auth, for a protocol that has no headers."""
        scheme, _, encoded = (self.outgoing.header("authorization") or "").partition(" ")
        with suppress(ValueError):
            if scheme.lower() == "basic":
                name, _, password = b64decode(encoded).decode().partition(":")
                return name, password
        return None

    async def carry_out(self) -> Arrival:
        """If a conversation breaks off, what came is left in the journey, beside the error."""
        try:
            with self.trip.stopwatch.rest_as("wait_ms"):
                return await self.speaker.speak(self)
        except SendoffError:
            if self._conversation:
                self.journey.arrival = self.ending()
            raise
        except asyncio.CancelledError:
            if not (self._conversation and self._conversation.is_watched):
                raise
            if task := asyncio.current_task():
                task.uncancel()  # the person disconnected, and still wants it checked and recorded
            return self.ending()
        finally:
            self._session.conversations.pop(self.journey.history_id, None)

    async def way(self, url: str | None = None) -> Way:
        """How to connect, past the network guard. Another `url`, such as a broker's, passes every guard."""
        if url is None:
            return await self._session.transport.way(self.outgoing, self.trip)
        elsewhere = replace(self.outgoing, url=url)
        destinations = destinations_for(elsewhere)
        async with self.off_the_clock():
            await self._provisions.production.admit(
                destinations, changes_data=self.speaker.effect == "writes"
            )
            await self._provisions.origins.admit(elsewhere.secrets, destinations)
        return await self._session.transport.way(
            elsewhere, replace(self.trip, shown_as=destinations[0].shown_as)
        )

    async def over_http(self, outgoing: Outgoing | None = None, stream: Stream | None = None) -> Arrival:
        """Send its envelope as the ordinary request that it is, or another to the same origin."""
        stopwatch = Stopwatch() if self._conversation else self.trip.stopwatch  # later ones may overlap
        trip = replace(self.trip, stream=stream or self.trip.stream, stopwatch=stopwatch)
        return await self._session.transport.send(outgoing or self.outgoing, trip)

    async def admit_write(self) -> None:
        """Return if data may be changed there, which in production takes a yes."""
        async with self.off_the_clock():
            await self._provisions.production.admit(destinations_for(self.outgoing), changes_data=True)

    async def fill(self, written: dict[str, Json], json_texts: Collection[str] = ()) -> dict[str, Json]:
        """Fill in a message that comes later. Its secrets are held to their origins too."""
        renderer = self.speaker.renderer.fresh()
        filled = fill(written, renderer, json_texts)
        await self._provisions.origins.admit(renderer.secrets, destinations_for(self.outgoing))
        self.outgoing.secrets += renderer.secrets
        return filled

    def lift_timeout(self) -> None:
        """For a protocol that has a deadline of its own, which is then `trip.timeout_ms`."""
        if self.trip.stream.deadline:
            self.trip.stream.deadline.reschedule(None)

    def open(self, conversation: Conversation) -> Conversation:
        """The other side is there. The timeout ends here, and a person at the window sees the log."""
        self.lift_timeout()
        self._conversation = conversation
        if watcher := self.trip.stream.watcher:
            conversation.is_watched = True
            self._session.conversations[self.journey.history_id] = conversation
            watcher.conversation_opened(self.ending(), conversation.log)
        return conversation

    def ending(self) -> Arrival:
        """The response that the conversation makes, as it stands."""
        talk = self._conversation
        assert talk
        body = (talk.body or talk.received)()
        return self.answer(talk.status, talk.reason, body, talk.headers, talk.version, talk.certificate)

    def answer(
        self,
        status: int,
        reason: str,
        body: Json,
        headers: Sequence[tuple[str, str]] = (),
        version: str = "",
        certificate: Certificate | None = None,
    ) -> Arrival:
        """A `body` of bytes is kept as it is, and any other is written as JSON."""
        spool, listed = Spool(self.limits), list(headers)
        if not isinstance(body, bytes):
            body = exact_json.dumps(body).encode(errors="replace")
            listed = [*(header for header in headers if header[0].lower() != _JSON[0]), _JSON]
        spool.append(body)
        return Arrival(status, reason, version, listed, spool, certificate, self.outgoing.headers)

    def explain(self, error: Exception) -> SendoffError:
        """For a failure of DNS, TCP or TLS, which may be among its causes."""
        return explain_failure(error, self.server)

    def lost(self, cause: str = "") -> NetworkError:
        message = f"The connection to {self.server} was lost{f': {cause}' if cause else ''}."
        if not self.log.ends_with_note(message):  # reading and writing may both notice
            self.log.note(message)
        return NetworkError("connection_lost", message, "What came before is kept. Check the server's log.")

    @asynccontextmanager
    async def off_the_clock(self) -> AsyncIterator[None]:
        """A person may take their time over a question."""
        deadline, clock = self.trip.stream.deadline, asyncio.get_running_loop().time
        due, began = deadline.when() if deadline else None, clock()
        self.lift_timeout()
        try:
            with self.trip.stopwatch.paused():
                yield
        finally:
            if deadline and due is not None:
                deadline.reschedule(due + clock() - began)
