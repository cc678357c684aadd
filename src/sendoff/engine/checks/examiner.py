"""Run a request's checks, without letting a result or an outcome give a secret away."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from sendoff.engine.checks import CHECK_TYPES
from sendoff.engine.checks.answers.reading import AnswerView, is_answer_to_prompt
from sendoff.engine.checks.assertion import Assertion, Evidence, Finding, VariableText
from sendoff.engine.checks.judges import JUDGE_NOT_ASKED, Inquiry, Ruling
from sendoff.engine.response import STRANGE_VALUE_ERRORS, View, strange_value
from sendoff.engine.variables import Renderer
from sendoff.model import exact_json
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.results import CheckResult, CheckStatus
from sendoff.model.scores import score_text
from sendoff.model.templates import has_placeholder
from sendoff.safety.redaction import MASK

_HIDDEN = "It depends on a masked value, which checks run for an agent cannot see. A person can run it."


def verify_check(check: Check) -> None:
    """Raise if a check could never run. One with variables can only be judged once they have values."""
    CHECK_TYPES.load(check.type)
    if not has_placeholder(exact_json.dumps(check.options)):
        _build(check, str).verify()


def claim_of(check: Check) -> str:
    """What a check says, in words, with its variables left as they were written."""
    try:
        assertion = _build(check, str)
    except SendoffError:  # as when a variable stands for a number
        return " ".join(
            (check.type, *(f"{key} {exact_json.text_of(it)}" for key, it in check.options.items()))
        )
    return f"{assertion.subject} {assertion.expectation}"


def options_of(check: Check, render: Callable[[str], str] = str) -> dict[str, Json]:
    options: dict[str, Json] = exact_json.map_strings(
        check.options, lambda text: VariableText(render(text)) if has_placeholder(text) else text
    )
    if check.type in ("header", "cookie"):
        # People name the header under its own type or under `name` as often as under `path`.
        options.setdefault("path", options.pop(check.type, check.name))
    return options


def _build(check: Check, render: Callable[[str], str]) -> Assertion:
    return CHECK_TYPES.build(check.type, options_of(check, render))


@dataclass(frozen=True)
class Examiner:
    evidence: Evidence
    masked: View
    renderer: Renderer
    for_agent: bool

    def inquiry(self, check: Check) -> Inquiry | None:
        """Of masked values alone. None for a check that `run` can settle, or will find fault with."""
        with suppress(SendoffError, *STRANGE_VALUE_ERRORS):
            assertion = _build(check, self.renderer.fresh().masked_text)
            assertion.verify()
            return assertion.inquiry(replace(self.evidence, response=self.masked))
        return None

    def advised_by(self, ruling: Ruling | None) -> "Examiner":
        return replace(self, evidence=replace(self.evidence, ruling=ruling)) if ruling else self

    def run(self, check: Check) -> tuple[CheckResult, CheckResult]:
        """The result as it is, and as it may be stored or shown outside the window."""
        if self.for_agent:
            result = self._on_masked(check)
            return result, result

        renderer = self.renderer.fresh()
        real = self._result(check, renderer.text, self.evidence)
        if real.passed and not renderer.secrets:
            return real, real

        # The outcome comes from the real values, and the words from the masked ones.
        worded = self._on_masked(check)
        if real.status == "failed" and CHECK_TYPES.load(check.type).masks_its_finding:
            return real, _failed(check, worded.expected or worded.name, real.actual or "")
        if worded.status == real.status:
            return real, worded
        actual = None if real.passed else MASK
        message = None if real.passed else f"Expected: {worded.name}. Got a masked value."
        return real, real.replace(name=worded.name, expected=worded.expected, actual=actual, message=message)

    def _on_masked(self, check: Check) -> CheckResult:
        renderer = self.renderer.fresh()
        evidence = replace(self.evidence, response=self.masked, unmasked=self.evidence.response)
        result = self._result(check, renderer.masked_text, evidence)
        if renderer.secrets and self.for_agent:
            return result.replace(status="unverified", passed=False, message=_HIDDEN, score=None, basis=None)
        return result

    def _result(self, check: Check, render: Callable[[str], str], evidence: Evidence) -> CheckResult:
        try:
            assertion = _build(check, render)
            assertion.verify()
            subject, finding = _examine(assertion, evidence)
        except SendoffError as error:
            return _could_not_run(check, error)
        except STRANGE_VALUE_ERRORS as error:
            return _could_not_run(check, strange_value(error))

        claim = f"{subject} {assertion.expectation}"
        if self.for_agent and finding.rests_on_mask and evidence.response.hides_something:
            return _conclude(check, claim, "unverified", message=_HIDDEN)
        if finding.basis:
            return _scored(check, claim, finding)
        if finding.passed:
            return _conclude(check, claim, "passed")
        return _failed(check, claim, finding.actual)


def _examine(assertion: Assertion, evidence: Evidence) -> tuple[str, Finding]:
    """What was looked at, and what was found. A prompt's figures are no part of what its model said."""
    if not (assertion.is_of_whole_body and is_answer_to_prompt(evidence.response)):
        return assertion.subject, assertion.examine(evidence)
    answer = AnswerView(evidence.response)
    if not answer.text:  # as when it only called a tool
        return "answer", Finding(False, "no text")
    return "answer", assertion.examine(replace(evidence, response=answer))


def _failed(check: Check, claim: str, actual: str) -> CheckResult:
    message = f"Expected: {claim}. Got: {actual}."
    return _conclude(check, claim, "failed", expected=claim, actual=actual, message=message)


def _scored(check: Check, claim: str, finding: Finding) -> CheckResult:
    """Its words have the score and its basis too, so whatever shows a check shows those."""
    told = ": ".join(filter(None, (f"a score of {score_text(finding.score, finding.basis)}", finding.actual)))
    passed = _conclude(check, claim, "passed", message=f"It has {told}.")
    result = passed if finding.passed else _failed(check, claim, told)
    return result.replace(score=finding.score, basis=finding.basis)


def _could_not_run(check: Check, error: SendoffError) -> CheckResult:
    message = f"{error.problem.message} {error.problem.hint}".strip()
    if error.problem.code == JUDGE_NOT_ASKED:
        return _conclude(check, check.type, "unverified", message=message).replace(basis="model-judged")
    return _conclude(check, check.type, "error", message=message)


def _conclude(check: Check, claim: str, status: CheckStatus, **details: str) -> CheckResult:
    worded: dict[str, Json] = {"name": check.name or claim, **details}
    return CheckResult(type=check.type, status=status, passed=status == "passed", **worded)
