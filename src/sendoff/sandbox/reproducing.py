"""Turn a recorded incident into a scenario, and see that it happens again on a throwaway sandbox."""

import re
from typing import NamedTuple

from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.faults import Fault, HttpKind
from sendoff.model.results import Verdict
from sendoff.model.sandbox import ScenarioRun
from sendoff.model.scenarios import RecoveryCheck, Scenario, SpacingCheck, Step
from sendoff.model.settings import Limits
from sendoff.model.traffic import Recording
from sendoff.openapi.documents import Document
from sendoff.openapi.matching import path_of
from sendoff.sandbox.scenarios.binding import RouteKeys, route_keys
from sendoff.sandbox.scenarios.running import Original, run_scenario
from sendoff.workspace.naming import slug

_LONGEST_WAIT_MS = 2000
_USUAL_WAIT_MS = 250
_PATIENCE_MS = 300
_LONGEST_BODY = 8192


class Reproduction(Model):
    verdict: Verdict
    reason: str
    reproduced: bool
    run: ScenarioRun


class _Failure(NamedTuple):
    fault: Fault
    ending: str


def scenario_for(incident: Recording, document: Document, name: str = "") -> Scenario:
    """The request is made up to fit the document, since the recorded one is masked and names real records."""
    if (endpoint := document.router.of_url(incident.method, incident.url)) is None:
        message = f"{document.name} has no endpoint for {incident.method} {path_of(incident.url)}."
        raise UsageError("not_in_document", message, "Name the document of the API that failed.")

    route = route_keys(endpoint)
    fault, ending = _failure_in(incident, route)
    attempt = Step(request=endpoint.key, expect=ending)
    if ending == "abandoned":
        attempt = attempt.replace(timeout=_PATIENCE_MS)
    wait = Step(wait=_USUAL_WAIT_MS if fault.retry_after is None else fault.retry_after)
    spacing = SpacingCheck(type="spacing", min=_USUAL_WAIT_MS, **route)
    return Scenario(
        name=name or slug(f"{endpoint.key} {ending}"),
        description=f"On {incident.time[:10]}, {endpoint.key} ended as {ending} (recording {incident.id}).",
        faults=(fault,),
        steps=(*(attempt, wait) * (fault.count or 1), Step(request=endpoint.key)),
        verify=(*(() if ending == "abandoned" else (spacing,)), RecoveryCheck(type="recovery", **route)),
    )


async def reproduced(scenario: Scenario, document: Document, limits: Limits) -> Reproduction:
    """Its first step is the one that meets the failure."""
    run = await run_scenario(scenario, Original(document, limits))
    if run.steps and run.steps[0].status == "passed":
        reason = f"{run.steps[0].name} now fails locally as it did upstream."
        return Reproduction(verdict=Verdict.FINDINGS, reason=reason, reproduced=True, run=run)
    reason = f"The failure did not recur. {run.reason or ''}".strip()
    return Reproduction(verdict=Verdict.UNVERIFIABLE, reason=reason, reproduced=False, run=run)


def _failure_in(incident: Recording, route: RouteKeys) -> _Failure:
    """Without a Retry-After it strikes twice, so that one slow retry cannot pass for backing off."""
    if incident.status is None or (incident.status < 400 and incident.error):
        if re.search(r"timed? ?out", incident.error or "", re.IGNORECASE):
            return _Failure(Fault(kind="hang", count=1, **route), "abandoned")
        kind: HttpKind = "wrong_length" if incident.status else "connection_reset"
        return _Failure(Fault(kind=kind, count=2, **route), "broken")
    if not (incident.status in (408, 429) or 500 <= incident.status < 600):
        raise UsageError(
            "not_an_incident", f"Recording {incident.id} ended as {incident.status}, which is no incident."
        )

    headers = {it.name.lower(): it.value.strip() for it in incident.headers}
    retry_after = _wait_in(headers["retry-after"]) if "retry-after" in headers else None
    content_type = headers.get("content-type", "text/plain")
    is_kept = incident.body_state == "complete" and 0 < len(incident.body) <= _LONGEST_BODY
    is_kept = is_kept and content_type.isascii() and content_type.isprintable()
    fault = Fault(
        kind="rate_limit" if incident.status == 429 and retry_after else "error",
        status=incident.status,
        count=1 if retry_after else 2,
        retry_after=retry_after,
        body=incident.body if is_kept else None,
        content_type=content_type if is_kept else "",
        **route,
    )
    return _Failure(fault, str(incident.status))


def _wait_in(header: str) -> int:
    """No test should wait for a real minute, or until a date."""
    return (
        min(int(header) * 1000, _LONGEST_WAIT_MS) if re.fullmatch("[0-9]{1,9}", header) else _LONGEST_WAIT_MS
    )
