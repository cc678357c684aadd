"""The one way a request is sent, whoever asks.

pre-request scripts → resolve → guards → auth and cookies → transport → test scripts → extract → checks →
redact → record
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import NamedTuple

from sendoff.engine.auth.jars import Jars
from sendoff.engine.commentary import Commentary, SendListener
from sendoff.engine.delivery import Delivery
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.protocols.http.streams import WATCHER
from sendoff.engine.provisions import Provisions
from sendoff.engine.reply import Reply
from sendoff.engine.scripts.scripting import Scripting
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.verification import Verifier
from sendoff.model.caller import Caller
from sendoff.model.errors import RefusedError, SendoffError, StorageError, UsageError
from sendoff.model.tree import Step
from sendoff.safety.secrets import Secret
from sendoff.workspace.history import Record

_ONLY_TURN = Turn()

Action = Callable[[Sent], Awaitable[None]]


class Shared(NamedTuple):
    provisions: Provisions
    surroundings: Surroundings
    jars: Jars | None = None


class Pipeline:
    """Sends requests, one at a time, for one caller under one environment.

    Call `save` to keep what they left behind, and `aclose` at the end.
    """

    def __init__(
        self, session: Session, caller: Caller, options: SendOptions, shared: Shared | None = None
    ) -> None:
        self._session = session
        self._caller = caller
        self._options = options
        if shared is None:
            shared = Shared(Provisions(session, caller, options), Surroundings(session, options.environment))
            shared.surroundings.lay_over(options)

        self._provisions = provisions = shared.provisions
        self.surroundings = surroundings = shared.surroundings
        self.delivery = delivery = Delivery(provisions, surroundings, self._send_aside, shared.jars)
        self.scripting = Scripting(provisions, surroundings, delivery, self._send_aside)
        self._verifier = Verifier(session, options, surroundings, delivery.locate, caller.is_agent)

    def beside(self, surroundings: Surroundings, jars: Jars) -> "Pipeline":
        """Another, for a request that is sent at the same time. This one saves and closes for it."""
        return Pipeline(
            self._session, self._caller, self._options, Shared(self._provisions, surroundings, jars)
        )

    async def send(
        self,
        step: Step,
        turn: Turn = _ONLY_TURN,
        carrying: Sequence[Secret] = (),
        listener: SendListener | None = None,
        is_ready: Callable[[Sent], Awaitable[bool]] | None = None,
        on_behalf_of: Sent | None = None,
    ) -> Sent:
        """Send one request. What goes wrong is reported in the result, not raised.

        A `listener` hears of the response as it arrives. An event stream then goes on until it is cancelled.
        A response that `is_ready` turns down is one of a series of polls, and is neither tested nor checked.
        """
        sent = self._begin(step, turn, carrying)
        self._place_in_a_trace(sent, on_behalf_of)
        is_tested = True
        commentary = Commentary(sent, listener) if listener else None
        try:
            if step.problem:
                raise UsageError.of(step.problem)
            await self.scripting.before(sent)
            if not sent.scripted.is_skipped:
                await self._deliver(sent, commentary)
            if is_ready and sent.view:
                self._verifier.extract(replace(sent, checks=[], masked_checks=[]), sent.view)
                is_tested = await is_ready(sent)
        except SendoffError as error:
            sent.error = error
        if is_ready and (sent.error or not is_tested):
            self._keep(self._record_of(sent))
            return sent

        is_shown_early = commentary is not None and commentary.announce_large_body()

        # Newman runs tests also without a response, and counts them.
        if sent.view or (self._options.as_newman and sent.error and not sent.scripted.is_halted):
            await self.scripting.after(sent)
        if sent.view and self._verifier.waits_for_judges(sent):
            await self._verifier.verify_with_judges(sent, sent.view, self._provisions)
            record = self._record_of(sent)
        elif is_shown_early and sent.view:
            # Checking and masking a large body take a while, and this loop carries the news to the window.
            record = await asyncio.to_thread(self._conclude, sent)
            await asyncio.to_thread(sent.view.forget_json)
        else:
            record = self._conclude(sent)
        self._keep(record)
        return sent

    async def act(self, step: Step, turn: Turn, reply: Reply | None, action: Action) -> Sent:
        """As `send`, for a step that sends nothing. It is tested on `reply`, and stays out of history."""
        sent = self._begin(step, turn, borrowed=reply)
        try:
            await self.scripting.before(sent)
            if not sent.scripted.is_skipped:
                await action(sent)
                await self.scripting.after(sent)
                await self._verify_borrowed(sent)
        except SendoffError as error:
            sent.error = error
        return sent

    async def holds(
        self, expression: str, step: Step, turn: Turn, reply: Reply | None
    ) -> tuple[bool, list[str]]:
        """What a JavaScript condition comes to, and any warnings. An agent's cannot probe what is masked."""
        shown = reply.masked(self._session.redactor) if reply and self._caller.is_agent else reply
        sent = self._begin(step, turn, borrowed=shown)
        return await self.scripting.decide(sent, expression), sent.warnings

    def _begin(
        self, step: Step, turn: Turn, carrying: Sequence[Secret] = (), borrowed: Reply | None = None
    ) -> Sent:
        environment, session = self._options.environment, self._session
        name, kept_bytes = environment.name if environment else None, session.limits.history_body_bytes
        return Sent(step, turn, name, session.redactor, kept_bytes, list(carrying), borrowed=borrowed)

    def _place_in_a_trace(self, sent: Sent, on_behalf_of: Sent | None) -> None:
        if on_behalf_of and on_behalf_of.tracer.key:
            sent.tracer.key, sent.tracer.parent = on_behalf_of.tracer.key, on_behalf_of.history_id
        elif self._options.keeps_history and self._options.makes_records:
            sent.tracer.key = self._options.run_id or sent.history_id

    async def _verify_borrowed(self, sent: Sent) -> None:
        if sent.view and self._verifier.waits_for_judges(sent):
            await self._verifier.verify_with_judges(sent, sent.view, self._provisions)
        elif sent.view:
            self._verifier.verify(sent, sent.view)
        elif sent.step.request.extract or sent.step.request.assertions:
            hint = "Make it wait for a request that got one, or check variables with subject: variables."
            raise UsageError("no_response", "There is no response for this step to look at.", hint)

    async def _deliver(self, sent: Sent, commentary: Commentary | None) -> None:
        watch = WATCHER.set(commentary)
        try:
            await self.delivery.deliver(sent)
        finally:
            WATCHER.reset(watch)

    def _conclude(self, sent: Sent) -> Record | None:
        if sent.view:
            self._verifier.verify(sent, sent.view)
        return self._record_of(sent)

    def _keep(self, record: Record | None) -> None:
        if record:
            self._provisions.unsaved_records.append(record)

    def _record_of(self, sent: Sent) -> Record | None:
        if not self._options.makes_records:
            return None
        return Record(
            sent.exchange,
            self._caller.name,
            self._options.run_id,
            sent.step.request.protocol,
            was_refused=isinstance(sent.error, RefusedError),
            is_login=self.delivery.authenticator.is_fetching,
            course=sent.tracer.course(sent.turn.number),
        )

    def save(self, for_history: Callable[[list[Record]], list[Record]] = list) -> list[str]:
        """Write history, current values and cookies. A failure to is a warning: the requests did go out."""
        records, self._provisions.unsaved_records = self._provisions.unsaved_records, []
        session, environment = self._session, self._options.environment
        values = self.surroundings.take_changes()
        try:
            if self._options.keeps_values and not self._options.as_newman:
                session.current_values.write(values, environment)
                session.cookies.write(self.delivery.jar.take_changes(), environment.id if environment else "")
            session.workspace.history.add(for_history(records) if self._options.keeps_history else [])
        except StorageError as error:
            return [f"History and current values were not saved. {error} {error.problem.hint}"]
        warning = session.workspace.database.warning
        return [warning] if warning else []

    async def aclose(self) -> None:
        await self._provisions.aclose()

    async def _send_aside(self, on_behalf_of: Sent, step: Step, carrying: Sequence[Secret] = ()) -> Sent:
        aside = await self.send(step, on_behalf_of.turn, carrying, on_behalf_of=on_behalf_of)
        on_behalf_of.add_side_request(aside.exchange)
        return aside


async def send_once(
    session: Session, caller: Caller, options: SendOptions, step: Step, listener: SendListener | None = None
) -> Sent:
    async with aclosing(Pipeline(session, caller, options)) as pipeline:
        try:
            sent = await pipeline.send(step, listener=listener)
        finally:
            warnings = pipeline.save()

    if not caller.is_agent and session.current_values.has_volatile_secrets:
        names = [name for name, value in sent.extracted.items() if isinstance(value, Secret)]
        warnings += [f"With no keyring, {name} is kept only until this process ends." for name in names]
    sent.warn(warnings)
    return sent
