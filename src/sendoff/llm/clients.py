"""One attempt to get an answer, through pydantic-ai."""

import json
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module

import httpx2
from pydantic_ai import messages
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from sendoff.llm.failures import cut_short, explain, said_nothing
from sendoff.llm.prices import cost_of
from sendoff.llm.wire import Wire
from sendoff.model import exact_json
from sendoff.model.llm.answers import Answer, Draft, Prompt, Tokens, ToolCall, estimated_tokens
from sendoff.model.llm.setup import AiSettings, Chosen

_NO_KEY = "none"  # the clients insist on one, and local servers ignore it

warnings.filterwarnings("ignore", module="pydantic_ai")  # those that concern a user are in the answer


@dataclass
class Attempt:
    chosen: Chosen
    prompt: Prompt
    draft: Draft
    settings: AiSettings
    mask: Callable[[str], str]
    heard: list[str] = field(default_factory=list)
    _first_token_ms: float | None = None

    @property
    def tokens_so_far(self) -> Tokens:
        sent, received = self.draft.estimated_tokens, estimated_tokens(*self.heard)
        return Tokens(input=sent, output=received, total=sent + received, is_estimated=True)

    async def make(self, wire: Wire, key: str, on_text: Callable[[str], None]) -> Answer:
        dialect = import_module(f"sendoff.llm.dialects.{self.chosen.provider.api}")
        async with httpx2.AsyncClient(transport=wire, timeout=None, trust_env=False) as client:
            try:
                model = dialect.connect(self.chosen.model, self.chosen.provider.url, key or _NO_KEY, client)
                response = await self._listen(model, wire, on_text)
            except Exception as error:  # each client has errors of its own for what it cannot read
                raise wire.failure or explain(error, self.chosen, self.mask) from error

        answer = self._answer(response, wire.elapsed_ms)
        if self.prompt.temperature is not None and '"temperature":' not in wire.sent_body:
            return answer.replace(warnings=[f"{self.chosen.name} takes no temperature, so none was sent."])
        return answer

    async def _listen(
        self, model: Model, wire: Wire, on_text: Callable[[str], None]
    ) -> messages.ModelResponse:
        request = messages.ModelRequest.user_text_prompt(
            self.draft.text, instructions=self.draft.system or None
        )
        settings, parameters = _settings(self.prompt), _parameters(self.prompt, model)
        async with model_request_stream(
            model, [request], model_settings=settings, model_request_parameters=parameters, instrument=False
        ) as stream:
            async for event in stream:
                if self._first_token_ms is None:
                    self._first_token_ms = wire.elapsed_ms
                if text := _text_of(event):
                    self.heard.append(text)
                    on_text(text)
            return stream.get()

    def _answer(self, response: messages.ModelResponse, duration_ms: float) -> Answer:
        text = "".join(part.content for part in response.parts if isinstance(part, messages.TextPart))
        calls = [ToolCall(name=it.tool_name, arguments=_arguments_of(it)) for it in response.tool_calls]
        has_own_reason = (response.provider_details or {}).get("finish_reason") not in (None, "error")
        reason = response.finish_reason or ("stop" if has_own_reason else "error")
        if reason == "error" or response.state != "complete":
            raise cut_short(self.chosen)
        if not (text.strip() or calls):
            raise said_nothing(self.chosen, reason)

        usage, tokens = response.usage, self.tokens_so_far
        if usage.input_tokens or usage.output_tokens:
            tokens = Tokens(input=usage.input_tokens, output=usage.output_tokens, total=usage.total_tokens)
        return Answer(
            text=text,
            tool_calls=calls,
            model=self.chosen.name,
            finish_reason=reason,
            tokens=tokens,
            cost=cost_of(tokens, self.chosen, self.settings),
            first_token_ms=self._first_token_ms or 0,
            duration_ms=duration_ms,
        )


def _settings(prompt: Prompt) -> ModelSettings:
    settings = ModelSettings()
    if prompt.temperature is not None:
        settings["temperature"] = prompt.temperature
    if prompt.max_tokens is not None:
        settings["max_tokens"] = prompt.max_tokens
    return settings


def _parameters(prompt: Prompt, model: Model) -> ModelRequestParameters:
    """The draft asks for JSON in words. A server that can enforce a schema is also given it."""
    tools = [
        ToolDefinition(name=it.name, description=it.description, parameters_json_schema=_plain(it.parameters))
        for it in prompt.tools
    ]
    if isinstance(prompt.response_format, dict) and model.profile.get("supports_json_schema_output"):
        return ModelRequestParameters(
            function_tools=tools,
            output_mode="native",
            output_object=OutputObjectDefinition(_plain(prompt.response_format), name="answer"),
            prompted_output_template=False,
        )
    return ModelRequestParameters(function_tools=tools)


def _plain(schema: dict[str, exact_json.Json]) -> dict[str, exact_json.Json]:
    """A copy with ordinary numbers, which the clients can write."""
    copied: dict[str, exact_json.Json] = json.loads(exact_json.dumps(schema))
    return copied


def _text_of(event: messages.ModelResponseStreamEvent) -> str:
    match event:
        case messages.PartStartEvent(part=messages.TextPart(content=text)):
            return text
        case messages.PartDeltaEvent(delta=messages.TextPartDelta(content_delta=text)):
            return text
    return ""


def _arguments_of(call: messages.ToolCallPart) -> exact_json.Json:
    if isinstance(call.args, str) and call.args.strip():
        with suppress(ValueError):
            return exact_json.loads(call.args)
    return call.args or {}
