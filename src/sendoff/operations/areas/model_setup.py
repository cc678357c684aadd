"""Setting language models up, which is for a person alone."""

import asyncio
from collections.abc import Callable

from pydantic import SecretStr

from sendoff.llm import providers
from sendoff.model.llm.setup import Dialect, Price, Privacy, Setup
from sendoff.operations.arguments import Arguments, Name
from sendoff.operations.definition import Context, Effect, operation

_SETS_UP = Effect.WRITES | Effect.PERSON_ONLY


class NamesProvider(Arguments):
    name: Name


class AddProvider(NamesProvider):
    api: Dialect | None = None
    url: str = ""
    model: str = ""
    key: SecretStr = SecretStr("")


@operation(_SETS_UP, example={"name": "ollama", "model": "llama3.2"})
async def add_provider(context: Context, arguments: AddProvider) -> Setup:
    """Adds one, or changes the one of that name."""
    given = arguments.name, arguments.api, arguments.url, arguments.model, arguments.key.get_secret_value()
    return await _after(context, lambda: providers.add_provider(context.session, *given))


@operation(_SETS_UP, example={"name": "openai"})
async def remove_provider(context: Context, arguments: NamesProvider) -> Setup:
    return await _after(context, lambda: providers.remove_provider(context.session, arguments.name))


class SetKey(NamesProvider):
    key: SecretStr


@operation(_SETS_UP, example={"name": "openai", "key": "a key"})
async def set_model_key(context: Context, arguments: SetKey) -> Setup:
    key = arguments.key.get_secret_value()
    return await _after(context, lambda: providers.set_key(context.session, arguments.name, key))


class ChangeChoices(Arguments):
    model: str | None = None
    small_model: str | None = None
    privacy: Privacy | None = None
    local_only: bool | None = None
    daily_tokens: int | None = None
    daily_cost: float | None = None
    prices: dict[str, Price] = {}
    """Added to those that there are."""


@operation(_SETS_UP, example={"privacy": "metadata"})
async def change_model_choices(context: Context, arguments: ChangeChoices) -> Setup:
    settings = context.session.home.settings.ai
    changes = {name: value for name, value in arguments if value is not None}
    prices = {settings.choose(name).name: price for name, price in arguments.prices.items()}
    changes["prices"] = settings.prices | prices
    return await _after(context, lambda: providers.change_settings(context.session, changes))


async def _after(context: Context, change: Callable[[], None]) -> Setup:
    """On a thread, since a locked keyring waits for a person."""
    await asyncio.to_thread(change)
    return await asyncio.to_thread(providers.current_setup, context.session)
