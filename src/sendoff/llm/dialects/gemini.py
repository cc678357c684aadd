"""Google's Gemini API."""

import re

import httpx2
from google.genai.types import HttpRetryOptions
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

_NAME = re.compile(r"([\w-]+/)?[\w-]+(\.[\w-]+)*", re.ASCII)


def connect(model: str, url: str, key: str, client: httpx2.AsyncClient) -> Model:
    # The name goes into the path, so an odd one could aim the key at another endpoint.
    if not _NAME.fullmatch(model):
        raise UserError("That is no name of a Gemini model.")
    once = HttpRetryOptions(attempts=1)
    provider = GoogleProvider(api_key=key, base_url=url, http_client=client, retry_options=once)
    return GoogleModel(model, provider=provider)
