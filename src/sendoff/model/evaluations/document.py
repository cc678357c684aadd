"""A saved evaluation: cases, each put to every prompt and model, and the checks that score the answers."""

from typing import ClassVar, Self

from pydantic import Field, model_validator

from sendoff.model.base import Data, Document, Names, Text
from sendoff.model.calls.prompt import PromptKeys
from sendoff.model.documents import Checks
from sendoff.model.settings import Milliseconds
from sendoff.model.setups import MOST_LANES

ID_COLUMN, TAGS_COLUMN = "id", "tags"


class NamedPrompt(PromptKeys):
    unused: ClassVar[tuple[str, ...]] = ("url",)

    name: Text = ""


class Evaluation(Document):
    """It may be unfinished. Running it says what it still lacks."""

    name: Text = ""
    description: Text = ""
    dataset: Text = ""
    query: Text = ""
    cases: tuple[dict[Text, Data], ...] = ()
    key: Names = ()
    """The columns that identify a case. By default `id`, or without one the whole row."""

    prompts: tuple[NamedPrompt, ...] = ()
    request: Text = ""
    """A saved request, in the place of prompts."""

    answer: Text = ""
    """The JSONPath to the answer in that request's response."""

    models: Names = ()
    evaluators: Checks = ()
    min_pass_rate: float | None = Field(default=None, gt=0, le=1)
    """The share of its cases that each variant has to pass. By default, all."""

    environment: Text | None = None
    concurrency: int = Field(default=4, ge=1, le=MOST_LANES)
    retries: int = Field(default=3, ge=0)
    timeout: Milliseconds | None = None
    """For each answer."""

    @model_validator(mode="after")
    def _has_one_source_of_each(self) -> Self:
        if self.dataset and self.cases:
            raise ValueError("give dataset or cases, and not both")
        if self.prompts and self.request:
            raise ValueError("give prompts or request, and not both")
        return self
