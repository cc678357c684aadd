"""An auto test as a run. It has one result for each tool, and leaves nothing in history."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from time import perf_counter

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.running import Listener, Running, wait_for_run
from sendoff.engine.session import Session
from sendoff.mcp_testing.auto.answers import Answer
from sendoff.mcp_testing.auto.drift import drift, snapshot_of
from sendoff.mcp_testing.auto.findings import KINDS, AutoTestReport, Finding, Note, ToolTested
from sendoff.mcp_testing.auto.keeping import Record, keep
from sendoff.mcp_testing.auto.linting import advice, refusals
from sendoff.mcp_testing.auto.probing import Depth, Probe
from sendoff.mcp_testing.auto.reproducing import reproduction_of
from sendoff.mcp_testing.auto.results import result_of, verdict_of
from sendoff.mcp_testing.dictionary import Dictionary, learn_credentials, slips_in
from sendoff.mcp_testing.targets import Target
from sendoff.mcp_testing.tools import ListedTool, tools_in
from sendoff.mcp_testing.values import Arguments, Values
from sendoff.model import exact_json
from sendoff.model.caller import Caller
from sendoff.model.errors import NetworkError, NotFoundError, SendoffError, StorageError
from sendoff.model.events import RequestFinished, RequestStarted
from sendoff.model.results import Outcome
from sendoff.model.runs import Run
from sendoff.model.setups import RunOrigin
from sendoff.openapi.loose import text

_TURNED_AWAY = (401, 403, 407, 429)
_AFTER_SENDING = ("connection_lost", "timeout", "invalid_answer", "not_mcp")


@dataclass(frozen=True)
class Plan:
    target: Target
    depth: Depth
    seed: int
    dictionary: Dictionary
    only: Sequence[str]
    skipped: Sequence[str]
    includes_destructive: bool
    snapshot: list[ListedTool] | None


class AutoTest(Running):
    iterations = 1
    requires_checks = False

    def __init__(self, session: Session, caller: Caller, options: SendOptions, plan: Plan) -> None:
        super().__init__(session, caller, options, RunOrigin(caller=caller.name, is_trial=True))
        self.name = f"Auto test {plan.target.name}"
        self._caller, self._plan = caller, plan
        unkept = replace(options, run_id=self.run_id, keeps_values=False, keeps_history=False)
        self._pipeline = Pipeline(session, caller, unkept)
        self.lanes = [self._pipeline]

        self._tools: list[ListedTool] = []
        self._snapshot = ""
        self._of_schemas: list[Finding | Note] = []
        self._probes: list[Probe] = []
        self._untested: list[ToolTested] = []
        self._was_silent = False
        self._is_gone = False

    async def report_to(self, listener: Listener) -> AutoTestReport:
        """For a caller that will not wait to the end, it is the report so far."""
        try:
            await self._survey()
        except BaseException:
            await self._pipeline.aclose()
            raise
        patience = self._caller.patience and max(self._caller.patience - self.elapsed_ms / 1000, 0)
        await wait_for_run(self, replace(self._caller, patience=patience), listener)
        return self._report()

    async def admit(self) -> None:
        """Each call is admitted by itself, since only the server knows which of its tools write."""

    def summary(self) -> Run:
        run = super().summary()
        run = run.replace(totals=run.totals.replace(requests=sum(len(it.calls) for it in self._probes)))
        if self._state != "finished":
            return run
        verdict, reason = verdict_of(self._findings(), self._tested(), is_gone=self._is_gone)
        return run.replace(verdict=verdict, reason=reason, warnings=list(self._warnings))

    async def _survey(self) -> None:
        plan, redactor = self._plan, self._session.redactor
        learn_credentials(plan.dictionary, redactor)
        listing = await plan.target.listing(self._pipeline)
        listed = tools_in(listing)
        self.warn(list(slips_in(plan.dictionary, listed)))
        for pattern in (*plan.only, *plan.skipped):
            names = [it.name for it in (*listed, *(plan.snapshot or ()))]
            if not any(fnmatchcase(name, pattern) for name in names):
                missing = NotFoundError("tool", pattern, names)
                if pattern in plan.only:
                    raise missing
                self.warn([f"{missing} {missing.problem.hint}"])

        # What only reads goes first, and finds the dictionary's things as they were.
        by_name = {tool.name: tool for tool in listed}
        self._tools = sorted(by_name.values(), key=lambda it: (not it.is_read_only, it.is_destructive))
        masked = tools_in(exact_json.map_strings(listing, redactor.values))
        self._snapshot = snapshot_of(masked)

        found: list[Finding | Note] = [*refusals(listed, text(listing.get("protocolVersion")))]
        found += drift(plan.snapshot, masked) if plan.snapshot is not None else ()
        found += (note for tool in self._tools for note in advice(tool))
        self._of_schemas = [it for it in found if self._is_chosen(it.tool or "")]
        if plan.snapshot is None:
            message = "There is no snapshot of its tools, so drift was not checked."
            self._of_schemas.insert(0, Note(kind="snapshot", message=message))
        self.planned = len(self._tools)

    def _is_chosen(self, name: str) -> bool:
        is_wanted = not self._plan.only or any(fnmatchcase(name, it) for it in self._plan.only)
        return is_wanted and not any(fnmatchcase(name, it) for it in self._plan.skipped)

    async def _carry_out(self, listener: Listener) -> None:
        for tool in self._tools:
            if self._has_bailed:
                return
            listener(RequestStarted(tool.name, "", 1))
            began = perf_counter()
            self._announce(await self._test(tool), perf_counter() - began, listener)

        listed = {tool.name for tool in self._tools}
        for name in (it.tool for it in self._findings() if it.tool not in listed):
            self._announce(ToolTested(tool=name, outcome=Outcome.FAILED), 0, listener)

    async def _test(self, tool: ListedTool) -> ToolTested:
        if untested := self._why_not(tool):
            self._untested.append(ToolTested(tool=tool.name, outcome=untested[0], reason=untested[1]))
            return self._untested[-1]

        values = Values(tool, self._plan.dictionary.get(tool.name), self._plan.seed)
        probe = Probe(tool, values, self._plan.depth, self._send, self._session.redactor.text)
        self._probes.append(probe)
        try:
            await probe.run()
        except SendoffError as obstacle:
            probe.doubt = self._session.redactor.text(f"{obstacle} {obstacle.problem.hint}".strip())
        self.warn(
            [
                f"The dictionary does not fit {tool.name}, so a value was made up. {it}."
                for it in values.misfits
            ]
        )
        return probe.summary()

    def _why_not(self, tool: ListedTool) -> tuple[Outcome, str] | None:
        if not self._is_chosen(tool.name):
            return Outcome.SKIPPED, "It was not chosen."
        if tool.is_destructive and not self._plan.includes_destructive:
            return Outcome.SKIPPED, "It is marked destructive, and those were not included."
        if tool.input.defect or not tool.name:
            return Outcome.UNVERIFIED, "No call can be made from its schema."
        return (Outcome.UNVERIFIED, "The server was gone by then.") if self._is_gone else None

    async def _send(self, tool: ListedTool, arguments: Arguments) -> Answer:
        """Raises for what is not the tool's doing."""
        await asyncio.sleep(0)  # calls that fail before they are sent would never let a cancel in
        if self._was_silent:
            await self._await_return()
        sent = await self._plan.target.ask(self._pipeline, tool=tool.name, arguments=arguments)
        self.warn(sent.exchange.warnings)
        self._save_in_time()
        if sent.error and not isinstance(sent.error, NetworkError):
            raise sent.error
        if sent.error and sent.error.problem.code not in _AFTER_SENDING:
            self._is_gone = True
            raise sent.error

        answer = Answer.of(sent)
        self._was_silent = answer.ending in ("lost", "timeout")
        if answer.status in _TURNED_AWAY:
            raise SendoffError("turned_away", f"The server turned the call away with {answer.status}.")
        return answer

    async def _await_return(self) -> None:
        """Or the next call would be blamed for what the last one did."""
        try:
            await self._plan.target.listing(self._pipeline)
        except SendoffError:
            self._is_gone = True
            raise SendoffError("server_gone", "The server did not come back after that.") from None
        self._was_silent = False

    def _announce(self, tested: ToolTested, seconds: float, listener: Listener) -> None:
        own = [it for it in self._findings() if it.tool == tested.tool]
        calls = next((it.calls for it in self._probes if it.tool.name == tested.tool), [])
        result = result_of(tested, own, calls, seconds)
        result = result.model_validate(self._session.redactor.data(result.model_dump(mode="json")))
        self._count(result)
        listener(RequestFinished(result, None))
        self._save_in_time()

    def _findings(self) -> list[Finding]:
        of_calls = (found.finding for probe in self._probes for found in probe.found)
        of_schemas = (it for it in self._of_schemas if isinstance(it, Finding))
        return sorted((*of_calls, *of_schemas), key=lambda it: list(KINDS).index(it.kind))

    def _tested(self) -> list[ToolTested]:
        tested = [*(probe.summary() for probe in self._probes), *self._untested]
        counts = [it.tool for it in self._findings()]
        return [
            it.replace(outcome=Outcome.FAILED, findings=counts.count(it.tool)) if it.tool in counts else it
            for it in tested
        ]

    def _report(self) -> AutoTestReport:
        shared = {"verdict", "reason", "run_id", "state", "started_at", "warnings"}
        notes = [it for it in self._of_schemas if isinstance(it, Note)]
        return AutoTestReport(
            **{name: value for name, value in self.summary() if name in shared},
            server=self._plan.target.name,
            seed=self._plan.seed,
            calls=sum(len(probe.calls) for probe in self._probes),
            findings=self._findings(),
            notes=[*notes, *(note for probe in self._probes for note in probe.notes())],
            tools=self._tested(),
        )

    def _save(self) -> None:
        super()._save()
        record = Record(report=self._report())
        if self._state != "running":
            record = record.replace(
                snapshot=self._snapshot,
                calls=[call for probe in self._probes for call in probe.calls],
                tests=[
                    reproduction_of(found, probe.tool, self._plan.target, self._session.redactor)
                    for probe in self._probes
                    for found in probe.found
                ],
            )
        try:
            keep(self._session, record)
        except StorageError as error:
            self.warn([f"The report was not saved. {error} {error.problem.hint}"])
