"""The check of a response against a saved one. It only reads: a person or an agent saves the snapshot."""

from typing import Literal

from pydantic import field_validator

from sendoff.engine.checks.assertion import Evidence, Finding, TextList, listed, show
from sendoff.engine.checks.differences import IGNORED, Comparison, Difference, ignoring
from sendoff.engine.checks.selection import SelectionCheck
from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json, jsonpath
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.workspace import disk
from sendoff.workspace.files import read_json

SUFFIX = ".snapshot.json"
"""A failure quotes the snapshot, so a check must not be able to name just any file, such as a dataset."""


class Snapshot(SelectionCheck):
    """The value has the shape of the saved `expected`, or with `mode: values` equals it, but for `ignore`."""

    example = "{type: snapshot, path: $.items, expected: [{id: 1}], mode: shape}"

    expected: Json
    mode: Literal["shape", "values"] = "shape"
    ignore: TextList = []

    @field_validator("expected")
    @classmethod
    def _is_a_snapshot(cls, expected: Json) -> Json:
        if not isinstance(expected, dict | list) and not str(expected).endswith(SUFFIX):
            raise ValueError(f"give an object, a list, or the path of a file that ends in {SUFFIX}")
        return expected

    @property
    def expectation(self) -> str:
        return f"has the {self.mode} of {self.expected if isinstance(self.expected, str) else 'the snapshot'}"

    def verify(self) -> None:
        super().verify()
        for path in self.ignore:
            jsonpath.validate(path)

    def examine(self, evidence: Evidence) -> Finding:
        saved = self._from_file(evidence) if isinstance(self.expected, str) else self.expected
        if evidence.response.is_masked and isinstance(self.expected, str):
            saved = exact_json.loads(evidence.redactor.body(exact_json.dumps(saved)))
        saved = ignoring(self.ignore, saved)
        if _is_all_ignored(saved):
            message = "The check ignores the whole snapshot, so it would always pass."
            raise UsageError("invalid_check", message, "Take a path out of ignore.")

        if evidence.response.json is NOT_JSON:
            return Finding(False, f"a body that is not JSON: {show(evidence.response.text)}")
        return SelectionCheck.examine(self.replace(expected=saved), evidence)

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return not self._differences(value, evidence)

    def describe(self, value: Json, evidence: Evidence) -> str:
        differences = self._differences(value, evidence)
        certain = [difference for difference in differences if not difference.rests_on_mask]
        return listed(map(str, certain or differences))

    def rests_on_mask(self, value: Json, holds: bool, evidence: Evidence) -> bool:
        return not holds and all(
            difference.rests_on_mask for difference in self._differences(value, evidence)
        )

    def _differences(self, value: Json, evidence: Evidence) -> list[Difference]:
        comparison = Comparison(of_values=self.mode == "values", has_masks=evidence.response.is_masked)
        return list(comparison.differences(ignoring(self.ignore, value), self.expected))

    def _from_file(self, evidence: Evidence) -> Json:
        path = evidence.locate_file(self.expected)
        if not path.is_file() or not path.name.endswith(SUFFIX):
            hint = "Save a good response's body there. Sending never writes it."
            raise UsageError("no_snapshot", f"There is no snapshot at {self.expected}.", hint)
        return read_json(disk.read_bytes(path, evidence.limits), self.expected, evidence.limits)


def _is_all_ignored(saved: Json) -> bool:
    if isinstance(saved, dict | list) and saved:
        return all(item is IGNORED for item in (saved.values() if isinstance(saved, dict) else saved))
    return saved is IGNORED
