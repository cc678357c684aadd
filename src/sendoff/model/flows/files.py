"""The files under `tests/`: a test file, which is also called a flow, and a suite of them."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from sendoff.model.base import Data, Document, Names, Text
from sendoff.model.documents import Auth
from sendoff.model.entries import Entries
from sendoff.model.exact_json import Json
from sendoff.model.flows.step_types import ANY_STEP
from sendoff.model.flows.steps import DataSource, FlowStep
from sendoff.model.settings import Milliseconds
from sendoff.model.setups import MOST_LANES

if TYPE_CHECKING:
    AnyStep = FlowStep
else:
    AnyStep = ANY_STEP

FILE_ONLY_KEYS = ("defaults", "output", "data", "expose", "webhook", "layout")
"""In a file that is one step, every other key is that step's."""

Colour = Literal["yellow", "blue", "green", "red", "purple", "grey"]


class Defaults(Document):
    vars: Entries = ()
    auth: Auth | None = None
    headers: Entries = ()
    timeout: Milliseconds | None = None


class FlowInput(Document):
    name: Text = Field(min_length=1)
    description: Text = ""
    default: Text | None = None
    """An input without one is required."""


class Exposure(Document):
    """How a file is offered to agents as a tool of its own."""

    tool: Text = Field(min_length=1)
    description: Text = ""
    inputs: tuple[FlowInput, ...] = ()


class Webhook(Document):
    path: Text = ""
    secret: Text = ""


class Note(Document):
    id: Text = Field(min_length=1)
    text: Text = ""
    x: int = 0
    y: int = 0
    width: int = Field(default=220, ge=40)
    height: int = Field(default=120, ge=40)
    color: Colour = "yellow"


class Frame(Document):
    id: Text = Field(min_length=1)
    title: Text = ""
    steps: Names = ()
    color: Colour = "blue"


class Layout(Document):
    """What the canvas shows besides the steps. A run ignores it."""

    positions: dict[str, tuple[int, int]] = {}
    notes: tuple[Note, ...] = ()
    frames: tuple[Frame, ...] = ()


def _form_of(written: object) -> str:
    return "(dataset)" if isinstance(written, dict | DataSource) else "(path)"


Rows = Annotated[
    Annotated[DataSource, Tag("(dataset)")] | Annotated[Text, Tag("(path)")], Discriminator(_form_of)
]


def is_one_step(written: Json) -> bool:
    """Whether a file's data is a step itself, and not `tests:` with a list."""
    own_keys = {"name", "description", *FILE_ONLY_KEYS}
    return isinstance(written, dict) and "tests" not in written and not written.keys() <= own_keys


class Flow(Document):
    name: Text = ""
    description: Text = ""
    expose: Exposure | None = None
    webhook: Webhook | None = None
    data: Rows | None = None
    defaults: Defaults = Defaults()
    tests: tuple[AnyStep, ...] = ()
    output: dict[str, Data] = {}
    layout: Layout = Layout()

    @property
    def rows(self) -> DataSource | None:
        return (
            DataSource(dataset=self.data) if self.data and isinstance(self.data, str) else self.data or None
        )


class OneStepFlow(Flow):
    """A file whose keys are those of its only step. It is written that way for as long as it can be."""

    @model_validator(mode="before")
    @classmethod
    def _wrap_the_step(cls, written: Json) -> Json:
        if not is_one_step(written):
            return written
        step = {key: value for key, value in written.items() if key not in FILE_ONLY_KEYS}
        return {key: written[key] for key in FILE_ONLY_KEYS if key in written} | {"tests": [step]}

    def as_written(self) -> dict[str, Json]:
        written = super().as_written()
        if len(self.tests) != 1 or self.name or self.description:
            return written
        step: dict[str, Json] = written.pop("tests")[0]
        return step | written


class Suite(Document):
    name: Text = ""
    description: Text = ""
    expose: Exposure | None = None
    environment: Text | None = None
    concurrency: int | None = Field(default=None, ge=1, le=MOST_LANES)
    retries: int | None = Field(default=None, ge=0)
    tags: Names = ()
    """Only the steps that have one of these."""

    setup: Names = ()
    tests: Names = ()
    teardown: Names = ()

    @model_validator(mode="after")
    def _has_tests(self) -> Self:
        if not self.tests:
            raise ValueError("a suite lists its files, folders or patterns under tests")
        return self
