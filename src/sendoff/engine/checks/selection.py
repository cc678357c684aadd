"""The base of checks that look at the values a JSONPath selects."""

from abc import abstractmethod
from typing import Literal

from sendoff.engine.checks.assertion import Assertion, Evidence, Finding, show
from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json, jsonpath
from sendoff.model.base import Text
from sendoff.model.exact_json import Json
from sendoff.safety.redaction import MASK


class SelectionCheck(Assertion):
    path: Text = ""
    match: Literal["all", "any"] = "all"

    @property
    def subject(self) -> str:
        return self.path or "body"

    @property
    def is_of_whole_body(self) -> bool:
        return not self.path

    def verify(self) -> None:
        if self.path:
            jsonpath.validate(self.path)

    @abstractmethod
    def holds_for(self, value: Json, evidence: Evidence) -> bool: ...

    def whole_body(self, evidence: Evidence) -> Json:
        """What is judged when there is no `path`."""
        response = evidence.response
        return response.text if response.json is NOT_JSON else response.json

    def describe(self, value: Json, evidence: Evidence) -> str:
        return show(value)

    def rests_on_mask(self, value: Json, holds: bool, evidence: Evidence) -> bool:
        return MASK in exact_json.text_of(value)

    def examine(self, evidence: Evidence) -> Finding:
        if not self.path:
            values = [self.whole_body(evidence)]
        elif evidence.response.json is NOT_JSON:
            return Finding(False, f"a body that is not JSON: {show(evidence.response.text)}")
        else:
            values = jsonpath.values(self.path, evidence.response.json)
        return self.judge(values, evidence) if values else self.judge_nothing()

    def judge_nothing(self) -> Finding:
        return Finding(False, "nothing at that path")

    def judge(self, values: list[Json], evidence: Evidence) -> Finding:
        outcomes = [(value, self.holds_for(value, evidence)) for value in values]
        deciding_outcome = self.match == "any"  # one pass decides `any`, and one failure decides `all`
        deciders = [(value, holds) for value, holds in outcomes if holds == deciding_outcome]
        passed = deciding_outcome if deciders else not deciding_outcome

        rests_on_mask = evidence.response.is_masked and (all if deciders else any)(
            self.rests_on_mask(value, holds, evidence) for value, holds in deciders or outcomes
        )
        if passed:
            return Finding(True, rests_on_mask=rests_on_mask)

        failing = [value for value, holds in outcomes if not holds]
        count = f" ({len(failing)} of {len(values)} matches fail)" if len(values) > 1 else ""
        return Finding(False, self.describe(failing[0], evidence) + count, rests_on_mask)
