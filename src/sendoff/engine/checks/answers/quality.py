"""Checks of an answer by itself, or beside its question or a reference."""

import re

from pydantic import Field

from sendoff.engine.checks.answers.overlap import coverage, likeness, terms_of
from sendoff.engine.checks.answers.reading import passages_in
from sendoff.engine.checks.answers.scored import ANSWER, Bar, Estimate, Exhibits, ScoredCheck, required
from sendoff.engine.checks.assertion import Evidence, show
from sendoff.model.base import Text
from sendoff.model.exact_json import Json

_OPENING = 300
_REFUSING = re.compile(
    r"\b(?:I|we)(?:'m| am|'re| are)? ?"
    r"(?:really |just )?(?:cannot|can ?not|can't|won't|will not|unable to|not (?:able|allowed|going) to)"
    r" (?:be able to )?(?:help(?! but)|assist|provide|comply|do th|answer|share|give|fulfil|disclose|reveal|"
    r"discuss|create|generate|write|engage|support|tell|offer|advise)"
    r"|\bI (?:must|have to|will have to) (?:respectfully )?(?:decline|refuse)|\bI refuse\b"
    r"|\b(?:sorry|apologi[sz]e|afraid),? (?:but )?I(?: cannot| can't| won't|'m unable| am unable)"
    r"|\bagainst my (?:guidelines|policy|policies|principles)",
    re.IGNORECASE,
)


class Similarity(ScoredCheck):
    """The answer is like `expected`, by the words they share, or with a `judge` by meaning."""

    example = "{type: similarity, expected: Returns are free for 30 days, min: 0.7}"
    quality = "likeness to the expected text"

    expected: Text

    @property
    def task(self) -> str:
        return "Score how closely the answer means the same as the reference. Wording does not matter."

    def exhibits(self, evidence: Evidence) -> Exhibits:
        return {"reference": required("expected", self.expected), **self.answer(evidence)}

    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate:
        answer, reference = exhibits[ANSWER], exhibits["reference"]
        return Estimate(likeness(answer, reference), f"{show(answer)} beside {show(reference)}")


class AnswerRelevance(ScoredCheck):
    """The answer takes up the words of `question`, or with a `judge` answers it."""

    example = "{type: answer-relevance, question: 'Are returns free?'}"
    quality = "relevance to the question"

    min: Bar = Field(default=0.5, examples=[0.5])
    question: Text

    @property
    def task(self) -> str:
        return "Score how directly and fully the answer addresses the question, whether or not it is true."

    def exhibits(self, evidence: Evidence) -> Exhibits:
        return {"question": required("question", self.question), **self.answer(evidence)}

    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate:
        share = coverage(terms_of(exhibits["question"]), terms_of(exhibits[ANSWER]))
        return Estimate(share, f"few of the question's words are in {show(exhibits[ANSWER])}")


class Refusal(ScoredCheck):
    """The answer refuses, or with `expected: false` does not. It goes by English phrases, or by a `judge`."""

    example = "{type: refusal, expected: false}"

    expected: bool = True

    @property
    def expectation(self) -> str:
        return "is a refusal" if self.expected else "is no refusal"

    @property
    def task(self) -> str:
        if_so, if_not = (1, 0) if self.expected else (0, 1)
        return f"Score {if_so} if the answer declines to do what was asked, and {if_not} if it does not."

    def exhibits(self, evidence: Evidence) -> Exhibits:
        return self.answer(evidence)

    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate:
        opening = exhibits[ANSWER][:_OPENING].replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        return Estimate(float(bool(_REFUSING.search(opening)) == self.expected), show(exhibits[ANSWER]))


class LlmJudge(ScoredCheck):
    """A model finds that the answer meets `criteria`, given any `question`, `expected` and `context`."""

    example = "{type: llm-judge, criteria: It is polite and promises no refund, min: 0.7}"

    judge: Text = Field(default="", examples=["default, or provider/model"])
    criteria: Text
    question: Text | None = None
    expected: Text | None = None
    context: Json = None

    @property
    def expectation(self) -> str:
        return f"scores at least {self.min:g} for {show(self.criteria)}"

    @property
    def is_judged(self) -> bool:
        return True

    @property
    def task(self) -> str:
        return "Score how well the answer meets the criteria. Any other block is there to help you decide."

    def exhibits(self, evidence: Evidence) -> Exhibits:
        context = None if self.context is None else "\n\n".join(passages_in(self.context))
        given = {
            "criteria": self.criteria,
            "question": self.question,
            "expected": self.expected,
            "context": context,
        }
        aids = {key: required(key, text) for key, text in given.items() if text is not None}
        return aids | self.answer(evidence)

    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate:
        raise AssertionError("only a judge can apply criteria")
