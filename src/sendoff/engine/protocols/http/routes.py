"""How to reach a host under given settings: directly or by proxy, and with which TLS options."""

from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import ip_address, ip_network
from typing import NamedTuple
from urllib.request import getproxies, getproxies_environment, proxy_bypass

from sendoff.engine.protocols.http.tls import TlsOptions
from sendoff.model.origins import with_scheme
from sendoff.model.settings import HttpSettings


class Route(NamedTuple):
    """Requests with equal routes share connections."""

    scheme: str
    host: str
    port: int
    proxy: str
    tls: TlsOptions


class Router:
    def __init__(self) -> None:
        self._system_proxies = getproxies()
        # macOS and Windows keep a proxy, and the hosts that go around it, in the system's own settings.
        self._follows_system_settings = not getproxies_environment()

    def route(self, scheme: str, host: str, port: int, settings: HttpSettings) -> Route:
        certificates = (
            certificate
            for certificate in settings.client_certificates or ()
            if any(fnmatchcase(name, certificate.host.lower()) for name in (host, f"{host}:{port}"))
        )
        tls = TlsOptions(
            verify=settings.verify_tls is not False,
            ca_files=settings.ca_files or (),
            client_certificate=next(certificates, None),
            http2=settings.http2 is not False,
        )
        return Route(scheme, host, port, self._proxy(scheme, host, port, settings), tls)

    def _proxy(self, scheme: str, host: str, port: int, settings: HttpSettings) -> str:
        """A proxy in the settings beats HTTP_PROXY and its kin; an empty one means a direct connection."""
        system = self._system_proxies
        proxy = system.get(scheme) or system.get("all") if settings.proxy is None else settings.proxy
        exceptions = system.get("no", "") if settings.no_proxy is None else settings.no_proxy
        if not proxy or bypasses_proxy(host, port, exceptions):
            return ""
        if settings.proxy is None and self._follows_system_settings and proxy_bypass(host):
            return ""
        return with_scheme(proxy)


def bypasses_proxy(host: str, port: int, no_proxy: str) -> bool:
    """NO_PROXY as curl reads it: `*`, domains with their subdomains, addresses and networks."""
    for entry in no_proxy.lower().replace(",", " ").split():
        name = entry.removesuffix(f":{port}").strip("[]").lstrip("*.")
        if entry == "*" or host == name or host.endswith(f".{name}"):
            return True
        with suppress(ValueError):
            if ip_address(host) in ip_network(name, strict=False):
                return True
    return False
