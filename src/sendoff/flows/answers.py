"""What a flow gives back to whoever called it as a tool or through a webhook."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from sendoff.engine.current_values import CurrentValue, text_in
from sendoff.engine.variables import TypedText
from sendoff.flows.report import FlowReport
from sendoff.flows.runner import FlowRunner
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_VERDICTS, Outcome, Verdict, exit_code_of
from sendoff.model.runs import RequestResult, Run, RunState
from sendoff.reports.report import messages_of
from sendoff.safety.redaction import MASK, Redactor
from sendoff.safety.secrets import Secret


def masked_data(values: Mapping[str, CurrentValue], redactor: Redactor) -> dict[str, Json]:
    """Each whole, and with its JSON type."""
    return {name: _masked(name, value, redactor) for name, value in values.items()}


def _masked(name: str, value: CurrentValue, redactor: Redactor) -> Json:
    if isinstance(value, Secret):
        return MASK
    text = text_in(value)
    masked = redactor.field(name, text)
    if isinstance(text, TypedText) and not isinstance(text.data, str):
        with suppress(ValueError):  # a mask may have taken the place of a number
            return exact_json.loads(masked)
    return str(masked)


class StepAnswer(Model):
    name: str
    status: Outcome
    duration_ms: float
    reason: str | None = None
    error: str | None = None
    failed_checks: list[str] | None = None
    history_id: str | None = None

    @classmethod
    def of(cls, result: RequestResult) -> Self:
        errors = messages_of(result.replace(checks=[]))
        failed_checks = messages_of(result.replace(error=None, script_errors=[], side_requests=[]))
        return cls(
            name=result.name,
            status=result.outcome,
            duration_ms=result.duration_ms,
            reason=result.reason if result.outcome in (Outcome.SKIPPED, Outcome.UNVERIFIED) else None,
            error="\n".join(errors) or None,
            failed_checks=failed_checks or None,
            history_id=result.history_id or None,
        )


class ToolAnswer(Model):
    run_id: str
    tool: str
    file: str
    environment: str | None
    state: RunState
    verdict: Verdict
    reason: str | None
    passed: int
    failed: int
    errors: int
    skipped: int
    duration_ms: float
    steps: list[StepAnswer]
    failures: list[StepAnswer] | None
    """Listed apart, so that cutting a long `steps` hides none of them."""

    extracted: dict[str, Json]
    output: dict[str, Json]
    warnings: list[str]
    hint: str | None
    ref: Ref

    @classmethod
    def of(cls, run: Run, runner: FlowRunner, redactor: Redactor, *, tool: str, file: str) -> Self:
        report = FlowReport.of_runner(run, runner)
        own = (result for result in runner.results if result.step and not result.step.within)
        return cls(
            **{name: value for name, value in report if name in cls.model_fields and name != "failures"},
            tool=tool,
            file=file,
            steps=list(map(StepAnswer.of, own)),
            failures=list(map(StepAnswer.of, runner.failures)) or None,
            extracted=_exact(masked_data(runner.values, redactor)),
            output=_exact(masked_data(runner.output, redactor)),
        )

    @property
    def is_error(self) -> bool:
        return self.verdict in BAD_VERDICTS

    @property
    def exit_code(self) -> ExitCode:
        is_unverified = self.state != "finished" or any(it.status is Outcome.UNVERIFIED for it in self.steps)
        return exit_code_of(self.verdict, only_unchecked=not is_unverified)


def _exact(values: dict[str, Json]) -> dict[str, Json]:
    """A value with a number that MCP would write differently, such as 1.10, goes as its text."""

    def survives(value: Json) -> bool:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")) == exact_json.dumps(value)

    return {name: value if survives(value) else exact_json.dumps(value) for name, value in values.items()}
