"""The base of checks that give a text a score, by a rule of thumb or by a judge."""

from abc import abstractmethod
from typing import Annotated, ClassVar, NamedTuple

from pydantic import BeforeValidator, Field

from sendoff.engine.checks.answers.reading import answer_in, passages_in, values_at
from sendoff.engine.checks.assertion import Assertion, Evidence, Finding, show
from sendoff.engine.checks.judges import JUDGE_NOT_ASKED, Inquiry, is_judge, model_named
from sendoff.model import jsonpath
from sendoff.model.base import Text, as_text
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.scores import SCORE_DIGITS
from sendoff.safety.redaction import MASK

ANSWER = "answer"

Bar = Annotated[float, Field(gt=0, le=1), BeforeValidator(as_text)]
"""The least score that passes. It cannot be 0, which everything would reach."""

Exhibits = dict[str, str]
"""The texts that a score goes by, under the names that a judge knows them by."""


class Estimate(NamedTuple):
    score: float
    remark: str


class ScoredCheck(Assertion):
    path: Text = Field(default="", examples=["the answer, or a JSONPath"])
    min: Bar = Field(default=0.7, examples=[0.7])
    judge: Text = Field(default="", examples=["none, default or provider/model"])
    """The model that gives the score, or `default`. With none, it is a heuristic."""

    quality: ClassVar[str]
    """What is scored, as it follows "for"."""

    @property
    def subject(self) -> str:
        return self.path or ANSWER

    @property
    def expectation(self) -> str:
        return f"scores at least {self.min:g} for {self.quality}"

    @property
    def is_judged(self) -> bool:
        return is_judge(self.judge)

    @property
    @abstractmethod
    def task(self) -> str:
        """What a judge is to score."""

    @abstractmethod
    def exhibits(self, evidence: Evidence) -> Exhibits:
        """Raise if the check lacks something. An empty one is something that the response lacks."""

    @abstractmethod
    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate: ...

    def verify(self) -> None:
        if self.path:
            jsonpath.validate(self.path)

    def inquiry(self, evidence: Evidence) -> Inquiry | None:
        exhibits = self.exhibits(evidence)
        is_worth_asking = self.is_judged and all(exhibits.values())
        return Inquiry(model_named(self.judge), self.task, exhibits) if is_worth_asking else None

    def examine(self, evidence: Evidence) -> Finding:
        exhibits = self.exhibits(evidence)
        if lacking := next((name for name, text in exhibits.items() if not text), None):
            return Finding(False, f"no {lacking}", score=0, basis="deterministic")
        if self.is_judged:
            return self._as_ruled(evidence)

        score, remark = self.estimate(exhibits, evidence)
        score = round(score, SCORE_DIGITS)
        rests_on_mask = evidence.response.is_masked and any(MASK in text for text in exhibits.values())
        actual = remark if score < self.min else ""  # a pass is stored as it is, unmasked
        return Finding(score >= self.min, actual, rests_on_mask, score, "heuristic")

    def answer(self, evidence: Evidence) -> Exhibits:
        return {ANSWER: answer_in(evidence.response, self.path)}

    def _as_ruled(self, evidence: Evidence) -> Finding:
        ruling = evidence.ruling
        if ruling is None:
            raise UsageError(JUDGE_NOT_ASKED, "It needs a judge, and no model is asked here.")
        if ruling.error:
            raise ruling.error
        score, remark = round(ruling.score, SCORE_DIGITS), f"{ruling.model} says {show(ruling.reason)}"
        return Finding(score >= self.min, remark, score=score, basis="model-judged")


def required(key: str, text: str) -> str:
    if not text.strip():
        hint = "Give it a value; it may come from a variable that is empty."
        raise UsageError("invalid_check", f'The check\'s "{key}" is empty.', hint)
    return text.strip()


def context_of(evidence: Evidence, given: Json, path: str) -> list[str]:
    """The passages that the response holds at `path`, or else those that the check was given."""
    if path:
        return passages_in(values_at(evidence.response, path))
    if passages := passages_in(given):
        return passages
    hint = "Give it as context, or the path to it in the response. A variable may be empty."
    raise UsageError("invalid_check", "The check has no context.", hint)
