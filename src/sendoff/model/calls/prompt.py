"""A prompt to a language model."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from sendoff.model.base import Data, Text
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.documents import DataEffect
from sendoff.model.llm.answers import Prompt, Tool

_OF_AN_ADDRESS = ("url", "path_params", "params", "headers", "cookies", "auth")


def _as_format(written: object) -> object:
    word = written.strip().lower() if isinstance(written, str) else None
    if not (word in ("text", "json") or isinstance(written, dict)):
        raise ValueError("write text, json, or a JSON Schema")
    return word or written


class PromptKeys(CallKeys):
    """Where it goes and with what key is a person's own setting, so it has no address, headers or auth."""

    kind: ClassVar[str] = "llm"
    noun = "a prompt"
    marks: ClassVar[tuple[str, ...]] = ("model", "prompt")
    unused: ClassVar[tuple[str, ...]] = (*CallKeys.unused, *_OF_AN_ADDRESS)

    model: Text = ""
    """As `provider/model`. Without one, the person's default."""

    system: Text = ""
    prompt: Text = ""
    response_format: Annotated[Literal["text", "json"] | dict[str, Data], BeforeValidator(_as_format)] = (
        "text"
    )
    """Or a JSON Schema."""

    tools: tuple[Tool, ...] = ()
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None

    def as_prompt(self) -> Prompt:
        shared = {name: getattr(self, name) for name in Prompt.model_fields if name != "text"}
        return Prompt(text=self.prompt, **shared)


class PromptCall(PromptKeys, Call):
    type: Literal["llm"] = "llm"

    @property
    def label(self) -> str:
        return "LLM"

    @property
    def address(self) -> str:
        return self.model or "the default model"

    @property
    def takes_credentials(self) -> bool:
        return False

    @property
    def effect(self) -> DataEffect:
        return "reads"
