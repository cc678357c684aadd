"""Where a collection's API is, and whether a request went there."""

from contextlib import suppress

from sendoff.engine.variables import Renderer
from sendoff.model.errors import SendoffError

BASE = "{{baseUrl}}"


def base_url_in(renderer: Renderer) -> str:
    """Masked, and without a slash at its end. Empty if it has no value."""
    with suppress(SendoffError):
        if url := renderer.masked_text(BASE).strip().rstrip("/"):
            return url if "://" in url else f"http://{url}"
    return ""


def path_below(base_url: str, url: str) -> str | None:
    """What follows the base URL, without the query. None if the URL is elsewhere."""
    address = url.partition("?")[0]
    is_below = base_url and f"{address}/".startswith(f"{base_url}/")
    return (address.removeprefix(base_url) or "/") if is_below else None
