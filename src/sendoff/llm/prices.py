"""What tokens cost: by a person's own price, or else by the list that comes with genai-prices."""

from urllib.parse import urlsplit

from genai_prices import Usage, calc_price

from sendoff.model.llm.answers import Tokens
from sendoff.model.llm.setup import AiSettings, Chosen
from sendoff.model.origins import is_loopback

_PRICED_PER = 1_000_000


def cost_of(tokens: Tokens, chosen: Chosen, settings: AiSettings) -> float | None:
    """A model on this machine is free. Behind a gateway here it is not, and needs a price in the settings."""
    if price := settings.prices.get(chosen.name):
        return round((tokens.input * price.input + tokens.output * price.output) / _PRICED_PER, 8)
    if is_loopback(urlsplit(chosen.provider.url).hostname or ""):
        return 0
    try:
        usage = Usage(input_tokens=tokens.input, output_tokens=tokens.output)
        return round(
            float(calc_price(usage, chosen.model, provider_api_url=chosen.provider.url).total_price), 8
        )
    except LookupError:
        return None
