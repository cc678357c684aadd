"""Whether the responses that an API has given are what its document says."""

from collections import Counter
from collections.abc import Iterable

from sendoff.contracts.apis import Api
from sendoff.contracts.traffic import Call
from sendoff.engine.response import STRANGE_VALUE_ERRORS, View
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, Verdict, exit_code_of
from sendoff.model.wording import counted
from sendoff.openapi.conformity import deviations_of
from sendoff.openapi.model import Endpoint
from sendoff.openapi.validation import UNVERIFIABLE, Deviation, Kind


class Departure(Model):
    """One way in which an endpoint's responses of one status depart from the document."""

    endpoint: str
    status: int
    kind: Kind
    place: str
    message: str
    responses: int = 1
    is_in_latest: bool
    """Whether the newest response of that status has it. If not, it may have been mended."""

    last_seen: str
    ref: Ref
    """The newest response that has it."""


class Conformance(Model):
    verdict: Verdict
    reason: str | None = None
    api: str
    responses: int
    endpoints: int
    """How many have a response."""

    violations: list[Departure]
    unverifiable: list[Departure]

    @property
    def exit_code(self) -> ExitCode:
        return exit_code_of(self.verdict, only_unchecked=False)


def conformance_of(api: Api, calls: Iterable[Call], each: int) -> Conformance:
    """It looks at the newest `each` responses of every endpoint and status."""
    seen = Counter[tuple[str, int]]()
    found: dict[tuple[str, int, Deviation], Departure] = {}
    for call in calls:
        if call.endpoint is None or seen[group := (call.endpoint.key, call.status)] >= each:
            continue
        seen[group] += 1
        exchange = api.session.workspace.history.exchange(call.entry.history_id)
        for deviation in deviations_in(api, call.endpoint, exchange):
            if known := found.get(key := (*group, deviation)):
                found[key] = known.replace(responses=known.responses + 1)
            else:
                found[key] = Departure(
                    endpoint=call.endpoint.key,
                    status=call.status,
                    **deviation._asdict(),
                    is_in_latest=seen[group] == 1,
                    last_seen=call.entry.time,
                    ref=call.entry.ref,
                )

    violations = [it for it in found.values() if it.kind not in UNVERIFIABLE]
    unverifiable = [it for it in found.values() if it.kind in UNVERIFIABLE]
    verdict, reason = _verdict(seen.total(), violations, unverifiable)
    return Conformance(
        verdict=verdict,
        reason=reason,
        api=api.name,
        responses=seen.total(),
        endpoints=len({key for key, _ in seen}),
        violations=violations,
        unverifiable=unverifiable,
    )


def deviations_in(api: Api, endpoint: Endpoint, exchange: Exchange) -> list[Deviation]:
    headers = [(header.name, header.value) for header in exchange.headers]
    body = api.session.redactor.body(exchange.body)  # a secret may have become known since
    response = View(exchange.status or 0, headers, 0, lambda: body)
    try:
        return deviations_of(
            response, endpoint, api.document, "anything", is_whole=exchange.body_state == "complete"
        )
    except STRANGE_VALUE_ERRORS:
        return [Deviation("hidden", "body", "has a value that cannot be examined")]


def _verdict(
    responses: int, violations: list[Departure], unverifiable: list[Departure]
) -> tuple[Verdict, str | None]:
    if violations:
        endpoints = counted(len({it.endpoint for it in violations}), "endpoint")
        return Verdict.FINDINGS, f"Responses of {endpoints} do not fit the document."
    if not responses:
        return Verdict.UNVERIFIABLE, "History has no response from any of its endpoints."
    if unverifiable:
        values = counted(len(unverifiable), "value")
        return Verdict.UNVERIFIABLE, f"All else fits, but {values} could not be verified."
    return Verdict.CLEAN, None
