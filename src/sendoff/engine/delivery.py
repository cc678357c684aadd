"""From a request to its response: variables, auth, guards, cookies and the wire."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.authenticator import Authenticator
from sendoff.engine.auth.jars import Jars, scope_of
from sendoff.engine.auth.providers import chosen_identity
from sendoff.engine.auth.source import Presented
from sendoff.engine.destinations import destinations_for, destinations_of
from sendoff.engine.protocols.http.client import HttpClient, Journey
from sendoff.engine.protocols.http.cookies import Jar
from sendoff.engine.protocols.http.outgoing import Outgoing, resolve
from sendoff.engine.protocols.http.stopwatch import Stopwatch
from sendoff.engine.protocols.speaking import speaker_for
from sendoff.engine.provisions import Provisions
from sendoff.engine.retries import with_retries
from sendoff.engine.send_approval import SendApproval
from sendoff.engine.sent import Sent
from sendoff.engine.surroundings import Surroundings
from sendoff.model.calls.base import Call
from sendoff.model.documents import Request
from sendoff.model.errors import SendoffError, StorageError
from sendoff.model.results import SideRequest
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.safety.paths import confine
from sendoff.safety.secrets import Secret

_LENT_SCOPE = ContextVar[str | None]("lent_scope", default=None)
"""Whose cookies a request uses while it is sent on behalf of another."""


class SendAside(Protocol):
    """Sends `step` through the whole pipeline on behalf of another request, whose account lists it."""

    async def __call__(self, on_behalf_of: Sent, step: Step, carrying: Sequence[Secret] = ()) -> Sent: ...


class Delivery:
    def __init__(
        self, provisions: Provisions, surroundings: Surroundings, send_aside: SendAside, jars: Jars | None
    ) -> None:
        self._session = session = provisions.session
        self._caller = caller = provisions.caller
        self._options = options = provisions.options
        self._provisions = provisions
        self._surroundings = surroundings
        self._memories = provisions.auth_memories
        self._production, self.origins = provisions.production, provisions.origins
        self.authenticator = Authenticator(provisions, surroundings, send_aside, self.jar_of)

        manifest, environment = surroundings.manifest, options.environment
        self._chosen_scope = scope_of(chosen_identity(manifest, options.sender), manifest, environment)
        self.jars = Jars(session, {self._chosen_scope: options.cookies}) if jars is None else jars
        self.jar = self.jars[scope_of(None, manifest, environment)]
        """The environment's own, which the pipeline saves."""

        self._client = HttpClient(
            session, caller.network, self._production, self.origins, self.jar, options.settings
        )

    async def admit(self, steps: Iterable[Step]) -> None:
        """Settle production for a whole run, as far as its addresses are known, before any is sent."""
        for step in steps if self._production.is_relevant else ():
            destinations = []
            with suppress(SendoffError):
                url = self._surroundings.renderer(step, lenient=True).masked_text(step.request.url)
                destinations = destinations_of(step.request.with_scheme(url), (), HttpSettings(), proxy="")
            await self._production.admit(destinations, changes_data=step.request.effect == "writes")

    async def clear(self, sent: Sent) -> None:
        """Ask all that sending it would ask of a person, and send nothing but for an OAuth 2 token."""
        request = self._surroundings.inherit(sent.step)
        auth, source = self.authenticator.plan(sent, request)
        outgoing = self._resolve(sent, request.replace(auth=auth))
        sent.journey = Journey(outgoing, self._approval(sent) if self._caller.is_supervised else None)
        await self._client.clear(sent.journey)

        if source and source.identity.auth.type == "oauth2":
            token, _ = await self.authenticator.token(source, sent)
            await self.origins.admit([source.present(token).secret], destinations_for(outgoing))

    async def deliver(self, sent: Sent) -> None:
        """Send `sent.step`, and leave its progress in `sent.journey`, also when this raises."""
        request = self._surroundings.inherit(sent.step)
        auth, source = self.authenticator.plan(sent, request)
        if auth is not request.auth:
            request = request.replace(auth=auth)
        if source is None:
            await self._send(sent, request)
            return

        token, is_new = await self.authenticator.token(source, sent)
        journey = await self._send(sent, request, source.present(token))
        if not is_new and journey.was_refused:
            self._count_refusal(sent, journey.outgoing)
            sent.journey = None
            token, _ = await self.authenticator.token(source, sent, refused=token)
            await self._send(sent, request, source.present(token))

    @contextmanager
    def jar_of(self, sent: Sent) -> Iterator[Jar]:
        """The cookies of its sender."""
        scope = self._scope_of(sent)
        try:
            yield self.jars[scope]
        finally:
            if (
                self.jars[scope] is not self.jar
                and self._options.keeps_values
                and not self._options.as_newman
            ):
                try:
                    self.jars.save(scope)
                except StorageError as error:
                    sent.warnings.append(f"Its cookies were not saved. {error} {error.problem.hint}")

    def lending_cookies(self, send_aside: SendAside) -> SendAside:
        """A script's request then uses the jar of the request that it serves."""

        async def send(on_behalf_of: Sent, step: Step, carrying: Sequence[Secret] = ()) -> Sent:
            loan = _LENT_SCOPE.set(self._scope_of(on_behalf_of))
            try:
                return await send_aside(on_behalf_of, step, carrying)
            finally:
                _LENT_SCOPE.reset(loan)

        return send

    def _scope_of(self, sent: Sent) -> str:
        manifest, lent = self._surroundings.manifest, _LENT_SCOPE.get()
        if manifest.auth_providers:
            auth = sent.step.auth
            if identity := self.authenticator.logging_in or self.authenticator.provided(sent, auth):
                return scope_of(identity, manifest, self._options.environment)
        return self._chosen_scope if lent is None else lent

    async def _send(self, sent: Sent, request: Request, token: Presented | None = None) -> Journey:
        outgoing = self._resolve(sent, request)
        # Newman remembers nothing for a request's own auth, and its count of requests shows that.
        if outgoing.signer and not (self._options.as_newman and sent.step.auth_source is sent.step.request):
            outgoing.signer.recall(self._memories[_place_of_auth(sent.step)])
        if token:
            outgoing.add_credentials(token.credentials)
            outgoing.secrets.append(token.secret)

        approval = self._approval(sent) if self._caller.is_supervised else None
        travel = partial(self._travel, sent, outgoing, approval)
        return await (
            with_retries(travel, sent, self._options.retries) if self._options.retries else travel()
        )

    def _approval(self, sent: Sent) -> SendApproval:
        auth = sent.step.auth
        if identity := self.authenticator.logging_in or self.authenticator.provided(sent, auth):
            who = f"{identity.sender} of {identity.provider}"
        else:
            who = AUTH_TYPES.load(auth.type).label if auth and auth.type != "none" else ""
        return SendApproval(self._caller, sent.step.request.name, sent.environment, who, self._options.run_id)

    def _resolve(self, sent: Sent, request: Request) -> Outgoing:
        renderer = self.authenticator.renderer(sent)
        renderer.secrets += sent.held_to
        renderer.escapes_values = self._options.is_isolated  # a test file's inputs and rows are data
        try:
            if not isinstance(request, Call):
                return resolve(request, renderer, self.locate)
            speaker = speaker_for(request, renderer, self.locate, self._provisions)
            return resolve(speaker.envelope(), renderer, self.locate, speaker)
        finally:
            for name in dict.fromkeys(renderer.unresolved):
                sent.warnings.append(f"{{{{{name}}}}} is not defined, and was left as typed.")

    async def _travel(self, sent: Sent, outgoing: Outgoing, approval: SendApproval | None) -> Journey:
        sent.journey = journey = Journey(
            outgoing, approval, sent.history_id, Stopwatch(sent.tracer), sent.tracer
        )
        try:
            with self.jar_of(sent) as jar:
                await (self._client if jar is self.jar else replace(self._client, jar=jar)).travel(journey)
        finally:
            for attempt in journey.challenged:
                self._count_refusal(sent, attempt)
        return journey

    def _count_refusal(self, sent: Sent, attempt: Outgoing) -> None:
        """An attempt that only led to a better one is a request too, as in Newman."""
        url = self._session.redactor.text(attempt.url)
        sent.side_requests.append(SideRequest(method=attempt.label, url=url, status=401))

    def locate(self, path: str) -> Path:
        if self._options.chosen_folder:
            return confine(path, self._options.chosen_folder, allowed=())
        if self._options.as_newman and self._options.stays_in_working_folder:
            return confine(path, self._options.working_folder.resolve(), allowed=())
        if self._options.as_newman or path in self._options.chosen_files:
            return self._options.working_folder / path
        return self._session.confine(path)


def _place_of_auth(step: Step) -> tuple[str, ...]:
    """The names down to the item that it is written in. Each auth learns for itself."""
    names = []
    for item in step.lineage:
        names.append(item.name)
        if item is step.auth_source:
            break
    return tuple(names)
