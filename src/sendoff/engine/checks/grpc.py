"""The check of a gRPC status, which says more than the HTTP status that stands for it."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from sendoff.engine.checks.assertion import Assertion, Evidence, Finding
from sendoff.model.base import Text, as_list
from sendoff.model.errors import suggest
from sendoff.model.grpc import NAMES_BY_NUMBER, STATUS_HEADER


def _code_name(written: str) -> str:
    name = NAMES_BY_NUMBER.get(written.strip(), written.strip().upper())
    if name not in NAMES_BY_NUMBER.values():
        raise ValueError(f'"{written}" is no gRPC status. {suggest(name, NAMES_BY_NUMBER.values())}')
    return name


class GrpcStatus(Assertion):
    """The call ended with the status `expected`: a name, a number, or a list of these. By default `OK`."""

    example = "{type: grpc-status, expected: NOT_FOUND}"

    expected: Annotated[
        list[Annotated[Text, AfterValidator(_code_name)]], Field(min_length=1), BeforeValidator(as_list)
    ] = ["OK"]

    @property
    def subject(self) -> str:
        return "gRPC status"

    @property
    def expectation(self) -> str:
        return "is " + " or ".join(self.expected)

    def examine(self, evidence: Evidence) -> Finding:
        name = NAMES_BY_NUMBER.get(next(iter(evidence.response.header(STATUS_HEADER)), ""))
        return Finding(name in self.expected, name or "no status from the server")
