"""Checks of a GraphQL result, whose errors come with the status 200."""

from sendoff.engine.checks.assertion import Assertion, Count, Evidence, Finding, listed, refuse_empty, show
from sendoff.model.base import Text
from sendoff.model.exact_json import Json, text_of
from sendoff.safety.redaction import MASK

_NO_RESULT = "a body that is no GraphQL result"


class NoGraphqlErrors(Assertion):
    """The body is a GraphQL result with data and no errors. A subscription must have had an event."""

    example = "{type: graphql-no-errors}"

    @property
    def subject(self) -> str:
        return "GraphQL result"

    @property
    def expectation(self) -> str:
        return "has no errors"

    def examine(self, evidence: Evidence) -> Finding:
        body = evidence.response.json
        if errors := _errors_in(body):
            return Finding(False, _described(errors))
        if isinstance(body, dict) and "events" in body and "count" in body:
            return Finding(bool(body["events"]), "no errors" if body["events"] else "no event")
        has_data = isinstance(body, dict) and body.get("data") is not None
        return Finding(has_data, "no errors" if has_data else _NO_RESULT)


class GraphqlErrors(Assertion):
    """It has an error, or `count` of them, with `expected` in the message and `code` in the extensions."""

    example = "{type: graphql-errors, code: UNAUTHENTICATED}"

    expected: Text | None = None
    code: Text | None = None
    count: Count | None = None

    @property
    def subject(self) -> str:
        return "GraphQL result"

    @property
    def expectation(self) -> str:
        amount = "errors" if self.count is None else f"{self.count} error{'s' * (self.count != 1)}"
        saying = "" if self.expected is None else f" saying {show(self.expected)}"
        return f"has {amount}{saying}{f' with the code {self.code}' if self.code else ''}"

    def verify(self) -> None:
        if self.expected is not None:
            refuse_empty(self.expected)

    def examine(self, evidence: Evidence) -> Finding:
        self.verify()
        body = evidence.response.json
        errors = _errors_in(body)
        if not (errors or (isinstance(body, dict) and body.keys() & {"data", "events"})):
            return Finding(False, _NO_RESULT)

        fitting = [error for error in errors if self._fits(error)]
        passed = bool(fitting) if self.count is None else len(fitting) == self.count
        actual = _described(errors) or "no errors"
        return Finding(passed, actual, rests_on_mask=len(fitting) < len(errors) and MASK in actual)

    def _fits(self, error: Json) -> bool:
        return (self.expected or "") in _message_of(error) and self.code in (None, _code_of(error))


def _errors_in(body: Json) -> list[Json]:
    errors = body.get("errors") if isinstance(body, dict) else None
    return errors if isinstance(errors, list) else [] if errors is None else [errors]


def _message_of(error: Json) -> str:
    return text_of(error.get("message", error) if isinstance(error, dict) else error)


def _code_of(error: Json) -> str:
    extensions = error.get("extensions") if isinstance(error, dict) else None
    return text_of(extensions.get("code", "")) if isinstance(extensions, dict) else ""


def _described(errors: list[Json]) -> str:
    return listed(show(_message_of(it)) + (f" ({_code_of(it)})" if _code_of(it) else "") for it in errors)
