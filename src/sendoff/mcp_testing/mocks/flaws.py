"""What can be wrong with a mock whose keys are all right."""

from collections.abc import Collection, Iterator

from pydantic import TypeAdapter, ValidationError

from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.mcp_testing.mocks.document import Answer, Mock, MockResource, MockTool
from sendoff.mcp_testing.mocks.filling import ALL_ARGUMENTS
from sendoff.mcp_testing.schemas import Schema
from sendoff.model import exact_json
from sendoff.model.errors import suggest
from sendoff.model.exact_json import Json, Location
from sendoff.model.flows.graph import Flaw
from sendoff.model.templates import names_in, placeholder_for


def flaws_of(mock: Mock) -> Iterator[Flaw]:
    yield from _repeats("tools", [it.name for it in mock.tools])
    yield from _repeats("resources", [it.uri for it in mock.resources])
    yield from _repeats("prompts", [it.name for it in mock.prompts])
    for position, tool in enumerate(mock.tools):
        yield from _of_tool(tool, ("tools", position))
    for position, resource in enumerate(mock.resources):
        yield from _of_resource(resource, ("resources", position))
    for position, prompt in enumerate(mock.prompts):
        texts, names = [it.text for it in prompt.conversation], [it.name for it in prompt.arguments]
        yield from _unknown_variables(texts, names, ("prompts", position))


def _repeats(key: str, names: list[str]) -> Iterator[Flaw]:
    for position, name in enumerate(names):
        if name in names[:position]:
            yield Flaw("repeated", (key, position), f'There are two {key} called "{name}".', "Rename one.")


def _of_tool(tool: MockTool, place: Location) -> Iterator[Flaw]:
    for key, written in (("inputSchema", tool.input_schema), ("outputSchema", tool.output_schema)):
        if written is not None and (defect := Schema(written).defect):
            yield Flaw("invalid", (*place, key), f"The {key} is not a valid JSON Schema: {defect}.")
        elif written is not None and written.get("type") != "object":
            yield Flaw("invalid", (*place, key), f"The {key} needs type: object.", "Clients insist on it.")

    names = list(Schema(tool.input_schema).properties) or None
    yield from _of_answer(tool, names, place)
    for position, response in enumerate(tool.responses):
        own = (*place, "responses", position)
        yield from _of_answer(response, names, own)
        for name in response.when if isinstance(response.when, dict) else ():
            if names and name not in names:
                message = f'{tool.name} has no argument "{name}".'
                yield Flaw("unknown-key", (*own, "when", name), message, suggest(name, names))
        if response.when is None and position < len(tool.responses) - 1:
            hint = "Give it a when, or put it last."
            yield Flaw("invalid", own, "This response takes every call, so those below it get none.", hint)


def _of_answer(answer: Answer, names: Collection[str] | None, place: Location) -> Iterator[Flaw]:
    templates = [answer.text, answer.json_body, answer.error, answer.content]
    yield from _unknown_variables(templates, names, place)
    if answer.content:
        from mcp_types import ContentBlock

        try:
            TypeAdapter(tuple[ContentBlock, ...]).validate_python(answer.content)
        except ValidationError:
            hint = "A block is such as {type: image, mimeType: image/png, data: BASE64}."
            yield Flaw("invalid", (*place, "content"), "This is not a list of MCP's content blocks.", hint)


def _of_resource(resource: MockResource, place: Location) -> Iterator[Flaw]:
    names: list[str] = []
    if resource.is_template:
        from mcp.shared.uri_template import InvalidUriTemplate, UriTemplate

        try:
            names = UriTemplate.parse(resource.uri).variable_names
        except InvalidUriTemplate as error:
            hint = "Write it as shop://orders/{id}, with single braces."
            yield Flaw("invalid", (*place, "uri"), f"The uri is not a valid template: {error}.", hint)
    yield from _unknown_variables([resource.text, resource.json_body], names, place)


def _unknown_variables(templates: Json, names: Collection[str] | None, place: Location) -> Iterator[Flaw]:
    """Without `names`, any argument may be given."""
    used: list[str] = []
    exact_json.map_strings(templates, lambda text: used.extend(names_in(text)))
    for name in used:
        known = DYNAMIC_VARIABLES if name.startswith("$") else names
        if known is not None and not {name, name.partition(".")[0]} & {*known, ALL_ARGUMENTS}:
            hint = f"{suggest(name, known) if known else ''} A mock sees no variable of the workspace."
            message = f"{placeholder_for(name)} is not an argument or a dynamic variable."
            yield Flaw("unknown-variable", place, message, hint.strip())
