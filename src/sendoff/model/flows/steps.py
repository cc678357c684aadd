"""The steps of a test file."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    SerializerFunctionWrapHandler,
    Tag,
    model_serializer,
    model_validator,
)

from sendoff.model.base import Data, Document, Names, Text, as_data
from sendoff.model.bodies import Body
from sendoff.model.documents import Auth, Checks, Keyword
from sendoff.model.entries import Entries
from sendoff.model.exact_json import Json
from sendoff.model.settings import HttpSettings, Milliseconds
from sendoff.model.templates import has_placeholder

_WRITTEN_LAST = ("until", "preRequestScript", "testScript", "extract", "assertions")


class DataSource(Document):
    """Rows from a file of the workspace, or from the database at `env:NAME`."""

    dataset: Text = Field(min_length=1)
    query: Text = ""


def _shape_of(written: object) -> str:
    if isinstance(written, dict | DataSource):
        return "(dataset)"
    return "(list)" if isinstance(written, list | tuple) else "(text)"


Items = Annotated[
    Annotated[tuple[Data, ...], Tag("(list)")]
    | Annotated[DataSource, Tag("(dataset)")]
    | Annotated[Text, Tag("(text)")],
    Discriminator(_shape_of),
]
"""Text is a `{{variable}}` that holds a list, or else a dataset's path."""


class Until(Document):
    condition: Text = Field(alias="if", min_length=1)
    every: Milliseconds = 1000
    timeout: Milliseconds = 30_000
    backoff: float = Field(default=1, ge=1)
    """What each pause is multiplied by."""


class FlowStep(Document):
    """The keys that every step takes."""

    kind: ClassVar[str]
    marks: ClassVar[tuple[str, ...]]
    """The keys by which a step without a `type` is known to be of this one."""

    sends: ClassVar[bool] = False

    id: Text = ""
    name: Text = ""
    type: Keyword = ""
    description: Text = ""
    tags: Names = ()
    skip: Annotated[bool | str, BeforeValidator(as_data)] = False
    """True, or the reason."""

    depends_on: Names | None = None
    condition: Text = Field(default="", alias="if")
    when: bool | None = None
    parallel: Text = ""
    is_final: bool = Field(default=False, alias="finally")
    repeat: int = Field(default=1, ge=1)
    for_each: Items | None = None
    timeout: Milliseconds | None = None
    retries: int | None = Field(default=None, ge=0)
    vars: Entries = ()
    until: Until | None = None
    pre_request_script: Text = ""
    test_script: Text = ""
    extract: dict[str, Text] = {}
    assertions: Checks = ()

    @property
    def summary(self) -> str:
        """What it does, in a few words, with its variables as they were written."""
        raise NotImplementedError

    @property
    def assigns(self) -> tuple[str, ...]:
        """The variables that it sets, as far as its own keys tell."""
        return tuple(self.extract)

    @property
    def has_own_subject(self) -> bool:
        """Whether its checks and extracts have something else to look at than the last step's response."""
        return self.sends

    @property
    def conditions(self) -> dict[tuple[str, ...], str]:
        """By the keys that lead to each."""
        found = {("if",): self.condition, ("until", "if"): self.until.condition if self.until else ""}
        return {keys: condition for keys, condition in found.items() if condition}

    @property
    def dataset(self) -> DataSource | None:
        """The one that its `forEach` names."""
        listed = self.for_each
        if isinstance(listed, str) and not has_placeholder(listed) and not listed.lstrip().startswith("["):
            return DataSource.model_construct(dataset=listed)
        return listed if isinstance(listed, DataSource) else None

    @property
    def scripts(self) -> dict[str, str]:
        named = {"pre-request": self.pre_request_script, "test": self.test_script}
        return {moment: source for moment, source in named.items() if source.strip()}

    @model_validator(mode="after")
    def _has_one_loop(self) -> Self:
        if self.repeat > 1 and self.for_each is not None:
            raise ValueError("a step takes repeat or forEach, not both")
        return self

    @model_serializer(mode="wrap")
    def _in_reading_order(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Json]:
        data: dict[str, Json] = serialize(self)
        if len(data.get("dependsOn") or ()) == 1:
            data["dependsOn"] = data["dependsOn"][0]
        return {key: data[key] for key in sorted(data, key=_WRITTEN_LAST.__contains__)}


class HttpStep(FlowStep):
    """A request. With `request`, it is a saved one, and the other keys are laid over it."""

    kind = "http"
    marks: ClassVar[tuple[str, ...]] = ("url", "request", "method")
    sends = True
    needs: ClassVar[str] = "a url"

    request: Text = ""
    method: Annotated[Text, AfterValidator(str.strip), AfterValidator(str.upper)] = ""
    url: Text = ""
    path_params: Entries = ()
    params: Entries = ()
    headers: Entries = ()
    cookies: Entries = ()
    auth: Auth | None = None
    body: Body | None = None
    json_body: Data = Field(default=None, alias="json")
    settings: HttpSettings = HttpSettings()

    @property
    def summary(self) -> str:
        return f"{self.method or 'GET'} {self.url}" if self.url else self.request

    @property
    def has_address(self) -> bool:
        return bool(self.url)

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if not (self.has_address or self.request):
            raise ValueError(f"a step needs {self.needs}, a saved request, or another type")
        if self.body is not None and self.json_body is not None:
            raise ValueError("a request takes body or json, not both")
        return self


class WaitStep(HttpStep):
    """A request that is sent again and again, until a condition holds."""

    kind = "wait"
    marks = ()

    until: Until


class DelayStep(FlowStep):
    kind = "delay"
    marks = ("ms",)

    ms: Milliseconds

    @property
    def summary(self) -> str:
        return f"{self.ms:,} ms"


class LogStep(FlowStep):
    kind = "log"
    marks = ("message",)

    message: Text

    @property
    def summary(self) -> str:
        return self.message


class ScriptStep(FlowStep):
    kind = "script"
    marks = ("script",)

    script: Text

    @property
    def summary(self) -> str:
        return self.script.strip().partition("\n")[0]

    @property
    def scripts(self) -> dict[str, str]:
        return super().scripts | {"script": self.script}


class SubflowStep(FlowStep):
    kind = "flow"
    marks = ("file",)

    file: Text = Field(min_length=1)
    inputs: dict[str, Data] = {}

    @property
    def summary(self) -> str:
        return self.file

    @property
    def has_own_subject(self) -> bool:
        return True


class SetStep(FlowStep):
    kind = "set"
    marks = ("set",)

    values: dict[str, Data] = Field(alias="set")
    scope: Literal["run", "environment", "globals"] = "run"

    @property
    def summary(self) -> str:
        return ", ".join(self.values)

    @property
    def assigns(self) -> tuple[str, ...]:
        return (*self.values, *self.extract)


class AssertStep(FlowStep):
    kind = "assert"
    marks = ("subject", "assertions")

    assertions: Checks = Field(min_length=1)
    subject: Literal["response", "variables"] = "response"

    @property
    def summary(self) -> str:
        return ", ".join(check.name or check.type for check in self.assertions)

    @property
    def has_own_subject(self) -> bool:
        return self.subject == "variables"


class ConditionStep(FlowStep):
    """Its `if` does not decide whether it runs, but which of the steps with `when` do."""

    kind = "condition"
    marks = ("if",)

    condition: Text = Field(alias="if", min_length=1)

    @property
    def summary(self) -> str:
        return self.condition
