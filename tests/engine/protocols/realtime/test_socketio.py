import pytest

from tests.engine.protocols.realtime.talking import Watched, notes, talk
from tests.engine.sending import failure, set_user_settings


def emit(project, url, **keys):
    return talk(project, url, mode="socketio", **keys)


@pytest.mark.parametrize("path", ["", "polled"])
async def test_each_kind_of_argument_comes_back_as_it_went(project, servers, path):
    messages = [{"event": "pair", "args": [1, "a"]}, {"event": "none"}, {"event": "bytes", "base64": "AP8="}]
    send = ["123", {"event": "x", "data": 12345678901234567890}]
    exchange = await emit(
        project, servers.http, path=path, event="say", send=send, messages=messages, count=5
    )

    assert exchange["received"] == [
        {"topic": "say", "data": "123"},
        {"topic": "say", "data": {"event": "x", "data": 12345678901234567890}},
        {"topic": "pair", "data": [1, "a"], "arguments": 2},
        {"topic": "none", "data": [], "arguments": 0},
        {"topic": "bytes", "data": "AP8=", "isBinary": True},
    ]


async def test_an_acknowledgement_is_waited_for_and_other_events_can_be_left_out(project, servers):
    messages = [{"event": "noise"}, {"event": "kept"}, {"event": "add", "args": "[2, 3]", "ack": True}]
    url = servers.http.replace("http", "ws")
    exchange = await emit(project, url, path="/live", subscribe="kept", messages=messages, wait=0)

    assert [message["topic"] for message in exchange["received"]] == ["kept", "add"]
    assert exchange["received"][1] == {"topic": "add", "data": 5, "ack": True}


async def test_the_path_of_the_url_is_the_namespace_which_gets_the_auth_payload(project, servers):
    url = f"{servers.http}/staff?room=1"
    exchange = await emit(project, url, authPayload='{"badge": {{n}}}', vars={"n": 7}, count=1)

    assert exchange["received"] == [{"topic": "welcome", "data": "room=1&EIO=4&transport=websocket"}]


async def test_a_url_copied_from_a_browser_works(project, servers):
    url = f"{servers.http}/socket.io/?EIO=4&transport=polling"

    assert (await emit(project, url, send="hi", count=1))["received"] == [{"topic": "message", "data": "hi"}]


async def test_refusals_and_other_servers_are_told_apart(project, servers):
    refused = await emit(project, servers.http, namespace="staff")

    assert (refused["status"], refused["body"]) == (403, '{"error":{"message":"Staff only"}}')
    assert (await emit(project, servers.http, path="nowhere"))["status"] == 404
    assert (await failure(emit(project, servers.ws, path="greets"))).code == "bad_message"
    assert "not valid JSON" in (await failure(emit(project, servers.http, messages=[{"json": "{"}]))).message


async def test_a_disconnect_is_clean_and_a_drop_keeps_what_came(project, servers):
    kicked = await emit(project, servers.http, messages=[{"event": "kick"}])
    messages = [{"text": "first", "ack": True}, {"event": "drop", "ack": True}]
    dropped = await emit(project, servers.http, messages=messages)

    assert "error" not in kicked
    assert notes(kicked)[-1] == "The server disconnected this client."
    assert (dropped["error"]["code"], dropped["data"][0]) == ("connection_lost", "first")


async def test_a_polled_server_that_disconnects_is_no_error(project, servers):
    kicked = await emit(project, servers.http, path="polled", messages=[{"event": "kick"}])

    assert (kicked["status"], kicked.get("error")) == (200, None)


async def test_an_oversized_event_names_the_limit(project, servers, home):
    set_user_settings(home, limits={"messageBytes": 1000})

    assert "limits.messageBytes" in (await emit(project, servers.http, send="x" * 2000))["error"]["hint"]


async def test_one_who_watches_changes_which_events_are_kept(project, servers):
    async with Watched(project, servers.http, mode="socketio", subscribe="a") as watched:
        await watched.say(event="b", text="unheard", ack=True)
        await watched.say(subscribe="b")
        await watched.say(event="b", text="heard")

        assert await watched.received(2) == ["[]", '"heard"']
