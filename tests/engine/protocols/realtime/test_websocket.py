import pytest

from sendoff.model import exact_json
from tests.engine.protocols.realtime.talking import Watched, notes, talk
from tests.engine.sending import failure, refusing, send_file, set_user_settings


async def test_what_was_typed_is_sent_and_no_key_of_a_payload_has_a_meaning(project, servers):
    servers.heard.clear()
    exchange = await send_file(
        project,
        f"""
        url: {servers.ws}
        vars: {{ n: 7, quoted: 'a"b' }}
        send:
          - '{{ "spaced" :  1.10 }}'
          - {{ event: x, data: y, text: z, price: 1.10, id: 12345678901234567890, said: "{{{{quoted}}}}" }}
        messages:
          - json: '{{"n": {{{{n}}}}}}'
          - base64: AP8=
        savedMessages: [{{ name: Later, text: "{{{{undefined}}}}" }}]
        count: 4
        wait: 60s
        assertions:
          - {{ type: status, expected: success }}
          - {{ type: equals, path: "$.messages[2].data.n", expected: 7 }}
          - {{ type: equals, path: "$.messages[3]", expected: {{ data: AP8=, isBinary: true }} }}
        """,
    )

    assert servers.heard == [
        '{ "spaced" :  1.10 }',
        '{"event":"x","data":"y","text":"z","price":1.10,"id":12345678901234567890,"said":"a\\"b"}',
        '{"n": 7}',
        b"\x00\xff",
    ]
    assert (exchange["status"], exchange["verdict"]) == (101, "CLEAN")


async def test_a_count_that_is_reached_early_does_not_cut_the_sending_short(project, servers):
    exchange = await talk(project, f"{servers.ws}/greets", send=["x" * 100_000] * 20, count=1)

    assert exchange["data"] == ["welcome"]
    assert [message["direction"] for message in exchange["messages"]].count("sent") == 20


async def test_a_message_can_be_held_until_the_server_has_spoken(project, servers):
    messages = [{"text": "a", "after": 1}, {"text": "b", "after": 2}]
    exchange = await talk(project, f"{servers.ws}/greets", messages=messages, count=3)

    assert [message["data"] for message in exchange["messages"][1:]] == ["welcome", "a", "a", "b", "b"]


async def test_silence_ends_with_the_wait_and_fails_a_check_on_a_message(project, servers):
    checks = [{"type": "exists", "path": "$.messages[0]"}]
    exchange = await talk(project, servers.ws, wait=20, assertions=checks)

    assert (exchange["data"], exchange["verdict"]) == ([], "FINDINGS")


async def test_the_handshake_carries_headers_cookies_and_subprotocols_once_each(project, servers):
    headers = {"Host": "shop.test", "Upgrade": "websocket", "Sec-WebSocket-Protocol": "old", "X-Team": "a"}
    exchange = await talk(
        project,
        f"{servers.ws}/headers#x",
        headers=headers,
        cookies={"a": "1"},
        subprotocols="chat.v2",
        count=1,
    )

    (got,) = exchange["data"]
    assert len(dict(got)) == len(got)
    assert (
        dict(got).items()
        >= {"Host": "shop.test", "X-Team": "a", "Sec-WebSocket-Protocol": "chat.v2, old"}.items()
    )
    assert "Cookie" in dict(got)
    assert {"name": "Sec-WebSocket-Protocol", "value": "chat.v2"} in exchange["headers"]


async def test_a_refused_handshake_gives_its_status_and_body(project, servers):
    exchange = await talk(project, f"{servers.ws}/private")

    assert (exchange["status"], exchange["body"]) == (401, "Log in first.")


async def test_a_redirect_is_followed_by_the_pipeline_and_leaves_credentials_behind(
    project, servers, trusting
):
    auth = {"type": "bearer", "token": "typed-token"}
    url = f"{servers.ws}/moved?{servers.wss}/headers"
    exchange = await talk(project, url, auth=auth, settings=trusting, count=1)

    assert [hop["status"] for hop in exchange["redirects"]] == [307]
    assert "Authorization" not in dict(exchange["data"][0])
    assert exchange["certificate"]["alternativeNames"] == ["localhost"]


async def test_it_goes_through_the_proxy(project, servers, trusting):
    exchange = await talk(
        project, servers.wss, send="hi", count=1, settings=trusting | {"proxy": servers.proxy}
    )

    assert exchange["data"] == ["hi"]
    assert servers.tunnels[-1] == servers.wss.removeprefix("wss://")


async def test_each_failure_to_connect_is_named(project, servers, api):
    with refusing() as address:
        assert (await failure(talk(project, f"ws://{address}"))).code == "connection_refused"
        for proxy in (f"http://{address}", f"socks5://{address}"):
            assert (
                await failure(talk(project, servers.ws, settings={"proxy": proxy}))
            ).code == "proxy_failed"
    assert (await failure(talk(project, servers.wss))).code == "tls_certificate"
    assert (await failure(talk(project, servers.wss.replace("wss", "ws")))).code == "handshake_failed"
    assert (await failure(talk(project, servers.ws, subprotocols="two words"))).code == "invalid_request"


async def test_a_clean_close_is_no_error_and_its_code_can_be_checked(project, servers):
    exchange = await talk(project, f"{servers.ws}/closes")

    assert "error" not in exchange
    assert exact_json.loads(exchange["body"])["closed"] == {"code": 4001, "reason": "done here"}
    assert "4001" in notes(exchange)[-1]


async def test_a_dropped_connection_is_an_error_that_keeps_what_came(project, servers):
    exchange = await talk(project, f"{servers.ws}/drops")

    assert (exchange["error"]["code"], exchange["verdict"]) == ("connection_lost", "ERROR")
    assert exchange["data"] == ["first"]


async def test_a_flood_is_counted_and_only_its_ends_are_kept(project, servers, home):
    set_user_settings(home, limits={"loggedMessages": 20})
    exchange = await talk(project, f"{servers.ws}/floods/10", count=1000)

    body = exact_json.loads(exchange["body"])
    assert (body["count"], body["dropped"] + len(body["messages"])) == (1000, 1000)
    assert len(body["messages"]) <= 20


async def test_an_oversized_message_names_the_limit(project, servers, home):
    set_user_settings(home, limits={"messageBytes": 1000})

    assert "limits.messageBytes" in (await talk(project, f"{servers.ws}/floods/1001"))["error"]["hint"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"topic": "a"}, "WebSocket takes no topic"),
        ({"mode": "websocket", "method": "POST"}, "WebSocket takes no method"),
        ({"messages": [{"text": "a", "retain": True}]}, "takes no retain"),
        ({"messages": [{"text": "a", "json": 1}]}, "one of text, json"),
        ({"messages": [{"data": "y"}]}, "data"),
        ({"messages": [{"text": "a"}, {"base64": "no!"}]}, "base64 is not valid"),
        ({"mode": "kafka"}, "is not an address"),
    ],
)
async def test_a_call_that_makes_no_sense_sends_nothing(project, servers, keys, said):
    servers.heard.clear()

    assert said in (await failure(talk(project, servers.ws, **keys))).message
    assert servers.heard == []


async def test_one_who_watches_sends_more_and_is_held_to_no_count(project, servers):
    async with Watched(project, servers.ws, send="one", count=1, wait=0, vars={"n": "2"}) as watched:
        await watched.say(json='{"n": {{n}}}')
        assert (await failure(watched.say(subscribe="a"))).code == "invalid_message"
        assert await watched.received(2) == ["one", '{"n": 2}']

    assert (watched.exchange.status, watched.exchange.error) == (101, None)
