"""A run that sends each endpoint its cases. It has one result for each endpoint, and none in history."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace
from time import perf_counter

from sendoff.contracts.apis import Api
from sendoff.contracts.fuzzing.creations import Creations, in_order
from sendoff.contracts.fuzzing.findings import (
    KINDS,
    Fault,
    Finding,
    FuzzReport,
    Kind,
    Tried,
    faults_in,
    verdict_of,
)
from sendoff.contracts.fuzzing.generating import GenerationError, Generator
from sendoff.contracts.fuzzing.inputs import Case, Inputs
from sendoff.contracts.fuzzing.saving import Reproduction, stored
from sendoff.contracts.trials import Trial
from sendoff.engine.options import SendOptions
from sendoff.engine.running import Listener
from sendoff.engine.sent import Sent
from sendoff.model import exact_json
from sendoff.model.caller import Caller
from sendoff.model.errors import NetworkError, RefusedError
from sendoff.model.events import RequestStarted
from sendoff.model.exact_json import Json
from sendoff.model.results import CheckResult, Outcome
from sendoff.model.runs import RequestResult, Run
from sendoff.model.wording import shortened
from sendoff.openapi.model import Endpoint

_LONGEST_BODY = 2000
_MOST_ALIKE = 25
_MOST_REFUSALS = 20
_MOST_SILENCES = 3


@dataclass(frozen=True)
class FuzzPlan:
    endpoints: list[Endpoint]
    seed: int
    random_cases: int
    values: dict[str, Json]
    kinds: tuple[Kind, ...]


class Fuzzing(Trial[FuzzReport]):
    def __init__(self, api: Api, caller: Caller, options: SendOptions, plan: FuzzPlan) -> None:
        self._generator = Generator(api.session.home.cache, plan.seed, plan.random_cases)
        confined = replace(caller, network=replace(caller.network, only_local=True))
        super().__init__(api, confined, replace(options, keeps_history=False), f"Fuzz {api.name}")
        self.planned = len(plan.endpoints)
        self._plan = plan
        self._tried: list[Tried] = []
        self._found: dict[str, Finding] = {}
        self._smallest: dict[str, Reproduction] = {}
        self._creations = Creations()
        self._silences = 0

    async def admit(self) -> None:
        await self._pipeline.delivery.admit(map(self._api.step, self._plan.endpoints))

    @property
    def _has_answers(self) -> bool:
        return any(it.statuses for it in self._tried)

    def summary(self) -> Run:
        run = super().summary()
        return run.replace(totals=run.totals.replace(requests=sum(it.cases for it in self._tried)))

    async def _carry_out(self, listener: Listener) -> None:
        async with aclosing(self._generator):
            for endpoint in in_order(self._plan.endpoints):
                if self._has_bailed:
                    return
                listener(RequestStarted(endpoint.key, "", 1))
                began = perf_counter()
                self._tried.append(tried := Tried(endpoint))
                await self._fuzz(tried)
                self._announce(self._result_of(tried, perf_counter() - began), listener)

        if idle := [it.endpoint.key for it in self._tried if it.was_reached and not it.has_accepted]:
            self.warn([f"No case was accepted, not even a valid one, by {shortened(', '.join(idle), 200)}."])

    async def _fuzz(self, tried: Tried) -> None:
        inputs = Inputs(self._api, tried.endpoint, self._plan.values)
        try:
            async with aclosing(self._cases(inputs, tried.endpoint)) as cases:
                async for case in cases:
                    if not await self._try(case, inputs, tried):
                        return
        except GenerationError as error:
            tried.doubt = error.problem.message

    async def _cases(self, inputs: Inputs, endpoint: Endpoint) -> AsyncGenerator[Case, None]:
        """Each goes with real ids, and with its own if those are what sets it apart."""
        seen = set()
        async with aclosing(self._generated(inputs)) as generated:
            async for value in generated:
                for case in map(inputs.sendable, (self._creations.put_into(value, endpoint), value)):
                    if case is not None and (spelt := exact_json.dumps(case)) not in seen:
                        seen.add(spelt)
                        yield case
                        break

    async def _generated(self, inputs: Inputs) -> AsyncGenerator[Case, None]:
        yield inputs.example()
        if not inputs.is_empty:
            async with aclosing(self._generator.values(*inputs.schema())) as values:
                async for value in values:
                    yield value

    async def _try(self, case: Case, inputs: Inputs, tried: Tried) -> bool:
        """Whether to go on with this endpoint."""
        sent = await self._send_by(self._pipeline, inputs.step(case))
        if not self._is_the_servers_doing(sent, tried):
            return False

        flaw = inputs.flaw_of(case)
        tried.count(_own_status(sent), is_valid=flaw is None)
        self._creations.learn(tried.endpoint, sent.exchange)
        for fault in faults_in(sent, flaw, tried, self._api, is_masked=self._caller.is_agent):
            if fault.kind in self._plan.kinds:
                self._note(fault, tried.endpoint, case, flaw, sent)
        self._save_in_time()

        if self._silences >= _MOST_SILENCES:
            self._has_bailed, self._why_interrupted = True, "The server has stopped answering."
        is_locked_out = tried.statuses.keys() <= {401, 403} and tried.cases >= _MOST_REFUSALS
        return not (self._has_bailed or is_locked_out)

    def _is_the_servers_doing(self, sent: Sent, tried: Tried) -> bool:
        """Silence is, from a server that was answering."""
        self._silences = 0 if sent.view else self._silences
        if sent.error is None:
            if sent.view is None:
                tried.doubt = "A script skipped one of its cases, so the rest were not sent."
            return sent.view is not None

        has_answered = self._has_answers
        if isinstance(sent.error, NetworkError) and sent.journey and has_answered:
            self._silences += 1
            return True
        if isinstance(sent.error, RefusedError | NetworkError) and not has_answered:
            self._stop_for(sent.error)
        tried.doubt = self._session.redactor.text(sent.error.problem.message)
        return False

    def _note(self, fault: Fault, endpoint: Endpoint, case: Case, flaw: str | None, sent: Sent) -> None:
        key = fault.id_in(endpoint)
        known = self._found.get(key)
        alike = (it for it in self._found.values() if (it.endpoint, it.kind) == (endpoint.key, fault.kind))
        if not known and len(list(alike)) >= _MOST_ALIKE:
            self.warn([f"Only the first {_MOST_ALIKE} findings of a kind are listed for {endpoint.key}."])
            return
        if known and not self._is_a_better_example(case, flaw, known):
            self._found[key] = known.replace(cases=known.cases + 1)
            return

        request, values = sent.exchange.request, self._session.redactor.data(self._plan.values)
        self._smallest[key] = Reproduction(case=case, values=values)
        self._found[key] = Finding(
            id=key,
            endpoint=endpoint.key,
            kind=fault.kind,
            status=fault.status,
            message=fault.message,
            cases=known.cases + 1 if known else 1,
            request=request.replace(body=shortened(request.body, _LONGEST_BODY)),
            flaw=flaw,
            response=shortened(sent.exchange.body, _LONGEST_BODY),
        )

    def _is_a_better_example(self, case: Case, flaw: str | None, known: Finding) -> bool:
        if self._silences > 1:  # of silences, the first is the cause
            return False
        return _size(case, flaw) < _size(self._smallest[known.id]["case"], known.flaw)

    def _result_of(self, tried: Tried, seconds: float) -> RequestResult:
        endpoint, doubt = tried.endpoint, tried.summary().unverifiable
        found = [it for it in self._found.values() if it.endpoint == endpoint.key]
        failed = [
            CheckResult(type="fuzz", name=KINDS[it.kind], status="failed", passed=False, message=it.message)
            for it in found
        ]
        passed = CheckResult(
            type="fuzz", name=f"No fault in {tried.cases} cases", status="passed", passed=True
        )
        return RequestResult(
            name=endpoint.key,
            folder="",
            iteration=1,
            method=endpoint.method,
            url=endpoint.path,
            outcome=Outcome.FAILED if found else Outcome.UNVERIFIED if doubt else Outcome.PASSED,
            reason=doubt,
            duration_ms=round(seconds * 1000, 1),
            checks=failed if found or doubt else [passed],
            history_id="",
        )

    def _findings(self) -> FuzzReport:
        findings = sorted(self._found.values(), key=lambda it: list(KINDS).index(it.kind))
        verdict, reason = verdict_of(findings, self._tried)
        return FuzzReport(
            verdict=verdict,
            reason=reason,
            api=self._api.name,
            seed=self._plan.seed,
            cases=sum(it.cases for it in self._tried),
            findings=findings,
            endpoints=[it.summary() for it in self._tried],
        )

    def _kept(self) -> dict[str, str | None]:
        return super()._kept() | stored(self._smallest)


def _own_status(sent: Sent) -> int | None:
    """What a redirect leads to, such as a login page, is some other endpoint's answer."""
    if sent.exchange.redirects:
        return sent.exchange.redirects[0].status
    return sent.view.status if sent.view else None


def _size(case: Case, flaw: str | None) -> tuple[bool, int]:
    """A valid case makes the better example, however long."""
    return flaw is not None, len(exact_json.dumps(case))
