"""Judge what a client sent by a scenario's checks. What is missing from the evidence is never a pass."""

from sendoff.model import exact_json
from sendoff.model.results import Verdict
from sendoff.model.sandbox import Checked, Closest, Verification
from sendoff.model.scenarios import (
    Check,
    Matcher,
    NoRepeatCheck,
    OnceCheck,
    OrderCheck,
    RecoveryCheck,
    RequestsCheck,
    Scenario,
    SpacingCheck,
    StateCheck,
    WebhooksCheck,
)
from sendoff.model.wording import counted, duration_text
from sendoff.sandbox.faults import event_fits
from sendoff.sandbox.journal import PENDING, Entry
from sendoff.sandbox.messages import path_fits
from sendoff.sandbox.scenarios import retries
from sendoff.sandbox.scenarios.evidence import Evidence
from sendoff.sandbox.scenarios.retries import Finding

Counting = RequestsCheck | WebhooksCheck | StateCheck

_EVICTED = Finding("unverified", "Older requests were evicted from the journal, so order cannot be proved.")


def expectation_of(check: Check) -> str:
    match check:
        case RequestsCheck():
            return f"{_range_of(check)} of {check.label}"
        case OrderCheck():
            return ", then ".join(it.label for it in check.requests)
        case SpacingCheck(between="all"):
            return f"Requests to {check.label} are {duration_text(check.min)} apart"
        case SpacingCheck():
            return f"Retries of {check.label} wait for Retry-After, or else {duration_text(check.min)}"
        case RecoveryCheck():
            return f"A failed request to {check.label} is tried until it gets through"
        case NoRepeatCheck():
            return f"A refused request to {check.label} is not repeated unchanged"
        case OnceCheck():
            return f"No write to {check.label} is carried out twice"
        case WebhooksCheck():
            return f"{_range_of(check)} of {check.event or 'any event'} {_answer_in(check)}"
        case StateCheck():
            where = f" with {exact_json.dumps(check.where)}" if check.where else ""
            return f"{_range_of(check)} stored at {check.path}{where}"


def verdict_of(results: list[Checked]) -> tuple[Verdict, str | None]:
    worst_first = (
        ("error", Verdict.ERROR),
        ("failed", Verdict.FINDINGS),
        ("unverified", Verdict.UNVERIFIABLE),
    )
    found = (
        (verdict, it.message) for status, verdict in worst_first for it in results if it.status == status
    )
    return next(found, (Verdict.CLEAN, None))


class Verifier:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._closest: Closest | None = None

    def verify(self, scenario: Scenario) -> Verification:
        evidence, unverifiable = (
            self._evidence,
            Verification(verdict=Verdict.UNVERIFIABLE, mode=scenario.name),
        )
        if not scenario.verify:
            return unverifiable.replace(reason="The scenario has nothing under verify.")
        if not (evidence.entries or evidence.deliveries):
            return unverifiable.replace(
                reason="No request has come since the mode was set. Run the tests first."
            )

        checks = [Checked(name=expectation_of(it), **self._judged(it)._asdict()) for it in scenario.verify]
        verdict, reason = verdict_of(checks)
        if verdict is Verdict.CLEAN and scenario.faults and not evidence.has_met_a_fault:
            verdict, reason = Verdict.UNVERIFIABLE, retries.NO_FAULT_MET
        return Verification(
            verdict=verdict, reason=reason, mode=scenario.name, checks=checks, closest=self._closest
        )

    def _judged(self, check: Check) -> Finding:
        evidence = self._evidence
        if isinstance(check, WebhooksCheck):
            return self._webhooks(check)
        if isinstance(check, StateCheck):
            return self._state(check)
        if isinstance(check, RequestsCheck):
            return self._requests(check)
        if evidence.has_lost_entries:
            return _EVICTED
        if isinstance(check, OrderCheck):
            return self._order(check)

        if not (entries := self._matching(check)):
            cure = "Run tests that call it, or bind the mode to another endpoint."
            return Finding("unverified", f"No request came to {check.label}. {cure}")
        if isinstance(check, SpacingCheck):
            return retries.spacing(check, entries)
        if isinstance(check, NoRepeatCheck):
            return retries.no_repeat(entries, evidence.journal.redactor.names)
        return retries.recovery(entries) if isinstance(check, RecoveryCheck) else retries.once(entries)

    def _matching(self, matcher: Matcher) -> list[Entry]:
        if not (entries := self._evidence.matching(matcher)):
            self._closest = self._closest or self._evidence.closest_to(matcher)
        return entries

    def _requests(self, check: RequestsCheck) -> Finding:
        evidence = self._evidence
        entries = self._matching(check) if check.least else evidence.matching(check)
        doubt = "older ones were evicted from the journal" if evidence.has_lost_entries else ""
        if check.status and evidence.matching(check.replace(status=PENDING)):
            doubt = doubt or "another is still being answered"
        return _counted(check, len(entries), "matching request", doubt)

    def _order(self, check: OrderCheck) -> Finding:
        number = 0
        for matcher in check.requests:
            if not (entries := self._matching(matcher)):
                return Finding("failed", f"No request came to {matcher.label}.")
            if (later := next((it for it in entries if it.number > number), None)) is None:
                return Finding("failed", f"{matcher.label} came, but not after #{number}.")
            number = later.number
        return Finding("passed", "They came in that order.")

    def _webhooks(self, check: WebhooksCheck) -> Finding:
        deliveries = [it for it in self._evidence.deliveries if event_fits(check.event, it.event)]
        doubt = "older ones were evicted" if self._evidence.has_lost_deliveries else ""
        if any(it.outcome == "pending" for it in deliveries):
            doubt = "more are still on their way"
        count = sum(it.is_refused if check.refused else it.is_acknowledged for it in deliveries)
        finding = _counted(check, count, f"{_answer_in(check)} webhook", doubt)
        endings = sorted({str(it.status or it.outcome) for it in deliveries if not it.is_acknowledged})
        return (
            finding._replace(message=f"{finding.message} Not acknowledged: {', '.join(endings)}.")
            if endings
            else finding
        )

    def _state(self, check: StateCheck) -> Finding:
        """Fields are compared as they are masked, like a request's."""
        redactor, count = self._evidence.journal.redactor, 0
        for shelf, record in self._evidence.written:
            if path_fits(check.path, shelf.template, shelf.path):
                named = {name: record.fields[name] for name in check.where.keys() & record.fields.keys()}
                count += exact_json.equal(
                    exact_json.loads(redactor.body(exact_json.dumps(named))), check.where
                )
        doubt = "older ones were forgotten" if self._evidence.has_lost_records else ""
        return _counted(check, count, "such record", doubt)


def _counted(check: Counting, count: int, noun: str, doubt: str) -> Finding:
    """A `doubt` says why the true count may be higher."""
    found = f"Found {counted(count, noun)}"
    is_too_many, is_too_few = check.max is not None and count > check.max, count < check.least
    if doubt and not is_too_many and (is_too_few or check.max is not None):
        return Finding("unverified", f"{found}, but {doubt}.")
    if is_too_many or is_too_few:
        return Finding("failed", f"{found}, and expected {_range_of(check).lower()}.")
    return Finding("passed", f"{found}.")


def _answer_in(check: WebhooksCheck) -> str:
    return "refused" if check.refused else "acknowledged"


def _range_of(check: Counting) -> str:
    if check.max is None:
        return f"At least {check.least}"
    if check.least == check.max:
        return f"Exactly {check.max}"
    return f"From {check.least} to {check.max}" if check.least else f"At most {check.max}"
