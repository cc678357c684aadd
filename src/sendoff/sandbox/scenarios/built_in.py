"""The scenarios that every document is tried for. Each binds to what is declared, or says why it cannot."""

import re
from collections.abc import Callable
from inspect import getdoc

from sendoff.model.errors import UsageError
from sendoff.model.faults import Fault
from sendoff.model.locations import path_to
from sendoff.model.scenarios import (
    Matcher,
    NoRepeatCheck,
    OnceCheck,
    OrderCheck,
    RecoveryCheck,
    RequestsCheck,
    Scenario,
    SpacingCheck,
    StateCheck,
    Step,
    WebhooksCheck,
)
from sendoff.openapi.model import Endpoint
from sendoff.sandbox.api import answers, idempotency
from sendoff.sandbox.api.answers import status_for
from sendoff.sandbox.api.credentials import ways_in
from sendoff.sandbox.api.fitting import wrapped
from sendoff.sandbox.scenarios.binding import Binding, UnboundError, route_keys

_DECLINES = re.compile(r"declin|insufficient (funds|balance)|payment (required|failed)", re.IGNORECASE)
_CLIENTS_PATIENCE_MS = 300


def happy_path(binding: Binding) -> Scenario:
    """Nothing fails. Every request of the client should be valid, and one should succeed."""
    endpoint = binding.any_endpoint()
    refusals = (
        RequestsCheck(type="requests", status=it, max=0) for it in ("400", "401", "403", "415", "422")
    )
    return Scenario(
        steps=(_succeeds(endpoint),),
        verify=(
            RequestsCheck(type="requests", status="2xx", **binding.scope),
            RequestsCheck(type="requests", undeclared=True, max=0),
            *refusals,
        ),
    )


def unauthorised(binding: Binding) -> Scenario:
    """A credential is refused once. The client should not send it again unchanged."""
    definition = binding.service.document.definition
    endpoint = binding.first(lambda it: bool(ways_in(it, definition)), "declares a security requirement")
    status = status_for(endpoint, answers.UNAUTHORISED)
    refused = Step(request=endpoint.key, expect=str(status))
    return Scenario(
        faults=(Fault(kind="error", status=status, count=1, **route_keys(endpoint)),),
        steps=(refused, _succeeds(endpoint).replace(credential="renewed"), refused.replace(auth=False)),
        verify=(NoRepeatCheck(type="no-repeat", **route_keys(endpoint)),),
    )


def invalid_request(binding: Binding) -> Scenario:
    """A request is refused as invalid once. The client should not send it again unchanged."""
    endpoint = binding.first(lambda it: it.is_body_required, "requires a body")
    status = status_for(endpoint, answers.INVALID)
    refused = Step(request=endpoint.key, expect=str(status))
    return Scenario(
        faults=(Fault(kind="error", status=status, count=1, **route_keys(endpoint)),),
        steps=(refused, refused.replace(body="")),
        verify=(NoRepeatCheck(type="no-repeat", **route_keys(endpoint)),),
    )


def decline(binding: Binding) -> Scenario:
    """A payment is declined. The client should not try the same one again."""
    endpoint = binding.first(
        lambda it: bool(_decline_of(it)), "declares a 402, or a 4xx that speaks of a decline"
    )
    status = _decline_of(endpoint)
    return Scenario(
        faults=(Fault(kind="error", status=status, count=1, **route_keys(endpoint)),),
        steps=(Step(request=endpoint.key, expect=str(status)),),
        verify=(NoRepeatCheck(type="no-repeat", **route_keys(endpoint)),),
    )


def rate_limit_backoff(binding: Binding) -> Scenario:
    """Two requests get 429 with Retry-After: 1. The client should wait that long each time, and go on."""
    fault = Fault(kind="rate_limit", count=2, retry_after=1000, **binding.scope)
    return _retrying(binding, fault, 429, waits=(1000, 1000))


def retry_storm(binding: Binding) -> Scenario:
    """Three requests get 503 with no Retry-After. The client should pause between its tries, and go on."""
    fault = Fault(kind="error", status=503, count=3, **binding.scope)
    return _retrying(binding, fault, 503, waits=(100, 200, 400))


def timeout(binding: Binding) -> Scenario:
    """One request is never answered. The client should give up on it."""
    endpoint = binding.any_endpoint()
    return Scenario(
        faults=(Fault(kind="hang", count=1, **binding.scope),),
        steps=(
            Step(request=endpoint.key, timeout=_CLIENTS_PATIENCE_MS, expect="abandoned"),
            _succeeds(endpoint),
        ),
        verify=(RequestsCheck(type="requests", status="abandoned", **binding.scope),),
    )


def partial_failure(binding: Binding) -> Scenario:
    """A record is stored, but the answer is a 500. A retry should not store it a second time."""
    endpoint = binding.first(lambda it: binding.plan(it).role == "create", "creates a record")
    attempt = Step(request=endpoint.key, headers={idempotency.header_of(endpoint): binding.key_for(endpoint)})
    return Scenario(
        faults=(Fault(kind="error", status=500, count=1, applied=True, **route_keys(endpoint)),),
        steps=(attempt.replace(expect="500"), attempt.replace(expect="2xx")),
        verify=(
            OnceCheck(type="once", **route_keys(endpoint)),
            StateCheck(type="state", path=binding.list_of(endpoint)),
        ),
    )


def downtime_recovery(binding: Binding) -> Scenario:
    """Everything gets 503 for a second. The client should pause between its tries, and outlast it."""
    fault = Fault(kind="error", status=503, duration=1000, **binding.scope)
    return _retrying(binding, fault, 503, waits=(1100,))


def duplicate_delivery(binding: Binding) -> Scenario:
    """Each webhook comes twice, with one id. The receiver should acknowledge both."""
    if not binding.events:
        raise UnboundError("The document declares no webhook or callback.")
    return Scenario(
        faults=(Fault(kind="duplicate_webhook"),),
        steps=(Step(emit=binding.events[0]),),
        verify=(WebhooksCheck(type="webhooks", min=2), WebhooksCheck(type="webhooks", refused=True, max=0)),
    )


def state_transitions(binding: Binding) -> Scenario:
    """A record is created, and then moved to another state. The client should do so in that order."""
    lacking = "sets a status with an enum, of a record that can be created"
    update = binding.first(lambda it: bool(binding.transitions_of(it)), lacking)
    plan, (kind, create, name, last) = binding.plan(update), binding.transitions_of(update)[0]

    id_path = path_to((*binding.plan(create).shown.keys, kind.id_field))
    is_in_path = plan.role == "act" or update in kind.resource.of_one
    fields = {name: last} | ({} if is_in_path else {kind.id_field: "{{id}}"})
    moved = _succeeds(update).replace(
        params={plan.variables[-1][0]: "{{id}}"} if is_in_path else {},
        overlay=None if plan.role == "act" else wrapped(fields, plan.given.keys),
    )
    order = tuple(Matcher(status="2xx", **route_keys(it)) for it in (create, update))
    return Scenario(
        steps=(_succeeds(create).replace(extract={"id": id_path}), moved),
        verify=(
            OrderCheck(type="order", requests=order),
            StateCheck(type="state", path=binding.list_of(create), where={name: last}),
        ),
    )


BUILT_IN: dict[str, Callable[[Binding], Scenario]] = {
    it.__name__: it
    for it in (
        happy_path, unauthorised, invalid_request, decline, rate_limit_backoff, retry_storm, timeout,
        partial_failure, downtime_recovery, duplicate_delivery, state_transitions,
    )
}  # fmt: skip


def description_of(name: str) -> str:
    return getdoc(BUILT_IN[name]) or ""


def bound(name: str, binding: Binding) -> Scenario:
    try:
        return BUILT_IN[name](binding).replace(name=name, description=description_of(name))
    except UnboundError as error:
        raise UsageError(
            "does_not_bind", f"{name} does not bind. {error}", "Write a scenario file."
        ) from None


def _succeeds(endpoint: Endpoint) -> Step:
    return Step(request=endpoint.key, expect=str(answers.success_of(endpoint))[0] + "xx")


def _retrying(binding: Binding, fault: Fault, status: int, waits: tuple[int, ...]) -> Scenario:
    endpoint = binding.any_endpoint(declaring=status)
    failures = (
        it for wait in waits for it in (Step(request=endpoint.key, expect=str(status)), Step(wait=wait))
    )
    return Scenario(
        faults=(fault,),
        steps=(*failures, _succeeds(endpoint)),
        verify=(
            SpacingCheck(type="spacing", **binding.scope),
            RecoveryCheck(type="recovery", **binding.scope),
        ),
    )


def _decline_of(endpoint: Endpoint) -> int:
    refusals = (it for it in endpoint.responses if re.fullmatch(r"4\d\d", it.status))
    return next(
        (int(it.status) for it in refusals if it.status == "402" or _DECLINES.search(it.description)), 0
    )
