"""Google's Gemini API."""

import httpx2
from google.genai.types import HttpRetryOptions
from pydantic_ai.models import Model
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider


def connect(model: str, url: str, key: str, client: httpx2.AsyncClient) -> Model:
    once = HttpRetryOptions(attempts=1)
    provider = GoogleProvider(api_key=key, base_url=url, http_client=client, retry_options=once)
    return GoogleModel(model, provider=provider)
