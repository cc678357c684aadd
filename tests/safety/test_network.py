"""Addresses are only classified here. The one test that connects uses its own loopback servers."""

from dataclasses import replace

import pytest

from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import RefusedError
from sendoff.safety.network import is_guarded, is_private
from tests.support.api import Reply
from tests.support.project import AGENT


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "224.0.0.1"),
        *("169.254.169.254", "168.63.129.16", "100.100.100.200"),
        *("::1", "::", "fe80::1%eth0", "fd00:ec2::254", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::"),
    ],
)
def test_local_private_and_metadata_addresses_are_private(address):
    assert is_private(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2606:4700::1", "::ffff:93.184.216.34"])
def test_ordinary_addresses_are_not(address):
    assert not is_private(address)


@pytest.mark.parametrize(
    ("allowed", "host", "port", "is_exception"),
    [
        ("API.test", "api.test", 80, True),
        ("*.test", "api.test", 80, True),
        ("api.test:8080", "api.test", 8080, True),
        ("api.test:8080", "api.test", 80, False),
        ("api.test", "api.test.example", 80, False),
        ("[::1]:80", "::1", 80, True),
    ],
)
def test_an_allowed_host_is_a_name_a_pattern_or_a_name_and_port(allowed, host, port, is_exception):
    assert is_guarded(NetworkPolicy(True, (allowed,)), host, port) != is_exception


async def test_each_redirect_is_checked_by_the_address_it_resolves_to(project, start_api):
    allowed, other = start_api(), start_api()
    allowed.on("/", Reply(status=302, headers={"Location": f"http://localhost:{other.server_port}/"}))
    agent = replace(AGENT, network=NetworkPolicy(True, (f"127.0.0.1:{allowed.server_port}",)))

    with pytest.raises(RefusedError, match="private networks are blocked"):
        await project.call("send_request", agent, url=allowed.url)

    assert (len(allowed.received), len(other.received)) == (1, 0)
