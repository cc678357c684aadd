"""What a mock answers, as the JSON of MCP's results."""

import asyncio

from mcp.shared.exceptions import MCPError
from mcp.shared.uri_template import UriTemplate
from mcp_types import INVALID_PARAMS

from sendoff.mcp_testing.mocks.document import Answer, Mock, MockResource, MockTool
from sendoff.mcp_testing.mocks.filling import Filler
from sendoff.mcp_testing.mocks.scripts import Scripts
from sendoff.mcp_testing.schemas import Schema, spelt_out
from sendoff.model import exact_json
from sendoff.model.errors import NotFoundError, SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.openapi.samples import Sampler

Result = dict[str, Json]

_MOST_OBJECTIONS = 5


class Answers:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._scripts = Scripts(limits)

    async def to_call(self, mock: Mock, name: str, given: dict[str, Json]) -> Result:
        tool = next((it for it in mock.tools if it.name == name), None)
        if tool is None:
            raise _unknown("tool", name, [it.name for it in mock.tools])

        schema = Schema(tool.input_schema)
        if objections := schema.objections(given)[:_MOST_OBJECTIONS]:
            return _failure(f"Invalid arguments: {'; '.join(map(spelt_out, objections))}.")

        declared = {key: schema.flat(it) for key, it in schema.properties.items()}
        arguments = {key: it["default"] for key, it in declared.items() if "default" in it} | given
        try:
            answer = await self._chosen(tool, arguments)
            await asyncio.sleep(answer.delay / 1000)
            return await self._result(tool, answer, arguments)
        except SendoffError as error:
            return _failure(f"{error} {error.problem.hint}".strip())

    def to_reading(self, mock: Mock, uri: str) -> Result:
        for resource in sorted(mock.resources, key=lambda it: it.is_template):
            if (values := _values_in(uri, resource)) is not None:
                return {"contents": [{"uri": uri, **_contents(resource, Filler(values, self._limits))}]}
        raise _unknown("resource", uri, [it.uri for it in mock.resources])

    def to_prompt(self, mock: Mock, name: str, given: dict[str, Json]) -> Result:
        prompt = next((it for it in mock.prompts if it.name == name), None)
        if prompt is None:
            raise _unknown("prompt", name, [it.name for it in mock.prompts])
        if missing := [it.name for it in prompt.arguments if it.required and it.name not in given]:
            raise MCPError(INVALID_PARAMS, f"{name} needs the arguments {', '.join(missing)}.")

        filler = Filler(given, self._limits)
        messages = [{"role": it.role, "content": _block(filler.text(it.text))} for it in prompt.conversation]
        return {"description": prompt.description, "messages": messages}

    async def close(self) -> None:
        await self._scripts.close()

    async def _chosen(self, tool: MockTool, arguments: dict[str, Json]) -> Answer:
        for response in tool.responses:
            if isinstance(response.when, str):
                if await self._scripts.holds(response.when, arguments):
                    return response
            elif _includes(arguments, response.when or {}):
                return response
        if tool.responses and not tool.kind:
            hint = "Add one without a when."
            raise SendoffError("no_response", f"{tool.name} has no response for these arguments.", hint)
        return tool

    async def _result(self, tool: MockTool, answer: Answer, arguments: dict[str, Json]) -> Result:
        filler = Filler(arguments, self._limits)
        if answer.error is not None:
            if answer.code is not None:
                raise MCPError(answer.code, filler.text(answer.error))
            return _failure(filler.text(answer.error))
        if answer.text is not None:
            return _success(filler.text(answer.text))
        if answer.script is not None:
            return _success(await self._scripts.result_of(answer.script, arguments))
        if answer.content is not None:
            blocks = exact_json.map_strings(answer.content, filler.text)
            return _success(filler.data(answer.json_body)) | {"content": blocks}
        if answer.json_body is not None:
            return _success(filler.data(answer.json_body))
        if tool.output_schema:
            return _success(Sampler(Schema(tool.output_schema).references).sample(tool.output_schema))
        return _success(f"{tool.name} was called.")


def _includes(given: Json, wanted: Json) -> bool:
    """An object may have more than is wanted. `null` also stands for an argument that is left out."""
    if isinstance(given, dict) and isinstance(wanted, dict):
        return all(_includes(given.get(key), value) for key, value in wanted.items())
    is_spelt_alike = isinstance(given, str) and wanted is not None and given == exact_json.text_of(wanted)
    return is_spelt_alike or exact_json.equal(given, wanted)


def _values_in(uri: str, resource: MockResource) -> dict[str, Json] | None:
    if resource.is_template:
        return UriTemplate.parse(resource.uri).match(uri)
    return {} if uri == resource.uri else None


def _contents(resource: MockResource, filler: Filler) -> Result:
    if resource.blob is not None:
        return {"mimeType": resource.mime_type, "blob": resource.blob}
    if resource.json_body is not None:
        text = exact_json.dumps(filler.data(resource.json_body))
        return {"mimeType": resource.mime_type or "application/json", "text": text}
    return {"mimeType": resource.mime_type or "text/plain", "text": filler.text(resource.text or "")}


def _block(text: str) -> Result:
    return {"type": "text", "text": text}


def _success(value: Json) -> Result:
    content = [] if value is None else [_block(exact_json.text_of(value))]
    return {"content": content, "structuredContent": value if isinstance(value, dict) else None}


def _failure(message: str) -> Result:
    return {"content": [_block(message)], "isError": True}


def _unknown(kind: str, name: str, known: list[str]) -> MCPError:
    problem = NotFoundError(kind, name, known).problem
    return MCPError(INVALID_PARAMS, f"{problem.message} {problem.hint}")
