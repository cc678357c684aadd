"""OpenAI's Chat Completions, which Ollama, llama.cpp, LM Studio, vLLM and most gateways speak too."""

import httpx2
from openai import AsyncOpenAI
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider


def connect(model: str, url: str, key: str, client: httpx2.AsyncClient) -> Model:
    openai = AsyncOpenAI(base_url=url, api_key=key, http_client=client, max_retries=0)
    openai._custom_headers = {}  # from OPENAI_CUSTOM_HEADERS, which may hold another server's key
    profile = OpenAIModelProfile(
        openai_chat_streaming_requires_finish_reason=True,  # or a stream that was cut would pass for whole
        # Other servers know only the older `max_tokens`, and ignore the newer name.
        openai_chat_supports_max_completion_tokens=openai.base_url.host.endswith(
            (".openai.com", ".azure.com")
        ),
    )
    return OpenAIChatModel(model, provider=OpenAIProvider(openai_client=openai), profile=profile)
