"""A proxy that blocks private networks and decrypts nothing. Only `localhost` is excepted."""

from collections.abc import Iterator

import pytest

from sendoff.model.caller import Caller, NetworkPolicy
from tests.support.capture import Capturing, capturing_in
from tests.support.secure import Hosts


@pytest.fixture(scope="module")
def running(tmp_path_factory, warm_cache) -> Iterator[Capturing]:
    caller = Caller("person", "test", network=NetworkPolicy(True, ("localhost",)))
    with capturing_in(tmp_path_factory.mktemp("guarded"), caller, cache=warm_cache) as started:
        yield started


@pytest.fixture
def proxy(running) -> Capturing:
    running.reset()
    return running


@pytest.fixture
def hosts(tmp_path) -> Iterator[Hosts]:
    with Hosts() as started:
        (tmp_path / "ca.pem").write_bytes(started.ca_pem)
        yield started


def by_name(url: str) -> str:
    return url.replace("127.0.0.1", "localhost")


def test_a_private_address_is_refused_and_an_allowed_host_is_not(proxy, api):
    proxy.curl(f"{api.url}/refused")
    proxy.curl(f"{by_name(api.url)}/allowed")

    assert [seen.path for seen in api.received] == ["/allowed"]
    seen = proxy.seen("/refused")
    assert "private networks are blocked" in seen["error"]
    assert seen["isStaged"]


def test_a_tunnel_is_guarded_too(proxy, hosts):
    secure = hosts.start()

    assert proxy.curl(secure.url, "--cacert", "ca.pem").returncode != 0

    assert secure.received == []
    assert "private networks are blocked" in proxy.seen("CONNECT")["error"]


def test_a_redirect_rule_is_guarded_too(proxy, api, start_api):
    other = start_api()
    proxy.add_rule(action="redirect", to=other.url)

    proxy.curl(f"{by_name(api.url)}/orders")

    assert api.received == other.received == []
    assert "private networks are blocked" in proxy.seen("/orders")["error"]


def test_https_passes_unread_and_no_rule_reaches_inside(proxy, hosts, api):
    secure = hosts.start(name="localhost")
    proxy.add_rule(action="redirect", to=by_name(api.url))

    done = proxy.curl(f"{by_name(secure.url)}/private", "--cacert", "ca.pem")

    assert (done.returncode, len(secure.received), api.received) == (0, 1, [])
    seen = proxy.seen("CONNECT")
    assert (seen["url"], seen["program"]["name"], seen["body"]) == (by_name(secure.url), "curl", "")


def test_being_offline_cuts_a_tunnel(proxy, hosts):
    secure = hosts.start(name="localhost")
    proxy.call("debugger_rules", action="add", preset="offline")

    assert proxy.curl(by_name(secure.url), "--cacert", "ca.pem").returncode != 0

    assert (proxy.seen("CONNECT")["rules"], secure.received) == (["Offline"], [])


def test_the_address_that_was_checked_is_the_one_connected_to(proxy, api, monkeypatch):
    """The name exists only for the guard, so mitmproxy could not have looked it up for itself."""
    monkeypatch.setattr("sendoff.safety.network.is_private", lambda address: False)
    monkeypatch.setattr("socket.getaddrinfo", lambda _, port, *more: [(2, 1, 6, "", ("127.0.0.1", port))])
    url = f"http://shop.invalid:{api.server_port}"

    proxy.curl(f"{url}/first", f"{url}/second")

    assert [seen.header("Host") for seen in api.received] == [url.removeprefix("http://")] * 2
    second = proxy.seen("/second")
    assert (second["url"], second["serverAddress"]) == (f"{url}/second", f"127.0.0.1:{api.server_port}")
