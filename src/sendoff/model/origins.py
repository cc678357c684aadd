"""Origins: a scheme, a host and a port, as written. `localhost` is not `127.0.0.1`."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urljoin, urlsplit

from sendoff.model.errors import UsageError

DEFAULT_PORTS = {"http": 80, "https": 443, "mqtt": 1883, "mqtts": 8883, "kafka": 9092, "kafkas": 9093}
SECURE_SCHEMES = ("https", "mqtts", "kafkas")
_OVER_HTTP = {"ws": "http", "wss": "https", "grpc": "http", "grpcs": "https"}
"""These begin as an HTTP request to the same server, so they share its origin."""

UNVERIFIED = "unverified+"
"""Prefixes an origin that is reached without the usual certificate check, and so could be anyone."""

_PROXY_SCHEMES = ("http://", "https://", "socks5://", "socks5h://")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-f]*:[0-9a-f:.]+")
_PATTERN = re.compile(
    r"(?:(?P<scheme>[a-z][a-z0-9+]*)://)?(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d+|\*))?(?:/.*)?"
)


def address_in(host: str) -> IPv4Address | IPv6Address | None:
    """None if it is a name."""
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = address_in(host)
    return address.is_loopback if address else host.lower() == "localhost"


def with_scheme(url: str, usual: str = "http") -> str:
    """A URL typed without a scheme means HTTP, as it does to curl."""
    return url if _SCHEME.match(url) else f"{usual}://{url}"


def over_http(url: str) -> str:
    """A WebSocket or gRPC address as the HTTP one that it is reached at. Any other stays as it is."""
    scheme, _, rest = url.partition("://")
    return f"{_OVER_HTTP[scheme.lower()]}://{rest}" if scheme.lower() in _OVER_HTTP else url


@lru_cache(maxsize=64)  # each guard asks about the same request
def origin_of(url: str) -> str | None:
    """The origin of an absolute URL, or None if the text is not one."""
    try:
        parts = urlsplit(over_http(url.strip()))
        host, port = parts.hostname, parts.port
        if not parts.scheme or not host or not _HOST.fullmatch(host):
            return None
        host = _in_ascii(host)
    except ValueError:
        return None
    host = f"[{host}]" if ":" in host else host
    is_default = port is None or port == DEFAULT_PORTS.get(parts.scheme)
    return f"{parts.scheme}://{host}" if is_default else f"{parts.scheme}://{host}:{port}"


def is_proxy_address(url: str) -> bool:
    origin = origin_of(url)
    return url.lower().startswith(_PROXY_SCHEMES) and origin is not None and not origin.endswith(":0")


def invalid_proxy() -> UsageError:
    """The address is not quoted, since it may hold a password."""
    hint = "Write settings.proxy or HTTP_PROXY like http://host:3128; https:// and socks5:// work too."
    return UsageError("invalid_proxy", "The proxy's address is not valid.", hint)


def origin_after(url: str, location: str) -> str | None:
    """The origin that a redirect from `url` leads to. With no `location`, that is the URL's own."""
    try:
        return origin_of(urljoin(url, location))
    except ValueError:
        return None


def _in_ascii(host: str) -> str:
    """As IDNA 2008 spells it. Python's own codec follows 2003, where straße.de would pass for strasse.de."""
    labels = host.rstrip(".").split(".")
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )


def origin_pattern(text: str) -> str:
    """What a person typed, in stored form. The scheme may be left out, and the port may be `*`."""
    match = _PATTERN.fullmatch(over_http(text.strip().lower()))
    if not match or not _HOST.fullmatch(match["host"].strip("[]").rstrip(".")):
        raise UsageError(
            "invalid_origin",
            f'"{text}" is not an origin.',
            "Write it like https://api.example.com, http://127.0.0.1:8080 or localhost:*.",
        )
    scheme = f"{match['scheme']}://" if match["scheme"] else ""
    port = f":{match['port']}" if match["port"] else ""
    return f"{scheme}{_in_ascii(match['host'])}{port}"


def matches(pattern: str, origin: str) -> bool:
    if pattern == origin:
        return True
    wanted, actual = _PATTERN.fullmatch(pattern), _PATTERN.fullmatch(origin)
    if not wanted or not actual or wanted["host"] != actual["host"]:
        return False

    scheme = actual["scheme"] or ""
    default_port = str(DEFAULT_PORTS.get(scheme.removeprefix(UNVERIFIED)))
    is_same_scheme = wanted["scheme"] == scheme if wanted["scheme"] else scheme in DEFAULT_PORTS
    return is_same_scheme and (wanted["port"] or default_port) in ("*", actual["port"] or default_port)
