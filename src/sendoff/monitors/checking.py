"""One run of one monitor: start it, judge it, alert, and keep the result."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus

from sendoff.engine.options import SendOptions
from sendoff.engine.plan import Plan
from sendoff.engine.runner import Runner
from sendoff.engine.running import Running, wait_for_run
from sendoff.engine.session import Session
from sendoff.flows.starting import Launch, prepare
from sendoff.model.errors import RefusedError, SendoffError
from sendoff.model.events import RequestFinished, RunEvent
from sendoff.model.monitors import Monitor, MonitorResult, MonitorStatus
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Outcome, Verdict
from sendoff.model.runs import RequestResult, Run
from sendoff.model.setups import FlowSetup
from sendoff.monitors.alerts import with_alert
from sendoff.monitors.authority import Authority, bind_secrets_for
from sendoff.monitors.subjects import subject_of
from sendoff.reports.breakdown import percentiles_of
from sendoff.reports.report import messages_of, title_of
from sendoff.workspace.history import timestamp
from sendoff.workspace.named_files import MonitorFile

_GUARDS = (
    "private_network_blocked",
    "production_refused",
    "production_write_refused",
    "secret_origin_refused",
)


def is_down(result: RequestResult) -> bool:
    """A request with no checks is still down if its server says so."""
    is_refusal = result.outcome is Outcome.UNCHECKED and (result.status or 0) >= HTTPStatus.BAD_REQUEST
    return result.outcome in BAD_OUTCOMES or is_refusal


def why_down(result: RequestResult) -> str:
    return next(iter(messages_of(result)), f"It was answered with {result.status}.").partition("\n")[0]


def _status_of(run: Run) -> MonitorStatus:
    if run.exit_code:
        return "failed"
    return "passed" if run.verdict is Verdict.CLEAN else "unchecked"


class Checking:
    """The caller holds the monitor's turn."""

    def __init__(
        self, session: Session, authority: Authority, file: MonitorFile, *, is_scheduled: bool
    ) -> None:
        self.run_id: str | None = None
        self.failures: list[RequestResult] = []
        self._session = session
        self._authority = authority
        self._file = file
        self._is_scheduled = is_scheduled
        self._times: list[float] = []
        self._started_at = timestamp()

    async def carry_out(self, listener: Callable[[RunEvent], None]) -> MonitorResult:
        """A run that is cancelled says nothing about the API, and leaves no result."""
        session, monitor = self._session, self._file.document

        def hear(event: RunEvent) -> None:
            if isinstance(event, RequestFinished):
                self._note(event.result)
            listener(event)

        try:
            bind_secrets_for(session, self._authority.caller)
            await session.learn_secrets()
            monitor = subject_of(session.workspace, monitor).by_ids
            runner = await self._runner(monitor)
            self.run_id = runner.run_id
            run = await wait_for_run(runner, self._authority.caller, hear)
            self._refuse_if_not_tried(run)
            result = self._judged(run)
        except SendoffError as error:
            if isinstance(error, RefusedError) and not self._is_scheduled:
                raise  # whoever asked can be told, and the API was not tried
            self.run_id = None
            reason = session.redactor.text(f"{error} {error.problem.hint}".strip())
            result = self._result("failed", Verdict.ERROR, reason)

        log = session.workspace.monitor_log
        result = await with_alert(session, self._authority, monitor, result, log.latest(self._file.location))
        log.add(result)
        return result

    async def _runner(self, monitor: Monitor) -> Running:
        session, (caller, allow_production) = self._session, self._authority
        group = self._file.location
        if monitor.test_file:
            setup = FlowSetup(
                paths=(monitor.test_file,),
                environment=monitor.environment,
                sender=monitor.sender,
                retries=monitor.retries or None,
            )
            options = SendOptions(allow_production=allow_production)
            return await prepare(
                session, caller, Launch(setup, options=options, timeout_ms=monitor.timeout_ms, group=group)
            )

        collections = session.workspace.collections
        branch = collections.branch(collections.find(monitor.collection))
        steps = branch.select(monitor.requests or ((monitor.folder,) if monitor.folder else ()))
        environment = session.workspace.environment(monitor.environment)
        # It runs behind a person's back, so it must not change the values and cookies that they work with.
        options = SendOptions(
            environment, allow_production, sender=monitor.sender, retries=monitor.retries, keeps_values=False
        )
        return Runner(
            session, caller, options, Plan(self._file.name, steps, timeout_ms=monitor.timeout_ms, group=group)
        )

    def _note(self, result: RequestResult) -> None:
        if result.status is not None:
            self._times.append(result.duration_ms)
        if is_down(result):
            self.failures.append(result)

    def _refuse_if_not_tried(self, run: Run) -> None:
        """What a person or a guard stopped says nothing about the API. A schedule has nobody to tell so."""
        review = self._authority.caller.review
        if run.state == "cancelled":
            raise asyncio.CancelledError
        if review and review.was_refused:
            raise RefusedError("declined", run.reason or "It was not approved.")
        if self._is_scheduled:
            return
        for error in (failure.error for failure in self.failures):
            if error and error.code in _GUARDS:
                raise RefusedError.of(error)

    def _judged(self, run: Run) -> MonitorResult:
        if self.failures:
            first, verdict = self.failures[0], run.verdict if run.exit_code else Verdict.FINDINGS
            result = self._result("failed", verdict, f"{title_of(first)}: {why_down(first)}")
        else:
            result = self._result(_status_of(run), run.verdict, run.reason)

        times = percentiles_of(sorted(self._times)) if self._times else None
        return result.replace(
            duration_ms=run.duration_ms,
            requests=run.totals.requests,
            failed=len(self.failures),
            median_ms=times.p50_ms if times else None,
            p95_ms=times.p95_ms if times else None,
        )

    def _result(self, status: MonitorStatus, verdict: Verdict, reason: str | None) -> MonitorResult:
        file = self._file
        return MonitorResult(
            monitor=file.name,
            path=file.location,
            time=self._started_at,
            status=status,
            verdict=verdict,
            reason=reason,
            run_id=self.run_id,
            is_scheduled=self._is_scheduled,
            ref=Ref(kind="run", run_id=self.run_id)
            if self.run_id
            else Ref(kind="monitor", path=file.location),
        )
