"""A mock as people and agents are shown it."""

from typing import Self

from sendoff.mcp_testing.mocks.document import Answer, Mock, MockTool
from sendoff.mcp_testing.schemas import Schema
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.exact_json import Json
from sendoff.openapi.schemas import type_of


class ShownArgument(Model):
    name: str
    type: str
    required: bool


class ShownAnswer(Model):
    when: str | None = None
    kind: str
    """text, json, script, content or error; or `sample` for what is made up."""

    answer: str
    delay_ms: int | None = None

    @classmethod
    def of(cls, answer: Answer, when: Json = None) -> Self:
        written = answer.model_dump().get(answer.kind, "")
        return cls(
            when=None if when is None else exact_json.text_of(when),
            kind=answer.kind or "sample",
            answer=exact_json.text_of(written),
            delay_ms=answer.delay or None,
        )


class ShownTool(Model):
    name: str
    description: str | None
    arguments: list[ShownArgument]
    answers: list[ShownAnswer]
    """The first that fits is given."""

    @classmethod
    def of(cls, tool: MockTool) -> Self:
        schema = Schema(tool.input_schema)
        arguments = [
            ShownArgument(name=name, type=type_of(schema.flat(it)) or "any", required=name in schema.required)
            for name, it in schema.properties.items()
        ]
        answers = [ShownAnswer.of(it, it.when) for it in tool.responses]
        answers += [ShownAnswer.of(tool)] if tool.kind or not answers else []
        return cls(name=tool.name, description=tool.description, arguments=arguments, answers=answers)


class Offers(Model):
    tools: list[ShownTool] = []
    resources: list[str] = []
    prompts: list[str] = []

    @classmethod
    def of(cls, mock: Mock) -> Self:
        return cls(
            tools=list(map(ShownTool.of, mock.tools)),
            resources=[it.uri for it in mock.resources],
            prompts=[it.name for it in mock.prompts],
        )
