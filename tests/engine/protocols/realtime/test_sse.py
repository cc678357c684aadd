import pytest

from sendoff.model import exact_json
from tests.engine.protocols.realtime.talking import Watched, notes, talk
from tests.engine.sending import set_user_settings


async def test_an_http_address_is_an_event_stream_whose_events_are_messages(project, servers):
    exchange = await talk(project, f"{servers.http}/events/stays", count=2)
    only_plain = await talk(project, f"{servers.http}/events/stays", subscribe="message", count=1)

    assert exchange["request"]["method"] == "SSE"
    assert exact_json.dumps(exchange["received"]) == (
        '[{"topic":"price","data":{"cents":1.10},"id":"1"},{"topic":"message","data":"a\\nb","id":"1"}]'
    )
    assert only_plain["data"] == ["a\nb"]


async def test_it_takes_a_method_a_body_and_the_last_id_and_ends_with_the_stream(project, servers):
    url = f"{servers.http}/events/echoes"
    exchange = await talk(project, url, method="POST", json={"ask": "{{n}}"}, vars={"n": 1}, lastEventId=41)

    assert exchange["data"] == [{"method": "POST", "body": '{"ask":"1"}', "after": 41}]
    assert exact_json.loads(exchange["request"]["body"])["body"] == '{"ask":"1"}'
    assert notes(exchange)[-1] == "The server ended the stream."


async def test_an_answer_that_is_no_stream_is_given_as_it_is(project, servers):
    exchange = await talk(project, f"{servers.http}/events/private")

    assert (exchange["status"], exchange["body"]) == (401, '{"error": "Log in first."}')


async def test_a_dropped_stream_is_an_error_that_keeps_the_whole_events(project, servers):
    exchange = await talk(project, f"{servers.http}/events/drops")

    assert (exchange["error"]["code"], exchange["data"]) == ("connection_lost", ["first"])


@pytest.mark.parametrize(("size", "fits"), [(300_000, True), (300_001, False), (2_000_000, False)])
async def test_an_event_is_whole_up_to_the_limit_which_is_then_named(project, servers, home, size, fits):
    set_user_settings(home, limits={"messageBytes": 300_000})
    exchange = await talk(project, f"{servers.http}/events/floods?size={size}", count=1)

    assert list(map(len, exchange["data"])) == ([size] if fits else [])
    assert fits or "limits.messageBytes" in exchange["error"]["hint"]


@pytest.mark.parametrize(("method", "received"), [("GET", ["1", "2", "3"]), ("POST", ["1"])])
async def test_the_app_resumes_until_told_to_stop_but_repeats_no_write(project, servers, method, received):
    async with Watched(project, f"{servers.http}/events/resumes", method=method) as watched:
        await watched.ended

    assert await watched.received(0) == received
    assert watched.exchange.error is None
