"""What a `*.mcp-mock.yaml` file holds. Its keys are MCP's own, wherever MCP has one."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sendoff.model.base import Data, Document, Text, as_data
from sendoff.model.exact_json import Json
from sendoff.model.settings import Milliseconds

Name = Annotated[Text, Field(min_length=1)]
Mapping = Annotated[dict[str, Json], BeforeValidator(as_data)]


def _at_most_one(**keys: object) -> None:
    if len(given := [key for key, value in keys.items() if value is not None]) > 1:
        raise ValueError(f"it has {' and '.join(given)}, and can answer with only one")


class Answer(Document):
    text: Text | None = None
    json_body: Data = Field(default=None, alias="json")
    script: Text | None = None
    """JavaScript that is given `args` and `state`, and returns a text or JSON."""

    content: tuple[Mapping, ...] | None = None
    """MCP's content blocks, such as images. They may go with `json`."""

    error: Text | None = None
    code: int | None = None
    """With it, `error` is a JSON-RPC error, and not a result with `isError`."""

    delay: Milliseconds = 0

    @model_validator(mode="after")
    def _answers_in_one_way(self) -> Self:
        for key, value in (("json", self.json_body), ("content", self.content)):
            _at_most_one(text=self.text, script=self.script, error=self.error, **{key: value})
        if self.code is not None and self.error is None:
            raise ValueError("code goes with error")
        return self

    @property
    def kind(self) -> str:
        """Empty if it says nothing."""
        ways = {"json": self.json_body, "text": self.text, "script": self.script, "error": self.error}
        return next((key for key, it in (ways | {"content": self.content}).items() if it is not None), "")


class _Chosen(Document):
    when: Data = None
    """The values that arguments must have, or a JavaScript condition over `args` and `state`."""

    @model_validator(mode="after")
    def _has_a_usable_condition(self) -> Self:
        if not isinstance(self.when, dict | str | None):
            raise ValueError("when takes the values of arguments, such as {id: 1}, or a condition as text")
        return self


class Response(Answer, _Chosen):
    """pydantic takes the last base's fields first, so a file has `when` above the answer."""


class Annotations(Document):
    title: Text | None = None
    read_only_hint: bool | None = None
    destructive_hint: bool | None = None
    idempotent_hint: bool | None = None
    open_world_hint: bool | None = None


class _Described(Document):
    name: Name
    title: Text | None = None
    description: Text | None = None


class _Declared(_Described):
    annotations: Annotations | None = None
    input_schema: Mapping = {"type": "object"}
    output_schema: Mapping | None = None
    responses: tuple[Response, ...] = ()


class MockTool(Answer, _Declared):
    """Its own answer is for a call that none of its `responses` is for."""


class MockResource(Document):
    uri: Name
    """With `{name}` in it, it is a template."""

    name: Text = ""
    title: Text | None = None
    description: Text | None = None
    mime_type: Text | None = None
    text: Text | None = None
    json_body: Data = Field(default=None, alias="json")
    blob: Text | None = None
    """Base64."""

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        _at_most_one(text=self.text, json=self.json_body, blob=self.blob)
        return self

    @property
    def is_template(self) -> bool:
        return "{" in self.uri


class PromptArgument(_Described):
    required: bool = False


class Message(Document):
    role: Literal["user", "assistant"] = "user"
    text: Text


class MockPrompt(_Described):
    arguments: tuple[PromptArgument, ...] = ()
    text: Text | None = None
    messages: tuple[Message, ...] = ()

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        _at_most_one(text=self.text, messages=self.messages or None)
        return self

    @property
    def conversation(self) -> tuple[Message, ...]:
        return self.messages if self.text is None else (Message(text=self.text),)


class Mock(Document):
    name: Text = ""
    version: Text = "1.0.0"
    description: Text = ""
    instructions: Text | None = None
    tools: tuple[MockTool, ...] = ()
    resources: tuple[MockResource, ...] = ()
    prompts: tuple[MockPrompt, ...] = ()
