"""Everyone who could end up seeing a request, which is more than the host in its URL."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sendoff.model.errors import UsageError
from sendoff.model.origins import SECURE_SCHEMES, UNVERIFIED, origin_of, with_scheme
from sendoff.model.settings import HttpSettings
from sendoff.safety.guards import Destination

if TYPE_CHECKING:
    from sendoff.engine.protocols.http.outgoing import Outgoing

_SECRET_ADDRESS = "the address in a secret"
ROUTING_HEADERS = ("host", "x-forwarded-host")


def destinations_of(
    url: str, headers: Iterable[tuple[str, str]], overrides: HttpSettings, proxy: str
) -> list[Destination]:
    """The URL's origin first, then any that a Host header, a TLS override or a proxy brings in.

    `overrides` and `proxy` are what workspace files set. A person's own settings are not in question.
    """
    origin = _origin(url, "The URL")
    scheme = origin.partition(":")[0]

    origins = [origin]
    for name, value in headers:
        if name.lower() in ROUTING_HEADERS:
            origins.append(_origin(f"{scheme}://{value}", f"The {name} header"))
    if scheme in SECURE_SCHEMES and (overrides.verify_tls is False or overrides.ca_files):
        origins.append(UNVERIFIED + origin)
    if proxy:
        origins.append(_origin(with_scheme(proxy), "The proxy"))
    return [Destination(found, found) for found in dict.fromkeys(origins)]


def destinations_for(outgoing: "Outgoing") -> list[Destination]:
    overrides = outgoing.overrides
    found = destinations_of(outgoing.url, outgoing.headers, overrides, overrides.proxy or "")
    if outgoing.has_secret_address:
        return [Destination(destination.origin, _SECRET_ADDRESS) for destination in found]
    return found


def _origin(url: str, subject: str) -> str:
    if origin := origin_of(url):
        return origin
    hint = "Write an address like https://api.example.com:8443/orders."
    raise UsageError("invalid_url", f"{subject} does not name a valid host and port.", hint)
