"""A run that sends each endpoint as each sender."""

from dataclasses import replace

from sendoff.contracts.access.judging import (
    FINDINGS,
    AccessCell,
    AccessReport,
    Answer,
    judged_row,
    recognised_in,
    report_of,
)
from sendoff.contracts.access.planning import AccessPlan, Planned
from sendoff.contracts.access.senders import sent_as
from sendoff.contracts.apis import Api
from sendoff.contracts.trials import Trial
from sendoff.engine.auth.jars import Jars
from sendoff.engine.options import SendOptions
from sendoff.engine.runner import result_of
from sendoff.engine.running import Listener
from sendoff.engine.surroundings import Surroundings
from sendoff.model.caller import Caller
from sendoff.model.errors import UsageError
from sendoff.model.events import RequestStarted
from sendoff.model.results import CheckResult, CheckStatus, Exchange, Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.wording import naming


class Matrix(Trial[AccessReport]):
    def __init__(self, api: Api, caller: Caller, options: SendOptions, plan: AccessPlan) -> None:
        # What reads goes first, so that it still finds what a DELETE is about to take away.
        sendable = (it for it in plan.rows if not it.why_not)
        self._rows = sorted(sendable, key=lambda it: (it.changes_data, it.endpoint.method == "DELETE"))
        if not self._rows:
            first = next((f"{it.endpoint.key}: {it.why_not}" for it in plan.rows), "Choose an endpoint.")
            raise UsageError("empty_run", f"There is nothing to send to {api.name}.", first)

        super().__init__(api, caller, options, f"Access to {api.name}")
        self.planned = len(self._rows) * len(plan.senders)
        self._plan = plan
        self._options = options
        self._answers: dict[str, list[Answer]] = {}

    @property
    def _has_answers(self) -> bool:
        return any(it.status for row in self._answers.values() for it in row)

    async def admit(self) -> None:
        await self._pipeline.delivery.admit(self._api.step(it.endpoint, it.given) for it in self._rows)

    async def _carry_out(self, listener: Listener) -> None:
        for row in self._rows:
            exchanges: dict[str, Exchange] = {}
            try:
                for sender in self._in_order(row):
                    listener(RequestStarted(f"{row.endpoint.key} as {sender}", "", 1))
                    exchanges[sender] = await self._send(row, sender)
                    if self._review and self._review.was_refused:
                        return
            finally:
                self._conclude(row, exchanges, listener)
        self._warn_of_untested_rules()
        self._warn_of_open_doors()

    def _in_order(self, row: Planned) -> list[str]:
        """Those who should be refused go while there is still something to refuse."""
        return sorted(row.expected, key=lambda it: ("refused", None, "allowed").index(row.expected[it]))

    async def _send(self, row: Planned, title: str) -> Exchange:
        sender = self._plan.senders[title]
        step = sent_as(sender, self._api.step(row.endpoint, row.given), self._api)
        step = replace(step, request=step.request.replace(name=f"{row.endpoint.key} as {title}"))

        # No sender inherits a variable that a script has set for another, and a stranger has no cookies.
        surroundings = Surroundings(self._session, self._options.environment)
        surroundings.lay_over(self._options)
        jars = (
            self._pipeline.delivery.jars
            if sender.has_credentials
            else Jars(self._session, {}, uses_shelf=False)
        )
        exchange = (await self._send_by(self._pipeline.beside(surroundings, jars), step)).exchange

        problem = exchange.error.message if exchange.error else "A script skipped it."
        answer = Answer(title, None if exchange.error else exchange.status, exchange.history_id, problem)
        self._answers.setdefault(row.endpoint.key, []).append(answer)
        return exchange

    def _conclude(self, row: Planned, exchanges: dict[str, Exchange], listener: Listener) -> None:
        recognised = recognised_in(self._plan, self._answers)
        for cell in judged_row(row, self._answers.get(row.endpoint.key, ()), recognised).cells:
            if cell.sender in exchanges:
                self._announce(_result_of(cell, exchanges[cell.sender]), listener)

    def _warn_of_untested_rules(self) -> None:
        if untested := [row.endpoint.key for row in self._plan.rows if row.is_rule_untested]:
            self.warn(
                [f"The rules for {naming(untested)} were not tested. What changes data must be chosen."]
            )

    def _warn_of_open_doors(self) -> None:
        known = {title for title, sender in self._plan.senders.items() if sender.has_credentials}
        open_to_all = [
            row.endpoint.key
            for row in self._rows
            if len(known) > 1
            and any(it.status == "403" for it in row.endpoint.responses)
            and not any(row.expected[title] for title in known)
            and all(it.is_success for it in self._answers[row.endpoint.key] if it.sender in known)
        ]
        if open_to_all:
            self.warn(
                [f"Every sender got into {naming(open_to_all)}, in spite of a declared 403. Say who may."]
            )

    def _findings(self) -> AccessReport:
        return report_of(self._api.name, self._plan, self._answers)


def _result_of(cell: AccessCell, exchange: Exchange) -> RequestResult:
    result = result_of(exchange, "", 1)
    if exchange.error or cell.result == "observed":
        return result

    status: CheckStatus = "failed" if cell.result in FINDINGS else "unverified" if cell.message else "passed"
    check = CheckResult(
        type="access",
        name=f"{cell.sender} is {cell.expected or 'answered'}",
        status=status,
        passed=status == "passed",
        message=cell.message,
    )
    return result.replace(outcome=Outcome(status), reason=cell.message, checks=[*result.checks, check])
