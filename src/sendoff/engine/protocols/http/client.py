"""Carry a request to its final response: guards, cookies and the wire, once for each redirect."""

import asyncio
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from sendoff.engine.auth.scheme import Signer
from sendoff.engine.destinations import destinations_for
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.cookies import Jar, without_overridden
from sendoff.engine.protocols.http.framing import message_of
from sendoff.engine.protocols.http.outgoing import Outgoing, without_params
from sendoff.engine.protocols.http.redirects import REDIRECT_STATUSES, redirected
from sendoff.engine.protocols.http.stopwatch import Stopwatch
from sendoff.engine.protocols.http.transport import Arrival, Trip
from sendoff.engine.send_approval import SendApproval
from sendoff.engine.session import Session
from sendoff.engine.tracer import Tracer
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import LimitError, NetworkError
from sendoff.model.messages import MessageLog
from sendoff.model.origins import UNVERIFIED, origin_of
from sendoff.model.results import Redirect
from sendoff.model.settings import HttpSettings
from sendoff.model.wording import counted
from sendoff.safety.guards import Destination, OriginGuard, ProductionGuard
from sendoff.safety.names import split_scheme


@dataclass
class Journey:
    """A request's progress, which is worth reporting also when it ends in an error."""

    outgoing: Outgoing
    approval: SendApproval | None = None
    history_id: str = ""
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    tracer: Tracer | None = None
    redirects: list[Redirect] = field(default_factory=list)
    sent_headers: list[tuple[str, str]] | None = None
    arrival: Arrival | None = None
    issuer: str = ""
    """The origin that gave the last response."""

    challenged: list[Outgoing] = field(default_factory=list)
    """The attempts that were answered with 401, and then made again with an answer."""

    log: MessageLog | None = None
    signed_params: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)

    def name_its_span(self) -> None:
        """Only a span that is kept is worth naming, and a header that was typed out wins."""
        if self.tracer and self.tracer.key and not self.outgoing.has_header("traceparent"):
            self.outgoing.headers.append(("traceparent", self.tracer.traceparent(self.history_id)))

    @property
    def was_refused(self) -> bool:
        """Whether its own origin answered 401, and did nothing on the way that a repeat would do twice."""
        if self.arrival is None or self.arrival.status != HTTPStatus.UNAUTHORIZED:
            return False
        origins = {self.issuer.removeprefix(UNVERIFIED), *(origin_of(hop.url) for hop in self.redirects)}
        return len(origins) == 1 and not (self.redirects and self.outgoing.changes_data)


@dataclass(frozen=True)
class HttpClient:
    session: Session
    policy: NetworkPolicy
    production: ProductionGuard
    origins: OriginGuard
    jar: Jar
    forced: HttpSettings
    """Settings from the command line, which beat all others."""

    async def travel(self, journey: Journey) -> None:
        """Send, follow any redirects, and leave the final response in `journey.arrival`."""
        outgoing = journey.outgoing
        settings = self._settings(outgoing.overrides)
        self._learn_credentials(outgoing)
        if settings.traceparent:
            journey.name_its_span()

        while True:
            arrival = await self._hop(outgoing, settings, journey)
            location = next((value for name, value in arrival.headers if name.lower() == "location"), None)
            if arrival.status not in REDIRECT_STATUSES or not location or settings.follow_redirects is False:
                journey.arrival = arrival
                return

            self._check_redirect_count(len(journey.redirects) + 1, settings)
            journey.redirects.append(Redirect(status=arrival.status, url=outgoing.url, location=location))
            names = self.session.redactor.names
            location = without_params(location, journey.signed_params)  # servers often repeat the query
            outgoing = redirected(outgoing, arrival.status, location, names, settings)

    async def clear(self, journey: Journey) -> None:
        """Put its first hop to every guard, and send nothing."""
        outgoing = journey.outgoing
        destinations = destinations_for(outgoing)
        trip = Trip(self._settings(outgoing.overrides), self.policy, Stopwatch(), destinations[0].shown_as)
        await self.production.admit(destinations, changes_data=outgoing.changes_data)
        if outgoing.speaker is None or outgoing.speaker.call.kind != "mcp":  # which may have no address
            with suppress(NetworkError):  # a host that cannot be found is a result, when its turn comes
                await self.session.transport.way(outgoing, trip)
        await self._admit(outgoing, destinations, journey)

    async def _admit(self, outgoing: Outgoing, destinations: list[Destination], journey: Journey) -> None:
        await self.production.admit(destinations, changes_data=outgoing.effect == "writes")
        await self.origins.admit(outgoing.secrets, destinations)
        if journey.approval:
            await journey.approval.obtain(
                outgoing,
                destinations,
                is_production=self.production.guards(destinations),
                is_redirect=bool(journey.redirects),
            )

    async def _hop(self, outgoing: Outgoing, settings: HttpSettings, journey: Journey) -> Arrival:
        destinations = destinations_for(outgoing)
        await self._admit(outgoing, destinations, journey)

        trip = Trip(settings, self.policy, journey.stopwatch, destinations[0].shown_as)
        signer = outgoing.signer
        if signer is None:
            return await self._attempt(outgoing, trip, destinations, journey)
        async with trip.on_own_connection() if signer.needs_own_connection else nullcontext(trip) as trip:
            return await self._shake_hands(signer, outgoing, trip, destinations, journey)

    async def _shake_hands(
        self,
        signer: Signer,
        outgoing: Outgoing,
        trip: Trip,
        destinations: list[Destination],
        journey: Journey,
    ) -> Arrival:
        """Sign and send, and again for as long as the signer has an answer to the server's challenge."""
        handshake = signer.handshake(message_of(outgoing, trip.shown_as))
        signature = next(handshake)
        while True:
            for value in (signature.headers.get("Authorization", ""), *signature.derived):
                self.session.redactor.learn(split_scheme(value)[1])
            journey.signed_params.update(signature.params)

            arrival = await self._attempt(outgoing.signed_with(signature), trip, destinations, journey)
            if arrival.status != HTTPStatus.UNAUTHORIZED:
                return arrival
            try:
                signature = handshake.send(
                    [value for name, value in arrival.headers if name.lower() == "www-authenticate"]
                )
            except StopIteration:
                return arrival
            journey.challenged.append(outgoing)

    async def _attempt(
        self, outgoing: Outgoing, trip: Trip, destinations: list[Destination], journey: Journey
    ) -> Arrival:
        uses_jar = trip.settings.use_cookies is not False
        if uses_jar:
            outgoing = self._with_cookies(outgoing, destinations)

        arrival = await self._receive(outgoing, trip, journey)

        if not journey.redirects:
            journey.sent_headers = arrival.sent_headers
        unverified = (found.origin for found in destinations if found.origin.startswith(UNVERIFIED))
        journey.issuer = next(unverified, destinations[0].origin)
        if uses_jar:
            self.jar.receive(outgoing.url, arrival.headers, journey.issuer)
        return arrival

    async def _receive(self, outgoing: Outgoing, trip: Trip, journey: Journey) -> Arrival:
        """Once an event stream has opened, whatever ends it leaves what came, and not an error."""
        stream = trip.stream
        try:
            return await self._within_timeout(outgoing, trip, journey)
        except (NetworkError, LimitError) as error:
            if stream.arrival is None:
                raise
            journey.warnings.append(f"The body is the event stream as far as it came. {error}")
        except asyncio.CancelledError:
            if stream.arrival is None or stream.watcher is None:
                raise
            if task := asyncio.current_task():
                task.uncancel()  # the watcher stopped the stream, and still wants it checked and recorded
        return stream.arrival

    async def _within_timeout(self, outgoing: Outgoing, trip: Trip, journey: Journey) -> Arrival:
        """The timeout covers all hops together."""
        timeout_ms = trip.timeout_ms
        remaining = (timeout_ms - trip.stopwatch.elapsed_ms) / 1000 if timeout_ms else None
        try:
            async with asyncio.timeout(remaining) as trip.stream.deadline:
                if outgoing.speaker:
                    return await Errand(outgoing.speaker, outgoing, trip, journey).carry_out()
                return await self.session.transport.send(outgoing, trip)
        except TimeoutError:
            raise trip.timed_out() from None

    def _settings(self, overrides: HttpSettings) -> HttpSettings:
        return self.session.home.settings.http.overlaid_with(overrides).overlaid_with(self.forced)

    def _with_cookies(self, outgoing: Outgoing, destinations: list[Destination]) -> Outgoing:
        cookies = self.jar.header_for(
            outgoing.url, lambda issuer: self.origins.lets_cookie_reach(issuer, destinations)
        )
        if cookies and (typed := outgoing.header("cookie")):
            cookies = without_overridden(cookies, typed)
        if not cookies:
            return outgoing
        with_cookies = replace(outgoing, headers=list(outgoing.headers))
        with_cookies.add_cookies(cookies)
        return with_cookies

    def _learn_credentials(self, outgoing: Outgoing) -> None:
        """A credential that was typed out is no secret, but a response should not repeat it either."""
        redactor, credentials = self.session.redactor, outgoing.credentials
        named = [value for name, value in outgoing.headers if name in redactor.names]
        from_auth = (
            *credentials.headers.values(),
            *credentials.params.values(),
            *credentials.cookies.values(),
        )
        for value in (*named, *from_auth):
            redactor.learn(split_scheme(value)[1])

    def _check_redirect_count(self, count: int, settings: HttpSettings) -> None:
        limit = self.session.limits.redirects
        if settings.max_redirects is not None and count > settings.max_redirects:
            message = f"The server redirected more than {counted(settings.max_redirects, 'time')}."
            raise NetworkError(
                "too_many_redirects", message, "Raise settings.maxRedirects if that is expected."
            )
        if count > limit:
            raise LimitError("The number of redirects, which may be a loop,", "redirects", limit)
