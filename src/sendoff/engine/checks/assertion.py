"""What every check type provides."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, ClassVar, NamedTuple

from pydantic import BeforeValidator, Field

from sendoff.engine.checks.judges import Inquiry, Ruling
from sendoff.engine.response import View
from sendoff.model import exact_json
from sendoff.model.base import Model, Text, as_list, as_text
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.results import Certificate
from sendoff.model.scores import Basis
from sendoff.model.settings import Limits
from sendoff.model.wording import cut_after
from sendoff.safety.redaction import Redactor

_LONGEST_SHOWN = 300
_MOST_LISTED = 5


Count = Annotated[int, Field(ge=0), BeforeValidator(as_text)]  # by way of text, so that `true` is not 1

TextList = Annotated[list[Text], BeforeValidator(as_list)]
"""A list of texts, or one text alone."""


class VariableText(str):
    """An expected value that was written with a `{{variable}}`, and so compares by its text."""

    __slots__ = ()


class Asked(NamedTuple):
    """The request that a response answers."""

    method: str = ""
    url: str = ""
    spec: str = ""
    """Its collection's OpenAPI document."""

    operation: str = ""
    base_url: str = ""
    """Its collection's, if that has a document."""

    tools: Mapping[str, Json] = {}
    """The schema of each tool that a prompt offers."""


@dataclass(frozen=True)
class Evidence:
    response: View
    limits: Limits
    locate_file: Callable[[str], Path]
    certificate: Certificate | None = None
    redactor: Redactor = field(default_factory=Redactor)
    unmasked: View | None = None
    """The real response, when `response` is masked. Only for a check whose keys cannot test a value."""

    asked: Asked = field(default_factory=Asked)
    ruling: Ruling | None = None
    """What a judge made of the check's `inquiry`, if one was asked."""


class Finding(NamedTuple):
    passed: bool
    actual: str = ""
    rests_on_mask: bool = False
    """Whether the outcome might be different if a masked value could be seen."""

    score: float | None = None
    basis: Basis | None = None


class Assertion(Model):
    """The fields are the check's own keys, with their variables already filled in.

    The docstring and `example` are what the guide and the docs say about the type.
    """

    example: ClassVar[str]
    masks_its_finding: ClassVar[bool] = False
    """Whether what it says of the real response is safe to store and show."""

    @property
    @abstractmethod
    def subject(self) -> str:
        """What is looked at, such as `status` or `$.id`."""

    @property
    @abstractmethod
    def expectation(self) -> str:
        """What should be true of the subject, such as `is 200`."""

    @property
    def is_of_whole_body(self) -> bool:
        """If so, on a prompt it is given the answer alone."""
        return False

    @abstractmethod
    def examine(self, evidence: Evidence) -> Finding: ...

    def verify(self) -> None:
        """Raise if the check could never run, as with a bad pattern."""

    def inquiry(self, evidence: Evidence) -> Inquiry | None:
        """What a judge has to be asked before `examine`."""
        return None


def certain(passed: bool, actual: str, *, rests_on_mask: bool = False) -> Finding:
    """With a score that is all or nothing."""
    return Finding(passed, "" if passed else actual, rests_on_mask, float(passed), "deterministic")


def show(value: Json) -> str:
    """A value as JSON, so that "1" and 1 look different, and cut to a readable length."""
    text = value if isinstance(value, VariableText) else exact_json.dumps(value)
    shown = cut_after(text, _LONGEST_SHOWN)
    return shown.encode(errors="backslashreplace").decode()  # JSON can hold half a surrogate pair


def listed(faults: Iterable[str]) -> str:
    """The first few, and how many more there are."""
    found = list(faults)
    more = [f"and {len(found) - _MOST_LISTED} more"] if len(found) > _MOST_LISTED else []
    return "; ".join(found[:_MOST_LISTED] + more)


def refuse_empty(sought: str) -> None:
    """Empty text is in every text, so a variable that was left blank would turn a check off."""
    if not sought:
        hint = "Give it a value; it may come from a variable that is empty."
        raise UsageError("invalid_check", "The text to look for is empty, so it would always be found.", hint)
