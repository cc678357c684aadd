"""The transport of load tests sends, and finds, what the usual one does."""

import gzip
from contextlib import aclosing

import pytest

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.protocols.http.swift import HANDOVER, Handover, SwiftTransport
from sendoff.model.documents import Request
from sendoff.model.tree import Step
from tests.support.agents import free_port
from tests.support.api import Reply
from tests.support.project import PERSON
from tests.support.secure import Hosts


@pytest.fixture
async def send_both_ways(project):
    """Gives the usual transport's account, the swift one's, and what that could repeat."""
    session = project.dispatcher.session
    usual, swift = session.transport, SwiftTransport(session.limits)

    async def send(**keys):
        token, exchanges = HANDOVER.set(handover := Handover()), []
        for session.transport in (usual, swift):
            async with aclosing(Pipeline(session, PERSON, SendOptions())) as pipeline:
                exchanges.append((await pipeline.send(Step(Request(**keys)))).exchange)
        HANDOVER.reset(token)
        session.transport = usual
        return *exchanges, handover.wire

    yield send
    await swift.shut_down()


@pytest.mark.parametrize(
    ("path", "keys", "is_swift"),
    [
        ("/a%2fb/ü?q=a+b&r=%7e&s=[1]#part", {"headers": {"x-lower": "é", "X-Empty": ""}}, True),
        ("/", {"method": "POST", "json": {"name": "Zoë"}, "headers": {"host": "shop.test"}}, True),
        ("/", {"method": "PUT"}, True),
        ("/", {"method": "HEAD", "cookies": {"a": '"b c"'}}, True),
        ("/?", {}, False),
        ("/", {"method": "DELETE"}, False),
        ("/", {"headers": [{"name": "X-A", "value": "1"}, {"name": "x-a", "value": "2"}]}, False),
    ],
)
async def test_the_server_is_sent_the_same(api, send_both_ways, path, keys, is_swift):
    usual, swift, wire = await send_both_ways(url=api.url + path, **keys)
    if wire:
        assert await wire.repeat(200) is None

    assert (bool(wire), len(api.received)) == (is_swift, 2 + is_swift)
    assert all(seen == api.received[0] for seen in api.received)
    assert (swift.status, swift.body, swift.request) == (usual.status, usual.body, usual.request)


async def test_a_compressed_answer_is_read_and_a_name_falls_back_to_its_next_address(api, send_both_ways):
    api.on("/", Reply(gzip.compress(b"plain"), headers={"Content-Encoding": "gzip"}))

    _, swift, wire = await send_both_ways(url=f"http://localhost:{api.server_port}/")

    assert (swift.body, wire.url.host) == ("plain", "127.0.0.1")


async def test_failures_are_put_in_the_same_words(api, send_both_ways):
    api.on("/", lambda _: 1 / 0)  # the server then hangs up

    for url in (api.url, f"http://127.0.0.1:{free_port()}"):
        usual, swift, _ = await send_both_ways(url=url)
        assert swift.error == usual.error is not None
    assert len(api.received) == 2


async def test_tls_is_swift_once_the_server_has_chosen_http_1(project, send_both_ways):
    with Hosts() as hosts:
        project.write({"ca.pem": hosts.ca_pem})
        keys = {"url": hosts.start(name="localhost").url.replace("127.0.0.1", "localhost")}
        keys["settings"] = {"caFiles": ["ca.pem"]}

        *_, first_wire = await send_both_ways(**keys)
        usual, swift, wire = await send_both_ways(**keys)

        assert first_wire is None
        assert await wire.repeat(200) is None
        assert swift.certificate == usual.certificate is not None
