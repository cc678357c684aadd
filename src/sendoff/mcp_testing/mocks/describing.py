"""A mock as people and agents are shown it."""

from typing import Self

from sendoff.mcp_testing.mocks.document import Answer, Mock, MockResource, MockTool
from sendoff.mcp_testing.schemas import Schema
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.exact_json import Json
from sendoff.model.wording import counted
from sendoff.openapi.loose import sequence
from sendoff.openapi.schemas import type_of


class ShownArgument(Model):
    name: str
    type: str
    required: bool


class ShownAnswer(Model):
    when: str | None = None
    """For a resource its URI, and for a prompt its name."""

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
            ShownArgument(name=name, type=_type_of(schema.flat(it)), required=name in schema.required)
            for name, it in schema.properties.items()
        ]
        answers = [ShownAnswer.of(it, it.when) for it in tool.responses]
        answers += [ShownAnswer.of(tool)] if tool.kind or not answers else []
        return cls(name=tool.name, description=tool.description, arguments=arguments, answers=answers)

    @property
    def signature(self) -> str:
        listed = (f"{it.name}{'' if it.required else '?'}: {it.type}" for it in self.arguments)
        return f"{self.name}({', '.join(listed)})"


class Offers(Model):
    tools: list[ShownTool] = []
    resources: list[ShownAnswer] = []
    prompts: list[ShownAnswer] = []

    @property
    def summary(self) -> str:
        parts = ((self.tools, "tool"), (self.resources, "resource"), (self.prompts, "prompt"))
        return ", ".join(counted(len(items), noun) for items, noun in parts if items) or "nothing"

    @classmethod
    def of(cls, mock: Mock) -> Self:
        return cls(
            tools=list(map(ShownTool.of, mock.tools)),
            resources=list(map(_of_resource, mock.resources)),
            prompts=[
                ShownAnswer(
                    when=it.name, kind="text", answer="\n".join(said.text for said in it.conversation)
                )
                for it in mock.prompts
            ],
        )


def _type_of(schema: dict[str, Json]) -> str:
    return " | ".join(map(exact_json.text_of, sequence(schema.get("enum")))) or type_of(schema) or "any"


def _of_resource(resource: MockResource) -> ShownAnswer:
    if resource.blob is not None:
        return ShownAnswer(when=resource.uri, kind="blob", answer=resource.mime_type or "")
    return ShownAnswer.of(Answer(text=resource.text, json_body=resource.json_body), resource.uri)
