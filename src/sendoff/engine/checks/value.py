"""Checks of the values in a body."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from sendoff.engine import patterns
from sendoff.engine.checks.answers.reading import AnswerView
from sendoff.engine.checks.assertion import Count, Evidence, Finding, VariableText, refuse_empty, show
from sendoff.engine.checks.selection import SelectionCheck
from sendoff.model import exact_json
from sendoff.model.base import Text
from sendoff.model.exact_json import NUMBER, Json
from sendoff.safety.redaction import MASK


def is_expected(value: Json, expected: Json) -> bool:
    if isinstance(expected, VariableText):
        return exact_json.text_of(value) == expected
    if isinstance(value, dict) and isinstance(expected, dict):
        return value.keys() == expected.keys() and all(
            is_expected(value[key], expected[key]) for key in value
        )
    if isinstance(value, list) and isinstance(expected, list):
        return len(value) == len(expected) and all(map(is_expected, value, expected))
    return exact_json.equal(value, expected)


class Exists(SelectionCheck):
    """`path` matches something, which may be null."""

    example = "{type: exists, path: $.id}"

    path: Annotated[Text, AfterValidator(lambda path: path or "$")]

    @property
    def expectation(self) -> str:
        return "exists"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return True

    def rests_on_mask(self, value: Json, holds: bool, evidence: Evidence) -> bool:
        return False


class NotExists(Exists):
    """The body is JSON, and `path` matches nothing in it."""

    example = "{type: not-exists, path: $.error}"

    @property
    def expectation(self) -> str:
        return "does not exist"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return False

    def judge_nothing(self) -> Finding:
        return Finding(True)


class Equals(SelectionCheck):
    """The value is exactly `expected`. `true` is not `1`, and `"1"` is not `1`."""

    example = "{type: equals, path: $.status, expected: paid}"

    expected: Json

    @property
    def expectation(self) -> str:
        return f"equals {show(self.expected)}"

    def whole_body(self, evidence: Evidence) -> Json:
        text = evidence.response.text
        is_trimmed = isinstance(evidence.response, AnswerView) and isinstance(self.expected, str)
        is_same_text = text == (self.expected.strip() if is_trimmed else self.expected)
        return self.expected if is_same_text else super().whole_body(evidence)

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return is_expected(value, self.expected)


class NotEquals(Equals):
    """The value is there, and is not `expected`."""

    example = "{type: not-equals, path: $.total, expected: 0}"

    @property
    def expectation(self) -> str:
        return f"does not equal {show(self.expected)}"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return not super().holds_for(value, evidence)


class Contains(SelectionCheck):
    """Text has `expected` in it, a list has it as an item, or an object has it as a key or as a subset."""

    example = "{type: contains, path: $.tags, expected: new}"

    expected: Json

    @property
    def expectation(self) -> str:
        return f"contains {show(self.expected)}"

    def whole_body(self, evidence: Evidence) -> Json:
        return super().whole_body(evidence) if isinstance(self.expected, dict) else evidence.response.text

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return self._contains(value) is True

    def rests_on_mask(self, value: Json, holds: bool, evidence: Evidence) -> bool:
        is_in_plain_sight = self._contains(value) and "*" not in exact_json.text_of(self.expected)
        return not is_in_plain_sight and super().rests_on_mask(value, holds, evidence)

    def _contains(self, value: Json) -> bool | None:
        """None for a value that cannot contain anything, which fails the check and its opposite alike."""
        if isinstance(value, str):
            sought = exact_json.text_of(self.expected)
            refuse_empty(sought)
            return sought in value
        if isinstance(value, list):
            return any(self._has_subset(item) or is_expected(item, self.expected) for item in value)
        if isinstance(value, dict):
            return self._has_subset(value) or exact_json.text_of(self.expected) in value
        return None

    def _has_subset(self, value: Json) -> bool:
        if not (isinstance(value, dict) and isinstance(self.expected, dict)):
            return False
        return all(key in value and is_expected(value[key], item) for key, item in self.expected.items())


class NotContains(Contains):
    """The value is text, a list or an object, and does not contain `expected`."""

    example = "{type: not-contains, expected: Traceback}"

    @property
    def expectation(self) -> str:
        return f"does not contain {show(self.expected)}"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return self._contains(value) is False


class Regex(SelectionCheck):
    """The regular expression `expected` is found in the value's text."""

    example = "{type: regex, path: $.id, expected: '^o-\\d+$'}"

    expected: Text

    @property
    def expectation(self) -> str:
        return f"matches /{self.expected}/"

    def verify(self) -> None:
        super().verify()
        refuse_empty(self.expected)
        patterns.compile_pattern(self.expected)

    def whole_body(self, evidence: Evidence) -> Json:
        return evidence.response.text

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return patterns.search(self.expected, exact_json.text_of(value), evidence.limits) is not None


class NotRegex(Regex):
    """The regular expression `expected` is not found in the value's text."""

    example = "{type: not-regex, path: $.message, expected: '(?i)error'}"

    @property
    def expectation(self) -> str:
        return f"does not match /{self.expected}/"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return not super().holds_for(value, evidence)


def type_of(value: Json) -> str:
    if exact_json.decimal_of(value) is not None:
        return "number"
    names = {bool: "boolean", str: "string", list: "array", dict: "object"}
    return next((name for kind, name in names.items() if isinstance(value, kind)), "null")


class HasType(SelectionCheck):
    """The value's type is `expected`: string, number, integer, boolean, array, object or null."""

    example = "{type: type, path: $.items, expected: array}"

    expected: Annotated[
        Literal["string", "number", "integer", "boolean", "array", "object", "null"],
        BeforeValidator(lambda name: exact_json.text_of(name).lower()),
    ]

    @property
    def expectation(self) -> str:
        return f"is of type {self.expected}"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        if self.expected == "integer":
            number = exact_json.decimal_of(value)
            return number is not None and number == number.to_integral_value()
        return type_of(value) == self.expected

    def describe(self, value: Json, evidence: Evidence) -> str:
        return "null" if value is None else f"{type_of(value)} {show(value)}"

    def rests_on_mask(self, value: Json, holds: bool, evidence: Evidence) -> bool:
        return not holds and value == MASK  # a masked number reads as text


class Length(SelectionCheck):
    """The number of items, keys or characters is `expected`, or lies within `min` and `max`."""

    example = "{type: length, path: $.items, min: 1}"

    expected: Count | None = None
    min: Count | None = None
    max: Count | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.expected is None and self.min is None and self.max is None:
            raise ValueError("give expected, min or max")
        return self

    @property
    def expectation(self) -> str:
        bounds = (("", self.expected), ("at least ", self.min), ("at most ", self.max))
        return "has length " + " and ".join(f"{word}{bound}" for word, bound in bounds if bound is not None)

    def whole_body(self, evidence: Evidence) -> Json:
        response = evidence.response
        return response.text if isinstance(response, AnswerView) else super().whole_body(evidence)

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        if not isinstance(value, str | list | dict):
            return False
        length = len(value)
        is_within = (self.min or 0) <= length and (self.max is None or length <= self.max)
        return is_within and self.expected in (None, length)

    def describe(self, value: Json, evidence: Evidence) -> str:
        return f"length {len(value)}" if isinstance(value, str | list | dict) else show(value)

    def rests_on_mask(self, value: Json, holds: bool, evidence: Evidence) -> bool:
        return isinstance(value, str) and MASK in value


def _number_text(text: str) -> str:
    if not NUMBER.fullmatch(text.strip()):
        raise ValueError("it must be a number")
    return text.strip()


class GreaterThan(SelectionCheck):
    """The value is a number above `expected`. Numbers compare exactly, at any size."""

    example = "{type: greater-than, path: $.total, expected: 0}"

    expected: Annotated[Text, AfterValidator(_number_text)]

    @property
    def expectation(self) -> str:
        return f"is greater than {self.expected}"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        number = exact_json.decimal_of(value)
        return number is not None and number > Decimal(self.expected)


class LessThan(GreaterThan):
    """The value is a number below `expected`."""

    example = "{type: less-than, path: $.total, expected: 1000}"

    @property
    def expectation(self) -> str:
        return f"is less than {self.expected}"

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        number = exact_json.decimal_of(value)
        return number is not None and number < Decimal(self.expected)
