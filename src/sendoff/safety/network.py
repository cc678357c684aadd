"""The network guard: which addresses `--block-private-networks` refuses, and where trials may go."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import RefusedError

_AZURE_PLATFORM = IPv4Address("168.63.129.16")  # a metadata service at an otherwise public address
_EMBED_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::/96"), ip_network("::ffff:0:0/96"))
_LOCAL_IPV6 = (ip_network("fec0::/10"), ip_network("64:ff9b:1::/48"))
_PRIVATE_NETWORKS = tuple(
    map(ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"))
)
_METADATA_AMONG_THEM = tuple(map(ip_address, ("100.100.100.200", "fd00:ec2::254", "fd20:ce::254")))


def is_private(address: str) -> bool:
    """Whether an IP address is anything but an ordinary host on the public internet."""
    parsed = ip_address(address.partition("%")[0])
    if isinstance(parsed, IPv6Address):
        if any(parsed in network for network in _LOCAL_IPV6):
            return True
        if any(parsed in network for network in _EMBED_IPV4):
            parsed = IPv4Address(int(parsed) & 0xFFFFFFFF)
        else:
            parsed = parsed.sixtofour or parsed
    return not parsed.is_global or parsed.is_multicast or parsed == _AZURE_PLATFORM


def is_local(address: str) -> bool:
    """Whether an IP address is this machine's own. Servers often say that they are at 0.0.0.0."""
    parsed = ip_address(address.partition("%")[0])
    if isinstance(parsed, IPv6Address):
        parsed = parsed.ipv4_mapped or parsed
    return parsed.is_loopback or parsed.is_unspecified


def is_nearby(address: str) -> bool:
    """Whether it is this machine or a host of a private network. A cloud's metadata service is neither."""
    parsed = ip_address(address.partition("%")[0])
    if isinstance(parsed, IPv6Address):
        parsed = parsed.ipv4_mapped or parsed
    is_inside = any(parsed in network for network in _PRIVATE_NETWORKS)
    return is_local(address) or (is_inside and parsed not in _METADATA_AMONG_THEM)


def refuse_distant(addresses: Iterable[str], shown_as: str) -> None:
    if not all(map(is_nearby, addresses)):
        raise RefusedError(
            "remote_refused",
            f"{shown_as}, or its proxy, is not on this machine or a private network, so it gets no load.",
            "For a host that they may load, a person can pass --allow-remote, or allow it in the app.",
        )


def refuse_remote(addresses: Iterable[str], shown_as: str) -> None:
    if not all(map(is_local, addresses)):
        raise RefusedError(
            "not_local",
            f"{shown_as} is not on this machine, and only a local API is fuzzed.",
            "Start the API here, and choose an environment whose baseUrl is on localhost.",
        )


def is_guarded(policy: NetworkPolicy, host: str, port: int) -> bool:
    """Whether a host's addresses need checking. An allowed host is `name`, `*.name` or `name:port`."""
    if not policy.block_private:
        return False
    bracketed = f"[{host}]" if ":" in host else host
    spellings = (host, bracketed, f"{bracketed}:{port}")
    patterns = [allowed.lower().replace("[", "[[]") for allowed in policy.allowed_hosts]
    return not any(fnmatchcase(spelling, pattern) for spelling in spellings for pattern in patterns)


def refuse_private(addresses: Iterable[str], shown_as: str) -> None:
    if any(map(is_private, addresses)):
        raise RefusedError(
            "private_network_blocked",
            f"{shown_as} is on this machine or a private network, and private networks are blocked.",
            "A person can make an exception by starting Sendoff with --allow-host HOST.",
        )
