"""The models that a person has set up. They are in the user's settings, which no workspace can change."""

import re
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from sendoff.model.base import Document, Model, Text
from sendoff.model.errors import UsageError, suggest
from sendoff.model.origins import origin_of

Dialect = Literal["openai", "anthropic", "gemini"]
Privacy = Literal["full", "metadata", "names"]

PRIVACY_LEVELS: tuple[Privacy, ...] = ("full", "metadata", "names")
"""From the one that shows a model most."""

SET_UP_HINT = "A person sets one up in the app's Settings, or with `sendoff model add`."


def _as_address(url: str) -> str:
    url = url.strip().rstrip("/")
    if not (re.fullmatch(r"https?://[^\s@?#]+", url, re.IGNORECASE) and origin_of(url)):
        raise ValueError("write an address like http://localhost:11434/v1, with no key, query or user name")
    return url


def _as_provider_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise ValueError("name a provider with lower-case letters, digits and hyphens")
    return name


ProviderName = Annotated[Text, AfterValidator(_as_provider_name)]


class Provider(Document):
    api: Dialect = "openai"
    url: Annotated[Text, AfterValidator(_as_address)]


class Preset(NamedTuple):
    title: str
    api: Dialect
    url: str
    key_variable: str = ""
    """Where its makers' own tools look for the key. One with no such variable needs no key."""


PRESETS = {
    "ollama": Preset("Ollama", "openai", "http://localhost:11434/v1"),
    "lm-studio": Preset("LM Studio", "openai", "http://localhost:1234/v1"),
    "llama-cpp": Preset("llama.cpp", "openai", "http://localhost:8080/v1"),
    "openai": Preset("OpenAI", "openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": Preset("Anthropic", "anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
    "gemini": Preset("Gemini", "gemini", "https://generativelanguage.googleapis.com", "GEMINI_API_KEY"),
}


class Price(Document):
    """US dollars for a million tokens."""

    input: Annotated[float, Field(ge=0)]
    output: Annotated[float, Field(ge=0)]


class Chosen(NamedTuple):
    provider_name: str
    provider: Provider
    model: str

    @property
    def name(self) -> str:
        return f"{self.provider_name}/{self.model}"


class Choices(Document):
    model: Text = ""
    """The one to use where none is named, as `provider/model`."""

    small_model: Text = ""
    """A cheaper one, for the assistant's simple tasks."""

    privacy: Privacy = "full"
    local_only: bool = False
    daily_tokens: Annotated[int, Field(ge=0)] = 5_000_000
    daily_cost: Annotated[float, Field(ge=0)] = 5
    prices: dict[Text, Price] = {}


class AiSettings(Choices):
    providers: dict[ProviderName, Provider] = {}

    @property
    def is_set_up(self) -> bool:
        return bool(self.model and self.providers)

    def choose(self, named: str = "") -> Chosen:
        """A name that begins with no provider's is a model of the default one's. It may hold slashes."""
        named = named.strip() or self.model
        if not (self.providers and named):
            raise UsageError("no_model", "No model is set up.", SET_UP_HINT)

        first, _, rest = named.partition("/")
        if (first := first.lower()) in self.providers:
            if not rest:
                hint = f"Write it like {first}/MODEL."
                raise UsageError("no_model", f'"{named}" names a provider, but none of its models.', hint)
            return Chosen(first, self.providers[first], rest)

        usual = self.model.partition("/")[0].lower()
        if (rest and first in PRESETS) or usual not in self.providers:
            hint = f"{suggest(first, self.providers)} {SET_UP_HINT}"
            raise UsageError("no_model", f'The provider of "{named}" is not set up.', hint)
        return Chosen(usual, self.providers[usual], named)


class ProviderStatus(Model):
    name: str
    api: Dialect
    url: str
    key_from: str | None
    """The keyring, or an environment variable."""

    lacks_key: bool


class Setup(Choices):
    providers: list[ProviderStatus]
