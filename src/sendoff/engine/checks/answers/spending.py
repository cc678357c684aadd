"""Checks of what an answer used up."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from sendoff.engine.checks.answers.reading import selected, values_at
from sendoff.engine.checks.assertion import Assertion, Count, Evidence, Finding, certain
from sendoff.model import exact_json, jsonpath
from sendoff.model.base import Text, as_text
from sendoff.model.errors import SendoffError


class _OfFigure(Assertion):
    path: Text = ""

    def verify(self) -> None:
        if self.path:
            jsonpath.validate(self.path)

    def figure(self, evidence: Evidence, in_a_prompts: str) -> Decimal | None:
        """Several matches are added up. None unless each is a number."""
        found = selected(evidence.response, self.path, in_a_prompts=in_a_prompts)
        numbers = [number for value in found if (number := exact_json.decimal_of(value)) is not None]
        return sum(numbers, Decimal()) if found and len(numbers) == len(found) else None

    def finding(self, evidence: Evidence, passed: bool, actual: str) -> Finding:
        """Where a server reports no usage, Sendoff has estimated it."""
        finding = certain(passed, actual)
        is_estimated = not self.path and values_at(evidence.response, "$.usage.isEstimated") == [True]
        return finding._replace(basis="heuristic") if is_estimated else finding


class Tokens(_OfFigure):
    """At most `max` tokens were used: in `total`, or with `of` in the `input` or the `output`."""

    example = "{type: tokens, max: 500, of: output}"

    max: Count
    of: Literal["total", "input", "output"] = "total"

    @property
    def subject(self) -> str:
        return self.path or f"count of {self.of} tokens"

    @property
    def expectation(self) -> str:
        return f"is at most {self.max}"

    def examine(self, evidence: Evidence) -> Finding:
        count = self.figure(evidence, f"$.usage.{self.of}")
        if count is None:
            raise SendoffError("unknown_usage", "The response has no count of tokens there.")
        return self.finding(evidence, count <= self.max, f"{count} tokens")


class Cost(_OfFigure):
    """The answer cost at most `max` US dollars. An unknown cost does not pass."""

    example = "{type: cost, max: 0.01}"

    max: Annotated[Decimal, Field(ge=0), BeforeValidator(as_text)]

    @property
    def subject(self) -> str:
        return self.path or "cost"

    @property
    def expectation(self) -> str:
        return f"is at most ${self.max:f}"

    def examine(self, evidence: Evidence) -> Finding:
        cost = self.figure(evidence, "$.cost")
        if cost is None:
            hint = "" if self.path else "A person gives a model its price with `sendoff model set --price`."
            raise SendoffError("unknown_cost", "The cost is not known.", hint)
        return self.finding(evidence, cost <= self.max, f"${cost:f}")
