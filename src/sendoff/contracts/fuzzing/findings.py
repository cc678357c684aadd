"""What fuzzing finds: the faults in one response, and those of a whole run, grouped."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import ClassVar, Literal, NamedTuple

from sendoff.contracts.apis import Api
from sendoff.contracts.conformance import deviations_in
from sendoff.contracts.trials import Report
from sendoff.engine.sent import Sent
from sendoff.model.base import Model
from sendoff.model.results import SentRequest, Verdict
from sendoff.model.wording import counted
from sendoff.openapi.conformity import deviations_of
from sendoff.openapi.model import Endpoint

Kind = Literal["server_error", "invalid_accepted", "undocumented_status", "response_departs"]

KINDS: dict[Kind, str] = {
    "server_error": "Server error",
    "invalid_accepted": "Invalid input accepted",
    "undocumented_status": "Undocumented status",
    "response_departs": "Response departs from the document",
}
"""Worst first."""

TURNED_AWAY = (401, 403, 404, 405, 407, 429)
"""A request that gets one of these, or a redirect, may never have reached the endpoint's own code."""

_SHUT_OUT = (401, 429)
"""These may begin halfway, when a token expires or a limit is reached."""


class Fault(NamedTuple):
    kind: Kind
    status: int | None
    message: str
    place: str = ""
    """All the faults of one kind and status at one place are one finding."""

    def id_in(self, endpoint: Endpoint) -> str:
        """The same in every run."""
        identity = repr((endpoint.key, self.kind, self.status, self.place))
        return f"f-{sha256(identity.encode()).hexdigest()[:8]}"


class Finding(Model):
    id: str
    kind: Kind
    endpoint: str
    status: int | None = None
    message: str
    cases: int = 1
    request: SentRequest
    """The smallest case that shows it, masked."""

    flaw: str | None = None
    """How that case breaks the document, if it does."""

    response: str = ""
    """The start of its body, masked."""


class Fuzzed(Model):
    endpoint: str
    cases: int
    invalid_cases: int
    statuses: dict[str, int]
    unverifiable: str | None = None


class FuzzReport(Report):
    shelf: ClassVar[str] = "fuzzing"

    seed: int = 0
    cases: int = 0
    findings: list[Finding] = []
    endpoints: list[Fuzzed] = []


@dataclass
class Tried:
    """One endpoint's cases so far."""

    endpoint: Endpoint
    cases: int = 0
    invalid_cases: int = 0
    statuses: Counter[int] = field(default_factory=Counter)
    doubt: str | None = None
    telling: set[int] = field(default_factory=set)
    """The statuses but for refusals of invalid cases, which a framework gives before any code runs."""

    def count(self, status: int | None, *, is_valid: bool) -> None:
        self.cases += 1
        self.invalid_cases += not is_valid
        if status is not None:
            self.statuses[status] += 1
            if is_valid or status // 100 == 2:
                self.telling.add(status)

    @property
    def was_reached(self) -> bool:
        return any(status not in TURNED_AWAY and status // 100 != 3 for status in self.telling)

    @property
    def has_accepted(self) -> bool:
        return any(status // 100 == 2 for status in self.statuses)

    def summary(self) -> Fuzzed:
        statuses = {str(status): count for status, count in sorted(self.statuses.items())}
        return Fuzzed(
            endpoint=self.endpoint.key,
            cases=self.cases,
            invalid_cases=self.invalid_cases,
            statuses=statuses,
            unverifiable=self.doubt or self._why_untested(),
        )

    def _why_untested(self) -> str | None:
        if not self.telling:
            return "No valid case was answered."
        if not self.was_reached:
            return f"Valid cases got only {' or '.join(map(str, sorted(self.telling)))}."
        for status in _SHUT_OUT:
            if self.statuses[status] > self.cases / 2:
                return (
                    f"{self.statuses[status]} of its {self.cases} cases got {status}, and so tested nothing."
                )
        return None


def faults_in(sent: Sent, flaw: str | None, tried: Tried, api: Api, *, is_masked: bool) -> Iterator[Fault]:
    """What an agent may not see it may not probe either, so for one that is left in doubt."""
    response, endpoint = sent.view, tried.endpoint
    if response is None:
        yield Fault("server_error", None, f"No response: {sent.error.problem.code if sent.error else ''}")
        return

    status = response.status
    if status >= 500:
        yield Fault("server_error", status, f"Answered with {status}")
        return
    if sent.exchange.redirects:  # the answer is some other endpoint's
        return
    if flaw and status // 100 == 2:
        yield Fault("invalid_accepted", status, flaw, _place_in(flaw))

    if is_masked:
        deviations = deviations_in(api, endpoint, sent.exchange)
    else:
        deviations = deviations_of(response, endpoint, api.document)
    for it in deviations:
        if not it.is_certain:
            tried.doubt = tried.doubt or f"In a response, {it}."
        else:
            kind: Kind = "undocumented_status" if it.kind == "undeclared_status" else "response_departs"
            message = api.session.redactor.values(str(it))
            yield Fault(kind, status, message, _place_in(message))


def _place_in(message: str) -> str:
    """The name of a field that is not declared is random, and would make a finding of each case."""
    if message.endswith(" is not declared"):
        return "undeclared"
    return re.split(" (?:is|breaks|fits) ", message)[0]


def verdict_of(findings: list[Finding], tried: list[Tried]) -> tuple[Verdict, str | None]:
    if findings:
        endpoints = counted(len({it.endpoint for it in findings}), "endpoint")
        return Verdict.FINDINGS, f"{counted(len(findings), 'finding')} in {endpoints}."
    if doubts := [summary for it in tried if (summary := it.summary()).unverifiable]:
        first = f"{doubts[0].endpoint}: {doubts[0].unverifiable}"
        return Verdict.UNVERIFIABLE, f"{len(doubts)} of {len(tried)} could not be verified. {first}"
    if not any(it.has_accepted for it in tried):
        return Verdict.UNVERIFIABLE, "No case was accepted, not even a valid one."
    return Verdict.CLEAN, None
