"""What is asked of a model, and what it answers."""

import re
from contextlib import suppress
from math import ceil
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from sendoff.model import exact_json
from sendoff.model.base import Data, Document, Model, Text
from sendoff.model.exact_json import Json
from sendoff.model.wording import duration_text

if TYPE_CHECKING:
    from sendoff.model.results import Exchange

_CHARACTERS_PER_TOKEN = 4
_FENCED = re.compile(r"```[a-z]*\s*\n(.*?)```", re.DOTALL | re.IGNORECASE)


class Tool(Document):
    """One that the model is offered. Sendoff reports a call of it, and never carries one out."""

    name: Annotated[Text, Field(min_length=1)]
    description: Text = ""
    parameters: dict[str, Data] = {"type": "object"}


class Prompt(Model):
    model: str = ""
    """As `provider/model`. The person's default one, if this is empty."""

    system: str = ""
    text: str
    response_format: Literal["text", "json"] | dict[str, Json] = "text"
    """Or a JSON Schema."""

    tools: tuple[Tool, ...] = ()
    temperature: float | None = None
    max_tokens: int | None = None


class Draft(Model):
    """A prompt exactly as it will go."""

    model: str
    system: str
    text: str
    was_masked: bool
    """Whether a secret had to be taken out of it."""

    estimated_tokens: int
    estimated_cost: float | None
    """Of sending it, without the answer."""


class ToolCall(Model):
    name: str
    arguments: Json
    """The text as it came, if that is no JSON."""


class Tokens(Model):
    input: int = 0
    output: int = 0
    total: int = 0
    is_estimated: bool = False
    """The server did not say, so these are from the length of the texts."""


class Answer(Model):
    text: str
    tool_calls: list[ToolCall] = []
    model: str
    finish_reason: Literal["stop", "length", "content_filter", "tool_call"]
    tokens: Tokens
    cost: float | None
    """In US dollars. None where the price is not known."""

    first_token_ms: float
    duration_ms: float
    warnings: list[str] = []

    @property
    def figures(self) -> dict[str, str]:
        about = "about " * self.tokens.is_estimated
        return {
            "Tokens in": f"{about}{self.tokens.input:,}",
            "Tokens out": f"{about}{self.tokens.output:,}",
            "Cost": in_dollars(self.cost),
            "First token": duration_text(self.first_token_ms),
            "In all": duration_text(self.duration_ms),
        }

    def as_body(self) -> dict[str, Json]:
        """As checks and extracts see it. `tokens` would be masked, by its name."""
        return self.model_dump(exclude={"warnings", "tokens"}) | {"usage": self.tokens.model_dump()}


def answer_in(exchange: "Exchange") -> Answer | None:
    """None if it is no prompt's, or got none."""
    with suppress(ValueError):
        if exchange.protocol == "llm" and isinstance(body := exact_json.loads(exchange.body), dict):
            own = {key: value for key, value in body.items() if key not in ("json", "usage")}
            return Answer.model_validate(own | {"tokens": body.get("usage"), "warnings": exchange.warnings})
    return None


def estimated_tokens(*texts: str) -> int:
    return ceil(sum(map(len, texts)) / _CHARACTERS_PER_TOKEN)


def json_in(text: str) -> Json:
    """The object or list that a model wrote, alone or in a code fence. None if there is none."""
    for candidate in (text, *_FENCED.findall(text)):
        with suppress(ValueError):
            if isinstance(document := exact_json.loads(candidate), dict | list):
                return document
    return None


def format_in(typed: str) -> Json:
    """A response format as someone typed it: a word, or a JSON Schema."""
    return typed if (schema := json_in(typed)) is None else schema


def in_dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    if 0 < cost < 0.0001:
        return "under $0.0001"
    return f"${cost:,.4f}" if cost < 1 and round(cost, 2) != cost else f"${cost:,.2f}"
