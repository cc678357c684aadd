"""A sandbox: a document's stateful service, with its webhooks and the mode that it is in."""

from dataclasses import dataclass
from typing import NamedTuple

from sendoff.model import exact_json
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.faults import Fault
from sendoff.model.results import Verdict
from sendoff.model.sandbox import (
    USUAL_WEBHOOK_SECRET,
    Delivery,
    Mode,
    Requests,
    Status,
    Stored,
    StoredRecord,
    Verification,
)
from sendoff.model.scenarios import Matcher, OrderCheck, Scenario
from sendoff.model.settings import Limits
from sendoff.model.wording import shortened
from sendoff.openapi.documents import Document
from sendoff.safety.redaction import Redactor
from sendoff.sandbox.api.actions import Change
from sendoff.sandbox.api.service import Seeding, Service
from sendoff.sandbox.events import Events
from sendoff.sandbox.faults import event_fits
from sendoff.sandbox.messages import encoded
from sendoff.sandbox.scenarios.evidence import Evidence
from sendoff.sandbox.scenarios.verifying import Verifier, expectation_of
from sendoff.sandbox.stand_in import StandIn
from sendoff.sandbox.webhooks import Post, Webhooks

_SETTLING_SECONDS = 15
_LONGEST_RECORD = 4096
_NEEDS_A_URL = "A person can start it with --webhook-url."


@dataclass(frozen=True)
class Setup:
    seeding: Seeding = Seeding()  # noqa: RUF009 (it is frozen)
    credential: str = ""
    post: Post | None = None
    webhook_secret: str = USUAL_WEBHOOK_SECRET


class _Standing(NamedTuple):
    """A scenario, and how far the journal, the webhooks and the store had got when it was set."""

    scenario: Scenario
    requests: int
    deliveries: int
    revision: int

    def described(self) -> Mode:
        scenario = self.scenario
        return Mode(
            name=scenario.name,
            description=scenario.description,
            expects=list(map(expectation_of, scenario.verify)),
            after_request=self.requests,
        )


class Sandbox(StandIn):
    def __init__(self, document: Document, limits: Limits, redactor: Redactor, setup: Setup) -> None:
        self.setup = setup
        self.service = Service(document, limits, setup.seeding, setup.credential)
        self.events = Events(document, self.service.fitter, self.service.planner)
        super().__init__(document.definition.title, self.service, limits, redactor, setup.seeding.seed)

        self._standing: _Standing | None = None
        self._webhooks = None
        if setup.post:
            self._webhooks = Webhooks(
                setup.post, setup.webhook_secret, self.stage.faults, self.stage.journal, limits
            )
            self.service.on_change = self._announce

    def status(self, name: str, url: str) -> Status:
        return (
            super()
            .status(name, url)
            .replace(
                kind="sandbox",
                records=len(self.service.store),
                mode=self._standing.described() if self._standing else None,
                events=list(self.events.declared),
                has_webhook_url=self._webhooks is not None,
            )
        )

    def refuse_if_idle(self, fault: Fault) -> None:
        if not fault.is_of_webhooks:
            super().refuse_if_idle(fault)
        elif not any(event_fits(fault.event, it) for it in self.events.declared):
            raise NotFoundError("declared event", fault.event or "*", self.events.declared)
        else:
            self._sender()

    def refuse_if_unfit(self, scenario: Scenario) -> None:
        """A check of a mistyped route would find no request, and so pass any maximum."""
        for fault in scenario.faults:
            self.refuse_if_idle(fault)
        for check in scenario.verify:
            for it in check.requests if isinstance(check, OrderCheck) else (check,):
                if isinstance(it, Matcher) and it.path and not it.undeclared:
                    self._insist_on_route(it.method, it.path)

    def requests(self, matcher: Matcher, limit: int) -> Requests:
        attempts = list(self._webhooks.attempts)[-limit:] if self._webhooks else []
        return super().requests(matcher, limit).replace(deliveries=[it.delivery for it in attempts])

    def stored(self, limit: int) -> Stored:
        """Lists are seeded when they are first needed, so those at the top are seeded now."""
        self.service.seed_top_lists()
        redactor, store = self.stage.journal.redactor, self.service.store
        newest = sorted(store, key=lambda it: -it[1].revision)[:limit]
        records = [
            StoredRecord(
                path=redactor.values(encoded(shelf.path).decode()),
                id=redactor.values(encoded(record.id).decode()),
                is_seeded=not record.revision,
                content=shortened(
                    redactor.body(encoded(exact_json.dumps(record.fields)).decode()), _LONGEST_RECORD
                ),
            )
            for shelf, record in newest
        ]
        return Stored(records=records, total=len(store))

    async def emit(self, name: str, given: Json = None) -> list[Delivery]:
        event, sender = self.events.named(name), self._sender()
        attempts = sender.send(event, self.events.payload(event, sender.messages, given=given))
        if attempts[0].delivery.fault not in ("delay_webhook", "reorder_webhook"):
            await sender.settle(_SETTLING_SECONDS, attempts)
        return [it.delivery for it in attempts]

    def set_mode(self, scenario: Scenario) -> None:
        """It takes the place of any other, and only what happens from now on is judged."""
        if not (scenario.faults or scenario.verify):
            message = f'"{scenario.name}" has no faults and nothing to verify, so it is no mode.'
            raise UsageError("no_standing_state", message, "Run its steps with scenario_check.")
        self.refuse_if_unfit(scenario)

        self.clear_mode()
        for fault in scenario.faults:
            self.stage.faults.arm(fault, is_of_mode=True)
        deliveries = self._webhooks.total if self._webhooks else 0
        self._standing = _Standing(
            scenario, self.stage.journal.total, deliveries, self.service.store.revision
        )

    def clear_mode(self) -> None:
        self._standing = None
        self.stage.faults.clear_those_of_mode()

    async def verify(self) -> Verification:
        if self._webhooks:
            await self._webhooks.settle(_SETTLING_SECONDS)
        if (standing := self._standing) is None:
            return Verification(
                verdict=Verdict.ERROR, reason="No mode is set. Set one, and run the tests again."
            )

        attempts = self._webhooks.attempts if self._webhooks else ()
        deliveries = [it.delivery for it in attempts if it.number > standing.deliveries]
        store = self.service.store
        evidence = Evidence(
            self.stage.journal,
            standing.requests,
            deliveries=deliveries,
            has_lost_deliveries=bool(
                self._webhooks and self._webhooks.total - standing.deliveries > len(deliveries)
            ),
            written=[it for it in store if it[1].revision > standing.revision],
            has_lost_records=store.last_forgotten > standing.revision,
        )
        return Verifier(evidence).verify(standing.scenario)

    async def reset(self) -> None:
        await super().reset()
        self._standing = None
        self.service.reset()
        if self._webhooks:
            await self._webhooks.clear()

    def _sender(self) -> Webhooks:
        if self._webhooks is None:
            raise UsageError("no_webhook_url", "This sandbox has nowhere to send webhooks.", _NEEDS_A_URL)
        return self._webhooks

    def _announce(self, change: Change) -> None:
        for event in self.events.set_off_by(change):
            self._sender().send(event, self.events.payload(event, self._sender().messages, change))
