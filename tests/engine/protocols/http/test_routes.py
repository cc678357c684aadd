import pytest

from sendoff.engine.protocols.http import routes
from tests.engine.protocols.http.servers import Proxy, answering, server_context
from tests.engine.sending import failure, refusing, send, set_user_settings

TRUSTING = {"caFiles": ["ca.pem"]}


async def test_plain_http_is_handed_to_the_proxy_which_resolves_the_host(project, api, proxy):
    url = f"http://known-to-the-proxy.test:{api.server_port}/a?b=1"

    await send(
        project, url, method="POST", body="hello", settings={"proxy": "{{via}}"}, vars={"via": proxy.address}
    )

    assert proxy.asked == [f"POST {url}"]
    assert api.received[0].body == b"hello"


async def test_https_is_tunnelled_and_only_the_proxy_sees_its_password(project, secure_api, proxy):
    settings = TRUSTING | {"proxy": f"http://me:p%40ss@{proxy.address}"}

    exchange = await send(project, secure_api.url, headers={"X-Private": "1"}, settings=settings)

    assert proxy.asked == [f"CONNECT 127.0.0.1:{secure_api.server_port}"]
    assert "Proxy-Authorization: Basic bWU6cEBzcw==" in proxy.heads[0]
    assert "X-Private" not in proxy.heads[0]
    assert secure_api.received[0].header("Proxy-Authorization") is None
    assert "CN=Shop" in exchange["certificate"]["subject"]


async def test_a_socks_proxy_carries_the_request(project, api, proxy):
    exchange = await send(project, api.url, settings={"proxy": f"socks5://{proxy.address}"})

    assert (exchange["status"], proxy.asked) == (200, [f"SOCKS {api.server_port}"])


async def test_a_proxy_behind_tls_is_checked_against_the_same_authorities(
    project, secure_api, authority, listen
):
    proxy = Proxy()
    address = await listen(proxy, server_context(authority.issue_cert("127.0.0.1")))

    refusal = await failure(send(project, secure_api.url, settings={"proxy": f"https://{address}"}))
    exchange = await send(project, secure_api.url, settings=TRUSTING | {"proxy": f"https://{address}"})

    assert "or its proxy is not trusted" in refusal.message
    assert (exchange["status"], len(proxy.asked)) == (200, 1)


@pytest.mark.parametrize(
    ("variable", "methods"),
    [("HTTP_PROXY", ["GET"]), ("https_proxy", ["CONNECT"]), ("ALL_PROXY", ["GET", "CONNECT"])],
)
async def test_each_proxy_variable_serves_its_scheme(
    project, api, secure_api, proxy, monkeypatch, variable, methods
):
    monkeypatch.setenv(variable, f"http://{proxy.address}")

    await send(project, api.url)
    await send(project, secure_api.url, settings=TRUSTING)

    assert [line.split()[0] for line in proxy.asked] == methods


@pytest.mark.parametrize(
    ("no_proxy", "own", "settings", "is_proxied"),
    [
        ("other.test", {}, {}, True),
        ("other.test, shop.test", {}, {}, False),
        ("shop.test", {}, {"noProxy": ""}, True),
        ("", {}, {"noProxy": "shop.test"}, False),
        ("", {}, {"proxy": ""}, False),
        ("", {"proxy": ""}, {}, False),
    ],
)
async def test_settings_beat_the_variables(
    project, api, proxy, home, monkeypatch, no_proxy, own, settings, is_proxied
):
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    set_user_settings(home, http=own)

    await send(project, f"http://shop.test:{api.server_port}", settings=settings)

    assert (bool(proxy.asked), len(api.received)) == (is_proxied, 1)


async def test_a_proxy_from_the_systems_settings_comes_with_its_exceptions(project, api, proxy, monkeypatch):
    monkeypatch.setattr(routes, "getproxies", lambda: {"http": proxy.address})
    monkeypatch.setattr(routes, "proxy_bypass", lambda host: host == "localhost")

    await send(project, f"http://localhost:{api.server_port}")
    await send(project, f"http://shop.test:{api.server_port}")

    assert proxy.asked == [f"GET http://shop.test:{api.server_port}/"]


@pytest.mark.parametrize(
    ("no_proxy", "host", "bypasses"),
    [
        ("*", "shop.test", True),
        ("SHOP.test", "www.shop.test", True),
        (".shop.test", "shop.test", True),
        ("*.shop.test", "www.shop.test", True),
        ("shop.test", "myshop.test", False),
        ("shop.test:8080", "shop.test", True),
        ("shop.test:9090", "shop.test", False),
        ("localhost", "127.0.0.1", False),
        ("10.0.0.0/8", "10.1.2.3", True),
        ("10.0.0.0/8", "11.1.2.3", False),
        ("[::1]:8080", "::1", True),
        ("", "shop.test", False),
    ],
)
def test_no_proxy_takes_domains_ports_and_networks(no_proxy, host, bypasses):
    assert routes.bypasses_proxy(host, 8080, no_proxy) is bypasses


@pytest.mark.parametrize(
    ("scheme", "answer", "said"),
    [
        ("http", b"HTTP/1.1 407 Who Are You\r\n\r\n", "would not pass the request on: 407 Who Are You."),
        ("socks5", b"HTTP/1.1 400 Bad Request\r\n\r\n", "did not answer in SOCKS."),
    ],
)
async def test_a_proxys_failure_is_put_down_to_the_proxy(project, secure_api, listen, scheme, answer, said):
    address = await listen(answering(answer))

    problem = await failure(send(project, secure_api.url, settings={"proxy": f"{scheme}://{address}"}))

    assert problem.message == f"The proxy for {secure_api.url} {said}"
    assert "NO_PROXY" in problem.hint


async def test_a_proxy_that_is_down_is_not_gone_around(project, api):
    with refusing() as address:
        problem = await failure(send(project, api.url, settings={"proxy": address}))

    assert (problem.message, api.received) == (f"The proxy for {api.url} could not be reached.", [])


async def test_a_bad_certificate_behind_a_proxy_is_put_down_to_the_server(project, secure_api, proxy):
    problem = await failure(send(project, secure_api.url, settings={"proxy": proxy.address}))

    assert problem.message.startswith(f"The certificate of {secure_api.url} is not trusted")


@pytest.mark.parametrize("address", ["ftp://nowhere.test:21", "http://nowhere.test:port", "http://"])
async def test_a_bad_proxy_address_is_never_passed_over(project, api, monkeypatch, address):
    monkeypatch.setenv("HTTP_PROXY", address)

    problem = await failure(send(project, api.url))

    assert (problem.code, api.received) == ("invalid_proxy", [])
