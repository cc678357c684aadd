"""Say why a test is flaky, and have a model suggest a fix that hides no failure."""

from typing import Annotated

from pydantic import BeforeValidator

from sendoff.ai.diagnosis.signals import signals_of
from sendoff.ai.disclosure import Disclosure
from sendoff.ai.fixes import FIXES, Fix, Patient, candidates_for, described_test
from sendoff.ai.prompts import CHECKS, Section
from sendoff.ai.replies import Prose, Reply, Statement, Sureness, in_lower_case
from sendoff.ai.subjects import insist_on_kind
from sendoff.ai.tasks.task import Groundwork, Harvest, Task
from sendoff.ai.verifying.candidates import Record
from sendoff.model.assist import Difference, Finding, Pattern, TaskInfo


class _Reply(Reply):
    pattern: Annotated[Pattern, BeforeValidator(in_lower_case)]
    cause: Statement
    evidence: Prose = ""
    confidence: Sureness = "low"
    fix: Fix | None = None


class AnalyzeFlaky(Task[_Reply]):
    info = TaskInfo(
        id="analyze_flaky",
        title="Analyse a flaky test",
        does="Shows how a test's failing runs differ from its passing ones. A model then suggests a fix.",
        item="A step of a test file, or a file for its least steady step.",
        tier="large",
        output="Signals, a signature and a likely pattern. With a model, also a finding and a proposal.",
        context="The step, its signals and signature, a failing response and a passing one.",
        needs_model=False,
        proposes=True,
        verifiers=["lint", "variables", "safety", "strength", "replay"],
    )
    reply = _Reply
    instructions = (
        "This test passes in some runs and fails in others. Choose its pattern: timing, ordering, shared "
        "state, time-dependent, external dependency, rate limit, data collision or unknown.",
        FIXES,
        'To wait until work is done: {"set":{"until":{"if":"body.count > 0","every":500,"timeout":10000}}}. '
        'As a last resort: {"set":{"retries":2}}.',
        CHECKS,
        'Answer like this: {"pattern":PATTERN,"cause":TEXT,"evidence":TEXT,"confidence":"high" or "medium" '
        'or "low","fix":FIX}',
    )

    def study(self) -> Groundwork:
        ref = insist_on_kind(self.wish.item, "a test file or one of its steps", "test")
        self._signals = signals = signals_of(self.session, ref, self.wish.row)
        self._flakiness = flakiness = signals.described()
        return Groundwork(
            f"Flakiness of {flakiness.title}",
            flakiness.ref,
            self.environment_called(signals.environment),
            flakiness=flakiness,
            leaves_a_question=bool(flakiness.failed.runs or flakiness.passed_after_retry),
        )

    def sections(self, disclosure: Disclosure) -> list[Section]:
        signals, flakiness = self._signals, self._flakiness
        figures = [flakiness.in_words, f"a rule's guess: {flakiness.likely_pattern}"]
        if disclosure.has_shapes:
            figures += (f"passed: {flakiness.passed.in_words}", f"failed: {flakiness.failed.in_words}")
            figures += (_in_words(it, disclosure) for it in flakiness.signature)
        messages = dict.fromkeys(disclosure.value(run.message or "") for run in signals.failed_runs)
        return [
            Section(
                "Test", described_test(signals.subject, (it.check for it in signals.objections), disclosure)
            ),
            Section("Signals", "\n".join((*figures, *list(messages)[:3]))),
            *(
                Section("A failing response", disclosure.response(it, with_headers=True))
                for it in signals.failing[:1]
            ),
            *(Section("A passing response", disclosure.response(it)) for it in signals.passing[:1]),
        ]

    def harvest(self, reply: _Reply) -> Harvest:
        signals = self._signals
        harvest = Harvest(findings=[Finding(**reply.model_dump(exclude={"fix"}))])
        if reply.fix:
            errors = [it for it in signals.failing if it.is_error]
            patient = Patient(signals.subject, Record(signals.failing, signals.passing, errors))
            with harvest.noting_a_bad_fix():
                harvest.candidates = candidates_for(
                    reply.fix, [patient], self.workspace, self.groundwork.environment
                )
        return harvest


def _in_words(difference: Difference, disclosure: Disclosure) -> str:
    if not disclosure.has_values:
        return f"differs in failures: {disclosure.path(difference.what)}"
    return f"{difference.what} is {difference.passing} in passes, and {difference.failing} in failures"
