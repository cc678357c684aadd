import pytest

from tests.engine.protocols.realtime.talking import Watched, talk
from tests.engine.sending import failure, set_user_settings
from tests.support.brokers import PASSWORD, USER, Mosquitto

LOGIN = {"type": "basic", "username": USER, "password": PASSWORD}


@pytest.mark.parametrize(
    ("address", "version", "qos"), [("url", "3.1.1", 0), ("url", 5, 2), ("secure", 5, 1), ("ws", "3.1.1", 1)]
)
async def test_it_hears_its_own_messages_by_every_way_to_the_broker(
    project, mosquitto, trusting, address, version, qos
):
    exchange = await talk(
        project,
        getattr(mosquitto, address),
        mode="mqtt",
        mqttVersion=version,
        qos=qos,
        auth=LOGIN,
        settings=trusting,
        subscribe="rooms/+",
        topic="rooms/1",
        send=[{"topic": "not one", "qos": 9}],
        messages=[{"topic": "rooms/2", "base64": "AP8="}],
        count=2,
    )

    assert exchange["received"] == [
        {"topic": "rooms/1", "data": {"topic": "not one", "qos": 9}, "qos": qos, "retain": False},
        {"topic": "rooms/2", "data": "AP8=", "isBinary": True, "qos": qos, "retain": False},
    ]
    assert ("certificate" in exchange) == (address == "secure")


async def test_a_retained_message_with_headers_reaches_a_later_listener(project, mosquitto):
    message = {"topic": "open/kept", "text": "on", "retain": True, "headers": {"by": "test"}}
    await talk(project, mosquitto.url, mqttVersion=5, messages=[message], wait=0)
    exchange = await talk(project, mosquitto.url, mqttVersion=5, subscribe="open/kept", count=1)

    assert exchange["received"] == [
        {"topic": "open/kept", "data": "on", "qos": 0, "retain": True, "headers": {"by": "test"}}
    ]


@pytest.mark.parametrize("version", ["3.1.1", "5"])
async def test_a_wrong_password_is_a_401(project, mosquitto, version):
    exchange = await talk(project, mosquitto.url, mqttVersion=version, auth=LOGIN | {"password": "wrong"})

    assert (exchange["status"], exchange["statusText"]) == (401, "Not authorized")


@pytest.mark.parametrize("qos", [1, 2])
async def test_a_message_that_the_broker_refuses_is_an_error(project, mosquitto, qos):
    exchange = await talk(project, mosquitto.url, mqttVersion=5, qos=qos, topic="closed", send="x")

    assert exchange["error"]["message"].endswith('refused a message to "closed": not authorized.')


async def test_mistakes_are_named(project, mosquitto, servers):
    assert "no topic" in (await failure(talk(project, mosquitto.url, send="x"))).message
    assert "wildcards" in (await failure(talk(project, mosquitto.url, send="x", topic="a/#"))).hint
    assert (await talk(project, mosquitto.url, subscribe="a/#/b"))["error"]["code"] == "invalid_topic"
    assert (await failure(talk(project, mosquitto.secure))).code == "tls_certificate"
    assert "wants TLS" in (await failure(talk(project, mosquitto.secure.replace("mqtts", "mqtt")))).hint


@pytest.mark.parametrize("size", [1001, 200_000])
async def test_an_oversized_message_names_the_limit(project, mosquitto, home, size):
    set_user_settings(home, limits={"messageBytes": 1000})
    exchange = await talk(project, mosquitto.url, subscribe="open/big", topic="open/big", send="x" * size)

    assert "limits.messageBytes" in exchange["error"]["hint"]


async def test_subscriptions_change_while_connected_and_a_broker_that_dies_is_an_error(
    project, servers, tmp_path
):
    with Mosquitto(tmp_path, servers.certificates) as broker:
        async with Watched(project, broker.url, subscribe="open/a", qos=1) as watched:
            await watched.say(subscribe="open/b")
            await watched.say(unsubscribe="open/a")
            await watched.say(topic="open/a", text="unheard")
            await watched.say(topic="open/b", text="heard")
            assert await watched.received(1) == ["heard"]
            broker.kill()
            await watched.ended

    assert watched.exchange.error.code == "connection_lost"
    assert '"heard"' in watched.exchange.body
