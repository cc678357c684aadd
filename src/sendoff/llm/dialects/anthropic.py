"""Anthropic's Messages."""

import httpx2
from anthropic import AsyncAnthropic
from pydantic_ai.models import Model
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider


def connect(model: str, url: str, key: str, client: httpx2.AsyncClient) -> Model:
    anthropic = AsyncAnthropic(base_url=url, api_key=key, http_client=client, max_retries=0)
    anthropic._custom_headers = {}  # from ANTHROPIC_CUSTOM_HEADERS, which may hold another server's key
    return AnthropicModel(model, provider=AnthropicProvider(anthropic_client=anthropic))
