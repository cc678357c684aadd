"""Checks of retrieval: whether the right passages were found, and whether the answer keeps to them."""

from pydantic import Field

from sendoff.engine.checks.answers.overlap import coverage, support_for, terms_of
from sendoff.engine.checks.answers.scored import (
    ANSWER,
    Bar,
    Estimate,
    Exhibits,
    ScoredCheck,
    context_of,
    required,
)
from sendoff.engine.checks.assertion import Evidence, show
from sendoff.model import jsonpath
from sendoff.model.base import Text
from sendoff.model.exact_json import Json

_CONTEXT, _REFERENCE = "context", "reference"
_SHARE_THAT_IS_RELEVANT = 0.3


class Groundedness(ScoredCheck):
    """The answer's sentences are supported by `context`, or by the response's passages at `contextPath`."""

    example = "{type: groundedness, context: Returns are free for 30 days after delivery.}"
    quality = "keeping to the context"

    context: Json = None
    context_path: Text = Field(default="", examples=["or $.passages"])

    @property
    def task(self) -> str:
        return "Score the share of the answer's claims that the context supports. Use no other knowledge."

    def verify(self) -> None:
        super().verify()
        if self.context_path:
            jsonpath.validate(self.context_path)

    def exhibits(self, evidence: Evidence) -> Exhibits:
        passages = context_of(evidence, self.context, self.context_path)
        return {_CONTEXT: "\n\n".join(passages), **self.answer(evidence)}

    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate:
        return _support(exhibits[ANSWER], exhibits[_CONTEXT])


class _OfContext(ScoredCheck):
    """Here `path` leads to the passages, and not to the answer."""

    expected: Text
    context: Json = None

    @property
    def subject(self) -> str:
        return self.path or _CONTEXT

    def passages(self, evidence: Evidence) -> list[str]:
        return context_of(evidence, self.context, self.path)

    def exhibits(self, evidence: Evidence) -> Exhibits:
        context = "\n\n".join(f"Passage: {passage}" for passage in self.passages(evidence))
        return {_REFERENCE: required("expected", self.expected), _CONTEXT: context}


class ContextPrecision(_OfContext):
    """The passages at `path`, or in `context`, bear on the `expected` answer."""

    example = "{type: context-precision, path: $.passages, expected: Returns are free, min: 0.5}"
    quality = "precision"

    min: Bar = Field(default=0.5, examples=[0.5])

    @property
    def task(self) -> str:
        return "Score the share of the context's passages that are useful for arriving at the reference."

    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate:
        wanted, passages = terms_of(exhibits[_REFERENCE]), self.passages(evidence)
        idle = [it for it in passages if coverage(wanted, terms_of(it)) < _SHARE_THAT_IS_RELEVANT]
        remark = f"{len(idle)} of {len(passages)} passages are beside the point: {show(idle)}"
        return Estimate(1 - len(idle) / len(passages), remark)


class ContextRecall(_OfContext):
    """The passages at `path`, or in `context`, hold what the `expected` answer says."""

    example = "{type: context-recall, path: $.passages, expected: Returns are free for 30 days}"
    quality = "recall"

    @property
    def task(self) -> str:
        return "Score the share of the reference's claims that can be found in the context."

    def estimate(self, exhibits: Exhibits, evidence: Evidence) -> Estimate:
        return _support(exhibits[_REFERENCE], "\n".join(self.passages(evidence)))


def _support(text: str, context: str) -> Estimate:
    share, unsupported = support_for(text, context)
    return Estimate(share, f"the context does not support {show(' '.join(unsupported) or text)}")
