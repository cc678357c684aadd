"""Checks of the response as a whole."""

import re
from abc import abstractmethod
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sendoff.engine.checks.assertion import Assertion, Evidence, Finding, refuse_empty, show
from sendoff.engine.response import NOT_JSON, View
from sendoff.model.base import Text, as_list
from sendoff.model.settings import Milliseconds
from sendoff.safety.redaction import MASK

_STATUS_WORDS = {"success": r"2\d\d|101", "error": r"[45]\d\d"}  # 101 opens a WebSocket


def _status_pattern(text: str) -> str:
    pattern = text.strip().lower()
    if pattern not in _STATUS_WORDS and not re.fullmatch(r"[1-9][\dx]{2}", pattern):
        raise ValueError("write a status such as 200, a class such as 2xx, success or error")
    return pattern


class Status(Assertion):
    """The status is `expected`: a code, a class such as `2xx`, `success`, `error`, or a list of these."""

    example = "{type: status, expected: 201}"

    expected: Annotated[
        list[Annotated[Text, AfterValidator(_status_pattern)]], Field(min_length=1), BeforeValidator(as_list)
    ]

    @property
    def subject(self) -> str:
        return "status"

    @property
    def expectation(self) -> str:
        return "is " + " or ".join(self.expected)

    def examine(self, evidence: Evidence) -> Finding:
        status = str(evidence.response.status)
        patterns = (_STATUS_WORDS.get(word) or word.replace("x", r"\d") for word in self.expected)
        return Finding(any(re.fullmatch(pattern, status) for pattern in patterns), status)


class _NamedValue(Assertion):
    path: Text = ""
    expected: Text | None = None
    contains: Text | None = None

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not self.path:
            raise ValueError("give the name of the header or cookie as path")
        return self

    @property
    def expectation(self) -> str:
        wanted = [f"is {show(self.expected)}"] if self.expected is not None else []
        wanted += [f"contains {show(self.contains)}"] if self.contains is not None else []
        return " and ".join(wanted) or "is present"

    def verify(self) -> None:
        if self.contains is not None:
            refuse_empty(self.contains)

    @abstractmethod
    def _values(self, response: View) -> list[str]: ...

    def examine(self, evidence: Evidence) -> Finding:
        values = self._values(evidence.response)
        passed = any(self.expected in (None, value) and (self.contains or "") in value for value in values)
        compares = self.expected is not None or self.contains is not None
        rests_on_mask = compares and any(MASK in value for value in values)
        return Finding(passed, ", ".join(map(show, values)) or "nothing", rests_on_mask)


class HasHeader(_NamedValue):
    """The header named by `path` is present, and equals `expected` or has the text `contains` if given."""

    example = "{type: header, path: Content-Type, contains: json}"

    @property
    def subject(self) -> str:
        return f"header {self.path}"

    def _values(self, response: View) -> list[str]:
        return response.header(self.path)


class HasCookie(_NamedValue):
    """The response sets the cookie named by `path`; `expected` and `contains` work as for a header."""

    example = "{type: cookie, path: session}"

    @property
    def subject(self) -> str:
        return f"cookie {self.path}"

    def _values(self, response: View) -> list[str]:
        return response.cookie(self.path)


class Latency(Assertion):
    """The whole exchange took at most `max` milliseconds."""

    example = "{type: latency, max: 500}"

    max: Milliseconds

    @property
    def subject(self) -> str:
        return "response time"

    @property
    def expectation(self) -> str:
        return f"is at most {self.max} ms"

    def examine(self, evidence: Evidence) -> Finding:
        elapsed = evidence.response.elapsed_ms
        return Finding(elapsed <= self.max, f"{elapsed:.1f} ms")


class IsJson(Assertion):
    """The body is valid JSON."""

    example = "{type: is-json}"

    @property
    def subject(self) -> str:
        return "body"

    @property
    def expectation(self) -> str:
        return "is JSON"

    @property
    def is_of_whole_body(self) -> bool:
        return True

    def examine(self, evidence: Evidence) -> Finding:
        if evidence.response.json is NOT_JSON:
            return Finding(False, show(evidence.response.text))
        return Finding(True)


class NoError(Assertion):
    """A response arrived, and its status is below 400."""

    example = "{type: no-error}"

    @property
    def subject(self) -> str:
        return "status"

    @property
    def expectation(self) -> str:
        return "is not an error"

    def examine(self, evidence: Evidence) -> Finding:
        return Finding(evidence.response.status < 400, str(evidence.response.status))
