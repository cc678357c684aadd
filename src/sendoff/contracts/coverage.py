"""Which of a document's endpoints and statuses have been exercised."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sendoff.contracts.apis import Api
from sendoff.contracts.traffic import Call
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict, exit_code_of
from sendoff.openapi.matching import response_for
from sendoff.openapi.model import Endpoint

_MOST_UNKNOWN = 100


class Share(Model):
    exercised: int
    total: int
    percent: float
    """Rounded down, so that it is 100 only for all."""

    @classmethod
    def of(cls, exercised: int, total: int) -> "Share":
        return cls(exercised=exercised, total=total, percent=exercised * 1000 // total / 10 if total else 0)

    def __str__(self) -> str:
        return f"{self.exercised:,} of {self.total:,} ({self.percent:g}%)"


class EndpointCoverage(Model):
    endpoint: str
    calls: int
    seen: list[str]
    """Declared statuses, as the document writes them."""

    unseen: list[str]
    undeclared: list[int]
    ref: Ref


class UnknownPath(Model):
    request: str
    calls: int
    ref: Ref


class Coverage(Model):
    verdict: Verdict
    reason: str | None = None
    api: str
    run_ids: list[str]
    endpoints: Share
    statuses: Share
    """`default` is not counted, since a test cannot aim at it."""

    called: list[EndpointCoverage]
    never_called: list[EndpointCoverage]
    unknown_paths: list[UnknownPath]

    @property
    def exit_code(self) -> ExitCode:
        return exit_code_of(self.verdict, only_unchecked=False)


def coverage_of(api: Api, calls: Iterable[Call], run_ids: list[str], least_percent: float) -> Coverage:
    statuses = defaultdict[str, Counter[int]](Counter)
    strays, newest = Counter[str](), dict[str, Ref]()
    for call in calls:
        if call.endpoint:
            statuses[call.endpoint.key][call.status] += 1
        else:
            strays[request := f"{call.entry.method} {call.path}"] += 1
            newest.setdefault(request, call.entry.ref)

    each = [_of_endpoint(api, it, statuses[it.key]) for it in api.definition.endpoints]
    called = [it for it in each if it.calls]
    seen, unseen = sum(len(it.seen) for it in each), sum(len(it.unseen) for it in each)
    endpoints = Share.of(len(called), len(each))
    verdict, reason = _verdict(endpoints, least_percent)
    return Coverage(
        verdict=verdict,
        reason=reason,
        api=api.name,
        run_ids=run_ids,
        endpoints=endpoints,
        statuses=Share.of(seen, seen + unseen),
        called=called,
        never_called=[it for it in each if not it.calls],
        unknown_paths=[
            UnknownPath(request=request, calls=count, ref=newest[request])
            for request, count in strays.most_common(_MOST_UNKNOWN)
        ],
    )


def _of_endpoint(api: Api, endpoint: Endpoint, statuses: Counter[int]) -> EndpointCoverage:
    responses = {status: response_for(endpoint, status) for status in statuses}
    met = {response.status for response in responses.values() if response}
    declared = [it.status for it in endpoint.responses if it.status.lower() != "default"]
    return EndpointCoverage(
        endpoint=endpoint.key,
        calls=statuses.total(),
        seen=[status for status in declared if status in met],
        unseen=[status for status in declared if status not in met],
        undeclared=sorted(status for status, response in responses.items() if response is None),
        ref=api.ref_to(endpoint),
    )


def _verdict(endpoints: Share, least_percent: float) -> tuple[Verdict, str | None]:
    if endpoints.percent < least_percent:
        return (
            Verdict.FINDINGS,
            f"{endpoints.percent:g}% of the endpoints were called, not {least_percent:g}%.",
        )
    if not endpoints.exercised:
        return (
            Verdict.UNVERIFIABLE,
            "None of its endpoints was called. Run its tests first, or count history too.",
        )
    return Verdict.CLEAN, None
