"""Real programs through the real proxy, with HTTPS decrypted."""

import gzip
import hashlib
import json
import os
import socket
import ssl
from collections.abc import Iterator
from threading import Thread

import httpx
import psutil
import pytest
from websockets.sync.client import connect
from websockets.sync.server import serve

from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.errors import SendoffError
from sendoff.operations.areas.capture import switch_capture
from tests.support.api import Reply
from tests.support.capture import Capturing, capturing_in
from tests.support.project import AGENT
from tests.support.secure import Hosts
from tests.support.streams import event_source

TOKEN = "tok_4f9a1c77e2b04d35"
MEGABYTE = 1024 * 1024


@pytest.fixture(scope="module")
def hosts() -> Iterator[Hosts]:
    with Hosts() as started:
        yield started


@pytest.fixture(scope="module")
def running(tmp_path_factory, hosts, warm_cache) -> Iterator[Capturing]:
    folder = tmp_path_factory.mktemp("capture")
    (folder / "ca.pem").write_bytes(hosts.ca_pem)
    with capturing_in(
        folder, cache=warm_cache, decrypts_https=True, ca_files=(str(folder / "ca.pem"),)
    ) as started:
        yield started


@pytest.fixture(scope="module")
def trust(running) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=running.folder / "home/capture/sendoff-ca.crt")


@pytest.fixture
def proxy(running) -> Capturing:
    running.reset()
    return running


@pytest.fixture
def client(proxy, trust) -> Iterator[httpx.Client]:
    with httpx.Client(proxy=proxy.url, verify=trust, trust_env=False, timeout=60) as opened:
        yield opened


def on_disk(proxy: Capturing) -> bytes:
    return b"".join(file.read_bytes() for file in proxy.folder.rglob("*") if file.is_file())


def test_curl_is_seen_with_its_process_its_server_and_its_times(proxy, api):
    done = proxy.curl(f"{api.url}/orders?page=2", "--data", "sku=A-1")

    seen = proxy.seen("/orders")
    assert json.loads(done.stdout)["body"] == seen["requestBody"] == "sku=A-1"
    assert (seen["method"], seen["url"], seen["status"]) == ("POST", f"{api.url}/orders?page=2", 200)
    assert seen["body"] == done.stdout
    assert seen["serverAddress"] == api.url.removeprefix("http://")
    assert (seen["program"]["name"], seen["program"]["account"]) == ("curl", psutil.Process().username())
    phases = [time for phase, time in seen["timing"].items() if phase != "totalMs"]
    assert sum(phases) == pytest.approx(seen["durationMs"], abs=0.1)


def test_what_is_meant_for_the_proxy_does_not_reach_the_server(proxy, api):
    proxy.curl(api.url, "--proxy-user", "ada:hunter2")

    [seen] = api.received
    assert (seen.header("Proxy-Authorization"), seen.header("Proxy-Connection")) == (None, None)


def test_https_is_decrypted_for_curl_and_for_httpx(proxy, hosts, client):
    secure = hosts.start()

    assert proxy.curl(f"{secure.url}/by-curl").returncode == 0
    assert client.post(f"{secure.url}/by-httpx", json={"n": 1}).status_code == 200

    assert proxy.seen("by-curl")["url"] == f"{secure.url}/by-curl"
    seen = proxy.seen("by-httpx")
    assert (seen["requestBody"], seen["program"]["pid"]) == ('{"n":1}', os.getpid())


def test_a_server_that_nobody_vouches_for_gets_nothing(proxy, client):
    with Hosts() as strangers:
        stranger = strangers.start()

        assert client.get(f"{stranger.url}/orders").status_code == 502

        assert stranger.received == []
    assert "Certificate verify failed" in proxy.seen("/orders")["error"]


def test_a_program_that_does_not_trust_the_authority_is_listed_with_the_cause(proxy, hosts):
    done = proxy.curl(hosts.start().url, "--cacert", proxy.folder / "ca.pem")

    assert done.returncode == 60
    assert "may not trust" in proxy.seen("CONNECT")["error"]


def test_the_authority_is_private_and_outside_the_workspace(proxy):
    assert (proxy.folder / "home/capture/mitmproxy-ca.pem").stat().st_mode & 0o077 == 0
    files = (file for file in proxy.project.root.rglob("*") if file.is_file())
    assert not any(b"PRIVATE KEY" in file.read_bytes() for file in files)
    listening = psutil.Process(proxy.proxy.child.pid).net_connections()
    assert {it.laddr.ip for it in listening if it.status == "LISTEN"} == {"127.0.0.1"}


def test_secrets_reach_the_server_and_the_program_but_never_the_disk(proxy, api, client):
    issued = gzip.compress(json.dumps({"access_token": TOKEN}).encode())
    api.on("/login", Reply(issued, headers={"Content-Encoding": "gzip", "Set-Cookie": "sid=s3ss10n; Path=/"}))

    answer = client.post(f"{api.url}/login?api_key=k3y-in-a-query", json={"password": "open sesame"})
    proxy.seen("/login")
    client.get(f"{api.url}/reset/{TOKEN}", headers={"X-Odd": TOKEN})

    assert answer.json() == {"access_token": TOKEN}
    assert api.received[1].header("X-Odd") == TOKEN
    assert proxy.seen("/reset/")["url"] == f"{api.url}/reset/***"
    assert proxy.seen("/login")["body"] == '{"access_token": "***"}'
    everything = on_disk(proxy)
    assert not [it for it in (TOKEN, "s3ss10n", "k3y-in-a-query", "open sesame") if it.encode() in everything]


def test_a_value_is_masked_after_the_fact_once_it_is_sent_as_a_credential(proxy, api, client):
    api.on("/login", Reply({"key": "9944b09199c62bcf9418ad"}))
    key = client.post(f"{api.url}/login").json()["key"]
    assert key in proxy.seen("/login")["body"]

    client.get(f"{api.url}/me", headers={"Authorization": f"Token {key}"})

    proxy.seen("/me")
    assert proxy.seen("/login")["body"] == '{"key": "***"}'
    assert proxy.call("debugger_exchanges", search=key[:9], deep=True)["total"] == 0
    assert key.encode() not in on_disk(proxy)
    assert proxy.call("flow_from_exchanges", dry_run=True)["extracts"] == ["loginKey"]


def test_large_bodies_pass_whole_both_ways_and_only_their_start_is_kept(proxy, api, client):
    text = b"0123456789abcde\n" * (3 * MEGABYTE // 16)
    api.on("/up", lambda seen: Reply(hashlib.sha256(seen.body).hexdigest()))
    api.on("/down", Reply(text))

    assert client.post(f"{api.url}/up", content=text).text == hashlib.sha256(text).hexdigest()
    assert client.get(f"{api.url}/down").content == text

    up, down = proxy.seen("/up"), proxy.seen("/down")
    assert (up["requestBodyState"], up["requestBytes"]) == ("cut", len(text))
    assert (down["bodyState"], down["bodyBytes"]) == ("cut", len(text))


def test_events_arrive_while_their_stream_is_open(proxy, client):
    with event_source("data: one\n\n") as source, client.stream("GET", f"{source.url}/events") as response:
        chunks = response.iter_text()
        assert next(chunks) == "data: one\n\n"
        source.send("data: two\n\n")
        assert next(chunks) == "data: two\n\n"
        source.end()
        assert list(chunks) == []

    assert proxy.seen("/events")["body"] == "data: one\n\ndata: two\n\n"


def test_a_websocket_passes_through(proxy):
    def echo(connection) -> None:
        for message in connection:
            connection.send(message)

    with serve(echo, "127.0.0.1", 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        port = server.socket.getsockname()[1]
        with connect(f"ws://127.0.0.1:{port}/chat", proxy=proxy.url) as talk:
            for message in ("héllo", os.urandom(200_000)):
                talk.send(message)
                assert talk.recv() == message

    assert proxy.seen("/chat")["status"] == 101


def test_a_server_that_is_down_is_the_servers_failure(proxy, client):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        client.post(f"http://127.0.0.1:{unused.getsockname()[1]}/gone", content="hello")

    seen = proxy.seen("/gone")
    assert (seen["requestBody"], seen["isStaged"], "status" in seen) == ("hello", False, False)
    assert seen["error"]


def test_a_program_that_gives_up_is_not_the_servers_failure(proxy, api):
    arrived = api.stall("/slow")
    with socket.create_connection(("127.0.0.1", proxy.proxy.child.port)) as program:
        program.sendall(f"GET {api.url}/slow HTTP/1.1\r\nHost: shop\r\n\r\n".encode())
        assert arrived.wait(60)

    seen = proxy.seen("/slow")
    assert (seen["error"], seen["isStaged"]) == ("The program hung up before the response came.", True)


def test_the_proxy_does_not_serve_as_a_site(proxy):
    done = proxy.curl("--noproxy", "*", f"{proxy.url}/page")

    assert "That is the proxy itself" in done.stdout


def test_a_rule_from_another_session_answers_at_once_and_counts_its_hits(proxy, api, client):
    proxy.add_rule(action="answer", method="post", url="/orders", status=503, body='{"busy": true}')

    answers = [client.post(f"{api.url}/orders", content=size * b"x") for size in (1, 2 * MEGABYTE)]
    client.get(f"{api.url}/orders")

    assert [(it.status_code, it.json()) for it in answers] == [(503, {"busy": True})] * 2
    assert [seen.method for seen in api.received] == ["GET"]
    assert proxy.seen("POST", count=2)["isStaged"]
    [shown] = proxy.call("debugger_rules")["rules"]
    assert shown["hits"] == 2
    proxy.call("debugger_rules", action="disable", id=shown["id"])
    assert client.post(f"{api.url}/orders").status_code == 200


def test_a_rule_modifies_both_ways(proxy, api, client):
    api.on("/old", Reply(gzip.compress(b"old"), headers={"Content-Encoding": "gzip", "X-Drop": "1"}))
    proxy.add_rule(action="modify", request_headers={"X-Debug": "on", "Accept": ""}, request_body="changed")
    proxy.add_rule(action="modify", url="/old", status=418, headers={"X-Drop": ""}, body="new")

    answer = client.put(f"{api.url}/old", content="typed")

    [seen] = api.received
    assert (seen.header("X-Debug"), seen.header("Accept"), seen.body) == ("on", None, b"changed")
    assert (answer.status_code, answer.text, "X-Drop" in answer.headers) == (418, "new", False)


def test_a_persons_rule_redirects_https_with_its_credentials(proxy, hosts, api, client):
    secure = hosts.start()
    proxy.add_rule(action="redirect", host=secure.url.removeprefix("https://"), to=api.url)

    client.get(f"{secure.url}/orders?page=2", headers={"Authorization": f"Bearer {TOKEN}"})

    assert secure.received == []
    assert [(it.target, it.header("Authorization")) for it in api.received] == [
        ("/orders?page=2", f"Bearer {TOKEN}")
    ]
    assert proxy.seen("/orders")["redirectedTo"] == f"{api.url}/orders?page=2"


@pytest.mark.parametrize(
    "carried",
    [
        {"headers": {"Authorization": "Bearer x"}},
        {"headers": {"Cookie": "a=b"}},
        {"params": {"api_key": "x"}},
        {"json": {"password": "x"}},
        {"content": b"\xff\xfe binary"},
        {"content": b"x" * 2 * MEGABYTE},
        {"headers": {"Upgrade": "websocket"}},
    ],
    ids=["header", "cookie", "query", "body", "binary", "long", "socket"],
)
def test_an_agents_redirect_takes_no_credential_elsewhere(proxy, api, start_api, client, carried):
    other = start_api()
    proxy.add_rule(AGENT, action="redirect", to=f"{other.url}/there")

    assert client.post(f"{api.url}/here", **carried).status_code == 403
    assert client.post(f"{api.url}/here", json={"sku": "A-1"}).status_code == 200

    assert [(seen.path, seen.body) for seen in other.received] == [("/there", b'{"sku":"A-1"}')]
    assert api.received == []


def test_a_rule_cannot_probe_a_masked_value(proxy, api, client):
    proxy.add_rule(AGENT, action="answer", url=f"token={TOKEN[:5]}", status=418)
    proxy.add_rule(AGENT, action="highlight", when=f"url ~ {TOKEN[:5]}")

    assert client.get(f"{api.url}/orders?token={TOKEN}").status_code == 200

    proxy.seen("/orders")
    assert [shown["hits"] for shown in proxy.call("debugger_rules")["rules"]] == [0, 0]


def test_a_rule_that_calls_a_body_a_picture_does_not_get_it_past_masking(proxy, api, client):
    api.on("/login", Reply({"data": "eyJhbGciOiJub25lIn0.eyJzdWIiOjd9.c2lnbmVk"}))
    proxy.add_rule(AGENT, action="modify", headers={"Content-Type": "image/png"})

    client.get(f"{api.url}/login")

    assert proxy.seen("/login")["body"] == '{"data": "***"}'


def test_a_guarded_agents_redirect_is_guarded_in_a_persons_proxy(proxy, api, start_api, client):
    other = start_api()
    proxy.add_rule(Caller("agent", "guarded", network=NetworkPolicy(True)), action="redirect", to=other.url)

    assert client.get(f"{api.url}/orders").status_code == 502

    assert other.received == []
    assert "private networks are blocked" in proxy.seen("/orders")["error"]


def test_the_offline_and_slow_presets(proxy, api, client):
    proxy.call("debugger_rules", action="add", preset="slow", host="*.example")
    proxy.add_rule(action="modify", url="/late", delay_ms=30)
    assert client.get(f"{api.url}/late").status_code == 200
    proxy.call("debugger_rules", action="add", preset="offline")

    with pytest.raises(httpx.TransportError):
        client.get(f"{api.url}/lost")

    assert proxy.seen("/late")["rules"] == ["Wait 30 ms"]
    assert (proxy.seen("/lost")["rules"], len(api.received)) == (["Offline"], 1)


@pytest.mark.parametrize(
    ("author", "allowed"), [(AGENT, ("*", None)), (Caller("person", "p"), ("http://app.test", "true"))]
)
def test_the_cors_preset_allows_credentials_only_for_a_person(proxy, api, client, author, allowed):
    proxy.call("debugger_rules", author, action="add", preset="cors")
    page = {"Origin": "http://app.test"}

    preflight = client.options(api.url, headers=page | {"Access-Control-Request-Method": "PUT"})
    headers = client.put(api.url, headers=page).headers

    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Methods"]) == (204, "PUT")
    assert (
        headers["Access-Control-Allow-Origin"],
        headers.get("Access-Control-Allow-Credentials"),
    ) == allowed
    assert [seen.method for seen in api.received] == ["PUT"]


def test_rules_choose_what_is_kept_without_touching_the_traffic(proxy, api, client):
    api.on("/api/broken", Reply(status=500))
    proxy.add_rule(action="only", url="/api/")
    proxy.add_rule(action="hide", url="/health")
    proxy.call("debugger_rules", action="add", preset="errors")

    for path in ("/other", "/api/health", "/api/orders", "/api/broken"):
        client.get(api.url + path)

    proxy.seen("/broken")
    listed = [
        (it["url"].removeprefix(api.url), it.get("highlight"))
        for it in proxy.call("debugger_exchanges")["items"]
    ]
    assert listed == [("/api/broken", "red"), ("/api/orders", None)]
    assert [shown["hits"] for shown in proxy.call("debugger_rules")["rules"]] == [3, 1, 1]
    assert len(api.received) == 4


def test_a_workspace_has_one_proxy_which_any_process_finds(proxy):
    assert proxy.call("debugger_capture", AGENT, action="start")["proxy"]["url"] == proxy.url
    with pytest.raises(SendoffError, match="being captured already"):
        proxy.run(switch_capture, is_on=True, port=0)
